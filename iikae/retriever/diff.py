"""Where two sentences differ, word by word."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, TypedDict

from rapidfuzz.distance import Levenshtein

from iikae.language import CONTENT_MARK, Sentence


class Change(TypedDict):
    """A stretch of both sentences."""

    op: Literal["equal", "replace", "delete", "insert"]  # Only the input has what is deleted.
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
    return [
        {"op": op, "input": join(left[left_start:left_end]), "candidate": join(right[right_start:right_end])}  # type: ignore[typeddict-item]
        for op, left_start, left_end, right_start, right_end in Levenshtein.opcodes(left, right).as_list()
    ]


def _pieces(sentence: Sentence) -> list[str]:
    """The text, cut at the edges of its words, so that fillers and punctuation show up too."""
    edges = {0, len(sentence.text)}
    for word in sentence.words:
        edges.update((word.start, word.start + len(word.surface)))
    return [sentence.text[start:end] for start, end in pairwise(sorted(edges))]
