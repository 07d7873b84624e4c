"""A sentence's translation options: the phrase pairs that fit each span, with their feature values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iikae.smt.arrays import Array, Ragged, find, offsets, ranges, span_keys
from iikae.smt.language_model import LanguageModel
from iikae.smt.phrases import PhraseTable

# A translation's features: those that depend on the order of its options, and from OWN on the sums of theirs.
# The phrase table's scores begin at TABLE, and the context features follow them.
LANGUAGE, DISTORTION, REORDERING, OWN = 0, 1, 2, 8
WORDS, PHRASES, UNKNOWN_WORDS, TABLE = range(OWN, OWN + 4)
FEATURE_NAMES = (
    "language model",
    "distortion",
    *(f"{turn} {side}" for side in ("before", "after") for turn in ("monotone", "swap", "discontinuous")),
    "word penalty",
    "phrase penalty",
    "unknown words",
)
UNKNOWN_PENALTY = -100.0


class Spans(NamedTuple):
    """The spans of a sentence that the table has, by start and then length."""

    starts: Array
    lengths: Array
    phrases: Array


class Candidates(NamedTuple):
    """The pairs to consider, span by span."""

    pairs: Array
    counts: Array  # For each span; never 0.


class Options(NamedTuple):
    """Nothing here depends on the weights, so tuning works it out once."""

    starts: Array
    lengths: Array
    targets: Ragged
    features: Array  # From OWN on.
    reordering: Array
    fluency: Array  # The language model's score for the target phrase alone.


def matching_spans(table: PhraseTable, words: Array, max_length: int) -> Spans:
    fits = np.arange(len(words))[:, None] + np.arange(max_length) < len(words)
    starts, lengths = fits.nonzero()
    phrases = find(table.source_keys, span_keys(words, starts, lengths + 1))
    known = phrases >= 0
    return Spans(starts[known], lengths[known] + 1, phrases[known])


def likeliest(table: PhraseTable, spans: Spans, limit: int) -> Candidates:
    firsts = table.pair_starts[spans.phrases]
    counts = np.minimum(table.pair_starts[spans.phrases + 1] - firsts, limit)
    return Candidates(ranges(firsts, counts), counts)


def gather(
    table: PhraseTable,
    model: LanguageModel,
    spans: Spans,
    candidates: Candidates,
    context: Sequence[Array],
    copies: Array,
) -> Options:
    """`context` has a value of each feature for each candidate. `copies` has each source word's target id.

    A word with no translation of its own may be copied, at a price that only necessity pays.
    """
    pairs, counts = candidates
    lacking = np.ones(len(copies), np.bool_)
    lacking[spans.starts[spans.lengths == 1]] = False
    unknown = np.flatnonzero(lacking)
    ones = np.ones(len(unknown), np.int64)

    phrases = table.targets.take(pairs)
    sizes = np.concatenate([phrases.lengths, ones])
    targets = Ragged(np.concatenate([phrases.values, copies[unknown]]), offsets(sizes))
    first_context = TABLE - OWN + table.scores.shape[1]
    features = np.zeros((len(sizes), first_context + len(context)), np.float32)
    features[:, WORDS - OWN], features[:, PHRASES - OWN] = -sizes, 1
    features[len(pairs) :, UNKNOWN_WORDS - OWN] = UNKNOWN_PENALTY
    features[: len(pairs), TABLE - OWN : first_context] = table.scores.take(pairs, 0)
    for column, values in enumerate(context, first_context):
        features[: len(pairs), column] = values
    reordering = np.zeros((len(sizes), OWN - REORDERING), np.float32)
    reordering[: len(pairs)] = table.reordering.take(pairs, 0)
    starts = np.concatenate([spans.starts.repeat(counts), unknown])
    lengths = np.concatenate([spans.lengths.repeat(counts), ones])
    return Options(starts, lengths, targets, features, reordering, model.phrase_scores(targets))
