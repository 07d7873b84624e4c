"""Reading one side of one version of the corpus."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from iikae.entries import Entry
from iikae.stores.base import (
    CROWD,
    MEANING_BITS,
    NEAR_MISSES,
    PLACE_BITS,
    Candidate,
    Census,
    History,
    Located,
    Query,
    Search,
    Shortlist,
    Snapshot,
    Stored,
    Tags,
    holds,
    place_of,
)
from iikae.stores.embedded import integrity
from iikae.stores.embedded.schema import ENTRY_COLUMNS, entry_of, id_bytes, tag_condition, unpack_tags
from iikae.stores.embedded.version import Version

# Several times as fast as the constructors.
_candidate = partial(tuple.__new__, Candidate)
_located = partial(tuple.__new__, Located)

_SAME_KEY = "key = wanted.value"
_SAME_TOPIC = f"key BETWEEN wanted.value & {-1 << MEANING_BITS} AND wanted.value | {(1 << MEANING_BITS) - 1}"


class EmbeddedSnapshot(Snapshot):
    def __init__(self, db: sqlite3.Connection, version: Version, side: int, location: str) -> None:
        self._db, self._version = db, version
        self.manifest, self.version, self.side, self.location = version.manifest, version.name, side, location
        self._rows: dict[str, int] = {}  # Of the texts that were listed, whose entries are often asked for next.

    def with_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        return self._first_sentences(_SAME_KEY, keys, tags, limit)

    def near_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        found = self._first_sentences(_SAME_TOPIC, keys, tags, NEAR_MISSES)
        if crowded := [number for number, near in enumerate(found) if len(near) == NEAR_MISSES]:
            for number, same in zip(crowded, self.with_keys([keys[at] for at in crowded], tags, limit), strict=True):
                found[number] += same
        return found

    def with_wordings(self, keys: Sequence[int], tags: Tags, limit: int) -> list[list[Located]]:
        side, scope = self.side, self._version.scope(self._db, tags)
        found: list[list[Located]] = [[] for _ in keys]
        # The place of the last that is wanted ends the range in the index.
        for row in self._db.execute(
            f"""SELECT wanted.key, text, start, start + (own.place >> {PLACE_BITS})
                FROM json_each(:keys) AS wanted CROSS JOIN wordings_{side} AS own CROSS JOIN sentences_{side}
                WHERE own.key = wanted.value AND row = own.sentence{scope.of_sentence(side, "own.sentence")}
                AND own.place <= coalesce((
                    SELECT place FROM wordings_{side} AS last
                    WHERE key = wanted.value{scope.of_sentence(side, "last.sentence")}
                    ORDER BY place LIMIT 1 OFFSET :limit - 1), {(1 << 63) - 1})""",
            {"keys": str(list(keys)), "limit": limit, **scope.values},
        ):
            found[row[0]].append(_located(row[1:]))
        return found

    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]:
        # NumPy takes longer to load than a look-up by key takes to answer.
        from iikae.stores.embedded.search import search_segments

        rows, ceilings = search_segments(self._db, self._version, self.side, queries, search)
        stored = {
            row[0]: _candidate(row[1:])
            for row in self._db.execute(
                f"SELECT row, text, terms, meaning FROM json_each(?) CROSS JOIN sentences_{self.side} ON row = value",
                (str(sorted(set().union(*rows))),),
            )
        }
        self._rows.update(zip([candidate[0] for candidate in stored.values()], stored, strict=True))
        return [Shortlist([stored[row] for row in own], ceiling) for own, ceiling in zip(rows, ceilings, strict=True)]

    def entries_of(self, texts: Sequence[str], tags: Tags, context: str = "") -> dict[str, list[Stored]]:
        side, scope, rows = self.side, self._version.scope(self._db, tags), self._rows_of(texts)
        uses = f"uses_{side} AS used ON sentence = value{scope.condition}"
        select = f"SELECT value, entries.id, {ENTRY_COLUMNS} FROM json_each(:rows) CROSS JOIN %s LIMIT :most"
        values = {"rows": str(list(rows)), "most": 4 * len(rows) + CROWD, **scope.values}
        used = self._db.execute(select % f"{uses} CROSS JOIN entries ON row = entry", values).fetchall()
        if len(used) == values["most"]:  # Some text has many. A limit for each is slower, and so comes second.
            first_few = (
                f"SELECT entry FROM uses_{side} AS used WHERE sentence = value{scope.condition} LIMIT {CROWD + 1}"
            )
            used = self._db.execute(select % f"entries ON row IN ({first_few})", values | {"most": -1}).fetchall()
        grouped: dict[int, list[Any]] = {}
        for row in sorted(used):
            grouped.setdefault(row[0], []).append(row)
        found, language, first = {}, self.sides[side], self.sides[0]
        for sentence, own in grouped.items():
            text = rows[sentence]
            own = own if len(own) <= CROWD else self._leading_entries(sentence, tags, context)
            stored = [(row[1].hex(), entry_of(row[2:])) for row in own]
            found[text] = [(id, entry.turned(text, language, first)) for id, entry in stored] if side else stored
        return found

    def with_ids(self, ids: Sequence[str], tags: Tags) -> dict[str, Entry]:
        tagged, values = tag_condition(tags)
        select = f"SELECT {ENTRY_COLUMNS} FROM entries WHERE id = :id{tagged}"
        return {id: entry_of(row) for id in ids for row in self._db.execute(select, {"id": id_bytes(id), **values})}

    def find(self, text: str, tags: Tags, limit: int) -> list[Stored]:
        tagged, values = tag_condition(tags)
        # SQLite lowers only ASCII, so it looks for the longest run that no other letter turns into when lowered.
        plain = [each if each.isascii() or each.upper() == each else "\0" for each in text.lower()]
        runs = re.split("[\0ik\u0307\ud800-\udfff]", "".join(plain))
        values["run"] = max(runs, key=len)
        sides = (
            ("lower(text)", "lower(translations)") if re.search("[a-z]", values["run"]) else ("text", "translations")
        )
        with closing(
            self._db.execute(
                f"SELECT row FROM entries WHERE (instr({sides[0]}, :run) OR instr({sides[1]}, :run)){tagged} "
                "ORDER BY length(text), id",
                values,
            )
        ) as rows:
            select = f"SELECT id, {ENTRY_COLUMNS} FROM entries WHERE row = ?"
            entries = ((own[0].hex(), entry_of(own[1:])) for row in rows for own in self._db.execute(select, row))
            return list(islice((each for each in entries if holds(each[1], text)), limit))

    def has_tags(self, tags: Tags) -> bool:
        if tags:
            return bool(self._version.scope(self._db, tags).kinds)
        return self._db.execute("SELECT 1 FROM kinds").fetchone() is not None

    def entries(self, tags: Tags = ()) -> Iterator[Entry]:
        integrity.check_entries(self._db, self._version.folder)
        tagged, values = tag_condition(tags)
        return map(
            entry_of, self._db.execute(f"SELECT {ENTRY_COLUMNS} FROM entries WHERE id > ''{tagged} ORDER BY id", values)
        )

    def census(self, tags: Tags = ()) -> Census:
        scope = self._version.scope(self._db, tags)
        count = f"SELECT count(place) FROM sentences_{self.side}"
        if tags:
            count = f"SELECT count(DISTINCT sentence) FROM uses_{self.side} AS used WHERE 1{scope.condition}"
        total = 0
        counts: Counter[str] = Counter()
        for packed, entries in self._kinds("tags, entries", tags):
            total += entries
            counts.update(dict.fromkeys(unpack_tags(packed), entries))
        return Census(self._db.execute(count, scope.values).fetchone()[0], total, dict(sorted(counts.items())))

    def target_languages(self, tags: Tags = ()) -> list[str]:
        targets: set[str] | None = self._version.recall(("targets", self.side, tags))
        if targets is None:
            language, targets = self.sides[self.side], set()
            for (packed,) in self._kinds("DISTINCT languages", tags):
                own, *codes = json.loads(packed)
                if language == (own or self.sides[0]):
                    targets.update(codes)
                elif language in codes:
                    targets |= {own or self.sides[0], *codes} - {language}
            self._version.remember(("targets", self.side, tags), targets)
        return sorted(targets)

    def history(self) -> History:
        last_rank = self._db.execute("SELECT last_rank FROM manifest").fetchone()[0]
        return History(last_rank, dict(self._db.execute("SELECT digest, rank FROM imports ORDER BY rank")))

    def _rows_of(self, texts: Sequence[str]) -> dict[int, str]:
        """Those that the side has, by their rows."""
        if places := [place_of(text, len(text)) for text in texts if text not in self._rows]:
            select = f"SELECT text, row FROM json_each(?) CROSS JOIN sentences_{self.side} ON place = value"
            self._rows.update(self._db.execute(select, (str(places),)))
        return {self._rows[text]: text for text in texts if text in self._rows}

    def _first_sentences(self, condition: str, keys: Sequence[int], tags: Tags, limit: int) -> list[list[Candidate]]:
        side, scope = self.side, self._version.scope(self._db, tags)
        found: list[list[Candidate]] = [[] for _ in keys]
        for row in self._db.execute(
            f"""SELECT wanted.key, text, terms, meaning FROM json_each(:keys) AS wanted CROSS JOIN sentences_{side}
                WHERE row IN (SELECT row FROM sentences_{side} AS own
                              WHERE {condition}{scope.of_sentence(side, "own.row")}
                              ORDER BY key, place LIMIT :limit)""",
            {"keys": str(list(keys)), "limit": limit, **scope.values},
        ):
            found[row[0]].append(_candidate(row[1:]))
        return found

    def _leading_entries(self, sentence: int, tags: Tags, context: str) -> list[Any]:
        """Adding up a crowd reads all of it, and so is done once for each version."""
        key = ("leading", self.side, sentence, tags, context)
        rows: list[Any] | None = self._version.recall(key)
        if rows is None:
            scope = self._version.scope(self._db, tags)
            # With one min(), SQLite takes the other columns from the row that has it.
            leading = self._db.execute(
                f"""SELECT 0, min(id), {ENTRY_COLUMNS.replace("repeats", "sum(repeats)")}
                    FROM uses_{self.side} AS used CROSS JOIN entries
                    WHERE sentence = :sentence AND row = entry{scope.condition}
                    GROUP BY text, CAST(translations AS BLOB), context, rank, preferred
                    ORDER BY context != :context, context != '', top_rank DESC, sum(repeats) DESC, 2 LIMIT {CROWD}""",
                {"sentence": sentence, "context": context, **scope.values},
            )
            rows = sorted(leading)
            self._version.remember(key, rows)
        return rows

    def _kinds(self, columns: str, tags: Tags) -> sqlite3.Cursor:
        tagged, values = tag_condition(tags)
        return self._db.execute(f"SELECT {columns} FROM kinds WHERE 1{tagged}", values)
