"""IGTree (Daelemans, van den Bosch and Weijters 1997), as sorted rows: a node is a run of rows that begin alike."""

from typing import NamedTuple, Self

import numpy as np

from iikae.compiling import compiled
from iikae.smt.arrays import Array, inlined, offsets, run_starts


class IGTree(NamedTuple):
    """The first feature is tested first, and the others by falling gain ratio."""

    order: Array
    columns: Array  # The distinct instances: a row for each feature, in that order.
    classes: Array
    totals: Array  # How many instances come before each distinct one, and last how many there are.
    depths: Array  # How far down its path pruning lets each go.

    @classmethod
    def of(cls, features: Array, classes: Array, labels: Array | None = None) -> Self:
        """`features` has a row for each. Where `classes` start again under each first feature, `labels` do not."""
        labels = classes if labels is None else labels
        ratios = np.array([gain_ratio(row, labels) for row in features[1:]])
        order = np.append(0, 1 + (-ratios).argsort(kind="stable"))
        rows = np.vstack([features[order], classes], dtype=np.int32)
        by_row = np.lexsort(rows[::-1])
        bounds = run_starts(*rows[:, by_row])
        distinct = by_row[bounds[:-1]]
        columns, classes = np.ascontiguousarray(rows[:-1, distinct]), rows[-1, distinct]
        depths = _pruned_depths(columns, classes, np.diff(bounds), np.bincount(labels)[labels[distinct]])
        return cls(order, columns, classes, bounds, depths)

    def descend(self, features: Array) -> tuple[Array, Array]:
        """The nodes that each query passes, as first and last + 1 rows by level, and the level that answers it.

        Below the last feature that matched, the nodes are empty.
        """
        nodes = np.zeros((len(self.order) + 1, 2, features.shape[1]), np.int64)
        nodes[0, 1] = len(self.classes)
        _descend(self.columns, np.ascontiguousarray(features[self.order], np.int32), nodes)
        matched = (nodes[1:, 1] > nodes[1:, 0]).sum(0)
        return nodes, np.minimum(matched, self.depths[nodes[matched, 0, np.arange(len(matched))]])

    def tally(self, nodes: Array, widths: Array) -> Array:
        """For each node, the counts of its classes below that width, end to end."""
        starts = offsets(widths)
        counts = np.zeros(starts[-1])
        _tally(self.classes, self.totals, np.ascontiguousarray(nodes), starts, counts)
        return counts


def _pruned_depths(columns: Array, classes: Array, counts: Array, frequencies: Array) -> Array:
    """Below the first level, a node goes unless it, or one under it, has another majority class than its parent.

    As in TiMBL, a tie goes to the class that is commoner overall.
    """
    depths = np.ones(len(classes), np.uint8)
    below, needed = None, np.zeros(len(classes), np.bool_)
    for level in range(len(columns), 0, -1):
        bounds = run_starts(*columns[:level])
        nodes = np.arange(len(bounds) - 1).repeat(np.diff(bounds))
        _, firsts, which = np.unique(nodes << 32 | classes, return_index=True, return_inverse=True)
        ranked = firsts[np.lexsort((-frequencies[firsts], -np.bincount(which, counts), nodes[firsts]))]
        majority = classes[ranked[run_starts(nodes[ranked])[:-1]]][nodes]
        if below is not None:
            needed |= below != majority
            depths += needed
            needed = np.logical_or.reduceat(needed, bounds[:-1])[nodes]
        below = majority
    return depths


def gain_ratio(values: Array, classes: Array) -> float:
    split = _entropy(values)
    return (_entropy(classes) + split - _entropy(values.astype(np.int64) << 32 | classes)) / split if split else 0.0


def _entropy(values: Array) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(-(shares * np.log2(shares)).sum())


@inlined
def _first_from(column: Array, low: int, high: int, value: int) -> int:
    while low < high:
        middle = low + high >> 1
        low, high = (middle + 1, high) if column[middle] < value else (low, middle)
    return low


@compiled
def _descend(columns: Array, queries: Array, nodes: Array) -> None:
    for query in range(queries.shape[1]):
        low, high = 0, columns.shape[1]
        for level in range(len(columns)):
            low = _first_from(columns[level], low, high, queries[level, query])
            high = _first_from(columns[level], low, high, queries[level, query] + 1)
            nodes[level + 1, 0, query], nodes[level + 1, 1, query] = low, high


@compiled
def _tally(classes: Array, totals: Array, nodes: Array, starts: Array, counts: Array) -> None:
    for node in range(nodes.shape[1]):
        for row in range(nodes[0, node], nodes[1, node]):
            if starts[node] + classes[row] < starts[node + 1]:
                counts[starts[node] + classes[row]] += totals[row + 1] - totals[row]
