"""Runs the search kernels over a store's segments."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain

import numpy as np

from iikae.stores.base import COMPLETE, Query, Search
from iikae.stores.embedded import kernels
from iikae.stores.embedded.segment import Arrays, Limits, word_hash
from iikae.stores.embedded.version import Version
from iikae.stores.embedded.views import View, views_of

Kernel = Callable[[Arrays, Limits, kernels.Batch], kernels.Hits]

_OVERLAPS = {"both": kernels.BOTH, "words": kernels.WORDS, "bigrams": kernels.BIGRAMS}


class _CompiledWhenWorthIt:
    """Loading numba takes half a second, so a kernel runs as plain Python until it would have cost that much."""

    _BUDGET_SECONDS = 0.3
    _lock = threading.Lock()

    def __init__(self, kernel: Kernel, seconds_per_word_and_row: float) -> None:
        self._plain, self._rate = kernel, seconds_per_word_and_row
        self._compiled: Kernel | None = None
        self._spent = 0.0

    def kernel(self, words: int, views: Sequence[View]) -> Kernel:
        if self._compiled is None:
            self._spent += words * sum(1e-4 + self._rate * len(view.limits.lengths) for view in views)
            if self._spent < self._BUDGET_SECONDS:
                return self._plain
            with self._lock:
                self._compiled = _compile(self._plain)
        return self._compiled


@cache
def _register_helpers() -> None:
    from numba.extending import register_jitable

    for helper in kernels.HELPERS:
        register_jitable(forceinline=True, error_model="numpy")(helper)


@cache
def _compile(kernel: Kernel) -> Kernel:
    from iikae.compiling import compiled

    _register_helpers()
    return compiled(kernel)


_SUBSET = _CompiledWhenWorthIt(kernels.subset_search, 3e-9)
_OPEN = _CompiledWhenWorthIt(kernels.open_search, 2e-6)


def search_segments(
    db: sqlite3.Connection, version: Version, side: int, queries: Sequence[Query], search: Search
) -> tuple[list[list[int]], list[float]]:
    """For each query, the rows of its shortlist and the ceiling."""
    rows: list[list[int]] = [[] for _ in queries]
    ceilings = [COMPLETE] * len(queries)
    groups: dict[str, list[int]] = {}
    for number, query in enumerate(queries):
        one_word = search.overlap == "both" and len(query.terms) == 1
        groups.setdefault("words" if one_word else search.overlap, []).append(number)
    for overlap, numbers in groups.items():
        views = views_of(db, version, side, search, overlap)
        batch = _batch([queries[number] for number in numbers], _OVERLAPS[overlap], search)
        kernel = (_OPEN if search.allow_additional else _SUBSET).kernel(len(batch.hashes), views)
        found = [kernel(view.segment.arrays, view.limits, batch) for view in views]
        cut_offs = (batch.best[batch.best_starts[1:] - 1] - kernels.SLACK).tolist()
        for view, hits in zip(views, found, strict=True):
            stored, starts = view.rows.data, view.row_starts.data  # Several times as quick to index as arrays.
            for at, sentence, bound, _ in hits:
                if bound >= cut_offs[at]:
                    number, start = numbers[at], starts[sentence]
                    rows[number] += stored[start : min(starts[sentence + 1], start + queries[number].size)]
        for number, cut_off in zip(numbers, cut_offs, strict=True):
            if cut_off > queries[number].floor:
                ceilings[number] = cut_off
    return rows, ceilings


def _batch(queries: Sequence[Query], overlap: int, search: Search) -> kernels.Batch:
    terms, sizes, floors = zip(*queries, strict=True)
    return kernels.Batch(
        np.fromiter(map(word_hash, chain.from_iterable(terms)), np.int64),
        np.fromiter(accumulate(map(len, terms), initial=0), np.int64),
        np.array(floors, np.float64).repeat(sizes),
        np.fromiter(accumulate(sizes, initial=0), np.int64),
        overlap,
        float(search.function_weight),
        search.exact,
        search.measure == "dice3",
        search.measure == "meteor",
    )
