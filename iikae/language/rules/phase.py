"""Applies the rules of one phase to a line."""

from collections.abc import Iterable
from typing import NamedTuple

from iikae.language.line import EXTRA, Line, Step, extras
from iikae.language.rules.automaton import Automaton, State
from iikae.language.rules.notation import END, ClassesOf, Pattern

_MOST_STEPS = 8  # For each symbol. A user's rules could go round in a circle.


class Rewrite(NamedTuple):
    rule: str
    kind: str  # "rule", "extra" or "noise".
    line: int  # In the rule's file.
    pattern: Pattern
    fixed: list[str] | None  # The result, if it is the same wherever the pattern fits.


class Phase:
    """Of patterns that overlap, the one that begins first wins, then the longest, then the first in the files."""

    def __init__(self, rewrites: Iterable[Rewrite], classes_of: ClassesOf) -> None:
        patterns = [(rewrite.pattern.places, rewrite) for rewrite in rewrites]
        guards = {names for _, rewrite in patterns for names in (rewrite.pattern.when, rewrite.pattern.unless)}
        self._automaton = Automaton(patterns, classes_of, set().union(*guards))

    def apply(self, line: Line) -> None:
        symbols, kinds = line.symbols, self._automaton.kinds.known
        symbols.append(END)
        states = [self._automaton.start]  # The state before each symbol.
        steps = _MOST_STEPS * len(symbols)
        while steps:
            state = states[-1]
            for symbol in symbols[len(states) - 1 :]:
                try:
                    state = state.next[kinds[symbol]]
                except KeyError:
                    state = self._automaton.after(state, symbol)
                states.append(state)
                if state.fits:
                    break
            else:
                break
            read = len(states) - 1
            if found := self._best(state, symbols, read):
                steps -= 1
                rewrite, start, end, result = found
                if rewrite.kind != "rule" or line.spans is not None:
                    _record(line, rewrite, start, end, result)
                line.notes += rewrite.pattern.notes
                symbols[start:end] = result
                del states[start + 1 if start < read else read :]
        symbols.pop()

    def _best(self, state: State[Rewrite], symbols: list[str], read: int) -> tuple[Rewrite, int, int, list[str]] | None:
        """A rewrite with its place and result. Reads on for as long as a pattern that would win is unfinished."""
        best, best_begin = None, read
        while True:
            for length, rewrite in state.fits:
                begin = read - length
                if begin > best_begin:
                    break
                _, before, after, parts, _, when, unless = rewrite.pattern
                start, end, result = begin + before, read - after, rewrite.fixed
                if result is None:
                    result = [
                        part if isinstance(part, str) else (part.change or str)(symbols[start + part.place])
                        for part in parts
                    ]
                if result == symbols[start:end]:
                    continue
                if (when or unless) and not self._allows(symbols[:start] + symbols[end:], when, unless):
                    continue
                best, best_begin = (rewrite, start, end, result), begin
                break
            if best is None or state.reach < read - best_begin or read == len(symbols):
                return best
            state = self._automaton.after(state, symbols[read])
            read += 1

    def _allows(self, others: list[str], when: frozenset[str], unless: frozenset[str]) -> bool:
        names = [kind.names for kind in map(self._automaton.kinds.of, others)]
        return all(map(unless.isdisjoint, names)) and not (when and all(map(when.isdisjoint, names)))


def _record(line: Line, rewrite: Rewrite, start: int, end: int, result: list[str]) -> None:
    """Notes what a one-way rule drops and, if the line has spans, moves them as the symbols are about to move."""
    old = line.symbols[start:end]
    sources = _sources(rewrite.pattern, old)
    dropped = [place for place in range(len(old)) if place not in sources]
    if rewrite.kind != "rule" and not any(note[0] == EXTRA for note in rewrite.pattern.notes):
        line.notes += extras([old[place] for place in dropped])
    if line.spans is None:
        return
    line.steps.append(Step(rewrite.rule, tuple(old), (*result, *rewrite.pattern.notes), line.span(start, end)))
    if rewrite.kind == "noise":
        line.noise += [line.spans[start + place] for place in dropped]
    spans, following = [], start
    for source in sources:
        if source is not None:
            spans.append(line.spans[start + source])
            following = start + source + 1
        elif dropped:
            spans.append(line.span(start + dropped[0], start + dropped[-1] + 1))
        else:
            spans.append(line.span(following, following))
    line.spans[start:end] = spans


def _sources(pattern: Pattern, old: list[str]) -> list[int | None]:
    """For each symbol of the result, the old one that it copies or spells out again."""
    sources = [None if isinstance(part, str) else part.place for part in pattern.result]
    for number, part in enumerate(pattern.result):
        if part in old:
            sources[number] = next((n for n, symbol in enumerate(old) if symbol == part and n not in sources), None)
    return sources
