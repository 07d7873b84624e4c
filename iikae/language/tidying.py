"""Edits a text where its rules found noise or missed a mark, and leaves the rest as it was typed."""

import re
from collections.abc import Iterable

from iikae.language.joining import COMMAS
from iikae.language.line import Span

_COMMAS = "".join(COMMAS)
_SPACES = " \t\u00a0\u202f\u3000"
_CLOSING = f"{_COMMAS}.?!;:。？！)]）」"
_FIRST_WORD = re.compile(r"""[\s"'“‘„«(¿¡]*([^\W\d_]+)(?![\w@/\\]|[.:]\S)""")


def edited(text: str, noise: Iterable[Span], changes: Iterable[tuple[Span, str]] = ()) -> str:
    """Without the noise, and with each change's text in place of its span. An empty span inserts."""
    result, done, cut = "", 0, False
    for (start, end), new in [*sorted([*((span, "") for span in noise), *changes]), ((len(text), len(text)), "")]:
        for piece in (text[done:start], new):
            if piece:
                result = _mended(result, piece) if cut else result + piece
                cut = cut and not piece.strip(_COMMAS + _SPACES)
        cut = cut or (not new and end > start)
        done = max(done, end)
    return result.rstrip(_COMMAS + _SPACES) if cut else result


def _mended(before: str, after: str) -> str:
    """Joins what stood on either side of a cut, with no doubled space or stranded comma."""
    if not before:
        return after.lstrip(_COMMAS + _SPACES)
    if before.rstrip().endswith(tuple(".?!。？！")) and after.lstrip().startswith(tuple(_COMMAS)):
        after = after.lstrip()[1:]
    if after.lstrip().startswith(tuple(_CLOSING)):
        return before.rstrip(_COMMAS + _SPACES) + after.lstrip()
    return before + after.lstrip(_SPACES) if before[-1] in _SPACES else before + after


def capitalized(sentence: str) -> str:
    """Unless it opens with a word such as "iPhone", a code or an address."""
    found = _FIRST_WORD.match(sentence)
    if not found or not found[1].islower():
        return sentence
    start = found.start(1)
    return sentence[:start] + sentence[start].title() + sentence[start + 1 :]
