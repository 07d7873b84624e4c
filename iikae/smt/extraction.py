"""Every phrase pair that agrees with the word alignment, with where it was found and how it was ordered there."""

from typing import NamedTuple

import numpy as np

from iikae.compiling import compiled
from iikae.smt.alignment import Links
from iikae.smt.arrays import Array, Ragged, find, inlined, offsets

MONOTONE, SWAP, DISCONTINUOUS = range(3)
ORIENTATIONS = 3


class Instances(NamedTuple):
    """Starts are places in the whole source and target texts."""

    source_starts: Array
    source_lengths: Array
    target_starts: Array
    target_lengths: Array
    before: Array  # The orientation to the target phrase before,
    after: Array  # and to the one after.


def extract(source: Ragged, target: Ragged, links: Links, max_length: int) -> Instances:
    first_links = links.source.searchsorted(source.starts)
    arguments = (source.starts, target.starts, links.source, links.target, first_links, max_length)
    count = _extract(*arguments, np.empty((6, 0), np.int32))
    found = np.empty((6, count), np.int32)
    _extract(*arguments, found)
    return Instances(*found)


def with_lone_words(instances: Instances, source: Ragged, links: Links) -> Instances:
    """Add the links of words that were only ever found inside longer phrases, which would be unknown elsewhere."""
    alone = np.unique(source.values[instances.source_starts[instances.source_lengths == 1]])
    lacking = find(alone, source.values[links.source]) < 0
    added = (links.source[lacking], 1, links.target[lacking], 1, DISCONTINUOUS, DISCONTINUOUS)
    return Instances(*np.hstack([instances, np.broadcast_arrays(*added)], dtype=np.int32))


def avoiding(instances: Instances, target: Ragged, is_banned: Array) -> Instances:
    """Those whose target phrase has none of these words."""
    before = offsets(is_banned[target.values])
    kept = before[instances.target_starts] == before[instances.target_starts + instances.target_lengths]
    return Instances(*(column[kept] for column in instances))


@compiled
def _extract(
    source_starts: Array,
    target_starts: Array,
    link_sources: Array,
    link_targets: Array,
    first_links: Array,
    max_length: int,
    found: Array,
) -> int:
    """Counts the instances, and writes them if there is room."""
    count = 0
    for sentence in range(len(source_starts) - 1):
        # Words count from 1. The two corners stand for the sentence's beginning and end, which are aligned.
        source_base, target_base = source_starts[sentence] - 1, target_starts[sentence] - 1
        rows, columns = source_starts[sentence + 1] - source_base, target_starts[sentence + 1] - target_base
        grid = np.zeros((rows + 1, columns + 1), np.int64)
        grid[0, 0] = grid[rows, columns] = 1
        column_links = np.zeros(columns + 1, np.int64)
        column_links[0] = column_links[columns] = 1
        for link in range(first_links[sentence], first_links[sentence + 1]):
            grid[link_sources[link] - source_base, link_targets[link] - target_base] = 1
            column_links[link_targets[link] - target_base] += 1
        for top in range(1, rows):
            low, high, inside = columns, 0, 0
            for bottom in range(top, min(top + max_length, rows)):
                for column in range(1, columns):
                    if grid[bottom, column]:
                        low, high, inside = min(low, column), max(high, column), inside + 1
                touching = 0
                for column in range(low, high + 1):
                    touching += column_links[column]
                if not inside or touching != inside:
                    continue
                for left in range(low, high - max_length, -1):  # Unaligned words may join at either end.
                    if left < low and column_links[left]:
                        break
                    for right in range(high, left + max_length):
                        if right > high and column_links[right]:
                            break
                        if count < found.shape[1]:
                            found[0, count], found[1, count] = source_base + top, bottom - top + 1
                            found[2, count], found[3, count] = target_base + left, right - left + 1
                            found[4, count] = _orientation(grid[top - 1, left - 1], grid[bottom + 1, left - 1])
                            found[5, count] = _orientation(grid[bottom + 1, right + 1], grid[top - 1, right + 1])
                        count += 1
    return count


@inlined
def _orientation(in_order: int, crossed: int) -> int:
    return DISCONTINUOUS if in_order == crossed else MONOTONE if in_order else SWAP
