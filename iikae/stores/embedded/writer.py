"""One write transaction: the entries, each side's texts and keys, and the segments that must cover them."""

import json
import os
import sqlite3
import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from iikae.entries import Entry
from iikae.parallel import batched
from iikae.stores.analysis import side_texts
from iikae.stores.base import PLACE_BITS, Analysis, Record, Selection, merged, place_of
from iikae.stores.embedded import schema
from iikae.stores.embedded.covering import Covering
from iikae.stores.manifest import FORMAT, Manifest

_WAITING_WORDINGS = 100_000  # Inserted in order of their keys, which touches each page once.
_BULK = 100
_PLACE_MASK = (1 << PLACE_BITS) - 1

_Row = tuple[int, int, Entry]  # With its row and kind.


class Writer:
    def __init__(self, db: sqlite3.Connection, folder: Path, manifest: Manifest | None) -> None:
        """`manifest` is the store's, if it has one. Only a store of this format can be written without a `reset`."""
        self._db, self._covering = db, Covering(db, folder, has_tables=manifest is not None)
        self.manifest = manifest
        self.removed = 0
        self.dropped_places: set[int] = set()  # Of the texts that were removed, though they may have come back.
        self.changed = self.is_reset = False
        self._last_rank = 0
        self._kinds: dict[tuple[object, ...], int] = {}
        self._growth: Counter[int] = Counter()  # In entries, for each kind.
        self._wordings: dict[int, list[tuple[int, int, int, int]]] = {}

    @property
    def is_bulk(self) -> bool:
        """Whether so much was removed that files are written anew, which is too slow for every single delete."""
        return self.removed >= _BULK

    def reset(self, manifest: Manifest) -> None:
        """Start again with no entries."""
        db = self._db
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            db.execute(f'DROP TABLE "{table}"')
        own = [table.format(side=side) for side in range(len(manifest.sides)) for table in schema.SIDE_TABLES]
        for statement in (*schema.TABLES, *own):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("INSERT INTO manifest VALUES ('', ?, 0)", (os.urandom(16).hex(),))
        db.execute("INSERT INTO settings VALUES (?)", (json.dumps(manifest.to_json()),))
        self.manifest = manifest
        self.changed = self.is_reset = True

    def add(self, batches: Iterable[Sequence[Record]]) -> int:
        added = 0
        for batch in batches:
            new, present = self._append(batch)
            added += len(new)
            outdated, updated = self._merged(present)
            self._db.executemany(schema.BLANK_ENTRY, [old[:1] for old in outdated])
            new += self._append(updated)[0]
            for side in self.sides():
                uses = [(each, kind, row) for row, kind, record in new for each in record.analyses if each[0] == side]
                self._add_uses(side, uses)
            self._release(outdated)
        for side in self.sides():
            self._flush_wordings(side)
            self._db.execute(schema.KEY_INDEX.format(side=side))
        self.changed |= bool(added)
        return added

    def remove(self, selection: Selection) -> int:
        rows = self._selected(selection)
        select = f"SELECT row, kind, {schema.ENTRY_COLUMNS} FROM json_each(?) CROSS JOIN entries ON row = value"
        for some in batched(rows, 1000):
            found = [(row, kind, schema.entry_of(rest)) for row, kind, *rest in self._db.execute(select, (str(some),))]
            self._db.executemany(schema.BLANK_ENTRY, [each[:1] for each in found])
            self._release(found)
        return len(rows)

    def set_imports(self, imports: Mapping[str, int]) -> None:
        if imports != dict(self._db.execute("SELECT digest, rank FROM imports")):
            self._db.execute("DELETE FROM imports")
            self._db.executemany("INSERT INTO imports VALUES (?, ?)", imports.items())
            self.changed = True

    def commit(self) -> None:
        if not self.changed:
            return
        db = self._db
        growth = [(count, kind) for kind, count in self._growth.items()]
        db.executemany("UPDATE kinds SET entries = entries + ? WHERE kind = ?", growth)
        db.executemany("DELETE FROM kinds WHERE kind = ? AND entries = 0", [(kind,) for kind in self._growth])
        if self.is_bulk:
            db.execute("DELETE FROM entries WHERE id IS NULL")
            for side in self.sides():
                db.execute(f"DELETE FROM sentences_{side} WHERE place IS NULL")
        db.execute(
            "UPDATE manifest SET version = ?, last_rank = max(last_rank, ?)", (os.urandom(16).hex(), self._last_rank)
        )
        self._covering.commit(rewrite=self.is_bulk)

    def discard(self) -> None:
        self._covering.discard()

    def sides(self) -> range:
        return range(len(self.manifest.sides) if self.manifest else 0)

    def _append(self, batch: Sequence[Record]) -> tuple[list[tuple[int, int, Record]], list[Record]]:
        """Those that are new, each with its row and kind, and those whose ids are taken."""
        db = self._db
        first = db.execute("SELECT coalesce(max(row), 0) + 1 FROM entries").fetchone()[0]
        new, present = [(row, self._kind_of(record.entry), record) for row, record in enumerate(batch, first)], []
        rows = [(row, kind, bytes.fromhex(record.id), *schema.row_of(record.entry)) for row, kind, record in new]
        self._last_rank = max([self._last_rank, *[record.entry.top_rank for record in batch]])
        if rows and db.executemany(schema.INSERT_ENTRY, rows).rowcount < len(new):
            inserted = {row for (row,) in db.execute("SELECT row FROM entries WHERE row >= ?", (first,))}
            present = [record for row, _, record in new if row not in inserted]
            new = [each for each in new if each[0] in inserted]
        self._growth.update([kind for _, kind, _ in new])
        return new, present

    def _merged(self, present: Sequence[Record]) -> tuple[list[_Row], list[Record]]:
        """The stored entries that these records change, and what each becomes."""
        outdated, updated = [], []
        select = f"SELECT row, kind, {schema.ENTRY_COLUMNS} FROM entries WHERE id = ?"
        for record in {record.id: record for record in present}.values():
            row, kind, *columns = self._db.execute(select, (bytes.fromhex(record.id),)).fetchone()
            stored = schema.entry_of(columns)
            if (entry := merged(stored, record.entry)) != stored:
                outdated.append((row, kind, stored))
                updated.append(record._replace(entry=entry))
        return outdated, updated

    def _release(self, blanked: Sequence[_Row]) -> None:
        """Let go of the texts that these entries used."""
        assert self.manifest
        for row, kind, entry in blanked:
            self._growth[kind] -= 1
            for side, text in side_texts(entry, self.manifest.languages):
                self._remove_use(side, text, kind, row)
        self.removed += len(blanked)
        self.changed |= bool(blanked)

    def _kind_of(self, entry: Entry) -> int:
        key = (entry.tags, entry.language, *[code for _, code in entry.translations])
        if key not in self._kinds:
            codes = sorted({code for _, code in entry.translations if code})
            values = (schema.pack_tags(entry.tags), json.dumps([entry.language, *codes]))
            self._db.execute("INSERT OR IGNORE INTO kinds VALUES (NULL, ?, ?, 0)", values)
            found = self._db.execute("SELECT kind FROM kinds WHERE tags = ? AND languages = ?", values)
            self._kinds[key] = found.fetchone()[0]
        return self._kinds[key]

    def _add_uses(self, side: int, uses: list[tuple[Analysis, int, int]]) -> None:
        """Store the texts that are new to a side, and note the kind and the row of the entry that uses each."""
        db = self._db
        places = {analysis.text: place_of(analysis.text, len(analysis.text)) for analysis, _, _ in uses}
        rows = dict(
            db.execute(
                f"SELECT text, row FROM json_each(?) CROSS JOIN sentences_{side} WHERE place = value",
                (str(list(places.values())),),
            )
        )
        row, sentences, words = self._covering.next_row(side), [], 0
        waiting = self._wordings.setdefault(side, [])
        for (_, text, key, terms, meaning, wordings, _), _, _ in uses:
            if text not in rows:
                place = places[text]
                own: list[int] = []
                for wording, start, end in wordings:
                    own_place = end - start << PLACE_BITS | place & _PLACE_MASK
                    own += wording, own_place
                    waiting.append((wording, own_place, row, start))
                sentences.append((row, key, place, text, terms, meaning, struct.pack(f"<{len(own)}q", *own)))
                rows[text] = row
                row, words = row + 1, words + terms.count(" ") + 1
        db.executemany(f"INSERT INTO sentences_{side} VALUES (?, ?, ?, ?, ?, ?, ?)", sentences)
        links = [(rows[analysis.text], kind, entry) for analysis, kind, entry in uses]
        db.executemany(f"INSERT INTO uses_{side} VALUES (?, ?, ?)", links)
        self._covering.note_added(side, words)
        if len(waiting) > _WAITING_WORDINGS:
            self._flush_wordings(side)

    def _flush_wordings(self, side: int) -> None:
        waiting = sorted(self._wordings.pop(side, []), key=itemgetter(0))
        self._db.executemany(f"INSERT INTO wordings_{side} VALUES (?, ?, ?, ?)", waiting)

    def _remove_use(self, side: int, text: str, kind: int, entry: int) -> None:
        db = self._db
        row, wordings = db.execute(
            f"SELECT row, wordings FROM sentences_{side} WHERE place = ? AND text = ?",
            (place_of(text, len(text)), text),
        ).fetchone()
        db.execute(f"DELETE FROM uses_{side} WHERE sentence = ? AND kind = ? AND entry = ?", (row, kind, entry))
        if not db.execute(f"SELECT 1 FROM uses_{side} WHERE sentence = ?", (row,)).fetchone():
            db.execute(schema.BLANK_SENTENCE.format(side=side), (row,))
            own = [(*pair, row) for pair in struct.iter_unpack("<2q", wordings)]
            db.executemany(f"DELETE FROM wordings_{side} WHERE key = ? AND place = ? AND sentence = ?", own)
            self._covering.note_deleted(side, row)
            self.dropped_places.add(place_of(text, len(text)))

    def _selected(self, selection: Selection) -> list[int]:
        ids, texts, tags = selection
        tagged, values = schema.tag_condition(tags)
        queries: list[tuple[str, dict[str, object]]] = [] if ids or texts else [("entries WHERE kind", {})]
        queries += [("entries WHERE id = :id", {"id": schema.id_bytes(id)}) for id in ids]
        queries += [
            (
                f"sentences_{side} AS own CROSS JOIN uses_{side} CROSS JOIN entries WHERE place = :place "
                "AND CAST(own.text AS BLOB) = :text AND sentence = own.row AND entries.row = entry",
                {"place": place_of(text, len(text)), "text": text.encode("utf-8", "surrogatepass")},
            )
            for text in texts
            for side in self.sides()
        ]
        found = (self._db.execute(f"SELECT entries.row FROM {query}{tagged}", own | values) for query, own in queries)
        return sorted({row for rows in found for (row,) in rows})
