"""Finds, for a batch of analysed inputs, the substitute and the sentences worth listing."""

from collections.abc import Sequence
from typing import NamedTuple

from iikae.language import Language, Sentence
from iikae.retriever.rerank import Scored, rank, search_for, top_matches
from iikae.retriever.results import ACCEPTED
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import Verdict, judge_all
from iikae.stores.base import Candidate, Snapshot, recall_key

Judged = tuple[Scored, Verdict]


class Finding(NamedTuple):
    chosen: Judged | None
    listed: list[Judged]


class Finder:
    """One batch's view of a store."""

    def __init__(self, snapshot: Snapshot, language: Language, settings: Settings, tags: tuple[str, ...]) -> None:
        self.snapshot, self.language, self.settings, self.tags = snapshot, language, settings, tags

    def substitutes(self, sentences: Sequence[Sentence]) -> list[str | None]:
        """The texts that `find` would choose, without scoring where there is nothing to choose between."""
        if self.settings.filter != "meaning":
            return [chosen[0].candidate.text if chosen else None for chosen, _ in self.find(sentences, 1)]
        equivalents = self._equivalents(sentences, self.snapshot.with_keys(self._keys(sentences), self.tags))
        rankings = self._rank(sentences, [found if len(found) > 1 else [] for found in equivalents])
        return [
            ranking[0].candidate.text if ranking else found[0].text if found else None
            for found, ranking in zip(equivalents, rankings, strict=True)
        ]

    def find(self, sentences: Sequence[Sentence], top: int) -> list[Finding]:
        by_meaning = self.settings.filter == "meaning"
        if self.settings.search == "same":
            found = self.snapshot.near_keys(self._keys(sentences), self.tags)
            rankings = self._rank(sentences, found)
            if by_meaning:
                for ranking, equivalents in zip(rankings, self._equivalents(sentences, found), strict=True):
                    if 0 < len(equivalents) < len(ranking):
                        _put_first(ranking, {candidate.text for candidate in equivalents})
        else:
            search = search_for(self.settings, self.tags)
            rankings = top_matches(self.snapshot, [each.terms for each in sentences], search, self.settings, top)
        listed = leaders = self._judge(sentences, rankings, top)
        if by_meaning and self.settings.search != "same":
            # A synonym or a polite form can score too low to be listed, and still be the substitute.
            found = self._equivalents(sentences, self.snapshot.with_keys(self._keys(sentences), self.tags))
            leaders = self._judge(sentences, self._rank(sentences, found), 1)
        return [
            Finding(best[0] if best and best[0][1].kind == ACCEPTED else None, shown)
            for best, shown in zip(leaders, listed, strict=True)
        ]

    def _judge(self, sentences: Sequence[Sentence], rankings: list[list[Scored]], top: int) -> list[list[Judged]]:
        judged: list[list[Judged]] = [[] for _ in sentences]
        for own, sentence, ranking in zip(judged, sentences, rankings, strict=True):
            if ranking:
                candidates = [candidate for _, candidate in ranking[:top]]
                own += zip(ranking, judge_all(sentence, candidates, self.language, self.settings), strict=False)
        return judged

    def _equivalents(self, sentences: Sequence[Sentence], found: list[list[Candidate]]) -> list[list[Candidate]]:
        return [each and self._accepted(sentence, each) for sentence, each in zip(sentences, found, strict=True)]

    def _accepted(self, sentence: Sentence, candidates: list[Candidate]) -> list[Candidate]:
        key = f"\t{sentence.meaning.key}\t"  # Any other key is refused, and wording why takes time.
        possible = [candidate for candidate in candidates if key in candidate.meaning]
        verdicts = judge_all(sentence, possible, self.language, self.settings) if possible else []
        return [candidate for candidate, verdict in zip(possible, verdicts, strict=True) if verdict.kind == ACCEPTED]

    def _rank(self, sentences: Sequence[Sentence], found: list[list[Candidate]]) -> list[list[Scored]]:
        rankings = rank([sentence.terms for sentence in sentences], found, self.settings)
        if self.settings.filter == "meaning":
            # An input that is itself stored is its own substitute, whatever ties with it.
            for sentence, ranking in zip(sentences, rankings, strict=True):
                if len(ranking) > 1 and ranking[1].score == 1:
                    _put_first(ranking, {sentence.text})
        return rankings

    @staticmethod
    def _keys(sentences: Sequence[Sentence]) -> list[int]:
        return [recall_key(sentence.meaning) for sentence in sentences]


def _put_first(ranking: list[Scored], texts: set[str]) -> None:
    ranking.sort(key=lambda match: match.candidate.text not in texts)
