"""Files of sentence pairs that someone has labelled, or is yet to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from iikae.errors import CorpusError, UsageError
from iikae.evaluation.report import Estimate, proportion
from iikae.indexer.readers import read_table
from iikae.indexer.readers.delimited import as_sheet_text

COLUMNS = ("input", "candidate", "substitutable")
Pair = tuple[str, str]

_LABELS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "○", "〇", "◯", "はい"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "×", "✕", "いいえ"), False),
    "": None,
}
_SEPARATORS = {".tsv": "\t", ".csv": ","}


class LabelledPair(NamedTuple):
    input: str
    candidate: str
    substitutable: bool | None  # None until it is judged.
    kind: str = ""
    line: int = 0


def read_pairs(path: str, encoding: str | None = None) -> Iterator[LabelledPair]:
    for line, cells in read_table(path, COLUMNS, ("kind",), encoding):
        input, candidate, label = (cells[column] for column in COLUMNS)
        folded = normalize("NFKC", label).casefold()
        if folded not in _LABELS:
            raise CorpusError(f"{path}:{line}: substitutable must be yes, no or empty, not {label[:40]!r}")
        if not (input and candidate):
            raise CorpusError(f"{path}:{line}: the {'candidate' if input else 'input'} is empty")
        yield LabelledPair(input, candidate, _LABELS[folded], cells.get("kind", ""), line)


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


def check_new_table(path: Path) -> None:
    if path.suffix.lower() not in _SEPARATORS:
        raise UsageError(f"the name of a table to write must end in .tsv or .csv, not {path.name}")
    if path.exists():
        raise UsageError(f"{path} exists and may hold labels; name a new file")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")


def write_table(path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A new file that a spreadsheet opens as UTF-8, with every cell as text."""
    check_new_table(path)
    try:
        with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
            separator = _SEPARATORS[path.suffix.lower()]
            file.writelines(separator.join(map(_cell, row)) + "\r\n" for row in (headers, *rows))
    except OSError as error:
        raise CorpusError(f"cannot write {path}: {error.strerror}") from error


def _cell(text: str) -> str:
    """Quoted wherever a spreadsheet might split it, and nowhere else: needless quotes in a TSV are read as text."""
    text = as_sheet_text(text)
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def write_unjudged(path: Path, judgements: Judgements) -> None:
    """Sorted, so that the judge cannot tell which method found a candidate."""
    write_table(path, COLUMNS, ((*pair, "") for pair in sorted(judgements.unjudged)))
