"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), unpruned."""

import numpy as np

from iikae.smt.arrays import Array, Ragged, offsets, ranges
from iikae.smt.language_model import BEGIN, END, WORD_BITS, Ngrams

NEVER = -99 * np.log(10)  # What ARPA files give <s>, which is never predicted.
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


def discounts(counts: Array) -> Array:
    """What to take from each count, estimated from how many are 1, 2, 3 and 4."""
    capped = np.minimum(counts, 3)
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if seen.all():
        sizes = np.arange(1, 4)
        amounts = sizes - (sizes + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (amounts > 0).all():
            return np.append(0.0, amounts)[capped]
    return np.array(_FALLBACK_DISCOUNTS)[capped]  # Too little text, or too repetitive, to tell.


def estimate(sentences: Ragged, vocabulary_size: int, order: int) -> Ngrams:
    bounds = offsets(sentences.lengths + 2)
    text = np.full(bounds[-1], END, np.int64)
    text[bounds[:-1]] = BEGIN
    text[ranges(bounds[:-1] + 1, sentences.lengths)] = sentences.values
    depths = np.arange(len(text)) - bounds[:-1].repeat(np.diff(bounds))

    # By order: each n-gram's key, its count, its suffix, and whether it opens a sentence.
    keys, counts = [np.arange(vocabulary_size)], [np.bincount(text[depths > 0], minlength=vocabulary_size)]
    suffixes, opening = [np.zeros(vocabulary_size, np.int64)], [keys[0] == BEGIN]
    order_starts = [1, 1 + vocabulary_size]
    ending_here = text + 1
    for size in range(2, min(order, depths.max() + 1) + 1):
        places = np.flatnonzero(depths >= size - 1)
        distinct, which, count = np.unique(
            ending_here[places - 1] << WORD_BITS | text[places], return_inverse=True, return_counts=True
        )
        example = np.empty(len(distinct), np.int64)
        example[which] = places
        suffixes.append(ending_here[example])
        # A lower order counts the words seen before an n-gram, where any can be.
        before = np.bincount(suffixes[-1] - order_starts[-2], minlength=len(keys[-1]))
        counts[-1] = np.where(opening[-1], counts[-1], before)
        keys.append(distinct)
        counts.append(count)
        opening.append(depths[example] == size - 1)
        ending_here[places] = which + order_starts[-1]
        order_starts.append(order_starts[-1] + len(distinct))

    probabilities, backoffs = np.empty(order_starts[-1]), np.ones(order_starts[-1])
    probabilities[0] = 1 / (vocabulary_size - 1)
    for start, key, count, suffix in zip(order_starts, keys, counts, suffixes, strict=False):
        contexts, taken = key >> WORD_BITS, discounts(count)
        totals = np.bincount(contexts, count)[contexts]
        backoffs[contexts] = left = np.bincount(contexts, taken)[contexts] / totals
        probabilities[start : start + len(key)] = (count - taken) / totals + left * probabilities[suffix]
    scores = np.log(probabilities).astype(np.float32)
    scores[1 + BEGIN] = NEVER
    return Ngrams(np.concatenate([[-1], *keys]), scores, np.log(backoffs).astype(np.float32), np.array(order_starts))
