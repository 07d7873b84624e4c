"""Reading one index. Writes show as they are finished; a replacement never mixes with what it replaces."""

from collections.abc import Iterator, Sequence
from itertools import islice

from iikae.entries import Entry
from iikae.parallel import batched
from iikae.stores.base import (
    CROWD,
    NEAR_MISSES,
    Candidate,
    Census,
    History,
    Located,
    Query,
    Search,
    Shortlist,
    Snapshot,
    Stored,
    Tags,
    holds,
    place_of,
)
from iikae.stores.server import queries
from iikae.stores.server.documents import (
    CANDIDATE_FIELDS,
    ENTRY_FIELDS,
    WORDING_FIELDS,
    candidate_of,
    entry_of,
    short_key,
    spans_of,
    stored_of,
    text_place,
)
from iikae.stores.server.indices import Corpus, Indices
from iikae.stores.server.queries import OWN_TEXT, Scope, matching, scope_of
from iikae.stores.server.reader import IndexReader, buckets_of, hits_of
from iikae.stores.server.recall import shortlists


class ServerSnapshot(Snapshot):
    """The methods of Contents use only fields that every format has, or that it may lack."""

    def __init__(self, reader: IndexReader, indices: Indices, corpus: Corpus, side: int = 0) -> None:
        self._reader, self._indices, self._index = reader, indices, corpus.index
        self.location, self.manifest, self.side = indices.location, corpus.manifest, side

    def scope(self, tags: Tags) -> Scope:
        return scope_of(tags, self.side if len(self.sides) > 1 else None)

    def entries(self, tags: Tags = ()) -> Iterator[Entry]:
        return map(entry_of, self._reader.scan((*scope_of(tags), OWN_TEXT), ENTRY_FIELDS))

    def census(self, tags: Tags = ()) -> Census:
        scope, entries = self.scope(tags), matching(scope_of(tags), OWN_TEXT)
        texts = self._reader.count(matching(scope))
        repeats = sum(
            bucket["doc_count"] - 1
            for id_slices in batched(queries.id_slices(texts), 8)
            for answer in self._reader.search(queries.repeated_texts(matching(scope, each)) for each in id_slices)
            for bucket in buckets_of(answer)
        )
        return Census(texts - repeats, self._reader.count(entries), self._reader.values_of("tags", entries))

    def target_languages(self, tags: Tags = ()) -> list[str]:
        return [code for code in self._reader.values_of("translations.language", matching(self.scope(tags))) if code]

    def history(self) -> History:
        if self.manifest.format == 1:
            return History(1, {})
        last_rank = self._reader.search([queries.highest("top_rank")])[0]["aggregations"]["found"].get("value")
        return History(int(last_rank or 0), self._indices.imports(self._index))

    def with_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        scope, fields = self.scope(tags), ["meaning_key", "place", *CANDIDATE_FIELDS]
        rare, crowded = self._reader.unless_crowded("meaning_key", keys, scope, fields, limit)
        found: dict[int, list[Candidate]] = {}
        for _, document in sorted({document["place"]: document for document in rare}.items()):
            found.setdefault(document["meaning_key"], []).append(candidate_of(document))
        firsts = self._reader.sources(queries.with_key(key, scope, limit) for key in crowded)
        found |= {key: list(map(candidate_of, own)) for key, own in zip(crowded, firsts, strict=True)}
        return [found.get(key, [])[:limit] for key in keys]

    def near_keys(self, keys: Sequence[int], tags: Tags, limit: int = CROWD) -> list[list[Candidate]]:
        scope = self.scope(tags)
        answers = self._reader.sources(queries.near_key(key, scope) for key in keys)
        found = [list(map(candidate_of, own)) for own in answers]
        full = [number for number, near in enumerate(found) if len(near) == NEAR_MISSES]
        for number, same in zip(full, self.with_keys([keys[number] for number in full], tags, limit), strict=True):
            found[number] = list(dict.fromkeys(same + found[number]))
        return found

    def with_wordings(self, keys: Sequence[int], tags: Tags, limit: int) -> list[list[Located]]:
        scope, short_keys = self.scope(tags), list(map(short_key, keys))
        # Fetching a few more than are needed costs less than a search of their own.
        rare, crowded = self._reader.unless_crowded("wording_keys", short_keys, scope, WORDING_FIELDS, limit + 8)
        firsts = self._reader.sources(queries.with_wording(key, scope, limit) for key in crowded)
        found: dict[int, set[Located]] = {key: set() for key in short_keys}
        for document in rare + [document for own in firsts for document in own]:
            for key, span in spans_of(document).items():
                if key in found:
                    found[key].add(span)
        return [sorted(found[key], key=_span_place)[:limit] for key in short_keys]

    def shortlists(self, queries: Sequence[Query], search: Search) -> list[Shortlist]:
        return shortlists(self._reader, queries, search, self.scope(search.tags))

    def entries_of(self, texts: Sequence[str], tags: Tags, context: str = "") -> dict[str, list[Stored]]:
        scope, wanted = self.scope(tags), set(texts)
        rare, crowded = self._reader.unless_crowded("place", map(text_place, texts), scope, ENTRY_FIELDS, CROWD)
        stored = list(map(stored_of, rare))
        for place in crowded:
            stored += self._best_of_crowd(place, context, scope)
        found: dict[str, list[Stored]] = {}
        for entry_id, entry in sorted(stored, key=lambda each: each[0]):
            if entry.text in wanted:
                found.setdefault(entry.text, []).append((entry_id, entry))
        return found

    def _best_of_crowd(self, place: int, context: str, scope: Scope) -> list[Stored]:
        best = []
        for answer in self._reader.search(queries.variants(place, context, scope)):
            for bucket in buckets_of(answer):
                entry_id, entry = stored_of(hits_of(bucket["first"])[0]["_source"])
                best.append((entry_id, entry._replace(repeats=int(bucket["repeats"]["value"]))))
        return best[:CROWD]

    def with_ids(self, ids: Sequence[str], tags: Tags) -> dict[str, Entry]:
        return dict(map(stored_of, self._reader.having("id", ids, (*scope_of(tags), OWN_TEXT), ENTRY_FIELDS)))

    def find(self, text: str, tags: Tags, limit: int) -> list[Stored]:
        query = queries.holding(text, scope_of(tags))
        likely = map(stored_of, self._reader.documents(query, ENTRY_FIELDS, ["characters", "id"], 2 * limit))
        return list(islice((each for each in likely if holds(each[1], text)), limit))

    def has_tags(self, tags: Tags) -> bool:
        return bool(self._reader.sources([queries.first(1, matching(scope_of(tags)), ["id"])])[0])


def _span_place(span: Located) -> int:
    return place_of(span.text, span.end - span.start)
