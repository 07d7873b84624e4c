"""Finds the numbers in a translation by value, and writes others in the same style."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

Style = Literal["digits", "words", "ordinal digits", "ordinal words", "times", "month", "han"]


def _numbered(names: str, first: int = 0, step: int = 1) -> dict[str, int]:
    return {name: first + step * place for place, name in enumerate(names.split())}


_CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_TIMES = _numbered("once twice", 1)
_MONTHS = _numbered("January February March April May June July August September October November December", 1)
_HAN_DIGITS = _numbered("零 一 二 三 四 五 六 七 八 九") | {"〇": 0, "两": 2, "兩": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_LARGEST_SPELT = 20

_WRITTEN = re.compile(r"(?<![\dA-Za-z])(?<!\d[.,])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?![.,]?\d)(st|nd|rd|th)?")
_NUMBER_WORD = "|".join(sorted([*_CARDINALS, *_ORDINALS, *_SCALES], key=len, reverse=True))
_SPELT = re.compile(
    rf"\b(?:(?:a|\d+(?:\.\d+)?) (?={'|'.join(_SCALES)}))?(?:{_NUMBER_WORD})\b"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )(?:{_NUMBER_WORD})\b)*",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"\b(?:[Oo]nce|[Tt]wice|{'|'.join(_MONTHS)})\b(?<!^May)")
_HAN = re.compile(f"[\\d{''.join([*_HAN_DIGITS, *_HAN_SCALES])}]+")


class Mention(NamedTuple):
    start: int
    end: int
    value: str  # In plain digits, like `Word.number`.
    style: Style


def written_mentions(text: str) -> Iterator[Mention]:
    for found in _WRITTEN.finditer(text):
        if text[found.end() : found.end() + 1] not in _HAN_SCALES:
            value = _plain(Decimal(found[1].replace(",", "") + (found[2] or "")))
            yield Mention(*found.span(), value, "ordinal digits" if found[3] else "digits")


def english_mentions(text: str) -> list[Mention]:
    spelt = [mention for found in _SPELT.finditer(text) if (mention := _spelt_mention(found))]
    taken = {mention.start for mention in spelt}
    named = [
        Mention(*found.span(), str(_MONTHS[name]), "month")
        if (name := found[0]) in _MONTHS
        else Mention(*found.span(), str(_TIMES[name.lower()]), "times")
        for found in _NAMED.finditer(text)
    ]
    return [*(mention for mention in written_mentions(text) if mention.start not in taken), *spelt, *named]


def han_mentions(text: str) -> Iterator[Mention]:
    for found in _HAN.finditer(text):
        if not found[0].isdecimal():
            total = section = digits = 0
            for character in found[0]:
                if (scale := _HAN_SCALES.get(character)) is None:
                    digits = 10 * digits + (int(character) if character.isdecimal() else _HAN_DIGITS[character])
                elif scale < 10**4:
                    section, digits = section + (digits or 1) * scale, 0
                else:
                    total, section, digits = total + (section + digits or 1) * scale, 0, 0
            yield Mention(*found.span(), str(total + section + digits), "han")


def in_digits(value: str, like: Mention, text: str) -> str:
    whole, point, fraction = value.partition(".")
    if not whole.isdecimal() or whole.startswith("0"):
        return value
    if text[like.start - 1 : like.start] == ":":
        return value.zfill(2)
    old = text[like.start : like.end]
    # A year or a room number has four digits and no comma.
    if "," in old or (len(whole) > 4 and like.style != "han" and not (old.isdecimal() and len(old) > 4)):
        whole = f"{Decimal(whole):,}"
    return whole + point + fraction


def in_english(value: str, like: Mention, text: str) -> str | None:
    """None if that style has no such number, as with a thirteenth month."""
    whole = int(value) if value.isdecimal() and len(value) < 20 else None
    if like.style == "month":
        return _name(_MONTHS, whole)
    if like.style.startswith("ordinal"):
        if whole is None:
            return None
        ending = "th" if whole % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(whole % 10, "th")
        return (like.style == "ordinal words" and _name(_ORDINALS, whole)) or f"{whole}{ending}"
    spelt = like.style != "digits" and whole is not None and whole <= _LARGEST_SPELT and _name(_CARDINALS, whole)
    written = spelt or in_digits(value, like, text)
    return (_name(_TIMES, whole) or f"{written} times") if like.style == "times" else written


def _spelt_mention(found: re.Match[str]) -> Mention | None:
    """None for a run that is not one number, such as the time "two thirty"."""
    words = [word for word in re.split("[ -]", found[0].lower()) if word != "and"]
    total, section, room = Decimal(0), Decimal(0), 100
    for word in words:
        if word in _SCALES:
            section, room = (section or 1) * Decimal(_SCALES[word]), 100
            if _SCALES[word] > 100:
                total, section = total + section, Decimal(0)
        elif word[0].isdecimal():
            section = Decimal(word)
        elif word != "a":
            value = _CARDINALS.get(word, _ORDINALS.get(word, 0))
            if value >= room:
                return None
            section, room = section + value, 10 if value >= 20 else 0
    return Mention(*found.span(), _plain(total + section), "ordinal words" if words[-1] in _ORDINALS else "words")


def _name(names: dict[str, int], value: int | None) -> str | None:
    return next((name for name, its_value in names.items() if its_value == value), None)


def _plain(value: Decimal) -> str:
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
