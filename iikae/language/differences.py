"""The ways in which a candidate can fail to say the same, worded once for every language."""

from collections import Counter
from collections.abc import Iterable

from iikae.language.sentence import Difference

# In the order in which they are worth reporting when several apply.
KINDS = {
    "content": "the content differs",
    "number": "a number, its unit or what it counts differs",
    "polarity": "one negates what the other affirms",
    "act": "one states, asks, requests or forbids where the other does not",
    "voice": "the voice differs",
    "tense": "the tense or aspect differs",
    "modality": "ability, wish, obligation, permission or certainty differs",
    "role": "the words play different roles",
    "order": "the words come in an order that may change the meaning",
    "construction": "the wording differs in a way that is not known to be safe",
}
_MOST_NAMED = 6


def differ(kind: str, original: str = "", candidate: str = "") -> Difference:
    """A difference of a kind in KINDS, naming what each side has in its place, where that is known."""
    if original and candidate:
        return Difference(kind, f"{KINDS[kind]}: the input has {original}, the candidate has {candidate}")
    if original:
        return Difference(kind, f"{KINDS[kind]}: the candidate lacks {original}")
    if candidate:
        return Difference(kind, f"{KINDS[kind]}: the candidate adds {candidate}")
    return Difference(kind, KINDS[kind])


def unshared(kind: str, original: Iterable[str], candidate: Iterable[str]) -> Difference | None:
    """The items that one side has more often than the other, or None if both have the same in any order."""
    ours, theirs = Counter(original), Counter(candidate)
    return None if ours == theirs else differ(kind, _named(ours - theirs), _named(theirs - ours))


def _named(items: Counter[str]) -> str:
    names = [f"“{item}”" for item in items]
    return ", ".join(names[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")
