"""The server store on three nodes, whose elected master is killed during queries, an add and a replace.

Every answer is held to the embedded store's. With --copies, also the corpus many times over on several shards.
"""

import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx

from benchmarks.common import best_seconds, read_corpus_texts, read_lines
from benchmarks.server import JAVA_OPTIONS, corpus_parser
from iikae import Entry, Indexer, Retriever
from iikae.errors import StoreUnavailableError
from tests.servers import SearchServer, cluster

PRESETS = ("safe", "paper")
KILL_AFTER_SECONDS, QUERY_SECONDS = 5, 20


def substitutes(store, preset, inputs):
    with Retriever(store, preset) as retriever:
        return list(retriever.rewrite(inputs))


def changed_answers(store, inputs, expected):
    return sum(sum(map(str.__ne__, substitutes(store, preset, inputs), expected[preset])) for preset in PRESETS)


def index(store, entries, lang, replace=True):
    """The seconds that it took."""
    with Indexer(store, lang) as indexer:
        return best_seconds(lambda: indexer.add(entries, replace=replace), 1)


def many_copies(texts, inputs, lang, expected, copies, shards):
    """Each copy has a tag of its own, so every query meets that many times the candidates."""
    os.environ.update(IIKAE_ES_SHARDS=str(shards), IIKAE_ES_REPLICAS="0")
    with SearchServer(java_options=JAVA_OPTIONS) as server:
        store = f"{server.url}/copies"
        seconds = index(store, (Entry(text, tags=(f"copy={n}",)) for n in range(copies) for text in texts), lang)
        size = httpx.get(f"{store}/_stats/store", trust_env=False).json()["_all"]["total"]["store"]["size_in_bytes"]
        print(f"{copies * len(texts):,} entries on {shards} shards: {seconds:.0f} s to import, {size / 1e6:,.0f} MB")
        started = time.perf_counter()
        changed = changed_answers(store, inputs, expected)
        each = 1000 * (time.perf_counter() - started) / len(inputs)
    print(f"{each:.2f} ms an input for both presets together, on a cold server; {changed} answers changed")
    return changed


def ask(node, path):
    return httpx.get(node.url + path, timeout=130, trust_env=False).raise_for_status().json()


@contextmanager
def master_killed(nodes, wait):
    """Kills the elected master once `wait(a node that stays, the work is over)` returns. It comes back afterwards."""
    ask(nodes[0], f"/_cluster/health?wait_for_status=green&wait_for_nodes={len(nodes)}&timeout=120s")
    name = ask(nodes[0], "/_cat/master?format=json")[0]["node"]
    master = next(node for node in nodes if node.settings["node.name"] == name)
    survivor = next(node for node in nodes if node is not master)
    over = threading.Event()
    killer = threading.Thread(target=lambda: (wait(survivor, over), master.kill()), daemon=True)
    killer.start()
    yield
    if master.process is not None:
        print("The next line proves nothing: the work was over before the kill. Give a larger corpus.")
    over.set()
    killer.join()
    master.start()


def until_indexing(count):
    def indexed(node):
        return ask(node, "/_stats/indexing")["_all"]["primaries"].get("indexing", {}).get("index_total", 0)

    def wait(node, over):
        before = indexed(node)
        while indexed(node) < before + count and not over.wait(0.05):
            pass

    return wait


def keep_asking(store, inputs, expected):
    asked = failed = changed = 0
    with ExitStack() as stack:
        retrievers = {preset: stack.enter_context(Retriever(store, preset)) for preset in PRESETS}
        slowest, deadline = 0.0, time.monotonic() + QUERY_SECONDS
        while time.monotonic() < deadline:
            numbers = [(asked // len(PRESETS) + step) % len(inputs) for step in range(20)]
            for preset, retriever in retrievers.items():
                started = time.monotonic()
                try:
                    found = retriever.rewrite([inputs[number] for number in numbers])
                    changed += sum(map(str.__ne__, found, (expected[preset][number] for number in numbers)))
                except StoreUnavailableError:
                    failed += len(numbers)
                asked, slowest = asked + len(numbers), max(slowest, time.monotonic() - started)
    print(f"Queries: {asked:,} asked, {failed} failed, {changed} changed; the slowest batch of 20 took {slowest:.2f} s")
    return changed


def lose_the_master(texts, inputs, lang, expected):
    os.environ.update(IIKAE_ES_SHARDS="3", IIKAE_ES_REPLICAS="1")
    with ExitStack() as stack:
        nodes = cluster(3)
        for node in nodes:
            stack.callback(node.close)
            node.launch()
        for node in nodes:
            node.start()
        store = f"http://{','.join(node.url.removeprefix('http://') for node in nodes)}/replicated"
        index(store, texts[: len(texts) // 4], lang)
        wrong = 0
        for name, replace in (("An add", False), ("A replace", True)):
            with master_killed(nodes, until_indexing(len(texts) // 4)):
                seconds = index(store, texts, lang, replace)
                with Indexer(store) as indexer:
                    lost = len(set(texts) - {entry.text for entry in indexer.entries()})
            changed = changed_answers(store, inputs, expected)
            print(f"{name} of {len(texts):,}: {seconds:.0f} s, {lost} sentences lost, {changed} answers changed")
            wrong += lost + changed
        with master_killed(nodes, lambda node, over: over.wait(KILL_AFTER_SECONDS)):
            return wrong + keep_asking(store, inputs, expected)


def main():
    parser = corpus_parser("cluster", __doc__)
    parser.add_argument("--size", type=int, help="take the corpus's first N sentences, not all of it")
    parser.add_argument("--copies", type=int, default=0)
    parser.add_argument("--shards", type=int, default=4)
    arguments = parser.parse_args()
    texts, inputs, lang = read_corpus_texts(arguments.corpus), read_lines(arguments.inputs), arguments.lang
    with tempfile.TemporaryDirectory() as folder:
        index(folder, texts[: arguments.size], lang)
        with Indexer(folder) as indexer:
            texts = [entry.text for entry in indexer.entries()]
        expected = {preset: substitutes(folder, preset, inputs) for preset in PRESETS}
    wrong = lose_the_master(texts, inputs, lang, expected)
    if arguments.copies:
        wrong += many_copies(texts, inputs, lang, expected, arguments.copies, arguments.shards)
    if wrong:
        sys.exit("some answers changed")


if __name__ == "__main__":
    main()
