"""Reads corpora, tables and files of lines, as people really save them. A path of "-" is standard input.

The readers are imported when needed, since they would add 10 ms to the start of every command.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iikae.entries import Description, Entry, Skipped
from iikae.errors import CorpusError
from iikae.indexer.readers.formats import FORMATS, ReadOptions, format_of
from iikae.indexer.readers.streams import lines_of, open_source

__all__ = ["FORMATS", "ReadOptions", "Row", "read_corpus", "read_for_store", "read_lines", "read_rows", "read_table"]

PathLike = str | os.PathLike[str]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By the caller's names. An optional column that the file lacks has no key.


def read_corpus(
    paths: Sequence[PathLike], language: str | Sequence[str], options: ReadOptions | None = None
) -> Iterator[Entry | Skipped]:
    """The units of the files, with the side in `language` (or the first of several) as each entry's text.

    Raises CorpusError midway too.
    """
    return (item for item in read_for_store(paths, language, options, False) if not isinstance(item, Description))


def read_for_store(
    paths: Sequence[PathLike], language: str | Sequence[str], options: ReadOptions | None, restoring: bool = True
) -> Iterator[Entry | Skipped | Description]:
    """The same, but an export of iikae's comes as it was stored, after the description of its store."""
    from iikae.indexer.readers.corpus import read_files

    sides = [language] if isinstance(language, str) else language
    return read_files([os.fspath(path) for path in paths], sides, options or ReadOptions(), restoring)


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, as soon as it arrives; of a PO, XLIFF or TMX file, each source text."""
    with open_source(path, live=True) as source:
        kind = format_of(source)
        if kind == "po":
            from iikae.indexer.readers.po import source_texts
        elif kind == "xliff":
            from iikae.indexer.readers.xliff import source_texts
        elif kind == "tmx":
            from iikae.indexer.readers.tmx import source_texts
        elif kind == "xlsx":
            raise CorpusError(f"{source.name} is a workbook or a zip archive; save its sentences as text, one a line")
        else:
            source_texts = lines_of
        yield from source_texts(source, encoding)


def read_table(
    path: PathLike, required: Sequence[str], optional: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """The data rows of a TSV, CSV, xlsx or JSON Lines file whose header names the `required` columns."""
    from iikae.indexer.readers.tables import named_rows

    return map(Row._make, named_rows(os.fspath(path), required, optional, encoding))


def read_rows(path: PathLike, encoding: str | None = None) -> Iterator[list[str]]:
    """The rows of a list with no header, such as groups of synonyms, without the empty ones."""
    from iikae.indexer.readers.tables import plain_rows

    return plain_rows(os.fspath(path), encoding)
