"""Tells a file's format and hands it to that format's reader, whose library is loaded only then."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import PurePath

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers.aligned import aligned_groups, read_aligned
from iikae.indexer.readers.columns import header_index, table_entries
from iikae.indexer.readers.delimited import HEAD_ROWS, split_rows
from iikae.indexer.readers.jsonl import read_jsonl
from iikae.indexer.readers.options import FORMATS, ReadOptions
from iikae.indexer.readers.streams import Source, lines_of, open_source

_EXTENSIONS = {name: name for name in FORMATS if name != "text"} | {
    "tab": "tsv",
    "xlsm": "xlsx",
    "ndjson": "jsonl",
    "json": "jsonl",
    "xlf": "xliff",
    "sdlxliff": "xliff",
    "mqxliff": "xliff",
    "mxliff": "xliff",
    "pot": "po",
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"%PDF-": "a PDF; save its sentences as text",
    b"\xfd7zXZ": "packed with xz; unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2; unpack it, or use gzip",
    b"\xde\x12\x04\x95": "a compiled catalogue; give its PO file",
}
_XML_ROOT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:<[?!][^<]*)*+<(?:\w+:)?(\w+)")
_BAD_BYTE = re.compile("[\udc80-\udcff]|\0.\0.\0")  # Or what UTF-16 looks like without its byte-order mark.


def read_files(paths: Sequence[str], language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    if options.parallel and len(paths) < 2:
        raise UsageError("--parallel needs two files or more, one for each language")
    for group in aligned_groups(paths, language, options.parallel):
        with ExitStack() as stack:
            sources = [stack.enter_context(open_source(path)) for path in group]
            if len(sources) > 1:
                files = [corpus_lines(source, options.encoding) for source in sources]
                items = read_aligned([source.name for source in sources], files, language, options)
            else:
                items = _read(sources[0], language, options)
            yield next(items, None) or Skipped(sources[0].name, 1, "the file holds no sentences")
            yield from items


def format_of(source: Source) -> str | None:
    """By the first bytes where they leave no doubt, then by the extension. None: some kind of text."""
    start = source.stream.peek()[:8192]
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    for signature, what in _UNREADABLE.items():
        if start.startswith(signature):
            raise CorpusError(f"{source.name} is {what}")
    if start[257:263] in (b"ustar\0", b"ustar "):
        raise CorpusError(f"{source.name} is a tar archive; unpack it first")
    named = _EXTENSIONS.get(PurePath(source.name.lower().removesuffix(".gz")).suffix[1:])
    start = start.replace(b"\0", b"")  # Markup is ASCII, so this is enough to see it in UTF-16.
    if root := _XML_ROOT.match(start):
        if root[1] in (b"tmx", b"xliff"):
            return root[1].decode()
        if not named and b"<?xml" in root[0]:
            raise CorpusError(f"{source.name} is XML, but neither TMX nor XLIFF: its root is <{root[1].decode()}>")
    if not named and re.match(rb'[\s\x80-\xff]*\{\s*"', start):
        return "jsonl"
    return named or ("po" if re.search(rb'(?m)^msgstr(?:\[0\])? "', start) else None)


def corpus_lines(source: Source, encoding: str | None) -> Iterator[str]:
    """The lines of a file that is text on the whole. A stray bad line is left for analysis to report."""
    lines = lines_of(source, encoding, whole=True)
    head = list(islice(lines, HEAD_ROWS))
    bad = [number for number, line in enumerate(head, 1) if _BAD_BYTE.search(line)]
    if len(bad) > 1 and 2 * len(bad) > sum(not line.isascii() for line in head):
        tried = encoding or "UTF-8, UTF-16 with a BOM, Shift_JIS, EUC-JP or Windows-1252"
        raise CorpusError(f"{source.name}:{bad[0]}: this is not text in {tried}; name its --encoding")
    return chain(head, lines)


def _read(source: Source, language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    name, kind = source.name, options.format or format_of(source)
    if kind == "xlsx":
        from iikae.indexer.readers.workbook import read_workbook

        return read_workbook(source, language, options)
    if kind == "tmx":
        from iikae.indexer.readers.tmx import read_tmx

        return read_tmx(source, language, options)
    if kind == "xliff":
        from iikae.indexer.readers.xliff import read_xliff

        return read_xliff(source, language, options)
    lines = corpus_lines(source, options.encoding)
    if kind == "po":
        from iikae.indexer.readers.po import read_po

        return read_po(name, lines, language, options)
    if kind == "jsonl":
        return read_jsonl(name, lines, language, options)
    if kind is None:
        head = list(islice(lines, HEAD_ROWS))
        kind, lines = "tsv" if _is_table(head, options) else "text", chain(head, lines)
    if kind == "text":
        return (Entry(text, (), (), name, number) for number, line in enumerate(lines, 1) if (text := line.strip()))
    separator, rows = split_rows(
        name, lines, "," if kind == "csv" else "\t", lambda head: header_index(head, options) is not None
    )
    return table_entries(name, rows, language, options, separator)


def _is_table(head: list[str], options: ReadOptions) -> bool:
    """Excel saves tab-separated text as .txt, and standard input has no extension at all."""
    filled = [line.strip() for line in head if line.strip()]
    if options.source_column or options.target_columns or options.header:
        return True
    if 2 * sum("\t" in line for line in filled) >= len(filled):
        return True
    rows = [(0, [cell.strip('" ') for cell in re.split("[\t,;]", line[:500])]) for line in filled]
    index = header_index(rows, options)
    # A sentence such as "Japanese, please." is no header: the rows below must be split as well.
    return index is not None and len(rows[index][1]) > 1 and _mostly_split(rows[index + 1 :], filled[index])


def _mostly_split(rows: list[tuple[int, list[str]]], header: str) -> bool:
    return "\t" in header or (header[-1] not in ".?!" and 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows))
