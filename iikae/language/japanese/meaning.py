"""Tokens to a plain form, and that to a Meaning. The key is the plain form with its order taken out."""

from bisect import bisect
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

from iikae.language.japanese.symbols import GRAMMAR, PAUSE, STEM, STOP
from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, starts_of
from iikae.language.line import Line, Span
from iikae.language.rules import MAIN_PHASE, Alphabet, RuleBook
from iikae.language.sentence import Lexicon, Meaning
from iikae.language.synonyms import Synonyms

# What a sentence may sometimes do without. `comparison` decides when.
SOFT = frozenset(("は", "が", "を", "の", PAUSE))
_NOUNS = "nsphxl"


def _classes_of(symbol: str) -> tuple[str, ...]:
    """Sudachi tags one noun in several ways, so a rule's n:話 or s:話 fits them all."""
    if symbol > GRAMMAR:
        return ()
    return (symbol[0], *(letter + symbol[1:] for letter in "nsj")) if symbol[0] in "nspxuj" else (symbol[0],)


def meaning_of(line: Line) -> Meaning:
    ordered = sorted(line.symbols)
    words = bisect(ordered, GRAMMAR)
    topic = " ".join(sorted([symbol[2:] for symbol in ordered[:words]]))
    grammar = " ".join(filterfalse(SOFT.__contains__, ordered[words:]))
    return Meaning.of(topic, f"{topic} | {grammar}", " ".join(line.symbols), line.notes)


class Interpreter:
    def __init__(self, tokenizer: Tokenizer, lexicon: Lexicon) -> None:
        self.book = RuleBook("ja", Path(__file__).parent, Alphabet(_classes_of, frozenset()), packs=lexicon.packs)
        self._wording = self.book.phases[MAIN_PHASE]
        self._synonyms = None
        if lexicon.synonyms:
            self._synonyms = Synonyms(self._members(group, tokenizer) for group in lexicon.synonyms)

    def plain(self, tokens: list[Token], with_spans: bool = False) -> Line:
        line = Line(_symbols(tokens), _spans(tokens) if with_spans else None)
        if not line.symbols or line.symbols[-1] != STOP:
            end = len(line.symbols)
            line.replace(end, end, (STEM, STOP) if tokens and tokens[-1].ending == STEM else (STOP,))
        self._wording.apply(line)
        if self._synonyms:
            # The second pass finds members that hold other members, as 旅館の主人 holds 旅館.
            for _ in range(2):
                self._synonyms.apply(line)
                self._wording.apply(line)
        return line

    def _members(self, group: Sequence[str], tokenizer: Tokenizer) -> list[tuple[str, ...]]:
        """The shortest first. Sudachi may tag a noun in one way when it stands alone and in another in a sentence."""
        members = []
        for word in group:
            line = Line(_symbols(tokenizer.tokens(word, tokenizer.literals(word))))
            self._wording.apply(line)
            if any(map(_classes_of, line.symbols)):
                members.append(tuple(line.symbols))
        nouns = [member[0] for member in members if len(member) == 1 and member[0][0] in _NOUNS]
        return sorted(members, key=len) + [(f"{letter}:{noun[2:]}",) for noun in nouns for letter in _NOUNS]


def _symbols(tokens: list[Token]) -> list[str]:
    symbols: list[str] = []
    pending = ""
    for token in tokens:
        if pending and pending in token.shows:
            symbols.append(pending)
        symbols += token.symbols
        pending = token.ending
    return symbols


def _spans(tokens: list[Token]) -> list[Span]:
    """One for each of `_symbols`."""
    spans: list[Span] = []
    pending = ""
    for token, start in zip(tokens, starts_of(tokens), strict=False):
        if pending in token.shows:
            spans.append((start, start))
        spans += [(start, start + len(token.surface))] * len(token.symbols)
        pending = token.ending
    return spans
