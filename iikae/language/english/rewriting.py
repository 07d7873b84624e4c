"""Applies the rewrite rules in the data folder. docs/english.md gives their notation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from iikae.language.english.tokens import Line
from iikae.language.english.vocabulary import CACHE_SIZE, LISTS, Token, token

_PROBED = (-1, 0, 1, 2)  # The places, counted from a phrase's start, whose tokens narrow down the rules to try.
_LOOK_BACK = 3


class Slot(NamedTuple):
    place: int  # Counted from the start of the phrase, so negative in the context before it.
    tags: frozenset[str]
    negated: bool


class Rule(NamedTuple):
    slots: tuple[Slot, ...]
    length: int  # Of the phrase.
    replacement: tuple[str | tuple[int, str], ...]  # A form, or a place in the phrase with "", "~" or "=".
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
                continue
            word, taken = tokens[start + part[0]], part[1]
            yield token(word.lemma) if taken == "~" else token(word.number or word.form) if taken == "=" else word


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
        parts: list[str | tuple[int, str]] = []
        for part in replacement.split():
            if not part.startswith("#"):
                parts.append(part)
            elif (number := len(before) + int(part.strip("#~=")) - 1) in places:
                parts.append((places[number], part.lstrip("#0123456789")))
        length = sum(chosen[len(before) : len(before) + len(phrase)])
        yield Rule(tuple(slots), length, tuple(parts), frozenset(unless.split()))


class _Sieve(dict[frozenset[str], tuple[int, ...]]):
    """For a token's tags, the rules that would take it at each probed place, as bits."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._taking: list[dict[str, int]] = [defaultdict(int) for _ in _PROBED]
        self._open = [0] * len(_PROBED)  # The rules that ask nothing of a place.
        for number, rule in enumerate(rules):
            required = {slot.place: slot.tags for slot in rule.slots if not slot.negated}
            for probe, place in enumerate(_PROBED):
                for tag in required.get(place, ()):
                    self._taking[probe][tag] |= 1 << number
                self._open[probe] |= (place not in required) << number

    def __missing__(self, tags: frozenset[str]) -> tuple[int, ...]:
        bits = list(self._open)
        for probe, taking in enumerate(self._taking):
            for tag in tags & taking.keys():
                bits[probe] |= taking[tag]
        if len(self) > CACHE_SIZE:
            self.clear()
        return self.setdefault(tags, tuple(bits))


class Rules:
    """Left to right, the first rule that fits rewrites its phrase, and the result is looked at again."""

    def __init__(self, name: str) -> None:
        self.rules = [rule for row in LISTS.rows(name) for rule in _parse(*row)]
        self._sieve = _Sieve(self.rules)
        opening = Slot(-1, frozenset({"EDGE"}), False)
        self._only_openings = all(rule.slots[0] == opening for rule in self.rules)

    def apply(self, line: Line) -> None:
        start = 1
        while start := self._rewrite_first(line, start):
            start = max(start - _LOOK_BACK, 1)

    def _rewrite_first(self, line: Line, first: int) -> int:
        """Where it rewrote a phrase, or 0."""
        tokens, sieve = line.tokens, self._sieve
        before, here = sieve[tokens[first - 1].tags], sieve[tokens[first].tags]
        for start in range(first, min(2, len(tokens) - 1) if self._only_openings else len(tokens) - 1):
            after = sieve[tokens[start + 1].tags]
            bits = here[1] and here[1] & after[2] & before[0]
            if bits and start + 2 < len(tokens):
                bits &= sieve[tokens[start + 2].tags][3]
            while bits:
                rule = self.rules[(bits & -bits).bit_length() - 1]
                if rule.matches(tokens, start):
                    line.replace(start, start + rule.length, list(rule.output(tokens, start)))
                    return start
                bits &= bits - 1
            before, here = here, after
        return 0
