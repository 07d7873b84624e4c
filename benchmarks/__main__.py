"""Runs the benchmarks on any corpus, and prints the tables of docs/figures.md."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks import indexing, quality, report, retrieval
from benchmarks.common import read_corpus_texts

EXAMPLES = Path(__file__).parent.parent / "examples"
HELD_OUT = 21_000  # Sentences of the first corpus file that serve as inputs, and are not indexed.


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[EXAMPLES / "phrasebook.tsv"], help="text or TSV files")
    parser.add_argument("--inputs", default=EXAMPLES / "inputs.txt", help="for the server and the service")
    parser.add_argument("--lang", default="ja")
    parser.add_argument("--sizes", nargs="+", type=int, default=[], help="index only the corpus's first N sentences")
    parser.add_argument("--pairs", nargs="+", default=[], help="labelled pairs, for the quality of the top hits")
    parser.add_argument("--plot", help="where to draw the plot")
    parser.add_argument("--server", action="store_true", help="also the server store, a cluster and the service")
    parser.add_argument("--translations", nargs=2, metavar=("PAIRS", "TEST_PAIRS"), help="also imports and the engines")
    arguments = parser.parse_args()

    first = read_corpus_texts(arguments.corpus[:1])
    inputs = random.Random(0).sample(first, min(HELD_OUT, len(first) // 4))
    held_out = set(inputs)
    texts = [text for text in read_corpus_texts(arguments.corpus) if text not in held_out]
    lang, figures = arguments.lang, {}
    for size in sorted({min(size, len(texts)) for size in arguments.sizes or [len(texts)]}):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "corpus.txt").write_text("\n".join(texts[:size]), encoding="utf-8")
            figures[size] = indexing.measure(folder / "corpus.txt", folder / "store", lang)
            # In a new process, since this one would have met the inputs at an earlier size.
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                figures[size] |= fresh.submit(
                    retrieval.in_process, folder / "store", texts[:size], inputs, lang
                ).result()
            figures[size] |= retrieval.command_line(folder / "store", inputs, lang, folder)
        print(size, json.dumps(figures[size]), file=sys.stderr)
    print(report.speed_table(figures))
    if arguments.plot:
        report.plot(figures, arguments.plot)
    if arguments.pairs:
        with tempfile.TemporaryDirectory() as name:
            print("\n" + report.quality_table(quality.top_hits(arguments.pairs, lang, Path(name))))
    for module, *own in other_benchmarks(arguments):
        print(f"\n{module}:", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *own], check=True)


def other_benchmarks(arguments):
    """Each runs in a process of its own. The cluster and the service take only the first corpus file."""
    lang, inputs = ("--lang", arguments.lang), ("--inputs", arguments.inputs)
    if arguments.server:
        yield "server", "--corpus", *arguments.corpus, *inputs, *lang
        yield "cluster", "--corpus", arguments.corpus[0], *inputs, *lang
        yield "service", arguments.corpus[0], arguments.inputs, *lang
    if arguments.translations:
        pairs, test = arguments.translations
        yield "imports", "--corpus", pairs
        yield "ebmt", "--corpus", pairs, "--inputs", test, *lang
        yield "smt", pairs, test, *lang


if __name__ == "__main__":
    main()
