"""Hands each file of a corpus to its format's reader. lxml and openpyxl are slow to load, and wait until needed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers.aligned import aligned_groups, read_aligned
from iikae.indexer.readers.columns import header_index
from iikae.indexer.readers.delimited import HEAD_ROWS, is_filled, split_rows
from iikae.indexer.readers.formats import ReadOptions, format_of
from iikae.indexer.readers.jsonl import Item, read_jsonl
from iikae.indexer.readers.po import read_po
from iikae.indexer.readers.rows import table_entries
from iikae.indexer.readers.streams import Source, lines_of, open_source


def read_files(paths: Sequence[str], sides: Sequence[str], options: ReadOptions, restoring: bool) -> Iterator[Item]:
    if options.parallel and len(paths) < 2:
        raise UsageError("--parallel needs two files or more, one for each language")
    for group in aligned_groups(paths, sides, options.parallel):
        with ExitStack() as stack:
            sources = [stack.enter_context(open_source(path)) for path in group]
            if len(sources) > 1:
                files = [lines_of(source, options.encoding) for source in sources]
                items: Iterator[Item] = read_aligned([source.name for source in sources], files, sides, options)
            else:
                items = _read(sources[0], sides, options, restoring)
            yield next(items, None) or Skipped(sources[0].name, 1, "the file holds no sentences")
            yield from items


def _read(source: Source, sides: Sequence[str], options: ReadOptions, restoring: bool) -> Iterator[Item]:
    name, kind = source.name, options.format or format_of(source)
    if kind == "xlsx":
        from iikae.indexer.readers.workbook import read_workbook

        return read_workbook(source, sides, options)
    if kind == "tmx":
        from iikae.indexer.readers.tmx import read_tmx

        return read_tmx(source, sides, options)
    if kind == "xliff":
        from iikae.indexer.readers.xliff import read_xliff

        return read_xliff(source, sides, options)
    if kind == "po":
        return read_po(source, sides, options)
    if kind == "subtitles":
        raise CorpusError(f"{name} holds subtitles, not a corpus; `iikae pretranslate` translates them")
    lines = lines_of(source, options.encoding)
    if kind == "jsonl":
        return read_jsonl(name, lines, sides, options, restoring)
    if kind is None:
        head = list(islice(lines, HEAD_ROWS))
        kind, lines = "tsv" if _is_table(head, options) else "text", chain(head, lines)
    if kind == "text":
        return (Entry(line.strip(), (), (), name, number) for number, line in enumerate(lines, 1) if is_filled([line]))
    separator, rows = split_rows(
        name, lines, "," if kind == "csv" else "\t", lambda head: header_index(head, options) is not None
    )
    return table_entries(name, rows, sides, options, separator)


def _is_table(head: list[str], options: ReadOptions) -> bool:
    """Excel saves tab-separated text as .txt, and standard input has no extension at all."""
    filled = [line.strip() for line in head if is_filled([line])]
    if options.source_column or options.target_columns or options.header:
        return True
    if 2 * sum("\t" in line for line in filled) >= len(filled):
        return True
    rows = [(0, [cell.strip('" ') for cell in re.split("[\t,;|]", line[:500])]) for line in filled]
    index = header_index(rows, options)
    # A sentence such as "Japanese, please." is no header: the rows below must be split as well.
    return index is not None and len(rows[index][1]) > 1 and _mostly_split(rows[index + 1 :], filled[index])


def _mostly_split(rows: list[tuple[int, list[str]]], header: str) -> bool:
    return "\t" in header or (header[-1] not in ".?!" and 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows))
