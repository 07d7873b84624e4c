"""A plain form with its slots masked."""

from collections.abc import Sequence
from typing import NamedTuple

_MOST_PHRASES = 3


class Gap(NamedTuple):
    """The symbols of a plain form that a slot covers."""

    kind: str  # As in `Slot`.
    start: int
    end: int


def masked_forms(symbols: Sequence[str], gaps: Sequence[Gap], mask: str = "<{}>") -> list[list[str]]:
    """The forms whose keys are `Sentence.frames`: all but noun phrases masked, and then each noun phrase too."""
    values = [gap for gap in gaps if gap.kind != "phrase"]
    phrases = [gap for gap in gaps if gap.kind == "phrase"][:_MOST_PHRASES]
    choices = [values] if values else []
    for phrase in phrases:
        choices.append([phrase, *(gap for gap in values if gap.end <= phrase.start or gap.start >= phrase.end)])
    return [_masked(symbols, chosen, mask) for chosen in choices]


def _masked(symbols: Sequence[str], gaps: list[Gap], mask: str) -> list[str]:
    form = list(symbols)
    for kind, start, end in sorted(gaps, key=lambda gap: -gap.start):
        form[start:end] = [mask.format(kind)]
    return form
