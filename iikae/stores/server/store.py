"""Reads and writes, in the face of other processes that do the same."""

import json
import marshal
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from urllib.parse import quote

from iikae.entries import Entry
from iikae.errors import CorpusReplacedError, StoreError, StoreUnavailableError, UsageError
from iikae.language import Sentence
from iikae.parallel import batched
from iikae.stores.base import Manifest, Query, Record, Search, Snapshot, Store, recall_key
from iikae.stores.server import queries
from iikae.stores.server.address import parse_address
from iikae.stores.server.connection import Connection
from iikae.stores.server.documents import ENTRY_FIELDS, create_action, create_actions, delete_action, entry_of
from iikae.stores.server.faults import RefusedError
from iikae.stores.server.indices import Indices
from iikae.stores.server.snapshot import IndexReader, ServerSnapshot, shortlist_search

_BULK_SIZE = 2000
_BULKS_AT_ONCE = 2
_TRIES = 20  # Each new try means that another process has replaced the corpus.


class ServerStore(Store):
    """`url` is `http(s)://host:port/index`, with commas between the hosts of a cluster."""

    def __init__(self, url: str) -> None:
        self.address = parse_address(url)
        self.location = self.address.location
        self._connection = Connection(self.address.nodes)
        self._indices = Indices(self._connection, self.address)

    def exists(self) -> bool:
        return self._indices.current() is not None

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        index, manifest = self._present(self._indices.current())
        try:
            yield ServerSnapshot(IndexReader(self._connection, quote(index)), manifest)
        except RefusedError as error:
            if self._present(self._indices.current())[0] == index:
                raise
            raise CorpusReplacedError(f"{self.location} was replaced while it was being read; try again") from error

    def write(self, manifest: Manifest, batches: Iterable[Sequence[Record]], *, replace: bool = False) -> int:
        current = self._indices.current()
        if current and not replace:
            self._check(current[1], manifest)
            # Nothing is sent until the files have been read to their end without a fault.
            with _spooled(create_actions(batches)) as actions:
                return self._apply(lambda _: actions(), manifest)
        with self._indices.aside(manifest, current and current[0]) as index:
            added = self._fill(index, batches)
            for _ in range(_TRIES):
                current = self._indices.writable()
                if current and not replace:  # Another first import finished before this one.
                    return self._apply(lambda _: map(create_action, self._reader(index).scan((), True)), manifest)
                if self._indices.switch(current and current[0], index):
                    return added
        raise self._contended()

    def rebuild(self, manifest: Manifest, analyze: Callable[[Iterator[Entry]], Iterable[Sequence[Record]]]) -> int:
        for _ in range(_TRIES):
            old, _manifest = self._present(self._indices.writable())
            with self._indices.aside(manifest, old) as new:
                if not self._indices.freeze(old, new):
                    continue
                self._indices.refresh(old)
                added = self._fill(new, analyze(map(entry_of, self._reader(old).scan((), ENTRY_FIELDS))))
                if not self._indices.switch(old, new):
                    break
                return added
        raise self._contended()

    def delete(self, *, ids: Sequence[str] = (), texts: Sequence[str] = (), tags: tuple[str, ...] = ()) -> int:
        def actions(index: str) -> Iterator[bytes]:
            self._indices.refresh(index)
            reader, wanted = self._reader(index), set(texts)
            by_id = reader.having("id", map(str.lower, ids), tags, ["id"])
            by_text = (found for found in reader.having("text", texts, tags, ["id", "text"]) if found["text"] in wanted)
            doomed = chain(by_id, by_text) if ids or texts else reader.scan(tags, ["id"])
            return (delete_action(document["id"]) for document in doomed)

        return self._apply(actions, None)

    def explain(self, sentence: Sentence, search: Search | None, tags: tuple[str, ...], top: int) -> str:
        """The first search of a retrieval, for Dev Tools. With no `search`, the look-up by meaning."""
        if search is None:
            body = queries.near_key(recall_key(sentence.meaning), tags)
        elif not sentence.terms:
            raise UsageError("the input has no words, so no query is made")
        else:
            body = shortlist_search(Query(sentence.terms, top), search._replace(tags=tags))[0]
        return f"GET /{self.address.name}/_search\n{json.dumps(body, ensure_ascii=False, indent=2)}"

    def close(self) -> None:
        self._connection.close()

    def _apply(self, actions: Callable[[str], Iterable[bytes]], manifest: Manifest | None) -> int:
        """Send actions that can be repeated, and again to the next index if this one is retired meanwhile."""
        changed = 0
        for _ in range(_TRIES):
            index, stored = self._present(self._indices.writable())
            self._check(stored, manifest or stored)
            try:
                for count in self._send(index, actions(index)):
                    changed += count
                self._indices.refresh(index)
            except RefusedError as error:
                if error.status != 404 and self._indices.takes_writes(index):
                    raise
                continue
            if self._indices.takes_writes(index):
                return changed
        raise self._contended()

    def _fill(self, index: str, batches: Iterable[Sequence[Record]]) -> int:
        added = sum(self._send(index, create_actions(batches)))
        self._indices.compact(index)
        return added

    def _send(self, index: str, actions: Iterable[bytes]) -> Iterator[int]:
        """How many each request changed. The server works on a few while the next is being prepared."""
        sent: deque[Future[int]] = deque()
        with ThreadPoolExecutor(_BULKS_AT_ONCE) as pool:
            for some in batched(actions, _BULK_SIZE):
                if len(sent) == _BULKS_AT_ONCE:
                    yield sent.popleft().result()
                sent.append(pool.submit(self._connection.bulk, quote(f"{index}-write"), some))
            yield from (future.result() for future in sent)

    def _reader(self, index: str) -> IndexReader:
        return IndexReader(self._connection, quote(index), self._connection.write_patience)

    def _present(self, current: tuple[str, Manifest] | None) -> tuple[str, Manifest]:
        if current is None:
            raise StoreError(f"there is no store at {self.location}; check --store, or make one with: iikae index")
        return current

    def _check(self, stored: Manifest, manifest: Manifest) -> None:
        if stored != manifest:
            raise StoreError(f"{self.location} was rebuilt with other settings meanwhile; run the import again")

    def _contended(self) -> StoreError:
        return StoreUnavailableError(f"other processes kept changing {self.location}; run this again")


@contextmanager
def _spooled(actions: Iterable[bytes]) -> Iterator[Callable[[], Iterator[bytes]]]:
    """Use the actions up, and give a function that replays them from a temporary file."""
    with tempfile.TemporaryFile(buffering=0) as file:
        chunks = 0
        for some in batched(actions, _BULK_SIZE):
            try:
                with open(file.fileno(), "wb", closefd=False) as buffered:
                    marshal.dump(b"\0".join(some), buffered)  # JSON never holds a bare NUL.
            except OSError as error:
                raise StoreError(f"cannot write to {tempfile.gettempdir()}: {error.strerror}; set TMPDIR") from error
            chunks += 1

        def replay() -> Iterator[bytes]:
            file.seek(0)
            for _ in range(chunks):
                yield from marshal.load(file).split(b"\0")

        yield replay
