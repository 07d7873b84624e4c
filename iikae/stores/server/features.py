"""A sentence as the sets of words and bigrams that the server adds up."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from iikae.entries import text_id
from iikae.language import CONTENT_MARK

USUAL_WEIGHT = 0.4  # The function weight of `length`; `plain_length` counts every word as 1.
NO_CONTENT = "(no content word)"

_LONGEST_TERM = 48  # The server cuts a query's words at 255 UTF-16 units, and a bigram holds two terms.


class Features(NamedTuple):
    """A sentence as sets. The second copy of `の` is `の#2`, so the size of an intersection is a clipped count."""

    content_words: list[str]  # Distinct, and without the mark.
    content_repeats: list[str]
    function_words: list[str]
    heavy_bigrams: list[str]
    light_bigrams: list[str]  # Of two function words.

    def lengths(self, function_weight: float) -> dict[str, float]:
        """The sentence's share of the denominator, for each of `Search.overlap`."""
        words = len(self.content_words) + len(self.content_repeats) + function_weight * len(self.function_words)
        bigrams = len(self.heavy_bigrams) + function_weight * len(self.light_bigrams)
        return {"both": (words * bigrams) ** 0.5, "words": words, "bigrams": bigrams}


def features_of(terms: Sequence[str]) -> Features:
    if terms and max(map(len, terms)) > _LONGEST_TERM:
        terms = [term[:24] + text_id(term) + term[-1] if len(term) > _LONGEST_TERM else term for term in terms]
    content = [term for term in terms if term[-1] == CONTENT_MARK]
    distinct = dict.fromkeys(content)
    heavy: list[str] = []
    light: list[str] = []
    for first, second in pairwise(terms):
        (heavy if first[-1] == CONTENT_MARK or second[-1] == CONTENT_MARK else light).append(f"{first}_{second}")
    return Features(
        [term[:-1] for term in distinct],
        [term for term in _numbered(content) if term not in distinct] if len(distinct) < len(content) else [],
        _numbered([term for term in terms if term[-1] != CONTENT_MARK]),
        _numbered(heavy),
        _numbered(light),
    )


def _numbered(items: list[str]) -> list[str]:
    if len(set(items)) == len(items):
        return items
    copies: dict[str, int] = {}
    numbered = []
    for item in items:
        copy = copies[item] = copies.get(item, 0) + 1
        numbered.append(f"{item}#{copy}" if copy > 1 else item)
    return numbered
