"""Finds, for a batch of analysed inputs, the substitute and the sentences worth listing."""

from collections.abc import Sequence
from typing import NamedTuple

from iikae.language import Language, Sentence
from iikae.retriever.rerank import Scored, rank, search_for, top_matches
from iikae.retriever.results import ACCEPTED
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import judge
from iikae.stores.base import Candidate, Snapshot, recall_key


class Finding(NamedTuple):
    chosen: Scored | None
    listed: list[Scored]


class Finder:
    """One batch's view of a store."""

    def __init__(self, snapshot: Snapshot, language: Language, settings: Settings, tags: tuple[str, ...]) -> None:
        self.snapshot, self.language, self.settings, self.tags = snapshot, language, settings, tags

    def substitutes(self, sentences: Sequence[Sentence]) -> list[str | None]:
        """The texts that `find` would choose, without scoring where there is nothing to choose between."""
        if self.settings.filter != "meaning":
            return [chosen.candidate.text if chosen else None for chosen, _ in self.find(sentences, 1)]
        equivalents = self._equivalents(sentences, self.snapshot.with_keys(self._keys(sentences), self.tags))
        rankings = self._rank(sentences, [found if len(found) > 1 else [] for found in equivalents])
        return [
            ranking[0].candidate.text if ranking else found[0].text if found else None
            for found, ranking in zip(equivalents, rankings, strict=True)
        ]

    def find(self, sentences: Sequence[Sentence], top: int) -> list[Finding]:
        by_meaning = self.settings.filter == "meaning"
        if self.settings.search == "same":
            rankings = self._rank(sentences, self.snapshot.near_keys(self._keys(sentences), self.tags))
            if by_meaning:
                # Accepted sentences go first, so that the list always opens with the substitute.
                for sentence, ranking in zip(sentences, rankings, strict=True):
                    ranking.sort(key=lambda match, sentence=sentence: not self._accepts(sentence, match.candidate))  # type: ignore[misc]
            leaders = rankings
        else:
            inputs = [sentence.terms for sentence in sentences]
            leaders = rankings = top_matches(
                self.snapshot, inputs, search_for(self.settings, self.tags), self.settings, top
            )
            if by_meaning:
                # A synonym or a polite form can score too low to be listed, and still be the substitute.
                found = self.snapshot.with_keys(self._keys(sentences), self.tags)
                leaders = self._rank(sentences, self._equivalents(sentences, found))
        return [
            Finding(best[0] if best and self._accepts(sentence, best[0].candidate) else None, ranking[:top])
            for sentence, best, ranking in zip(sentences, leaders, rankings, strict=True)
        ]

    def _accepts(self, sentence: Sentence, candidate: Candidate) -> bool:
        return judge(sentence, candidate, self.language, self.settings).kind == ACCEPTED

    def _equivalents(self, sentences: Sequence[Sentence], found: list[list[Candidate]]) -> list[list[Candidate]]:
        return [
            candidates and [candidate for candidate in candidates if self._accepts(sentence, candidate)]
            for sentence, candidates in zip(sentences, found, strict=True)
        ]

    def _rank(self, sentences: Sequence[Sentence], found: list[list[Candidate]]) -> list[list[Scored]]:
        rankings = rank([sentence.terms for sentence in sentences], found, self.settings)
        if self.settings.filter == "meaning":
            # An input that is itself stored is its own substitute, whatever ties with it.
            for sentence, ranking in zip(sentences, rankings, strict=True):
                if len(ranking) > 1 and ranking[1].score == 1:
                    ranking.sort(key=lambda match, text=sentence.text: match.candidate.text != text)  # type: ignore[misc]
        return rankings

    @staticmethod
    def _keys(sentences: Sequence[Sentence]) -> list[int]:
        return [recall_key(sentence.meaning) for sentence in sentences]
