"""The server store at scale: a corpus many times over on several shards, and a cluster that loses a node.

Every answer is held to the embedded store's on the plain corpus.
"""

import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack

import httpx

from benchmarks.common import best_seconds, read_corpus_texts, read_lines
from benchmarks.server import JAVA_OPTIONS, corpus_parser
from iikae import Entry, Indexer, Retriever
from iikae.parallel import batched
from tests.servers import SearchServer, cluster

PRESETS = ("safe", "paper")
KILL_AFTER_SECONDS, QUERY_SECONDS = 5, 20


def substitutes(store, preset, inputs):
    with Retriever(store, preset) as retriever:
        return list(retriever.rewrite(inputs))


def build(store, entries, lang, shards, replicas):
    """The seconds that it took."""
    os.environ.update(IIKAE_ES_SHARDS=str(shards), IIKAE_ES_REPLICAS=str(replicas))
    with Indexer(store, lang) as indexer:
        return best_seconds(lambda: indexer.add(entries, replace=True), 1)


def many_copies(texts, inputs, lang, expected, copies, shards):
    """Each copy has a tag of its own, so every query meets that many times the candidates."""
    print("| Entries | Shards | Import, s | Disk, MB | `safe`, ms | `paper`, ms | Changed answers |")
    print("| ---: " * 7 + "|")
    changed = 0
    with SearchServer(java_options=JAVA_OPTIONS) as server:
        for count, parts in ((1, 1), (copies, shards)):
            store = f"{server.url}/copies-{count}"
            entries = (Entry(text, tags=(f"copy={copy}",)) for copy in range(count) for text in texts)
            seconds = build(store, entries, lang, parts, 0)
            cells = [f"{count * len(texts):,}", parts, f"{seconds:.0f}"]
            wrong, times = 0, []
            for preset in PRESETS:
                wrong += sum(map(str.__ne__, substitutes(store, preset, inputs), expected[preset]))
                times.append(best_seconds(lambda store=store, preset=preset: substitutes(store, preset, inputs), 5))
            stats = httpx.get(f"{server.url}/copies-{count}/_stats/store", trust_env=False).json()
            cells.append(f"{stats['_all']['total']['store']['size_in_bytes'] / 1e6:,.0f}")
            cells += [*(f"{1000 * each / len(inputs):.2f}" for each in times), wrong]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
            changed += wrong
    return changed


def lose_a_node(texts, inputs, lang, expected):
    with ExitStack() as stack:
        nodes = cluster(2, ("-Xms1g", "-Xmx1g"))
        for node in nodes:
            stack.callback(node.close)
            node.launch()
        for node in nodes:
            node.start()
        store = f"{nodes[1].url},{nodes[0].url.removeprefix('http://')}/replicated"
        build(store, texts, lang, 2, 1)
        health = f"{nodes[0].url}/_cluster/health?wait_for_status=green&wait_for_nodes=2&timeout=120s"
        httpx.get(health, timeout=130, trust_env=False).raise_for_status()
        retrievers = {preset: stack.enter_context(Retriever(store, preset)) for preset in PRESETS}
        threading.Timer(KILL_AFTER_SECONDS, nodes[1].kill).start()
        asked = changed = 0
        slowest, deadline = 0.0, time.monotonic() + QUERY_SECONDS
        while time.monotonic() < deadline:
            for numbers in batched(range(len(inputs)), 20):
                for preset, retriever in retrievers.items():
                    started = time.monotonic()
                    found = retriever.rewrite([inputs[number] for number in numbers])
                    changed += sum(map(str.__ne__, found, (expected[preset][number] for number in numbers)))
                    asked, slowest = asked + len(numbers), max(slowest, time.monotonic() - started)
    print(f"\nOne of two nodes killed: {asked:,} answers, {changed} changed; the slowest batch took {slowest:.2f} s")
    return changed


def main():
    parser = corpus_parser("cluster", __doc__)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--shards", type=int, default=4)
    arguments = parser.parse_args()
    texts, inputs, lang = read_corpus_texts(arguments.corpus), read_lines(arguments.inputs), arguments.lang
    with tempfile.TemporaryDirectory() as folder:
        with Indexer(folder, lang) as indexer:
            indexer.add(texts)
        expected = {preset: substitutes(folder, preset, inputs) for preset in PRESETS}
    changed = many_copies(texts, inputs, lang, expected, arguments.copies, arguments.shards)
    if changed + lose_a_node(texts, inputs, lang, expected):
        sys.exit("some answers changed")


if __name__ == "__main__":
    main()
