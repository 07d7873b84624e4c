"""The best paths through a search's lattice, and their feature values."""

import numpy as np

from iikae.compiling import compiled
from iikae.smt.arrays import Array, mix
from iikae.smt.extraction import ORIENTATIONS
from iikae.smt.heap import drop_top, push
from iikae.smt.language_model import BEGIN, END, LanguageModel, advance
from iikae.smt.options import DISTORTION, LANGUAGE, OWN, REORDERING, Options
from iikae.smt.search import orientation

_TRIES_PER_PATH = 10  # Many derivations give the same words.


@compiled
def best_paths(lattice: Array, goal: int, words: Array, word_starts: Array, paths: Array, scores: Array) -> int:
    """Fills a row of `paths` with the options of each distinct translation, then -1s. Returns how many.

    A path is the tail of an earlier one, then a rival of that one's next hypothesis, then the best way back.
    """
    wanted, length = paths.shape
    tries = wanted * _TRIES_PER_PATH
    steps = np.empty((tries * length + 1, 2), np.int64)  # A hypothesis, and the step after it.
    priorities, items = np.empty(len(steps)), np.empty(len(steps), np.int64)
    keys = np.empty(wanted, np.int64)
    found, used, waiting = 0, 0, 0
    score, number, after = lattice[goal].score, goal, -1
    for _ in range(tries):
        while number:
            steps[used, 0], steps[used, 1] = number, after
            rival = lattice[number].rival
            if rival:
                waiting = push(priorities, items, waiting, score + lattice[rival].score - lattice[number].score, used)
            number, after = lattice[number].previous, used
            used += 1
        key, size = 0, 0
        while after >= 0:
            option = paths[found, size] = lattice[steps[after, 0]].option
            for place in range(word_starts[option], word_starts[option + 1]):
                key = mix(key, words[place])
            after, size = steps[after, 1], size + 1
        for place in range(size, length):
            paths[found, place] = -1
        keys[found], scores[found] = key, score
        earlier = 0
        while keys[earlier] != key:
            earlier += 1
        found += earlier == found
        if found == wanted or not waiting:
            break
        score, number, after = priorities[0], lattice[steps[items[0], 0]].rival, steps[items[0], 1]
        waiting = drop_top(priorities, items, waiting)
    return found


@compiled
def add_features(model: LanguageModel, options: Options, paths: Array, features: Array) -> None:
    """Scores each path afresh."""
    words, word_starts = options.targets
    for row in range(len(paths)):
        state, last, last_start, last_end = advance(model, 0, BEGIN)[1], -1, 0, 0
        for step in range(paths.shape[1]):
            option = paths[row, step]
            if option < 0:
                break
            start, end = options.starts[option], options.starts[option] + options.lengths[option]
            for place in range(word_starts[option], word_starts[option + 1]):
                score, state = advance(model, state, words[place])
                features[row, LANGUAGE] += score
            features[row, DISTORTION] -= abs(start - last_end)
            turn = orientation(last_start, last_end, start, end)
            features[row, REORDERING + turn] += options.reordering[option, turn]
            if last >= 0:
                features[row, REORDERING + ORIENTATIONS + turn] += options.reordering[last, ORIENTATIONS + turn]
            for column in range(options.features.shape[1]):
                features[row, OWN + column] += options.features[option, column]
            last, last_start, last_end = option, start, end
        features[row, LANGUAGE] += advance(model, state, END)[0]
