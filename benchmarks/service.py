"""The service's throughput and latency beside an empty route, and a soak, on both stores.

python -m benchmarks.service CORPUS INPUTS [--lang en] [--stores embedded] [--soak 0]
"""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import read_lines
from benchmarks.service_load import load, post
from benchmarks.service_soak import CLIENTS, iikae, soak
from tests.servers import SearchServer
from tests.service.process import Service

EMPTY = (sys.executable, "-m", "benchmarks.service_empty")
BASELINE = "empty route"
ROUNDS = 3
BATCH = 100


def measure(service, requests, clients, seconds):
    """The latencies, the time that passed, and the server's CPU time."""
    latencies, process = [], psutil.Process(service.process.pid)

    def note(number, status, body, sent, answered):
        if status != 200:
            sys.exit(f"HTTP {status}: {body.decode()}")
        latencies.append(answered - sent)

    cpu, started = sum(process.cpu_times()[:2]), time.perf_counter()
    load(service.port, requests, clients, note, lambda: time.perf_counter() > started + seconds)
    return latencies, time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu


def throughput(store, inputs, seconds, warm_seconds):
    def requests(path, size=1, **options):
        ring = inputs * (size // len(inputs) + 2)
        return [post(path, {"sentences": ring[at : at + size], **options}) for at in range(0, len(inputs), size)]

    with Service(store, command=EMPTY) as service, Service(command=EMPTY) as bare:
        cases = {  # Where to, what, from how many clients, and the sentences in each request.
            BASELINE: (service, requests("/empty"), CLIENTS, 1),
            "empty route, bare FastAPI": (bare, requests("/empty"), CLIENTS, 1),
            "empty route, called directly": (service, requests("/empty-json"), CLIENTS, 1),
            "safe": (service, requests("/v1/retrieve"), CLIENTS, 1),
            "paper": (service, requests("/v1/retrieve", preset="paper"), CLIENTS, 1),
            "empty route, 1 client": (service, requests("/empty"), 1, 1),
            "safe, 1 client": (service, requests("/v1/retrieve"), 1, 1),
            f"safe, batches of {BATCH}, 2 clients": (service, requests("/v1/retrieve", BATCH), 2, BATCH),
        }
        for name in ("safe", "paper"):
            measure(*cases[name][:3], warm_seconds)
        rounds = defaultdict(list)
        for _ in range(ROUNDS):  # In turns, so that a change in the machine's load falls on all alike.
            for name, case in cases.items():
                rounds[name].append(measure(*case[:3], seconds / ROUNDS))

    title = f"1 worker, {CLIENTS} clients"
    print(f"  {title:34}{'sentences/s':>12}{'of empty':>10}{'p50 ms':>9}{'p99 ms':>9}{'CPU µs':>9}")
    rates = {}
    for name, measured in rounds.items():
        latencies, elapsed, cpu = zip(*measured, strict=True)
        sentences = sum(map(len, latencies)) * cases[name][3]
        rates[name] = sentences / sum(elapsed)
        p50, p99 = np.percentile(np.concatenate(latencies), (50, 99)) * 1000
        share, cost = rates[name] / rates[BASELINE], sum(cpu) / sentences * 1e6
        print(f"  {name:34}{rates[name]:12,.0f}{share:10.2f}{p50:9.2f}{p99:9.2f}{cost:9.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("inputs")
    parser.add_argument("--lang", default="ja")
    parser.add_argument("--stores", nargs="+", choices=("embedded", "server"), default=("embedded", "server"))
    parser.add_argument("--seconds", type=float, default=3, help="for each row of the table; 0 skips it")
    parser.add_argument("--soak", type=float, default=60, metavar="SECONDS", help="0 skips it")
    parser.add_argument("--workers", type=int, default=1, help="in the soak")
    arguments = parser.parse_args()
    inputs, passed = read_lines(arguments.inputs), True
    for kind in arguments.stores:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            server = stack.enter_context(SearchServer(java_options=("-Xms1g", "-Xmx1g"))) if kind == "server" else None
            store = f"{server.url}/bench" if server else folder / "store"
            iikae("index", arguments.corpus, "--store", store, "--lang", arguments.lang)
            corpus = read_lines(arguments.corpus)
            print(f"{kind} store, {len(corpus):,} sentences, {len(inputs):,} inputs", flush=True)
            if arguments.seconds:
                throughput(store, inputs, arguments.seconds, warm_seconds=10 if server else 1)
            if arguments.soak:
                (folder / "half.txt").write_text("\n".join(corpus[::2]), "utf-8")
                passed &= soak(store, inputs, folder / "half.txt", server, arguments.soak, arguments.workers)
    if not passed:
        sys.exit("the soak failed")


if __name__ == "__main__":
    main()
