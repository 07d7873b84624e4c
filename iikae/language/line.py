"""A text as a row of symbols, on its way to its plainest form."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Span = tuple[int, int]

EXTRA = "+"  # Opens a note of something that an input may have, but that a candidate may not bring.
HINT = "~"  # Opens a note that the language's own comparison reads.


class Step(NamedTuple):
    """One rewrite."""

    rule: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    span: Span  # What `before` stood for in the text.


def extras(dropped: Iterable[str]) -> list[str]:
    """The notes that dropped symbols leave. Punctuation leaves none."""
    return [EXTRA + symbol for symbol in dropped if any(map(str.isalnum, symbol))]


class Line:
    """Symbols are strings without white space. Only a line that is given spans keeps its `steps` and `noise`."""

    __slots__ = ("noise", "notes", "spans", "steps", "symbols")

    def __init__(self, symbols: list[str], spans: list[Span] | None = None) -> None:
        self.symbols = symbols
        self.spans = spans
        self.notes: list[str] = []
        self.steps: list[Step] = []
        self.noise: list[Span] = []  # What `tidy` cuts out of the text.

    def span(self, start: int, end: int) -> Span:
        """What these symbols stand for in the text. With no symbols, the end of the one before."""
        assert self.spans is not None, "the line was made without spans"
        if covered := self.spans[start:end]:
            return min(first for first, _ in covered), max(last for _, last in covered)
        point = self.spans[start - 1][1] if start else 0
        return point, point

    def replace(self, start: int, end: int, symbols: Sequence[str], rule: str = "") -> None:
        """Each new symbol stands for all that the old ones did. Name a rule, and traces show the step."""
        if self.spans is not None:
            span = self.span(start, end)
            self.spans[start:end] = [span] * len(symbols)
            if rule:
                self.steps.append(Step(rule, tuple(self.symbols[start:end]), tuple(symbols), span))
        self.symbols[start:end] = symbols

    def drop_noise(self, start: int, end: int, rule: str) -> None:
        """What a `noise` rule does, for noise that code finds."""
        self.notes += extras(self.symbols[start:end])
        if self.spans is not None:
            self.noise.append(self.span(start, end))
        self.replace(start, end, (), rule)
