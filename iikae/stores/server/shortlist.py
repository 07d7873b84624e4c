"""The query for a shortlist. The server's score is an upper bound of the true one, which is what makes recall exact.

Fields with boolean similarity add up the shared weights c1 and c2. Then, in the terms of `stores.base.Search`,

    2·sqrt(c1·c2) <= c1 / BALANCE + c2 · BALANCE        1 / (Li + Lc) <= (FADING · exp(-Lc / (REACH·Li)) + LASTING) / Li

A sentence's bigrams weigh at least its words less 1, so Lc >= c1 - 1, and no score is above sqrt(c2 / (Li - 1)). That
tells how many bigrams a sentence must share with the input to be worth scoring.

The bodies are plain dictionaries: there is one for each input, and DSL objects would cost more than the search.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, combinations
from math import log
from typing import NamedTuple

from iikae.stores.base import COMPLETE, Search
from iikae.stores.server.features import NO_CONTENT, USUAL_WEIGHT, Features, features_of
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
    counts_words = sum(map(len, features)) + len(filters) <= _MAX_CLAUSES
    if not counts_words:
        clauses, functions = _by_length_alone(features, lengths, overlap, search, filters)
    else:
        functions = _length_functions(lengths, overlap, search.function_weight)
        if search.allow_additional:
            limits = _limits(features, lengths, overlap, search.function_weight)
            too_few = bisect_left(limits, (floor or hope) / SLACK)
            if too_few and not floor:
                left_out = limits[too_few - 1] * SLACK
            clauses = _open_clauses(features, overlap, search.function_weight, filters, too_few + 1)
        else:
            clauses = _subset_clauses(features, overlap, search.function_weight, filters)
    query = {"query": {"bool": clauses}, "functions": functions, "score_mode": "sum"}
    return Plan({"function_score": {**query, "min_score": floor / SLACK} if floor else query}, counts_words, left_out)


def _limits(features: Features, lengths: dict[str, float], overlap: str, light: float) -> list[float]:
    """The most that a sentence can score with 1, 2 and so on of the input's bigrams; for `words`, of its words."""
    if overlap == "words":
        heavy, rest = features.content_words + features.content_repeats, features.function_words
    else:
        heavy, rest = features.heavy_bigrams, features.light_bigrams
    shares, own = accumulate([1.0] * len(heavy) + [light] * len(rest)), lengths[overlap]
    if overlap != "both":
        return [2 * shared / (own + shared) for shared in shares]
    one_word = 2 / (lengths["words"] + 1)
    return [max((shared / (own - 1)) ** 0.5, one_word) for shared in shares] if own > 1 else []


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


def _open_clauses(features: Features, overlap: str, light: float, filters: list[Body], fewest: int) -> Body:
    """Needing several terms lets the server leap over the sentences that have only the commonest."""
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
    needed: list[Body] = [
        {"term": {field: {"value": value, "boost": weight}}}
        for field, values, weight in (words if overlap == "words" else bigrams)
        for value in values
    ]
    if overlap == "both" and fewest == 1:  # Only a sentence of one word can score without a shared bigram.
        needed.append({"constant_score": {"filter": _ONE_WORD, "boost": 0}})
    enough = {"bool": {"should": needed or [{"match_none": {}}], "minimum_should_match": fewest}}
    others = [clause for group in words for clause in _any_of(*group)] if overlap == "both" else []
    return {"filter": filters, "must": [enough], "should": others}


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
