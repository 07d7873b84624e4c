"""The hit log, in a database of its own so that logging never waits for an import."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from iikae.stores.base import Document, HitTable, Tags, place_of
from iikae.stores.embedded.database import Database
from iikae.stores.embedded.schema import pack_tags, tag_condition

HITS = "hits.sqlite"
MOST_HITS = 1_000_000  # The oldest then make room.

_PAGE = 1000
_TABLES = (
    "TABLE IF NOT EXISTS hits (row INTEGER PRIMARY KEY, time TEXT, tags TEXT, document BLOB)",
    "INDEX IF NOT EXISTS hits_by_time ON hits (time)",
    # The texts that each hit shows, so that it can go when one of them is deleted.
    """TABLE IF NOT EXISTS mentions (hit INTEGER REFERENCES hits ON DELETE CASCADE, place INTEGER,
                                     PRIMARY KEY (hit, place)) WITHOUT ROWID""",
    "INDEX IF NOT EXISTS mentions_by_place ON mentions (place)",
)


class EmbeddedHits(HitTable):
    def __init__(self, corpus: Database) -> None:
        self._corpus, self._path = corpus, corpus.folder / HITS

    def write(self, documents: Sequence[Document]) -> None:
        self._corpus.check_exists()
        with self._transaction() as db:
            db.execute("BEGIN IMMEDIATE")
            for table in _TABLES:
                db.execute(f"CREATE {table}")
            for document in documents:
                # A refused input may hold a lone surrogate.
                data = json.dumps(document, ensure_ascii=False).encode("utf-8", "surrogatepass")
                values = (document["@timestamp"], pack_tags(document.get("tags", ())), data)
                row = db.execute("INSERT INTO hits VALUES (NULL, ?, ?, ?)", values).lastrowid
                db.executemany("INSERT INTO mentions VALUES (?, ?)", [(row, each) for each in _places_in(document)])
            if (excess := db.execute("SELECT count(*) FROM hits").fetchone()[0] - MOST_HITS) > 0:
                db.execute("DELETE FROM hits WHERE row IN (SELECT row FROM hits ORDER BY time LIMIT ?)", (excess,))

    def read(self, tags: Tags) -> Iterator[Document]:
        tagged, values = tag_condition(tags)
        time, row = "~", 0
        while self.exists():
            with self._transaction() as db:  # A page at a time, so that a slow reader never holds up the writer.
                page = db.execute(
                    f"SELECT time, row, document FROM hits WHERE (time, row) < (:time, :row){tagged} "
                    f"ORDER BY time DESC, row DESC LIMIT {_PAGE}",
                    {"time": time, "row": row, **values},
                ).fetchall()
            yield from (json.loads(document) for _, _, document in page)
            if len(page) < _PAGE:
                return
            time, row, _ = page[-1]

    def close(self) -> None:
        """Each call has a connection of its own."""

    def exists(self) -> bool:
        if not self._path.exists():
            return False
        with self._transaction() as db:
            return db.execute("SELECT 1 FROM sqlite_master").fetchone() is not None

    def places(self) -> list[int]:
        """Of every text that some hit shows."""
        with self._transaction() as db:
            return [place for (place,) in db.execute("SELECT DISTINCT place FROM mentions")]

    def forget(self, places: Iterable[int], tags: Tags) -> None:
        """The hits that show those texts and, if there are `tags`, those of the queries that had them all."""
        tagged, values = tag_condition(tags)
        with self._transaction() as db:
            showing = "SELECT hit FROM json_each(?) CROSS JOIN mentions ON place = value"
            db.execute(f"DELETE FROM hits WHERE row IN ({showing})", (str(list(places)),))
            if tags:
                db.execute(f"DELETE FROM hits WHERE 1{tagged}", values)
            if db.total_changes:
                db.commit()
                db.execute("VACUUM")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._corpus.errors(), closing(sqlite3.connect(self._path, timeout=10)) as db, db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA foreign_keys = ON")
            yield db


def _places_in(document: Document) -> set[int]:
    texts = [document["input"], document.get("substitute"), *[match["text"] for match in document.get("matches", ())]]
    texts += re.findall("“(.+)”", document.get("reason") or "")
    return {place_of(text, len(text)) for text in texts if text}
