"""An analysed text, and the user's additions that shape the analysis."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from iikae.language.line import EXTRA
from iikae.language.rules import Pack

CONTENT_MARK = "*"

_BEFORE_NOTES = "  "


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
    """An analysed text. Each part is worked out when it is first asked for."""

    __slots__ = ("text",)

    text: str

    @property
    @abstractmethod
    def terms(self) -> list[str]:
        """Each word's form, free of white space, plus CONTENT_MARK if and only if it is a content word."""

    @property
    @abstractmethod
    def words(self) -> list[Word]:
        """One word for each term."""

    @property
    @abstractmethod
    def meaning(self) -> Meaning:
        """Worked out on first use, then kept."""

    @property
    def is_rough(self) -> bool:
        """Whether an engine would translate this wording worse than a plain one."""
        return bool(self.meaning.extras)

    @property
    def is_request(self) -> bool | None:
        """Whether it asks the hearer to do something, or proposes it. None if the language cannot tell."""
        return None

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
        slots = [slot._asdict() for slot in self.slots]
        clauses = [{"text": self.text[start:end], "start": start, "end": end} for start, end in self.clauses]
        return {"text": self.text, "words": words, "slots": slots, "clauses": clauses}
