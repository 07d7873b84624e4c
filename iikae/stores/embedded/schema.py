"""The tables, and how entries map to their rows.

An entry is kept once. Each side has its own tables, with a row for each distinct text however many entries use it.

When SQLite deletes or lengthens a row it may move its neighbours, and leave copies of them that no later delete
overwrites. So rows that hold text are only ever appended or blanked, and blank ones go when the file is written anew.
"""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from iikae.entries import Entry, Translation
from iikae.stores.base import Tags

DATABASE = "iikae.sqlite"
APPLICATION_ID = int.from_bytes(b"iika")

TABLES = (
    # One row. `version` is new after every change, which tells readers to look again; `build`, with new settings.
    "CREATE TABLE manifest (version TEXT, build TEXT, last_rank INTEGER)",
    "CREATE TABLE settings (manifest TEXT)",
    "CREATE TABLE imports (digest TEXT PRIMARY KEY, rank INTEGER) WITHOUT ROWID",
    # Entries are of one kind when they have the same tags and languages.
    """CREATE TABLE kinds (kind INTEGER PRIMARY KEY, tags TEXT, languages TEXT, entries INTEGER,
                           UNIQUE (tags, languages))""",
    """CREATE TABLE entries (row INTEGER PRIMARY KEY, kind INTEGER, id BLOB, text TEXT, translations TEXT,
                             tags TEXT, source TEXT, context TEXT, provenance TEXT, rank INTEGER, repeats INTEGER,
                             preferred TEXT, language TEXT, top_rank INTEGER)""",
    "CREATE UNIQUE INDEX entries_by_id ON entries (id)",
    # `dead` lists the rows that were deleted after the file was written.
    """CREATE TABLE segments (side INTEGER, first_row INTEGER, last_row INTEGER, words INTEGER, file TEXT, dead TEXT,
                              PRIMARY KEY (side, first_row))""",
)
SIDE_TABLES = (
    # `wordings` holds the key and the place of each of its rows in that table, to delete them by.
    """CREATE TABLE sentences_{side} (row INTEGER PRIMARY KEY, key INTEGER, place INTEGER, text TEXT, terms TEXT,
                                      meaning TEXT, wordings BLOB)""",
    "CREATE INDEX sentences_{side}_by_place ON sentences_{side} (place)",
    """CREATE TABLE uses_{side} (sentence INTEGER, kind INTEGER, entry INTEGER, PRIMARY KEY (sentence, kind, entry))
       WITHOUT ROWID""",
    """CREATE TABLE wordings_{side} (key INTEGER, place INTEGER, sentence INTEGER, start INTEGER,
                                     PRIMARY KEY (key, place, sentence)) WITHOUT ROWID""",
)
# A new store gets this one once it is full, which is several times as quick.
KEY_INDEX = "CREATE INDEX IF NOT EXISTS sentences_{side}_by_key ON sentences_{side} (key, place)"

ENTRY_COLUMNS = "entries.text, translations, tags, source, context, provenance, rank, repeats, preferred, language"
INSERT_ENTRY = f"INSERT OR IGNORE INTO entries VALUES ({', '.join('?' * 14)})"
BLANK_ENTRY = """UPDATE entries SET kind = NULL, id = NULL, text = NULL, translations = NULL, tags = NULL,
                 source = NULL, context = NULL, provenance = NULL, preferred = NULL WHERE row = ?"""
BLANK_SENTENCE = """UPDATE sentences_{side} SET key = NULL, place = NULL, text = NULL, terms = NULL, meaning = NULL,
                    wordings = NULL WHERE row = ?"""

_new = tuple.__new__  # Several times as fast as a named tuple's constructor.


def row_of(entry: Entry) -> tuple[Any, ...]:
    """The columns from `text` on."""
    text, translations, tags, source, _, context, provenance, rank, repeats, preferred, language = entry
    return (
        text,
        # No text holds NUL, so it can separate each translation's language and text.
        "\0".join([f"{code or ''}\0{target}" for target, code in translations]) if translations else "",
        pack_tags(tags),
        source,
        context,
        json.dumps(provenance, ensure_ascii=False) if provenance else "",
        rank,
        repeats,
        json.dumps(preferred, ensure_ascii=False) if preferred else "",
        language,
        entry.top_rank if preferred else rank,
    )


def entry_of(columns: Sequence[Any]) -> Entry:
    """From ENTRY_COLUMNS."""
    text, translations, tags, source, context, provenance, rank, repeats, preferred, language = columns
    fields = (
        text,
        unpack_translations(translations) if translations else (),
        unpack_tags(tags) if tags else (),
        source,
        0,
        context,
        tuple(map(tuple, json.loads(provenance))) if provenance else (),
        rank,
        repeats,
        tuple(map(tuple, json.loads(preferred))) if preferred else (),
        language,
    )
    return _new(Entry, fields)


def unpack_translations(packed: str) -> tuple[Translation, ...]:
    fields = packed.split("\0")
    if len(fields) == 2:
        return (_new(Translation, (fields[1], fields[0] or None)),)
    return tuple([Translation(fields[at + 1], fields[at] or None) for at in range(0, len(fields) - 1, 2)])


def pack_tags(tags: Sequence[str]) -> str:
    """With a line break on both sides of each tag, so that a substring test finds whole tags only."""
    return "\n" + "\n".join(tags) + "\n" if tags else ""


def unpack_tags(packed: str) -> Tags:
    return tuple(packed[1:-1].split("\n")) if packed else ()


def tag_condition(tags: Tags) -> tuple[str, dict[str, Any]]:
    """SQL to append to a WHERE clause on a table with a column of tags, and its parameters."""
    values = {f"tag{number}": pack_tags([tag]) for number, tag in enumerate(tags)}
    return "".join(f" AND instr(tags, :{name})" for name in values), values


def id_bytes(entry_id: str) -> bytes:
    """Empty for what is no id."""
    try:
        return bytes.fromhex(entry_id)
    except ValueError:
        return b""


def stored_format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
