"""Carries over what needs no evidence: numbers, times of day, dates and persons, in the translation's own style."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from iikae.language import Language, Sentence, Slot, Word
from iikae.language.grammar import Grammar, grammar_of
from iikae.language.grammar.base import Patch, Time

_Found = TypeVar("_Found")

_VALUE = re.compile(r"\d{1,15}(?:\.\d{1,6})?")
_CENTS = re.compile(r"[.,]\d\d$")


class Values:
    """Those of one stored pair."""

    def __init__(self, stored: Sentence, translation: str, language: Language, target: Grammar) -> None:
        self._stored, self._translation = stored, translation
        self._language, self._source, self._target = language, grammar_of(language.code), target

    def clock(self, new: Slot, old: Slot) -> list[Patch] | None:
        time, before = Time.of(new.value), Time.of(old.value)
        if time is None or before is None:
            return None
        if not time.settled and self._source.day_parts and self._source.day_parts.search(new.text):
            return None  # 午前十二時 may be noon or midnight, but a bare twelve would say less.
        alike = [slot for slot in self._stored.slots if (other := Time.of(slot.value)) and other.may_be(before)]
        clock = only(clock for clock in self._target.clocks(self._translation) if clock.time.may_be(before))
        if clock is None or len(alike) != 1:
            return None
        # A word such as "evening" holds for the new time only if the input says it too, or the times are close.
        is_close = time.period is not None and time.period == before.period
        rest = self._translation[: clock.start] + self._translation[clock.end :]
        said = self._source.day_parts and self._source.day_parts.search(_without(self._stored.text, old))
        written = self._target.day_parts is None or self._target.day_parts.search(rest)
        if (written and not said and not is_close) or (
            said and not written and not (clock.time.settled and time.settled)
        ):
            return None
        return self._target.retime(self._translation, clock, time)

    def words(self, new: Slot, old: Slot) -> list[Patch] | None:
        """For slots that differ only in such words, and not in a unit."""
        ours, theirs = self._parts(new), self._parts(old)
        if not ours or len(ours) != len(theirs):
            return None
        patches = []
        for our, their in zip(ours, theirs, strict=True):
            if our.form == their.form:
                continue
            if self._calendar_key(their):
                found = self._calendar_word(our, their)
            elif self._source.person_of(their):
                found = self._person(our, their)
            else:
                found = self._number(our, their, old.kind != "time")
            if found is None:
                return None
            patches += found
        return patches or None

    def _parts(self, slot: Slot) -> list[Word]:
        """Numbers first, so that "May 3rd" lines up with "the 4th of June"."""
        words = self._language.analyze(slot.text).words
        if slot.kind == "time":
            said = [word for word in words if word.content or self._calendar_key(word)]
            return sorted(said, key=lambda word: word.number is None)
        # Out of its sentence, a number may read as something else.
        return [] if slot.kind == "number" and [word.number for word in words if word.number] != [slot.value] else words

    def _number(self, new: Word, old: Word, counts: bool) -> list[Patch] | None:
        if not (new.number and old.number and _VALUE.fullmatch(new.number)):
            return None
        if counts and not self._source.counts_alike(new, old):
            return None
        mention = only(mention for mention in self._target.numbers(self._translation) if mention.value == old.number)
        if mention is None or sum(word.number == old.number for word in self._stored.words) != 1:
            return None
        if any(
            clock.start <= mention.start < clock.end for clock in self._target.clocks(self._translation) if clock.sure
        ):
            return None
        value = new.number
        has_cents = _CENTS.search(self._translation[mention.start : mention.end]) or f"{value}0" in _narrow(new.surface)
        if has_cents and value[-2:-1] == ".":
            value += "0"
        return self._target.renumber(self._translation, mention, value, counts and not self._source.is_ordinal(old))

    def _calendar_word(self, new: Word, old: Word) -> list[Patch] | None:
        ours, theirs = self._calendar_key(new), self._calendar_key(old)
        if not ours or not theirs or ours[0] != theirs[0] or theirs not in self._target.calendar:
            return None
        # Yesterday has a tense of its own, which the source may not show.
        if ("day", 1) in (ours, theirs) or sum(word.form == old.form for word in self._stored.words) != 1:
            return None
        span = self._target.find_day(self._translation, theirs)
        return span and self._target.reword(self._translation, *span, self._target.calendar[ours])

    def _person(self, new: Word, old: Word) -> list[Patch] | None:
        ours, theirs = self._source.person_of(new), self._source.person_of(old)
        if not ours or not theirs or [self._source.person_of(word) for word in self._stored.words].count(theirs) != 1:
            return None
        return self._target.change_person(self._translation, theirs, ours)

    def _calendar_key(self, word: Word) -> tuple[str, int] | None:
        return self._source.calendar_keys.get(word.form.lower())


def only(found: Iterable[_Found]) -> _Found | None:
    listed = list(found)
    return listed[0] if len(listed) == 1 else None


def _without(text: str, slot: Slot) -> str:
    return f"{text[: slot.start]} {text[slot.end :]}"


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
