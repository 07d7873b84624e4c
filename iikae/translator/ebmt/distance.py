"""Word edit distance, with substitutions weighted by a thesaurus."""

from collections.abc import Sequence
from typing import NamedTuple

from iikae.language import Lexicon, Word

# How far apart two content words are, from 0 to 1.
SYNONYMS = 0.1  # In one of the user's groups, or two numbers with one unit.
RELATED = 0.3  # In one of the dictionary's groups, which ignore sense.
UNRELATED = 0.7


class Alignment(NamedTuple):
    distance: float
    substitutions: list[tuple[Word, Word]]  # Each is the input's word, then the example's.


class Thesaurus:
    def __init__(self, lexicon: Lexicon) -> None:
        self._groups: dict[str, set[int]] = {}
        for number, group in enumerate(lexicon.synonyms):
            for member in group:
                self._groups.setdefault(member.casefold(), set()).add(number)

    def distance(self, new: Word, old: Word) -> float:
        if counts_the_same(new, old) or (self._groups and self._own_groups(new) & self._own_groups(old)):
            return SYNONYMS
        return UNRELATED if set(new.senses).isdisjoint(old.senses) else RELATED

    def _own_groups(self, word: Word) -> set[int]:
        return {group for name in (word.form, word.surface) for group in self._groups.get(name.casefold(), ())}


def counts_the_same(new: Word, old: Word) -> bool:
    """Whether both are numbers, with the same unit or none."""
    if new.number is None or old.number is None:
        return False
    return new.form.replace(new.number, "#", 1) == old.form.replace(old.number, "#", 1)


def align(new: Sequence[Word], old: Sequence[Word], thesaurus: Thesaurus) -> Alignment:
    """The distance is (insertions + deletions + 2 · the substituted words' distances) / the words of both."""
    total, shorter = len(new) + len(old), min(len(new), len(old))
    head = next((at for at in range(shorter) if new[at].form != old[at].form), shorter)
    tail = next((at for at in range(shorter - head) if new[~at].form != old[~at].form), shorter - head)
    new, old = new[head : len(new) - tail], old[head : len(old) - tail]
    Path = tuple[float, tuple[tuple[Word, Word], ...]]
    row: list[Path] = [(float(column), ()) for column in range(len(old) + 1)]
    for ours in new:
        above, row = row, [(row[0][0] + 1, ())]
        for column, theirs in enumerate(old):
            cost, path = above[column + 1] if above[column + 1][0] <= row[column][0] else row[column]
            best, (before, earlier) = (cost + 1, path), above[column]
            if ours.form == theirs.form:
                best = best if best[0] < before else (before, earlier)
            elif ours.content and theirs.content and (cost := before + 2 * thesaurus.distance(ours, theirs)) < best[0]:
                best = (cost, (*earlier, (ours, theirs)))
            row.append(best)
    return Alignment(round(row[-1][0] / (total or 1), 6), list(row[-1][1]))
