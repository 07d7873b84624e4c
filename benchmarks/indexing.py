"""Building the embedded store beside Sudachi and bm25s, each in a process of its own."""

import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.common import IIKAE, best_seconds

_READ = "import sys; from benchmarks.common import *; texts = read_lines(sys.argv[1]); "


def measure(corpus_file, store, lang):
    """Seconds and peak bytes. Leaves the store built."""
    commands = {
        "index": [*IIKAE, "index", corpus_file, "--store", store, "--lang", lang],
        "bm25s index": [sys.executable, "-c", f"{_READ}Bm25Peer(texts, {lang!r})", corpus_file],
    }
    if lang == "ja":
        commands["Sudachi corpus"] = [sys.executable, "-c", f"{_READ}sudachi_alone()(texts)", corpus_file]
    figures = {}
    for name, command in commands.items():
        run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
        # In separate runs, since watching memory takes a good share of a core.
        figures[f"{name} memory"] = _peak_memory(command)
        if name == "index":
            shutil.rmtree(store)
        figures[name] = best_seconds(run, 1)
    return figures


def _peak_memory(command):
    """The memory is that of the process and its workers together, with the pages that they share counted once."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                process.wait(0.1)
            with suppress(psutil.NoSuchProcess):
                family = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
                peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in family))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak
