"""The log of queries, which either kind of store keeps when it is asked to."""

import atexit
import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from iikae.errors import IikaeError
from iikae.stores.base import Document, HitTable, Store

MAX_WAITING = 50_000
_FLUSH_SECONDS = 0.5
_CLOSE_SECONDS = 10
_BATCH_SIZE = 1000
_LONGEST_INPUT = 4000  # Longer ones are refused as input, and could be of any size.

_logger = logging.getLogger(__name__)


class HitLog:
    """Writes from a thread of its own. What the store cannot take is dropped, with a warning."""

    def __init__(self, table: HitTable) -> None:
        self.dropped = 0
        self._table = table
        self._waiting: deque[Document] = deque()
        self._closing = threading.Event()
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="iikae-hits", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def record(self, document: Document) -> None:
        if len(self._waiting) < MAX_WAITING and not self._closing.is_set():
            self._waiting.append({**document, "input": document["input"][:_LONGEST_INPUT]})
        else:
            self._drop(1, "the store takes them too slowly")

    def read(self, tags: tuple[str, ...] = ()) -> Iterator[Document]:
        """The hits of the queries that had all these tags, streamed, the newest first. The last second's may lag."""
        return self._table.read(tags)

    def close(self) -> None:
        """Waits a few seconds at most for what is still to be written."""
        atexit.unregister(self.close)
        if not self._closing.is_set():
            self._closing.set()
            self._thread.join(_CLOSE_SECONDS)
            if self._thread.is_alive():
                self._drop_waiting("the store takes them too slowly")

    def _run(self) -> None:
        while not self._closing.wait(_FLUSH_SECONDS):
            self._flush()
        self._flush()
        self._table.close()

    def _flush(self) -> None:
        while documents := self._take(_BATCH_SIZE):
            try:
                self._table.write(documents)
            except IikaeError as error:
                self._drop(len(documents), str(error))
                if self._closing.is_set():
                    self._drop_waiting(str(error))
                return
            self._failing = False

    def _take(self, count: int) -> list[Document]:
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


def open_hit_log(store: Store) -> HitLog:
    return HitLog(store.hits())
