"""Finds each changed slot in a stored translation, and writes the input's in its place."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import Language, Sentence, Slot
from iikae.language.grammar import grammar_of
from iikae.language.grammar.base import Patch, Time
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
    translation: str
    patches: list[Patch] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)  # The changes that wait for evidence from the store.

    def finished(self) -> str | None:
        pieces, done = [], 0
        for start, end, text in sorted(set(self.patches)):
            if start < done:
                return None  # Two changes fall on the same words.
            pieces += [self.translation[done:start], text]
            done = end
        return None if self.swaps else "".join(pieces) + self.translation[done:]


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
        draft = _Draft(request.translation)
        with suppress(SentenceError):
            stored = language.analyze(request.stored)
            example = Pair(stored.text, tuple(stored.terms), request.translation, self._target)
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
