"""Opens a file or standard input, packed or not, as bytes or as lines."""

import codecs
import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

from iikae.errors import CorpusError, UsageError

MAX_LINE_LENGTH = 32_000_000
MAX_EXPANSION = 200  # Real corpora pack to between a third and a fiftieth.
FREE_EXPANSION = 32 << 20  # Up to this many bytes, any ratio is allowed.

_SAMPLE_BYTES = 1 << 18
_EVIDENCE_BYTES = 512  # Enough to tell an encoding. The detector sees no more, so later damage is a decoding error.
_LEAST_CONFIDENCE = 0.015  # Below it, the detector has only found an encoding in which any bytes are valid.
_DECLARED = re.compile(
    rb"""\A\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf-?16|unicode))([\w.:-]+)"""  # UTF-16 would not match.
    rb'|\A(?:\s*#.*\n)*+\s*msgid ""\s+msgstr (?:".*+\s+)*?".*?\bcharset=(?!CHARSET|(?i:utf-?16))([\w.:-]+)'
)
# Programs write the wider encoding under the narrower name: Shift_JIS from Windows holds ① and 髙.
_MEANT = {"ascii": "utf-8", "shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}
_OTHER_NAMES = {"windows-31j": "cp932", "x-sjis": "cp932"}


class Source(NamedTuple):
    name: str  # Fit to print and to store.
    stream: "io.BufferedReader[Any]"


class _Counted(io.RawIOBase):
    """Counts what is read, and refuses to unpack far more than `packed` has given."""

    def __init__(self, name: str, stream: Any, live: bool, packed: "_Counted | None" = None) -> None:
        self._name, self._packed = name, packed
        self._read = stream.read1 if live else stream.read
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise CorpusError(f"{self._name}: the packed data is cut off or damaged ({error})") from error
        except OSError as error:
            raise CorpusError(f"cannot read {self._name}: {error.strerror or error}") from error
        self.count += len(data)
        if self._packed:
            check_expansion(self._name, self._packed.count, self.count)
        buffer[: len(data)] = data
        return len(data)


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise CorpusError(f"{name} unpacks to over {MAX_EXPANSION} times its size, which is past the limit")


@contextmanager
def open_source(path: str | os.PathLike[str], live: bool = False) -> Iterator[Source]:
    """With `live`, a read returns what a pipe holds now instead of waiting for a full buffer."""
    name = "<stdin>" if path == "-" else os.fspath(path).encode(errors="replace").decode()
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise CorpusError(f"cannot read {name}: {error.strerror}") from error
        if name.lower().endswith((".mqxlz", ".zip")):
            file = stack.enter_context(_only_member(name, file))
        raw = _Counted(name, file, live)
        stream = io.BufferedReader(raw, _SAMPLE_BYTES)
        if stream.peek().startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(_Counted(name, gzip.GzipFile(fileobj=stream), False, raw), _SAMPLE_BYTES)
        yield Source(name, stream)


def _only_member(name: str, file: Any) -> Any:
    """The one memory or bilingual file in a zip archive. memoQ packs a skeleton beside it."""
    try:
        archive = zipfile.ZipFile(file)
        [member] = [each for each in archive.infolist() if re.fullmatch(r"(?i)[^_].*(xliff|xlf|tmx)", each.filename)]
        check_expansion(name, member.compress_size, member.file_size)
        return archive.open(member)
    except (zipfile.BadZipFile, ValueError, RuntimeError, OSError) as error:
        raise CorpusError(f"{name} is not a whole zip archive of one TMX or XLIFF file; unpack it first") from error


def codec_of(source: Source, encoding: str | None) -> str:
    """The encoding that the user names, or that the file declares, or else the detector's."""
    sample = source.stream.peek()
    if encoding is None and (declared := _DECLARED.match(sample)):
        encoding = (declared[1] or declared[2]).decode()
        fault: Exception = CorpusError(f"{source.name} declares the unknown encoding {encoding}; name its --encoding")
    else:
        fault = UsageError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp932 or euc-jp")
    encoding = _OTHER_NAMES.get(encoding.lower(), encoding) if encoding else _detected(sample)
    try:
        "".encode(encoding)
    except LookupError:
        raise fault from None
    return _MEANT.get(name := codecs.lookup(encoding).name, name)


def _detected(sample: bytes) -> str:
    import chardet

    # Lines and cells of plain ASCII would outvote the few that show the encoding.
    telling = [] if b"\0" in sample else [cell for cell in re.split(rb'[\n\t,"<>]', sample) if not cell.isascii()]
    found = chardet.detect(
        b"\n".join(telling) or sample,
        max_bytes=_EVIDENCE_BYTES if telling else _SAMPLE_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=("cp874", "tis-620"),  # Kana in EUC-JP passes for Thai.
        no_match_encoding="cp932",  # Kana with no kanji matches nothing.
    )
    return found["encoding"] if found["encoding"] and found["confidence"] > _LEAST_CONFIDENCE else "utf-8"


def pieces_of(source: Source, codec: str, size: int = MAX_LINE_LENGTH) -> Iterator[str]:
    """The text line by line, with the line endings. A line longer than `size` comes in pieces."""
    sample = source.stream.peek()
    if 0 < sample.count(b"\n") <= sample.count(b"\n\0") + sample.count(b"\0\n") and codec == "utf-8":
        raise CorpusError(f"{source.name}:1: this is not UTF-8 text; name its --encoding, such as utf-16-le")
    # A stray CR inside a line must not split it, or aligned files and batch output would shift.
    newline = "\r" if b"\r" in sample and b"\n" not in sample else "\n"
    number = 1
    try:
        for piece in iter(partial(io.TextIOWrapper(source.stream, codec, newline=newline).readline, size), ""):
            number += piece[-1] == newline
            yield piece
    except UnicodeError as error:
        if b"\0\0\0" in sample:
            raise CorpusError(f"{source.name} is a binary file, not text; export it as TMX, XLIFF or CSV") from error
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(newline.encode())
        raise CorpusError(f"{source.name}:{number}: not text in {codec}, or cut off; name its --encoding") from error


def lines_of(source: Source, encoding: str | None) -> Iterator[str]:
    """Every line, without its ending."""
    for number, line in enumerate(pieces_of(source, codec_of(source, encoding)), 1):
        if len(line) == MAX_LINE_LENGTH:
            raise CorpusError(f"{source.name}:{number}: the line is past the limit of {MAX_LINE_LENGTH:,} characters")
        yield line.rstrip("\r\n").removeprefix("\ufeff")
