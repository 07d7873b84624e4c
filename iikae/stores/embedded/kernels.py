"""The inner loops of recall, in the subset of Python that numba compiles. They also run as they are.

Both searches name the sentences of a segment that could matter, cheaply, then work out the bound of
`stores.base.Search` for each. They return the (query, sentence, bound, tie-break) of those that are among a
query's best so far.
"""

from typing import Any, NamedTuple

import numpy as np

from iikae.stores.embedded.segment import ANCHOR, BLOCK, CODE_BITS, ROW_BITS, UNIGRAM, Arrays, Limits, signature_bit
from iikae.stores.scores import f_measure, least_dice, meteor, ratio

Array = Any  # NumPy's own types say nothing useful about single elements.
Hits = list[tuple[int, int, float, int]]

BOTH, WORDS, BIGRAMS = range(3)
SLACK = 1e-9  # Far above rounding errors, so whatever ties with the last sentence listed is listed too.

_FULL = 255
_TIE_SCALE = 1e11
_ROUNDING = 1e-13
_STEP_DOWN = 0.88
# Overlap is tallied in bytes, so weights are scaled and rounded up. Counting bigrams double gives the bound
# 2·sqrt(c1·c2) <= (c1 + 2·c2) / sqrt(2), which is tightest for the usual near match, where c1 is about twice c2.
_SCALES = ((5, 10), (5, 0), (0, 5))
_TALLY_PER_SCORE = (5 * 2**0.5, 2.5, 2.5)
# The rows of a query's table, with a column for each of its words.
_CODE, _NEXT_COPY, _WORD_TAKEN_BY, _BIGRAM_TAKEN_BY = range(4)


class Batch(NamedTuple):
    hashes: Array  # The queries' words, end to end.
    word_starts: Array
    best: Array  # Each query's best bounds so far, descending, end to end. They carry over between segments.
    best_starts: Array
    overlap: int
    function_weight: float
    exact: bool
    is_dice3: bool
    is_meteor: bool


def subset_search(segment: Arrays, limits: Limits, batch: Batch) -> Hits:
    """Such a sentence's anchor is one of the query's words, and few sentences share an anchor."""
    hits = [(0, 0, 0.0, 0) for _ in range(0)]
    positions = np.zeros(2 * len(segment.vocabulary) + 2, np.int16)
    lengths = limits.lengths
    suspects = np.empty(len(lengths), np.int32)
    for number in range(len(batch.word_starts) - 1):
        table = _open_query(segment.vocabulary, batch, number, positions)
        signature = 0
        for code in table[_CODE]:
            signature |= signature_bit(int(code))
        count = 0
        for position in range(1, table.shape[1]):
            code = table[_CODE, position]
            if (code & 1 and positions[code] == position) or (signature == 0 and position == 1):
                at = _find(segment.features, ANCHOR << CODE_BITS | (code if signature else 0))
                for posting in range(segment.posting_starts[max(at, 0)], segment.posting_starts[at + 1]):
                    sentence = segment.postings[posting]
                    if segment.signatures[sentence] & ~signature == 0 and lengths[sentence] < np.inf:
                        suspects[count] = sentence
                        count += 1
        first_hit = len(hits)
        _admit(segment, limits.order, batch, number, table, positions, suspects[:count], False, hits)
        _close_query(batch, number, table, positions, hits, first_hit)
    return hits


def open_search(segment: Arrays, limits: Limits, batch: Batch) -> Hits:
    """Tallies every sentence's overlap in a byte, many at an instruction, and looks closer where it is high enough."""
    hits = [(0, 0, 0.0, 0) for _ in range(0)]
    positions = np.zeros(2 * len(segment.vocabulary) + 2, np.int16)
    lengths, shortest = limits.lengths, limits.shortest
    suspects = np.empty(len(lengths) + 1, np.int32)
    tallies = np.empty(len(shortest) * BLOCK, np.uint8)
    pairs = np.zeros(len(tallies), np.uint8)  # The bigrams' part, until it is added in.
    peaks = np.empty(len(shortest), np.float32)
    word_scale, bigram_scale = _SCALES[batch.overlap]
    for number in range(len(batch.word_starts) - 1):
        table = _open_query(segment.vocabulary, batch, number, positions)
        tallies[:] = 0
        words = bigrams = 0.0
        for position in range(1, table.shape[1]):
            previous, code = table[_CODE, position - 1], table[_CODE, position]
            weight = 1.0 if code & 1 else batch.function_weight
            words += weight
            _tally(segment, UNIGRAM << CODE_BITS | code, int(np.ceil(word_scale * weight)), tallies)
            if position > 1:
                weight = 1.0 if previous & 1 else weight
                bigrams += weight
                _tally(segment, previous << CODE_BITS | code, int(np.ceil(bigram_scale * weight)), pairs)
        own_length = np.float32(((words * bigrams) ** 0.5, words, bigrams)[batch.overlap])
        first_hit = len(hits)
        _add_pairs(tallies, pairs, shortest, batch.overlap == BOTH)
        level = min(_find_peaks(tallies, shortest, own_length, peaks), _TALLY_PER_SCORE[batch.overlap])
        # The highest tallies go first, since each good sentence found raises the bar for the rest.
        while True:
            level = max(level * _STEP_DOWN - 0.05, _bar(batch, number))
            count = _take_reaching(tallies, lengths, peaks, own_length, np.float32(level), suspects)
            _admit(segment, limits.order, batch, number, table, positions, suspects[:count], True, hits)
            if level <= _bar(batch, number):
                break
        _close_query(batch, number, table, positions, hits, first_hit)
    return hits


def _find(values: Array, value: int) -> int:
    """Where a sorted array has the value, or -1."""
    low, size = 0, len(values)
    while size > 1:
        half = size >> 1
        low += half * int(values[low + half] <= value)
        size -= half
    return low if size and values[low] == value else -1


def _open_query(vocabulary: Array, batch: Batch, number: int, positions: Array) -> Array:
    """The query's table. Positions count from 1, and `positions` gets the first one of each of its codes."""
    start = batch.word_starts[number]
    table = np.zeros((4, batch.word_starts[number + 1] - start + 1), np.int64)
    for position in range(table.shape[1] - 1, 0, -1):
        word = batch.hashes[start + position - 1]
        at = _find(vocabulary, word)
        code = 2 * (at if at >= 0 else len(vocabulary)) + (word & 1)
        table[_CODE, position] = code
        table[_NEXT_COPY, position] = positions[code]
        positions[code] = position
    return table


def _close_query(batch: Batch, number: int, table: Array, positions: Array, hits: Hits, first_hit: int) -> None:
    """Clear the query's positions, and drop the hits that later ones pushed out or that lose the tie for last."""
    for code in table[_CODE]:
        positions[code] = 0
    size, last = (
        batch.best_starts[number + 1] - batch.best_starts[number],
        batch.best[batch.best_starts[number + 1] - 1],
    )
    winners = np.full(size, -1 << ROW_BITS, np.int64)
    if batch.exact and len(hits) - first_hit > size:
        for at in range(first_hit, len(hits)):
            if abs(hits[at][2] - last) < _ROUNDING:
                _insert(winners, 0, size - 1, hits[at][3])
    at = first_hit
    while at < len(hits):
        if hits[at][2] < last - SLACK or (abs(hits[at][2] - last) < _ROUNDING and hits[at][3] < winners[-1]):
            hits[at] = hits[-1]
            hits.pop()
        else:
            at += 1


def _insert(values: Array, first: int, last: int, value: Any) -> None:
    """Into a descending stretch, whose last value drops out."""
    while last >= first and values[last] < value:
        values[last] = min(values[last - 1], value) if last > first else value
        last -= 1


def _tally(segment: Arrays, feature: int, gain: int, tallies: Array) -> None:
    if gain == 0:
        return
    room = np.uint8(_FULL - gain)
    dense = _find(segment.dense_features, feature)
    if dense >= 0:
        width = (len(segment.signatures) + 7) // 8
        column = segment.dense_bits[dense * width : (dense + 1) * width]
        for bit in range(8):
            stripe, mask = tallies[bit * width : (bit + 1) * width], np.uint8(1 << bit)
            for at in range(width):
                stripe[at] = np.uint8(min(stripe[at], room) + gain) if np.uint8(column[at] & mask) else stripe[at]
    else:
        at = _find(segment.features, feature)
        for sentence in segment.postings[segment.posting_starts[max(at, 0)] : segment.posting_starts[at + 1]]:
            tallies[np.uint32(sentence)] = min(tallies[np.uint32(sentence)], room) + gain


def _add_pairs(tallies: Array, pairs: Array, shortest: Array, is_geometric: bool) -> None:
    """Add the bigrams' tallies to the words', and clear them. A geometric mean is lower if few bigrams are shared."""
    plain = 0  # The blocks with one-word sentences come first, and those are scored by words alone.
    for block in range(len(shortest)):
        plain = block + 1 if shortest[block] <= 0 or not is_geometric else plain
    for at in range(plain * BLOCK):
        tallies[at] = _sum(tallies[at], pairs[at])
    own, own_pairs = tallies[plain * BLOCK :], pairs[plain * BLOCK :]
    for at in range(len(own)):
        words, bigrams = own[at], own_pairs[at]
        # The same bound as their sum's, but tightest where c1 is eight times c2.
        half = np.uint8(words - (words >> 1)) if words < _FULL else words
        lowest = min(_sum(words, bigrams), _sum(half, _sum(bigrams, bigrams)))
        own[at] = lowest if bigrams else bigrams
    pairs[:] = 0


def _sum(first: Any, second: Any) -> Any:
    """Of two bytes, or else _FULL."""
    return np.uint8(min(first, np.uint8(_FULL - second)) + second)


def _bar(batch: Batch, number: int) -> Any:
    """The tally for each unit of length that a sentence needs to be among the best; a little low, for float32."""
    return max(batch.best[batch.best_starts[number + 1] - 1] * _TALLY_PER_SCORE[batch.overlap] * 0.9999, SLACK)


def _rate(tally: Any, length: Any, own_length: Any) -> Any:
    """Tally for each unit of length. One that has overflowed could be anything."""
    total = max(own_length + length, np.float32(SLACK))
    return (np.float32(tally) if tally < _FULL else np.float32(1e9)) / total


def _find_peaks(tallies: Array, shortest: Array, own_length: Any, peaks: Array) -> float:
    """Fill in the most that a sentence of each block can rate. Returns the highest, but for one-word sentences."""
    highest = 0.0
    for block in range(len(shortest)):
        own, peak = tallies[block * BLOCK :], np.uint8(0)
        for at in range(BLOCK):
            peak = max(peak, own[at])
        peaks[block] = _rate(peak, shortest[block], own_length)
        if shortest[block] > 0:
            highest = max(highest, peaks[block])
    return highest


def _take_reaching(tallies: Array, lengths: Array, peaks: Array, own_length: Any, level: Any, suspects: Array) -> int:
    """List the sentences that rate at least `level`, and clear their tallies so that they are listed once."""
    count = 0
    for block in range(len(peaks)):
        if peaks[block] >= level:
            start = block * BLOCK
            own, own_lengths = tallies[start:], lengths[start : start + BLOCK]
            reaching = 0
            for at in range(len(own_lengths)):  # Without a branch, so that it is vectorised.
                reaching += int(_rate(own[at], own_lengths[at], own_length) >= level)
            at = 0
            while reaching:
                if _rate(own[at], own_lengths[at], own_length) >= level:
                    suspects[count], own[at] = start + at, 0
                    count, reaching = count + 1, reaching - 1
                at += 1
    return count


def _admit(
    segment: Arrays,
    order: Array,
    batch: Batch,
    number: int,
    table: Array,
    positions: Array,
    suspects: Array,
    is_open: bool,
    hits: Hits,
) -> None:
    """Work out each suspect's bound, and keep those that are among the best."""
    words, starts, best, light = segment.words, segment.word_starts, batch.best, batch.function_weight
    first_place, last_place = batch.best_starts[number], batch.best_starts[number + 1] - 1
    own_words = own_bigrams = 0.0
    for position in range(1, table.shape[1]):
        own_words += 1.0 if table[_CODE, position] & 1 else light
        if position > 1:
            own_bigrams += 1.0 if (table[_CODE, position] | table[_CODE, position - 1]) & 1 else light
    for sentence in suspects:
        its_words = its_bigrams = common_words = common_bigrams = 0.0
        previous = -1
        for at in range(starts[sentence], starts[sentence + 1]):
            code = words[at]
            if code & 1 and not is_open and not positions[code]:
                its_words = 0.0
                break
            word_weight = 1.0 if code & 1 else light
            bigram_weight = 0.0 if previous < 0 else 1.0 if previous & 1 else word_weight
            its_words += word_weight
            its_bigrams += bigram_weight
            # Each of the query's words and bigrams can be matched once.
            position = positions[code]
            while position and table[_WORD_TAKEN_BY, position] == sentence + 1:
                position = table[_NEXT_COPY, position]
            table[_WORD_TAKEN_BY, position] = sentence + 1
            common_words += word_weight if position else 0.0
            position = positions[code]
            while position and (
                position == 1
                or table[_CODE, position - 1] != previous
                or table[_BIGRAM_TAKEN_BY, position] == sentence + 1
            ):
                position = table[_NEXT_COPY, position]
            table[_BIGRAM_TAKEN_BY, position] = sentence + 1
            common_bigrams += bigram_weight if position else 0.0
            previous = code
        if its_words == 0:
            continue
        if batch.overlap == BIGRAMS:
            bound = 2 * common_bigrams / max(own_bigrams + its_bigrams, SLACK)
            if batch.is_dice3:
                bound = min(bound, _trigram_bound(words[starts[sentence] : starts[sentence + 1]], table, positions))
        elif batch.is_meteor:
            bound = least_dice(meteor(common_words, common_bigrams, own_words, its_words))
        elif batch.overlap == WORDS or own_bigrams * its_bigrams == 0:
            bound = 2 * common_words / (own_words + its_words)
        else:
            both_lengths = (own_words * own_bigrams) ** 0.5 + (its_words * its_bigrams) ** 0.5
            bound = f_measure(common_words, common_bigrams, both_lengths)
        if bound >= best[last_place] - SLACK and (bound > 0 or not is_open):
            word_set = int(2 * common_words / (own_words + its_words) * _TIE_SCALE + 0.5)
            hits.append((number, int(sentence), bound, (word_set << ROW_BITS) - int(order[sentence])))
            _insert(best, first_place, last_place, bound)


def _trigram_bound(words: Array, table: Array, positions: Array) -> float:
    """Dice on trigrams, or more where one repeats."""
    own, common = table.shape[1] - 3, 0
    for at in range(2, len(words)):
        position = positions[words[at]]
        while position and (
            position < 3 or table[_CODE, position - 1] != words[at - 1] or table[_CODE, position - 2] != words[at - 2]
        ):
            position = table[_NEXT_COPY, position]
        common += int(position > 0)
    return float(2 * min(common, own) / (own + len(words) - 2)) if common else 0.0


HELPERS = (
    f_measure,
    least_dice,
    meteor,
    ratio,
    signature_bit,
    _find,
    _open_query,
    _close_query,
    _insert,
    _tally,
    _add_pairs,
    _sum,
    _bar,
    _rate,
    _find_peaks,
    _take_reaching,
    _admit,
    _trigram_bound,
)
