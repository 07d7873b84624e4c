"""The one reranker: orders shortlists from either store, and asks for more until the order is provably right."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import Literal, NamedTuple

import numpy as np

from iikae.errors import UsageError
from iikae.retriever.settings import WEIGHTED_MEASURES, Settings
from iikae.retriever.similarity import Packed, score_pairs
from iikae.stores.base import COMPLETE, Candidate, Query, Search, Snapshot
from iikae.stores.scores import least_dice

_GROWTH = 4
_ROUNDING = 1e-11
_SLICE_LISTED = 10_000  # Candidates that a store is asked for at once.
_SLICE_CANDIDATES = 200
_SLICE_WORDS = 50_000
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


class Scored(NamedTuple):
    score: float
    candidate: Candidate


class _Slice(NamedTuple):
    sentences: list[Sequence[str]]  # Each input, followed by its candidates.
    partners: list[int]  # For each, the place of its input.
    groups: list[tuple[int, int, list[Candidate]]]  # An input's number, and the place of the first of its candidates.


_scored = partial(tuple.__new__, Scored)  # Several times as fast as the constructor.


def search_for(settings: Settings, tags: tuple[str, ...]) -> Search:
    if settings.measure not in _OVERLAPS:
        raise UsageError(f"{settings.measure} works in compare only; search with one of {', '.join(_OVERLAPS)}")
    weight = settings.function_weight if settings.measure in WEIGHTED_MEASURES else 1.0
    exact = settings.measure in _EXACT
    return Search(settings.search == "open", _OVERLAPS[settings.measure], weight, tags, exact, settings.measure)


def rank(
    inputs: Sequence[Sequence[str]], shortlists: Sequence[Sequence[Candidate]], settings: Settings
) -> list[list[Scored]]:
    """Each input's distinct candidates, by score, then word-set score, then text."""
    orders: list[list[tuple[float, float, Candidate]]] = [[] for _ in inputs]
    for sentences, partners, groups in _slices(inputs, shortlists):
        scores = score_pairs(Packed.of(sentences), np.array(partners), settings.measure, settings.function_weight)
        first, second = (-scores.score).tolist(), (-scores.word_set).tolist()
        for number, start, candidates in groups:
            end = start + len(candidates)
            orders[number] += zip(first[start:end], second[start:end], candidates, strict=True)
    return [[_scored((abs(score), candidate)) for score, _, candidate in sorted(order)] for order in orders]


def _slices(inputs: Sequence[Sequence[str]], shortlists: Sequence[Sequence[Candidate]]) -> Iterator[_Slice]:
    """So that scoring takes the same memory however many candidates there are."""
    current, words = _Slice([], [], []), 0
    for number, (terms, shortlist) in enumerate(zip(inputs, shortlists, strict=True)):
        distinct = list(set(shortlist))
        for start in range(0, len(distinct), _SLICE_CANDIDATES):
            candidates = distinct[start : start + _SLICE_CANDIDATES]
            own = [terms, *[candidate.terms.split() for candidate in candidates]]
            current.partners.extend([len(current.sentences)] * len(own))
            current.groups.append((number, len(current.sentences) + 1, candidates))
            current.sentences.extend(own)
            words += sum(map(len, own))
            if words > _SLICE_WORDS:
                yield current
                current, words = _Slice([], [], []), 0
    if current.groups:
        yield current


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
    measure, floors = settings.measure, floors or [0.0] * len(inputs)
    pending = {
        number: Query(terms, top, _least_bound(floors[number], measure, len(terms)))
        for number, terms in enumerate(inputs)
        if terms
    }
    while pending:
        totals = accumulate(query.size for query in pending.values())
        numbers = list(islice(pending, max(sum(total <= _SLICE_LISTED for total in totals), 1)))
        queries = [pending.pop(number) for number in numbers]
        shortlists = snapshot.shortlists(queries, search)
        ranked = rank([query.terms for query in queries], [found.candidates for found in shortlists], settings)
        for number, query, shortlist, ranking in zip(numbers, queries, shortlists, ranked, strict=True):
            floor = floors[number]
            best = [match for match in ranking[:top] if match.score >= floor] if floor else ranking[:top]
            rankings[number] = [match for match in best if match.score > 0] if search.allow_additional else best
            needed = _least_bound(best[-1].score if len(best) == top else floor, measure, len(query.terms))
            if shortlist.ceiling != COMPLETE and needed <= shortlist.ceiling:
                pending[number] = Query(query.terms, query.size * _GROWTH, needed)
    return rankings


def _least_bound(score: float, measure: str, words: int) -> float:
    """A store's bound that every candidate with this score reaches, for an input of so many words."""
    if measure == "dice3":
        return max(score * max(words - 1, 1) / (words + 1) - _ROUNDING, 0.0)
    return max(least_dice(score) - _ROUNDING, 0.0) if measure == "meteor" else score
