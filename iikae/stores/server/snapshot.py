"""Reading one index. Additions and deletions show as they are made; a replacement never mixes with what it replaces."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from iikae.entries import Entry
from iikae.language import CONTENT_MARK
from iikae.parallel import batched
from iikae.stores.base import COMPLETE, NEAR_MISSES, Candidate, Census, Manifest, Query, Search, Shortlist, Snapshot
from iikae.stores.server import queries
from iikae.stores.server.connection import Connection
from iikae.stores.server.documents import CANDIDATE_FIELDS, ENTRY_FIELDS, candidate_of, entry_of
from iikae.stores.server.queries import MAX_VALUES, PAGE, Body, matching, one_of
from iikae.stores.server.shortlist import SLACK, shortlist_query

KEYED_FIELDS = ["meaning_key", *CANDIDATE_FIELDS]


class IndexReader:
    """Everything that a query matches, however much that is."""

    def __init__(self, connection: Connection, index: str, patience: float | None = None) -> None:
        self._connection, self.index, self._patience = connection, index, patience

    def search(self, bodies: Iterable[Body]) -> list[Any]:
        return self._connection.search(self.index, bodies, self._patience)

    def count(self, query: Body) -> int:
        return int(self.search([queries.count(query)])[0]["hits"]["total"]["value"])

    def documents(self, query: Body, fields: Sequence[str] | bool) -> Iterator[dict[str, Any]]:
        """By id."""
        after = None
        while True:
            hits = _hits(self.search([queries.page(query, fields, after)])[0])
            yield from (hit["_source"] for hit in hits)
            if len(hits) < PAGE:
                return
            after = hits[-1]["sort"]

    def having(
        self, field: str, values: Iterable[object], tags: tuple[str, ...], fields: Sequence[str]
    ) -> Iterator[dict[str, Any]]:
        for some in batched(dict.fromkeys(values), MAX_VALUES):
            yield from self.documents(matching(tags, one_of(field, some)), fields)

    def scan(self, tags: tuple[str, ...], fields: Sequence[str] | bool) -> Iterator[dict[str, Any]]:
        for id_slice in queries.id_slices(self.count(matching(tags))):
            yield from self.documents(matching(tags, id_slice), fields)

    def values_of(self, field: str) -> dict[str, int]:
        counts, after = {}, None
        while True:
            found = self.search([queries.values_of(field, after)])[0]["aggregations"]["found"]
            counts.update({bucket["key"]["value"]: bucket["doc_count"] for bucket in found["buckets"]})
            if len(found["buckets"]) < PAGE:
                return dict(sorted(counts.items()))
            after = found["after_key"]


class ServerSnapshot(Snapshot):
    def __init__(self, reader: IndexReader, manifest: Manifest) -> None:
        self._reader, self.manifest = reader, manifest

    def with_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        found: dict[int, list[Candidate]] = {}
        for document in self._reader.having("meaning_key", keys, tags, KEYED_FIELDS):
            found.setdefault(document["meaning_key"], []).append(candidate_of(document))
        return [list(found.get(key, ())) for key in keys]

    def near_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        answers = self._reader.search(queries.near_key(key, tags) for key in keys)
        found = [[candidate_of(hit["_source"]) for hit in _hits(answer)] for answer in answers]
        crowded = [number for number, near in enumerate(found) if len(near) == NEAR_MISSES]
        for number, same in zip(crowded, self.with_keys([keys[number] for number in crowded], tags), strict=True):
            found[number] += same
        return found

    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]:
        plans = [shortlist_search(query, search) for query in queries]
        answers = iter(self._reader.search(body for body, _ in plans if body["size"] <= PAGE))
        shortlists = []
        for query, (body, candidates_only) in zip(queries, plans, strict=True):
            ceiling = COMPLETE
            documents: Iterable[dict[str, Any]]
            if body["size"] > PAGE:
                documents = self._reader.documents(body["query"], CANDIDATE_FIELDS)
            else:
                hits = _hits(next(answers))
                documents = [hit["_source"] for hit in hits]
                if len(hits) == body["size"]:
                    ceiling = hits[-1]["_score"] * SLACK
            candidates = list(map(candidate_of, documents))
            shortlists.append(Shortlist(candidates if candidates_only else _within(query.terms, candidates), ceiling))
        return shortlists

    def entries_of(self, texts: Sequence[str], tags: tuple[str, ...]) -> dict[str, list[tuple[str, Entry]]]:
        found: dict[str, list[tuple[str, Entry]]] = {}
        for document in self._reader.having("text", texts, tags, ENTRY_FIELDS):
            found.setdefault(document["text"], []).append((document["id"], entry_of(document)))
        return found

    def scan(self, tags: tuple[str, ...] = ()) -> Iterator[Entry]:
        return map(entry_of, self._reader.scan(tags, ENTRY_FIELDS))

    def census(self) -> Census:
        entries = self._reader.count(matching(()))
        repeats = sum(
            bucket["doc_count"] - 1
            for id_slices in batched(queries.id_slices(entries), 8)
            for answer in self._reader.search(map(queries.repeated_texts, id_slices))
            for bucket in answer["aggregations"]["found"]["buckets"]
        )
        return Census(entries - repeats, entries, self._reader.values_of("tags"))

    def target_languages(self) -> list[str]:
        return [code for code in self._reader.values_of("translations.language") if code]


def shortlist_search(query: Query, search: Search) -> tuple[Body, bool]:
    """The body, and whether its hits are all candidates. With a floor few can match, so it asks for many."""
    condition, candidates_only = shortlist_query(query.terms, search, query.floor)
    size = 16 * query.size + 200 if query.floor else 2 * query.size + 4
    return {"query": condition, "_source": CANDIDATE_FIELDS, "size": size, "track_total_hits": False}, candidates_only


def _within(terms: Sequence[str], candidates: list[Candidate]) -> list[Candidate]:
    """Those with words, and no additional content word."""
    allowed = set(terms)
    return [
        candidate
        for candidate in candidates
        if candidate.terms and all(term in allowed for term in candidate.terms.split() if term[-1] == CONTENT_MARK)
    ]


def _hits(answer: dict[str, Any]) -> list[dict[str, Any]]:
    hits: list[dict[str, Any]] = answer.get("hits", {}).get("hits", [])
    return hits
