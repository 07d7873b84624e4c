"""Where a command's sentences come from."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from queue import Empty, SimpleQueue

from iikae.errors import UsageError
from iikae.indexer.readers import read_lines

_PAUSE_SECONDS = 0.002
_READ_AHEAD = 5000


def sentences_from(sentences: Sequence[str] | None, input: str | None, encoding: str | None = None) -> Iterator[str]:
    """The arguments, or the lines of `--input`, or else those of a pipe."""
    if sentences and input is not None:
        raise UsageError("give sentences or --input, not both")
    if sentences:
        return iter(sentences)
    if input is None and sys.stdin.isatty():
        raise UsageError("give a sentence, or --input FILE (- is standard input)")
    return read_lines("-" if input is None else input, encoding)


def bursts_from(
    sentences: Sequence[str] | None, input: str | None, encoding: str | None = None
) -> Iterator[Iterator[str]]:
    """The same, cut wherever a pipe pauses, so that a program that waits for each answer gets it."""
    lines = sentences_from(sentences, input, encoding)
    if sentences or (input not in (None, "-") and os.path.isfile(input or "")):
        yield lines
        return
    arrived: SimpleQueue[str | Exception | None] = SimpleQueue()
    threading.Thread(target=_read_ahead, args=(lines, arrived, sys.stdin), daemon=True).start()
    while isinstance(first := arrived.get(), str):
        yield chain([first], _until_pause(arrived))
    if first is not None:
        raise first


def _read_ahead(lines: Iterator[str], arrived: "SimpleQueue[str | Exception | None]", stdin: object) -> None:
    """Holds on to `stdin`, which Python would otherwise close at exit, and abort since this thread has its lock."""
    try:
        for line in lines:
            arrived.put(line)
            while arrived.qsize() > _READ_AHEAD:
                time.sleep(0.02)
        arrived.put(None)
    except Exception as error:
        arrived.put(error)


def _until_pause(arrived: "SimpleQueue[str | Exception | None]") -> Iterator[str]:
    try:
        while isinstance(line := arrived.get(timeout=_PAUSE_SECONDS), str):
            yield line
    except Empty:
        return
    arrived.put(line)
