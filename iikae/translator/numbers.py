"""Finds the numbers of a sentence that its translation has lost or changed."""

import re

from iikae.language import load_language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.language.codes import is_spaced
from iikae.language.grammar import grammar_of, spelt_numbers
from iikae.language.placeholders import PLACEHOLDER
from iikae.translator.engine import Task

_LARGEST_SPELT = 20  # In a language whose number words are not known, this much may be written in words.
_LARGEST_KNOWN = 100  # Of the numbers in words that other languages' lists hold.
_ALSO_WORDS = {0, 1, 2}  # "No", "a" and "both" say these with no numeral.
_HAN_NUMERAL = re.compile("[二三四五六七八九十百千万億亿]")
_IN_MYRIADS = re.compile(r"(?:[\d.,]+[百千万億亿兆]+)+[\d,]*")
_GROUPING = re.compile(r"(?<=\d)[,.，、' \u00a0\u202f](?=\d{3}(?!\d))")
_DIGITS = re.compile(r"\d{1,18}")
# What may be put with no number, or with another: a month, a date, an hour, a year of an era.
_CALENDAR = re.compile(r"\d+(?=[月時时월]| ?[ap]\.?m\b)|\d+[/:]\d+|(?<=令和|平成|昭和)\d+", re.IGNORECASE)


def lost_numbers(source: str, translation: str, task: Task) -> list[str]:
    ours = _said(source, task.source)
    if not ours or not (lost := ours - (theirs := _numbers(translation))):
        return []
    if _IN_MYRIADS.search(translation) and not _HAN_NUMERAL.search(source):
        return []  # "26 million" is 2600万.
    spelt = spelt_numbers(translation, task.target or "und")
    kept, run = theirs | (spelt or set()), "".join(_DIGITS.findall(translation))
    lost -= kept | {hour + half_day for hour in kept if hour <= 24 for half_day in (12, -12)}
    lost = {number for number in lost if number < 100 or str(number) not in run}  # Digits may be grouped anew.
    if lost and all(number in ours or number - 12 in ours for number in theirs):
        # No other number stands in its place, so it may only be written in another way.
        lost -= _numbers(" ".join(_CALENDAR.findall(source))) | _ALSO_WORDS
        lost = {number for number in lost if spelt is not None or number > _LARGEST_SPELT}
    return [f"the number {number} is lost" for number in sorted(lost)]


def _said(text: str, code: str | None) -> set[int]:
    """The numbers that a text surely has, in digits or in words."""
    if code and is_spaced(code):
        values = [each.value for each in grammar_of(code).numbers(text) if each.style == "words"]
        return _numbers(text) | {int(each) for each in values if each.isdecimal() and 1 < int(each) <= _LARGEST_KNOWN}
    if not _HAN_NUMERAL.search(text):
        return _numbers(text)
    # Only an analysis tells 三枚 from 十分, and gives the value of 3万.
    slots = load_language(code).analyze(text).slots if code and len(text) <= MAX_SENTENCE_LENGTH else []
    said = {int(slot.value) for slot in slots if slot.kind == "number" and slot.value.isdecimal()} - {0, 1}
    return said | _numbers(_IN_MYRIADS.sub(" ", text))


def _numbers(text: str) -> set[int]:
    """Those in digits, of any script."""
    if not _DIGITS.search(text):
        return set()
    return set(map(int, _DIGITS.findall(_GROUPING.sub("", PLACEHOLDER.sub(" ", text))))) - {0}
