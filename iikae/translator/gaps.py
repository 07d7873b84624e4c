"""The wordings that people use most and a store cannot answer: what to add to the corpus next."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from iikae.errors import UsageError
from iikae.parallel import batched
from iikae.retriever import Match, Retriever, Settings
from iikae.retriever.results import shown_score
from iikae.retriever.settings import MAX_TOP
from iikae.translator.memory import Memory, Recollection
from iikae.translator.pre_editor import PreEditor

_BATCH_SIZE = 500
_EXAMPLES = 5
_NEAREST_TRIED = 3  # The very nearest may have no translation.


class Nearest(NamedTuple):
    text: str
    translation: str | None
    score: float


@dataclass(frozen=True)
class Gap:
    text: str  # The most frequent wording of the group, tidied.
    count: int  # Of the whole group.
    examples: list[str]
    nearest: Nearest | None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "nearest": self.nearest and self.nearest._asdict()}


def gaps(texts: Iterable[str], editor: PreEditor, top: int = 50) -> list[Gap]:
    """The most frequent first. Sentences that say the same, or differ in numbers, times and names alone, are a group.

    The editor's engine, if it has one, is not asked.
    """
    if editor.retriever is None or not 1 <= top <= MAX_TOP:
        raise UsageError(f"gaps needs a store, and a top from 1 to {MAX_TOP}")
    retriever, target = editor.retriever, editor.task.target
    memory = Memory(retriever, editor.task)
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for batch in batched(texts, _BATCH_SIZE):
        found = memory.recall(batch)
        for text in batch:
            for piece, _ in found.units(text) if text in found.pieces.sentences else ():
                if _is_gap(piece, found, target):
                    groups[_group(piece, found)][found.pieces.tidied(piece)] += 1
    largest = sorted(groups.values(), key=Counter.total, reverse=True)[:top]
    wordings = [[wording for wording, _ in group.most_common(_EXAMPLES)] for group in largest]
    searcher = Retriever(retriever.store, Settings(search="open", filter="none"), retriever.tags, retriever.lang)
    results = searcher.retrieve_many([own[0] for own in wordings], _NEAREST_TRIED)
    return [
        Gap(own[0], group.total(), own, _nearest(result.matches, target))
        for group, own, result in zip(largest, wordings, results, strict=True)
    ]


def _is_gap(piece: str, found: Recollection, target: str | None) -> bool:
    """A store with no translations answers with substitutes."""
    answered = piece in found.translated or (target is None and piece in found.substitutes)
    return not answered and any(map(str.isalnum, piece)) and bool(found.pieces.sentences[piece].terms)


def _group(piece: str, found: Recollection) -> str:
    sentence = found.pieces.sentences[piece]
    # Where the store already has the wording and cannot adapt it, one more filling would not serve the others.
    if piece not in found.substitutes and sentence.frames and any(slot.kind != "phrase" for slot in sentence.slots):
        return sentence.frames[0]
    return sentence.meaning.key


def _nearest(matches: Iterable[Match], target: str | None) -> Nearest | None:
    pairs = []
    for match in matches:
        preference = match.preference(target)
        translation = preference.text or next((rival.text for rival in preference.rivals), None)
        pairs.append(Nearest(match.text, translation, shown_score(match.score)))
    return min(pairs, key=lambda pair: pair.translation is None, default=None)
