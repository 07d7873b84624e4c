"""A max-heap of (priority, item) in two arrays, for compiled code. The caller keeps the size."""

from iikae.smt.arrays import Array, inlined


@inlined
def push(priorities: Array, items: Array, size: int, priority: float, item: int) -> int:
    """Returns the new size."""
    place = size
    while place and priorities[place - 1 >> 1] < priority:
        parent = place - 1 >> 1
        priorities[place], items[place] = priorities[parent], items[parent]
        place = parent
    priorities[place], items[place] = priority, item
    return size + 1


@inlined
def replace_top(priorities: Array, items: Array, size: int, priority: float, item: int) -> None:
    place, child = 0, 1
    while child < size:
        child += child + 1 < size and priorities[child + 1] > priorities[child]
        if priorities[child] <= priority:
            break
        priorities[place], items[place] = priorities[child], items[child]
        place, child = child, 2 * child + 1
    priorities[place], items[place] = priority, item


@inlined
def drop_top(priorities: Array, items: Array, size: int) -> int:
    """Returns the new size."""
    replace_top(priorities, items, size - 1, priorities[size - 1], items[size - 1])
    return size - 1
