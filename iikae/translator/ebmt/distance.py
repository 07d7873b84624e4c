"""Word edit distance, with substitutions weighted by a thesaurus."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import CONTENT_MARK, Language, Word

# How far apart two content words are, from 0 to 1.
SYNONYMS = 0.1  # In one of the user's groups, or two numbers with one unit.
RELATED = 0.3  # In one of the dictionary's groups, which ignore sense.
UNRELATED = 0.7

_MOST_REMEMBERED = 1 << 15
_DIGIT = re.compile(r"\d")
_Path = tuple[float, tuple[tuple[int, int], ...]]


class Alignment(NamedTuple):
    distance: float
    substitutions: list[tuple[int, int]]  # Each is a position in the input, then one in the example.


class Thesaurus:
    """Stores keep only a sentence's terms, so each term is looked up by analysing it alone, once."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.word = lru_cache(maxsize=_MOST_REMEMBERED)(self._word)
        self._senses = lru_cache(maxsize=_MOST_REMEMBERED)(self._find_senses)
        self._groups: dict[str, set[int]] = {}
        for number, group in enumerate(language.lexicon.synonyms):
            for member in group:
                self._groups.setdefault("_".join(word.form for word in self._alone(member)), set()).add(number)

    def distance(self, new: str, old: str) -> float:
        ours, theirs = self.word(new), self.word(old)
        if counts_the_same(ours, theirs) or self._groups.get(ours.form, set()) & self._groups.get(theirs.form, set()):
            return SYNONYMS
        return RELATED if (senses := self._senses(new)) and senses & self._senses(old) else UNRELATED

    def _word(self, term: str) -> Word:
        form = term.removesuffix(CONTENT_MARK)
        surface = form.replace("_", " ")
        alone = self._alone(surface) if _DIGIT.search(form) else []
        return Word(surface, form, True, 0, number=alone[0].number if len(alone) == 1 else None)

    def _find_senses(self, term: str) -> frozenset[int]:
        alone = self._alone(self.word(term).surface)
        return frozenset(alone[0].senses if len(alone) == 1 else ())

    def _alone(self, text: str) -> list[Word]:
        try:
            return self._language.analyze(text).words
        except SentenceError:
            return []


def counts_the_same(new: Word, old: Word) -> bool:
    """Whether both are numbers, with the same unit or none."""
    if new.number is None or old.number is None:
        return False
    return new.form.replace(new.number, "#", 1) == old.form.replace(old.number, "#", 1)


def align(new: Sequence[str], old: Sequence[str], weigh: Callable[[str, str], float]) -> Alignment:
    """The distance is (insertions + deletions + 2 · the substituted words' distances) / the words of both."""
    total, shorter = len(new) + len(old), min(len(new), len(old))
    head = tail = 0
    while head < shorter and new[head] == old[head]:
        head += 1
    while head + tail < shorter and new[~tail] == old[~tail]:
        tail += 1
    new, old = new[head : len(new) - tail], old[head : len(old) - tail]
    # A word that both sentences have is worth a look-up only if they have the same words, in another order.
    ours, theirs = ({term for term in terms if term[-1] == CONTENT_MARK} for terms in (new, old))
    if ours != theirs:
        ours, theirs = ours - theirs or ours, theirs - ours or theirs
    row: list[_Path] = [(float(column), ()) for column in range(len(old) + 1)]
    for line, term in enumerate(new, head):
        above, row = row, [(row[0][0] + 1, ())]
        for column, other in enumerate(old):
            cost, path = above[column + 1] if above[column + 1][0] <= row[column][0] else row[column]
            best, (before, earlier) = (cost + 1, path), above[column]
            if term == other:
                best = best if best[0] < before else (before, earlier)
            elif term in ours and other in theirs and (cost := before + 2 * weigh(term, other)) < best[0]:
                best = (cost, (*earlier, (line, head + column)))
            row.append(best)
    return Alignment(round(row[-1][0] / (total or 1), 6), list(row[-1][1]))
