"""What a store offers for an input that no whole stored text matches: pieces of stored texts, and filled wordings."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from iikae.language import Language, Sentence
from iikae.language.joining import COMMAS
from iikae.language.wordings import rough, wording_key
from iikae.retriever.recall import Finder
from iikae.retriever.results import Filled
from iikae.retriever.slots import Change, fill
from iikae.stores.base import Located

Found = TypeVar("Found")

MOST_FILLINGS = 3  # Wordings with one frame are alike, so if the plainest few fail, the rest would too.


class Offer(NamedTuple):
    text: str  # Says the same as the input.
    stored: Sentence  # The wording as it is stored.
    places: list[Located]  # The stored texts that hold it.
    changes: Sequence[Change] = ()

    @property
    def slots(self) -> list[Filled]:
        return [Filled(ours.text, theirs.text) for ours, theirs in self.changes]


class Offers:
    """One batch's view of a store's wordings. `depth` is how many stored texts are read for each key."""

    def __init__(self, finder: Finder, depth: int = MOST_FILLINGS) -> None:
        self._snapshot, self._language, self._tags, self._depth = finder.snapshot, finder.language, finder.tags, depth
        self._has_pieces = finder.settings.keeps_meaning
        self._has_slots = self._has_pieces and finder.settings.slots

    def best(self, sentences: Sequence[Sentence]) -> dict[str, Offer]:
        """The first piece, or else the first filling, of each input that has one."""
        pieces = firsts(sentences, self.pieces(sentences))
        rest = [sentence for sentence in sentences if sentence.text not in pieces]
        return pieces | firsts(rest, self.fillings(rest))

    def pieces(self, sentences: Sequence[Sentence]) -> list[Iterator[Offer]]:
        """For each input, the stored sentences and clauses that say the same, plainest first."""
        found = self._places([[sentence.meaning.key] if self._has_pieces else [] for sentence in sentences])
        return [self._same(sentence, places) for sentence, places in zip(sentences, found, strict=True)]

    def fillings(self, sentences: Sequence[Sentence]) -> list[Iterator[Offer]]:
        """For each input, the stored wordings that say the same with its words in their slots."""
        found = self._places([self._frames(sentence) for sentence in sentences])
        return [self._filled(sentence, places) for sentence, places in zip(sentences, found, strict=True)]

    def _frames(self, sentence: Sentence) -> list[str]:
        """A text of several sentences is filled sentence by sentence. Only a rough input takes a rough wording."""
        if not (self._has_slots and len(self._language.split(sentence.text)) < 2 and (frames := sentence.frames)):
            return []
        return [*frames, *map(rough, frames)] if sentence.is_rough else frames

    def _same(self, sentence: Sentence, found: dict[str, list[Located]]) -> Iterator[Offer]:
        for wording in sorted(found, key=sentence.text.__ne__):
            stored = sentence if wording == sentence.text else _analysed(self._language, wording)
            if not self._language.difference(sentence.meaning, stored.meaning):
                yield Offer(stored.text, stored, found[wording])

    def _filled(self, sentence: Sentence, found: dict[str, list[Located]]) -> Iterator[Offer]:
        slots = sentence.slots if found else []
        for wording in found:
            stored = _analysed(self._language, wording)
            if filled := fill(sentence, slots, stored, self._language):
                yield Offer(filled[0], stored, found[wording], filled[1])

    def _places(self, keys: list[list[str]]) -> list[dict[str, list[Located]]]:
        """For each input, the wordings under its keys, with where each is stored."""
        distinct = list(dict.fromkeys([key for own in keys for key in own]))
        found = (
            self._snapshot.with_wordings(list(map(wording_key, distinct)), self._tags, self._depth) if distinct else []
        )
        by_key = dict(zip(distinct, found, strict=True))
        places: list[dict[str, list[Located]]] = [{} for _ in keys]
        for own, wordings in zip(keys, places, strict=True):
            for key in own:
                for place in by_key[key]:
                    wordings.setdefault(place.text[place.start : place.end], []).append(place)
        return places


def firsts(sentences: Sequence[Sentence], found: Sequence[Iterator[Found]]) -> dict[str, Found]:
    """The next that each input has, by its text."""
    nexts = ((sentence.text, next(own, None)) for sentence, own in zip(sentences, found, strict=True))
    return {text: first for text, first in nexts if first is not None}


@lru_cache(maxsize=8192)
def _analysed(language: Language, wording: str) -> Sentence:
    """The same few wordings serve most inputs. One that was stored as a clause now stands alone."""
    return language.analyze(language.tidy(wording) if wording.endswith(COMMAS) else wording)
