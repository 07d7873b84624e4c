"""The translation that a store holds for a wording, whether as a whole entry or as one sentence of an entry."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from iikae.entries import Entry, Translation
from iikae.language.codes import covers
from iikae.preference import prefer
from iikae.retriever.recall import Finder
from iikae.stores.base import Located, Stored
from iikae.translator.alignment import Aligned, aligned
from iikae.translator.engine import Task
from iikae.translator.flaws import misfits


class Twin(NamedTuple):
    """A stored wording that says the same as an input."""

    place: Located
    terms: str  # Equal for wordings that differ only in spelling and marks.

    @classmethod
    def whole(cls, text: str, terms: str = "") -> "Twin":
        return cls(Located(text, 0, len(text)), terms)

    @property
    def text(self) -> str:
        return self.place.text[self.place.start : self.place.end]

    @property
    def is_whole(self) -> bool:
        return self.place.end - self.place.start == len(self.place.text)


class Choice(NamedTuple):
    source: str
    translation: str | None  # None where rivals of equal rank leave no choice.
    why: str
    alternatives: list[str]
    identical: bool


class Pairs:
    """Chooses among the translations of the stored texts that a batch meets, each of which is read once."""

    def __init__(self, finder: Finder, task: Task, context: str) -> None:
        self._finder, self._task, self._context = finder, task, context
        self._entries: dict[str, list[Stored]] = {}
        # A corpus of one language only offers wordings, and its entries need not be read.
        target = task.target
        self.may_translate = not target or any(covers(target, code) for code in finder.snapshot.target_languages())

    def load(self, places: Iterable[Located]) -> None:
        if self.may_translate and (new := list({place.text for place in places}.difference(self._entries))):
            self._entries |= self._finder.snapshot.entries_of(new, self._finder.tags, self._context)

    def any_translated(self, places: Iterable[Located]) -> bool:
        return any(entry.translations for place in places for _, entry in self._entries.get(place.text, ()))

    def choose(self, text: str, twins: Sequence[Twin]) -> Choice | None:
        """From loaded twins, which come best first. None if none has a plausible translation."""
        if not self.may_translate:
            return None
        if self._context and (choice := self._in_context(text, twins)):
            return choice
        places = {terms: place for place, terms in enumerate(dict.fromkeys([twin.terms for twin in twins]))}
        for _, group in groupby(sorted(twins, key=lambda twin: places[twin.terms]), lambda twin: twin.terms):
            alike, choice = list(group), None
            whole = [twin for twin in alike if twin.is_whole]
            # The nearer a twin is to the input, the more it counts. Those further off only break a tie.
            for circle in ([twin for twin in whole if twin.text == text], whole, alike):
                choice = self._preferred(text, self._pairs(circle)) or choice
                if choice and choice.translation:
                    return choice
            if choice:
                return choice
        return None

    def _in_context(self, text: str, twins: Sequence[Twin]) -> Choice | None:
        pairs = [pair for pair in self._pairs(twins) if pair[0].context == self._context]
        return self._preferred(text, [pair for pair in pairs if pair[0].text == text] or pairs)

    def _preferred(self, text: str, pairs: list[tuple[Entry, bool]]) -> Choice | None:
        if not pairs:
            return None
        translation, why, rivals = prefer([entry for entry, _ in pairs], self._task.target, self._context)
        if not rivals and translation is None:
            return None
        holders = [pair for pair in pairs if any(each.text == translation for each in pair[0].translations)] or pairs
        identical = any(entry.text == text and is_whole for entry, is_whole in holders)
        others = [rival.text for rival in rivals if rival.text != translation]
        return Choice(text if identical else holders[0][0].text, translation, why, others, identical)

    def _pairs(self, twins: Iterable[Twin]) -> list[tuple[Entry, bool]]:
        """Each twin as an entry of its own with one plausible translation, and whether it is stored whole."""
        found = [
            (twin, entry, code, self._translation(twin, entry, text))
            for twin in twins
            for _, entry in self._entries.get(twin.place.text, ())
            for text, code in entry.translations
            if code == self._task.target or (code and self._task.target and covers(code, self._task.target))
        ]
        # A sentence that leans on those before it serves only if it was translated alike after others too.
        settings = Counter(text for text, _ in {(own.translation, twin.place.text) for twin, _, _, own in found})
        return [
            (entry._replace(text=twin.text, translations=(Translation(text, code),)), twin.is_whole)
            for twin, entry, code, (text, leans) in found
            if _is_plausible(twin.text, text, self._task) and not (leans and settings[text] < 2)
        ]

    def _translation(self, twin: Twin, entry: Entry, whole: str) -> Aligned:
        if twin.is_whole:
            return Aligned(whole, leans=False)
        pairs = aligned(entry.text, whole, self._finder.language, self._task)
        return pairs.get((twin.place.start, twin.place.end), Aligned("", leans=False))


@lru_cache(maxsize=16384)
def _is_plausible(source: str, translation: str, task: Task) -> bool:
    """Real corpora hold misaligned pairs."""
    return bool(translation.strip()) and not misfits(source, translation, task)
