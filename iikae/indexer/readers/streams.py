"""Opens a file or standard input, gzipped or not, as bytes or as lines."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import inf
from typing import Any, NamedTuple

from iikae.errors import CorpusError, UsageError

MAX_LINE_LENGTH = 32_000_000
MAX_EXPANSION = 200  # Real corpora pack to between a third and a fiftieth.
FREE_EXPANSION = 32 << 20  # Up to this many bytes, any ratio is allowed.

_SAMPLE_BYTES = 1 << 18
# Windows-1252 is here because its "it’s" is also valid Shift_JIS, and would silently become "it痴".
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
_TOO_UNTIDY = 0.5
_KEEP_BAD_BYTES = "iikae.surrogates"


def _as_surrogates(error: Any) -> tuple[str, int]:
    """Like surrogateescape, which refuses the low bytes of UTF-16. Analysis then refuses that line alone."""
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(_KEEP_BAD_BYTES, _as_surrogates)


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
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise CorpusError(f"{self._name}: the gzip data is cut off or damaged ({error})") from error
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
        raw = _Counted(name, file, live)
        stream = io.BufferedReader(raw, _SAMPLE_BYTES)
        if stream.peek().startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(_Counted(name, gzip.GzipFile(fileobj=stream), False, raw), _SAMPLE_BYTES)
        yield Source(name, stream)


def codec_of(source: Source, encoding: str | None) -> str:
    if encoding is None:
        from charset_normalizer import from_bytes

        sample = source.stream.peek()
        if len(sample) >= 4096:  # It may end inside a character; an even length at a line's end never does.
            end = max(sample.rfind(b"\n"), sample.rfind(b"\r"))
            sample = sample[: end + end % 2] or sample
        readings = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
        # The library ranks by tidiness, but speech is untidy: valid UTF-8 always wins.
        best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
        return best.encoding if best and best.chaos < _TOO_UNTIDY else "utf_8"
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp932 or euc-jp") from None
    # What Windows calls Shift_JIS has ① and 髙, which Python's codec of that name lacks.
    return "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding


def text_of(source: Source, encoding: str | None) -> io.TextIOWrapper:
    # A stray CR inside a line must not split it, or aligned files and batch output would shift.
    sample = source.stream.peek()
    newline = "\r" if b"\r" in sample and b"\n" not in sample else "\n"
    return io.TextIOWrapper(source.stream, codec_of(source, encoding), _KEEP_BAD_BYTES, newline)


def lines_of(source: Source, encoding: str | None, whole: bool = False) -> Iterator[str]:
    """Every line, without its ending. With `whole`, a file that stops inside a character is an error."""
    number, line = 0, ""
    try:
        for number, line in enumerate(iter(partial(text_of(source, encoding).readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                raise CorpusError(
                    f"{source.name}:{number}: the line is past the limit of {MAX_LINE_LENGTH:,} characters"
                )
            yield line.rstrip("\r\n").removeprefix("\ufeff")
    except UnicodeError as error:
        raise CorpusError(f"{source.name}:{number + 1}: {error}; name another --encoding") from error
    if whole and "\udc80" <= line[-1:] <= "\udcff":
        raise CorpusError(f"{source.name}:{number}: the file is cut off inside a character, or needs an --encoding")
