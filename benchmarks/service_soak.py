"""32 clients while the corpus is replaced and the search server restarts, each answer held to the CLI's."""

import json
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.service_load import load, post
from tests.service.process import IIKAE, Service

CLIENTS = 32
NEVER = float("inf")


def iikae(*arguments, input=None):
    return subprocess.run([*IIKAE, *map(str, arguments)], input=input, stdout=subprocess.PIPE, check=True).stdout


def cli_answers(store, inputs):
    lines = iikae("retrieve", "--store", store, "--json", "--input", "-", input="\n".join(inputs).encode())
    return [json.loads(line) for line in lines.splitlines()]


def private_megabytes(process):
    """Without mapped files, such as the dictionary and the store, which the system shares and can drop."""
    infos = [each.memory_info() for each in (process, *process.children(recursive=True))]
    return sum(info.rss - getattr(info, "shared", 0) for info in infos) / 1e6


def soak(store, inputs, other_corpus, server, seconds, workers):
    """Prints what happened, and returns whether all was as it should be. Leaves `other_corpus` in the store."""
    old = cli_answers(store, inputs)
    at = defaultdict(lambda: NEVER)
    seen, memory = Counter(), []

    def mark(event):
        at[event] = time.perf_counter()

    def note(number, status, body, sent, answered):
        corpus = "old" if answered < at["replacing"] else "new" if sent > at["replaced"] else "either"
        up = answered < at["stopping"] or sent > at["started"]
        down = sent > at["stopped"] and answered < at["starting"]
        seen[number, status, body, corpus, "up" if up else "down" if down else "either"] += 1

    def watch_memory(process):
        readings = []
        for _ in range(10):
            time.sleep(seconds / 30)
            readings.append(private_megabytes(process))
        memory.append(statistics.median(readings[5:]))

    def disturb(process):
        watch_memory(process)
        mark("replacing")
        iikae("index", other_corpus, "--store", store, "--replace")
        mark("replaced")
        watch_memory(process)
        if server:
            mark("stopping")
            server.stop()
            mark("stopped")
            time.sleep(8)
            mark("starting")
            server.start()
            mark("started")
        watch_memory(process)

    with Service("--store", store, "--workers", workers) as service, ThreadPoolExecutor(1) as pool:
        mark("begun")
        events = pool.submit(disturb, psutil.Process(service.process.pid))
        load(service.port, [post("/v1/retrieve", {"sentences": [text]}) for text in inputs], CLIENTS, note, events.done)
        events.result()
        mark("ended")
    new = cli_answers(store, inputs)

    tally = Counter()
    for (number, status, body, corpus, state), count in seen.items():
        allowed = {"old": [old], "new": [new], "either": [old, new]}[corpus]
        if status == 200:
            right = state != "down" and any(json.loads(body)["results"] == [each[number]] for each in allowed)
            tally["as the CLI's" if right else "wrong"] += count
        else:
            tally["503 in the restart" if status == 503 and state != "up" else "errors"] += count
    changed = sum(before != after for before, after in zip(old, new, strict=True))
    print(f"  soak, {at['ended'] - at['begun']:.0f} s; the --replace changes {changed:,} of {len(inputs):,} answers")
    print("   ", ", ".join(f"{tally[k]:,} {k}" for k in ("as the CLI's", "wrong", "errors", "503 in the restart")))
    print("    private MB at first, after the --replace, at the end:", ", ".join(f"{mb:.0f}" for mb in memory))
    flat = memory[-1] <= 1.1 * memory[0] + 5
    return flat and not tally["wrong"] and not tally["errors"] and bool(tally["503 in the restart"]) == bool(server)
