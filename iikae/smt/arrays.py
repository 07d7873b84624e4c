"""Word sequences as flat arrays, which is all that compiled code and model files can hold."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numba.extending import register_jitable

from iikae.compiling import compiled

Array = Any  # NumPy's own types say nothing useful about single elements.
Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """A helper of compiled code that allocates nothing, and so can skip counting references to its arrays."""
    return register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function)


class Ragged(NamedTuple):
    """Rows of unequal length, end to end."""

    values: Array
    starts: Array  # One more than there are rows.

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), offsets([len(row) for row in rows]))

    @classmethod
    def cut(cls, values: Array, starts: Array, lengths: Array) -> Self:
        return cls(values[ranges(starts, lengths)], offsets(lengths))

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(self.lengths)

    def row(self, number: int) -> Array:
        return self.values[self.starts[number] : self.starts[number + 1]]

    def take(self, rows: Array) -> Self:
        starts = self.starts[rows]
        return self.cut(self.values, starts, self.starts[rows + 1] - starts)


class Vocabulary:
    """Numbers words from 0 in order of first appearance."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = list(dict.fromkeys(words))
        self.ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def add(self, word: str) -> int:
        if word not in self.ids:
            self.ids[word] = len(self.words)
            self.words.append(word)
        return self.ids[word]

    def encode(self, words: Sequence[str], unknown: int = -1) -> Array:
        return np.array([self.ids.get(word, unknown) for word in words], np.int32)

    def encode_all(self, sentences: Sequence[Sequence[str]]) -> Ragged:
        ids = np.fromiter(map(self.ids.__getitem__, chain.from_iterable(sentences)), np.int32)
        return Ragged(ids, offsets([len(sentence) for sentence in sentences]))


def offsets(lengths: Array) -> Array:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each, end to end."""
    bounds = offsets(lengths)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)


def run_starts(*columns: Array) -> Array:
    """Where each run of equal rows begins, and last the number of rows."""
    changes = np.ones(len(columns[0]) + 1, np.bool_)
    changes[1:-1] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(changes)


def find(keys: Array, wanted: Array) -> Array:
    """The place of each wanted key among sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


@inlined
def mix(key: Any, value: Any) -> Any:
    """Fold a value into a 64-bit hash."""
    mixed = (np.uint64(key) + np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed ^ mixed >> np.uint64(29))


def span_keys(words: Array, starts: Array, lengths: Array) -> Array:
    """A 64-bit name for each span's words. Among ten million phrases, the odds of any clash are 3 in a million."""
    keys = np.zeros(len(starts), np.int64)
    _hash_spans(words, starts.astype(np.int64, copy=False), lengths.astype(np.int64, copy=False), keys)
    return keys


@compiled
def _hash_spans(words: Array, starts: Array, lengths: Array, keys: Array) -> None:
    for span in range(len(starts)):
        for place in range(starts[span], starts[span] + lengths[span]):
            keys[span] = mix(keys[span], words[place])
