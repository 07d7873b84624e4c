"""Look-ups and summaries, as values. The query for a shortlist is in `shortlist.py`.

`scope` is the filters that every look-up of a snapshot shares: its side, and the caller's tags.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from elasticsearch.dsl import A, Q, Search

from iikae.stores.base import CROWD, NEAR_MISSES, Tags, topic_range
from iikae.stores.server import documents
from iikae.stores.server.documents import CANDIDATE_FIELDS, ENTRY_FIELDS, LENGTH_BITS, WORDING_FIELDS

Body = dict[str, Any]
Scope = tuple[Body, ...]

PAGE = 5000
MAX_VALUES = 10_000  # In one `terms` query; the server's limit is 65,536.
OWN_TEXT = {"bool": {"must_not": {"exists": {"field": "entry_id"}}}}  # One document for each entry.

_MAX_LETTER_PAIRS = 200


@lru_cache(maxsize=256)
def scope_of(tags: Tags, side: int | None = None) -> Scope:
    filters = [Q("term", tags=tag) for tag in tags] + ([] if side is None else [Q("term", side=side)])
    return tuple(each.to_dict() for each in filters)


def matching(scope: Scope, *conditions: Body) -> Body:
    return {"bool": {"filter": [*conditions, *scope]}}


def one_of(field: str, values: Sequence[object]) -> Body:
    return {"terms": {field: values}}


def first(size: int, query: Body, fields: Sequence[str] | bool, sort: Sequence[object] = ("_doc",)) -> Body:
    return {"query": query, "_source": fields, "size": size, "sort": sort, "track_total_hits": False}


def _first_texts(size: int, query: Body, fields: Sequence[str], sort: Sequence[object]) -> Body:
    """One document for each text."""
    return {**first(size, query, fields, [*sort, "place"]), "collapse": {"field": "place"}}


def with_key(key: int, scope: Scope, limit: int) -> Body:
    return _first_texts(limit, matching(scope, {"term": {"meaning_key": key}}), CANDIDATE_FIELDS, [])


def near_key(key: int, scope: Scope) -> Body:
    lowest, highest = topic_range(key)
    topic = {"range": {"meaning_key": {"gte": lowest, "lte": highest}}}
    return _first_texts(NEAR_MISSES, matching(scope, topic), CANDIDATE_FIELDS, ["meaning_key"])


def with_wording(short_key: int, scope: Scope, limit: int) -> Body:
    """The score falls with the length of the span that has the key. Texts of one score go by `text_id`."""
    nearest = {"origin": documents.length_origin(short_key), "scale": 1 << LENGTH_BITS}
    query = {
        "query": matching(scope, {"term": {"wording_keys": short_key}}),
        "linear": {"wording_lengths": nearest, "multi_value_mode": "min"},
        "boost_mode": "replace",
    }
    return _first_texts(limit, {"function_score": query}, WORDING_FIELDS, ["_score", "text_key"])


def holding(text: str, scope: Scope) -> Body:
    """Every entry that holds the text, and a few that only have its pairs of letters."""
    if not text:
        return matching(scope, OWN_TEXT)
    pairs = " ".join(documents.letter_pairs(text)[:_MAX_LETTER_PAIRS])
    every_pair = {"match": {"letter_pairs": {"query": pairs, "operator": "and"}}}
    return matching(scope, every_pair if pairs else {"prefix": {"letter_pairs": documents.letters(text)}})


def variants(place: int, context: str, scope: Scope) -> list[Body]:
    """The best of a crowd of entries of one text: those with the context, those with none, and those with another."""
    this, some = {"term": {"context_key": documents.number_of(context)}}, {"exists": {"field": "context_key"}}
    order = [{"rank": "desc"}, {"repeats": "desc"}, {"id_start": "asc"}, {"id_end": "asc"}]
    best = A("terms", field="variant", size=CROWD, shard_size=10 * CROWD, order=order, collect_mode="breadth_first")
    best.metric("rank", "max", field="top_rank").metric("repeats", "sum", field="repeats")
    best.metric("id_start", "min", field="id_start").metric("id_end", "min", field="id_end")
    best.metric("first", "top_hits", size=1, sort=["id"], _source=ENTRY_FIELDS)
    return [
        {"query": matching(scope, {"term": {"place": place}}, kind), "size": 0, "aggs": {"found": best.to_dict()}}
        for kind in (this, {"bool": {"must_not": some}}, {"bool": {"filter": some, "must_not": this}})
    ]


def id_slices(count: int) -> list[Body]:
    """Ranges of ids that hold under a page each, and never part a text's documents. They keep a scan linear."""
    slices = count * 5 // (4 * PAGE) + 1
    starts = [f"{(number << 32) // slices:08x}" for number in range(slices)]
    return [
        Q("range", id={"gte": start, "lt": end}).to_dict()
        for start, end in zip(starts, [*starts[1:], "g"], strict=True)
    ]


def count(query: Body) -> Body:
    return {"query": query, "size": 0, "track_total_hits": True}


def counts_by_key(field: str, keys: Sequence[int], scope: Scope) -> Body:
    found: Body = {"field": field, "size": len(keys)}
    if field == "wording_keys":  # A document has other keys beside those that it was found by.
        found["include"] = keys
    return _summary(matching(scope, one_of(field, keys)), {"terms": found})


def repeated_texts(query: Body) -> Body:
    return _summary(query, A("terms", field="text", min_doc_count=2, size=4 * PAGE, execution_hint="map").to_dict())


def values_of(field: str, query: Body, after: Body | None) -> Body:
    """The next page of a field's values, with their counts."""
    paging: Body = {"after": after} if after else {}
    return _summary(query, {"composite": {"sources": [{"value": {"terms": {"field": field}}}], "size": PAGE, **paging}})


def highest(field: str) -> Body:
    search = Search().extra(size=0)
    search.aggs.metric("found", "max", field=field)
    return search.to_dict()


def _summary(query: Body, aggregation: Body) -> Body:
    return {"query": query, "size": 0, "track_total_hits": False, "aggs": {"found": aggregation}}
