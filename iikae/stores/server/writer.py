"""Writing documents to one index. Every step can be repeated, so a lost answer or a second run does no harm."""

import marshal
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from json import loads
from typing import IO
from urllib.parse import quote

from iikae.errors import StoreError
from iikae.parallel import batched
from iikae.stores.base import Document, Selection
from iikae.stores.server.connection import Connection, json_line
from iikae.stores.server.documents import ENTRY_FIELDS, ID_LENGTH, merged_document, text_place
from iikae.stores.server.queries import scope_of
from iikae.stores.server.reader import IndexReader

Bulk = list[tuple[str, bytes]]  # Ids with their documents, as JSON.

_BULK_SIZE = 2000
_BULKS_AT_ONCE = 2
_CONFLICT = 409


def bulks_of(documents: Iterable[Document]) -> Iterator[Bulk]:
    return batched(((document["id"], json_line(document)) for document in documents), _BULK_SIZE)


class Spool:
    """Uses the bulks up, and gives them again from a temporary file as often as it is asked."""

    def __init__(self, bulks: Iterable[Bulk], file: IO[bytes]) -> None:
        self._file, self._sizes = file, []
        for bulk in bulks:
            packed = marshal.dumps(bulk)
            try:
                with open(file.fileno(), "wb", closefd=False) as buffered:
                    self._sizes.append(buffered.write(packed))
            except OSError as error:
                raise StoreError(f"cannot write to {tempfile.gettempdir()}: {error.strerror}; set TMPDIR") from error

    def __iter__(self) -> Iterator[Bulk]:
        self._file.seek(0)
        return (marshal.loads(self._file.read(size)) for size in self._sizes)


class IndexWriter:
    """Counts entries, not documents, and keeps what it has counted when a request fails."""

    def __init__(self, connection: Connection, index: str) -> None:
        self._connection, self._alias = connection, quote(f"{index}-write")
        self._reader = IndexReader(connection, index, connection.write_patience)
        self.added = self.removed = 0

    def change(self, bulks: Iterable[Bulk], replacing: Selection | None = None) -> None:
        """The new documents go in before the old ones go, so an interrupted change loses nothing."""
        doomed = set() if replacing is None else set(self._selected(replacing))
        overwritten: set[str] = set()
        sent: deque[Future[int]] = deque()
        with ThreadPoolExecutor(_BULKS_AT_ONCE) as pool:  # The server works while the next bulk is being prepared.
            for bulk in bulks:
                if len(sent) == _BULKS_AT_ONCE:
                    self.added += sent.popleft().result()
                replaced = doomed.intersection([document_id for document_id, _ in bulk])
                doomed -= replaced
                overwritten |= replaced
                sent.append(pool.submit(self._put, bulk, replaced))
            while sent:
                self.added += sent.popleft().result()
        self.removed += _entries(overwritten)
        for ids in batched(doomed, _BULK_SIZE):
            statuses = self._connection.bulk(self._alias, (json_line({"delete": {"_id": each}}) for each in ids))
            self.removed += _entries(each for each, status in zip(ids, statuses, strict=True) if status < 300)

    def _put(self, bulk: Bulk, replaced: set[str]) -> int:
        actions = []
        for document_id, document in bulk:
            action = b"index" if document_id in replaced else b"create"
            actions.append(b'{"%s":{"_id":"%s"}}\n%s' % (action, document_id.encode(), document))
            replaced.discard(document_id)
        statuses = self._connection.bulk(self._alias, actions)
        known = [each for each, status in zip(bulk, statuses, strict=True) if status == _CONFLICT]
        while known:
            known = self._merge(known)
        return _entries(each for (each, _), status in zip(bulk, statuses, strict=True) if status != _CONFLICT)

    def _merge(self, known: Bulk) -> Bulk:
        """Merge documents with those that have their ids. Gives those that another writer changed meanwhile."""
        changes, actions = [], []
        stored = self._connection.get(self._alias, [document_id for document_id, _ in known], ENTRY_FIELDS)
        for (document_id, line), old in zip(known, stored, strict=True):
            if old["found"] and (document := merged_document(old["_source"], loads(line))):
                unchanged = {"_id": document_id, "if_seq_no": old["_seq_no"], "if_primary_term": old["_primary_term"]}
                changes.append((document_id, line))
                actions.append(json_line({"index": unchanged}) + json_line(document))
        statuses = self._connection.bulk(self._alias, actions)
        return [each for each, status in zip(changes, statuses, strict=True) if status == _CONFLICT]

    def _selected(self, selection: Selection) -> Iterator[str]:
        """The ids of all the documents of these entries."""
        reader, scope = self._reader, scope_of(selection.tags)
        if not (selection.ids or selection.texts):
            return (document["id"] for document in reader.scan(scope, ["id"]))
        ids, places = [each.lower() for each in selection.ids], list(map(text_place, selection.texts))
        by_field: dict[str, Sequence[object]] = {"id": ids, "entry_id": ids, "place": places, "other_places": places}
        found = chain.from_iterable(reader.having(field, values, scope, ["id"]) for field, values in by_field.items())
        return (document["id"] for document in found)


def _entries(document_ids: Iterable[str]) -> int:
    return sum(len(each) == ID_LENGTH for each in document_ids)
