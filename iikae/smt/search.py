"""The stack search, in the subset of Python that numba compiles.

Stack k holds hypotheses that cover k source words. It is filled best first: each way to extend a hypothesis over a
span waits in a heap under the estimate of its best untried option, and only those that come out meet the language
model. Hypotheses with the same future recombine, and the losers stay as arcs of the lattice for n-best lists.
"""

from typing import Any, NamedTuple

import numpy as np

from iikae.compiling import compiled
from iikae.smt.arrays import Array, inlined, mix
from iikae.smt.extraction import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from iikae.smt.heap import drop_top, push, replace_top
from iikae.smt.language_model import BEGIN, END, LanguageModel, advance

MAX_DISTORTION = 60  # Coverage is the first gap and a bit for each word after it, so sentences may be of any length.
_IMPOSSIBLE = -1e30

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("future", np.float64),  # The estimate for the words not yet covered.
        ("covered", np.int64),  # Bit i is word gap + i.
        ("gap", np.int32),
        ("start", np.int32),  # The last phrase's span.
        ("end", np.int32),
        ("state", np.int32),
        ("option", np.int32),
        ("previous", np.int32),
        ("rival", np.int32),  # The next best that it recombined with, or 0.
    ],
    align=True,
)
_EXTENSION = np.dtype(
    [
        ("score", np.float64),  # With all that does not depend on the option.
        ("outlook", np.float64),  # That, and all that is estimated for after the option.
        ("future", np.float64),
        ("hypothesis", np.int32),
        ("start", np.int32),
        ("orientation", np.int32),
        ("rank", np.int32),  # The next option to try, and where the span's options stop.
        ("stop", np.int32),
        ("end", np.int32),
    ],
    align=True,
)


class Weighted(NamedTuple):
    """A sentence's options under one set of weights."""

    ranked: Array  # Options by span, the best estimate first.
    firsts: Array  # By start and length - 1: where the span's options begin in `ranked`,
    stops: Array  # and where those within the table limit stop.
    estimates: Array  # By option: its score with the language model's guess,
    scores: Array  # and without.
    reordering: Array
    words: Array
    word_starts: Array
    language_weight: float
    distortion_weight: float


@inlined
def orientation(last_start: int, last_end: int, start: int, end: int) -> int:
    return MONOTONE if start == last_end else SWAP if end == last_start else DISCONTINUOUS


@compiled
def search(model: LanguageModel, options: Weighted, limit: int, stack_size: int, pops: int, lattice: Array) -> int:
    """Fills the lattice, whose first hypothesis is the empty one, and returns the best complete one."""
    length, longest = options.firsts.shape
    gaps, tails = np.zeros((length + 1, limit + 1)), np.zeros(length + 1)
    _estimate_futures(options, gaps, tails)
    stacks, sizes = np.zeros((length + 1, stack_size), np.int64), np.zeros(length + 1, np.int64)
    extensions = np.empty(longest * stack_size * (limit + 1), _EXTENSION)
    priorities, items = np.empty(len(extensions)), np.empty(len(extensions), np.int64)
    outlooks, arrivals = np.empty(pops), np.empty(pops, np.int64)
    slots = 4
    while slots < 2 * pops:
        slots *= 2
    seen = np.zeros((slots, 3), np.int64)

    empty = lattice[0]
    empty.future, empty.state, empty.option = tails[0], advance(model, 0, BEGIN)[1], -1
    sizes[0], count = 1, 1
    for stack in range(1, length + 1):
        waiting = 0
        for width in range(1, min(longest, stack) + 1):
            for place in range(sizes[stack - width]):
                number = stacks[stack - width, place]
                waiting = _offer(
                    lattice, number, width, options, gaps, tails, limit, extensions, priorities, items, waiting
                )
        arrived = 0
        while waiting and arrived < pops:
            extension = extensions[items[0]]
            new = lattice[count]
            _extend(model, options, lattice[extension.hypothesis], extension, new)
            outlook = new.score + extension.outlook - extension.score
            arrived = push(outlooks, arrivals, arrived, outlook, count)
            count += 1
            extension.rank += 1
            if extension.rank < extension.stop:
                replace_top(priorities, items, waiting, _priority(options, extension), items[0])
            else:
                waiting = drop_top(priorities, items, waiting)
        sizes[stack] = _recombine(lattice, options, outlooks, arrivals, arrived, seen, stacks, stack)
    return stacks[length, 0]  # type: ignore[no-any-return]


@inlined
def _estimate_futures(options: Weighted, gaps: Array, tails: Array) -> None:
    """The best estimate for the words from each start: for so many of them, and for all that follow."""
    length, longest = options.firsts.shape
    for start in range(length - 1, -1, -1):
        tails[start] = _IMPOSSIBLE
        for size in range(1, gaps.shape[1]):
            gaps[start, size] = _IMPOSSIBLE
        for width in range(1, min(longest, length - start) + 1):
            if options.firsts[start, width - 1] < options.stops[start, width - 1]:
                best = options.estimates[options.ranked[options.firsts[start, width - 1]]]
                tails[start] = max(tails[start], best + tails[start + width])
                for size in range(width, gaps.shape[1]):
                    gaps[start, size] = max(gaps[start, size], best + gaps[start + width, size - width])


@inlined
def _offer(
    lattice: Array,
    number: int,
    width: int,
    options: Weighted,
    gaps: Array,
    tails: Array,
    limit: int,
    extensions: Array,
    priorities: Array,
    items: Array,
    waiting: int,
) -> int:
    """Queue each span of this width that the hypothesis may take next. It must stay in reach of the first gap."""
    old = lattice[number]
    gap_start = old.gap
    for start in range(old.gap, min(old.gap + max(limit - width, 0), len(tails) - 1 - width) + 1):
        ahead, end, jump = old.covered >> start - old.gap, start + width, abs(start - old.end)
        if ahead & 1:
            gap_start = start + 1
        first, stop = options.firsts[start, width - 1], options.stops[start, width - 1]
        if ahead & (1 << width) - 1 or first == stop or jump > limit:
            continue
        future = old.future + gaps[gap_start, start - gap_start]
        if ahead:
            free = width
            while not ahead >> free & 1:
                free += 1
            future += gaps[end, free - width] - gaps[gap_start, start + free - gap_start]
        else:
            future += tails[end] - tails[gap_start]
        extension = extensions[waiting]
        extension.orientation = orientation(old.start, old.end, start, end)
        extension.score = old.score - options.distortion_weight * jump
        if number:
            extension.score += options.reordering[old.option, ORIENTATIONS + extension.orientation]
        # The jump back to the gap is certain, so charging it now keeps the stack fair (Moore and Quirk 2007).
        owed = end - old.gap if start > old.gap else 0
        extension.future, extension.outlook = future, extension.score + future - options.distortion_weight * owed
        extension.hypothesis, extension.start, extension.end = number, start, end
        extension.rank, extension.stop = first, stop
        waiting = push(priorities, items, waiting, _priority(options, extension), waiting)
    return waiting


@inlined
def _priority(options: Weighted, extension: Any) -> Any:
    option = options.ranked[extension.rank]
    return extension.outlook + options.estimates[option] + options.reordering[option, extension.orientation]


@inlined
def _extend(model: LanguageModel, options: Weighted, old: Any, extension: Any, new: Any) -> None:
    option = options.ranked[extension.rank]
    covered, gap = old.covered | (1 << extension.end - extension.start) - 1 << extension.start - old.gap, old.gap
    while covered & 1:
        covered, gap = covered >> 1, gap + 1
    fluency, state = 0.0, old.state
    for place in range(options.word_starts[option], options.word_starts[option + 1]):
        score, state = advance(model, state, options.words[place])
        fluency += score
    if gap == len(options.firsts):
        fluency += advance(model, state, END)[0]
    new.score = extension.score + options.scores[option] + options.reordering[option, extension.orientation]
    new.score += options.language_weight * fluency
    new.future, new.covered, new.gap, new.state = extension.future, covered, gap, state
    new.start, new.end, new.option, new.previous = extension.start, extension.end, option, extension.hypothesis


@inlined
def _recombine(
    lattice: Array,
    options: Weighted,
    outlooks: Array,
    arrivals: Array,
    arrived: int,
    seen: Array,
    stacks: Array,
    stack: int,
) -> int:
    """Take the arrivals best first. Each joins the stack, or else the rivals of an earlier one with its future.

    `seen` is a hash table of (signature, the stack that wrote the slot, the last rival).
    """
    size, last = 0, len(seen) - 1
    while arrived:
        number = arrivals[0]
        arrived = drop_top(outlooks, arrivals, arrived)
        signature = _signature(lattice[number], options) if stack < len(options.firsts) else 0
        slot = signature & last
        while seen[slot, 1] == stack and seen[slot, 0] != signature:
            slot = slot + 1 & last
        if seen[slot, 1] == stack:
            lattice[seen[slot, 2]].rival = number
        elif size < stacks.shape[1]:
            stacks[stack, size] = number
            size += 1
        else:
            continue
        seen[slot, 0], seen[slot, 1], seen[slot, 2] = signature, stack, number
    return size


@inlined
def _signature(hypothesis: Any, options: Weighted) -> Any:
    """A hash of all that later scores can depend on."""
    before = hypothesis.start - 1 - hypothesis.gap
    can_swap = before >= 0 and not hypothesis.covered >> before & 1
    key = mix(hypothesis.covered, np.int64(hypothesis.state) << 32 | hypothesis.gap)
    key = mix(key, np.int64(hypothesis.end) << 32 | (hypothesis.start if can_swap else 0))
    for column in range(ORIENTATIONS, 2 * ORIENTATIONS):
        key = mix(key, np.int64(options.reordering[hypothesis.option, column] * 1e9))
    return key
