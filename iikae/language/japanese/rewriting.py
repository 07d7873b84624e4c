"""Rewrites a row of symbols to its plainest form, in one pass from left to right. data/grammar.tsv has the notation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

START = "文頭"
HINT = "~"
_ANY = ""
_MOST_STEPS = 8


class Rule(NamedTuple):
    pattern: tuple[frozenset[str], ...]  # For each place, the symbols and class letters that fit; last place first.
    ahead: int  # How many symbols at the end are only context.
    replaced: int  # How many before those give way to `result`.
    result: tuple[str, ...]  # Last symbol first.
    hints: tuple[str, ...] = ()


def parse_rules(rows: Iterable[Sequence[str]]) -> Iterator[Rule]:
    sets: dict[str, frozenset[str]] = {}

    def choices(place: str) -> frozenset[str]:
        if place not in sets:
            names = place.split("|")
            sets[place] = frozenset(names).difference(sets).union(*(sets[name] for name in names if name in sets))
        return sets[place]

    def readings(places: str) -> list[tuple[frozenset[str], ...]]:
        options = [(choices(p[:-1]), None) if p.endswith("?") else (choices(p),) for p in places.split()]
        return [tuple(filter(None, reading)) for reading in product(*options)]

    for first, *rest in rows:
        if first.startswith("@"):
            sets[first[1:]] = sets.get(first[1:], frozenset()) | choices("|".join(rest[0].split()))
            continue
        symbols = [symbol for symbol in first.split() if symbol != "-"]
        result = tuple(symbol for symbol in reversed(symbols) if symbol[0] != HINT)
        hints = tuple(symbol for symbol in symbols if symbol[0] == HINT)
        for pattern in rest:
            before, _, others = pattern.partition("[") if "[" in pattern else ("", "", pattern)
            inside, _, after = others.partition("]")
            for left, middle, right in product(readings(before), readings(inside), readings(after)):
                if middle or result:
                    yield Rule((left + middle + right)[::-1], len(right), len(middle), result, hints)


class Rewriter:
    def __init__(self, rules: Iterable[Rule]) -> None:
        # By last symbol, then by the one before. Most symbols are settled by those two look-ups.
        index: defaultdict[str, defaultdict[str, list[Rule]]] = defaultdict(lambda: defaultdict(list))
        for rule in rules:
            for last in rule.pattern[0]:
                by_previous = index[last]
                for previous in rule.pattern[1] if len(rule.pattern) > 1 else (_ANY,):
                    by_previous[previous].append(rule)
        self._index = index
        self._tables: dict[str, dict[str, list[Rule]]] = {}

    def rewrite(self, symbols: list[str]) -> tuple[list[str], list[str]]:
        """The plain form, and the hints that its rules left. Uses up `symbols`."""
        done = [START]
        hints: list[str] = []
        index, tables = self._index, self._tables
        symbols.reverse()
        previous = START
        fuel = _MOST_STEPS * len(symbols)  # The user's synonyms could send a rule round in a circle.
        while symbols:
            symbol = symbols.pop()
            done.append(symbol)
            name = symbol if symbol in index else symbol[0] if symbol < "{" else _ANY
            table = tables.get(name)
            if table is None:
                table = self._table(name)
            for pattern, ahead, replaced, result, found in (
                table.get(previous) or (previous < "{" and table.get(previous[0])) or table[_ANY]
            ):
                if (len(pattern) > 2 and not _fits(pattern, done)) or not fuel:
                    continue
                fuel -= 1
                for _ in range(ahead):
                    symbols.append(done.pop())
                del done[len(done) - replaced :]
                symbols += result
                hints += found
                break
            previous = done[-1]
        return done[1:], hints

    def _table(self, name: str) -> dict[str, list[Rule]]:
        """The rules that can end at a symbol, by the symbol before it; the longest first, then the most particular."""
        sources = [self._index[key] for key in _names(name)[:-1] if key in self._index]
        table = {
            previous: sorted(
                (rule for source in sources for key in _names(previous) for rule in source.get(key, ())),
                key=lambda rule: -len(rule.pattern),
            )
            for previous in {_ANY}.union(*sources)
        }
        self._tables[name] = table
        return table


def _names(symbol: str) -> tuple[str, ...]:
    """What a rule may call a symbol."""
    return (symbol, symbol[0], _ANY) if symbol[1:2] == ":" else (symbol, _ANY) if symbol else (_ANY,)


def _fits(pattern: tuple[frozenset[str], ...], done: list[str]) -> bool:
    for place in range(2, len(pattern)):
        if place >= len(done):
            return False
        symbol = done[~place]
        if symbol not in pattern[place] and not (symbol < "{" and symbol[0] in pattern[place]):
            return False
    return True
