"""Reads corpora, tables and files of lines, as people really save them. A path of "-" is standard input."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iikae.entries import Entry, Skipped
from iikae.indexer.readers.options import FORMATS, ReadOptions
from iikae.indexer.readers.streams import lines_of, open_source

__all__ = ["FORMATS", "ReadOptions", "Row", "read_corpus", "read_lines", "read_rows", "read_table"]

PathLike = str | os.PathLike[str]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By the caller's names. An optional column that the file lacks has no key.


def read_corpus(
    paths: Sequence[PathLike], language: str, options: ReadOptions | None = None
) -> Iterator[Entry | Skipped]:
    """The units of the files, with the side in `language` as each entry's text. Raises CorpusError midway too."""
    from iikae.indexer.readers.formats import read_files

    return read_files([os.fspath(path) for path in paths], language, options or ReadOptions())


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, as soon as it arrives. Bytes that are not text come as lone surrogates."""
    with open_source(path, live=True) as source:
        yield from lines_of(source, encoding)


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
