"""Tables that a person fills in with a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers.delimited import as_sheet_text

_SEPARATORS = {".tsv": "\t", ".csv": ","}


def check_new_table(path: Path) -> None:
    if path.suffix.lower() not in _SEPARATORS:
        raise UsageError(f"the name of a table to write must end in .tsv or .csv, not {path.name}")
    if path.exists():
        raise UsageError(f"{path} exists and may hold someone's work; name a new file")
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
