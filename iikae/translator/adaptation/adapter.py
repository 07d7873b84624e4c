"""Finds each changed slot in a stored translation, and writes the input's in its place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import Language, Sentence, Slot, Word
from iikae.language.grammar import grammar_of, grammar_shown_by
from iikae.language.grammar.base import Patch, end_of, patched
from iikae.language.placeholders import PLACEHOLDER
from iikae.stores.base import Snapshot, Store
from iikae.translator.adaptation.evidence import Evidence, Pair
from iikae.translator.adaptation.nouns import copied, copy_of, new_rendering, suits, translated
from iikae.translator.adaptation.swaps import Swap, swap_of
from iikae.translator.adaptation.values import Values, only
from iikae.translator.engine import Task


class Adaptation(NamedTuple):
    stored: str
    translation: str
    changes: Sequence[tuple[Slot, Slot]]  # Each is the input's slot, then the stored sentence's.


@dataclass
class _Draft:
    example: Pair
    said: list[Word]  # The stored sentence's words that stay, and the units of its numbers.
    patches: list[Patch] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)  # The changes that wait for evidence from the store.

    def settle(self, swap: Swap, patches: list[Patch]) -> None:
        self.swaps.remove(swap)
        self.patches += patches

    def finished(self) -> str | None:
        return None if self.swaps or self._says_more() else patched(self.example.translation, self.patches)

    def _says_more(self) -> bool:
        """Whether the translator drew on the conversation, as with "For two people" for "Two"."""
        changed = {at for start, end, _ in self.patches for at in range(start, end)}
        kept = [word for word in self.example.words if word.start not in changed]
        said, written = (sum(word.content for word in words) for words in (self.said, kept))
        return bool(kept and not self.said) or written > said + (said + 1) // 2


class Adapter:
    """Sees only the entries within the task's tags. Cheap to make, and safe to share between threads."""

    def __init__(self, store: Store, task: Task) -> None:
        self._store, self._task = store, task
        self._evidence: Evidence | None = None

    def adapt(self, requests: Sequence[Adaptation]) -> list[str | None]:
        """Each stored translation with the changes carried over, or None unless that is certain."""
        if not requests:
            return []
        with self._store.read(self._task.source) as snapshot:
            drafts = [self._draft(request, snapshot.language) for request in requests]
            if waiting := [(draft, swap) for draft in drafts if draft for swap in draft.swaps]:
                evidence = self._evidence
                if evidence is None or not evidence.holds_for(snapshot):
                    evidence = self._evidence = Evidence(snapshot, self._task)
                _swap_nouns(waiting, evidence, snapshot)
        return [draft.finished() if draft else None for draft in drafts]

    def _draft(self, request: Adaptation, language: Language) -> _Draft | None:
        """With every change made that needs no evidence."""
        target = grammar_of(self._task.target) if self._task.target else grammar_shown_by(request.translation)
        try:
            stored = language.analyze(request.stored)
            example = Pair(stored.text, tuple(stored.terms), request.translation, target)
            source = grammar_of(language.code)
            if source.knows_nouns and target.names_a_third_person(example.words) > source.names_a_third_person(
                stored.words
            ):
                return None  # The translator knew from the conversation who was meant.
            draft = _Draft(example, [word for word in stored.words if _stays(word, request.changes)])
            for new, old in (_widened(*change, stored) for change in request.changes):
                if patches := _patches(stored, example, new, old, language):
                    draft.patches += patches
                elif _may_swap(old, example) and (swap := swap_of(example, stored, new, old, language)):
                    draft.swaps.append(swap)
                else:
                    return None
        except SentenceError:
            return None
        return draft


def _widened(new: Slot, old: Slot, stored: Sentence) -> tuple[Slot, Slot]:
    """Both slots with the rest of the word that the stored one ends in, such as a counter or さん."""
    end = max([old.end, *(end_of(word) for word in stored.words if word.start < old.end)])
    rest = stored.text[old.end : end]
    return new._replace(text=new.text + rest), old._replace(text=old.text + rest, end=end)


def _patches(stored: Sentence, example: Pair, new: Slot, old: Slot, language: Language) -> list[Patch] | None:
    if old.kind == "placeholder":
        found = only(found for found in PLACEHOLDER.finditer(example.translation) if found[0] == old.text)
        return [Patch(*found.span(), new.text)] if found and stored.text.count(old.text) == 1 else None
    values = Values(stored, example.translation, language, example.target)
    if old.kind == "time" and ":" in old.value + new.value:
        return values.clock(new, old)
    return values.words(new, old)


def _may_swap(old: Slot, example: Pair) -> bool:
    if example.target.knows_nouns:
        return old.kind in ("name", "phrase")
    return old.kind == "name" and copy_of(old.text, example.translation) is not None


def _swap_nouns(waiting: list[tuple[_Draft, Swap]], evidence: Evidence, snapshot: Snapshot) -> None:
    """In steps, so that a whole batch costs a few requests to the store, and most swaps end early."""
    heads = [swap.new.terms[-1:] for _, swap in waiting if swap.is_name]
    evidence.read(snapshot, [swap.new.terms for _, swap in waiting] + heads)
    hopeful = []
    for draft, swap in waiting:
        if patches := copied(swap, evidence):
            draft.settle(swap, patches)
        elif new := new_rendering(swap, evidence):
            hopeful.append((draft, swap, new))
    evidence.read(snapshot, [swap.old.terms for _, swap, _ in hopeful])
    placed = [(draft, swap, *found) for draft, swap, new in hopeful if (found := translated(swap, new, evidence))]
    evidence.read(snapshot, [terms for _, swap, _, _ in placed for terms in swap.company])
    for draft, swap, patches, old in placed:
        if suits(swap, old, evidence):
            draft.settle(swap, patches)


def _stays(word: Word, changes: Sequence[tuple[Slot, Slot]]) -> bool:
    slot = next((old for _, old in changes if old.start <= word.start < old.end), None)
    if slot is None:
        return True
    return word.form != word.number if slot.kind == "number" else slot.kind == "phrase" and not word.content
