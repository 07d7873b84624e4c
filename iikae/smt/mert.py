"""Minimum error rate training (Och 2003): the weights under which the tuning sentences get the highest BLEU."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from iikae.compiling import compiled
from iikae.smt.arrays import Array, Ragged, offsets
from iikae.smt.decoder import Beam, decode, in_threads
from iikae.smt.language_model import LanguageModel
from iikae.smt.options import UNKNOWN_WORDS, Options

ROUNDS = 10
_WARM_UP = 4  # Rounds whose lists are still too thin to count.
_LIST_SIZE = 100
_ORDERS = 4
_LEAST_SPREAD = 0.1
_MAX_STEP = 0.2  # Of all the weights together. The lists say little about weights far from those that made them.
_STEPS = np.array(sorted(range(-100, 101), key=abs)) / 100  # The shortest first, to win ties.
_WINDOWS = (0.06, 0.04, 0.03, 0.02, 0.015, 0.01)


class Tuned(NamedTuple):
    weights: Array
    bleu: float


class _Lists(NamedTuple):
    """Every translation seen so far, sentence by sentence."""

    features: Array  # A row for each feature.
    counts: Array  # A row of BLEU's counts for each translation.
    starts: Array


def bleu(counts: Array) -> Array:
    """From rows of matches by order, n-grams by order, and the reference's length."""
    matches, totals, reference = counts[..., :_ORDERS], counts[..., _ORDERS:-1], counts[..., -1]
    # Without a floor, a small tuning set with no 4-gram right would give every weight the same score.
    precision = np.log(np.maximum(matches, 0.1) / np.maximum(totals, 1)).mean(-1)
    return 100 * np.exp(precision + np.minimum(1 - reference / np.maximum(totals[..., 0], 1), 0))


def bleu_counts(translations: Ragged, reference: Array) -> Array:
    counts = np.zeros((len(translations.starts) - 1, 2 * _ORDERS + 1), np.int32)
    _count_matches(translations.values, translations.starts, reference, counts)
    counts[:, _ORDERS:-1] = np.maximum(translations.lengths[:, None] - np.arange(_ORDERS), 0)
    counts[:, -1] = len(reference)
    return counts


def tune(
    model: LanguageModel,
    sentences: Sequence[tuple[Options, Array]],
    weights: Array,
    beam: Beam,
    seed: int = 0,
    workers: int | None = None,
    report: Callable[[str], object] = lambda message: None,
) -> Tuned:
    """Decode each sentence's options, score them against its reference, optimise, and repeat.

    The result is the mean of the later rounds' weights. The best round is partly luck, and varies more between runs.
    """
    random = np.random.default_rng(seed)
    weights = _normalised(weights)
    seen = [np.empty((0, len(weights) + 2 * _ORDERS + 1), np.float32)] * len(sentences)
    fingerprint = random.normal(size=seen[0].shape[1])

    def grow_list(number: int) -> Array:
        options, reference = sentences[number]
        found = decode(model, options, weights, beam, _LIST_SIZE)
        counts = bleu_counts(found.words(options), reference)
        rows = np.vstack([seen[number], np.hstack([found.features, counts], dtype=np.float32)])
        seen[number] = rows[np.unique((rows @ fingerprint).round(6), return_index=True)[1]]
        return counts[0]

    def decoded_bleu() -> float:
        return float(bleu(np.sum(in_threads(grow_list, range(len(sentences)), workers), 0)))

    found = []
    for round in range(1, ROUNDS + 1):
        report(f"tuning, round {round} of {ROUNDS}: BLEU {decoded_bleu():.2f}")
        rows = np.vstack(seen)
        features, counts = rows[:, : len(weights)].T.copy(), rows[:, len(weights) :].astype(np.int32)
        weights = _optimise(_Lists(features, counts, offsets([len(each) for each in seen])), weights, random)
        found.append(weights)
    weights = _normalised(np.mean(found[_WARM_UP:], 0))
    return Tuned(weights, decoded_bleu())


def _optimise(lists: _Lists, weights: Array, random: np.random.Generator) -> Array:
    """For each window, a line search along each feature, and along as many random mixtures of two."""
    free = np.delete(np.arange(len(weights)), UNKNOWN_WORDS)
    # A step should mean as much for a feature that varies by tenths as for one that varies by tens.
    spreads = np.maximum([_spread(row, lists.starts) for row in lists.features], _LEAST_SPREAD)
    weights = weights.copy()
    for window in _WINDOWS:
        units = (np.abs(weights[free]) @ spreads[free] / spreads).astype(np.float32)
        scores = np.einsum("f,ft->t", weights.astype(np.float32), lists.features)
        for first, second in zip(random.permutation(free), random.permutation(free), strict=True):
            for share in (0.0, random.normal() * units[second]):
                slopes = units[first] * lists.features[first] + np.float32(share) * lists.features[second]
                step = _best_step(*bleu_along(scores, slopes, lists.counts, lists.starts), window)
                weights[first] += step * units[first]
                weights[second] += step * share
                scores += np.float32(step) * slopes
        weights = _normalised(weights)
    return weights


def _spread(values: Array, starts: Array) -> float:
    """The standard deviation within a sentence's list."""
    sizes = np.diff(starts)
    return float(np.std(values - (np.add.reduceat(values, starts[:-1]) / sizes).repeat(sizes)))


def bleu_along(scores: Array, slopes: Array, counts: Array, starts: Array) -> tuple[Array, Array]:
    """The exact BLEU of choosing by `scores + step * slopes`: the steps where it changes, and its values between."""
    winners, steps = np.empty(len(scores), np.int64), np.empty(len(scores))
    size = _upper_envelopes(scores, slopes, starts, winners, steps)
    winners, steps = winners[:size], steps[:size]
    changes = np.flatnonzero(steps > -_MAX_STEP)
    changes = changes[steps[changes].argsort()]
    first = counts[winners[steps <= -_MAX_STEP]].sum(0)
    totals = np.vstack([first, counts[winners[changes]] - counts[winners[changes - 1]]]).cumsum(0)
    return np.concatenate([[-_MAX_STEP], steps[changes], [_MAX_STEP]]), bleu(totals)


def _best_step(edges: Array, values: Array, window: float) -> float:
    """The step with the best mean BLEU around it. A narrow peak is luck, and does not carry over."""
    area = np.append(0, (values * np.diff(edges)).cumsum())
    steps = _STEPS * (_MAX_STEP - window)
    around = np.interp(steps + window, edges, area) - np.interp(steps - window, edges, area)
    return float(steps[around.round(9).argmax()])


def _normalised(weights: Array) -> Array:
    """Scale changes no choice, except that of copying a word, whose weight therefore stays 1."""
    scaled = weights / (np.abs(weights).sum() - abs(weights[UNKNOWN_WORDS]))
    scaled[UNKNOWN_WORDS] = 1
    return scaled


@compiled
def _upper_envelopes(scores: Array, slopes: Array, starts: Array, winners: Array, steps: Array) -> int:
    """For each sentence, its best translation at the lowest step, then each that takes over, and from which step.

    Few ever win, so finding each next winner by a scan, among those that still can, beats sorting by slope.
    """
    size = 0
    alive = np.empty(len(scores), np.int64)
    for sentence in range(len(starts) - 1):
        winner = last = starts[sentence]
        lowest = highest = -np.inf
        for line in range(starts[sentence], starts[sentence + 1]):
            low, high = scores[line] - _MAX_STEP * slopes[line], scores[line] + _MAX_STEP * slopes[line]
            if low > lowest:
                winner, lowest = line, low
            if high > highest:
                last, highest = line, high
        winners[size], steps[size] = winner, -_MAX_STEP
        size += 1
        if slopes[last] <= slopes[winner]:
            continue
        # Any other winner must rise above the point where the first and the last cross.
        crossing = (scores[winner] - scores[last]) / np.float64(slopes[last] - slopes[winner])
        height = scores[winner] + crossing * slopes[winner]
        alive[0], count = last, 1
        for line in range(starts[sentence], starts[sentence + 1]):
            if scores[line] + crossing * slopes[line] > height and line != last:
                alive[count] = line
                count += 1
        while True:
            soonest, taker = _MAX_STEP, -1
            for place in range(count):
                rise = slopes[alive[place]] - slopes[winner]
                if rise > 0 and scores[winner] - scores[alive[place]] < soonest * rise:
                    soonest, taker = (scores[winner] - scores[alive[place]]) / np.float64(rise), alive[place]
            if taker < 0:
                break
            winner = taker
            winners[size], steps[size] = winner, max(soonest, steps[size - 1] + 1e-12)
            size += 1
    return size


@compiled
def _count_matches(words: Array, starts: Array, reference: Array, counts: Array) -> None:
    taken = np.zeros((len(reference), _ORDERS), np.int64)  # By which translation, from 1.
    for row in range(len(counts)):
        for start in range(starts[row], starts[row + 1]):
            matched = 0  # A bit for each order.
            for place in range(len(reference)):
                for order in range(min(_ORDERS, starts[row + 1] - start, len(reference) - place)):
                    if words[start + order] != reference[place + order]:
                        break
                    if taken[place, order] != row + 1 and not matched >> order & 1:
                        taken[place, order] = row + 1
                        matched |= 1 << order
                        counts[row, order] += 1
