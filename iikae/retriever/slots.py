"""Fills a stored wording with an input's own numbers, times, names and noun phrases."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from operator import attrgetter

from iikae.language import Language, Sentence, Slot
from iikae.language.joining import in_case_of

Change = tuple[Slot, Slot]  # The input's slot, and the stored wording's slot that it takes the place of.

_MOST_PHRASE_PAIRS = 4


def fill(
    sentence: Sentence, slots: Sequence[Slot], stored: Sentence, language: Language
) -> tuple[str, list[Change]] | None:
    """The stored wording with the input's `slots` in its own, if it then says the same as the input."""
    for changes in _pairings(slots, _slots_of(stored)):
        text = _spliced(stored.text, changes)
        if language.says_the_same(sentence, text):
            return text, changes
    return None


@lru_cache(maxsize=8192)
def _slots_of(stored: Sentence) -> list[Slot]:
    """Finding them takes a second reading of the sentence, with spans."""
    return stored.slots


def _pairings(ours: Sequence[Slot], theirs: Sequence[Slot]) -> Iterator[list[Change]]:
    """Ways to match the slots that differ: with no noun phrase changed, and then with one."""
    our_phrases, their_phrases = _own_phrases(ours, theirs), _own_phrases(theirs, ours)
    if changes := _paired(ours, theirs):
        yield changes
    for our, their in islice(product(our_phrases, their_phrases), _MOST_PHRASE_PAIRS):
        if (changes := _paired(_outside(ours, our), _outside(theirs, their))) is not None:
            yield sorted([(our, their), *changes], key=lambda change: change[1].start)


def _own_phrases(ours: Sequence[Slot], theirs: Sequence[Slot]) -> list[Slot]:
    shared = {slot.value for slot in theirs if slot.kind == "phrase"}
    return [slot for slot in ours if slot.kind == "phrase" and slot.value not in shared]


def _outside(slots: Sequence[Slot], phrase: Slot) -> list[Slot]:
    return [slot for slot in slots if slot.end <= phrase.start or slot.start >= phrase.end]


def _paired(ours: Sequence[Slot], theirs: Sequence[Slot]) -> list[Change] | None:
    """All but the phrases, kind by kind and in order, less those that agree. None if their kinds do not match."""
    our_side, their_side = (
        sorted((slot for slot in side if slot.kind != "phrase"), key=attrgetter("kind")) for side in (ours, theirs)
    )
    if [slot.kind for slot in our_side] != [slot.kind for slot in their_side]:
        return None
    changes = [(our, their) for our, their in zip(our_side, their_side, strict=True) if our.value != their.value]
    return sorted(changes, key=lambda change: change[1].start)


def _spliced(stored: str, changes: Sequence[Change]) -> str:
    stretches: list[str] = []
    done = 0
    for our, their in changes:
        words = our.text
        if our.kind != "name" and their.start == 0 and stored[0].isupper():
            words = words[0].upper() + words[1:]
        elif our.kind != "name" and our.start == 0:
            words = in_case_of(their.text, words)
        stretches += stored[done : their.start], words
        done = their.end
    return "".join([*stretches, stored[done:]])
