"""Shortlists, in a number of documents that does not grow with how many tie."""

from collections.abc import Sequence
from typing import Any

from iikae.language import CONTENT_MARK
from iikae.stores.base import COMPLETE, Candidate, Query, Search, Shortlist
from iikae.stores.server import queries
from iikae.stores.server.documents import CANDIDATE_FIELDS, candidate_of
from iikae.stores.server.queries import Body, Scope
from iikae.stores.server.reader import IndexReader, hits_of
from iikae.stores.server.shortlist import SLACK, shortlist_query

_QUICK_SIZE = 32  # A caller who wants more than this has usually been crowded out, and is asking again.
_HOPE, _HOPEFUL_SIZE = 0.5, 10  # What the last of a few best matches usually scores.
_LAST_TEXT = "\U0010ffff"


def shortlists(reader: IndexReader, wanted: Sequence[Query], search: Search, scope: Scope) -> list[Shortlist]:
    recalls = [Recall(query, search, scope) for query in wanted]
    pending = recalls
    while pending:
        for recall, answer in zip(pending, reader.search(recall.body for recall in pending), strict=True):
            recall.take(hits_of(answer))
        pending = [recall for recall in pending if not recall.done]
    return [recall.shortlist() for recall in recalls]


class Recall:
    """The search for one input, page by page.

    A first try takes the best by score. A later one sorts those that certainly tie by their text, and skips the
    copies of a text and whatever loses its tie to `query.size` others.
    """

    def __init__(self, query: Query, search: Search, scope: Scope) -> None:
        self._query = query
        self._candidates: dict[Candidate, None] = {}
        self._tie: list[Any] = []  # The score and the shape or terms that the last hit shares with others.
        self._tied = 0
        # With a floor, few can match. An open search costs more to ask again than to ask for more.
        self._enough = 16 * query.size + 200 if query.floor else (4 if search.allow_additional else 2) * query.size + 4
        self._ceiling, self.done = COMPLETE, False

        hope = _HOPE if query.size <= _HOPEFUL_SIZE else 0.0
        condition, counts_words, self._left_out = shortlist_query(query.terms, search, scope, query.floor, hope)
        self._candidates_only = counts_words or search.allow_additional
        size = min(self._enough, queries.PAGE)
        self.body: Body = {"query": condition, "_source": CANDIDATE_FIELDS, "size": size, "track_total_hits": False}
        if query.floor or query.size >= _QUICK_SIZE:
            # Sentences of one shape and one score here share as many words and bigrams with the input.
            by_shape = search.exact and search.overlap != "bigrams" and counts_words
            self.body["sort"] = ["_score", "shape" if by_shape else "terms_key", "text"]

    def take(self, hits: list[dict[str, Any]]) -> None:
        is_sorted = "sort" in self.body
        for hit in hits:
            candidate = candidate_of(hit["_source"])
            if candidate not in self._candidates and not (is_sorted and self._loses(hit["sort"][:2])):
                self._candidates[candidate] = None
        self.done = True
        if len(hits) < self.body["size"]:
            return
        if not is_sorted:
            self._ceiling = hits[-1]["_score"] * SLACK
        elif len(self._candidates) >= self._enough:
            self._ceiling = self._tie[0] * SLACK
        else:
            self.done = False
            self.body["search_after"] = [*self._tie, _LAST_TEXT] if self._tied >= self._query.size else hits[-1]["sort"]

    def _loses(self, tie: list[Any]) -> bool:
        self._tie, self._tied = tie, self._tied + 1 if tie == self._tie else 1
        return self._tied > self._query.size

    def shortlist(self) -> Shortlist:
        candidates = list(self._candidates)
        if not self._candidates_only:
            allowed = set(self._query.terms)
            candidates = [each for each in candidates if each.terms and not _has_other_content(each, allowed)]
        return Shortlist(candidates, max(self._ceiling, self._left_out))


def _has_other_content(candidate: Candidate, allowed: set[str]) -> bool:
    return any(term not in allowed for term in candidate.terms.split() if term[-1] == CONTENT_MARK)
