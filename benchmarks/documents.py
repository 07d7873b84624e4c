"""Time and peak memory of `iikae pretranslate` on documents of growing size, with no engine.

python -m benchmarks.documents [--sizes 10000 100000] [--formats po xlf srt]
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from benchmarks.common import IIKAE
from benchmarks.imports import measure
from iikae import Entry, Indexer, Translation

STORED = 300
WORDS = (
    "open close save print share delete copy move rename find sort hide",
    "old new shared private hidden empty large small local remote broken recent",
    "file folder table report message picture account order invoice ticket note page",
    "team server project archive customer printer library calendar office network device shop",
)


def sentences(count, seed):
    """Distinct ones, of which some are stored word for word, some but for a number, and most only nearly."""
    rng, found = random.Random(seed), {}
    while len(found) < count:
        verb, quality, thing, owner = (rng.choice(words.split()) for words in WORDS)
        number = f" {rng.randrange(100)}" * (rng.random() < 0.8)
        found[f"{verb.title()} the {quality} {thing} of {owner}{number}."] = None
    return list(found)


def document(extension, texts):
    if extension == "po":
        return 'msgid ""\nmsgstr "Language: de\\n"\n' + "".join(f'\nmsgid "{text}"\nmsgstr ""\n' for text in texts)
    if extension == "srt":
        return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n<i>{text}</i>\n\n" for n, text in enumerate(texts, 1))
    units = "".join(f'<trans-unit id="{n}"><source>{text}</source></trans-unit>\n' for n, text in enumerate(texts))
    return f'<xliff><file source-language="en" target-language="de"><body>\n{units}</body></file></xliff>\n'


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", default=["po", "xlf", "srt"])
    options = parser.parse_args()

    print("| Format | Units | Filled | s | CPU s | MB |\n| --- |" + " ---: |" * 5)
    with tempfile.TemporaryDirectory() as folder:
        with Indexer(store := Path(folder, "store"), "en", workers=1) as indexer:
            indexer.add(Entry(text, (Translation(f"Bitte: {text.upper()}", "de"),)) for text in sentences(STORED, 0))
        for extension in options.formats:
            for size in options.sizes:
                path, output = Path(folder, f"in.{extension}"), Path(folder, f"out.{extension}")
                path.write_text(document(extension, sentences(size, size)), encoding="utf-8")
                printed, wall, cpu, peak = measure(
                    [*IIKAE, "pretranslate", path, "--store", store, "-o", output, "--json"]
                )
                filled = size - len(json.loads(printed)["unfilled"])
                print(f"| {extension} | {size:,} | {filled:,} | {wall:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
