"""Times the server store beside plain queries to the same server, on any corpus.

Without --server it starts an OpenSearch of its own. With it, the indices stay, and a second run reuses them.
"""

import argparse
import statistics
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import quote

from benchmarks.common import read_corpus_texts, read_lines
from iikae import Indexer, Retriever
from iikae.errors import StoreError
from iikae.parallel import batched
from iikae.retriever.settings import Settings
from iikae.stores.server import ServerStore
from iikae.stores.server.connection import Connection, json_line
from iikae.stores.server.documents import features_of
from iikae.stores.server.indices import resolve
from iikae.stores.server.snapshot import IndexReader
from tests.servers import SearchServer

EXAMPLES = Path(__file__).parent.parent / "examples"
JAVA_OPTIONS = ("-Xms3g", "-Xmx3g", "-XX:+UseParallelGC")
SLOW_INPUTS = 200  # For what takes milliseconds an input.
PEER_FIELDS = {
    "text": {"type": "keyword", "index": False, "doc_values": False},
    "words": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
    "bigrams": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
    "content_words": {"type": "keyword", "doc_values": False},
    "content_count": {"type": "integer"},
}


class PlainQueries:
    """What one would write first: the same words in an ordinary index, merged to one segment, and the top 10."""

    def __init__(self, store, language):
        self.connection, self.language = Connection(store.address.nodes), language
        self.index = quote(f"{store.address.name}-plain")
        if not resolve(self.connection, f"{store.address.name}-plain-ready"):
            self._fill(store)

    def _fill(self, store):
        def action(document):
            features = features_of(document["terms"].split())
            return json_line({"create": {}}) + json_line(
                {
                    "text": document["text"],
                    "words": document["terms"],
                    "bigrams": " ".join(features.heavy_bigrams + features.light_bigrams),
                    "content_words": features.content_words,
                    "content_count": len(features.content_words),
                }
            )

        request, index = self.connection.request, self.index
        settings = {"number_of_replicas": 0, "queries.cache.enabled": False}
        body = {"settings": settings, "mappings": {"properties": PEER_FIELDS}, "aliases": {f"{index}-write": {}}}
        request("PUT", f"/{index}", body)
        documents = IndexReader(self.connection, quote(store.address.name)).scan((), ["text", "terms"])
        self.connection.bulk(f"{index}-write", map(action, documents))
        request("POST", f"/{index}/_forcemerge?max_num_segments=1", timeout=1800)
        request("POST", f"/{index}/_refresh")
        request("PUT", f"/{index}/_alias/{index}-ready")

    def bm25(self, inputs):
        return self._search({"match": {"words": " ".join(self.language.analyze(text).terms)}} for text in inputs)

    def terms_set(self, inputs):
        return self._search(self._terms_set(self.language.analyze(text).terms) for text in inputs)

    def _terms_set(self, terms):
        features = features_of(terms)
        every = {"terms": features.content_words, "minimum_should_match_field": "content_count"}
        bigrams = " ".join(features.heavy_bigrams + features.light_bigrams)
        should = [{"match": {"words": " ".join(terms)}}, {"match": {"bigrams": bigrams}}]
        return {"bool": {"filter": {"terms_set": {"content_words": every}}, "should": should}}

    def _search(self, queries):
        bodies = ({"query": query, "size": 10, "_source": ["text"], "track_total_hits": False} for query in queries)
        return [self.connection.search(self.index, some) for some in batched(bodies, 500)]


def build(store, texts, lang):
    """Unless it is there, built by these rules."""
    indexer = Indexer(store, lang)
    try:
        with store.read() as snapshot:
            snapshot.manifest.load_language(store.location)
    except StoreError:
        started = time.perf_counter()
        indexer.add(texts, replace=True)
        print(f"indexed {len(texts):,} sentences in {time.perf_counter() - started:.0f} s", file=sys.stderr)
    return indexer.language()


def server_cpu_seconds(connection):
    time.sleep(1.1)  # The server refreshes this figure once a second.
    nodes = connection.request("GET", "/_nodes/stats/process")["nodes"].values()
    return sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000


def batch_times(connection, function, inputs, repeats):
    """Milliseconds an input: the best by the clock, and the mean CPU time of client and server together."""
    function(inputs)
    server, client, clock = server_cpu_seconds(connection), time.process_time(), []
    for _ in range(repeats):
        started = time.perf_counter()
        function(inputs)
        clock.append(time.perf_counter() - started)
    cpu = time.process_time() - client + server_cpu_seconds(connection) - server
    return 1000 * min(clock) / len(inputs), 1000 * cpu / repeats / len(inputs)


def single_times(function, inputs):
    """The median and the 99th percentile, in milliseconds."""
    times = []
    for text in inputs:
        started = time.perf_counter()
        function([text])
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times), statistics.quantiles(times, n=100, method="inclusive")[-1]


def measure(url, texts, inputs, lang, repeats):
    with ServerStore(f"{url}/iikae-benchmark-{lang}-{len(texts)}") as store:
        plain = PlainQueries(store, build(store, texts, lang))
        safe, paper = Retriever(store), Retriever(store, "paper")
        open_search = Retriever(store, Settings.of("paper", search="open"))
        few = inputs[:: max(len(inputs) // SLOW_INPUTS, 1)]
        cases = {
            "plain BM25": (plain.bm25, inputs),
            "plain `terms_set`": (plain.terms_set, few),
            "`rewrite`, `safe`": (lambda some: list(safe.rewrite(some)), inputs),
            "`rewrite`, `paper`": (lambda some: list(paper.rewrite(some)), inputs),
            "`retrieve`, `safe`, top 5": (lambda some: list(safe.retrieve_many(some)), inputs),
            "`retrieve`, `paper`, top 5": (lambda some: list(paper.retrieve_many(some)), inputs),
            "open search, top 5": (lambda some: list(open_search.retrieve_many(some)), few),
        }
        for function, some in list(cases.values())[:4] * 2:  # The server compiles what it runs often.
            function(some)
        figures = {
            name: (*batch_times(plain.connection, function, some, repeats), *single_times(function, few))
            for name, (function, some) in cases.items()
        }
    bm25, terms_set = figures["plain BM25"][0], figures["plain `terms_set`"][0]
    print(f"\n| {len(texts):,} sentences | Batch, ms an input | CPU, ms | x BM25 | x `terms_set` | Single, p50 | p99 |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for name, (clock, cpu, median, worst) in figures.items():
        ratios = f"{bm25 / clock:.2f} | {terms_set / clock:.1f}"
        print(f"| {name} | {clock:.3f} | {cpu:.3f} | {ratios} | {median:.1f} | {worst:.1f} |", flush=True)


def corpus_parser(prog, description):
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{prog}", description=description)
    parser.add_argument("--corpus", nargs="+", default=[EXAMPLES / "phrasebook.tsv"], help="text or TSV files")
    parser.add_argument("--inputs", default=EXAMPLES / "inputs.txt")
    parser.add_argument("--lang", default="ja")
    return parser


def main():
    parser = corpus_parser("server", __doc__)
    parser.add_argument("--sizes", nargs="+", type=int, help="try the corpus's first N sentences, not all of it")
    parser.add_argument("--server", help="the URL of a server that is running")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    texts, inputs = read_corpus_texts(arguments.corpus), read_lines(arguments.inputs)
    with nullcontext() if arguments.server else SearchServer(java_options=JAVA_OPTIONS) as server:
        for size in arguments.sizes or [len(texts)]:
            measure(arguments.server or server.url, texts[:size], inputs, arguments.lang, arguments.repeats)


if __name__ == "__main__":
    main()
