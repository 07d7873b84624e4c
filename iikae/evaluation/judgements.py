"""Files of sentence pairs that someone has labelled, or is yet to."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from iikae.errors import CorpusError
from iikae.evaluation.report import Estimate, proportion
from iikae.evaluation.sheets import write_table
from iikae.indexer.readers import read_table

COLUMNS = ("input", "candidate", "substitutable")
Pair = tuple[str, str]

_LABELS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "○", "〇", "◯", "はい"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "×", "✕", "いいえ"), False),
    "": None,
}


class LabelledPair(NamedTuple):
    input: str
    candidate: str
    substitutable: bool | None  # None until it is judged.
    kind: str = ""
    line: int = 0


def verdict_of(label: str, place: str) -> bool | None:
    folded = normalize("NFKC", label).strip().casefold()
    if folded not in _LABELS:
        raise CorpusError(f"{place} must be yes, no or empty, not {label[:40]!r}")
    return _LABELS[folded]


def read_pairs(path: str, encoding: str | None = None) -> Iterator[LabelledPair]:
    for line, cells in read_table(path, COLUMNS, ("kind",), encoding):
        input, candidate, label = (cells[column] for column in COLUMNS)
        verdict = verdict_of(label, f"{path}:{line}: substitutable")
        if not (input and candidate):
            raise CorpusError(f"{path}:{line}: the {'candidate' if input else 'input'} is empty")
        yield LabelledPair(input, candidate, verdict, cells.get("kind", ""), line)


class Judgements:
    """Whether each pair is right. Remembers the pairs that it was asked about and could not answer."""

    def __init__(self, paths: Sequence[str] = (), encoding: str | None = None) -> None:
        self.paths = paths
        self.unjudged: dict[Pair, None] = {}
        self._labels: dict[Pair, tuple[bool, str]] = {}
        for path in paths:
            for pair in read_pairs(path, encoding):
                if pair.substitutable is not None:
                    place = f"{path}:{pair.line}"
                    label, first = self._labels.setdefault(_key(*pair[:2]), (pair.substitutable, place))
                    if label != pair.substitutable:
                        raise CorpusError(f"{place}: {first} gives this pair the other label; correct one of them")

    def is_right(self, input: str, candidate: str | None) -> bool | None:
        """No candidate is wrong, and the input itself is right. None for a pair that is still to judge."""
        if candidate is None:
            return False
        key = _key(input, candidate)
        if key[0] == key[1]:
            return True
        if key not in self._labels:
            self.unjudged[input, candidate] = None
            return None
        return self._labels[key][0]

    def precision(self, pairs: Iterable[tuple[str, str | None]]) -> Estimate | None:
        """None until every pair is judged, since those judged first are seldom a fair sample."""
        labels = [self.is_right(*pair) for pair in pairs]
        return None if None in labels else proportion(labels.count(True), len(labels))


def _key(input: str, candidate: str) -> Pair:
    """Editors and spreadsheets change white space and Unicode forms on their own."""
    return " ".join(normalize("NFC", input).split()), " ".join(normalize("NFC", candidate).split())


def write_unjudged(path: Path, judgements: Judgements) -> None:
    """Sorted, so that the judge cannot tell which method found a candidate."""
    write_table(path, COLUMNS, ((*pair, "") for pair in sorted(judgements.unjudged)))
