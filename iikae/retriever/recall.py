"""Finds, for a batch of analysed inputs, the substitute and the sentences worth listing."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from iikae.entries import unknown_tags
from iikae.language import Meaning, Sentence
from iikae.retriever.rerank import Scored, rank, search_for, top_matches
from iikae.retriever.results import ACCEPTED
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import Verdict, judge_each
from iikae.stores.base import CROWD, Candidate, Snapshot

Judged = tuple[Scored, Verdict]


class Finding(NamedTuple):
    chosen: Judged | None
    listed: list[Judged]


class Finder:
    """One batch's view of a store."""

    def __init__(self, snapshot: Snapshot, settings: Settings, tags: tuple[str, ...]) -> None:
        self.snapshot, self.language, self.settings, self.tags = snapshot, snapshot.language, settings, tags

    def no_tags(self) -> str:
        """Why nothing can be found, if the filter leaves no entry."""
        if not self.tags or self.snapshot.has_tags(self.tags):
            return ""
        return unknown_tags(self.tags)

    def substitutes(self, sentences: Sequence[Sentence], only_best: bool = False) -> list[Iterator[Candidate]]:
        """The stored texts that may stand in for each, best first, judged only as far as they are asked for."""
        if not self.settings.keeps_meaning:
            return [iter([chosen[0].candidate] if chosen else ()) for chosen, _ in self.find(sentences, 1)]
        found = self.snapshot.same_meaning(sentences, self.tags)
        for number, sentence in enumerate(sentences) if only_best else ():
            # An input that is itself stored is its own substitute, so the others need no scores.
            found[number] = [each for each in found[number] if each.text == sentence.text] or found[number]
        several = [number for number, candidates in enumerate(found) if len(candidates) > 1]
        rankings = self._rank([sentences[number] for number in several], [found[number] for number in several])
        for number, ranking in zip(several, rankings, strict=True):
            found[number] = [candidate for _, candidate in ranking]
        return list(map(self._stand_ins, sentences, found))

    def find(self, sentences: Sequence[Sentence], top: int) -> list[Finding]:
        by_meaning, is_near = self.settings.keeps_meaning, self.settings.search == "same"
        if is_near:
            rankings = self._rank(
                sentences, self.snapshot.same_meaning(sentences, self.tags, max(top, CROWD), near=True)
            )
        else:
            search = search_for(self.settings, self.tags)
            rankings = top_matches(self.snapshot, [each.terms for each in sentences], search, self.settings, top)
        judge = self._accepted_first if by_meaning and is_near else self._in_order
        listed = leaders = [
            judge(sentence, ranking, top) if ranking else []
            for sentence, ranking in zip(sentences, rankings, strict=True)
        ]
        if by_meaning and not is_near:
            # A synonym or a polite form can score too low to be listed, and still be the substitute.
            rankings = self._rank(sentences, self.snapshot.same_meaning(sentences, self.tags))
            leaders = [self._accepted_first(*each, 1) for each in zip(sentences, rankings, strict=True)]
        return [
            Finding(best[0] if best and best[0][1].kind == ACCEPTED else None, shown)
            for best, shown in zip(leaders, listed, strict=True)
        ]

    def _stand_ins(self, sentence: Sentence, candidates: list[Candidate]) -> Iterator[Candidate]:
        if candidates:
            yield from (candidates[place] for place, _ in self._accepted(sentence, candidates))

    def _in_order(self, sentence: Sentence, ranking: list[Scored], top: int) -> list[Judged]:
        candidates = [candidate for _, candidate in ranking[:top]]
        return list(zip(ranking, judge_each(sentence, candidates, self.language, self.settings), strict=False))

    def _accepted_first(self, sentence: Sentence, ranking: list[Scored], top: int) -> list[Judged]:
        accepted = dict(islice(self._accepted(sentence, [candidate for _, candidate in ranking]), top))
        judged = [(ranking[place], verdict) for place, verdict in accepted.items()]
        others = [match for place, match in enumerate(ranking[:top]) if place not in accepted][: top - len(judged)]
        return judged + self._in_order(sentence, others, top) if others else judged

    def _accepted(self, sentence: Sentence, candidates: list[Candidate]) -> Iterator[tuple[int, Verdict]]:
        """With their places, and only as far as they are asked for."""
        key = f"\t{sentence.meaning.key}\t"  # Any other key is refused, and wording why takes time.
        places = [place for place, candidate in enumerate(candidates) if key in candidate.meaning]
        if len(places) > 1:
            # An input that is itself stored is its own substitute. Among the others, the plainest wins.
            places.sort(key=lambda place: _extras(candidates[place]) if candidates[place].text != sentence.text else -1)
        verdicts = judge_each(sentence, map(candidates.__getitem__, places), self.language, self.settings)
        return (each for each in zip(places, verdicts, strict=False) if each[1].kind == ACCEPTED)

    def _rank(self, sentences: Sequence[Sentence], found: list[list[Candidate]]) -> list[list[Scored]]:
        return rank([sentence.terms for sentence in sentences], found, self.settings)


def _extras(candidate: Candidate) -> int:
    return len(Meaning._make(candidate.meaning.split("\t")).extras)
