"""The companion index of queries, for Kibana."""

import atexit
import logging
import os
import threading
from collections import deque
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from iikae.errors import IikaeError, StoreError, UsageError
from iikae.mappings import load_mapping
from iikae.stores.base import Store
from iikae.stores.server.connection import READ_PATIENCE_SECONDS, Connection, json_line
from iikae.stores.server.faults import RefusedError
from iikae.stores.server.indices import marks, resolve
from iikae.stores.server.store import ServerStore

MAX_WAITING = 50_000
_FLUSH_SECONDS = 0.5
_CLOSE_SECONDS = 10
_BULK_SIZE = 1000
_LONGEST_INPUT = 4000  # Longer ones are refused as input, and could be of any size.

_logger = logging.getLogger(__name__)


def hits_name(store: ServerStore) -> str:
    return f"{store.address.name}-hits"


def make_hits_index(connection: Connection, alias: str) -> None:
    """Unless it is there. The alias and the numbered index are what rollover expects."""
    refusal = None
    if not resolve(connection, alias):
        body = load_mapping("hits")
        body["mappings"]["_meta"] = {"iikae": {"hits": True}}
        try:
            connection.request("PUT", f"/{quote(alias)}-000001", {**body, "aliases": {alias: {"is_write_index": True}}})
        except RefusedError as error:  # No matter if another process came first.
            refusal = error
    if not any(mark.get("hits") for mark in marks(connection, alias).values()):
        raise refusal or StoreError(f"the index {alias} is not iikae's log of hits, and iikae leaves it alone")


class HitLog:
    """Writes from a thread of its own. What the server cannot take is dropped, with a warning."""

    def __init__(self, store: Store) -> None:
        if not isinstance(store, ServerStore):
            raise UsageError("hits are logged on a search server; give --store as http(s)://host:port/index")
        self.dropped = 0
        self._alias, self._connection = hits_name(store), Connection(store.address.nodes)
        self._waiting: deque[dict[str, Any]] = deque()
        self._closing = threading.Event()
        self._ready = self._failing = False
        self._thread = threading.Thread(target=self._run, name="iikae-hits", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def record(self, document: dict[str, Any]) -> None:
        if len(self._waiting) < MAX_WAITING and not self._closing.is_set():
            self._waiting.append({**document, "input": document["input"][:_LONGEST_INPUT]})
        else:
            self._drop(1, "the server takes them too slowly")

    def close(self) -> None:
        """Waits a few seconds at most for what is still to be written."""
        atexit.unregister(self.close)
        if not self._closing.is_set():
            self._closing.set()
            self._thread.join(_CLOSE_SECONDS)
            if self._thread.is_alive():
                self._drop_waiting("the server takes them too slowly")

    def _run(self) -> None:
        while not self._closing.wait(_FLUSH_SECONDS):
            self._flush()
        self._flush()
        if self._ready:
            with suppress(StoreError):
                self._connection.request("POST", f"/{quote(self._alias)}/_refresh", patience=0)
        self._connection.close()

    def _flush(self) -> None:
        while documents := self._take(_BULK_SIZE):
            try:
                if not self._ready:
                    make_hits_index(self._connection, self._alias)
                # With ids of our own, a retry never logs a query twice.
                actions = (json_line({"create": {"_id": os.urandom(12).hex()}}) + json_line(each) for each in documents)
                self._connection.bulk(quote(self._alias), actions, READ_PATIENCE_SECONDS)
            except IikaeError as error:
                self._ready = False
                self._drop(len(documents), str(error))
                if self._closing.is_set():
                    self._drop_waiting(str(error))
                return
            self._ready, self._failing = True, False

    def _take(self, count: int) -> list[dict[str, Any]]:
        taken = []
        with suppress(IndexError):
            for _ in range(count):
                taken.append(self._waiting.popleft())
        return taken

    def _drop_waiting(self, cause: str) -> None:
        self._drop(len(self._take(MAX_WAITING)), cause)

    def _drop(self, count: int, cause: str) -> None:
        self.dropped += count
        if not self._failing:
            self._failing = True
            _logger.warning("iikae: some hits are not being logged: %s", cause)
