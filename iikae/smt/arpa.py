"""Language models in the ARPA text format, which has base-10 logs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log

import numpy as np

from iikae.smt.arrays import Array, Vocabulary, find
from iikae.smt.language_model import RESERVED, WORD_BITS, Ngrams

_LN_10 = log(10)
_MISSING_UNKNOWN = -100.0  # As KenLM scores an unknown word when the file does not.
_SECTION = re.compile(r"\\(\d+)-grams:")


def arpa_lines(ngrams: Ngrams, words: Sequence[str]) -> Iterator[str]:
    orders = list(enumerate(pairwise(ngrams.order_starts.tolist()), 1))
    yield "\\data\\"
    yield from (f"ngram {order}={stop - start}" for order, (start, stop) in orders)
    texts, first = [""], 0
    for order, (start, stop) in orders:
        yield f"\n\\{order}-grams:"
        keys = ngrams.keys[start:stop].tolist()
        texts = [f"{texts[(key >> WORD_BITS) - first]} {words[key & (1 << WORD_BITS) - 1]}" for key in keys]
        first = start
        scores, backoffs = ((values[start:stop] / _LN_10).tolist() for values in (ngrams.scores, ngrams.backoffs))
        for text, score, backoff in zip(texts, scores, backoffs, strict=True):
            yield f"{score:.7g}\t{text[1:]}" + (f"\t{backoff:.7g}" if backoff else "")
    yield "\n\\end\\"


def read_arpa(lines: Iterable[str]) -> tuple[Ngrams, Vocabulary]:
    """Raises ValueError, saying why, for anything else."""
    sections = _sections(lines)
    unigrams = next(sections, None)
    if not unigrams:
        raise ValueError("it has no 1-grams; a binary model must be given as its ARPA text")
    vocabulary = Vocabulary([*RESERVED, *(fields[1] for fields in unigrams)])
    keys = np.arange(-1, len(vocabulary))
    values = np.zeros((len(keys), 2))
    values[:, 0] = _MISSING_UNKNOWN
    values[vocabulary.encode([fields[1] for fields in unigrams]) + 1] = _numbers(unigrams, 1)
    order_starts = [1, len(keys)]
    for order, rows in enumerate(sections, 2):
        numbers = _numbers(rows, order)
        words = vocabulary.encode([word for fields in rows for word in fields[1 : order + 1]]).reshape(-1, order)
        contexts = np.zeros(len(rows), np.int64)
        for column in words.T[:-1]:
            contexts = find(keys, contexts << WORD_BITS | column)
        if (words < 0).any() or (contexts < 0).any():
            raise ValueError(f"a {order}-gram has words that the lower orders lack")
        added, first = np.unique(contexts << WORD_BITS | words[:, -1], return_index=True)
        keys, values = np.append(keys, added), np.vstack([values, numbers[first]])
        order_starts.append(len(keys))
    scores, backoffs = np.ascontiguousarray(values.clip(-999).T * _LN_10, np.float32)
    return Ngrams(keys, scores, backoffs, np.array(order_starts)), vocabulary


def _sections(lines: Iterable[str]) -> Iterator[list[list[str]]]:
    rows: list[list[str]] | None = None
    for line in map(str.strip, lines):
        if line == "\\end\\" or _SECTION.fullmatch(line):
            if rows is not None:
                yield rows
            if line == "\\end\\":
                return
            rows = []
        elif line and rows is not None:
            rows.append(line.replace("\t", " ").split(" "))
    if rows is not None:
        raise ValueError("it is cut short, with no \\end\\")


def _numbers(rows: list[list[str]], order: int) -> Array:
    if any(len(fields) - order not in (1, 2) for fields in rows):
        raise ValueError(f"a line among the {order}-grams has the wrong number of words")
    numbers = [(float(fields[0]), float(fields[-1]) if len(fields) > order + 1 else 0.0) for fields in rows]
    return np.array(numbers).reshape(-1, 2)
