"""Words that belong together or stand for each other: compounds, phrasal verbs, protected terms and synonyms."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from iikae.language.english.numerals import join_numerals
from iikae.language.english.tokens import tokenize
from iikae.language.english.vocabulary import LISTS, is_common_word, token
from iikae.language.line import Line
from iikae.language.literals import LITERAL, narrow
from iikae.language.sentence import Lexicon
from iikae.language.synonyms import Phrase, Synonyms

_COMPOUNDS = frozenset(
    (*words[:-1], words[-1] + ending) for words in map(str.split, LISTS.words("compounds")) for ending in ("", "s")
)
_COMPOUND_STARTS = frozenset(words[:2] for words in _COMPOUNDS)
_COMPOUND_SECONDS = frozenset(case(second) for _, second in _COMPOUND_STARTS for case in (str, str.title, str.upper))
_LONGEST_COMPOUND = max(map(len, _COMPOUNDS))
_PARTICLES = {verb: frozenset(particles.split()) for verb, particles in LISTS.rows("phrasal-verbs")}
_ANY_PARTICLE = frozenset().union(*_PARTICLES.values())


def join_compounds(line: Line) -> None:
    if _COMPOUND_SECONDS.isdisjoint(line.symbols):
        return
    words = list(map(str.lower, line.symbols))
    joined = done = 0
    for start, pair in enumerate(pairwise(words)):
        if pair in _COMPOUND_STARTS:
            for end in range(min(start + _LONGEST_COMPOUND, len(words)), start + 1, -1):
                if start >= done and tuple(words[start:end]) in _COMPOUNDS:
                    line.replace(start - joined, end - joined, ["_".join(words[start:end])])
                    joined, done = joined + end - start - 1, end


def join_phrasal_verbs(line: Line) -> None:
    """For the similarity measures only: meanings keep the words apart, so that a particle can move."""
    symbols = line.symbols
    if _ANY_PARTICLE.isdisjoint(symbols):
        return
    for place in range(len(symbols) - 1, 0, -1):
        if place < len(symbols) and symbols[place] in _ANY_PARTICLE:
            verb = token(symbols[place - 1]).lemma
            is_noun = place > 1 and not token(symbols[place - 2]).tags.isdisjoint(("ARTICLE", "POSSESSIVE"))
            if symbols[place] in _PARTICLES.get(verb, ()) and not is_noun:
                line.replace(place - 1, place + 1, [f"{LITERAL}{verb}_{symbols[place]}"])


class ProtectedTerms:
    def __init__(self, terms: Iterable[str]) -> None:
        self._spellings: dict[Phrase, dict[Phrase, str]] = {}
        for term in terms:
            if written := _as_written(term, tokenize(term, exact=False, with_spans=True)):
                symbol = LITERAL + "_".join(term.split())
                self._spellings.setdefault(tuple(map(str.lower, written)), {})[written] = symbol
        self._longest = {words[0]: len(words) for words in sorted(self._spellings, key=len)}

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def join(self, text: str, line: Line) -> None:
        """The line must have spans, and be as `tokenize` gave it."""
        written = _as_written(text, line)
        words = tuple(map(str.lower, written))
        joined = done = 0
        for start, word in enumerate(words):
            for end in range(min(start + self._longest.get(word, 0), len(words)), start, -1):
                if start >= done and (symbol := self._symbol(words[start:end], written[start:end])):
                    line.replace(start - joined, end - joined, [symbol])
                    joined, done = joined + end - start - 1, end

    def _symbol(self, words: Phrase, written: Phrase) -> str | None:
        spellings = self._spellings.get(words)
        if not spellings or written in spellings:
            return spellings[written] if spellings else None
        first = next(iter(spellings))
        # Protecting "IT" or "Apple" must leave "it" and "apple" alone.
        return spellings[first] if len(first) > 1 or first[0].islower() or not is_common_word(words[0]) else None


def _as_written(text: str, line: Line) -> Phrase:
    text = narrow(text).replace("’", "'")
    return tuple(text[start:end] for start, end in line.spans or ())


class InflectedSynonyms:
    """The listed synonyms and the user's, which keep their inflection: "logged in" is "signed in", not "signs in"."""

    def __init__(self, lexicon: Lexicon) -> None:
        own = [[words for member in group for words in _readings(member)] for group in lexicon.synonyms]
        self._lemmas = frozenset(words[end] for group in own for words in group for end in (0, -1))
        groups = [*own, *(_inflected(group, ending) for group in own for ending in ("s", "ed", "ing"))]
        for use, *members in LISTS.rows("synonyms"):
            for ending in ("", "s") if use == "noun" else ("",):
                groups.append([tuple(map(self._marked, _listed(member + ending))) for member in members])
        self._synonyms = Synonyms(groups)

    def apply(self, line: Line) -> None:
        if self._lemmas:
            line.symbols[:] = map(self._marked, line.symbols)
        self._synonyms.apply(line)

    def _marked(self, symbol: str) -> str:
        """An inflection of one of the user's words, spelled so that no table of inflections is needed: "log+ed"."""
        if not self._lemmas or symbol in self._lemmas:
            return symbol
        word = token(symbol)
        return f"{word.lemma}+{word.inflection}" if word.inflection and word.lemma in self._lemmas else symbol


def _inflected(group: list[Phrase], ending: str) -> list[Phrase]:
    """A phrase may take the ending on its last word or on its first."""
    last = [(*words[:-1], f"{words[-1]}+{ending}") for words in group]
    return last + [(f"{words[0]}+{ending}", *words[1:]) for words in group]


def _readings(phrase: str) -> Iterator[Phrase]:
    """Its symbols further on in a sentence, where capitals count, and at the start."""
    for before in ("( ", ""):
        line = tokenize(before + phrase, exact=True)
        join_compounds(line)
        join_numerals(line, exact=True)
        if symbols := tuple(line.symbols[bool(before) :]):
            yield symbols


def _listed(phrase: str) -> Phrase:
    """Our own lists are already in normal form, which saves time at every start."""
    words = tuple(phrase.split())
    return ("_".join(words),) if words in _COMPOUNDS else words
