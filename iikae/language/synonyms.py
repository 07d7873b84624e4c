"""Words and phrases that may stand for each other wherever they are."""

from collections.abc import Iterable

from iikae.language.line import Line

Phrase = tuple[str, ...]


def heads_of(groups: Iterable[Iterable[Phrase]]) -> dict[Phrase, Phrase]:
    """Each member with the one that stands for its group: the first given. Groups that share a member are one."""
    parents: dict[Phrase, Phrase] = {}
    order: dict[Phrase, int] = {}

    def head(member: Phrase) -> Phrase:
        order.setdefault(member, len(order))
        while parents.setdefault(member, member) != member:
            member = parents[member]
        return member

    for group in groups:
        heads = [head(member) for member in group if member]
        parents.update(dict.fromkeys(heads, min(heads, key=order.__getitem__, default=())))
    return {member: head(member) for member in order}


class Synonyms:
    def __init__(self, groups: Iterable[Iterable[Phrase]]) -> None:
        self.heads = heads_of(groups)
        self._longest = {member[0]: len(member) for member in sorted(self.heads, key=len)}

    def apply(self, line: Line) -> None:
        """From left to right, the longest member first."""
        symbols, longest = line.symbols, self._longest
        if longest.keys().isdisjoint(symbols):
            return
        start = 0
        while start < len(symbols):
            for end in range(min(start + longest.get(symbols[start], 0), len(symbols)), start, -1):
                member = tuple(symbols[start:end])
                if head := self.heads.get(member):
                    if head != member:
                        line.replace(start, end, head, "synonym")
                    start += len(head) - 1
                    break
            start += 1
