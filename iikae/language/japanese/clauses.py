"""A plain form as clauses: each predicate with the phrases before it. There is no parser, so nothing here is nested."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from iikae.language.japanese.symbols import PAUSE, STEM, STOP

_NOMINAL = "nsphluxyq"
_PREDICATE_MARKS = frozenset(
    ("する", "だ", "な", "なら", "だろう", "疑問", "確認", "かな", "かも", "である", "じゃない", "のか", STOP)
)
# A phrase that ends in one of these belongs to the next.
_LINKS = frozenset(("の", "と", "や", "か", "とか"))
_COUNTERS_OF_THINGS = frozenset("つ枚本杯冊台")


@dataclass(slots=True)
class Phrase:
    """A word or compound, and the grammar after it."""

    classes: str  # One letter for each word.
    words: list[str]
    tail: list[str] = field(default_factory=list)
    paused: bool = False

    @property
    def is_predicate(self) -> bool:
        return self.classes[-1] in "vaj" or not _PREDICATE_MARKS.isdisjoint(self.tail)

    @property
    def name(self) -> str:
        return "".join(self.words)


class Part(NamedTuple):
    """A phrase with its modifiers."""

    name: str  # All of it but the last phrase's tail.
    phrase: Phrase

    @property
    def role(self) -> str:
        return "".join(self.phrase.tail)


class Clause(NamedTuple):
    arguments: list[Part]
    predicate: Part


def clauses_of(phrases: list[Phrase], stands_alone: Callable[[Phrase, Phrase], bool]) -> list[Clause]:
    clauses: list[Clause] = []
    arguments: list[Part] = []
    modifiers = ""
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        if following and _modifies(phrase, following) and not stands_alone(phrase, following):
            modifiers += f"{phrase.name}{''.join(phrase.tail)} "
            continue
        part, modifiers = Part(modifiers + phrase.name, phrase), ""
        if phrase.is_predicate or following is None:
            clauses.append(Clause(arguments, part))
            arguments = []
        else:
            arguments.append(part)
    return clauses


def _modifies(phrase: Phrase, following: Phrase) -> bool:
    if phrase.is_predicate:
        is_adverbial = (phrase.classes[-1], phrase.tail) in (("a", [STEM]), ("j", ["に"]))
        return is_adverbial and not phrase.paused and (following.classes == "v" or "する" in following.tail)
    if not phrase.tail:
        return phrase.classes[-1] in "mdci"
    if phrase.tail == ["の"] and (following.classes[-1] in "vaj" or "する" in following.tail):
        return False
    return phrase.tail[-1] in _LINKS


def phrases_of(symbols: list[str]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for symbol, following in zip(symbols, [*symbols[1:], ""], strict=False):
        if symbol[1:2] == ":":
            letter, word = symbol[0], symbol[2:]
            if phrases and _continues(phrases[-1], letter, following):
                last = phrases[-1]
                last.words.append(" " + word if letter == last.classes[-1] == "q" else word)
                last.classes += letter
            else:
                phrases.append(Phrase(letter, [word]))
        elif not phrases:
            phrases.append(Phrase("y", [""], [symbol]))
        elif symbol == PAUSE:
            phrases[-1].paused = True
        else:
            phrases[-1].tail.append(symbol)
            phrases[-1].paused = False
    return phrases


def _continues(phrase: Phrase, letter: str, following: str) -> bool:
    """Whether a word of this class makes a compound with the phrase."""
    last = phrase.classes[-1]
    if phrase.paused or phrase.tail or following == "する":
        return False
    if following == "を" and letter in "ns" and "q" in phrase.classes and phrase.words[-1] in _COUNTERS_OF_THINGS:
        return False
    if last == "w" or letter in "ux":
        return True
    return last in "qy" if letter == "q" else last in _NOMINAL and letter in _NOMINAL
