"""IGTree (Daelemans, van den Bosch and Weijters 1997), as sorted rows: a node is a run of rows that begin alike."""

from typing import NamedTuple, Self

import numpy as np

from iikae.smt.arrays import Array, compiled, inlined, offsets, run_starts


class IGTree(NamedTuple):
    """The first feature is tested first, and the others by falling gain ratio."""

    order: Array
    columns: Array  # The distinct instances: a row for each feature, in that order.
    classes: Array
    totals: Array  # How many instances come before each distinct one, and last how many there are.

    @classmethod
    def of(cls, features: Array, classes: Array, labels: Array | None = None) -> Self:
        """`features` has a row for each. Gain is about `labels`, where class numbers only mean something locally."""
        ratios = np.array([gain_ratio(row, classes if labels is None else labels) for row in features[1:]])
        order = np.append(0, 1 + (-ratios).argsort(kind="stable"))
        rows = np.vstack([features[order], classes], dtype=np.int32)
        rows = rows[:, np.lexsort(rows[::-1])]
        bounds = run_starts(*rows)
        rows = rows[:, bounds[:-1]]
        return cls(order, np.ascontiguousarray(rows[:-1]), rows[-1].copy(), bounds)

    def descend(self, features: Array) -> tuple[Array, Array]:
        """The nodes that each query passes, as first and last + 1 rows by level, and how many features matched.

        Below the last match, the nodes are empty.
        """
        nodes = np.zeros((len(self.order) + 1, 2, features.shape[1]), np.int64)
        nodes[0, 1] = len(self.classes)
        _descend(self.columns, np.ascontiguousarray(features[self.order], np.int32), nodes)
        return nodes, (nodes[1:, 1] > nodes[1:, 0]).sum(0)

    def tally(self, nodes: Array, widths: Array) -> Array:
        """For each node, the counts of its classes below that width, end to end."""
        starts = offsets(widths)
        counts = np.zeros(starts[-1])
        _tally(self.classes, self.totals, np.ascontiguousarray(nodes), starts, counts)
        return counts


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
