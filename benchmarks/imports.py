"""Time and peak memory of `iikae index` on TSV and TMX files of growing size, beside Sudachi alone.

python -m benchmarks.imports [--corpus PAIRS.tsv] [--sizes 150000 1500000] [--store URL]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from html import escape
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import IIKAE, sudachi_alone
from iikae.entries import Entry
from iikae.indexer.readers import read_corpus

PHRASEBOOK = Path(__file__).parent.parent / "examples" / "phrasebook.tsv"
SUDACHI_SAMPLE = 50_000
READ_ONLY = (
    "import sys; from iikae.indexer.readers import read_corpus as r; print(sum(1 for _ in r(sys.argv[1:], 'ja')))"
)
# A child starts with its parent's peak memory, so a small process stands in between and reports for it.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "u = resource.getrusage(resource.RUSAGE_CHILDREN); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"
)


def entries(corpus, size):
    """`size` distinct entries: the corpus as it is, then again with a number before each sentence."""
    pairs = [entry for entry in read_corpus([corpus], "ja") if isinstance(entry, Entry)]
    for count, entry in enumerate(islice(cycle(pairs), size)):
        lap = count // len(pairs)
        yield Entry(f"{lap}番、{entry.text}" if lap else entry.text, entry.translations)


def write_tsv(rows, path):
    with open(path, "w", encoding="utf-8") as file:
        file.write("ja\ten\n")
        for entry in rows:
            cells = [entry.text, *(text for text, _ in entry.translations[:1])]
            file.write("\t".join(" ".join(cell.split()) for cell in cells) + "\n")


def write_tmx(rows, path):
    with open(path, "w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header srclang="ja"/><body>\n')
        for entry in rows:
            sides = [(entry.text, "ja"), *entry.translations[:1]]
            variants = (f'<tuv xml:lang="{code}"><seg>{escape(text)}</seg></tuv>' for text, code in sides)
            file.write(f"<tu>{''.join(variants)}</tu>\n")
        file.write("</body></tmx>\n")


def measure(command):
    """What it printed, wall seconds, CPU seconds, and the peak resident MB of its largest process."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], check=True, stdout=subprocess.PIPE)
    wall = time.perf_counter() - started
    *printed, usage = done.stdout.decode().splitlines()
    cpu, peak = map(float, usage.split())
    return " ".join(printed), wall, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default=PHRASEBOOK, help="Japanese sentences with translations")
    parser.add_argument("--sizes", type=int, nargs="+", default=[150_000])
    parser.add_argument("--store", help="a store to REPLACE; by default, a new embedded one")
    options = parser.parse_args()

    tokenize_all = sudachi_alone()
    print(f"{os.cpu_count()} cores; load {os.getloadavg()[0]:.1f}")
    print("| Format | Entries | Sudachi alone, CPU s | Reading, CPU s | Reading, MB | Import, s | CPU s | MB |")
    print("| --- |" + " ---: |" * 7)
    for size in options.sizes:
        sample = [entry.text for entry in islice(entries(options.corpus, size), 0, None, -(-size // SUDACHI_SAMPLE))]
        started = time.process_time()
        tokenize_all(sample)
        floor = (time.process_time() - started) * size / len(sample)
        for name in ("tsv", "tmx"):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"corpus.{name}")
                if name == "tsv":
                    write_tsv(entries(options.corpus, size), path)
                else:
                    write_tmx(entries(options.corpus, size), path)
                count, _, read_cpu, read_peak = measure([sys.executable, "-c", READ_ONLY, path])
                store = options.store or Path(folder, "store")
                report, wall, cpu, peak = measure([*IIKAE, "index", path, "--store", store, "--replace"])
            if int(count) != size or " 0 skipped" not in report:
                sys.exit(f"{count} of {size} entries were read; {report}")
            figures = f"{floor:.1f} | {read_cpu:.1f} | {read_peak:.0f} | {wall:.1f} | {cpu:.1f} | {peak:.0f}"
            print(f"| {name.upper()} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
