"""Where two texts differ, word by word."""

from itertools import pairwise
from typing import NamedTuple

from iikae.language import Sentence


class Change(NamedTuple):
    """A stretch of both texts. The `input` parts of a diff join up to the input, and likewise the `candidate` parts."""

    op: str  # "equal", "replace", "delete" (only the input has it) or "insert".
    input: str
    candidate: str


def word_diff(original: Sentence, candidate: Sentence) -> list[Change]:
    from rapidfuzz.distance import Levenshtein

    left, right = _pieces(original), _pieces(candidate)
    return [
        Change(op, "".join(left[left_start:left_end]), "".join(right[right_start:right_end]))
        for op, left_start, left_end, right_start, right_end in Levenshtein.opcodes(left, right).as_list()
    ]


def _pieces(sentence: Sentence) -> list[str]:
    """The text, cut at the edges of its words, so that fillers and punctuation show up too."""
    edges = {0, len(sentence.text)}
    for word in sentence.words:
        edges.update((word.start, word.start + len(word.surface)))
    return [sentence.text[start:end] for start, end in pairwise(sorted(edges))]
