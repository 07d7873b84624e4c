"""Writes a file whole or not at all."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

_PREFIX = ".iikae-export-"
_DRAFT_FOLDER = re.compile(rf"{re.escape(_PREFIX)}\w{{8}}")
_LOCK = ".lock"


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the target's place if the block ends well. Raises OSError."""
    _sweep(target.parent)
    with ExitStack() as stack:
        folder = target.with_name(_PREFIX + os.urandom(4).hex())
        folder.mkdir(mode=0o700)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(sqlite3.Error):  # Where files cannot be locked, no one can sweep them either.
            stack.enter_context(closing(_lock(folder)))
        draft = folder / target.name
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _sweep(parent: Path) -> None:
    """Remove the drafts of killed runs, which hold no lock."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, sqlite3.Error):  # Its writer is at work, or it is another user's.
            if _DRAFT_FOLDER.fullmatch(folder.name) and not folder.is_symlink() and _has_draft(folder):
                _lock(folder).close()
                shutil.rmtree(folder)


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with its process."""
    db = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None)
    try:
        db.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _has_draft(folder: Path) -> bool:
    """One that has none may be about to be locked."""
    return any(not name.startswith(_LOCK) for name in os.listdir(folder))
