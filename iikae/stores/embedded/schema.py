"""The tables, and how entries and manifests map to their rows."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from iikae.entries import Entry, Translation
from iikae.language import Lexicon
from iikae.stores.base import Manifest, Record

DATABASE = "iikae.sqlite"
APPLICATION_ID = int.from_bytes(b"iika")

TABLES = (
    # One row. `version` is new after every change, which tells readers to look again.
    """CREATE TABLE manifest (version TEXT, language TEXT, dictionary TEXT, rules TEXT, target_languages TEXT,
                              synonyms TEXT, protected TEXT, user_dictionary BLOB)""",
    """CREATE TABLE entries (row INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, key INTEGER NOT NULL, tags TEXT,
                             text TEXT, terms TEXT, meaning TEXT, translations TEXT, source TEXT)""",
    "CREATE INDEX entries_by_key ON entries (key)",
    "CREATE TABLE segments (first_row INTEGER PRIMARY KEY, last_row INTEGER, words INTEGER, file TEXT, layout TEXT)",
)
INSERT_ENTRY = """INSERT OR IGNORE INTO entries (id, key, tags, text, terms, meaning, translations, source)
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
ENTRY_COLUMNS = "text, translations, tags, source"


def row_of(record: Record) -> tuple[Any, ...]:
    text, translations, tags, source = record.entry[:4]
    # No text holds NUL, so it can separate each translation's language and text.
    packed = "\0".join([f"{language or ''}\0{text}" for text, language in translations]) if translations else ""
    return bytes.fromhex(record.id), record.key, pack_tags(tags), text, record.terms, record.meaning, packed, source


def entry_of(text: str, translations: str, tags: str, source: str) -> Entry:
    return Entry(text, unpack_translations(translations) if translations else (), unpack_tags(tags), source)


def unpack_translations(packed: str) -> tuple[Translation, ...]:
    fields = packed.split("\0")
    return tuple([Translation(fields[at + 1], fields[at] or None) for at in range(0, len(fields) - 1, 2)])


def pack_tags(tags: Sequence[str]) -> str:
    """With a line break on both sides of each tag, so that a substring test finds whole tags only."""
    return "\n" + "\n".join(tags) + "\n" if tags else ""


def unpack_tags(packed: str) -> tuple[str, ...]:
    return tuple(packed[1:-1].split("\n")) if packed else ()


def tag_condition(tags: Sequence[str]) -> tuple[str, list[str]]:
    """SQL to append to a WHERE clause, and its parameters."""
    return " AND instr(tags, ?)" * len(tags), [pack_tags([tag]) for tag in tags]


def id_range(prefix: str) -> tuple[bytes, bytes]:
    """The first and last id that begin with these hex digits."""
    return bytes.fromhex(prefix.ljust(32, "0")), bytes.fromhex(prefix.ljust(32, "f"))


def read_manifest(db: sqlite3.Connection) -> tuple[Manifest, list[str]]:
    """The manifest and the languages of the translations."""
    language, dictionary, rules, targets, synonyms, protected, user_dictionary = db.execute(
        "SELECT language, dictionary, rules, target_languages, synonyms, protected, user_dictionary FROM manifest"
    ).fetchone()
    lexicon = Lexicon(tuple(map(tuple, json.loads(synonyms))), tuple(json.loads(protected)), user_dictionary)
    stored_format = db.execute("PRAGMA user_version").fetchone()[0]
    return Manifest(language, dictionary, rules, lexicon, stored_format), json.loads(targets)


def write_manifest(db: sqlite3.Connection, manifest: Manifest, target_languages: set[str], version: str) -> None:
    lexicon = manifest.lexicon
    lists = map(json.dumps, (sorted(target_languages), lexicon.synonyms, lexicon.protected))
    db.execute("DELETE FROM manifest")
    db.execute(
        "INSERT INTO manifest VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (version, manifest.language, manifest.dictionary, manifest.rules, *lists, lexicon.user_dictionary),
    )
