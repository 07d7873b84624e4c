"""The numbers, times, names, placeholders and noun phrases of a sentence, and its frames with those masked.

There is no parser. Each token has a one-letter shape (see vocabulary.py), and patterns run over a sentence's shapes.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from iikae.language.english.vocabulary import Token, token
from iikae.language.frames import Gap, masked_forms
from iikae.language.line import Line
from iikae.language.sentence import Slot

_SLOT = re.compile(
    r"""(?P<date> M h?[no1] | h?o f?M | h?o f x m | (?<!x)W(?!x) )
      | (?P<day> T | xW | Wxk )
      | (?P<time> (?:t|(?<=@)[1n])ihD | Dt | t )
      | (?P<name> N (?: (?:fh?|g)?N | n(?![wNa]) )* | M )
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
_PHRASE = re.compile(rf"[dhx]{_NOUNS}|(?<=[vpif@]){_NOUNS}|(?<=2)N[wN]*|(?<![^.]){_NOUNS}(?=b)|[n1]{_NOUNS}")
_AFTERNOON = frozenset({"afternoon", "evening"})


def slots_of(text: str, line: Line) -> list[Slot]:
    tokens, spans = list(map(token, line.symbols)), line.spans or []
    shapes = "".join([word.shape for word in tokens])
    simple = list(_SLOT.finditer(shapes))
    slots = []
    for found in [*simple, *_phrases(shapes, simple)]:
        words, start, end = tokens[found.start() : found.end()], spans[found.start()][0], spans[found.end() - 1][1]
        kind = _KINDS[found.lastgroup] if found.lastgroup else "phrase"
        slots.append(Slot(kind, text[start:end], start, end, _value(found.lastgroup, words)))
    return sorted(slots, key=lambda slot: (slot.start, -slot.end, slot.kind != "phrase"))


def frames_of(symbols: Sequence[str]) -> list[str]:
    shapes = "".join([word.shape for word in map(token, symbols)])
    simple = list(_SLOT.finditer(shapes))
    gaps = [Gap(_mask(found, symbols), *found.span()) for found in simple]
    gaps += [Gap("phrase", *found.span()) for found in reversed(_phrases(shapes, simple))]
    return [" ".join(form).lower() for form in masked_forms(symbols, gaps)] if gaps else []


def _mask(found: re.Match[str], symbols: Sequence[str]) -> str:
    if found.lastgroup != "number":
        return found.lastgroup or ""
    # An amount keeps its unit, and an ordinal stands only for another.
    return "ordinal" if found[0] == "o" else symbols[found.start()].partition("_")[2] or "number"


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
    return " ".join(word.lemma if word.form[0] == "=" else word.form.lower() for word in words)


def _date_parts(words: Sequence[Token]) -> Iterator[str]:
    return (word.number or word.form.lower() for word in words if word.shape not in "hf")


def _time_of_day(words: Sequence[Token]) -> str:
    clock, _, half = next(word.form for word in words if word.number).partition("_")
    hours, _, minutes = clock.partition(":")
    hour, said = int(hours), {word.form for word in words}
    if not half and hour < 12:
        half = "am" if "morning" in said else "pm" if said & _AFTERNOON else ""
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    return f"{hour}:{minutes or '00'}" + ("" if half or not 0 < hour <= 12 else "?")
