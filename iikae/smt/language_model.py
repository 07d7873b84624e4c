"""A back-off n-gram model as an automaton that compiled code can query. Scores are natural logs."""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from iikae.compiling import compiled
from iikae.smt.arrays import Array, Ragged, find, inlined, mix

RESERVED = ("<unk>", "<s>", "</s>")  # The first words of every target vocabulary.
UNKNOWN, BEGIN, END = range(3)
WORD_BITS = 32

_SLOT = np.dtype([("key", np.int64), ("score", np.float32), ("state", np.int32)])


class Ngrams(NamedTuple):
    """N-gram 0 is the empty one, n-gram w + 1 is word w, and the rest follow by order."""

    keys: Array  # Ascending: the number of the n-gram without its last word << WORD_BITS | that word.
    scores: Array
    backoffs: Array
    order_starts: Array  # Where the n-grams of each order from 1 begin, and last how many there are.


class LanguageModel(NamedTuple):
    """A state is the longest end of the history that can still matter, so equal states have equal futures."""

    slots: Array  # An open hash table from (state, word) to a score and the next state.
    backoffs: Array
    shorter: Array  # The state that each state backs off to.
    unknown: Array  # The one score of <unk>.

    @classmethod
    def of(cls, ngrams: Ngrams) -> Self:
        keys, scores, backoffs, order_starts = ngrams
        contexts, words = keys >> WORD_BITS, keys & (1 << WORD_BITS) - 1
        matters = backoffs != 0
        matters[contexts[1:]] = True
        shorter, states = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int32)
        for start, stop in pairwise(order_starts):
            numbers = np.arange(start, stop)
            # A pruned model may lack an n-gram's suffix, and then a still shorter one stands in.
            pending = numbers[contexts[numbers] > 0]
            tried = contexts[pending]
            while len(pending):
                tried = shorter[tried]
                shorter[pending] = found = find(keys, tried << WORD_BITS | words[pending])
                pending, tried = pending[found < 0], tried[found < 0]
            states[numbers] = np.where(matters[numbers], numbers, states[shorter[numbers]])
        slots = np.zeros(1 << (len(keys) * 3 // 2).bit_length(), _SLOT)
        slots["key"] = -1
        _fill(slots, keys, scores, states)
        return cls(slots, backoffs, states[shorter], scores[1 + UNKNOWN, None].copy())

    def phrase_scores(self, phrases: Ragged) -> Array:
        """Each phrase's score with nothing before or after it."""
        scores = np.zeros(len(phrases.starts) - 1, np.float32)
        _score_phrases(self, phrases.values, phrases.starts, scores)
        return scores


@inlined
def advance(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """The word's score after the state, and the state after the word."""
    slots, last = model.slots, len(model.slots) - 1
    score = 0.0
    while True:
        key = np.int64(state) << WORD_BITS | word
        slot = mix(0, key) & last
        while slots[slot].key >= 0:
            if slots[slot].key == key:
                return score + slots[slot].score, np.int64(slots[slot].state)  # type: ignore[return-value]
            slot = slot + 1 & last
        if not state:  # A phrase table may have words that the model lacks.
            return score + model.unknown[0], 0
        score += model.backoffs[state]
        state = model.shorter[state]


@compiled
def _fill(slots: Array, keys: Array, scores: Array, states: Array) -> None:
    last = len(slots) - 1
    for number in range(1, len(keys)):
        slot = mix(0, keys[number]) & last
        while slots[slot].key >= 0:
            slot = slot + 1 & last
        slots[slot].key, slots[slot].score, slots[slot].state = keys[number], scores[number], states[number]


@compiled
def _score_phrases(model: LanguageModel, words: Array, starts: Array, scores: Array) -> None:
    for phrase in range(len(scores)):
        state = 0
        for place in range(starts[phrase], starts[phrase + 1]):
            score, state = advance(model, state, words[place])
            scores[phrase] += score
