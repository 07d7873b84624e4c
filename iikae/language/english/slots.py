"""The numbers, times, names, placeholders and noun phrases of a sentence, and its frames with those masked.

There is no parser. Each token has a one-letter shape (see vocabulary.py), and patterns run over a sentence's shapes.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from iikae.language.base import Slot
from iikae.language.english.vocabulary import Token

MOST_PHRASES = 3

_SLOT = re.compile(
    r"""(?P<date> M h?[no1] | h?o f?M | h?o f x m | (?<!x)W(?!x) )
      | (?P<day> T | xW | Wxk )
      | (?P<time> [t1n]ihD | Dt | t )
      | (?P<name> N (?: (?:fh?|g|&)?N | n(?![wNa]) )* | M )
      | (?P<placeholder> P )
      | (?P<number> [nou] )""",
    re.VERBOSE,
)
_KINDS: dict[str | None, Literal["number", "time", "name", "placeholder"]] = {
    "date": "time",
    "day": "time",
    "time": "time",
    "name": "name",
    "placeholder": "placeholder",
    "number": "number",
}
_NOUNS = r"(?:[wNnoua1P]|(?<=[wN])g)*[wNP]"
_PHRASE = re.compile(rf"[dhx]{_NOUNS}|(?<=[vpif]){_NOUNS}|(?<=2)N[wN]*|^{_NOUNS}(?=b)|[n1]{_NOUNS}")
_AFTERNOON = frozenset({"afternoon", "evening"})


def slots_of(text: str, tokens: Sequence[Token], spans: Sequence[tuple[int, int]]) -> list[Slot]:
    shapes = "".join([word.shape for word in tokens])
    simple = list(_SLOT.finditer(shapes))
    slots = []
    for found in [*simple, *_phrases(shapes, simple)]:
        words, start, end = tokens[found.start() : found.end()], spans[found.start()][0], spans[found.end() - 1][1]
        kind = _KINDS[found.lastgroup] if found.lastgroup else "phrase"
        slots.append(Slot(kind, text[start:end], start, end, _value(found.lastgroup, words)))
    return sorted(slots, key=lambda slot: (slot.start, -slot.end, slot.kind != "phrase"))


def frames_of(words: Sequence[Token]) -> list[str]:
    shapes = "".join([word.shape for word in words])
    forms = [word.key for word in words]
    simple = list(_SLOT.finditer(shapes))
    for found in simple:
        start, end = found.span()
        # An amount keeps its unit, and an ordinal stands only for another.
        unit = shapes[start] + forms[start].partition("_")[2] if found.lastgroup == "number" else ""
        forms[start:end] = [f"<{found.lastgroup}{unit}>", *[""] * (end - start - 1)]
    frames = [" ".join(filter(None, forms))] if simple else []
    for found in _phrases(shapes, simple)[-MOST_PHRASES:]:
        start, end = found.span()
        frames.append(" ".join(filter(None, [*forms[:start], "<phrase>", *forms[end:]])))
    return frames


def _phrases(shapes: str, simple: Sequence[re.Match[str]]) -> list[re.Match[str]]:
    """Those that cut no other slot in two, and leave some wording around them."""
    return [
        found
        for found in _PHRASE.finditer(shapes)
        if (shapes[: found.start()] + shapes[found.end() :]).strip(".")
        and not any(other.start() < edge < other.end() for other in simple for edge in found.span())
    ]


def _value(kind: str | None, words: Sequence[Token]) -> str:
    if kind == "number":
        return words[0].number or ""
    if kind == "time":
        return _time_of_day(words)
    if kind == "date":
        return " ".join(sorted(_date_parts(words)))
    return " ".join(word.written if kind == "placeholder" else word.key for word in words)


def _date_parts(words: Sequence[Token]) -> Iterator[str]:
    return (word.number or word.key for word in words if word.shape not in "hf")


def _time_of_day(words: Sequence[Token]) -> str:
    clock, _, half = next(word.key for word in words if word.number).partition("_")
    hours, _, minutes = clock.partition(":")
    hour, said = int(hours), {word.key for word in words}
    if not half and hour < 12:
        half = "am" if "morning" in said else "pm" if said & _AFTERNOON else ""
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    return f"{hour}:{minutes or '00'}" + ("" if half or not 0 < hour <= 12 else "?")
