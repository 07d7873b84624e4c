"""English. docs/english.md describes the rules."""

import re
from functools import lru_cache
from itertools import pairwise

import simplemma

from iikae.language.base import Language
from iikae.language.english.clauses import clauses_of, cut_places
from iikae.language.english.contrast import UNCASED, case_difference, contrast
from iikae.language.english.marks import UNMARKED, as_marked, without_breaks
from iikae.language.english.reader import Plain, Reader
from iikae.language.english.slots import frames_of, slots_of
from iikae.language.english.tidying import UNFINISHED, tidied
from iikae.language.english.tokens import split_sentences
from iikae.language.english.vocabulary import LISTS, has_any, token
from iikae.language.line import Line
from iikae.language.rules import Example
from iikae.language.sentence import CONTENT_MARK, Difference, Lexicon, Meaning, Sentence, Slot, Word

_VERSION = 3  # Raise it when a change to the code analyses some text differently.
_REMEMBERED_SENTENCES = 1 << 11
_MARK = re.compile(r"[.,?!;…](?!\w)")


class EnglishSentence(Sentence):
    __slots__ = ("_clauses", "_cuts", "_frames", "_language", "_meaning", "_notes", "_reader", "_terms")

    def __init__(self, text: str, language: "English") -> None:
        self.text, self._language, self._reader = text, language, language.reader
        self._terms: list[str] | None = None
        self._meaning: Meaning | None = None
        self._clauses: list[Plain] | None = None
        self._frames: list[str] | None = None
        self._cuts: list[int] | None = None
        self._notes: list[str] = []

    @property
    def terms(self) -> list[str]:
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
            symbols: list[str] = []
            topics: set[str] = set()
            for clause in self._plain_clauses():
                symbols += clause.symbols
                topics |= clause.topics
            form = " ".join(symbols)
            key = " ".join(without_breaks(symbols)).lower()
            notes = [*self._notes, UNCASED] if self.text.islower() else self._notes
            if not _MARK.search(self.text):
                notes = [*notes, UNMARKED]
            self._meaning = Meaning.of(" ".join(sorted(topics)).lstrip(), key, "" if form == key else form, notes)
        return self._meaning

    def _plain_clauses(self) -> list[Plain]:
        """A text is read sentence by sentence, so that each is read once, whether alone or as part of it."""
        if self._clauses is None:
            clauses: list[Plain] = []
            notes: list[str] = []
            if len(texts := split_sentences(self.text)) > 1:
                for text in texts:
                    sentence = self._language.sentence(text.rstrip())
                    clauses += sentence._plain_clauses()
                    notes += sentence._notes
            else:
                line = self._reader.spoken(self.text)
                notes = line.notes
                for clause in clauses_of(line.symbols):
                    clauses.append(self._reader.plain(line, clause))
                    notes += clauses[-1].notes
            self._notes, self._clauses = notes, clauses
        return self._clauses

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.text, self._reader.located(self.text))

    @property
    def is_request(self) -> bool | None:
        """None where only the context can tell, as with "can you" or a bare verb that no rule lists."""
        if not (clauses := self._plain_clauses()):
            return None
        act, *words = clauses[-1].symbols
        if act == "<request>" or words[:1] == ["let's"]:
            return True
        may_ask = words[:2] in (["can", "you"], ["could", "you"], ["would", "you"], ["will", "you"])
        may_command = act != "<question>" and not has_any(map(token, words[:1]), "SUBJECT", "DETERMINER", "there")
        return None if may_ask or may_command or "want" in words[:3] else False

    @property
    def frames(self) -> list[str]:
        if self._frames is None:
            self._frames = frames_of([symbol for clause in self._plain_clauses() for symbol in clause.symbols])
        return self._frames

    @property
    def clauses(self) -> list[tuple[int, int]]:
        if len(self._plain_clauses()) < 2:
            return [(0, len(self.text))]
        if self._cuts is None:
            line = self._reader.located(self.text)
            self._cuts = [line.span(place, place + 1)[1] for place in cut_places(line.symbols)]
        return list(pairwise([0, *self._cuts, len(self.text)]))


class English(Language):
    code = "en"
    joiner = " "
    telltales = LISTS.words("telltales")

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.reader = Reader(lexicon)
        self.book = self.reader.book
        # One input is analysed to tidy it, to look it up and to check its substitute.
        self.sentence = lru_cache(maxsize=_REMEMBERED_SENTENCES)(self._sentence)

    @property
    def dictionary(self) -> str:
        return f"simplemma {simplemma.__version__}"

    @property
    def rules(self) -> str:
        return _fingerprint()

    def _analyze(self, text: str) -> Sentence:
        return self.sentence(text)

    def _sentence(self, text: str) -> EnglishSentence:
        return EnglishSentence(text, self)

    def split(self, text: str) -> list[str]:
        return split_sentences(text)

    def trace(self, text: str) -> Line:
        return self.reader.trace(text)

    def _tidied(self, text: str) -> str:
        if UNFINISHED.search(text) or self._analyze(text).meaning.extras:
            return tidied(text, self.reader)
        return text

    def _difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        ours, theirs = original.form or original.key, candidate.form or candidate.key
        if original.key == candidate.key and ours != theirs and UNMARKED in original.notes:
            ours = " ".join(as_marked(ours.split(), theirs.split()))
        if ours.lower() != theirs.lower():
            return contrast(ours, theirs)
        if ours == theirs:
            return None
        return case_difference(ours.split(), theirs.split(), UNCASED in original.notes, UNCASED in candidate.notes)

    def bears_out(self, example: Example) -> bool:
        """From the rules as they are now, not from memory."""
        self.sentence.cache_clear()
        self.reader.remembered.cache_clear()
        return super().bears_out(example)


@lru_cache(maxsize=1)
def _fingerprint() -> str:
    return LISTS.fingerprint(_VERSION)
