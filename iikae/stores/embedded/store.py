"""Transactions, and the copy that answers for a store which other rules analysed."""

import logging
import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from iikae.errors import StoreError
from iikae.stores.analysis import records_of
from iikae.stores.base import (
    EVERYTHING,
    Contents,
    HitTable,
    Progress,
    Record,
    Selection,
    Snapshot,
    Store,
    Tags,
    Written,
)
from iikae.stores.embedded import integrity
from iikae.stores.embedded.database import Database
from iikae.stores.embedded.erasure import STAND_IN, erase, stored_places
from iikae.stores.embedded.format1 import Format1Contents
from iikae.stores.embedded.hits import EmbeddedHits
from iikae.stores.embedded.snapshot import EmbeddedSnapshot
from iikae.stores.embedded.version import Version, read_manifest
from iikae.stores.embedded.writer import Writer
from iikae.stores.manifest import FORMAT, Manifest

_logger = logging.getLogger(__name__)


class EmbeddedStore(Store):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.fspath(path):
            raise StoreError("the store's path is empty")
        self._folder = Path(path).expanduser().absolute()
        self._database = Database(self._folder)
        self.location = os.fspath(self._folder)
        self._version: Version | None = None
        self._stand_in: EmbeddedStore | None = None
        self._stand_in_lock = threading.Lock()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def exists(self) -> bool:
        return self._database.exists()

    @contextmanager
    def read(self, lang: str | None = None) -> Iterator[Snapshot]:
        try:
            db = self._database.borrow()
            try:
                version = self._begin_reading(db)
                side = version.manifest.side_of(lang, self.location)
                if version.manifest.is_current(side):
                    if not version.checked:
                        integrity.check_all(db, self._folder, len(version.manifest.sides))
                        version.checked = True
                    yield EmbeddedSnapshot(db, version, side, self.location)
                    return
            finally:
                self._database.give_back(db)
        except sqlite3.Error as error:
            raise self._database.explain(error) from error
        with self._stand_in_for(version).read(lang) as snapshot:
            yield snapshot

    @contextmanager
    def contents(self) -> Iterator[Contents]:
        self._database.check_exists()
        try:
            # A connection of its own maps no pages, which would count as memory that grows with the corpus.
            with closing(self._database.connect()) as db:
                version = self._begin_reading(db)
                if version.manifest.format == 1:
                    yield Format1Contents(db, version.manifest, version.name)
                else:
                    yield EmbeddedSnapshot(db, version, 0, self.location)
                    self._database.write_back(db)
        except sqlite3.Error as error:
            raise self._database.explain(error) from error

    def write(
        self,
        manifest: Manifest,
        batches: Iterable[Sequence[Record]],
        replacing: Selection | None = None,
        imports: Mapping[str, int] | None = None,
    ) -> Written:
        with self._writing(create=True) as (db, writer):
            removed = 0
            if writer.manifest is None:
                writer.reset(manifest)
            elif replacing == EVERYTHING:
                removed = db.execute("SELECT count(id) FROM entries").fetchone()[0]
                if (hits := EmbeddedHits(self._database)).exists() and writer.manifest.format == FORMAT:
                    writer.dropped_places = stored_places(db, writer, hits.places())
                writer.reset(manifest)
            elif writer.manifest.renewed() != manifest:
                raise StoreError(f"{self.location} was rebuilt with other settings meanwhile; run the import again")
            else:
                self._prepare(db, writer, writer.manifest == manifest)
                removed = writer.remove(replacing) if replacing else 0
            added = writer.add(batches)
            if imports is not None:
                writer.set_imports(imports)
            return Written(added, removed)

    def rebuild(self, manifest: Manifest, workers: int | None = 1, progress: Progress | None = None) -> int:
        with self._writing() as (_, writer):
            return self._rebuild(writer, manifest, workers, progress)

    def delete(self, selection: Selection) -> int:
        with self._writing(erased_tags=() if selection.ids or selection.texts else selection.tags) as (db, writer):
            self._prepare(db, writer, writer.manifest is not None and writer.manifest.format == FORMAT)
            return writer.remove(selection)

    def hits(self) -> HitTable:
        return EmbeddedHits(self._database)

    def close(self) -> None:
        self._version = None
        self._database.close()
        if self._stand_in:
            self._stand_in.close()
        if self._scratch:
            self._scratch.cleanup()
        self._stand_in = self._scratch = None

    def _begin_reading(self, db: sqlite3.Connection) -> Version:
        previous = None
        while True:
            db.execute("BEGIN")
            name = db.execute("SELECT version FROM manifest").fetchone()[0]
            version = self._version
            if version is not None and version.name == name:
                return version
            version = Version(db, name, self._folder, version)
            # Files are missing when a writer has just replaced this version or, if it is still current, were lost.
            if version.complete or name == previous:
                if self._stand_in:
                    self._stand_in.close()  # Its files may have been removed.
                self._version = version
                return version
            previous = name
            db.rollback()

    def _stand_in_for(self, version: Version) -> "EmbeddedStore":
        """The entries under today's rules. The store stays as it is, since an older iikae may still be serving it."""
        with self._stand_in_lock:
            if self._stand_in is None:
                if not os.access(self._folder, os.W_OK):
                    self._scratch = tempfile.TemporaryDirectory(prefix="iikae-")
                self._stand_in = EmbeddedStore(Path(self._scratch.name if self._scratch else self._folder, STAND_IN))
            stand_in = self._stand_in
            if version.recall("stand-in") is not stand_in:
                manifest = version.manifest.renewed()
                if not stand_in._stands_for(version.name, manifest):
                    _logger.warning(
                        "iikae: %s was built by another release, so a copy of it is being analysed; "
                        "to upgrade the store itself, run: iikae reindex --store %s",
                        *[self.location] * 2,
                    )
                    with self.contents() as contents:
                        origin = {str(contents.version): 1}
                        stand_in.write(manifest, records_of(contents.entries(), manifest), EVERYTHING, origin)
                version.remember("stand-in", stand_in)
            return stand_in

    def _stands_for(self, version: str, manifest: Manifest) -> bool:
        """A stand-in's one import is the version that it copied."""
        if not self.exists():
            return False
        with self.contents() as contents:
            return contents.manifest == manifest and version in contents.history().imports

    def _prepare(self, db: sqlite3.Connection, writer: Writer, is_current: bool) -> None:
        """Before a change to part of the corpus: upgrade an older store, in the same transaction, or check a copy."""
        assert writer.manifest
        if is_current:
            integrity.check_all(db, self._folder, len(writer.manifest.sides))
        else:
            _logger.warning("iikae: %s was built by another release, and is being upgraded", self.location)
            self._rebuild(writer, writer.manifest.renewed(), 1, None)

    def _rebuild(self, writer: Writer, manifest: Manifest, workers: int | None, progress: Progress | None) -> int:
        with self.contents() as contents:
            entries = contents.entries()
            writer.reset(manifest)
            writer.set_imports(contents.history().imports)
            return writer.add(records_of(entries, manifest, workers, progress))

    @contextmanager
    def _writing(self, create: bool = False, erased_tags: Tags = ()) -> Iterator[tuple[sqlite3.Connection, Writer]]:
        if not create:
            self._database.check_exists()
        with self._database.errors():
            made_folder = not self._folder.exists()
            with closing(self._database.lock()) as db:
                is_new = not self._database.has_tables(db)
                writer = Writer(db, self._folder, None if is_new else read_manifest(db))
                try:
                    yield db, writer
                    writer.commit()
                except BaseException:
                    writer.discard()
                    if is_new:
                        self._database.remove(made_folder)
                    raise
                else:
                    if writer.is_reset:
                        integrity.mark_checked(self._folder)
                    if not is_new and (writer.removed or writer.is_reset):
                        erase(db, self._database, writer, erased_tags)
                finally:
                    db.rollback()
                    with suppress(sqlite3.Error):  # The log is as large as the import; the next writer can retry.
                        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
