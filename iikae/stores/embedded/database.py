"""A store's SQLite file: whose it is, connections to it, its write lock, and its errors in plain words."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from iikae.errors import StoreError, StoreUnavailableError
from iikae.stores.embedded.schema import APPLICATION_ID, DATABASE
from iikae.stores.manifest import FORMAT

_WAIT_FOR_WRITER_SECONDS = 1800
_WRITE_PRAGMAS = (
    "busy_timeout = 500",
    "journal_mode = WAL",
    "synchronous = FULL",
    "secure_delete = ON",
    "cache_size = -48000",
)


class Connection(sqlite3.Connection):
    identity: tuple[int, ...]


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = os.fspath(folder / DATABASE)
        self._idle: list[Connection] = []
        self._read_only = False

    def exists(self) -> bool:
        if not self._has_file():
            return False
        with self.errors(), closing(self.connect()) as db:
            return self.has_tables(db)

    def check_exists(self) -> None:
        if not self.exists():
            raise StoreError(f"there is no store at {self.folder}; check --store, or make one with: iikae index")

    def has_tables(self, db: sqlite3.Connection) -> bool:
        """An empty database is what an interrupted first import leaves."""
        owner, stored_format, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise self._foreign()
        if tables and stored_format > FORMAT:
            raise StoreError(f"{self.folder} has format {stored_format}, from a newer iikae; upgrade iikae")
        return bool(tables)

    def connect(self, create: bool = False) -> Connection:
        # SQLite cannot make its log files in a read-only folder; where there are none, no one is writing.
        self._read_only = not os.access(self.folder, os.W_OK) and not os.path.exists(f"{self._path}-wal")
        mode = "immutable=1" if self._read_only else "mode=rwc" if create else "mode=rw"
        uri = f"{Path(self._path).as_uri()}?{mode}"
        db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, factory=Connection)
        db.identity = self._identity()
        return db

    def borrow(self) -> Connection:
        """A connection for reading, which must be given back."""
        with suppress(IndexError):
            db = self._idle.pop()
            if db.identity == self._identity():
                return db
            db.close()
        self.check_exists()
        db = self.connect()
        db.execute("PRAGMA mmap_size = 2147418112")
        return db

    def give_back(self, db: Connection) -> None:
        db.rollback()
        self._idle.append(db)

    def lock(self) -> Connection:
        """A connection in a write transaction, once any other writer is done."""
        deadline = time.monotonic() + _WAIT_FOR_WRITER_SECONDS
        while time.monotonic() < deadline:
            self._has_file()
            self.folder.mkdir(parents=True, exist_ok=True)
            db = self.connect(create=True)
            try:
                self.has_tables(db)
                for pragma in _WRITE_PRAGMAS:
                    db.execute(f"PRAGMA {pragma}")
                db.execute("BEGIN IMMEDIATE")
                if db.identity == self._identity():  # A first import that fails takes its database with it.
                    return db
            except BaseException as error:
                if not _is_busy(error) and db.identity == self._identity():
                    db.close()
                    raise
            db.close()
            time.sleep(0.05)
        raise StoreUnavailableError(f"another import is still writing to {self.folder}; try again when it is done")

    def write_back(self, db: Connection) -> None:
        """After a long read, which kept the pages that were deleted from meanwhile."""
        with suppress(OSError, sqlite3.Error):
            if os.path.getsize(f"{self._path}-wal"):
                db.rollback()
                db.execute("PRAGMA busy_timeout = 0")
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def remove(self, folder_too: bool) -> None:
        with suppress(OSError):
            for suffix in ("-shm", "-wal", ""):
                Path(self._path + suffix).unlink(missing_ok=True)
            if folder_too:
                self.folder.rmdir()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self.explain(error) from error

    def explain(self, error: Exception) -> StoreError:
        if _is_busy(error):
            return StoreUnavailableError(f"{self.folder} is busy; try again")
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return self._foreign()
        if name.startswith("SQLITE_CORRUPT"):
            return damaged(self.folder)
        cause = getattr(error, "strerror", None) or error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return StoreError(f"cannot use {self.folder}: {cause}; check that the disk is not full")
        return StoreError(f"cannot use {self.folder}: {cause}")

    def _has_file(self) -> bool:
        with self.errors():
            names = os.listdir(self.folder) if self.folder.is_dir() else None
        if names is not None and DATABASE in names:
            return True
        if names or (names is None and os.path.lexists(self.folder)):
            raise self._foreign()
        return False

    def _identity(self) -> tuple[int, ...]:
        """Changes when the folder is deleted and made anew, which an open connection would never notice."""
        try:
            status = os.stat(self._path)
        except (FileNotFoundError, NotADirectoryError):
            return ()
        return (status.st_ino, status.st_mtime_ns) if self._read_only else (status.st_ino,)

    def _foreign(self) -> StoreError:
        return StoreError(f"{self.folder} is not an iikae store, and iikae leaves it alone; choose another path")


def damaged(folder: Path) -> StoreError:
    return StoreError(
        f"{folder} is damaged, as after a cp during a write (use iikae copy for that); "
        f"restore a backup, or try: iikae reindex --store {folder}"
    )


def _is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
