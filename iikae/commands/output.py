"""Results go to standard output; progress and warnings go to standard error."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

MARKS = "[]"  # Around the words that differ.

_kept: list[TextIO] = []  # The real standard output, while `results_only` holds.
_encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# What UTF-8 cannot carry, and what some readers take for the end of a line.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# What would move the cursor, command the terminal or reorder the line.
_UNSAFE_ON_SCREEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def use_utf8() -> None:
    """Whatever the locale. Bytes that could not be decoded on the way in go out as they came."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


@contextmanager
def results_only() -> Iterator[None]:
    """Send what a user's engine prints, as model loaders do, to standard error."""
    _kept.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _kept.pop()


def _results() -> TextIO:
    return _kept[0] if _kept else sys.stdout


def print_line(text: str) -> None:
    try:
        _results().write(text + "\n")
    except UnicodeEncodeError:  # Half of a UTF-16 pair.
        _results().write(text.encode("utf-8", "backslashreplace").decode() + "\n")


def print_json(value: object) -> None:
    print_line(json_line(value))


def json_line(value: object) -> str:
    line = _encode_json(value)
    return line if line.isprintable() else _UNSAFE_IN_JSON.sub(_escaped, line)


def flush() -> None:
    _results().flush()


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    return _UNSAFE_ON_SCREEN.sub(_escaped, text)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned at a terminal, and tab-separated for a pipe. Empty `headers` print no header."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if not _results().isatty():
        _results().writelines("\t".join(row) + "\n" for row in [headers, *cells] if row)
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=bool(headers), header_style="dim", pad_edge=False)
    for header in headers or [""] * max(map(len, cells), default=0):
        table.add_column(Text(header), overflow="fold")
    for row in cells:
        texts = [Text(cell) for cell in row]
        for text in texts:
            text.highlight_regex(f"\\{MARKS[0]}.*?\\{MARKS[1]}", "bold yellow")
        table.add_row(*texts)
    Console(file=_results()).print(table)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each number of items done. Shows a bar only at a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    count = "{task.completed:,.0f}" + (f" of {total:,}" if total else "")
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn(count), TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.advance(task, done)


def _escaped(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"
