"""A document is its text as it was written, the segments to translate in it, and the edits that put them back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from iikae.documents.inline import Fill, Inline

Languages = tuple[str | None, str | None]  # From and into, as far as the file says.


class Segment(NamedTuple):
    inline: Inline
    line: int
    context: str = ""
    kept: bool = False  # It is translated already, or locked.
    target: str | None = None  # Where it may differ from the document's.
    can_finish: bool = True  # Whether the same text from the store needs no review.
    sense: str = ""  # A context that tells meanings apart, as msgctxt does and a resource's name does not.


class Document(Protocol):
    languages: Languages

    def segments(self, target: str | None) -> list[Segment]:
        """In the order of the file. The target language decides how many plural forms there are."""

    def filled(self, fills: Sequence[Fill | None], target: str | None) -> bytes:
        """The file again, given a fill or None for each of the segments."""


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


def line_ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :] or "\n"


def fits(text: str, codec: str) -> bool:
    return text.encode(codec, "replace").decode(codec) == text
