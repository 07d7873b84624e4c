"""What readers keep for as long as the corpus does not change."""

import json
import mmap
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from iikae.stores.base import Tags
from iikae.stores.embedded import format1, schema
from iikae.stores.manifest import Manifest

if TYPE_CHECKING:
    from iikae.stores.embedded.segment import Segment

_FEW_KINDS = 16  # So few are each sought in an index; with more, each row's kind is looked up.
_REMEMBERED = 256


class Scope(NamedTuple):
    """A filter of tags, as the kinds of entry that pass it."""

    kinds: list[int] | None  # None when all do.
    condition: str  # SQL on a table called `used`, to append to a WHERE clause.
    values: dict[str, Any]

    def of_sentence(self, side: int, row: str) -> str:
        """SQL that is true of a text that such an entry uses."""
        return (
            self.condition and f" AND EXISTS (SELECT 1 FROM uses_{side} AS used WHERE sentence = {row}{self.condition})"
        )


EVERY_KIND = Scope(None, "", {})


class SegmentFile:
    """Mapped at once, though few readers touch it, since a writer may remove it at any time."""

    def __init__(self, path: Path, side: int, first_row: int, last_row: int) -> None:
        self.path, self.side, self.first_row, self.last_row = path, side, first_row, last_row
        self.segment: Segment | None = None  # Set once its checksum is found right, or it has been built again.
        self.mapped: mmap.mmap | None = None
        self._stamp = self._stamp_now()
        with suppress(OSError, ValueError), open(path, "rb") as file:
            self.mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def drop_if_overwritten(self) -> None:
        """Whatever changes the file changes the mapped arrays too."""
        if self.mapped is not None and self._stamp_now() not in (self._stamp, None):
            self.mapped = self.segment = None

    def _stamp_now(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        return status.st_size, status.st_mtime_ns


class Version:
    def __init__(self, db: sqlite3.Connection, name: str, folder: Path, previous: "Version | None") -> None:
        self.name, self.folder = name, folder
        self.files: dict[str, SegmentFile] = {}
        self.dead: dict[str, str] = {}
        self.checked = False
        self._remembered: dict[object, Any] = {}
        if schema.stored_format(db) == 1:
            self.build, self.manifest = name, format1.read_manifest(db)
            return
        self.build = db.execute("SELECT build FROM manifest").fetchone()[0]
        self.manifest = previous.manifest if previous and previous.build == self.build else read_manifest(db)
        known = previous.files if previous else {}
        for file, dead, *span in db.execute("SELECT file, dead, side, first_row, last_row FROM segments ORDER BY 3, 4"):
            self.files[file] = known.get(file) or SegmentFile(folder / file, *span)
            self.dead[file] = dead

    @property
    def complete(self) -> bool:
        return all(file.mapped or file.segment for file in self.files.values())

    def recall(self, key: object) -> Any:
        return self._remembered.get(key)

    def remember(self, key: object, value: Any) -> None:
        if len(self._remembered) >= _REMEMBERED:
            self._remembered = {}
        self._remembered[key] = value

    def scope(self, db: sqlite3.Connection, tags: Tags) -> Scope:
        scope: Scope | None = self.recall(("scope", tags)) if tags else EVERY_KIND
        if scope is None:
            tagged, values = schema.tag_condition(tags)
            kinds = [kind for (kind,) in db.execute(f"SELECT kind FROM kinds WHERE 1{tagged}", values)]
            if len(kinds) <= _FEW_KINDS:
                scope = Scope(kinds, f" AND used.kind IN ({', '.join(map(str, kinds))})", {})
            else:
                scope = Scope(kinds, f" AND EXISTS (SELECT 1 FROM kinds WHERE kind = used.kind{tagged})", values)
            self.remember(("scope", tags), scope)
        return scope


def read_manifest(db: sqlite3.Connection) -> Manifest:
    if schema.stored_format(db) == 1:
        return format1.read_manifest(db)
    return Manifest.from_json(json.loads(db.execute("SELECT manifest FROM settings").fetchone()[0]))
