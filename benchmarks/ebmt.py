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
    """CPU seconds for each input. A new engine knows no word yet, so its time includes the learning."""
    peer, spec = Bm25Peer(texts, lang), f"ebmt:{store}"

    def with_new_engine(corpus=None):
        with PreEditor(spec, corpus) as editor:
            return list(editor.translate_many(inputs))

    with PreEditor(spec) as running:
        jobs = {
            "bm25s, retrieval only": lambda: peer.search(inputs),
            "ebmt, new engine": with_new_engine,
            "ebmt, words already learned": lambda: list(running.translate_many(inputs)),
            "ebmt, new engine, with pre-editing": lambda: with_new_engine(store),
        }
        rounds = [{name: best_seconds(job, 1, time.process_time) for name, job in jobs.items()} for _ in range(_ROUNDS)]
    translated = sum(result.translation is not None for result in with_new_engine())
    return {name: min(times[name] for times in rounds) / len(inputs) for name in jobs}, translated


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
