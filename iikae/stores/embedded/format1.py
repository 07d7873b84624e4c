"""Reads a store of format 1, in order to export, copy or upgrade it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator

from iikae.entries import Entry
from iikae.language import Lexicon
from iikae.stores.base import Census, Contents, History, Tags
from iikae.stores.embedded.schema import tag_condition, unpack_tags, unpack_translations
from iikae.stores.manifest import Manifest, Side


def read_manifest(db: sqlite3.Connection) -> Manifest:
    *side, synonyms, protected, user_dictionary = db.execute(
        "SELECT language, dictionary, rules, synonyms, protected, user_dictionary FROM manifest"
    ).fetchone()
    lexicon = Lexicon(tuple(map(tuple, json.loads(synonyms))), tuple(json.loads(protected)), user_dictionary)
    return Manifest((Side(*side),), lexicon, format=1)


class Format1Contents(Contents):
    def __init__(self, db: sqlite3.Connection, manifest: Manifest, version: str) -> None:
        self._db, self.manifest, self.version = db, manifest, version

    def entries(self, tags: Tags = ()) -> Iterator[Entry]:
        for text, translations, packed, source in self._select("text, translations, tags, source", tags, "ORDER BY id"):
            yield Entry(text, unpack_translations(translations), unpack_tags(packed), source, rank=1)

    def census(self, tags: Tags = ()) -> Census:
        sentences, entries = self._select("count(DISTINCT substr(id, 1, 8)), count(*)", tags).fetchone()
        counts: Counter[str] = Counter()
        for packed, count in self._select("tags, count(*)", tags, "GROUP BY tags"):
            counts.update(dict.fromkeys(unpack_tags(packed), count))
        return Census(sentences, entries, dict(sorted(counts.items())))

    def target_languages(self, tags: Tags = ()) -> list[str]:
        rows = self._select("translations", tags)
        return sorted({code for (packed,) in rows for _, code in unpack_translations(packed) if code})

    def history(self) -> History:
        return History(1, {})

    def _select(self, columns: str, tags: Tags, rest: str = "") -> sqlite3.Cursor:
        tagged, values = tag_condition(tags)
        return self._db.execute(f"SELECT {columns} FROM entries WHERE 1{tagged} {rest}", values)
