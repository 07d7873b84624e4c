"""Building the embedded store beside bm25s, each in a process of its own."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

from benchmarks.common import IIKAE

_READ = "import sys; from benchmarks.common import *; texts = read_lines(sys.argv[1]); "


def measure(corpus_file, store, lang):
    """Seconds and peak bytes. Leaves the store built."""
    commands = {
        "index": [*IIKAE, "index", corpus_file, "--store", store, "--lang", lang],
        "bm25s index": [sys.executable, "-c", f"{_READ}Bm25Peer(texts, {lang!r})", corpus_file],
    }
    figures = {}
    for name, command in commands.items():
        started = time.perf_counter()
        figures[f"{name} memory"] = _peak_memory(command)
        figures[name] = time.perf_counter() - started
    return figures


def _peak_memory(command):
    """The memory is that of the process and its workers together, with the pages that they share counted once."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                process.wait(0.5)  # Looking more often would take a good share of a core.
            with suppress(psutil.NoSuchProcess):
                family = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
                peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in family))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak
