"""Finds a database that was copied while it was written, whose pages come from two moments."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from iikae.stores.embedded.database import damaged
from iikae.stores.embedded.schema import DATABASE

CHECKED = "checked"  # This file names the database that was last found whole, so that each copy is checked once.

# The queries of a group give one number, unless pages are of different ages.
_ENTRIES = (
    "SELECT count(*), total(row) FROM entries NOT INDEXED WHERE kind",
    "SELECT count(*), total(row) FROM entries INDEXED BY entries_by_id WHERE id > ''",
)
_KINDS = ("SELECT total(kind) FROM entries NOT INDEXED", "SELECT total(kind * entries) FROM kinds")
_SIDE = (
    (
        "SELECT count(*), total(row) FROM sentences_{side} NOT INDEXED WHERE key >= 0",
        "SELECT count(*), total(row) FROM sentences_{side} INDEXED BY sentences_{side}_by_key WHERE key >= 0",
        "SELECT count(*), total(row) FROM sentences_{side} INDEXED BY sentences_{side}_by_place WHERE place >= 0",
        "SELECT count(*), total(sentence) FROM (SELECT DISTINCT sentence FROM uses_{side})",
    ),
    (
        "SELECT total(row * length(wordings) / 16) FROM sentences_{side}",
        "SELECT total(sentence) FROM wordings_{side}",
    ),
)
_USES = ("SELECT total(row) FROM entries WHERE kind AND language = ''", "SELECT total(entry) FROM uses_0")


def check_entries(db: sqlite3.Connection, folder: Path) -> None:
    """All else can be made again from the entries."""
    if not _is_checked(folder):
        _compare(db, folder, _ENTRIES, _KINDS)


def check_all(db: sqlite3.Connection, folder: Path, sides: int) -> None:
    if not _is_checked(folder):
        own = [tuple(query.format(side=side) for query in group) for side in range(sides) for group in _SIDE]
        _compare(db, folder, _ENTRIES, _KINDS, _USES, *own)
        mark_checked(folder)


def mark_checked(folder: Path) -> None:
    with suppress(OSError):  # A read-only copy is checked by each process.
        (folder / CHECKED).touch()
        (folder / CHECKED).write_text(_identity(folder))


def _compare(db: sqlite3.Connection, folder: Path, *groups: tuple[str, ...]) -> None:
    for group in groups:
        if len({db.execute(query).fetchone() for query in group}) > 1:
            raise damaged(folder)


def _is_checked(folder: Path) -> bool:
    with suppress(OSError, ValueError):
        return (folder / CHECKED).read_text() == _identity(folder)
    return False


def _identity(folder: Path) -> str:
    return " ".join(str(os.stat(folder / name).st_ino) for name in (DATABASE, CHECKED))
