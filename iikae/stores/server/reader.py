"""Searches of one index: all that a query matches, or no more than a bound."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from iikae.errors import StoreError
from iikae.parallel import batched
from iikae.stores.base import Document
from iikae.stores.server import queries
from iikae.stores.server.connection import Connection
from iikae.stores.server.queries import MAX_VALUES, Body, Scope, matching, one_of

_FEW_KEYS = 16
_KEEP_ALIVE = "30m"  # Between two pages.


class IndexReader:
    def __init__(self, connection: Connection, index: str, patience: float | None = None) -> None:
        self._connection, self._index, self._patience = connection, quote(index), patience

    def search(self, bodies: Iterable[Body]) -> list[Any]:
        return self._connection.search(self._index, bodies, self._patience)

    def sources(self, bodies: Iterable[Body]) -> list[list[Document]]:
        return [[hit["_source"] for hit in hits_of(answer)] for answer in self.search(bodies)]

    def count(self, query: Body) -> int:
        return int(self.search([queries.count(query)])[0]["hits"]["total"]["value"])

    def documents(
        self, query: Body, fields: Sequence[str] | bool, sort: Sequence[object] = ("id",), size: int | None = None
    ) -> Iterator[Document]:
        """All that match, in an order that has no ties. Pages start at `size`, for a caller who may stop early."""
        body = queries.first(min(size or queries.PAGE, queries.PAGE), query, fields, sort)
        while True:
            hits = hits_of(self.search([body])[0])
            yield from (hit["_source"] for hit in hits)
            if len(hits) < body["size"]:
                return
            body |= {"search_after": hits[-1]["sort"], "size": min(4 * body["size"], queries.PAGE)}

    def having(self, field: str, values: Iterable[object], scope: Scope, fields: Sequence[str]) -> Iterator[Document]:
        for some in batched(dict.fromkeys(values), MAX_VALUES):
            yield from self.documents(matching(scope, one_of(field, some)), fields)

    def scan(self, scope: Scope, fields: Sequence[str] | bool) -> Iterator[Document]:
        """By id."""
        for id_slice in queries.id_slices(self.count(matching(scope))):
            yield from self.documents(matching(scope, id_slice), fields)

    def unless_crowded(
        self, field: str, keys: Iterable[int], scope: Scope, fields: Sequence[str], most: int
    ) -> tuple[list[Document], set[int]]:
        """The documents of the keys that at most `most` have, and the other keys, which need a search each."""
        wanted = list(dict.fromkeys(keys))
        if 0 < len(wanted) <= _FEW_KEYS and most < queries.PAGE:  # One request usually does.
            found = self.sources([queries.first(most + 1, matching(scope, one_of(field, wanted)), fields)])[0]
            if len(found) <= most:
                return found, set()
            if len(wanted) == 1:
                return [], set(wanted)
        answers = self.search(queries.counts_by_key(field, some, scope) for some in batched(wanted, MAX_VALUES))
        counts = {bucket["key"]: bucket["doc_count"] for answer in answers for bucket in buckets_of(answer)}
        rare = [key for key, count in counts.items() if count <= most]
        return list(self.having(field, rare, scope, fields)), counts.keys() - rare

    def values_of(self, field: str, query: Body) -> dict[str, int]:
        counts, after = {}, None
        while True:
            answer = self.search([queries.values_of(field, query, after)])[0]
            counts.update({bucket["key"]["value"]: bucket["doc_count"] for bucket in buckets_of(answer)})
            if len(buckets_of(answer)) < queries.PAGE:
                return dict(sorted(counts.items()))
            after = answer["aggregations"]["found"]["after_key"]


class PinnedReader(IndexReader):
    """Sees the index as it was at its first search. Close it afterwards."""

    _point_in_time: str | None = None

    def search(self, bodies: Iterable[Body]) -> list[Any]:
        if self._point_in_time is None:
            route = "_pit" if self._connection.is_elasticsearch() else "_search/point_in_time"
            opened = self._connection.request("POST", f"/{self._index}/{route}?keep_alive={_KEEP_ALIVE}")
            self._point_in_time = opened.get("id") or opened["pit_id"]
        pinned = {"pit": {"id": self._point_in_time, "keep_alive": _KEEP_ALIVE}}
        return self._connection.search(None, ({**body, **pinned} for body in bodies), self._patience)

    def close(self) -> None:
        if self._point_in_time is not None:
            with suppress(StoreError):  # It also ends by itself.
                if self._connection.is_elasticsearch():
                    self._connection.request("DELETE", "/_pit", {"id": self._point_in_time}, 0)
                else:
                    self._connection.request("DELETE", "/_search/point_in_time", {"pit_id": [self._point_in_time]}, 0)


def hits_of(answer: dict[str, Any]) -> list[dict[str, Any]]:
    hits: list[dict[str, Any]] = answer.get("hits", {}).get("hits", [])
    return hits


def buckets_of(answer: dict[str, Any]) -> list[dict[str, Any]]:
    buckets: list[dict[str, Any]] = answer.get("aggregations", {}).get("found", {}).get("buckets", [])
    return buckets
