"""A document is its text as it was written, the segments to translate in it, and the edits that put them back."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(source: str, edits: Iterable[Edit]) -> str:
    """The source with these stretches replaced, and every other character as it was."""
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += source[done:start], text
        done = end
    return "".join(pieces) + source[done:]
