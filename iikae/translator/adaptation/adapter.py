"""Finds each changed slot in a stored translation, and writes the input's in its place."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import Language, Sentence, Slot, Word
from iikae.language.grammar import grammar_of
from iikae.language.grammar.base import Patch, Time, patched
from iikae.language.placeholders import PLACEHOLDER
from iikae.stores.base import Snapshot, Store
from iikae.translator.adaptation.amounts import Amounts, only
from iikae.translator.adaptation.evidence import Pair, Terms, read_pairs
from iikae.translator.adaptation.nouns import Nouns, Swap, copy_of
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

    def finished(self) -> str | None:
        return None if self.swaps or self._says_more() else patched(self.example.translation, self.patches)

    def _says_more(self) -> bool:
        """Whether the translator drew on the conversation, as with "For two people" for "Two"."""
        kept = [
            word for word in self.example.words if not any(start <= word.start < end for start, end, _ in self.patches)
        ]
        said, written = (sum(word.content for word in words) for words in (self.said, kept))
        return bool(kept and not self.said) or written > said + (said + 1) // 2


class Adapter:
    """Sees only the entries within the task's tags. Cheap to make, and safe to share between threads."""

    def __init__(self, store: Store, task: Task) -> None:
        self._store, self._task, self._target = store, task, grammar_of(task.target)

    def adapt(self, requests: Sequence[Adaptation]) -> list[str | None]:
        """Each stored translation with the changes carried over, or None unless that is certain."""
        if not requests:
            return []
        with self._store.read() as snapshot:
            language = snapshot.manifest.load_language(self._store.location)
            drafts = [self._draft(request, language) for request in requests]
            self._swap_nouns([draft for draft in drafts if draft and draft.swaps], snapshot, language)
        return [draft.finished() if draft else None for draft in drafts]

    def _draft(self, request: Adaptation, language: Language) -> _Draft | None:
        """With every change made that needs no evidence."""
        with suppress(SentenceError):
            stored = language.analyze(request.stored)
            example = Pair(stored.text, tuple(stored.terms), request.translation, self._target)
            draft = _Draft(example, [word for word in stored.words if _stays(word, request.changes)])
            for new, old in request.changes:
                if patches := self._patches(stored, request.translation, new, old, language):
                    draft.patches += patches
                elif self._may_swap(old, request.translation) and (
                    swap := Swap.of(example, stored, new, old, language)
                ):
                    draft.swaps.append(swap)
                else:
                    return None
            return draft
        return None

    def _patches(
        self, stored: Sentence, translation: str, new: Slot, old: Slot, language: Language
    ) -> list[Patch] | None:
        if old.kind == "placeholder":
            found = only(found for found in PLACEHOLDER.finditer(translation) if found[0] == old.text)
            return [Patch(*found.span(), new.text)] if found and stored.text.count(old.text) == 1 else None
        amounts = Amounts(language, self._target)
        if old.kind == "time" and (Time.of(old.value) or Time.of(new.value)):
            return amounts.clock(stored, translation, new, old)
        return amounts.words(stored, translation, new, old)

    def _may_swap(self, old: Slot, translation: str) -> bool:
        if self._target.knows_nouns:
            return old.kind in ("name", "phrase")
        return old.kind == "name" and copy_of(old.text, translation) is not None

    def _swap_nouns(self, drafts: list[_Draft], snapshot: Snapshot, language: Language) -> None:
        evidence: dict[Terms, list[Pair]] = {}

        def read(wanted: Iterable[Terms]) -> None:
            evidence.update(read_pairs(snapshot, self._task, self._target, (t for t in wanted if t not in evidence)))

        nouns = Nouns(language, self._target)
        read(terms for draft in drafts for swap in draft.swaps for terms in (swap.new, swap.old))
        translated = []
        for draft in drafts:
            for swap in draft.swaps.copy():
                if patches := nouns.copied(swap, evidence):
                    draft.patches += patches
                    draft.swaps.remove(swap)
                elif found := nouns.translated(swap, evidence):
                    translated.append((draft, swap, *found))
        read(terms for _, swap, _, _ in translated for term in swap.others for terms in ((term,), (*swap.new, term)))
        for draft, swap, patches, old in translated:
            if nouns.suits(swap, old, evidence):
                draft.patches += patches
                draft.swaps.remove(swap)


def _stays(word: Word, changes: Sequence[tuple[Slot, Slot]]) -> bool:
    slot = next((old for _, old in changes if old.start <= word.start < old.end), None)
    if slot is None:
        return True
    return word.form != word.number if slot.kind == "number" else slot.kind == "phrase" and not word.content
