"""The phrase table: translation and reordering scores, and the training sentences behind each pair."""

from typing import NamedTuple

import numpy as np

from iikae.smt.alignment import Links
from iikae.smt.arrays import Array, Ragged, offsets, ranges, run_starts, span_keys
from iikae.smt.extraction import ORIENTATIONS, Instances
from iikae.smt.kneser_ney import discounts

SCORE_NAMES = ("p(f|e)", "lex(f|e)", "p(e|f)", "lex(e|f)")
_REORDERING_SMOOTHING = 0.5


class PhraseTable(NamedTuple):
    """A source phrase's pairs are side by side, the likeliest first. Scores are natural logs."""

    source_keys: Array  # Ascending `span_keys`.
    pair_starts: Array
    targets: Ragged
    scores: Array
    reordering: Array  # Monotone, swap and discontinuous to the phrase before, then to the one after.


def score_phrases(source: Ragged, target: Ragged, links: Links, found: Instances) -> tuple[PhraseTable, Ragged, Array]:
    """The table, and for each pair the places in the source text where it was found, and its length there."""
    source_keys = span_keys(source.values, found.source_starts, found.source_lengths)
    target_keys = span_keys(target.values, found.target_starts, found.target_lengths)
    order = np.lexsort((target_keys, source_keys))
    found = Instances(*(column[order] for column in found))
    source_keys, target_keys = source_keys[order], target_keys[order]
    bounds = run_starts(source_keys, target_keys)
    firsts, counts = bounds[:-1], np.diff(bounds)

    distinct_sources, sources = np.unique(source_keys[firsts], return_inverse=True)
    targets = np.unique(target_keys[firsts], return_inverse=True)[1]
    del source_keys, target_keys, order
    scores = np.empty((len(counts), len(SCORE_NAMES)), np.float32)
    scores[:, 0], scores[:, 2] = _conditional(counts, targets, sources), _conditional(counts, sources, targets)
    for column, words, given, linked, starts, lengths in (
        (1, source, target, links, found.source_starts, found.source_lengths),
        (3, target, source, links[::-1], found.target_starts, found.target_lengths),
    ):
        # A pair holds every link of its words, so its weight is a product over a span of the text.
        totals = np.append(0, _word_scores(words.values, given.values, *linked).cumsum())
        scores[:, column] = np.maximum.reduceat(totals[starts + lengths] - totals[starts], firsts)

    reordering = np.empty((len(counts), 2 * ORIENTATIONS), np.float32)
    for column in range(2 * ORIENTATIONS):
        seen = np.add.reduceat((found.before, found.after)[column // ORIENTATIONS] == column % ORIENTATIONS, firsts)
        reordering[:, column] = np.log((seen + _REORDERING_SMOOTHING) / (counts + ORIENTATIONS * _REORDERING_SMOOTHING))

    ranked = np.lexsort((-scores.sum(1) - scores[:, 2], sources))
    firsts, counts = firsts[ranked], counts[ranked]
    phrases = Ragged.cut(target.values, found.target_starts[firsts], found.target_lengths[firsts])
    table = PhraseTable(distinct_sources, run_starts(sources), phrases, scores[ranked], reordering[ranked])
    return table, Ragged(found.source_starts[ranges(firsts, counts)], offsets(counts)), found.source_lengths[firsts]


def _conditional(counts: Array, given: Array, predicted: Array) -> Array:
    """Kneser-Ney smoothed (Foster et al. 2006): plain relative frequency is sure of every phrase seen once."""
    taken = discounts(counts)
    lower = np.bincount(predicted)[predicted] / len(counts)
    return np.log((counts - taken + np.bincount(given, taken)[given] * lower) / np.bincount(given, counts)[given])


def _word_scores(words: Array, given: Array, places: Array, given_places: Array) -> Array:
    """For each word of the text, the log of its mean probability given the words it is linked to, or given none."""
    link_counts = np.bincount(places, minlength=len(words))
    loose, given_loose = (
        np.flatnonzero(link_counts == 0),
        np.flatnonzero(np.bincount(given_places, minlength=len(given)) == 0),
    )
    nothing = int(given.max()) + 1
    causes = np.append(given[given_places], np.full(len(loose), nothing))
    places = np.append(places, loose)
    _, which, together = np.unique(causes << 32 | words[places], return_inverse=True, return_counts=True)
    totals = np.bincount(np.append(causes, given[given_loose]))
    return np.log(np.bincount(places, together[which] / totals[causes]) / np.maximum(link_counts, 1))
