"""The formulas that a search works out too. They take numbers or arrays, and numba compiles them."""

from typing import Any

import numpy as np

METEOR_RECALL_WEIGHT, _METEOR_PENALTY, _METEOR_EXPONENT = 0.9, 0.5, 3


def f_measure(unigrams: Any, bigrams: Any, lengths: Any) -> Any:
    """The n-gram F-measure, from the shared weights and the sum of both sentences' lengths."""
    return 2 * (unigrams * bigrams) ** 0.5 / lengths


def meteor(words: Any, bigrams: Any, input_size: Any, candidate_size: Any) -> Any:
    mean = ratio(words, METEOR_RECALL_WEIGHT * input_size + (1 - METEOR_RECALL_WEIGHT) * candidate_size)
    # Each shared bigram joins two aligned words into one chunk.
    chunks = np.maximum(words - bigrams, 1)
    return mean * (1 - _METEOR_PENALTY * np.minimum(ratio(chunks, words), 1) ** _METEOR_EXPONENT)


def least_dice(meteor_score: Any) -> Any:
    """The Dice on words that a METEOR score needs."""
    precision_weight = 2 * (1 - METEOR_RECALL_WEIGHT)
    return precision_weight * meteor_score / (1 - (1 - precision_weight) * meteor_score)


def ratio(part: Any, whole: Any) -> Any:
    """Where the whole is 0 so is the part, and the ratio is 0."""
    return part / np.maximum(whole, 1e-300)
