"""The service's throughput and latency beside an empty route, its dearest requests, and a soak, on both stores.

python -m benchmarks.service CORPUS INPUTS [--lang en] [--stores embedded] [--soak 0]

The table is measured on sentences that are held out of the corpus, each sent once. INPUTS serve the other two parts.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import read_corpus_texts, read_lines
from benchmarks.service_bounds import bounds
from benchmarks.service_load import load, post
from benchmarks.service_soak import CLIENTS, iikae, soak
from tests.servers import SearchServer
from tests.service.process import Service

EMPTY = (sys.executable, "-m", "benchmarks.service_empty")
BASELINE = "empty route"
ROUNDS = 3
BATCH = 100
HELD_OUT = 30_000
SHARES = 6 * (ROUNDS + 1)  # Six cases look sentences up, in each round and once to warm up.


def measure(service, requests, clients):
    """The latencies, the time that passed, and the server's CPU time."""
    latencies, process = [], psutil.Process(service.process.pid)

    def note(number, status, body, sent, answered):
        if status != 200:
            sys.exit(f"HTTP {status}: {body.decode()}")
        latencies.append(answered - sent)

    cpu, started = sum(process.cpu_times()[:2]), time.perf_counter()
    load(service.port, requests, clients, note, lambda: len(latencies) > len(requests) - clients)
    return latencies, time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu


def throughput(store, unseen):
    share, remaining = len(unseen) // SHARES, iter(unseen)

    def requests(path, size, options):
        texts = unseen[:share] * 4 if path.startswith("/empty") else list(islice(remaining, share))
        return [post(path, {"sentences": texts[at : at + size], **options}) for at in range(0, len(texts), size)]

    cases = {  # Where to, from how many clients, the sentences in each request, and the rest of its body.
        BASELINE: ("/empty", CLIENTS, 1, {}),
        "empty route that reads the body": ("/empty-json", CLIENTS, 1, {}),
        "safe": ("/v1/retrieve", CLIENTS, 1, {}),
        "safe, top 1": ("/v1/retrieve", CLIENTS, 1, {"top": 1}),
        "paper": ("/v1/retrieve", CLIENTS, 1, {"preset": "paper"}),
        "translate, with no engine": ("/v1/translate", CLIENTS, 1, {}),
        "empty route, 1 client": ("/empty", 1, 1, {}),
        "safe, 1 client": ("/v1/retrieve", 1, 1, {}),
        f"safe, batches of {BATCH}, 2 clients": ("/v1/retrieve", 2, BATCH, {}),
    }
    rounds = defaultdict(list)
    with Service(store, command=EMPTY) as service:
        for _ in range(ROUNDS + 1):  # In turns, so that a change in the machine's load falls on all alike.
            for name, (path, clients, size, options) in cases.items():
                rounds[name].append(measure(service, requests(path, size, options), clients))

    title = f"1 worker, {CLIENTS} clients"
    print(f"  {title:34}{'sentences/s':>12}{'of empty':>10}{'p50 ms':>9}{'p99 ms':>9}{'CPU µs':>9}")
    rates = {}
    for name, (_, *measured) in rounds.items():
        latencies, elapsed, cpu = zip(*measured, strict=True)
        sentences = min(sum(map(len, latencies)) * cases[name][2], ROUNDS * share * (4 if "empty" in name else 1))
        rates[name] = sentences / sum(elapsed)
        p50, p99 = np.percentile(np.concatenate(latencies), (50, 99)) * 1000
        ratio, cost = rates[name] / rates[BASELINE], sum(cpu) / sentences * 1e6
        print(f"  {name:34}{rates[name]:12,.0f}{ratio:10.2f}{p50:9.2f}{p99:9.2f}{cost:9.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("inputs")
    parser.add_argument("--lang", default="ja")
    parser.add_argument("--stores", nargs="+", choices=("embedded", "server"), default=("embedded", "server"))
    parser.add_argument("--skip", nargs="+", choices=("table", "bounds"), default=())
    parser.add_argument("--soak", type=float, default=60, metavar="SECONDS", help="0 skips it")
    parser.add_argument("--workers", type=int, default=1, help="in the soak")
    arguments = parser.parse_args()
    inputs, passed = read_lines(arguments.inputs), True
    texts = read_corpus_texts([arguments.corpus])
    random.Random(0).shuffle(texts)
    held_out = min(HELD_OUT, len(texts) // 5)
    unseen, corpus = texts[:held_out], texts[held_out:]
    for kind in arguments.stores:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            server = stack.enter_context(SearchServer(java_options=("-Xms1g", "-Xmx1g"))) if kind == "server" else None
            store = f"{server.url}/bench" if server else folder / "store"
            (folder / "corpus.txt").write_text("\n".join(corpus), "utf-8")
            iikae("index", folder / "corpus.txt", "--store", store, "--lang", arguments.lang)
            print(f"{kind} store, {len(corpus):,} sentences, {len(inputs):,} inputs", flush=True)
            if "table" not in arguments.skip and len(unseen) >= SHARES * CLIENTS:
                throughput(store, unseen)
            if "bounds" not in arguments.skip:
                passed &= bounds(store, inputs)
            if arguments.soak:
                (folder / "half.txt").write_text("\n".join(corpus[::2]), "utf-8")
                passed &= soak(store, inputs, folder / "half.txt", server, arguments.soak, arguments.workers)
    if not passed:
        sys.exit("a bound or the soak failed")


if __name__ == "__main__":
    main()
