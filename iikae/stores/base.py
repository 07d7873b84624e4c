"""What both stores do: keep entries and recall shortlists. They never decide what is a substitute."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, Self

from iikae.entries import Entry, text_id
from iikae.language import Language, Meaning, Sentence
from iikae.language.wordings import Wording
from iikae.stores.manifest import Manifest

NEAR_MISSES = 20
CROWD = 100  # The most that a look-up gives by default, however many share its key or text.
MEANING_BITS = 24
PLACE_BITS = 51  # Those below the length.
COMPLETE = -1.0  # The ceiling of a shortlist that leaves nothing out.

Tags = tuple[str, ...]  # A filter: only the entries that carry all of them are seen.
Stored = tuple[str, Entry]  # With its id, which an entry that is turned to another side cannot work out.
Document = dict[str, Any]  # One query of the hit log.
Progress = Callable[[int], object]


class Analysis(NamedTuple):
    """One of an entry's texts, as one side of the store finds it."""

    side: int  # The place of its language among the manifest's.
    text: str
    key: int  # `recall_key` of its meaning.
    terms: str  # Joined by spaces.
    meaning: str  # Its three parts, joined by tabs.
    wordings: Sequence[Wording]  # No key twice.
    refusal: str = ""  # Why the text cannot be analysed. It then has key 0 and no terms, and no query finds it.


class Record(NamedTuple):
    """An entry that is ready to be stored."""

    id: str
    entry: Entry
    analyses: Sequence[Analysis]  # That of `entry.text` first. A side may have none, or several.


class Located(NamedTuple):
    """The span of a stored text that has a wording's key."""

    text: str
    start: int
    end: int


class Candidate(NamedTuple):
    """A stored sentence, as much of it as the reranker needs. The fields are those of its Analysis."""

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
    exact: bool = False  # The score is the bound itself, so a store can tell which of those that tie will lose.
    # A store may lower the bound to the score itself for dice3, and to `least_dice` of the score for meteor.
    measure: str = ""


class Query(NamedTuple):
    terms: Sequence[str]  # Never empty.
    size: int  # How many of the best the caller wants. A store may list more, or fewer distinct texts.
    floor: float = 0.0  # The caller already holds enough that score this much: whatever scores less may be left out.


class Shortlist(NamedTuple):
    candidates: list[Candidate]  # In any order; a text may repeat.
    # Every candidate that is not listed scores below `Query.floor` or at most this. The reranker asks again,
    # for more, until its answer lies above the ceiling. Ties go to the higher `words` bound and then to the first
    # text, so a candidate that certainly loses a tie to `Query.size` listed texts may be left out as well.
    ceiling: float


class Census(NamedTuple):
    sentences: int  # Distinct texts on the side that is read.
    entries: int
    tags: dict[str, int]  # Entries for each tag.


class History(NamedTuple):
    last_rank: int  # No entry has a higher `top_rank`.
    imports: dict[str, int]  # The rank that each import of files was given, by a digest of its entries.

    @property
    def next_rank(self) -> int:
        return max([self.last_rank, *self.imports.values()]) + 1


class Selection(NamedTuple):
    """The entries that carry all `tags` and, if any ids or texts are given, have one of them (a text, on any side)."""

    ids: Sequence[str] = ()
    texts: Sequence[str] = ()
    tags: Tags = ()


EVERYTHING = Selection()


class Written(NamedTuple):
    added: int
    removed: int


def recall_key(meaning: Meaning) -> int:
    """A 63-bit key whose high bits come from the topic alone, so that near misses lie next to each other."""
    topic = int.from_bytes(blake2b(meaning.topic.encode(), digest_size=5).digest()) >> 1
    return topic << MEANING_BITS | int.from_bytes(blake2b(meaning.key.encode(), digest_size=3).digest())


def topic_range(key: int) -> tuple[int, int]:
    """The first and the last key with this key's topic."""
    low_bits = (1 << MEANING_BITS) - 1
    return key & ~low_bits, key | low_bits


def place_of(text: str, length: int) -> int:
    """63 bits that order the texts or spans which share a key: the shortest first, and then by `text_id`."""
    return min(length, 4095) << PLACE_BITS | int(text_id(text), 16) >> 64 - PLACE_BITS


def merged(stored: Entry, new: Entry) -> Entry:
    """What a store keeps when it is given an id that it already holds."""
    if new.rank <= stored.rank:
        return stored
    provenance = new.provenance or stored.provenance
    return stored._replace(rank=new.rank, repeats=new.repeats, preferred=new.preferred, provenance=provenance)


def holds(entry: Entry, text: str) -> bool:
    """Whether `find` gives this entry."""
    wanted = text.lower()
    return wanted in entry.text.lower() or any(wanted in each.lower() for each, _ in entry.translations)


class Contents(ABC):
    """What a store of any format holds, whatever rules analysed it. Entries of format 1 have rank 1."""

    manifest: Manifest
    version: Hashable = None  # Another value after every change to the corpus; None if the store cannot tell.
    side = 0

    @abstractmethod
    def entries(self, tags: Tags = ()) -> Iterator[Entry]:
        """Every entry as it is stored, streamed, by id."""

    @abstractmethod
    def census(self, tags: Tags = ()) -> Census: ...

    @abstractmethod
    def target_languages(self, tags: Tags = ()) -> list[str]:
        """The languages into which the side's texts are translated, sorted."""

    @abstractmethod
    def history(self) -> History: ...


class Snapshot(Contents):
    """One side of one version of a corpus. No look-up grows with the number that share its key or text."""

    location: str

    @property
    def language(self) -> Language:
        """Raises StoreError if the side was analysed by other rules."""
        return self.manifest.load_language(self.location, self.side)

    @property
    def sides(self) -> tuple[str, ...]:
        return self.manifest.languages

    @abstractmethod
    def with_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        """For each key, the first `limit` distinct texts that have it, by `place_of(text, len(text))`."""

    @abstractmethod
    def near_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        """For each key, as `with_keys`, and the first NEAR_MISSES texts in its `topic_range`, by key and place."""

    @abstractmethod
    def with_wordings(self, keys: Sequence[int], tags: Tags, limit: int) -> list[list[Located]]:
        """For each key, the first `limit` distinct spans that have it, ordered by `place_of(text, end - start)`."""

    @abstractmethod
    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]: ...

    @abstractmethod
    def entries_of(self, texts: Sequence[str], tags: Tags, context: str = "") -> dict[str, list[Stored]]:
        """For each text that the side has, its entries, turned to the side, by id.

        Of more than CROWD entries, those that differ only in tags, source, provenance and repeats count as the one
        with the lowest id, with their repeats added up. The first CROWD of these are given: those with `context`
        before those with none and those with another, and then by `top_rank` and repeats, descending, and id.
        """

    @abstractmethod
    def with_ids(self, ids: Sequence[str], tags: Tags) -> dict[str, Entry]:
        """As they are stored."""

    @abstractmethod
    def find(self, text: str, tags: Tags, limit: int) -> list[Stored]:
        """The first entries that `holds` is true of, as they are stored, by the length of their text and then id."""

    @abstractmethod
    def has_tags(self, tags: Tags) -> bool:
        """Whether some entry carries them all."""

    def same_meaning(
        self, sentences: Sequence[Sentence], tags: Tags, limit: int = CROWD, near: bool = False
    ) -> list[list[Candidate]]:
        """`with_keys` or `near_keys` of their meanings. A sentence that is itself stored is found, even in a crowd."""
        keys = [recall_key(sentence.meaning) for sentence in sentences]
        found = self.near_keys(keys, tags, limit) if near else self.with_keys(keys, tags, limit)
        if crowded := [(each, own) for each, own in zip(sentences, found, strict=True) if len(own) >= limit]:
            stored = self.entries_of([sentence.text for sentence, _ in crowded], tags)
            for sentence, own in crowded:
                if sentence.text in stored and Candidate.of(sentence) not in own:
                    own.append(Candidate.of(sentence))
        return found

    def scan(self, tags: Tags = ()) -> Iterator[Entry]:
        """Every entry that has the side, turned to it."""
        language, first = self.sides[self.side], self.sides[0]
        for entry in self.entries(tags):
            for text in entry.texts_in(language, first):
                yield entry.turned(text, language, first)


class HitTable(ABC):
    """Where a store keeps its hits. Making the object creates nothing."""

    @abstractmethod
    def write(self, documents: Sequence[Document]) -> None: ...

    @abstractmethod
    def read(self, tags: Tags) -> Iterator[Document]:
        """The hits of the queries that had all these tags, streamed, the newest first."""

    @abstractmethod
    def close(self) -> None:
        """From here, readers see all that was written."""


class Store(ABC):
    """A place for a corpus. Making the object creates nothing. Safe to share between threads."""

    location: str  # Fit to print: it never holds credentials.

    @abstractmethod
    def exists(self) -> bool:
        """Whether a corpus is here. Raises StoreError if something that iikae did not make is."""

    @abstractmethod
    def read(self, lang: str | None = None) -> AbstractContextManager[Snapshot]:
        """One side as it is now, by default the first. Cheap enough to call for every query."""

    @abstractmethod
    def contents(self) -> AbstractContextManager[Contents]:
        """The corpus at one moment, whatever is written while its entries are read. It changes nothing."""

    @abstractmethod
    def write(
        self,
        manifest: Manifest,
        batches: Iterable[Sequence[Record]],
        replacing: Selection | None = None,
        imports: Mapping[str, int] | None = None,
    ) -> Written:
        """Remove `replacing` and store the records, making the store if needed. If `batches` raises, nothing changes.

        A record whose id is still stored after the removal, or came earlier, is `merged` and is not counted as added.
        Replacing EVERYTHING switches at one stroke, and may change the manifest and the format. For any other write,
        a store with another manifest is a StoreError. The store's history takes `imports`, if they are given.
        """

    @abstractmethod
    def rebuild(self, manifest: Manifest, workers: int | None = 1, progress: Progress | None = None) -> int:
        """Replace a corpus of any format by `records_of` its own entries, losing no write that is made meanwhile."""

    @abstractmethod
    def delete(self, selection: Selection) -> int: ...

    @abstractmethod
    def hits(self) -> HitTable: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
