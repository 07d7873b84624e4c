"""Options and weights in, the best translations out."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from loky import cpu_count

from iikae.errors import UsageError
from iikae.smt.arrays import Array, Ragged, offsets
from iikae.smt.language_model import LanguageModel
from iikae.smt.nbest import add_features, best_paths
from iikae.smt.options import DISTORTION, LANGUAGE, OWN, REORDERING, Options
from iikae.smt.search import HYPOTHESIS, MAX_DISTORTION, Weighted, search

Item = TypeVar("Item")
Output = TypeVar("Output")


@dataclass(frozen=True)
class Beam:
    """How widely to search."""

    distortion_limit: int = 6
    stack_size: int = 50  # Hypotheses kept for each number of words covered,
    pops: int = 300  # out of this many that are scored in full.
    candidates: int = 30  # A span's pairs that are looked at,
    table_limit: int = 20  # and of those, the best under the weights that are tried.

    def __post_init__(self) -> None:
        if not 0 <= self.distortion_limit <= MAX_DISTORTION:
            raise UsageError(f"the distortion limit is 0 to {MAX_DISTORTION}, not {self.distortion_limit}")
        if min(self.stack_size, self.pops, self.candidates, self.table_limit) < 1:
            raise UsageError("the sizes of the search must be at least 1")


class Derivations(NamedTuple):
    """Distinct translations, the best first."""

    paths: Array  # A row of options for each, padded with -1.
    scores: Array
    features: Array

    def words(self, options: Options) -> Ragged:
        used = self.paths >= 0
        phrases = options.targets.take(self.paths[used])
        return Ragged(phrases.values, phrases.starts[offsets(used.sum(1))])


def decode(model: LanguageModel, options: Options, weights: Array, beam: Beam, count: int = 1) -> Derivations:
    """The sentence must have a word."""
    length, longest = int((options.starts + options.lengths).max()), int(options.lengths.max())
    scores = options.features @ weights[OWN:]
    estimates = scores + weights[LANGUAGE] * options.fluency
    spans = options.starts * longest + options.lengths - 1
    bounds = offsets(np.bincount(spans, minlength=length * longest))
    weighted = Weighted(
        np.lexsort((-estimates, spans)),
        bounds[:-1].reshape(length, longest),
        np.minimum(bounds[1:], bounds[:-1] + beam.table_limit).reshape(length, longest),
        estimates,
        scores,
        options.reordering * weights[REORDERING:OWN],
        options.targets.values,
        options.targets.starts,
        float(weights[LANGUAGE]),
        float(weights[DISTORTION]),
    )
    lattice = np.zeros(length * beam.pops + 1, HYPOTHESIS)
    goal = search(model, weighted, beam.distortion_limit, beam.stack_size, beam.pops, lattice)
    paths, totals = np.empty((count, length), np.int64), np.empty(count)
    found = best_paths(lattice, goal, options.targets.values, options.targets.starts, paths, totals)
    features = np.zeros((found, len(weights)))
    add_features(model, options, paths[:found], features)
    return Derivations(paths[:found], totals[:found], features)


def in_threads(function: Callable[[Item], Output], items: Sequence[Item], workers: int | None) -> list[Output]:
    """`map`, for compiled work. None is a thread for each core."""
    if workers != 1 and len(items) > 1:
        pool = ThreadPoolExecutor(workers or cpu_count())
        try:
            return list(pool.map(function, items))
        finally:
            pool.shutdown(cancel_futures=True)
    return [function(item) for item in items]
