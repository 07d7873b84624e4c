"""The hit log, in a database of its own so that logging never waits for an import."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing

from iikae.stores.base import Document, HitTable, Tags
from iikae.stores.embedded.database import Database
from iikae.stores.embedded.schema import pack_tags, tag_condition

HITS = "hits.sqlite"
MOST_HITS = 1_000_000  # The oldest then make room.

_PAGE = 1000


class EmbeddedHits(HitTable):
    def __init__(self, corpus: Database) -> None:
        self._corpus, self._path = corpus, corpus.folder / HITS

    def write(self, documents: Sequence[Document]) -> None:
        self._corpus.check_exists()
        rows = [(each["@timestamp"], pack_tags(each.get("tags", ())), _encoded(each)) for each in documents]
        with self._corpus.errors(), closing(self._connect()) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS hits (row INTEGER PRIMARY KEY, time TEXT, tags TEXT, document BLOB)")
            db.execute("CREATE INDEX IF NOT EXISTS hits_by_time ON hits (time)")
            db.executemany("INSERT INTO hits VALUES (NULL, ?, ?, ?)", rows)
            db.execute("DELETE FROM hits WHERE row <= (SELECT max(row) FROM hits) - ?", (MOST_HITS,))

    def read(self, tags: Tags) -> Iterator[Document]:
        tagged, values = tag_condition(tags)
        time, row = "~", 0
        while self._has_table():
            # A page at a time, so that a slow reader never holds up the writer.
            with self._corpus.errors(), closing(self._connect()) as db:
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
        """Each write has a connection of its own."""

    def _has_table(self) -> bool:
        if not self._path.exists():
            return False
        with self._corpus.errors(), closing(self._connect()) as db:
            return db.execute("SELECT 1 FROM sqlite_master WHERE name = 'hits_by_time'").fetchone() is not None

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=10)
        db.execute("PRAGMA secure_delete = ON")
        return db


def _encoded(document: Document) -> bytes:
    """A refused input may hold a lone surrogate."""
    return json.dumps(document, ensure_ascii=False).encode("utf-8", "surrogatepass")
