"""Tables that are not corpora: pairs to compare, judgements, word lists."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from iikae.errors import CorpusError
from iikae.indexer.readers.columns import MAX_TITLE_ROWS, folded
from iikae.indexer.readers.delimited import (
    HEAD_ROWS,
    NO_TEXT,
    Cells,
    filled_head,
    from_sheet_text,
    is_filled,
    rows_of,
    split_rows,
)
from iikae.indexer.readers.formats import format_of
from iikae.indexer.readers.jsonl import objects_of
from iikae.indexer.readers.streams import Source, lines_of, open_source


def named_rows(
    path: str, required: Sequence[str], optional: Sequence[str], encoding: str | None
) -> Iterator[tuple[int, dict[str, str]]]:
    def header_in(head: list[Cells]) -> int | None:
        wanted = set(map(_key, required))
        return next((i for i, row in enumerate(head[:MAX_TITLE_ROWS]) if wanted <= set(map(_key, row[1]))), None)

    with open_source(path) as source:
        name, kind = source.name, format_of(source)
        if kind == "xlsx":
            rows = _first_sheet(source)
        elif kind == "jsonl":
            rows = _json_rows(name, lines_of(source, encoding))
        else:
            lines, usual = lines_of(source, encoding), "," if kind == "csv" else "\t"
            _, rows = split_rows(name, lines, usual, lambda head: header_in(head) is not None)
        head = filled_head(rows)
        if (index := header_in(head)) is None:
            found = f"its first row is {', '.join(cell[:30] for cell in head[0][1][:12])!r}" if head else "it is empty"
            raise CorpusError(f"{name} needs a header with the columns {', '.join(required)}; {found}")
        header = [_key(cell) for cell in head[index][1]]
        columns = {column: header.index(_key(column)) for column in (*required, *optional) if _key(column) in header}
        if twice := [column for column in columns if header.count(_key(column)) > 1]:
            raise CorpusError(f"{name}:{head[index][0]}: two columns are named {twice[0]}")
        for line, cells in chain(head[index + 1 :], rows):
            if "".join(cells[len(header) :]).strip():
                raise CorpusError(f"{name}:{line}: more cells than columns; quote the cell that holds a separator")
            if is_filled(cells) and cells != head[index][1]:
                cells = cells + [""] * len(header)
                yield line, {column: _text(name, line, cells[i]) for column, i in columns.items()}


def plain_rows(path: str, encoding: str | None) -> Iterator[list[str]]:
    with open_source(path) as source:
        if format_of(source) == "xlsx":
            rows = _first_sheet(source)
        else:
            lines = lines_of(source, encoding)
            head = list(islice(lines, HEAD_ROWS))
            separator = max("\t,;", key=lambda mark: sum(mark in line for line in head))
            rows = rows_of(source.name, chain(head, lines), separator)
        yield from ([_text(source.name, line, cell) for cell in cells] for line, cells in rows if is_filled(cells))


def _text(name: str, line: int, cell: str) -> str:
    if cell.startswith(NO_TEXT):
        raise CorpusError(f"{name}:{line}: a cell holds {cell.removeprefix(NO_TEXT)}; save the sheet as CSV")
    return from_sheet_text(cell.strip())


def _key(name: str) -> str:
    return folded(name).replace(" ", "_").replace("-", "_")


def _first_sheet(source: Source) -> Iterator[Cells]:
    from iikae.indexer.readers.workbook import open_sheets

    with open_sheets(source) as sheets:
        for rows in sheets.values():
            if head := filled_head(rows):
                yield from chain(head, rows)
                return


def _json_rows(name: str, lines: Iterator[str]) -> Iterator[Cells]:
    keys: list[str] = []
    for line, record in objects_of(name, lines):
        if not keys:
            keys = list(record)
            yield line, keys
        yield line, ["" if record.get(key) is None else str(record[key]) for key in keys]
