"""Any language. Digits can change, where no other word has to."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from iikae.language.codes import normalise, primary
from iikae.language.sentence import Word
from iikae.language.wordlists import WordLists

NUMBER_START = r"(?<![\dA-Za-z])(?<!\d[.,:])"
NUMBER_END = r"(?![.,:]?\d)"

_DIGITS = re.compile(rf"{NUMBER_START}\d+(?:[.,]\d+)*{NUMBER_END}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_CLOCK = re.compile(rf"{NUMBER_START}(?P<hour>\d\d?)(?P<mark>[:.h])(?P<minute>[0-5]\d){NUMBER_END}")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_NARROW = {wide: narrow for narrow, wide in _FULL_WIDTH.items()}
_SUFFIX = re.compile(r"[-'’]?[^\W\d]")


def word_classes(name: str) -> dict[str, list[str]]:
    classes: dict[str, list[str]] = {}
    for label, words in WordLists(Path(__file__).with_name("data")).rows(name):
        classes.setdefault(label, []).extend(words.split())
    return classes


_TRAITS = word_classes("languages")


class Patch(NamedTuple):
    start: int
    end: int
    text: str


class Mention(NamedTuple):
    """A number in a text."""

    start: int
    end: int
    value: str  # In plain digits, like `Word.number`.
    style: str = "digits"


class Time(NamedTuple):
    hour: int
    minute: int
    settled: bool  # False where it may as well be twelve hours later.

    @classmethod
    def of(cls, value: str) -> "Time | None":
        """From a slot's value, such as "19:30" or "7:30?"."""
        found = re.fullmatch(r"(\d\d?):(\d\d)(\?)?", value)
        return cls(int(found[1]), int(found[2]), not found[3]) if found and int(found[1]) < 24 else None

    def may_be(self, other: "Time") -> bool:
        hours = 24 if self.settled and other.settled else 12
        return self.minute == other.minute and self.hour % hours == other.hour % hours

    @property
    def period(self) -> int | None:
        """Times with one period are in the same part of the day, whatever a language calls it."""
        return sum(self.hour >= edge for edge in (5, 10, 12, 13, 17, 18, 22)) if self.settled else None


class Clock(NamedTuple):
    """A time of day in a text."""

    start: int
    end: int
    time: Time
    sure: bool = True  # False for a bare number that may be something else.


class Grammar:
    """A method that rewrites gives None unless its result is certain to be well formed."""

    # Words for a part of the day. None where they are not known, so that any text may hold one.
    day_parts: ClassVar[re.Pattern[str] | None] = None
    classes: ClassVar[Mapping[str, list[str]]] = {}  # With the names of days and months, if those never inflect.
    knows_nouns: ClassVar[bool] = False  # Whether `words` and `place` are written for this language.

    def __init__(self, code: str) -> None:
        self.code = code
        names = (normalise(code), primary(code))
        self._traits = {trait for trait, codes in _TRAITS.items() if any(name in codes for name in names)}
        self._point = "." if "decimal-point" in self._traits else "," if "decimal-comma" in self._traits else ""
        # Many languages put a space between thousands, which may as well be left out.
        self._group = {".": "," * (primary(code) != "de"), ",": "." * ("thousands-point" in self._traits)}.get(
            self._point, ""
        )

    def numbers(self, text: str) -> list[Mention]:
        return [Mention(*found.span(), self._read(found[0])[0]) for found in _DIGITS.finditer(text)]

    def spelt_numbers(self, text: str) -> set[int] | None:
        return None

    def renumber(self, text: str, old: Mention, value: str, counts: bool) -> list[Patch] | None:
        """`counts` is false for an ordinal or a day of the month, with which nothing agrees."""
        # A suffix may follow the sound of the number, as in Turkish, and an ordinal's ending may follow its value.
        if _SUFFIX.match(text, old.end) or not self.agree_alike(old.value, value):
            return None
        digits = self.in_digits(value, text[old.start : old.end])
        return [Patch(old.start, old.end, digits)] if digits else None

    def agree_alike(self, first: str, second: str) -> bool:
        """Whether nouns and verbs take the same form with both numbers."""
        if "no-plural" in self._traits:
            return True
        if "one-plural" in self._traits:
            return min(float(first), float(second)) >= 2
        # Every plural rule goes by the last two digits of a whole number, once that is above one.
        return (
            first.isdecimal() and first[-2:].zfill(2) == second[-2:].zfill(2) and min(float(first), float(second)) > 2
        )

    def in_digits(self, value: str, model: str) -> str | None:
        """With the marks of the model, which is the number that it replaces, or else with the language's own."""
        whole, _, fraction = value.partition(".")
        _, point, group = self._read(model)
        point = point or ({".": ",", ",": "."}.get(group, self._point))
        if fraction and not point:
            return None
        # A year, a room number or a postcode has no marks.
        is_long = len(whole) > 4 and not (model.isdecimal() and len(model) > 4)
        if (group := group or (self._group if is_long and point == self._point else "")) and whole[0] != "0":
            whole = f"{int(whole):,}".replace(",", group)
        written = whole + point + fraction if fraction else whole
        return written.translate(_FULL_WIDTH) if "０" <= model[0] <= "９" else written

    def clocks(self, text: str) -> Iterator[Clock]:
        for found in _CLOCK.finditer(text):
            yield Clock(*found.span(), read_time(int(found["hour"]), int(found["minute"])))

    def retime(self, text: str, old: Clock, time: Time) -> list[Patch] | None:
        found = _CLOCK.match(text, old.start)
        # Spanish has "a la 1:30" but "a las 2:30". A clock of twelve hours has words that are not known here.
        on_this_clock = (old.time.hour > 12) == (time.hour > 12)
        if not found or _SUFFIX.match(text, old.end) or not on_this_clock or 1 in (old.time.hour, time.hour):
            return None
        return [Patch(old.start, old.end, f"{time.hour}{found['mark']}{time.minute:02}")]

    @cached_property
    def calendar(self) -> dict[tuple[str, int], str]:
        """The names of days and months, under keys that are the same in every language."""
        kinds = ("month", "weekday", "day")
        return {(kind, at): name for kind in kinds for at, name in enumerate(self.classes.get(kind, ()), 1)}

    @cached_property
    def calendar_keys(self) -> dict[str, tuple[str, int]]:
        return {name.lower(): key for key, name in self.calendar.items()}

    def find_day(self, text: str, key: tuple[str, int]) -> tuple[int, int] | None:
        """Where the text names that day or month, if it does so once."""
        name = self.calendar[key]
        pattern = rf"(?<![\dA-Za-z])(?:{name}|^{name.capitalize()})(?![A-Za-z'’])"
        spans = [found.span() for found in re.finditer(pattern, text.translate(_NARROW))]
        return spans[0] if len(spans) == 1 else None

    def counts_alike(self, first: Word, second: Word) -> bool:
        """Whether two numbers have one unit, or are both ordinals."""
        if self.is_ordinal(first) or self.is_ordinal(second):
            return self.is_ordinal(first) == self.is_ordinal(second)
        return first.form.replace(first.number or "", "#", 1) == second.form.replace(second.number or "", "#", 1)

    def is_ordinal(self, word: Word) -> bool:
        """For one whose form changes with its value, as "2nd" does."""
        return False

    def may_be_translated(self, name: str) -> bool:
        """Whether another language may have its own word for a name, or it is no more than a word with a capital."""
        return True

    def is_common_word(self, text: str) -> bool:
        """Whether it has a capital only where it opens a sentence."""
        return False

    def is_pronoun(self, form: str) -> bool:
        """Or another content word that translations add and drop freely."""
        return form in self.classes.get("pronouns", ())

    def person_of(self, word: Word) -> str | None:
        """The English subject pronoun that says the same, for a pronoun that is the same in every case."""
        return next(
            (name[7:] for name, forms in self.classes.items() if name[:7] == "person-" and word.form in forms), None
        )

    def change_person(self, text: str, old: str, new: str) -> list[Patch] | None:
        return None

    def words(self, text: str) -> list[Word]:
        """Content words are those that could be the translation of a noun, a verb or an adjective."""
        return []

    def place(self, text: str, words: list[Word], first: int, end: int) -> Hashable | None:
        """The kind of place of the noun in `words[first:end]`. A noun seen in one kind fits any place of that kind."""
        return None

    def is_usual(self, place: Hashable, seen: list[Hashable]) -> bool:
        """Whether a noun that was seen in these places stands freely in that one, and not only in an idiom."""
        return True

    def may_follow_noun(self, terms: Sequence[str]) -> bool:
        return True

    def names_a_third_person(self, words: list[Word]) -> bool:
        return any(word.surface.lower() in self.classes.get("third-person", ()) for word in words)

    def implies_owner(self, text: str, start: int) -> bool:
        """Whether the words before this place say whose the noun is, in a way that only some nouns imply."""
        return False

    def mentions_in_passing(self, text: str, start: int) -> bool:
        """Whether the name at this place is one that no word of any translation would agree with."""
        return False

    def shows_gender(self, text: str, start: int, end: int) -> bool:
        """Whether another word may show the gender of the person who is named at this place."""
        return "no-gender" not in self._traits and any(map(str.isalpha, text[:start] + text[end:]))

    def takes_any_name(self, text: str, start: int) -> bool:
        """Whether nothing before this place agrees with the name in it."""
        before = text[:start].split()
        return not before or not before[-1].isalpha() or len(before[-1]) > 3

    def refers_back(self, text: str, end: int) -> bool:
        """Whether a word after this place may have to agree with the noun in it."""
        return False

    def reword(self, text: str, start: int, end: int, wording: str) -> list[Patch]:
        """Puts the wording in, with a capital where it opens a sentence."""
        if not text[start].islower() and opens_sentence(text, start) and wording.split()[0].islower():
            wording = wording[0].upper() + wording[1:]
        return [Patch(start, end, wording)]

    def _read(self, written: str) -> tuple[str, str, str]:
        """A number's value, and the point and the mark between thousands that it shows."""
        written = unicodedata.normalize("NFKC", written)
        if (grouped := _GROUPED.fullmatch(written)) and (grouped[1] != self._point or len(written) > 7):
            return written.replace(grouped[1], ""), "", grouped[1]
        if not (parts := re.fullmatch(r"([\d.,]+)([.,])(\d+)", written)):
            return written, "", ""
        whole, point, fraction = parts.groups()
        group = grouped[1] if (grouped := _GROUPED.fullmatch(whole)) and grouped[1] != point else ""
        return plain(f"{whole.replace(group, '')}.{fraction}"), point, group


def patched(text: str, patches: Iterable[Patch]) -> str | None:
    """None if two of them fall on the same words."""
    pieces, done = [], 0
    for start, end, wording in sorted(set(patches)):
        if start < done:
            return None
        pieces += [text[done:start], wording]
        done = end
    return "".join(pieces) + text[done:]


def plain(value: str) -> str:
    return value.rstrip("0").rstrip(".") if "." in value else value


def read_time(hour: int, minute: int, half: str = "") -> Time:
    """`half` is "am", "pm" or nothing."""
    if half and hour <= 12:
        return Time(hour % 12 + 12 * (half == "pm"), minute, True)
    return Time(hour, minute, not 0 < hour <= 12)


def opens_sentence(text: str, start: int) -> bool:
    return text[:start].rstrip(" \"'“„«(¿¡")[-1:] in ("", ".", "?", "!", "\n")


def end_of(word: Word) -> int:
    return word.start + len(word.surface)
