"""Times the server store beside plain queries to the same server, on any corpus.

Some of the first corpus file is held out as further inputs, so that no input is ever asked twice. Without --server it
starts an Elasticsearch of its own. With it, the indices stay, and a second run reuses them.
"""

import argparse
import os
import random
import statistics
import sys
import time
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from benchmarks.common import read_corpus_texts, read_lines
from iikae import Indexer, Retriever
from iikae.errors import StoreError
from iikae.parallel import batched
from iikae.retriever.settings import Settings
from iikae.stores.server import ServerStore
from iikae.stores.server.connection import Connection, json_line
from iikae.stores.server.features import features_of
from iikae.stores.server.indices import resolve
from iikae.stores.server.reader import IndexReader
from tests.servers import SearchServer

EXAMPLES = Path(__file__).parent.parent / "examples"
JAVA_OPTIONS = ("-Xms3g", "-Xmx3g", "-XX:+UseParallelGC", "--add-modules=jdk.incubator.vector")
HELD_OUT = 15_000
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
        documents = IndexReader(self.connection, store.address.name).scan((), ["text", "terms"])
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
        return self.connection.search(self.index, bodies)


def build(store, texts, lang):
    """Unless it is there, built by these rules."""
    indexer = Indexer(store, lang)
    try:
        with store.read() as snapshot:
            return snapshot.language
    except StoreError:
        started = time.perf_counter()
        indexer.add(texts, replace=True)
        print(f"indexed {len(texts):,} sentences in {time.perf_counter() - started:.0f} s", file=sys.stderr)
    return indexer.language()


def server_cpu_seconds(connection):
    time.sleep(1.1)  # The server refreshes this figure once a second.
    nodes = connection.request("GET", "/_nodes/stats/process")["nodes"].values()
    return sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000


def batch_seconds(connection, function, inputs):
    """By the clock, and the CPU time of client and server together."""
    server, client, started = server_cpu_seconds(connection), time.process_time(), time.perf_counter()
    function(inputs)
    clock, client = time.perf_counter() - started, time.process_time() - client
    return clock, client + server_cpu_seconds(connection) - server


def single_times(function, inputs):
    """The median and the 99th percentile, in milliseconds."""
    times = []
    for text in inputs:
        started = time.perf_counter()
        function([text])
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times), statistics.quantiles(times, n=100, method="inclusive")[-1]


def measure(url, texts, inputs, lang, rounds):
    with ServerStore(f"{url}/iikae-benchmark-{lang}-{len(texts)}") as store:
        plain = PlainQueries(store, build(store, texts, lang))
        safe, paper = Retriever(store), Retriever(store, "paper")
        open_search = Retriever(store, Settings.of("paper", search="open"))
        cases = {
            "plain BM25": plain.bm25,
            "plain `terms_set`": plain.terms_set,
            "`rewrite`, `safe`": lambda some: list(safe.rewrite(some)),
            "`rewrite`, `paper`": lambda some: list(paper.rewrite(some)),
            "`retrieve`, `safe`, top 5": lambda some: list(safe.retrieve_many(some)),
            "`retrieve`, `paper`, top 5": lambda some: list(paper.retrieve_many(some)),
            "open search, top 5": lambda some: list(open_search.retrieve_many(some)),
        }
        # Each case has a batch for each round, one to warm the server's compiler, and one for single calls.
        size = max(len(inputs) // (len(cases) * (rounds + 2)), 2)
        unseen = batched(inputs, size)
        for function in cases.values():
            function(next(unseen))
        spent = {name: [] for name in cases}
        for _ in range(rounds):
            for name, function in cases.items():
                spent[name].append(batch_seconds(plain.connection, function, next(unseen)))
        singles = {name: single_times(function, islice(next(unseen), 200)) for name, function in cases.items()}
        stats = plain.connection.request("GET", f"/{quote(store.address.name)}/_stats/store")["_all"]["primaries"]
    means = {name: [1000 * statistics.mean(each) / size for each in zip(*spent[name], strict=True)] for name in cases}
    print(f"\n{len(texts):,} sentences in {stats['store']['size_in_bytes'] / 1e6:,.0f} MB; the mean of {rounds} rounds")
    print(f"of {size} new inputs each; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.\n")
    print("| What | Batch, ms an input | x BM25 | CPU, ms | x BM25 | Single, p50 | p99 |\n| --- " + "| ---: " * 6 + "|")
    for name, figures in means.items():
        cells = [f"{own:.3f} | {peer / own:.2f}" for own, peer in zip(figures, means["plain BM25"], strict=True)]
        print(f"| {name} | {' | '.join(cells)} | {singles[name][0]:.1f} | {singles[name][1]:.1f} |", flush=True)


def held_out(corpus, inputs):
    """The sentences to store, and the inputs in a random order."""
    chance, first = random.Random(0), read_corpus_texts(corpus[:1])
    asked = list(dict.fromkeys([*read_lines(inputs), *chance.sample(first, min(HELD_OUT, len(first) // 3))]))
    chance.shuffle(asked)
    not_stored = set(asked)
    return [text for text in read_corpus_texts(corpus) if text not in not_stored], asked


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
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    texts, inputs = held_out(arguments.corpus, arguments.inputs)
    with nullcontext() if arguments.server else SearchServer(java_options=JAVA_OPTIONS) as server:
        for size in arguments.sizes or [len(texts)]:
            measure(arguments.server or server.url, texts[:size], inputs, arguments.lang, arguments.rounds)


if __name__ == "__main__":
    main()
