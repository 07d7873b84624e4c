"""Look-ups and summaries, as values. The query for a shortlist is in `shortlist.py`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from elasticsearch.dsl import A, Q, Search

from iikae.stores.base import NEAR_MISSES, topic_range
from iikae.stores.server.documents import CANDIDATE_FIELDS

Body = dict[str, Any]

PAGE = 5000
MAX_VALUES = 10_000  # In one `terms` query; the server's limit is 65,536.


@lru_cache(maxsize=256)
def tag_filters(tags: tuple[str, ...]) -> tuple[Body, ...]:
    return tuple(Q("term", tags=tag).to_dict() for tag in tags)


def matching(tags: tuple[str, ...], *conditions: Body) -> Body:
    return {"bool": {"filter": [*conditions, *tag_filters(tags)]}}


def one_of(field: str, values: Sequence[object]) -> Body:
    return {"terms": {field: values}}


def page(query: Body, fields: Sequence[str] | bool, after: Any = None) -> Body:
    """The next page of all that the query matches, by id."""
    body = {"query": query, "_source": fields, "size": PAGE, "sort": ["id"], "track_total_hits": False}
    return {**body, "search_after": after} if after else body


def near_key(key: int, tags: tuple[str, ...]) -> Body:
    first, last = topic_range(key)
    return {
        "query": matching(tags, {"range": {"meaning_key": {"gte": first, "lte": last}}}),
        "_source": CANDIDATE_FIELDS,
        "size": NEAR_MISSES,
        "sort": ["meaning_key", "id"],
        "track_total_hits": False,
    }


def id_slices(entries: int) -> list[Body]:
    """Ranges of ids that hold under a page each, and never part a text's entries. They keep a scan linear."""
    count = entries * 5 // (4 * PAGE) + 1
    starts = [f"{(number << 32) // count:08x}" for number in range(count)]
    return [
        Q("range", id={"gte": start, "lt": end}).to_dict()
        for start, end in zip(starts, [*starts[1:], "g"], strict=True)
    ]


def count(query: Body) -> Body:
    return {"query": query, "size": 0, "track_total_hits": True}


def repeated_texts(id_slice: Body) -> Body:
    search = Search().filter(Q(id_slice)).extra(size=0)
    search.aggs.bucket("found", A("terms", field="text", min_doc_count=2, size=4 * PAGE, execution_hint="map"))
    return search.to_dict()


def values_of(field: str, after: Body | None) -> Body:
    """The next page of a field's values, with their counts."""
    paging: Body = {"after": after} if after else {}
    search = Search().extra(size=0)
    search.aggs.bucket("found", A("composite", sources=[{"value": A("terms", field=field)}], size=PAGE, **paging))
    return search.to_dict()
