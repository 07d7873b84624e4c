"""Connections and transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from iikae.entries import Entry
from iikae.errors import StoreError, StoreUnavailableError
from iikae.stores.base import FORMAT, Manifest, Record, Snapshot, Store
from iikae.stores.embedded.schema import APPLICATION_ID, DATABASE, TABLES
from iikae.stores.embedded.snapshot import EmbeddedSnapshot, Version
from iikae.stores.embedded.writer import Writer

_WAIT_FOR_WRITER_SECONDS = 1800
_WRITE_CACHE_KIB = 48_000


class _Connection(sqlite3.Connection):
    identity: tuple[int, ...]


class EmbeddedStore(Store):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.fspath(path):
            raise StoreError("the store's path is empty")
        self._folder = Path(path).expanduser().absolute()
        self._database = os.fspath(self._folder / DATABASE)
        self.location = os.fspath(self._folder)
        self._idle: list[_Connection] = []
        self._version: Version | None = None
        self._read_only = False

    def exists(self) -> bool:
        if not self._has_database():
            return False
        with self._errors(), closing(self._connect()) as db:
            return self._has_tables(db)

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        try:
            db = self._borrow()
            try:
                yield EmbeddedSnapshot(db, self._begin_reading(db))
            finally:
                db.rollback()
                self._idle.append(db)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def write(self, manifest: Manifest, batches: Iterable[Sequence[Record]], *, replace: bool = False) -> int:
        with self._writing(create=True) as writer:
            if not replace and writer.manifest not in (None, manifest):
                raise StoreError(f"{self.location} was rebuilt with other settings meanwhile; run the import again")
            return writer.add(manifest, batches, replace)

    def rebuild(self, manifest: Manifest, analyze: Callable[[Iterator[Entry]], Iterable[Sequence[Record]]]) -> int:
        with self._writing() as writer, self.read() as snapshot:
            return writer.add(manifest, analyze(snapshot.scan()), replace=True)

    def delete(self, *, ids: Sequence[str] = (), texts: Sequence[str] = (), tags: tuple[str, ...] = ()) -> int:
        with self._writing() as writer:
            return writer.delete(ids, texts, tags)

    def close(self) -> None:
        self._version = None
        while self._idle:
            self._idle.pop().close()

    def _has_database(self) -> bool:
        with self._errors():
            names = os.listdir(self._folder) if self._folder.is_dir() else None
        if names is not None and DATABASE in names:
            return True
        if names or (names is None and os.path.lexists(self._folder)):
            raise self._foreign()
        return False

    def _has_tables(self, db: sqlite3.Connection) -> bool:
        """An empty database is what an interrupted first import leaves."""
        owner, stored_format, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise self._foreign()
        if tables and stored_format > FORMAT:
            raise StoreError(f"{self.location} has format {stored_format}, from a newer iikae; upgrade iikae")
        return bool(tables)

    def _identity(self) -> tuple[int, ...]:
        """Changes when the folder is deleted and made anew, which an open connection would never notice."""
        try:
            status = os.stat(self._database)
        except (FileNotFoundError, NotADirectoryError):
            return ()
        return (status.st_ino, status.st_mtime_ns) if self._read_only else (status.st_ino,)

    def _connect(self, create: bool = False) -> _Connection:
        # SQLite cannot make its log files in a read-only folder; where there are none, no one is writing.
        self._read_only = not os.access(self._folder, os.W_OK) and not os.path.exists(f"{self._database}-wal")
        mode = "immutable=1" if self._read_only else "mode=rwc" if create else "mode=rw"
        uri = f"{Path(self._database).as_uri()}?{mode}"
        db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, factory=_Connection)
        db.identity = self._identity()
        return db

    def _borrow(self) -> _Connection:
        with suppress(IndexError):
            db = self._idle.pop()
            if db.identity == self._identity():
                return db
            db.close()
        if not self.exists():
            raise self._absent()
        db = self._connect()
        db.execute("PRAGMA mmap_size = 2147418112")
        return db

    def _begin_reading(self, db: sqlite3.Connection) -> Version:
        previous = None
        while True:
            db.execute("BEGIN")
            name = db.execute("SELECT version FROM manifest").fetchone()[0]
            version = self._version
            if version is not None and version.name == name:
                return version
            version = Version(db, name, self._folder)
            # Files are missing when a writer has just replaced this version or, if it is still current, were lost.
            if version.complete or name == previous:
                self._version = version
                return version
            previous = name
            db.rollback()

    @contextmanager
    def _writing(self, create: bool = False) -> Iterator[Writer]:
        if not create and not self.exists():
            raise self._absent()
        with self._errors():
            made_folder = not self._folder.exists()
            with closing(self._lock()) as db:
                is_new = not self._has_tables(db)
                if is_new:
                    for statement in (*TABLES, f"PRAGMA application_id = {APPLICATION_ID}"):
                        db.execute(statement)
                writer = Writer(db, self._folder, is_new)
                try:
                    yield writer
                    writer.commit()
                except BaseException:
                    writer.discard_files()
                    if is_new:
                        self._remove(made_folder)
                    raise
                finally:
                    db.rollback()
                    with suppress(sqlite3.Error):  # The log is as large as the import; the next writer can retry.
                        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _lock(self) -> _Connection:
        """A connection in a write transaction, once any other writer is done."""
        deadline = time.monotonic() + _WAIT_FOR_WRITER_SECONDS
        while time.monotonic() < deadline:
            self._has_database()
            self._folder.mkdir(parents=True, exist_ok=True)
            db = self._connect(create=True)
            try:
                self._has_tables(db)
                for pragma in (
                    "busy_timeout = 500",
                    "journal_mode = WAL",
                    "synchronous = FULL",
                    "secure_delete = FAST",
                ):
                    db.execute(f"PRAGMA {pragma}")
                db.execute(f"PRAGMA cache_size = -{_WRITE_CACHE_KIB}")
                db.execute("BEGIN IMMEDIATE")
                if db.identity == self._identity():  # A first import that fails takes its database with it.
                    return db
            except BaseException as error:
                if not _is_busy(error) and db.identity == self._identity():
                    db.close()
                    raise
            db.close()
            time.sleep(0.05)
        raise StoreUnavailableError(f"another import is still writing to {self.location}; try again when it is done")

    def _remove(self, folder_too: bool) -> None:
        with suppress(OSError):
            for suffix in ("-shm", "-wal", ""):
                Path(self._database + suffix).unlink(missing_ok=True)
            if folder_too:
                self._folder.rmdir()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> StoreError:
        if _is_busy(error):
            return StoreUnavailableError(f"{self.location} is busy; try again")
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return self._foreign()
        cause = getattr(error, "strerror", None) or error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return StoreError(f"cannot use {self.location}: {cause}; check that the disk is not full")
        return StoreError(f"cannot use {self.location}: {cause}")

    def _absent(self) -> StoreError:
        return StoreError(f"there is no store at {self.location}; check --store, or make one with: iikae index")

    def _foreign(self) -> StoreError:
        return StoreError(f"{self.location} is not an iikae store, and iikae leaves it alone; choose another path")


def _is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
