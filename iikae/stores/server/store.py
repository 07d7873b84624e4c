"""Reads and writes, in the face of other processes that do the same."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from iikae.errors import CorpusReplacedError, StoreError, StoreUnavailableError, UsageError
from iikae.language import Sentence
from iikae.stores.analysis import records_of
from iikae.stores.base import (
    EVERYTHING,
    Contents,
    HitTable,
    Progress,
    Query,
    Record,
    Search,
    Selection,
    Snapshot,
    Store,
    Tags,
    Written,
    recall_key,
)
from iikae.stores.manifest import FORMAT, Manifest
from iikae.stores.server import queries
from iikae.stores.server.address import parse_address
from iikae.stores.server.connection import Connection
from iikae.stores.server.documents import documents_of
from iikae.stores.server.faults import RefusedError
from iikae.stores.server.hits import ServerHits
from iikae.stores.server.indices import Corpus, Indices
from iikae.stores.server.reader import IndexReader, PinnedReader
from iikae.stores.server.recall import Recall
from iikae.stores.server.snapshot import ServerSnapshot
from iikae.stores.server.writer import Bulk, IndexWriter, Spool, bulks_of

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
    def read(self, lang: str | None = None) -> Iterator[Snapshot]:
        with self._current() as corpus:
            self._check_format(corpus.manifest)
            side = corpus.manifest.side_of(lang, self.location)
            yield ServerSnapshot(IndexReader(self._connection, corpus.index), self._indices, corpus, side)

    @contextmanager
    def contents(self) -> Iterator[Contents]:
        patience = self._connection.write_patience  # An export or a copy has more to lose than a query.
        with self._current() as corpus, closing(PinnedReader(self._connection, corpus.index, patience)) as reader:
            yield ServerSnapshot(reader, self._indices, corpus)

    def write(
        self,
        manifest: Manifest,
        batches: Iterable[Sequence[Record]],
        replacing: Selection | None = None,
        imports: Mapping[str, int] | None = None,
    ) -> Written:
        current = self._indices.current()
        if current and replacing != EVERYTHING:
            self._check(current.manifest, manifest)
            return self._add(manifest, batches, replacing, imports)
        with self._indices.aside(manifest, current, imports or {}) as new:
            added = self._fill(new, batches)
            for _ in range(_TRIES):
                current = self._indices.writable()
                if current and replacing != EVERYTHING:  # Another first import finished before this one.
                    return self._add(manifest, records_of(self._patient(new).entries(), manifest), replacing, imports)
                removed = self._count(current) if current else 0
                if self._indices.switch(current.index if current else None, new.index):
                    return Written(added, removed)
        raise self._contended()

    def rebuild(self, manifest: Manifest, workers: int | None = 1, progress: Progress | None = None) -> int:
        for _ in range(_TRIES):
            old = self._present(self._indices.writable())
            with self._indices.aside(manifest, old, self._indices.imports(old.index)) as new:
                if not self._indices.freeze(old.index, new.index):
                    continue
                self._indices.refresh(old.index)
                added = self._fill(new, records_of(self._patient(old).entries(), manifest, workers, progress))
                if not self._indices.switch(old.index, new.index):
                    break
                return added
        raise self._contended()

    def delete(self, selection: Selection) -> int:
        return self._change(None, (), selection, None).removed

    def hits(self) -> HitTable:
        return ServerHits(self.address)

    def explain(self, sentence: Sentence, search: Search | None, tags: Tags, top: int, lang: str | None = None) -> str:
        """The first search of a retrieval, for Dev Tools. With no `search`, the look-up by meaning."""
        corpus = self._present(self._indices.current())
        scope = self._patient(corpus, corpus.manifest.side_of(lang, self.location)).scope(tags)
        if search is None:
            body = queries.near_key(recall_key(sentence.meaning), scope)
        elif not sentence.terms:
            raise UsageError("the input has no words, so no query is made")
        else:
            body = Recall(Query(sentence.terms, top), search, scope).body
        return f"GET /{self.address.name}/_search\n{json.dumps(body, ensure_ascii=False, indent=2)}"

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _current(self) -> Iterator[Corpus]:
        corpus = self._present(self._indices.current())
        try:
            yield corpus
        except RefusedError as error:
            if self._present(self._indices.current()).index == corpus.index:
                raise
            raise CorpusReplacedError(f"{self.location} was replaced while it was being read; try again") from error

    def _add(
        self,
        manifest: Manifest,
        batches: Iterable[Sequence[Record]],
        replacing: Selection | None,
        imports: Mapping[str, int] | None,
    ) -> Written:
        """Nothing is sent until the files have been read to their end without a fault."""
        with tempfile.TemporaryFile(buffering=0) as file:
            spool = Spool(bulks_of(documents_of(batches, manifest.languages)), file)
            return self._change(manifest, spool, replacing, imports)

    def _change(
        self,
        manifest: Manifest | None,
        bulks: Iterable[Bulk],
        replacing: Selection | None,
        imports: Mapping[str, int] | None,
    ) -> Written:
        """Change the corpus in place, and again in the next index if this one is retired meanwhile."""
        added = removed = 0
        for _ in range(_TRIES):
            corpus = self._present(self._indices.writable())
            self._check_format(corpus.manifest)
            self._check(corpus.manifest, manifest or corpus.manifest)
            writer = IndexWriter(self._connection, corpus.index)
            try:
                if replacing is not None:
                    self._indices.refresh(corpus.index)
                if imports is not None:  # First, so that a second run of an interrupted import gets the same rank.
                    self._indices.describe(corpus, imports)
                writer.change(bulks, replacing)
                self._indices.refresh(corpus.index)
                done = self._indices.takes_writes(corpus.index)
            except RefusedError as error:
                if error.status != 404 and self._indices.takes_writes(corpus.index):
                    raise
                done = False
            added, removed = added + writer.added, removed + writer.removed
            if done:
                return Written(added, removed)
        raise self._contended()

    def _fill(self, new: Corpus, batches: Iterable[Sequence[Record]]) -> int:
        writer = IndexWriter(self._connection, new.index)
        writer.change(bulks_of(documents_of(batches, new.manifest.languages)))
        self._indices.compact(new.index)
        return writer.added

    def _patient(self, corpus: Corpus, side: int = 0) -> ServerSnapshot:
        """For a writer, who can wait out a restart."""
        reader = IndexReader(self._connection, corpus.index, self._connection.write_patience)
        return ServerSnapshot(reader, self._indices, corpus, side)

    def _count(self, corpus: Corpus) -> int:
        """0 if it cannot be read, which must not keep a new corpus from taking its place."""
        try:
            return IndexReader(self._connection, corpus.index).count(queries.OWN_TEXT)
        except StoreError:
            return 0

    def _present(self, current: Corpus | None) -> Corpus:
        if current is None:
            raise StoreError(f"there is no store at {self.location}; check --store, or make one with: iikae index")
        return current

    def _check_format(self, stored: Manifest) -> None:
        if stored.format != FORMAT:
            stored.load_language(self.location)  # It says to reindex.

    def _check(self, stored: Manifest, manifest: Manifest) -> None:
        if stored != manifest:
            for side in range(len(stored.sides)):
                stored.load_language(self.location, side)  # It says to reindex, if that is the cause.
            raise StoreError(f"{self.location} was rebuilt with other settings meanwhile; run the import again")

    def _contended(self) -> StoreError:
        return StoreUnavailableError(f"other processes kept changing {self.location}; run this again")
