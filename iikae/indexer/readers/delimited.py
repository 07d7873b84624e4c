"""Splits lines into cells, as spreadsheets and as plain scripts write them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from iikae.errors import CorpusError
from iikae.indexer.readers.streams import MAX_LINE_LENGTH

Cells = tuple[int, list[str]]  # The line on which a row begins, and its cells.

HEAD_ROWS = 200
_MAX_LINES_IN_TSV_CELL = 100

_QUOTED = r'"(?:[^"]++|"")*+"'
_TSV_CELL = re.compile(rf'\t({_QUOTED}|[^\t"]*+)')
_TSV_ROW = re.compile(rf'(?:{_QUOTED}|[^\t"\n]*+)(?:\t(?:{_QUOTED}|[^\t"\n]*+))*+')
_NEEDS_QUOTES = re.compile('[",;\t\n]')
_SHEET_ERROR = r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?)\Z"
# What a spreadsheet would run as a formula, or turn into a number, a date or an error.
_NOT_TEXT_IN_A_SHEET = re.compile(rf"'*(?:\s*[=+\-@＝＋－＠]|\d[\d.,/:%eE+\- ]*\Z|{_SHEET_ERROR})")
NO_TEXT = "#\uffff"  # Begins a workbook's cell whose text cannot be told, and is followed by what it holds instead.
holds_no_text = re.compile(f"{NO_TEXT}|{_SHEET_ERROR}").match
# Nothing, or the fence or rule of Markdown, as in a table that was copied from a chat.
_EMPTY_ROW = re.compile(r"\s*+(?:(?:```+|~~~+)\w*|(?:(?::-+:?|-+:|---+)\s*){2,}+)?\s*")


def is_filled(cells: list[str]) -> bool:
    return not _EMPTY_ROW.fullmatch(" ".join(cells))


def filled_head(rows: Iterator[Cells]) -> list[Cells]:
    return list(islice((row for row in rows if is_filled(row[1])), HEAD_ROWS))


def as_sheet_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT_IN_A_SHEET.match(text) else text


def from_sheet_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT_IN_A_SHEET.match(cell) else cell


def split_rows(
    name: str, lines: Iterator[str], usual: str, has_header: Callable[[list[Cells]], bool]
) -> tuple[str, Iterator[Cells]]:
    """The separator and the rows. A separator that reveals a header wins; then the one that splits most evenly."""
    head = list(islice(lines, HEAD_ROWS))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', head[0])):  # Excel's own hint.
        return declared[1], rows_of(name, chain([""], head[1:], lines), declared[1])

    def merit(separator: str) -> tuple[bool, float]:
        rows: list[Cells] = []
        with suppress(CorpusError):
            rows.extend(row for row in rows_of(name, head, separator) if any(row[1]))
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        even = max(widths.values(), default=0) / max(len(rows), 1)
        if separator == usual or (widths and has_header(rows)):
            return bool(widths) and has_header(rows), even
        # Sentences are full of commas, so without a header only a CSV file may have another separator.
        return False, even + 0.01 if usual == "," and even > 0.5 else -1

    separator = max(dict.fromkeys([usual, "\t", ";", ",", "|"]), key=merit)
    return separator, rows_of(name, chain(head, lines), separator)


def rows_of(name: str, lines: Iterable[str], separator: str) -> Iterator[Cells]:
    return _tsv_rows(lines) if separator == "\t" else _csv_rows(name, lines, separator)


def _csv_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[Cells]:
    # By default, one overlong cell would stop the whole file.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise CorpusError(f"{name}:{start}: the row is cut off or its quotes do not pair up ({error})") from error


def _tsv_rows(lines: Iterable[str]) -> Iterator[Cells]:
    """Spreadsheets quote TSV cells and scripts do not, so quotes are text unless a spreadsheet would write that row.

    The csv module knows only one or the other, and lets a sentence's opening quote swallow the rows after it.
    """
    numbered = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()
    width = 0
    while row := ahead.popleft() if ahead else next(numbered, None):
        number, line = row
        cells = line.split("\t")
        if '"' in line and (line[0] == '"' or '\t"' in line):
            used, quotes = 0, line.count('"')
            if quotes % 2:
                ahead.extend(islice(numbered, _MAX_LINES_IN_TSV_CELL - len(ahead)))
                for used, (_, following) in enumerate(ahead, 1):  # noqa: B007
                    quotes += following.count('"')
                    if not quotes % 2:
                        break
            if not quotes % 2 and (plain := _unquoted([line, *(text for _, text in islice(ahead, used))], width)):
                cells = plain
                for _ in range(used):
                    ahead.popleft()
        if width < 2:
            width = len(cells)
        yield number, cells


def _unquoted(lines: list[str], width: int) -> list[str] | None:
    row = "\n".join(lines)
    if not _TSV_ROW.fullmatch(row):
        return None
    cells = _TSV_CELL.findall("\t" + row)
    quoted = [cell[1:-1] for cell in cells if cell.startswith('"')]
    if any("\t" in cell and ("\n" in cell or len(cells) != width) for cell in quoted):
        return None
    if not any(map(_NEEDS_QUOTES.search, quoted)) and any(cell[:1] not in '"0123456789' for cell in cells):
        return None
    return [cell[1:-1].replace('""', '"') if cell.startswith('"') else cell for cell in cells]
