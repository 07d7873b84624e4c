"""Runs the search kernels over a store's segments."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain

import numpy as np

from iikae.stores.base import COMPLETE, Query, Search
from iikae.stores.embedded import kernels
from iikae.stores.embedded.segment import Arrays, Segment, word_hash

Kernel = Callable[[Arrays, kernels.Array, kernels.Array, kernels.Batch], kernels.Hits]

_OVERLAPS = {"both": kernels.BOTH, "words": kernels.WORDS, "bigrams": kernels.BIGRAMS}


class _CompiledWhenWorthIt:
    """Loading numba takes half a second, so a kernel runs as plain Python until it would have cost that much."""

    _BUDGET_SECONDS = 0.3
    _lock = threading.Lock()

    def __init__(self, kernel: Kernel, seconds_per_word_and_row: float) -> None:
        self._plain, self._rate = kernel, seconds_per_word_and_row
        self._compiled: Kernel | None = None
        self._spent = 0.0

    def kernel(self, words: int, segments: Sequence[Segment]) -> Kernel:
        if self._compiled is None:
            self._spent += words * sum(1e-4 + self._rate * len(segment.arrays.rows) for segment in segments)
            if self._spent < self._BUDGET_SECONDS:
                return self._plain
            with self._lock:
                self._compiled = self._compiled or _compile(self._plain)
        return self._compiled


@cache
def _register_helpers() -> None:
    from numba.extending import register_jitable

    for helper in kernels.HELPERS:
        register_jitable(forceinline=True, error_model="numpy")(helper)


def _compile(kernel: Kernel) -> Kernel:
    from numba import njit

    _register_helpers()
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(kernel)
    except RuntimeError:  # Nowhere to keep the cache, as in a read-only container.
        return njit(nogil=True, error_model="numpy")(kernel)


_SUBSET = _CompiledWhenWorthIt(kernels.subset_search, 3e-9)
_OPEN = _CompiledWhenWorthIt(kernels.open_search, 2e-6)


def search_segments(
    segments: Sequence[Segment], queries: Sequence[Query], search: Search
) -> tuple[list[list[int]], list[float]]:
    """For each query, the rows of its shortlist and the ceiling."""
    rows: list[list[int]] = [[] for _ in queries]
    ceilings = [COMPLETE] * len(queries)
    groups: dict[str, list[int]] = {}
    for number, query in enumerate(queries):
        one_word = search.overlap == "both" and len(query.terms) == 1
        groups.setdefault("words" if one_word else search.overlap, []).append(number)
    for overlap, numbers in groups.items():
        batch = _batch([queries[number] for number in numbers], _OVERLAPS[overlap], search.function_weight)
        kernel = (_OPEN if search.allow_additional else _SUBSET).kernel(len(batch.hashes), segments)
        hits: kernels.Hits = []
        for segment in segments:
            hits += kernel(segment.arrays, *segment.lengths(overlap, search.function_weight, search.tags), batch)
        cut_offs = (batch.best[batch.best_starts[1:] - 1] - kernels.SLACK).tolist()
        for at, row, bound in hits:
            if bound >= cut_offs[at]:
                rows[numbers[at]].append(row)
        for number, cut_off in zip(numbers, cut_offs, strict=True):
            if cut_off > queries[number].floor:
                ceilings[number] = cut_off
    return rows, ceilings


def _batch(queries: Sequence[Query], overlap: int, function_weight: float) -> kernels.Batch:
    terms, sizes, floors = zip(*queries, strict=True)
    return kernels.Batch(
        np.fromiter(map(word_hash, chain.from_iterable(terms)), np.int64),
        np.fromiter(accumulate(map(len, terms), initial=0), np.int64),
        np.array(floors, np.float64).repeat(sizes),
        np.fromiter(accumulate(sizes, initial=0), np.int64),
        overlap,
        float(function_weight),
    )
