"""Pairs the sentences of a stored text with those of its translation."""

from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from iikae.language import Language, Sentence, load_language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.language.joining import refers_back
from iikae.language.line import Span
from iikae.language.wordings import sentence_spans
from iikae.translator.engine import Task
from iikae.translator.flaws import length_of, misfits

_CLEARLY_BETTER = 0.5  # In the logarithms of the ratios of lengths.
_LONGEST_FORMULA = 2  # Words. A greeting or an "OK" leaves a pronoun nothing to refer to.
_ASKING = ("?", "？", "か。")


class Aligned(NamedTuple):
    translation: str
    leans: bool  # On the sentences before it, so that alone it might be translated otherwise.


@lru_cache(maxsize=8192)
def aligned(source: str, translation: str, language: Language, task: Task) -> dict[Span, Aligned]:
    """Each sentence's translation. Empty unless the two sides have as many sentences, which fit in that order."""
    target = load_language(task.target or "und")
    spans = sentence_spans(source, language)
    ours = [source[start:end] for start, end in spans]
    theirs = [translation[start:end] for start, end in sentence_spans(translation, target)]
    if len(ours) != len(theirs) or _is_reordered(ours, theirs):
        return {}
    pairs = {}
    for span, our, their in zip(spans, ours, theirs, strict=True):
        if misfits(our, their, task) or _differ_in_act(language.analyze(our), target, their):
            return {}
        before = source[: span[0]].rstrip()
        has_pronoun = refers_back(our, language.code) or refers_back(their, target.code)
        # After a question it is an answer: はい to 行かないんですか is "No".
        leans = before.endswith(_ASKING) and not our.endswith(_ASKING)
        pairs[span] = Aligned(their, leans or (has_pronoun and len(language.analyze(before).terms) > _LONGEST_FORMULA))
    return pairs


def _differ_in_act(our: Sentence, target: Language, translation: str) -> bool:
    if our.text.endswith(("?", "？")) and translation.endswith((".", "!")):
        return True
    theirs = target.analyze(translation).is_request if len(translation) <= MAX_SENTENCE_LENGTH else None
    return theirs is not None and our.is_request is not None and our.is_request != theirs


def _is_reordered(ours: list[str], theirs: list[str]) -> bool:
    """Whether the lengths of two neighbours would fit clearly better the other way round."""
    for (first, second), (one, other) in zip(pairwise(ours), pairwise(theirs), strict=True):
        our_ratio, their_ratio = log(length_of(first) / length_of(second)), log(length_of(one) / length_of(other))
        if abs(our_ratio + their_ratio) + _CLEARLY_BETTER < abs(our_ratio - their_ratio):
            return True
    return False
