"""The example-based engine beside bm25s's retrieval on the same pairs: one thread, analysis included."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.common import IIKAE, Bm25Peer, best_seconds, read_lines
from iikae import Indexer, PreEditor

EXAMPLES = Path(__file__).parent.parent / "examples"

_ROUNDS = 5


def measure(store, texts, inputs, lang):
    """CPU seconds for each input, and how many got a translation. No round sees an input that another has seen."""
    peer, seconds, translated = Bm25Peer(texts, lang), dict.fromkeys(("bm25s, retrieval only", "ebmt"), 0.0), 0
    warm_up, *rounds = (inputs[at::_ROUNDS] for at in range(_ROUNDS))
    with PreEditor(f"ebmt:{store}") as editor:
        peer.search(warm_up)
        translated += sum(result.translation is not None for result in editor.translate_batch(warm_up))
        for batch in rounds:
            began = time.process_time()
            peer.search(batch)
            between = time.process_time()
            translated += sum(result.translation is not None for result in editor.translate_batch(batch))
            seconds["ebmt"] += time.process_time() - between
            seconds["bm25s, retrieval only"] += between - began
    return {name: total / sum(map(len, rounds)) for name, total in seconds.items()}, translated


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ebmt", description=__doc__)
    parser.add_argument("--corpus", default=EXAMPLES / "phrasebook.tsv", help="a TSV file of pairs, with a header")
    parser.add_argument("--inputs", default=EXAMPLES / "inputs.txt")
    parser.add_argument("--lang", default="ja")
    arguments = parser.parse_args()

    texts, inputs = read_lines(arguments.corpus), read_lines(arguments.inputs)
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "store")
        with Indexer(store, arguments.lang) as indexer:
            indexer.add_files([arguments.corpus])
        seconds, translated = measure(store, texts, inputs, arguments.lang)
        command = [*IIKAE, "translate", "--engine", f"ebmt:{store}", inputs[0]]
        start = best_seconds(lambda: subprocess.run(command, capture_output=True, check=True))
    print(f"{len(texts):,} pairs; {translated:,} of {len(inputs):,} inputs get a translation\n")
    print("| System | Sentences a second | Times bm25s |\n| --- | --- | --- |")
    for name, each in seconds.items():
        print(f"| {name} | {1 / each:,.0f} | {seconds['bm25s, retrieval only'] / each:.2f} |")
    print(f"\n`iikae translate` on one sentence, start-up included: {start:.2f} s")


if __name__ == "__main__":
    main()
