"""The query for a shortlist. The server's score is an upper bound of the true one, which is what makes recall exact.

Fields with boolean similarity add up the shared weights c1 and c2. Then, in the terms of `stores.base.Search`,

    2·sqrt(c1·c2) <= c1 / BALANCE + c2 · BALANCE        1 / (Li + Lc) <= (FADING · exp(-Lc / (REACH·Li)) + LASTING) / Li

The bodies are plain dictionaries: there is one for each input, and DSL objects would cost more than the search.
"""

from collections.abc import Sequence
from itertools import combinations
from math import log

from iikae.stores.base import Search
from iikae.stores.server.features import NO_CONTENT, USUAL_WEIGHT, Features, features_of
from iikae.stores.server.queries import Body, Scope, one_of

BALANCE = 1.4
FADING, REACH, LASTING = 0.72, 0.85, 0.28
SLACK = 1.0001  # Far above what 32-bit scores lose.

_MAX_CLAUSES = 1000  # Every server allows 1,024.
_MAX_PAIRED_WORDS = 40
_FACTORS = {"both": (1 / BALANCE, BALANCE), "words": (2.0, 0.0), "bigrams": (0.0, 2.0)}
_ONE_WORD = {"term": {"one_word": True}}


def shortlist_query(terms: Sequence[str], search: Search, scope: Scope, floor: float = 0.0) -> tuple[Body, bool]:
    """The query, which leaves out whatever must score below `floor`, and whether it counts the shared words.

    One that does not goes by length alone, and may find sentences that have an additional content word.
    """
    features = features_of(terms)
    overlap = "words" if search.overlap == "both" and len(terms) == 1 else search.overlap
    lengths = features.lengths(search.function_weight)
    filters = list(scope)
    if not search.allow_additional:
        filters.append(_made_of(features.content_words))
    exact = sum(map(len, features)) + len(filters) <= _MAX_CLAUSES
    if exact:
        clauses = _overlap_clauses(features, overlap, search, filters)
        functions = _length_functions(lengths, overlap, search.function_weight)
    else:
        clauses, functions = _by_length_alone(features, lengths, overlap, search, filters)
    query = {"query": {"bool": clauses}, "functions": functions, "score_mode": "sum"}
    return {"function_score": {**query, "min_score": floor / SLACK} if floor else query}, exact


def _made_of(words: list[str]) -> Body:
    """Lets through every sentence that has only these content words, and few others, without reading long postings."""
    if len(words) > _MAX_PAIRED_WORDS:
        return one_of("rarest_word", words)
    return one_of("rarest_pair", [*words, *map(" ".join, combinations(sorted(words), 2))] or [NO_CONTENT])


def _overlap_clauses(features: Features, overlap: str, search: Search, filters: list[Body]) -> Body:
    word_factor, bigram_factor = _FACTORS[overlap]
    light = search.function_weight
    words = _any_of(
        "other_words", (features.content_repeats, word_factor), (features.function_words, word_factor * light)
    )
    bigrams = _any_of(
        "bigrams", (features.heavy_bigrams, bigram_factor), (features.light_bigrams, bigram_factor * light)
    )
    if not search.allow_additional:
        if not features.content_words:
            return {"filter": [*filters, {"range": {"length.words": {"gt": 0}}}], "should": words + bigrams}
        every = {"terms": features.content_words, "minimum_should_match_field": "content_count", "boost": word_factor}
        return {"filter": filters, "must": [{"terms_set": {"content_words": every}}], "should": words + bigrams}
    words += _any_of("content_words", (features.content_words, word_factor))
    if overlap != "both":
        return {"filter": filters, "should": words + bigrams or [{"match_none": {}}], "minimum_should_match": 1}
    # Only a sentence of one word can score without a shared bigram.
    needed = [*bigrams, {"constant_score": {"filter": _ONE_WORD, "boost": 0}}]
    return {"filter": filters, "must": [{"bool": {"should": needed}}], "should": words}


def _any_of(field: str, *groups: tuple[list[str], float]) -> list[Body]:
    """Clauses that score each value's weight."""
    return [
        {"match": {field: {"query": " ".join(values), "boost": weight}}}
        for values, weight in groups
        if values and weight
    ]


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
