"""From a text to the words that the similarity measures see, and to the plainest form of what it says.

Whatever no rule knows stays in that form as it was written, so it matches only itself.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from iikae.language.english.clauses import Clause, clauses_of, put_in_cuts
from iikae.language.english.numerals import join_numerals
from iikae.language.english.phrases import InflectedSynonyms, ProtectedTerms, join_compounds, join_phrasal_verbs
from iikae.language.english.repairs import drop_repairs
from iikae.language.english.restarts import drop_repeats
from iikae.language.english.tokens import FINAL_MARKS, split_sentences, tokenize
from iikae.language.english.vocabulary import CLASS_NAMES, token, words_of
from iikae.language.line import Line
from iikae.language.literals import Literal, find_literals, literal_symbol, narrow
from iikae.language.rules import Alphabet, RuleBook
from iikae.language.sentence import Lexicon

_MARKS = {"?": "<question>", ".": "<statement>", "!": "<exclamation>"}
_PLAIN_MARKS = {"<unmarked>": "<statement>", "<exclamation>": "<statement>"}
_MENTIONS = words_of("MENTIONS") | {"spelled", "pronounced"}
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z][a-z]*+(?:'[a-z]++)?,? )*+[A-Za-z][a-z]*+(?:'[a-z]++)?[.?!,]? *")  # No literals.
_REMEMBERED_CLAUSES = 1 << 11


def _clock(symbol: str) -> str:
    return symbol if ":" in symbol else f"{symbol}:00"


_ALPHABET = Alphabet(
    lambda symbol: token(symbol).tags,
    CLASS_NAMES,
    {
        "lemma": lambda symbol: token(symbol).lemma,
        "number": lambda symbol: token(symbol).number or symbol,
        "title": str.title,
        "clock": _clock,
        "am": lambda symbol: f"{_clock(symbol)}_am",
        "pm": lambda symbol: f"{_clock(symbol)}_pm",
    },
)


class Plain(NamedTuple):
    """A clause in its plainest form, which opens with its act."""

    symbols: list[str]
    notes: list[str]
    topics: frozenset[str]


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        phases = ("terms", "noise", "speech", "wording")
        self.book = RuleBook("en", Path(__file__).parent, _ALPHABET, phases, lexicon.packs)
        self._terms, self._noise, self._speech, self._wording = (self.book.phases[name] for name in phases)
        self._synonyms, self._protected = InflectedSynonyms(lexicon), ProtectedTerms(lexicon.protected)
        # A clause is read again for each sentence and text that holds it.
        self.remembered = lru_cache(maxsize=_REMEMBERED_CLAUSES)(self._plain)

    def words(self, text: str, with_spans: bool = False) -> Line:
        line = tokenize(text, False, with_spans or bool(self._protected))
        if self._protected:
            self._protected.join(text, line)
        join_compounds(line)
        join_numerals(line, exact=False)
        self._terms.apply(line)
        join_phrasal_verbs(line)
        return line

    def located(self, text: str) -> Line:
        """Each of a text's sentences as `spoken` gives it, with spans in the whole text."""
        sentences = split_sentences(text)
        whole, start = self.spoken(sentences[0], with_spans=True), len(sentences[0])
        for sentence in sentences[1:]:
            if whole.symbols and whole.symbols[-1] not in FINAL_MARKS:  # Its mark may have been inside a quotation.
                whole.replace(len(whole.symbols), len(whole.symbols), ["<stop>"])
            _extend(whole, self.spoken(" " * start + sentence, with_spans=True))
            start += len(sentence)
        return whole

    def spoken(self, text: str, with_spans: bool = False) -> Line:
        """One sentence's own words without their noise, and with cuts between its clauses."""
        literals = [] if _PLAIN_WORDS.fullmatch(text) else find_literals(text)
        line = tokenize(text, True, with_spans or bool(literals or self._protected))
        if self._protected:
            self._protected.join(text, line)
        if literals:
            _join_literals(text, line, literals)
        if not _MENTIONS.isdisjoint(line.symbols):
            if line.spans is None:
                return self.spoken(text, with_spans=True)
            _keep_spellings(text, line)
        self._noise.apply(line)
        drop_repeats(line)
        join_compounds(line)
        join_numerals(line, exact=True)
        drop_repairs(line)
        put_in_cuts(line, self._speech)
        return line

    def plain(self, line: Line, clause: Clause) -> Plain:
        return self.remembered(_MARKS.get(clause.closer, "<unmarked>"), *line.symbols[clause.start : clause.end])

    def _plain(self, *symbols: str) -> Plain:
        line = Line(list(symbols))
        self._reword(line)
        return Plain(line.symbols, line.notes, frozenset([word.topic for word in map(token, line.symbols)]))

    def trace(self, text: str) -> Line:
        spoken = self.located(text)
        spans = spoken.spans or []
        whole = Line([], [])
        whole.notes, whole.steps, whole.noise = spoken.notes, spoken.steps, spoken.noise
        for start, end, closer in clauses_of(spoken.symbols):
            opening = (spans[start][0], spans[start][0])
            line = Line([_MARKS.get(closer, "<unmarked>"), *spoken.symbols[start:end]], [opening, *spans[start:end]])
            self._reword(line)
            _extend(whole, line)
        return whole

    def _reword(self, clause: Line) -> None:
        symbols = clause.symbols
        if symbols[-1] == "<please>":
            clause.replace(len(symbols) - 1, len(symbols), ())
            clause.replace(1, 1, () if symbols[1:2] == ["please"] else ["<please>"])
        self._synonyms.apply(clause)
        self._wording.apply(clause)
        if symbols[:1] == ["<unmarked>"] and "<tag>" in symbols:
            symbols[0] = "<question>"
        elif symbols:
            symbols[0] = _PLAIN_MARKS.get(symbols[0], symbols[0])


def _extend(whole: Line, part: Line) -> None:
    whole.symbols += part.symbols
    whole.spans = [*(whole.spans or ()), *(part.spans or ())]
    whole.notes += part.notes
    whole.steps += part.steps
    whole.noise += part.noise


def _join_literals(text: str, line: Line, literals: list[Literal]) -> None:
    """A word that is only partly literal, such as "5mW", is taken whole."""
    spans = line.spans or []
    end = len(spans)
    for _, first, last, symbol in reversed(literals):
        while end and spans[end - 1][0] >= last:
            end -= 1
        start = end
        while start and spans[start - 1][1] > first:
            start -= 1
        if start < end:
            begin, stop = line.span(start, end)
            whole = literal_symbol(narrow(text[begin:first]) + symbol[1:] + narrow(text[last:stop]))
            line.replace(start, end, [whole])
            end = start + 1


def _keep_spellings(text: str, line: Line) -> None:
    """Where the talk is of spelling or names, no other spelling of a word will do, and no synonym."""
    symbols, mentioned = line.symbols, False
    for place, (start, end) in enumerate(line.spans or ()):
        symbol, written = symbols[place], narrow(text[start:end])
        tags = token(symbol).tags
        is_known = not tags.isdisjoint(("VERB", "EVERYDAY", "MARK", "CLOSED", "uh", "um")) or symbol[0] == "="
        opens = not place or symbols[place - 1] in FINAL_MARKS
        if not (is_known or opens or symbol in _MENTIONS) and (mentioned or symbol != written or "NUMERAL" in tags):
            symbols[place] = literal_symbol(written)
        mentioned = mentioned or symbol in _MENTIONS
