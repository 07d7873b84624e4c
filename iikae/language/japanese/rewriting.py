"""Rewrites a row of symbols to its plainest form, in one pass from left to right. data/grammar.tsv has the notation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

START = "文頭"
HINT = "~"
GRAMMAR = "{"  # Content symbols sort before this, and all others after it.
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


class _Node(dict[str, "_Node"]):
    """The rules that fit the last few symbols, read backwards. Branches grow when they are first taken."""

    __slots__ = ("depth", "longer", "rewriter", "rule")

    def __init__(self, rewriter: "Rewriter", longer: tuple[int, ...], depth: int, rule: Rule | None) -> None:
        self.rewriter, self.longer, self.depth, self.rule = rewriter, longer, depth, rule

    def __missing__(self, name: str) -> "_Node":
        return self.setdefault(name, self.rewriter.node_after(self, name))


class Rewriter:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = list(rules)
        self._root = _Node(self, tuple(range(len(self._rules))), 0, None)
        self._nodes: dict[tuple[tuple[int, ...], int, int], _Node] = {}  # Many paths end alike, and share a node.
        self._named = frozenset().union(*{choices for rule in self._rules for choices in rule.pattern})

    def node_after(self, node: _Node, name: str) -> _Node:
        names, rules, depth = {name, name[0]} if name < GRAMMAR else {name}, self._rules, node.depth + 1
        fitting = [number for number in node.longer if not names.isdisjoint(rules[number].pattern[depth - 1])]
        rule = next((rules[number] for number in fitting if len(rules[number].pattern) == depth), node.rule)
        longer = tuple([number for number in fitting if len(rules[number].pattern) > depth])
        key = (longer, depth if longer else 0, id(rule))
        return self._nodes[key] if key in self._nodes else self._nodes.setdefault(key, _Node(self, longer, depth, rule))

    def rewrite(self, symbols: list[str]) -> tuple[list[str], list[str]]:
        """The plain form, and the hints that its rules left. Uses up `symbols`."""
        done: list[str] = []
        names = [START]  # What the rules call each symbol: a word that none of them names goes by its class.
        hints: list[str] = []
        root, named = self._root, self._named
        steps = _MOST_STEPS * len(symbols)  # The user's synonyms could send a rule round in a circle.
        symbols.reverse()
        while symbols:
            symbol = symbols.pop()
            done.append(symbol)
            if symbol not in named and symbol < GRAMMAR:
                symbol = symbol[0]
            names.append(symbol)
            node = root[symbol]
            place = -2
            while node.longer:
                node = node[names[place]]
                place -= 1
            if node.rule and steps:
                steps -= 1
                _, ahead, replaced, result, found = node.rule
                while ahead:
                    symbols.append(done.pop())
                    ahead -= 1
                if replaced:
                    del done[-replaced:]
                del names[len(done) + 1 :]
                symbols += result
                hints += found
        return done, hints
