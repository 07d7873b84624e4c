"""Keeps every side's texts covered by segment files, through one write transaction.

Segment files never change. They reach the disk before the commit that names them, and go after the next.
"""

import json
import os
import re
import sqlite3
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

SEGMENT_WORDS = 1_000_000  # Bounds the memory of a build; the layout of a segment relies on staying under 2**20.
SENTENCES = "SELECT row, text, terms FROM sentences_{side} WHERE row BETWEEN ? AND ? AND text NOT NULL"

_SEGMENT_FILE = re.compile(r"[0-9a-f]{32}\.segment")
_MERGE_RATIO = 4  # A new segment swallows earlier ones up to this many times its size, so that there are few.
_MOST_DEAD = 1000  # A segment is written again when this many of its texts, or an eighth of them, are deleted.
_NO_END = 1 << 62


class Covering:
    def __init__(self, db: sqlite3.Connection, folder: Path, has_tables: bool) -> None:
        self._db, self._folder, self._had_tables = db, folder, has_tables
        self._uncovered_words: Counter[int] = Counter()
        self._deleted: dict[int, list[int]] = defaultdict(list)
        self._new_files: list[str] = []
        self._old_files = self._files_in_use() if has_tables else set()
        self._unlink(set(os.listdir(folder)) - self._old_files)  # What a killed import left behind.

    def next_row(self, side: int) -> int:
        """Past those of deleted texts too, which a segment may still hold."""
        last = self._db.execute(f"SELECT coalesce(max(row), 0) FROM sentences_{side}").fetchone()[0]
        return max(int(last) + 1, self._first_uncovered(side))

    def note_added(self, side: int, words: int) -> None:
        self._uncovered_words[side] += words
        if self._uncovered_words[side] > SEGMENT_WORDS:
            _, taken = self._add_segment(side, self._first_uncovered(side), _NO_END)
            self._uncovered_words[side] = max(self._uncovered_words[side] - taken, 1)

    def note_deleted(self, side: int, row: int) -> None:
        self._deleted[side].append(row)

    def commit(self, rewrite: bool) -> None:
        """Bring the segments up to date, and commit. With `rewrite`, none keeps the word codes of a deleted text."""
        for side, rows in self._deleted.items():
            self._bury(side, sorted(rows), rewrite)
        for side, words in self._uncovered_words.items():
            if words:
                self._cover(side, self._swallow_small_segments(side, words), _NO_END)
        if self._new_files and os.name == "posix":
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

    def discard(self) -> None:
        """A store that had no tables is about to be removed, even if its commit was under way."""
        self._unlink(self._new_files if self._had_tables else os.listdir(self._folder))

    def _first_uncovered(self, side: int) -> int:
        found = self._db.execute("SELECT coalesce(max(last_row), 0) + 1 FROM segments WHERE side = ?", (side,))
        return int(found.fetchone()[0])

    def _bury(self, side: int, rows: list[int], rewrite: bool) -> None:
        db = self._db
        segments = db.execute("SELECT first_row, last_row, dead FROM segments WHERE side = ?", (side,)).fetchall()
        for first, last, listed in segments:
            if own := rows[bisect_left(rows, first) : bisect_right(rows, last)]:
                dead = json.loads(listed) + own
                if not rewrite and len(dead) < min(_MOST_DEAD, (last - first) / 8):
                    db.execute(
                        "UPDATE segments SET dead = ? WHERE side = ? AND first_row = ?", (str(dead), side, first)
                    )
                else:
                    db.execute("DELETE FROM segments WHERE side = ? AND first_row = ?", (side, first))
                    self._cover(side, first, last)

    def _swallow_small_segments(self, side: int, words: int) -> int:
        """Returns the first row that is then uncovered."""
        first_row = self._first_uncovered(side)
        segments = self._db.execute("SELECT first_row, words FROM segments WHERE side = ? ORDER BY 1 DESC", (side,))
        for start, size in segments.fetchall():
            if size > _MERGE_RATIO * words or size + words > SEGMENT_WORDS:
                break
            first_row, words = start, words + size
        self._db.execute("DELETE FROM segments WHERE side = ? AND first_row >= ?", (side, first_row))
        return first_row

    def _cover(self, side: int, first_row: int, last_row: int) -> None:
        while self._db.execute(f"{SENTENCES.format(side=side)} LIMIT 1", (first_row, last_row)).fetchone():
            first_row, _ = self._add_segment(side, first_row, last_row)

    def _add_segment(self, side: int, first_row: int, last_row: int) -> tuple[int, int]:
        """Index as many of these rows as one segment holds. Returns the next row, and the words taken."""
        from iikae.stores.embedded.segment import build_segment  # NumPy takes longer to load than a delete takes.

        name = f"{os.urandom(16).hex()}.segment"
        self._new_files.append(name)
        rows = self._db.execute(SENTENCES.format(side=side), (first_row, last_row))
        last_row, words, data = build_segment(rows, SEGMENT_WORDS, name)
        rows.close()
        with open(self._folder / name, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._db.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, '[]')", (side, first_row, last_row, words, name))
        return last_row + 1, words

    def _files_in_use(self) -> set[str]:
        return {name for (name,) in self._db.execute("SELECT file FROM segments")}

    def _unlink(self, names: Iterable[str]) -> None:
        for name in names:
            if _SEGMENT_FILE.fullmatch(name):
                with suppress(OSError):  # Windows refuses while a reader maps it; a later writer sweeps it.
                    (self._folder / name).unlink()
