"""The first pass of an import: every unit is checked and counted before any is stored."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from iikae.entries import Description, Entry, Skipped, Translation, checked_tags
from iikae.errors import CorpusError, SentenceError, UsageError
from iikae.language.base import check_characters, check_text
from iikae.parallel import batched
from iikae.stores.analysis import BATCH_SIZE
from iikae.stores.base import Tags

Item = str | Entry | Skipped | Description

_MAX_EXAMPLES = 1000
_IN_MEMORY = 16 << 20
_HIGHEST = 1 << 40  # Of a rank or a count that a file gives.


@dataclass
class ImportReport:
    added: int = 0
    present: int = 0  # Already in the store, or earlier in the same import.
    skipped: int = 0
    examples: list[Skipped] = field(default_factory=list)  # The first thousand of those skipped.
    removed: int = 0  # What a replacement took the place of.
    outranked: bool = False  # These very files were imported before, and what came since still outranks them.

    def skip(self, unit: Skipped) -> None:
        self.skipped += 1
        if len(self.examples) < _MAX_EXAMPLES:
            self.examples.append(unit)

    def first_skip(self) -> str:
        return "".join(f"; the first, {source}:{line}: {reason}" for source, line, reason in self.examples[:1])

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "examples": [example._asdict() for example in self.examples]}


class Incoming:
    """The entries of one import. Past a few megabytes they wait in a temporary file that has no name."""

    def __init__(self) -> None:
        self.report = ImportReport()
        self.units = self.distinct = 0
        self.digest = ""  # The same for the same entries, in any order.
        self.is_export = True  # Whether every entry has a rank of its own.
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (see `close`)
        self._sizes: list[int] = []
        self._repeats: Any = None  # For the first unit with each id, how many have it; 0 for the others.

    def take(self, items: Iterable[Item], language: str, sides: tuple[str, ...], tags: Tags) -> None:
        """`language` is that of the texts which do not name theirs. Raises CorpusError if none can be stored."""
        ids = bytearray()
        for batch in batched(self._checked(items, language, sides, tags), BATCH_SIZE):
            ids += bytes.fromhex("".join([entry.id for entry in batch]))
            self.is_export = self.is_export and all(entry.rank for entry in batch)
            data = marshal.dumps([(each[0], [tuple(pair) for pair in each[1]], *each[2:]) for each in batch])
            try:
                self._sizes.append(self._file.write(data))
                self._file.flush()
            except OSError as error:
                raise CorpusError(f"cannot write to {tempfile.gettempdir()}: {error.strerror}; set TMPDIR") from error
        if not ids:
            raise CorpusError(f"nothing to import ({self.report.skipped:,} skipped{self.report.first_skip()})")
        self._count(ids)

    def entries(self, first_rank: int) -> Iterator[Entry]:
        """Each distinct one, with how often it came. An export's own ranks keep their order, from `first_rank` on."""
        self._file.seek(0)
        start, last_rank = 0, first_rank - 1
        for size in self._sizes:
            batch = marshal.loads(self._file.read(size))
            for fields, copies in zip(batch, self._repeats[start : start + len(batch)].tolist(), strict=True):
                text, pairs, tags, source, line, context, provenance, rank, repeats, preferred, language = fields
                if copies:
                    yield Entry(
                        text,
                        tuple(map(Translation._make, pairs)),
                        tags,
                        source,
                        line,
                        context,
                        provenance,
                        last_rank + (rank or 1),
                        repeats + copies - 1,
                        preferred and tuple((text, last_rank + rank) for text, rank in preferred),
                        language,
                    )
            start += len(batch)

    def close(self) -> None:
        with suppress(OSError):  # On a full disk, the error has been raised once already.
            self._file.close()

    def _checked(self, items: Iterable[Item], language: str, sides: tuple[str, ...], tags: Tags) -> Iterator[Entry]:
        for item in items:
            if isinstance(item, Skipped):
                self.report.skip(item)
            elif not isinstance(item, Description):
                entry = Entry(item.strip()) if isinstance(item, str) else item
                try:
                    yield checked(entry, language, sides, tags)
                except (SentenceError, UsageError) as error:
                    self.report.skip(Skipped(entry.source, entry.line, str(error)))

    def _count(self, ids: bytearray) -> None:
        import numpy as np  # Every command that reads a file loads this package, and few of them import.

        distinct, firsts, counts = np.unique(np.frombuffer(ids, "S16"), return_index=True, return_counts=True)
        self.units, self.distinct = len(ids) // 16, len(distinct)
        self.digest = blake2b(distinct.tobytes() + counts.astype("<i8").tobytes(), digest_size=16).hexdigest()
        self._repeats = np.zeros(self.units, np.uint32)
        self._repeats[firsts] = counts


def checked(entry: Entry, language: str, sides: tuple[str, ...], tags: Tags) -> Entry:
    """The entry as a store keeps it, with `tags` added. Raises SentenceError or UsageError if it cannot be kept."""
    if tags or entry.tags:
        entry = entry._replace(tags=checked_tags([*tags, *entry.tags]) if entry.tags else tags)
    if entry.language or language != sides[0]:
        entry = on_earliest_side(entry, entry.language or language, sides)
    if not entry.text or entry.text.isspace():
        raise SentenceError("the text is empty")
    check_text(entry.text)
    for text, code in entry.translations:
        check_characters(f"{code} {text}")
    if entry.context or entry.provenance or entry.preferred:
        check_characters(" ".join([entry.context, *dict(entry.provenance).values(), *dict(entry.preferred)]))
    if not (0 <= entry.rank <= entry.top_rank < _HIGHEST and 0 < entry.repeats < _HIGHEST):
        raise UsageError("its rank or its count of repeats is out of range")
    return entry


def on_earliest_side(entry: Entry, language: str | None, sides: tuple[str, ...]) -> Entry:
    """With `text`, which is in `language`, swapped for its text on the earliest side. A unit then has one id."""
    texts = [Translation(entry.text, language), *entry.translations]
    for side in sides:
        for place, (text, code) in enumerate(texts):
            if code == side and text.strip():
                others = (*texts[:place], *texts[place + 1 :])
                return entry._replace(text=text, translations=others, language="" if side == sides[0] else side)
    raise UsageError(f"it has no text in {' or '.join(sides)}")
