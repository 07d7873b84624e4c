"""Where two sentences differ, word by word."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, TypedDict

from rapidfuzz.distance import LCSseq

from iikae.language import CONTENT_MARK, Sentence

Op = Literal["equal", "replace", "delete", "insert"]  # Only the input has what is deleted.


class Change(TypedDict):
    """A stretch of both sentences."""

    op: Op
    input: str
    candidate: str


def word_diff(terms: Sequence[str], candidate_terms: Sequence[str]) -> list[Change]:
    """Over the words that the measures see, as their forms joined by spaces."""
    left, right = ([term.removesuffix(CONTENT_MARK) for term in side] for side in (terms, candidate_terms))
    return _changes(left, right, " ")


def text_diff(original: Sentence, candidate: Sentence) -> list[Change]:
    """Over the texts as written. The `input` parts join up to the input, and likewise the `candidate` parts."""
    return _changes(_pieces(original), _pieces(candidate), "")


def _changes(left: list[str], right: list[str], joiner: str) -> list[Change]:
    join = joiner.join
    changes: list[Change] = []
    left_done = right_done = 0
    for left_start, right_start, size in LCSseq.editops(left, right).as_matching_blocks():
        lost, added = join(left[left_done:left_start]), join(right[right_done:right_start])
        if lost or added:
            op: Op = "replace" if lost and added else "delete" if lost else "insert"
            changes.append({"op": op, "input": lost, "candidate": added})
        left_done, right_done = left_start + size, right_start + size
        if size:
            shared = join(left[left_start:left_done])
            changes.append({"op": "equal", "input": shared, "candidate": shared})
    return changes


def _pieces(sentence: Sentence) -> list[str]:
    """The text, cut at the edges of its words, so that fillers and punctuation show up too."""
    edges = {0, len(sentence.text)}
    for word in sentence.words:
        edges.update((word.start, word.start + len(word.surface)))
    return [sentence.text[start:end] for start, end in pairwise(sorted(edges))]
