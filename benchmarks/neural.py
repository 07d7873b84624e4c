"""What a store spares t5-small, and what filling its gaps adds. Needs torch and transformers.

python -m benchmarks.neural STORE INPUTS

For BLEU by route, run: iikae evaluate pre-editing INPUTS --store STORE --engine python:benchmarks.t5:translate
"""

import gc
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import t5
from benchmarks.common import IIKAE, best_seconds, read_lines
from iikae import Entry, Indexer, PreEditor, Translation
from iikae.translator import gaps

_ADDED = 50
_DRAWS = 5


def answered(store, texts):
    with PreEditor(None, store) as editor:
        return [result.input for result in editor.translate_many(texts) if result.translation]


def speed(store, first, second):
    """The first half loads both tools, and neither has seen the second when it is timed."""
    ask = [*IIKAE, "translate", "--store", store, "--input", "-"]
    unseen = list(dict.fromkeys(text for text in second if text not in set(first)))
    lines = subprocess.run(ask, input="\n".join(unseen), capture_output=True, encoding="utf-8").stdout.splitlines()
    stored = sorted((text for text, line in zip(unseen, lines, strict=True) if line), key=len)
    t5.uncached(first[:8])
    gc.freeze()  # Otherwise every full collection walks through torch, which iikae does not need.
    with PreEditor(None, store) as editor:
        editor.translate_batch(first)
        ours = best_seconds(partial(editor.translate_batch, stored), 1)
    theirs = best_seconds(lambda: [t5.uncached(stored[at : at + 32]) for at in range(0, len(stored), 32)], 1)
    print(f"{len(stored)} stored inputs: {ours / len(stored) * 1e6:.0f} µs each, {theirs / ours:.0f} times t5-small")


def with_added(store, sentences, texts):
    """How many of the texts the store answers once it has the sentences. The engine stands in for a translator."""
    with tempfile.TemporaryDirectory() as folder, Indexer(store) as source, Indexer(Path(folder, "copy"), "en") as copy:
        pairs = zip(sentences, t5.translate(sentences), strict=True)
        copy.add([*source.entries(), *(Entry(text, (Translation(german, "de"),)) for text, german in pairs)])
        return len(answered(copy.store, texts))


def main(store, inputs):
    texts = read_lines(inputs)
    first, second = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    speed(store, first, second)
    with PreEditor(None, store) as editor:
        found = [gap.text for gap in gaps(first, editor, 1000)]
    draws = [with_added(store, random.Random(seed).sample(found, _ADDED), second) for seed in range(_DRAWS)]
    print(f"Of {len(second)} other inputs the store answers {with_added(store, [], second)}")
    print(f"With the top {_ADDED} gaps: {with_added(store, found[:_ADDED], second)}; with as many at random: {draws}")


if __name__ == "__main__":
    main(*sys.argv[1:])
