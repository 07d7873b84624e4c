"""Reading one version of the corpus."""

import json
import mmap
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iikae.entries import Entry, text_id
from iikae.errors import StoreError
from iikae.stores.base import NEAR_MISSES, Candidate, Census, Query, Search, Shortlist, Snapshot, topic_range
from iikae.stores.embedded import schema

if TYPE_CHECKING:
    from iikae.stores.embedded.segment import Segment


_candidate = partial(tuple.__new__, Candidate)  # Several times as fast as the constructor.
_BY_ROW = f"""SELECT id, {schema.ENTRY_COLUMNS}, terms, meaning, row
              FROM (SELECT value FROM json_each(?)) CROSS JOIN entries WHERE row = value"""


class Version:
    """What readers keep for as long as the corpus does not change."""

    def __init__(self, db: sqlite3.Connection, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        self.manifest, self.target_languages = schema.read_manifest(db)
        self._files: list[tuple[mmap.mmap | None, str]] = []
        # Mapped now, though few readers touch them, since a writer may remove the files at any time.
        for file_name, layout in db.execute("SELECT file, layout FROM segments ORDER BY first_row"):
            mapped = None
            with suppress(FileNotFoundError, ValueError), open(folder / file_name, "rb") as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self._files.append((mapped, layout))
        self.complete = all(mapped for mapped, _ in self._files)

    @cached_property
    def segments(self) -> list["Segment"]:
        from iikae.stores.embedded.segment import Segment

        try:
            return [Segment(mapped or b"", json.loads(layout)) for mapped, layout in self._files]
        except ValueError as error:
            advice = f"run: iikae reindex --store {self._folder}"
            raise StoreError(f"a segment file of {self._folder} is missing or cut off; {advice}") from error


class EmbeddedSnapshot(Snapshot):
    def __init__(self, db: sqlite3.Connection, version: Version) -> None:
        self._db, self._version = db, version
        self.manifest, self.version = version.manifest, version.name
        self._listed: dict[tuple[str, ...], dict[str, list[Any]]] = {}  # Shortlisted rows, by tag filter and text.

    def with_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        tagged, tag_values = schema.tag_condition(tags)
        found: list[list[Candidate]] = [[] for _ in keys]
        for number, text, terms, meaning in self._db.execute(
            "SELECT wanted.key, text, terms, meaning FROM json_each(?) AS wanted "
            f"CROSS JOIN entries WHERE entries.key = wanted.value{tagged}",
            (str(list(keys)), *tag_values),
        ):
            found[number].append(_candidate((text, terms, meaning)))
        return found

    def near_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        tagged, tag_values = schema.tag_condition(tags)
        select = f"SELECT text, terms, meaning FROM entries WHERE key BETWEEN ? AND ?{tagged}"
        first_few = f"{select} ORDER BY key, id LIMIT {NEAR_MISSES}"
        found = []
        for key in keys:
            rows = self._db.execute(first_few, (*topic_range(key), *tag_values)).fetchall()
            if len(rows) == NEAR_MISSES:
                rows += self._db.execute(select, (key, key, *tag_values))
            found.append(list(map(_candidate, rows)))
        return found

    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]:
        from iikae.stores.embedded.search import search_segments

        rows, ceilings = search_segments(self._version.segments, queries, search)
        stored: dict[int, Candidate] = {}
        listed: dict[str, list[Any]] = {}
        for row in self._db.execute(_BY_ROW, (str(sorted(set().union(*rows))),)):
            _id, text, _translations, _tags, _source, terms, meaning, number = row
            stored[number] = _candidate((text, terms, meaning))
            listed.setdefault(text, []).append(row)
        # Entries with one text tie, so a shortlist holds all of them or none.
        self._listed.setdefault(search.tags, {}).update(listed)
        return [Shortlist([stored[row] for row in own], ceiling) for own, ceiling in zip(rows, ceilings, strict=True)]

    def entries_of(self, texts: Sequence[str], tags: tuple[str, ...]) -> dict[str, list[tuple[str, Entry]]]:
        tagged, tag_values = schema.tag_condition(tags)
        select = f"SELECT id, {schema.ENTRY_COLUMNS} FROM entries WHERE id BETWEEN ? AND ?{tagged}"
        listed, found = self._listed.get(tags, {}), {}
        for text in texts:
            rows = listed.get(text) or self._db.execute(select, (*schema.id_range(text_id(text)), *tag_values))
            if own := [(row[0].hex(), schema.entry_of(*row[1:5])) for row in sorted(rows) if row[1] == text]:
                found[text] = own
        return found

    def scan(self, tags: tuple[str, ...] = ()) -> Iterator[Entry]:
        tagged, tag_values = schema.tag_condition(tags)
        self._db.execute("PRAGMA mmap_size = 0")  # Mapped pages would count as memory that grows with the corpus.
        for row in self._db.execute(
            f"SELECT {schema.ENTRY_COLUMNS} FROM entries WHERE 1{tagged} ORDER BY id", tag_values
        ):
            yield schema.entry_of(*row)

    def census(self) -> Census:
        sentences, entries = self._db.execute(
            "SELECT count(DISTINCT substr(id, 1, 8)), count(*) FROM entries"
        ).fetchone()
        tags: Counter[str] = Counter()
        for packed, count in self._db.execute("SELECT tags, count(*) FROM entries WHERE tags != '' GROUP BY tags"):
            tags.update(dict.fromkeys(schema.unpack_tags(packed), count))
        return Census(sentences, entries, dict(sorted(tags.items())))

    def target_languages(self) -> list[str]:
        return list(self._version.target_languages)
