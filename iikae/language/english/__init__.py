"""English. docs/english.md describes the rules."""

from functools import lru_cache

import simplemma

from iikae.language.base import Language
from iikae.language.english.clauses import clauses_of
from iikae.language.english.contrast import UNCASED, case_difference, contrast
from iikae.language.english.reader import Reader
from iikae.language.english.slots import frames_of, slots_of
from iikae.language.english.tidying import UNFINISHED, tidied
from iikae.language.english.tokens import split_sentences
from iikae.language.english.vocabulary import LISTS, token
from iikae.language.line import Line
from iikae.language.rules import Example
from iikae.language.sentence import CONTENT_MARK, Difference, Lexicon, Meaning, Sentence, Slot, Word

_VERSION = 2  # Raise it when a change to the code analyses some text differently.
_REMEMBERED_SENTENCES = 1 << 11


class EnglishSentence(Sentence):
    __slots__ = ("_is_cut", "_meaning", "_plain", "_reader", "_terms")

    def __init__(self, text: str, reader: Reader) -> None:
        self.text, self._reader = text, reader
        self._terms: list[str] | None = None
        self._meaning: Meaning | None = None

    @property
    def terms(self) -> list[str]:  # type: ignore[override]
        """Not at once, since a piece of a text needs only its meaning."""
        if self._terms is None:
            self._terms = [term for word in map(token, self._reader.words(self.text).symbols) if (term := word.term)]
        return self._terms

    @property
    def words(self) -> list[Word]:
        line = self._reader.words(self.text, with_spans=True)
        return [
            Word(self.text[start:end], word.lemma, word.term.endswith(CONTENT_MARK), start, number=word.number)
            for word, (start, end) in zip(map(token, line.symbols), line.spans or (), strict=True)
            if word.term
        ]

    @property
    def meaning(self) -> Meaning:
        if self._meaning is None:
            line = self._reader.spoken(self.text)
            clauses, notes = clauses_of(line.symbols), line.notes
            symbols: list[str] = []
            for clause in clauses:
                plain = self._reader.plain(line, clause)
                symbols += plain.symbols
                notes += plain.notes
            if self.text.islower():
                notes.append(UNCASED)
            self._plain, self._is_cut = symbols, len(clauses) > 1
            topic = " ".join(sorted({word.topic for word in map(token, symbols)})).lstrip()
            form = " ".join(symbols)
            key = form.lower()
            self._meaning = Meaning.of(topic, key, "" if form == key else form, notes)
        return self._meaning

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.text, self._reader.spoken(self.text, with_spans=True))

    @property
    def frames(self) -> list[str]:
        return frames_of(self._plain) if self.meaning.key else []

    @property
    def clauses(self) -> list[tuple[int, int]]:
        if not (self.meaning.key and self._is_cut):
            return [(0, len(self.text))]
        line = self._reader.spoken(self.text, with_spans=True)
        cuts = [line.span(clause.end, clause.end + 1)[1] for clause in clauses_of(line.symbols)[:-1]]
        return list(zip([0, *cuts], [*cuts, len(self.text)], strict=True))


class English(Language):
    code = "en"
    joiner = " "
    telltales = LISTS.words("telltales")

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._english = Reader(lexicon)
        self.book = self._english.book
        # One input is analysed to tidy it, to look it up and to check its substitute.
        self._remembered = lru_cache(maxsize=_REMEMBERED_SENTENCES)(self._sentence)

    @property
    def dictionary(self) -> str:
        return f"simplemma {simplemma.__version__}"

    @property
    def rules(self) -> str:
        return _fingerprint()

    def _analyze(self, text: str) -> Sentence:
        return self._remembered(text)

    def _sentence(self, text: str) -> EnglishSentence:
        return EnglishSentence(text, self._english)

    def split(self, text: str) -> list[str]:
        return split_sentences(text)

    def trace(self, text: str) -> Line:
        return self._english.trace(text)

    def _tidied(self, text: str) -> str:
        if UNFINISHED.search(text) or self._analyze(text).meaning.extras:
            return tidied(text, self._english)
        return text

    def _difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        if original.key != candidate.key:
            return contrast(original.form or original.key, candidate.form or candidate.key)
        return None if original.form == candidate.form else case_difference(original, candidate)

    def bears_out(self, example: Example) -> bool:
        """From the rules as they are now, not from memory."""
        self._remembered.cache_clear()
        self._english.remembered.cache_clear()
        return super().bears_out(example)


@lru_cache(maxsize=1)
def _fingerprint() -> str:
    return LISTS.fingerprint(_VERSION)
