"""Tells a file's format, and holds what a user can say about a file where the file does not say it itself."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers.streams import Source

FORMATS = ("text", "tsv", "csv", "xlsx", "jsonl", "tmx", "xliff", "po")
TIMING = r"\s*[\d:]+[.,:]\d+\s*-+>\s*[\d:]+[.,:]\d"  # Of a subtitle.

_EXTENSIONS = {
    extension: kind
    for kind, extensions in {
        "tsv": "tsv tab",
        "csv": "csv",
        "xlsx": "xlsx xlsm",
        "jsonl": "jsonl ndjson json",
        "tmx": "tmx",
        "xliff": "xliff xlf sdlxliff mqxliff mxliff",
        "po": "po pot",
        "subtitles": "srt vtt",
    }.items()
    for extension in extensions.split()
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"SQLite format 3": "a database, such as a Trados memory (.sdltm); export it as TMX",
    b"\0\1\0\0Standard ": "an Access database, such as a MultiTerm termbase; export it as xlsx or CSV",
    b"7z\xbc\xaf": "a 7z archive; unpack it first",
    b"Rar!\x1a": "a RAR archive; unpack it first",
    b"{\\rtf1": "an RTF document; save its sentences as text",
    b"%PDF-": "a PDF; save its sentences as text",
    b"\xfd7zXZ": "packed with xz; unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2; unpack it, or use gzip",
    b"\xde\x12\x04\x95": "a compiled catalogue; give its PO file",
}
_XML_ROOT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:<[?!][^<]*)*+<(?:\w+:)?(\w+)")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # One of FORMATS. By default the extension decides, or else the content.
    encoding: str | None = None
    source_column: str | None = None  # A header, a JSON key, or a column's number from 1.
    target_columns: tuple[str, ...] = ()
    target_lang: str | None = None  # The language of translations that the file leaves unnamed.
    header: bool | None = None
    sheet: str | None = None
    parallel: bool = False  # The files are line-aligned translations of each other.

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in FORMATS:
            raise UsageError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")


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
        if not named and (b"<?xml" in root[0] or root[1] in (b"martif", b"tbx")):
            raise CorpusError(f"{source.name} is XML, but neither TMX nor XLIFF: its root is <{root[1].decode()}>")
    if not named and re.match(rb'[\s\x80-\xff]*(?:\[\s*)?\{\s*"', start):
        return "jsonl"
    if not named and any(re.match(TIMING.encode(), line[:100]) for line in start.splitlines()[:100]):
        return "subtitles"
    return named or ("po" if re.search(rb'(?m)^msgstr(?:\[0\])? "', start) else None)
