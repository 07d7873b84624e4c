"""Excel workbooks."""

import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, IikaeError
from iikae.indexer.readers.columns import folded, header_index
from iikae.indexer.readers.delimited import NO_TEXT, Cells, filled_head
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.rows import table_entries
from iikae.indexer.readers.streams import Source, check_expansion

MAX_WORKBOOK_BYTES = 1 << 30  # Unpacked. A workbook's table of strings has to be held in memory.

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_PLAIN_NUMBER = re.compile(r"(?P<grouped>#,##)?0(?:\.(?P<places>0+))?(?P<percent>%?)(?:_.)?")


def read_workbook(source: Source, sides: Sequence[str], options: ReadOptions) -> Iterator[Entry | Skipped]:
    """Every visible sheet that has a header, or the only one that has any text."""
    with open_sheets(source, options.sheet) as sheets:
        heads = {title: head for title, rows in sheets.items() if (head := filled_head(rows))}
        chosen = [title for title, head in heads.items() if len(heads) == 1 or header_index(head, options) is not None]
        if heads and not chosen:
            raise CorpusError(f"{source.name}: no sheet has a header; choose one of {', '.join(heads)} with --sheet")
        for title, head in heads.items():
            name = source.name if len(heads) == 1 else f"{source.name}[{title}]"
            if title in chosen:
                yield from table_entries(name, chain(head, sheets[title]), sides, options)
            else:
                yield Skipped(name, 1, "the whole sheet, as it has no header; read it with --sheet")


@contextmanager
def open_sheets(source: Source, wanted: str | None = None) -> Iterator[dict[str, Iterator[Cells]]]:
    with tempfile.TemporaryFile() as copy:  # A zip is read from its end, which a pipe does not allow.
        with _explained(source.name), warnings.catch_warnings(action="ignore"):
            shutil.copyfileobj(source.stream, copy)
            packed = copy.tell()
            unpacked = sum(member.file_size for member in zipfile.ZipFile(copy).infolist())
            check_expansion(source.name, packed, unpacked)
            if unpacked > MAX_WORKBOOK_BYTES:
                raise CorpusError(f"{source.name} unpacks to more than the limit of 1 GiB; save it as CSV")
            book = load_workbook(copy, read_only=True, data_only=True, keep_links=False, rich_text=True)
        with closing(book):
            if wanted is None:
                sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            elif not (sheets := [sheet for sheet in book.worksheets if folded(sheet.title) == folded(wanted)]):
                raise CorpusError(f"{source.name} has no sheet {wanted!r}, only {', '.join(book.sheetnames)}")
            yield {sheet.title: _rows(source.name, sheet) for sheet in sheets}


def _rows(name: str, sheet: Any) -> Iterator[Cells]:
    """Each row as the sheet shows it. A cell that is merged down a column counts for every row beside it."""
    with _explained(name), sheet._get_source() as xml:
        merged_to = _merged_down(sheet)
        above: dict[int, tuple[int, str]] = {}
        for number, cells in _SheetParser(xml, sheet._shared_strings, data_only=True, rich_text=True).parse():
            texts = {cell["column"]: _shown(ReadOnlyCell(sheet, **cell)) for cell in cells if cell["value"] is not None}
            above = {column: (last, text) for column, (last, text) in above.items() if last >= number}
            above |= {at: (merged_to[number, at], text) for at, text in texts.items() if (number, at) in merged_to}
            texts |= {column: text for column, (_, text) in above.items()}
            yield number, [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]


def _merged_down(sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each merged range, by its first cell. They are listed after the rows, so this is a first pass."""
    ranges: list[bytes] = []
    with sheet._get_source() as xml:
        chunk = b""
        while more := xml.read(1 << 20):
            chunk = chunk[-200:] + more
            ranges += _MERGED.findall(chunk)
    bounds: Any = (range_boundaries(found.decode()) for found in ranges)
    return {(top, left): bottom for left, top, _, bottom in bounds}


class _SheetParser(WorkSheetParser):
    """openpyxl's own rows lose struck-out runs, and take a formula that was never worked out for an empty cell."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if not cell["value"] and element.get("t", "n") == "n" and element.find(FORMULA_TAG) is not None:
            cell["value"] = f"{NO_TEXT}a formula with no saved value"
        return cell


def _shown(cell: Any) -> str:
    value, struck = cell.value, cell.font.strike
    if isinstance(value, CellRichText):
        value = "".join(str(run) for run in value if not (struck if isinstance(run, str) else run.font.strike))
        struck = not value.strip()
    if struck:
        return f"{NO_TEXT}struck-out text"
    if isinstance(value, str | bool):
        return unescape(value) if isinstance(value, str) else str(value).upper()
    if cell.number_format in ("General", "@") and cell.data_type == "n":
        return f"{value:.15g}"
    if not (plain := _PLAIN_NUMBER.fullmatch(cell.number_format)):
        return f"{NO_TEXT}a date or number in the format {cell.number_format}"
    places = Decimal(f"1e-{len(plain['places'] or '')}")
    rounded = (Decimal(str(value)) * (100 if plain["percent"] else 1)).quantize(places, ROUND_HALF_UP)
    return f"{rounded:{',' if plain['grouped'] else ''}f}{plain['percent']}"


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except IikaeError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise CorpusError(f"{name} is cut off, or a zip archive but no xlsx workbook ({error})") from error
