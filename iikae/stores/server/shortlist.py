"""The query for a shortlist. The server's score is an upper bound of the true one, which is what makes recall exact.

Fields with boolean similarity add up the shared weights c1 and c2. Then, in the terms of `stores.base.Search`,

    2·sqrt(c1·c2) <= c1 / BALANCE + c2 · BALANCE        1 / (Li + Lc) <= (FADING · exp(-Lc / (REACH·Li)) + LASTING) / Li

The bodies are plain dictionaries: there is one for each input, and DSL objects would cost more than the search.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations
from math import log
from typing import NamedTuple

from iikae.stores.base import COMPLETE, Search
from iikae.stores.server.features import NO_CONTENT, USUAL_WEIGHT, Features, features_of
from iikae.stores.server.limits import heavy_votes, score_limits
from iikae.stores.server.queries import Body, Scope, one_of

BALANCE = 1.4
FADING, REACH, LASTING = 0.72, 0.85, 0.28
SLACK = 1.0001  # Far above what 32-bit scores lose.

_MAX_CLAUSES = 1000  # Every server allows 1,024.
_MAX_PAIRED_WORDS = 40
_FACTORS = {"both": (1 / BALANCE, BALANCE), "words": (2.0, 0.0), "bigrams": (0.0, 2.0)}
_ONE_WORD = {"term": {"one_word": True}}


class Plan(NamedTuple):
    query: Body
    counts_words: bool  # If not, it goes by length alone, and may find sentences that have an additional content word.
    left_out: float  # A candidate that the query does not match scores below the floor, or at most this.


def shortlist_query(terms: Sequence[str], search: Search, scope: Scope, floor: float = 0.0, hope: float = 0.0) -> Plan:
    """An open search passes over the sentences that share too little to reach `floor` or, with none, `hope`."""
    features = features_of(terms)
    overlap = "words" if search.overlap == "both" and len(terms) == 1 else search.overlap
    lengths = features.lengths(search.function_weight)
    filters, left_out = list(scope), COMPLETE
    if not search.allow_additional:
        filters.append(_made_of(features.content_words))
    counts_words = sum(map(len, features)) * (2 if search.allow_additional else 1) + len(filters) <= _MAX_CLAUSES
    if not counts_words:
        clauses, functions = _by_length_alone(features, lengths, overlap, search, filters)
    else:
        functions = _length_functions(lengths, overlap, search.function_weight)
        if search.allow_additional:
            clauses, passed_over = _open_clauses(features, overlap, search.function_weight, filters, floor or hope)
            left_out = COMPLETE if floor or passed_over == COMPLETE else passed_over * SLACK
        else:
            clauses = _subset_clauses(features, overlap, search.function_weight, filters)
    query = {"query": {"bool": clauses}, "functions": functions, "score_mode": "sum"}
    return Plan({"function_score": {**query, "min_score": floor / SLACK} if floor else query}, counts_words, left_out)


def _made_of(words: list[str]) -> Body:
    """Lets through every sentence that has only these content words, and few others, without reading long postings."""
    if len(words) > _MAX_PAIRED_WORDS:
        return one_of("rarest_word", words)
    return one_of("rarest_pair", [*words, *map(" ".join, combinations(sorted(words), 2))] or [NO_CONTENT])


def _subset_clauses(features: Features, overlap: str, light: float, filters: list[Body]) -> Body:
    word_factor, bigram_factor = _FACTORS[overlap]
    others = [
        *_any_of("other_words", features.content_repeats, word_factor),
        *_any_of("other_words", features.function_words, word_factor * light),
        *_any_of("bigrams", features.heavy_bigrams, bigram_factor),
        *_any_of("bigrams", features.light_bigrams, bigram_factor * light),
    ]
    if not features.content_words:
        return {"filter": [*filters, {"range": {"length.words": {"gt": 0}}}], "should": others}
    every = {"terms": features.content_words, "minimum_should_match_field": "content_count", "boost": word_factor}
    return {"filter": filters, "must": [{"terms_set": {"content_words": every}}], "should": others}


def _open_clauses(
    features: Features, overlap: str, light: float, filters: list[Body], least_score: float
) -> tuple[Body, float]:
    """The clauses, and the most that a sentence which they pass over can score."""
    word_factor, bigram_factor = _FACTORS[overlap]
    words = [
        ("content_words", features.content_words, word_factor),
        ("other_words", features.content_repeats, word_factor),
        ("other_words", features.function_words, word_factor * light),
    ]
    bigrams = [
        ("bigrams", features.heavy_bigrams, bigram_factor),
        ("bigrams", features.light_bigrams, bigram_factor * light),
    ]
    *heavy_groups, light_group = words if overlap == "words" else bigrams
    votes, limits = heavy_votes(light), score_limits(features, overlap, light)
    too_few = bisect_left(limits, least_score / SLACK)
    voters = [term for field, values, weight in heavy_groups for term in _terms(field, values * votes, weight / votes)]
    voters += _terms(*light_group)
    enough: Body = {"bool": {"should": voters or [{"match_none": {}}], "minimum_should_match": too_few + 1}}
    left_out = limits[too_few - 1] if too_few else COMPLETE
    if overlap != "both":
        return {"filter": filters, "must": [enough]}, left_out
    one_word = 2 / (features.lengths(light)["words"] + 1)  # Only such a sentence can score without a shared bigram.
    if one_word < least_score / SLACK:
        left_out = max(left_out, one_word)
    else:
        its_word = one_of("rarest_word", [*features.content_words, NO_CONTENT])
        alone = {"constant_score": {"filter": {"bool": {"filter": [_ONE_WORD, its_word]}}, "boost": 0}}
        enough = {"bool": {"should": [enough, alone]}}
    scored_words = [clause for group in words for clause in _any_of(*group)]
    return {"filter": filters, "must": [enough], "should": scored_words}, left_out


def _terms(field: str, values: list[str], weight: float) -> list[Body]:
    return [{"term": {field: {"value": value, "boost": weight}}} for value in values]


def _any_of(field: str, values: list[str], weight: float) -> list[Body]:
    """A clause that scores this weight for each value, or none."""
    return [{"match": {field: {"query": " ".join(values), "boost": weight}}}] if values and weight else []


def _length_functions(lengths: dict[str, float], overlap: str, weight: float) -> list[Body]:
    # A stored length, and the share of it that the length at this function weight cannot fall below.
    stored, share = ("plain_length", weight) if weight > 0.7 else ("length", min(weight / USUAL_WEIGHT, 1.0))
    own = lengths[overlap] or 1.0
    decay = {f"{stored}.{overlap}": {"origin": 0, "scale": REACH * log(2) * own / share}}
    functions: list[Body] = [{"exp": decay, "weight": FADING / own}, {"weight": LASTING / own}]
    if overlap == "both":  # A sentence of one word has length 0 here, and scores by another formula.
        shortfall = 2 * BALANCE / lengths["words"] - (FADING + LASTING) / own
        if shortfall > 0:
            functions.append({"filter": _ONE_WORD, "weight": shortfall})
    return functions


def _by_length_alone(
    features: Features, lengths: dict[str, float], overlap: str, search: Search, filters: list[Body]
) -> tuple[Body, list[Body]]:
    """For an input with more words than a query has clauses: no sentence can share more than it has."""
    if search.allow_additional:
        shared = [one_of("bigrams", features.heavy_bigrams + features.light_bigrams), _ONE_WORD]
        if overlap == "words":
            others = features.function_words + features.content_repeats
            shared = [one_of("content_words", features.content_words), one_of("other_words", others)]
        filters.append({"bool": {"should": shared}})
    elif 0 < len(features.content_words) <= _MAX_CLAUSES - len(filters):
        every = {"terms": features.content_words, "minimum_should_match_field": "content_count"}
        filters.append({"terms_set": {"content_words": every}})
    stored = "length" if search.function_weight <= USUAL_WEIGHT else "plain_length"
    functions: list[Body] = [{"field_value_factor": {"field": f"{stored}.{overlap}", "factor": 2 / lengths[overlap]}}]
    if overlap == "both":
        functions.append({"filter": _ONE_WORD, "weight": 2 / lengths["words"]})
    return {"must": [{"constant_score": {"filter": {"bool": {"filter": filters}}}}]}, functions
