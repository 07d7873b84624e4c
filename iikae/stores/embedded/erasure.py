"""After a commit, takes what it removed off the disk."""

import logging
import shutil
import sqlite3
from collections.abc import Iterable

from iikae.errors import StoreError
from iikae.stores.base import Tags
from iikae.stores.embedded.database import Database
from iikae.stores.embedded.hits import EmbeddedHits
from iikae.stores.embedded.writer import Writer

STAND_IN = "reanalysed"  # The folder of the copy that answers for a store which other rules analysed.

_WAIT_FOR_READERS_MS = 2000

_logger = logging.getLogger(__name__)


def erase(db: sqlite3.Connection, database: Database, writer: Writer, erased_tags: Tags) -> None:
    """SQLite has overwritten the rows. Their older pages are still in the database until its log is written back."""
    shutil.rmtree(database.folder / STAND_IN, ignore_errors=True)
    try:
        hits = EmbeddedHits(database)
        if hits.exists():
            hits.forget(writer.dropped_places - stored_places(db, writer, writer.dropped_places), erased_tags)
        db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
        if writer.is_reset or writer.is_bulk:
            db.execute("VACUUM")
        cause = (
            "an export or a copy is reading it" if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] else ""
        )
    except (sqlite3.Error, StoreError) as error:
        cause = str(error)
    db.execute("PRAGMA busy_timeout = 0")
    if cause:
        _logger.warning("iikae: removed text stays in the files of %s for now: %s", database.folder, cause)


def stored_places(db: sqlite3.Connection, writer: Writer, places: Iterable[int]) -> set[int]:
    """Those of texts that some side has."""
    wanted = (str(list(places)),)
    select = "SELECT value FROM json_each(?) CROSS JOIN sentences_{} ON place = value"
    return {place for side in writer.sides() for (place,) in db.execute(select.format(side), wanted)}
