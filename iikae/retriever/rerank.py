"""The one reranker: orders shortlists from either store, and asks for more until the order is provably right."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from iikae.errors import UsageError
from iikae.retriever.settings import WEIGHTED_MEASURES, Settings
from iikae.retriever.similarity import METEOR_RECALL_WEIGHT, Packed, score_pairs
from iikae.stores.base import COMPLETE, Candidate, Query, Search, Snapshot

_GROWTH = 4
# Which of the stores' bounds holds for each measure.
_OVERLAPS: dict[str, Literal["both", "words", "bigrams"]] = {
    "ngram": "both",
    "sequence": "words",
    "set": "words",
    "dice1": "words",
    "dice2": "bigrams",
    "dice3": "bigrams",
    "meteor": "words",
}
_EXACT = ("ngram", "set", "dice1", "dice2")  # These score the bound itself.
# The most that these can score, given that bound and the input's length. The others score at most the bound itself.
_LOOSER_BOUNDS: dict[str, Callable[[float, int], float]] = {
    "dice3": lambda bound, words: bound * (words + 1) / max(words - 1, 1),
    "meteor": lambda bound, words: bound / (METEOR_RECALL_WEIGHT * bound + (1 - METEOR_RECALL_WEIGHT) * (2 - bound)),
}


class Scored(NamedTuple):
    score: float
    candidate: Candidate


def search_for(settings: Settings, tags: tuple[str, ...]) -> Search:
    if settings.measure not in _OVERLAPS:
        raise UsageError(f"{settings.measure} works in compare only; search with one of {', '.join(_OVERLAPS)}")
    weight = settings.function_weight if settings.measure in WEIGHTED_MEASURES else 1.0
    exact = settings.measure in _EXACT
    return Search(settings.search == "open", _OVERLAPS[settings.measure], weight, tags, exact)


def rank(
    inputs: Sequence[Sequence[str]], shortlists: Sequence[Sequence[Candidate]], settings: Settings
) -> list[list[Scored]]:
    """Each input's distinct candidates, by score, then word-set score, then text."""
    rankings: list[list[Scored]] = [[] for _ in inputs]
    sentences: list[Sequence[str]] = []
    partners: list[int] = []
    groups = []
    for ranking, terms, shortlist in zip(rankings, inputs, shortlists, strict=True):
        if shortlist:
            candidates = set(shortlist)
            partners += [len(sentences)] * (1 + len(candidates))
            sentences.append(terms)
            groups.append((ranking, len(sentences), candidates))
            sentences += [candidate.terms.split() for candidate in candidates]
    if groups:
        scores = score_pairs(Packed.of(sentences), np.array(partners), settings.measure, settings.function_weight)
        first, second = (-scores.score).tolist(), (-scores.word_set).tolist()
        for ranking, start, candidates in groups:
            end = start + len(candidates)
            order = sorted(zip(first[start:end], second[start:end], candidates, strict=True))
            ranking += [Scored(abs(score), candidate) for score, _, candidate in order]
    return rankings


def top_matches(
    snapshot: Snapshot,
    inputs: Sequence[Sequence[str]],
    search: Search,
    settings: Settings,
    top: int,
    floors: Sequence[float] | None = None,
) -> list[list[Scored]]:
    """Exactly the first `top` that scoring every stored sentence would give, less those below an input's floor."""
    rankings: list[list[Scored]] = [[] for _ in inputs]
    looser = _LOOSER_BOUNDS.get(settings.measure)
    floors = floors or [0.0] * len(inputs)
    pending = {
        number: Query(terms, top, 0.0 if looser else floors[number]) for number, terms in enumerate(inputs) if terms
    }
    while pending:
        queries = list(pending.values())
        shortlists = snapshot.shortlists(queries, search)
        ranked = rank([query.terms for query in queries], [found.candidates for found in shortlists], settings)
        unsettled = {}
        for (number, query), shortlist, ranking in zip(pending.items(), shortlists, ranked, strict=True):
            floor = floors[number]
            best = [match for match in ranking[:top] if match.score >= floor] if floor else ranking[:top]
            rankings[number] = [match for match in best if match.score > 0] if search.allow_additional else best
            last = best[-1].score if len(best) == top else COMPLETE
            ceiling = shortlist.ceiling
            if ceiling != COMPLETE and max(last, floor) <= (looser(ceiling, len(query.terms)) if looser else ceiling):
                unsettled[number] = Query(query.terms, query.size * _GROWTH, 0.0 if looser else max(last, floor))
        pending = unsettled
    return rankings
