"""Excel workbooks."""

import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, IikaeError
from iikae.indexer.readers.columns import filled_head, folded, header_index, table_entries
from iikae.indexer.readers.delimited import Cells
from iikae.indexer.readers.options import ReadOptions
from iikae.indexer.readers.streams import Source, check_expansion

MAX_WORKBOOK_BYTES = 1 << 30  # Unpacked. A workbook's table of strings has to be held in memory.
MAX_ROWS = 1 << 20  # Excel's own limit.


def read_workbook(source: Source, language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    """Every visible sheet that has a header, or the only one that has any text."""
    with open_sheets(source, options.sheet) as sheets:
        heads = {title: head for title, rows in sheets.items() if (head := filled_head(rows))}
        chosen = [title for title, head in heads.items() if len(heads) == 1 or header_index(head, options) is not None]
        if heads and not chosen:
            raise CorpusError(f"{source.name}: no sheet has a header; choose one of {', '.join(heads)} with --sheet")
        for title, head in heads.items():
            name = source.name if len(heads) == 1 else f"{source.name}[{title}]"
            if title in chosen:
                yield from table_entries(name, chain(head, sheets[title]), language, options)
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
            book = load_workbook(copy, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            if wanted is None:
                sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            elif not (sheets := [sheet for sheet in book.worksheets if folded(sheet.title) == folded(wanted)]):
                raise CorpusError(f"{source.name} has no sheet {wanted!r}, only {', '.join(book.sheetnames)}")
            yield {sheet.title: _rows(source.name, sheet) for sheet in sheets}


def _rows(name: str, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Many writers record a wrong size, which would cut rows off.
    with _explained(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise CorpusError(f"{name} has a row past the limit of {MAX_ROWS:,}")
            yield number, ["" if value is None else unescape(str(value)) for value in values]


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except IikaeError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise CorpusError(f"{name} is cut off, or is no xlsx workbook ({error}); unpack a zip archive first") from error
