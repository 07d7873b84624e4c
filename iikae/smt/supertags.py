"""h_MEM and h_best: a classifier picks the target phrase from the tags of the source phrase and of its neighbours."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from iikae.smt.arrays import Array, Ragged, offsets, run_starts, span_keys
from iikae.smt.igtree import IGTree
from iikae.smt.options import Candidates, Spans, likeliest
from iikae.smt.phrases import SCORE_NAMES, PhraseTable

_EDGE = -1
_PRIOR_STRENGTH = 10  # How many instances the node above counts for, when smoothing.
_FORWARD = SCORE_NAMES.index("p(e|f)")


def tag_codes(sentences: Sequence[Sequence[str]]) -> Ragged:
    return Ragged.of([[crc32(tag.encode()) >> 1 for tag in tags] for tags in sentences])


def train_classifier(table: PhraseTable, places: Ragged, lengths: Array, tags: Ragged) -> IGTree:
    """`places` has each pair's instances, and `lengths` each pair's number of source words."""
    pairs = places.owners
    phrases = np.arange(len(table.source_keys), dtype=np.int32).repeat(np.diff(table.pair_starts))[pairs]
    keys = span_keys(table.targets.values, table.targets.starts[:-1], table.targets.lengths)
    targets = np.unique(keys, return_inverse=True)[1]
    instances = _instances(Spans(places.values, lengths[pairs], phrases), tags)
    return IGTree.of(instances, pairs - table.pair_starts[phrases], targets[pairs])


def classify(
    tree: IGTree, table: PhraseTable, spans: Spans, tags: Ragged, limit: int, smooth: bool
) -> tuple[Candidates, list[Array]]:
    """The candidates with their two features. Unless smoothed, they are only those seen in the closest context."""
    nodes, depths = tree.descend(_instances(spans, tags))
    if smooth:
        candidates = likeliest(table, spans, limit)
        owners = np.arange(len(depths)).repeat(candidates.counts)
        shares = np.exp(table.scores[candidates.pairs, _FORWARD])
        for level in nodes[2:]:
            sizes = np.diff(tree.totals[level], axis=0)[0]
            shares = (tree.tally(level, candidates.counts) + _PRIOR_STRENGTH * shares) / (sizes + _PRIOR_STRENGTH)[
                owners
            ]
    else:
        firsts = table.pair_starts[spans.phrases]
        widths = table.pair_starts[spans.phrases + 1] - firsts
        deepest, starts = nodes[depths, :, np.arange(len(depths))].T, offsets(widths)
        counts = tree.tally(deepest, widths)
        seen = np.flatnonzero(counts)
        owners = starts.searchsorted(seen, "right") - 1
        seen = seen[np.lexsort((-counts[seen], owners))]
        kept = np.arange(len(seen)) - run_starts(owners)[owners] < limit
        seen, owners = seen[kept], owners[kept]
        candidates = Candidates(seen + (firsts - starts[:-1])[owners], np.bincount(owners, minlength=len(depths)))
        shares = counts[seen] / np.diff(tree.totals[deepest], axis=0)[0, owners]
    best = np.zeros(len(shares))
    best[np.lexsort((-shares, owners))[offsets(candidates.counts)[:-1]]] = 1
    return candidates, [np.log(shares), best]


def _instances(spans: Spans, tags: Ragged) -> Array:
    """The phrase, its tags, and the tags to its left and right."""
    starts, ends = spans.starts, spans.starts + spans.lengths
    is_edge = np.zeros(len(tags.values) + 1, np.bool_)
    is_edge[tags.starts] = True
    left = np.where(is_edge[starts], _EDGE, tags.values[starts - 1])
    right = np.where(is_edge[ends], _EDGE, tags.values.take(ends, mode="clip"))
    return np.array([spans.phrases, span_keys(tags.values, starts, spans.lengths) >> 33, left, right], np.int32)
