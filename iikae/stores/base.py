"""What both stores do: keep entries and recall shortlists. They never decide what is a substitute."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, Self

from iikae.entries import Entry
from iikae.errors import StoreError
from iikae.language import Language, Lexicon, Meaning, Sentence, load_language

FORMAT = 1
NEAR_MISSES = 20
MEANING_BITS = 24
COMPLETE = -1.0  # The ceiling of a shortlist that leaves nothing out.


@dataclass(frozen=True)
class Manifest:
    """What a store was built with."""

    language: str
    dictionary: str
    rules: str
    lexicon: Lexicon
    format: int = FORMAT

    @classmethod
    def of(cls, language: Language) -> Self:
        return cls(language.code, language.dictionary, language.rules, language.lexicon)

    def load_language(self, location: str) -> Language:
        """The analyser that the store at `location` was built with, which must be the one installed."""
        language = self._language
        if (language.dictionary, language.rules) != (self.dictionary, self.rules):
            raise StoreError(
                f"{location} was built with {self.dictionary} and rules {self.rules}, but this iikae has "
                f"{language.dictionary} and rules {language.rules}; run: iikae reindex --store {location}"
            )
        return language

    @cached_property
    def _language(self) -> Language:
        return load_language(self.language, self.lexicon)


class Record(NamedTuple):
    """An entry with its analysis, ready to be stored."""

    id: str
    key: int  # `recall_key` of its meaning.
    terms: str  # Joined by spaces.
    meaning: str  # Its three parts, joined by tabs.
    entry: Entry


class Candidate(NamedTuple):
    """A stored sentence, as much of it as the reranker needs. The fields are those of its Record."""

    text: str
    terms: str
    meaning: str

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        return cls(sentence.text, " ".join(sentence.terms), "\t".join(sentence.meaning))


class Search(NamedTuple):
    """Which sentences are candidates, and the family of scores that a shortlist's ceiling must bound.

    Let c1 and c2 be the weight of the clipped unigrams and bigrams that the input and a candidate share, W a
    sentence's unigram weight and B its bigram weight. The score is at most:

        words     2·c1 / (Wi + Wc)
        bigrams   2·c2 / (Bi + Bc)
        both      2·sqrt(c1·c2) / (sqrt(Wi·Bi) + sqrt(Wc·Bc)); as for `words` where either sentence is one word
    """

    # False: only sentences with no content word that the input lacks, whatever they score; one with no content
    # word is a candidate only for an input with none. True: every sentence that scores above 0.
    allow_additional: bool
    overlap: Literal["both", "words", "bigrams"]
    function_weight: float
    tags: tuple[str, ...] = ()


class Query(NamedTuple):
    terms: Sequence[str]  # Never empty.
    size: int  # How many of the best the caller wants. A store may list more, or fewer distinct texts.
    floor: float = 0.0  # The caller already holds enough that score this much: whatever scores less may be left out.


class Shortlist(NamedTuple):
    candidates: list[Candidate]  # In any order; a text may repeat.
    # Every candidate that is not listed scores below `Query.floor` or at most this. The reranker asks again,
    # for more, until its answer lies above the ceiling.
    ceiling: float


class Census(NamedTuple):
    sentences: int  # Distinct texts.
    entries: int
    tags: dict[str, int]  # Entries for each tag.


def f_measure(unigrams: Any, bigrams: Any, lengths: Any) -> Any:
    """The n-gram F-measure, for numbers or arrays, from the shared weights and the sum of both sentences' lengths."""
    return 2 * (unigrams * bigrams) ** 0.5 / lengths


def recall_key(meaning: Meaning) -> int:
    """A 63-bit key whose high bits come from the topic alone, so that near misses lie next to each other."""
    topic = int.from_bytes(blake2b(meaning.topic.encode(), digest_size=5).digest()) >> 1
    return topic << MEANING_BITS | int.from_bytes(blake2b(meaning.key.encode(), digest_size=3).digest())


def topic_range(key: int) -> tuple[int, int]:
    """The first and the last key with this key's topic."""
    low_bits = (1 << MEANING_BITS) - 1
    return key & ~low_bits, key | low_bits


class Snapshot(ABC):
    """One version of a corpus. With `tags`, every method sees only the entries that carry all of them."""

    manifest: Manifest
    version: Hashable = None  # Another value after every change to the corpus; None if the store cannot tell.

    @abstractmethod
    def with_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        """For each key, every candidate that has it."""

    @abstractmethod
    def near_keys(self, keys: Sequence[int], tags: tuple[str, ...]) -> list[list[Candidate]]:
        """For each key, as `with_keys`, and the first NEAR_MISSES entries in its `topic_range`, by key and then id."""

    @abstractmethod
    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]: ...

    @abstractmethod
    def entries_of(self, texts: Sequence[str], tags: tuple[str, ...]) -> dict[str, list[tuple[str, Entry]]]:
        """For each text that is stored, its ids and entries, by id."""

    @abstractmethod
    def scan(self, tags: tuple[str, ...] = ()) -> Iterator[Entry]:
        """Every entry, streamed, by id."""

    @abstractmethod
    def census(self) -> Census: ...

    @abstractmethod
    def target_languages(self) -> list[str]:
        """The languages of the stored translations, sorted."""


class Store(ABC):
    """A place for a corpus. Making the object creates nothing. Safe to share between threads."""

    location: str  # Fit to print: it never holds credentials.

    @abstractmethod
    def exists(self) -> bool:
        """Whether a corpus is here. Raises StoreError if something that iikae did not make is."""

    @abstractmethod
    def read(self) -> AbstractContextManager[Snapshot]:
        """The corpus as it is now. Cheap enough to call for every query. Raises StoreError if there is none."""

    @abstractmethod
    def write(self, manifest: Manifest, batches: Iterable[Sequence[Record]], *, replace: bool = False) -> int:
        """Store the records whose ids are new, making the store if needed, and return how many those were.

        With `replace`, they take the place of the whole corpus at one stroke. Without it, a store with another
        manifest is a StoreError. If `batches` raises, the store stays as it was, or absent.
        """

    @abstractmethod
    def rebuild(self, manifest: Manifest, analyze: Callable[[Iterator[Entry]], Iterable[Sequence[Record]]]) -> int:
        """Replace the corpus by `analyze` of its own entries, losing no write that is made meanwhile."""

    @abstractmethod
    def delete(self, *, ids: Sequence[str] = (), texts: Sequence[str] = (), tags: tuple[str, ...] = ()) -> int:
        """Delete the entries that carry all `tags` and, if any ids or texts are given, have one of them."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
