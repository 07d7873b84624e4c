"""h_SIM: how like the input are the training sentences that each phrase pair came from.

The measures are the retriever's. An input meets thousands of sentences, so overlap is counted from an inverted index.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from iikae.compiling import compiled
from iikae.retriever.similarity import cosine, dice
from iikae.smt.arrays import Array, Ragged, find, inlined, offsets, run_starts, span_keys
from iikae.smt.features import POOLINGS, Feature
from iikae.smt.options import Candidates, Spans
from iikae.stores.scores import meteor, ratio

MAX_SENTENCES = 500  # A commoner pair keeps an even sample of its sentences.
FLOOR = 1e-4  # Of a probability, before its log is taken.
VOTE_POWER = 4

ORDERS = {"cosine": (1,), "dice1": (1,), "dice2": (2,), "dice3": (3,), "meteor": (1, 2)}
_DICE, _COSINE, _METEOR = range(3)
_MEAN, _MAX, _VOTE, _NEAR = range(4)

for _formula in (cosine, dice, meteor, ratio):
    inlined(_formula)


class Origins(NamedTuple):
    """The training sentences of each phrase pair."""

    sentences: Ragged
    counts: Array  # How many there were before sampling.

    @classmethod
    def of(cls, places: Ragged, source: Ragged) -> Self:
        pairs, sentences = places.owners, source.owners[places.values]
        distinct = run_starts(pairs, sentences)[:-1]
        pairs, sentences = pairs[distinct], sentences[distinct]
        counts = np.bincount(pairs)
        ranks = np.arange(len(pairs)) - offsets(counts)[pairs]
        kept = ranks * MAX_SENTENCES % counts[pairs] < MAX_SENTENCES
        return cls(Ragged(sentences[kept], offsets(np.minimum(counts, MAX_SENTENCES))), counts.astype(np.int32))


class GramIndex(NamedTuple):
    """The training sentences that hold each n-gram of one order."""

    keys: Array
    starts: Array
    sentences: Array
    copies: Array  # How often that sentence holds it.
    sizes: Array  # By sentence: its number of n-grams,
    squares: Array  # and the sum of their squared counts.

    @classmethod
    def of(cls, source: Ragged, order: int) -> Self:
        owners, lengths = source.owners, source.lengths
        places = np.flatnonzero(np.arange(len(owners)) + order <= source.starts[owners + 1])
        keys = span_keys(source.values, places, np.full(len(places), order))
        by_key = keys.argsort(kind="stable")
        keys, sentences = keys[by_key], owners[places[by_key]]
        bounds = run_starts(keys, sentences)
        keys, sentences, copies = keys[bounds[:-1]], sentences[bounds[:-1]], np.diff(bounds)
        starts = run_starts(keys)
        sizes, squares = (np.bincount(sentences, copies**power, len(lengths)).astype(np.uint16) for power in (1, 2))
        return cls(keys[starts[:-1]], starts, sentences, copies.astype(np.uint8), sizes, squares)

    def overlap(self, words: Array, order: int, products: bool) -> tuple[Array, float]:
        """Shared n-grams with every sentence, and the input's number; or else dot products, and its own."""
        places = np.arange(len(words) - order + 1)
        keys, copies = np.unique(span_keys(words, places, np.full(len(places), order)), return_counts=True)
        shared = np.zeros(len(self.sizes), np.int32)
        _add_overlap(self.starts, self.sentences, self.copies, find(self.keys, keys), copies, products, shared)
        return shared, float(copies @ copies if products else len(places))


def similarity_features(
    features: Sequence[Feature],
    indexes: Mapping[int, GramIndex],
    origins: Origins,
    words: Array,
    spans: Spans,
    candidates: Candidates,
) -> list[Array]:
    """For each feature, log P_SIM of each candidate.

    `near` is no probability: each source word earns the similarity of its pair's closest sentence, rivals or none.
    """
    overlaps: dict[tuple[int, bool], tuple[Array, float]] = {}
    columns = []
    for measure, pooling in features:
        formula = {"cosine": _COSINE, "meteor": _METEOR}.get(measure, _DICE)
        needed = [(order, formula == _COSINE) for order in ORDERS[measure]]
        overlaps |= {need: indexes[need[0]].overlap(words, *need) for need in needed if need not in overlaps}
        (shared, size), (bigrams, _), index = overlaps[needed[0]], overlaps[needed[-1]], indexes[needed[0][0]]
        sizes = index.squares if formula == _COSINE else index.sizes
        values = np.empty(len(candidates.pairs))
        _pool(origins, *candidates, formula, POOLINGS.index(pooling), shared, bigrams, size, sizes, values)
        columns.append(values * spans.lengths.repeat(candidates.counts) if pooling == "near" else values)
    return columns


@compiled
def _add_overlap(
    starts: Array, sentences: Array, copies: Array, grams: Array, input_copies: Array, products: bool, shared: Array
) -> None:
    for number in range(len(grams)):
        gram, here = grams[number], input_copies[number]
        if gram >= 0:
            # Unsigned indexes spare a check for negative ones, in what is the hottest loop.
            for posting in range(np.uint64(starts[gram]), np.uint64(starts[gram + 1])):
                there = copies[posting]
                shared[np.uint32(sentences[posting])] += here * there if products else min(here, there)


@inlined
def _similarity(formula: int, shared: Any, bigrams: Any, input_size: Any, size: Any) -> Any:
    if formula == _DICE:
        return dice(shared, input_size + size)
    return cosine(shared, input_size, size) if formula == _COSINE else meteor(shared, bigrams, input_size, size)


@compiled
def _pool(
    origins: Origins,
    pairs: Array,
    counts: Array,
    formula: int,
    pooling: int,
    shared: Array,
    bigrams: Array,
    input_size: float,
    sizes: Array,
    values: Array,
) -> None:
    sentences, starts = origins.sentences
    first = 0
    for count in counts:
        total = 0.0
        for candidate in range(first, first + count):
            pair, pooled = pairs[candidate], 0.0
            for place in range(starts[pair], starts[pair + 1]):
                one = np.uint32(sentences[place])
                score = _similarity(formula, float(shared[one]), float(bigrams[one]), input_size, float(sizes[one]))
                if pooling in (_MAX, _NEAR):
                    pooled = max(pooled, score)
                else:
                    pooled += score**VOTE_POWER if pooling == _VOTE else score
            if pooling in (_MEAN, _VOTE):
                pooled *= (origins.counts[pair] if pooling == _VOTE else 1) / (starts[pair + 1] - starts[pair])
            values[candidate] = pooled
            total += pooled
        for candidate in range(first, first if pooling == _NEAR else first + count):
            values[candidate] = np.log(max(values[candidate] / total if total else 1 / count, FLOOR))
        first += count
