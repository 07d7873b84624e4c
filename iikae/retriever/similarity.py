"""The similarity measures, computed with NumPy for many pairs of sentences at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from iikae.language import CONTENT_MARK
from iikae.retriever.settings import WEIGHTED_MEASURES, Measure
from iikae.stores.scores import f_measure, meteor, ratio

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# Rounded, so that scores that are equal on paper tie however the arithmetic fell.
_DIGITS = 12


class Packed(NamedTuple):
    """Sentences end to end, as word ids. An odd id is a content word."""

    words: Ints
    lengths: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Self:
        numbers: dict[str, int] = defaultdict(count().__next__)
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
        ids = np.array([2 * number + (term[-1:] == CONTENT_MARK) for term, number in numbers.items()], np.int64)
        return cls(ids[words], np.fromiter(map(len, sentences), np.int64, len(sentences)))


class Scores(NamedTuple):
    score: Floats
    word_set: Floats  # What breaks ties.


def similarity(
    input_terms: Sequence[str], candidates: Sequence[Sequence[str]], measure: Measure, function_weight: float = 1.0
) -> Floats:
    """Each candidate's score against one input."""
    partners = np.zeros(1 + len(candidates), np.int64)
    return score_pairs(Packed.of([input_terms, *candidates]), partners, measure, function_weight).score[1:]


def score_pairs(sentences: Packed, partners: Ints, measure: Measure, function_weight: float = 1.0) -> Scores:
    """Score each sentence, as the candidate, against the input `sentences[partner]`. An input is its own partner."""
    grams = _Grams(sentences, partners, 3 if measure == "dice3" else 2)
    weights = np.array([function_weight if measure in WEIGHTED_MEASURES else 1.0, 1.0])
    size, common = (grams.sizes() @ weights).T, (grams.common() @ weights).T
    total = size + size[:, partners]
    word_set = dice(common[0], total[0])
    if measure == "ngram":
        lengths = np.sqrt(size[0] * size[1])
        has_bigrams = lengths * lengths[partners] > 0
        both = f_measure(common[0], common[1], np.where(has_bigrams, lengths + lengths[partners], 1.0))
        score = np.where(has_bigrams, both, word_set)
    elif measure == "sequence":
        score = dice(_heaviest_subsequences(sentences, partners, weights), total[0])
    elif measure == "cosine":
        products, squares = grams.unigram_products()
        score = cosine(products, squares[partners], squares)
    elif measure == "meteor":
        score = meteor(common[0], common[1], size[0][partners], size[0])
    else:
        order = {"set": 0, "dice1": 0, "dice2": 1, "dice3": 2}[measure]
        score = dice(common[order], total[order])
    return Scores(score.round(_DIGITS), word_set.round(_DIGITS))


# From overlap to score. Phrase-based translation compiles these, and calls them with single numbers.


def dice(common: Floats, total: Floats) -> Floats:
    score: Floats = ratio(2 * common, total)
    return score


def cosine(products: Floats, input_squares: Floats, candidate_squares: Floats) -> Floats:
    score: Floats = ratio(products, np.sqrt(input_squares * candidate_squares))
    return score


class _Grams:
    """Every n-gram of every sentence as one sorted array of (sentence, n-gram, kind) keys.

    An n-gram's kind is its order and whether it holds a content word.
    """

    def __init__(self, sentences: Packed, partners: Ints, orders: int) -> None:
        words, lengths = sentences
        self._shape = (len(lengths), orders, 2)
        numbers = np.arange(len(lengths))
        owners = numbers.repeat(lengths)
        radix = int(words.max(initial=0)) + 1
        shift = 62 - len(lengths).bit_length()
        grams, content = words, words & 1
        parts = [owners << shift | grams << 3 | content]
        for order in range(1, orders):
            grams, content = grams[:-1] * radix + words[order:], content[:-1] | content[1:]
            if radix ** (order + 1) >> shift - 3:  # Too wide for a key, so renumber those that occur.
                grams = np.unique(grams, return_inverse=True)[1]
            keys = owners[order:] << shift | grams << 3 | content | 2 * order
            parts.append(keys[owners[order:] == owners[:-order]])
        self._keys = np.concatenate(parts)
        self._keys.sort()
        self._owners = self._keys >> shift
        self._cells = self._owners * (2 * orders) + (self._keys & 7)
        self._in_partner = self._keys + (partners - numbers << shift)[self._owners]

    def sizes(self) -> Ints:
        """Counts by sentence, order and whether content."""
        return self._tally(self._cells)

    def common(self) -> Ints:
        """As `sizes`, of those that the partner has as often: an n-gram's kth copy needs a kth copy there."""
        keys = self._keys
        copy = np.arange(len(keys)) - keys.searchsorted(keys)
        places = keys.searchsorted(self._in_partner) + copy
        return self._tally(self._cells[(keys.take(places, mode="clip") == self._in_partner) & (places < len(keys))])

    def unigram_products(self) -> tuple[Floats, Floats]:
        """The dot product of each sentence's word counts with its partner's, and with its own."""
        keys = self._keys
        unigrams = keys & 6 == 0

        def product(wanted: Ints) -> Floats:
            counts = keys.searchsorted(wanted, "right") - keys.searchsorted(wanted)
            return np.bincount(self._owners[unigrams], counts, self._shape[0]).astype(np.float64)

        return product(self._in_partner[unigrams]), product(keys[unigrams])

    def _tally(self, cells: Ints) -> Ints:
        sentences, orders, kinds = self._shape
        return np.bincount(cells, minlength=sentences * orders * kinds).reshape(self._shape)


def _heaviest_subsequences(sentences: Packed, partners: Ints, weights: Floats) -> Floats:
    """Dynamic programming over each input's words, with all of its candidates side by side."""
    words, lengths = sentences
    starts = lengths.cumsum() - lengths
    heaviest = np.zeros(len(lengths))
    by_partner = partners.argsort()
    for group in np.split(by_partner, np.flatnonzero(np.diff(partners[by_partner])) + 1):
        columns = np.arange(lengths[group].max(initial=0))
        if not len(columns):
            continue
        padded = np.where(columns < lengths[group, None], words.take(starts[group, None] + columns, mode="clip"), -1)
        table = np.zeros((len(group), len(columns) + 1))
        partner = partners[group[0]]
        for word in words[starts[partner] : starts[partner] + lengths[partner]]:
            extended = table[:, :-1] + (padded == word) * weights[word & 1]
            table[:, 1:] = np.maximum.accumulate(np.maximum(table[:, 1:], extended), axis=1)
        heaviest[group] = table[:, -1]
    return heaviest
