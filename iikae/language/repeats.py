"""Where a speaker may have started again.

"The friend of the friend of the mayor" and "two two" repeat on purpose, so the language decides which of these are
noise. Both searches run from right to left, and the caller may drop each find before it asks for the next.
"""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

_LONGEST_PHRASE = 8
_BREAK_MARKS = "-‐–—…ー〜っッ"


class Restart(NamedTuple):
    start: int  # The first attempt is `start:stop`,
    stop: int
    resume: int  # and the speaker goes on from here, after any pauses.


def repeats(symbols: Sequence[str], pauses: Container[str]) -> Iterator[Restart]:
    """Phrases that are at once said again. Of those that one place repeats, the shortest comes first."""
    if len(set(symbols)) == len(symbols):
        return
    resume = len(symbols) - 1
    while resume > 0:
        size, first, stop = len(symbols), symbols[resume], _before_pauses(symbols, resume, pauses)
        earliest = max(stop - _LONGEST_PHRASE, 0)
        if first not in pauses and first in symbols[earliest:stop]:
            for start in range(stop - 1, earliest - 1, -1):
                if symbols[start] == first and symbols[start:stop] == symbols[resume : resume + stop - start]:
                    yield Restart(start, stop, resume)
                    if len(symbols) < size:
                        resume = start + 1
                        break
        resume -= 1


def fragments(spellings: Sequence[str], pauses: Container[str]) -> Iterator[Restart]:
    """Words that are the beginning of the next, as in "res- reservation". Give readings where spellings hide that."""
    for resume in range(len(spellings) - 1, 0, -1):
        if resume < len(spellings) and spellings[resume] not in pauses:
            stop = _before_pauses(spellings, resume, pauses)
            begun = spellings[stop - 1].rstrip(_BREAK_MARKS) if stop else ""
            if begun and spellings[resume].startswith(begun) and spellings[resume] != spellings[stop - 1]:
                yield Restart(stop - 1, stop, resume)


def _before_pauses(symbols: Sequence[str], place: int, pauses: Container[str]) -> int:
    while place and symbols[place - 1] in pauses:
        place -= 1
    return place
