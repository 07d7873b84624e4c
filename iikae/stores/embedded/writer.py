"""One write transaction: the entries, and the segments that must cover them when it commits."""

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from iikae.entries import text_id
from iikae.stores.base import FORMAT, Manifest, Record
from iikae.stores.embedded import schema

SEGMENT_WORDS = 1_000_000  # Bounds the memory of a build; the layout of a segment relies on staying under 2**20.

_SEGMENT_FILE = re.compile(r"[0-9a-f]{32}\.segment")
_ENTRY_ID = re.compile(r"[0-9a-fA-F]{32}")
_MERGE_RATIO = 4  # A new segment swallows earlier ones up to this many times its size, so that there are few.
_NO_END = 1 << 62


class Writer:
    """Segment files never change. They reach the disk before the commit that names them, and go after the next."""

    def __init__(self, db: sqlite3.Connection, folder: Path, is_new: bool) -> None:
        self._db, self._folder = db, folder
        self.manifest: Manifest | None
        self.manifest, targets = (None, []) if is_new else schema.read_manifest(db)
        self._target_languages = set(targets)
        self._changed = False
        self._new_files: list[str] = []
        self._old_files = self._files_in_use()
        # What a killed import left behind.
        self._unlink(name for name in set(os.listdir(folder)) - self._old_files if _SEGMENT_FILE.fullmatch(name))

    def add(self, manifest: Manifest, batches: Iterable[Sequence[Record]], replace: bool) -> int:
        db = self._db
        if replace:
            db.execute("DELETE FROM entries")
            db.execute("DELETE FROM segments")
            self._target_languages.clear()
        first_uncovered = db.execute("SELECT coalesce(max(last_row), 0) + 1 FROM segments").fetchone()[0]
        added = uncovered_words = 0
        for batch in batches:
            inserted = db.executemany(schema.INSERT_ENTRY, map(schema.row_of, batch)).rowcount
            if inserted:
                added += inserted
                self._target_languages.update(code for r in batch for _, code in r.entry.translations if code)
                uncovered_words += sum([record.terms.count(" ") + 1 for record in batch]) * inserted // len(batch)
            if uncovered_words > SEGMENT_WORDS:
                first_uncovered, words = self._add_segment(first_uncovered, _NO_END)
                uncovered_words = max(uncovered_words - words, 0)
        if added:
            self._cover(self._swallow_small_segments(first_uncovered, uncovered_words), _NO_END)
        self._changed = bool(added or replace or self.manifest is None)
        self.manifest = manifest
        return added

    def delete(self, ids: Sequence[str], texts: Sequence[str], tags: tuple[str, ...]) -> int:
        db = self._db
        tagged, tag_values = schema.tag_condition(tags)
        db.execute("CREATE TEMP TABLE doomed (row INTEGER PRIMARY KEY)")
        select = "INSERT OR IGNORE INTO doomed SELECT row FROM entries WHERE"
        if ids or texts:
            valid_ids = filter(_ENTRY_ID.fullmatch, ids)
            db.executemany(f"{select} id = ?{tagged}", [(bytes.fromhex(value), *tag_values) for value in valid_ids])
            db.executemany(
                f"{select} id BETWEEN ? AND ? AND CAST(text AS BLOB) = ?{tagged}",
                [(*schema.id_range(text_id(t)), t.encode("utf-8", "surrogatepass"), *tag_values) for t in texts],
            )
        else:
            db.execute(f"{select} 1{tagged}", tag_values)
        deleted = db.execute("DELETE FROM entries WHERE row IN doomed").rowcount
        stale = "FROM segments WHERE EXISTS (SELECT 1 FROM doomed WHERE row BETWEEN first_row AND last_row)"
        spans = db.execute(f"SELECT first_row, last_row {stale}").fetchall()
        db.execute(f"DELETE {stale}")
        for first_row, last_row in spans:
            self._cover(first_row, last_row)
        if deleted:
            self._changed = True
            self._target_languages = self._languages_still_used()
        return deleted

    def commit(self) -> None:
        if not self._changed or self.manifest is None:
            return
        schema.write_manifest(self._db, self.manifest, self._target_languages, os.urandom(16).hex())
        self._db.execute(f"PRAGMA user_version = {FORMAT}")
        if os.name == "posix":
            folder = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        unused = self._old_files.union(self._new_files) - self._files_in_use()
        # From here the new files may be in use, whatever interrupts us; the next writer sweeps them if not.
        self._new_files.clear()
        self._db.commit()
        self._unlink(unused)

    def discard_files(self) -> None:
        self._unlink(self._new_files)

    def _swallow_small_segments(self, first_row: int, words: int) -> int:
        for start, size in self._db.execute("SELECT first_row, words FROM segments ORDER BY 1 DESC").fetchall():
            if size > _MERGE_RATIO * words or size + words > SEGMENT_WORDS:
                break
            first_row, words = start, words + size
        self._db.execute("DELETE FROM segments WHERE first_row >= ?", (first_row,))
        return first_row

    def _cover(self, first_row: int, last_row: int) -> None:
        while self._db.execute("SELECT 1 FROM entries WHERE row BETWEEN ? AND ?", (first_row, last_row)).fetchone():
            first_row, _ = self._add_segment(first_row, last_row)

    def _add_segment(self, first_row: int, last_row: int) -> tuple[int, int]:
        """Index as many of these rows as one segment holds. Returns the next row, and the words taken."""
        from iikae.stores.embedded.segment import write_segment

        name = f"{os.urandom(16).hex()}.segment"
        self._new_files.append(name)
        rows = self._db.execute("SELECT row, terms, tags FROM entries WHERE row BETWEEN ? AND ?", (first_row, last_row))
        with open(self._folder / name, "xb") as file:
            last_row, words, layout = write_segment(rows, SEGMENT_WORDS, file)
            file.flush()
            os.fsync(file.fileno())
        rows.close()
        self._db.execute(
            "INSERT INTO segments VALUES (?, ?, ?, ?, ?)", (first_row, last_row, words, name, json.dumps(layout))
        )
        return last_row + 1, words

    def _languages_still_used(self) -> set[str]:
        used: set[str] = set()
        for (packed,) in self._db.execute("SELECT translations FROM entries"):
            used.update(code for _, code in schema.unpack_translations(packed) if code)
            if used == self._target_languages:
                break
        return used

    def _files_in_use(self) -> set[str]:
        return {name for (name,) in self._db.execute("SELECT file FROM segments")}

    def _unlink(self, names: Iterable[str]) -> None:
        for name in names:
            if _SEGMENT_FILE.fullmatch(name):
                with suppress(OSError):  # Windows refuses while a reader maps it; a later writer sweeps it.
                    (self._folder / name).unlink()
