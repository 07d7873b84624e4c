"""The companion index of queries, for Kibana and for `iikae gaps`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote

from iikae.errors import StoreError
from iikae.mappings import load_mapping
from iikae.stores.base import Document, HitTable, Tags
from iikae.stores.server.address import Address
from iikae.stores.server.connection import READ_PATIENCE_SECONDS, Connection, json_line
from iikae.stores.server.faults import RefusedError
from iikae.stores.server.indices import create_index, marks, resolve
from iikae.stores.server.queries import matching, scope_of
from iikae.stores.server.reader import IndexReader

_NEWEST_FIRST = [{"@timestamp": "desc"}, {"_seq_no": "desc"}]


class ServerHits(HitTable):
    """It has a connection of its own, so a stuck write never holds up a query."""

    def __init__(self, address: Address) -> None:
        self._alias, self._connection = f"{address.name}-hits", Connection(address.nodes)
        self._ready = False

    def prepare(self) -> None:
        """Make the index, or give an older one today's fields. The alias and the number are what rollover expects."""
        body, refusal = load_mapping("hits"), None
        if not resolve(self._connection, self._alias):
            body["mappings"]["_meta"] = {"iikae": {"hits": True}}
            body["aliases"] = {self._alias: {"is_write_index": True}}
            try:
                create_index(self._connection, f"{self._alias}-000001", body)
            except RefusedError as error:  # No matter if another process came first.
                refusal = error
        if not self._is_ours():
            raise refusal or self._foreign()
        fields = {"properties": body["mappings"]["properties"]}
        with suppress(RefusedError):  # A user who may only add documents can still log them.
            self._connection.request("PUT", f"/{quote(self._alias)}/_mapping", fields)

    def write(self, documents: Sequence[Document]) -> None:
        was_ready, self._ready = self._ready, False
        if not was_ready:
            self.prepare()
        # With ids of our own, a retry never logs a query twice.
        actions = (json_line({"create": {"_id": os.urandom(12).hex()}}) + json_line(each) for each in documents)
        self._connection.bulk(quote(self._alias), actions, READ_PATIENCE_SECONDS)
        self._ready = True

    def read(self, tags: Tags) -> Iterator[Document]:
        if resolve(self._connection, self._alias):
            if not self._is_ours():
                raise self._foreign()
            reader = IndexReader(self._connection, self._alias)
            yield from reader.documents(matching(scope_of(tags)), True, _NEWEST_FIRST)

    def close(self) -> None:
        if self._ready:
            with suppress(StoreError):
                self._connection.request("POST", f"/{quote(self._alias)}/_refresh", patience=0)
        self._connection.close()

    def _is_ours(self) -> bool:
        return any(mark.get("hits") for mark in marks(self._connection, self._alias).values())

    def _foreign(self) -> StoreError:
        return StoreError(f"the index {self._alias} is not iikae's log of hits, and iikae leaves it alone")
