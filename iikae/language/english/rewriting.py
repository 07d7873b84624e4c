"""Applies the rewrite rules in the data folder. docs/english.md gives their notation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from iikae.language.english.tokens import Line
from iikae.language.english.vocabulary import CACHE_SIZE, LISTS, Token, token

_PROBED = (-1, 0, 1)  # The places, counted from a phrase's start, whose tokens narrow down the rules to try.


class Slot(NamedTuple):
    place: int  # Counted from the start of the phrase, so negative in the context before it.
    tags: frozenset[str]
    negated: bool


class Rule(NamedTuple):
    slots: tuple[Slot, ...]
    length: int  # Of the phrase.
    replacement: tuple[str | tuple[int, bool], ...]  # A form, or a place in the phrase and whether to take its lemma.
    unless: frozenset[str]  # Tags that may stand nowhere else in the sentence.

    def matches(self, tokens: Sequence[Token], start: int) -> bool:
        if start + self.slots[0].place < 0 or start + self.slots[-1].place >= len(tokens):
            return False
        for place, tags, negated in self.slots:
            if tags.isdisjoint(tokens[start + place].tags) != negated:
                return False
        if not self.unless:
            return True
        return all(self.unless.isdisjoint(other.tags) for other in (*tokens[:start], *tokens[start + self.length :]))

    def output(self, tokens: Sequence[Token], start: int) -> Iterator[Token]:
        for part in self.replacement:
            if isinstance(part, str):
                yield token(part)
            else:
                yield token(tokens[start + part[0]].lemma) if part[1] else tokens[start + part[0]]


def _parse(pattern: str, replacement: str = "", unless: str = "") -> Iterator[Rule]:
    """One rule for each choice of the optional slots, the longest first."""
    before, phrase, after = (part.split() for part in pattern.replace("]", "[").split("["))
    written = [*before, *phrase, *after]
    for chosen in product(*((True, False) if slot.endswith("?") else (True,) for slot in written)):
        kept = [number for number, present in enumerate(chosen) if present]
        places = {number: place - sum(chosen[: len(before)]) for place, number in enumerate(kept)}
        slots = [
            Slot(place, frozenset(written[number].strip("!?").split("|")), written[number].startswith("!"))
            for number, place in places.items()
        ]
        parts: list[str | tuple[int, bool]] = []
        for part in replacement.split():
            if not part.startswith("#"):
                parts.append(part)
            elif (number := len(before) + int(part.strip("#~")) - 1) in places:
                parts.append((places[number], part.endswith("~")))
        length = sum(chosen[len(before) : len(before) + len(phrase)])
        yield Rule(tuple(slots), length, tuple(parts), frozenset(unless.split()))


class Rules:
    """Left to right, the first rule that fits rewrites its phrase, and the result is looked at again."""

    def __init__(self, name: str) -> None:
        self.rules = [rule for row in LISTS.rows(name) for rule in _parse(*row)]
        # Sets of rules, as bits: those that take a tag at a probed place, and those that take anything there.
        self._taking: list[dict[str, int]] = [defaultdict(int) for _ in _PROBED]
        self._open = [0] * len(_PROBED)
        for number, rule in enumerate(self.rules):
            required = {slot.place: slot.tags for slot in rule.slots if not slot.negated}
            for probe, place in enumerate(_PROBED):
                for tag in required.get(place, ()):
                    self._taking[probe][tag] |= 1 << number
                self._open[probe] |= (place not in required) << number
        self._fitting = lru_cache(maxsize=CACHE_SIZE)(self._rules_fitting)

    def _rules_fitting(self, word: Token) -> list[int]:
        fitting = list(self._open)
        for probe, taking in enumerate(self._taking):
            for tag in word.tags:
                fitting[probe] |= taking.get(tag, 0)
        return fitting

    def apply(self, line: Line) -> None:
        tokens = line.tokens
        fitting = list(map(self._fitting, tokens))
        start = 1
        while start < len(tokens) - 1:
            bits = fitting[start][1]
            if bits:
                bits &= fitting[start - 1][0] & fitting[start + 1][2]
            while bits:
                rule = self.rules[(bits & -bits).bit_length() - 1]
                bits &= bits - 1
                if rule.matches(tokens, start):
                    output = list(rule.output(tokens, start))
                    line.replace(start, start + rule.length, output)
                    fitting[start : start + rule.length] = map(self._fitting, output)
                    start = max(start - 3, 0)
                    break
            start += 1
