"""What every language gives the rest of iikae."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from iikae.errors import SentenceError
from iikae.language.line import EXTRA, Line
from iikae.language.rules import Example, Pack, RuleBook

MAX_SENTENCE_LENGTH = 4000
CONTENT_MARK = "*"

_BEFORE_NOTES = "  "
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def check_characters(text: str) -> None:
    if found := _NOT_TEXT.search(text):
        raise SentenceError(f"the text holds U+{ord(found[0]):04X}, which is not a character of text")


def content_terms(terms: Iterable[str]) -> list[str]:
    """The distinct ones, in order."""
    return [term for term in dict.fromkeys(terms) if term[-1] == CONTENT_MARK]


class Word(NamedTuple):
    """A word that the similarity measures see. Punctuation and fillers are not words."""

    surface: str
    form: str
    content: bool
    start: int  # Where `surface` begins in the text.
    senses: tuple[int, ...] = ()  # Thesaurus groups: words that share one are related, not always synonyms.
    number: str | None = None  # The value in plain digits, when the word is or holds a numeral.


class Slot(NamedTuple):
    """A stretch of a text that other words of its kind could fill."""

    kind: Literal["number", "time", "name", "placeholder", "phrase"]  # Only a noun phrase may hold other slots.
    text: str
    start: int
    end: int
    value: str  # Equal for slots that say the same: "200" or "2.5"; "19:30", or "7:30?" where am or pm is not said.


class Meaning(NamedTuple):
    """What a text says, as three strings without tabs, each finer than the last. Stores keep all three."""

    topic: str  # Its concepts alone. Texts with one topic are the near misses that are worth showing.
    key: str  # Equal for any two texts that say the same; recall looks this up.
    detail: str  # Whatever else `Language.difference` needs to decide and to explain.

    @classmethod
    def of(cls, topic: str, key: str, form: str, notes: list[str]) -> "Meaning":
        """With the notes that the rules left on a line."""
        return cls(topic, key, f"{form}{_BEFORE_NOTES}{' '.join(notes)}" if notes else form)

    @property
    def form(self) -> str:
        """The detail without its notes."""
        return self.detail.partition(_BEFORE_NOTES)[0]

    @property
    def notes(self) -> list[str]:
        return self.detail.partition(_BEFORE_NOTES)[2].split()

    @property
    def extras(self) -> list[str]:
        """The noise, openers and the like that the text has on top of what it says. The fewer, the plainer."""
        return [note[1:] for note in self.notes if note[0] == EXTRA]


class Difference(NamedTuple):
    kind: str  # From a short closed list ("content", "polarity", "act", "number", "role", ...), for counting.
    message: str  # For a person.


@dataclass(frozen=True)
class Lexicon:
    """The user's own additions to a language. A store keeps the one it was built with."""

    synonyms: tuple[tuple[str, ...], ...] = ()  # Groups of words that may stand for each other.
    protected: tuple[str, ...] = ()  # Terms that count as one content word and match only themselves.
    user_dictionary: bytes = b""  # A compiled Sudachi user dictionary.
    packs: tuple[Pack, ...] = ()  # Further rules.


class Sentence(ABC):
    """An analysed text. Only `terms` is worked out at once; most callers never need the rest."""

    __slots__ = ("terms", "text")

    text: str
    terms: list[str]  # Each word's form, free of white space, plus CONTENT_MARK if and only if it is a content word.

    @property
    @abstractmethod
    def words(self) -> list[Word]:
        """One word for each term."""

    @property
    @abstractmethod
    def meaning(self) -> Meaning:
        """Worked out on first use, then kept."""

    @property
    def slots(self) -> list[Slot]:
        """In the order of the text."""
        return []

    @property
    def frames(self) -> list[str]:
        """Keys of the meaning with slots masked, the most specific first."""
        return []

    @property
    def clauses(self) -> list[tuple[int, int]]:
        """The spans into which the sentence can be cut with nothing lost."""
        return [(0, len(self.text))]

    def to_json(self) -> dict[str, object]:
        words = [{"surface": word.surface, "form": word.form, "content": word.content} for word in self.words]
        return {"text": self.text, "words": words}


class Language(ABC):
    """Safe to share between threads."""

    code: ClassVar[str]
    joiner: ClassVar[str]  # What stands between words or sentences in running text.
    book: RuleBook
    telltales: frozenset[str] = frozenset()  # Frequent words that only this language has.

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads its own copy, as dictionaries cannot be pickled."""
        from iikae.language import load_language

        return load_language, (self.code, self.lexicon)

    @property
    @abstractmethod
    def dictionary(self) -> str:
        """The name and version of the dictionary."""

    @property
    @abstractmethod
    def rules(self) -> str:
        """A version that changes whenever iikae's own rules or word lists would analyse some text differently."""

    def analyze(self, text: str) -> Sentence:
        """Raises SentenceError for a text that cannot be analysed."""
        if len(text) > MAX_SENTENCE_LENGTH:
            raise SentenceError(f"the text has {len(text):,} characters; the limit is {MAX_SENTENCE_LENGTH:,}")
        check_characters(text)
        return self._analyze(text)

    def analyze_all(self, texts: Iterable[str]) -> tuple[dict[str, Sentence], dict[str, str]]:
        """The texts that can be analysed, and the reason for each that cannot."""
        sentences, refusals = {}, {}
        for text in texts:
            try:
                sentences[text] = self.analyze(text)
            except SentenceError as error:
                refusals[text] = str(error)
        return sentences, refusals

    @abstractmethod
    def _analyze(self, text: str) -> Sentence: ...

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """The sentences of a text, which join up to exactly that text. Runs on every query, so it must be quick."""

    def trace(self, text: str) -> Line:
        """The text's plainest form, with spans and with the steps that led to it."""
        return Line(self.analyze(text).meaning.key.split())

    def tidy(self, text: str) -> str:
        """The text without its noise, with capitals and final marks, unless that might say something else."""
        tidied = self._tidied(text)
        if tidied == text or self.difference(self.analyze(text).meaning, self.analyze(tidied).meaning):
            return text
        return tidied

    def _tidied(self, text: str) -> str:
        return text

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        """Why the candidate does not say the same, or None if it does. Never None when the keys differ."""
        if original == candidate:
            return None
        if found := self._difference(original, candidate):
            return found
        if _BEFORE_NOTES in candidate.detail and (added := Counter(candidate.extras) - Counter(original.extras)):
            words = ", ".join(f"“{extra.rpartition(':')[2]}”" for extra in added)
            return Difference("content", f"the candidate brings words of its own: {words}")
        return None

    def bears_out(self, example: Example) -> bool:
        """Whether a rule's example holds."""
        kind, text, other, _ = example
        if kind == "tidy":
            return self.tidy(text) == other
        if kind == "terms":
            return self.analyze(text).terms == other.split()
        one, two = self.analyze(text).meaning, self.analyze(other).meaning
        accepted = (self.difference(one, two) is None, self.difference(two, one) is None)
        return accepted == (kind != "different", kind == "same")

    def _difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        """The same, leaving their extras aside."""
        raise NotImplementedError
