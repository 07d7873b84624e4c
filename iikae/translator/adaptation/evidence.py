"""What the stored pairs show of how a word or phrase is translated. Nothing is trained; it is read when needed."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import CONTENT_MARK, Word
from iikae.language.codes import covers
from iikae.language.grammar import Grammar
from iikae.retriever.rerank import search_for, top_matches
from iikae.retriever.settings import Settings
from iikae.stores.base import Snapshot
from iikae.translator.engine import Task

Terms = tuple[str, ...]

PAIRS_READ = 24
_SHARED_WORDS = Settings(measure="set", search="open", filter="none")
_LONGEST_RENDERING = 4


class Pair:
    """A stored sentence and one of its translations."""

    def __init__(self, text: str, terms: Terms, translation: str, target: Grammar) -> None:
        self.text, self.terms, self.translation, self._target = text, terms, translation, target

    @cached_property
    def words(self) -> list[Word]:
        """Those of the translation."""
        try:
            return self._target.words(self.translation)
        except SentenceError:
            return []

    @cached_property
    def content(self) -> set[str]:
        return {word.form for word in self.words if word.content}

    def places(self, forms: Terms) -> list[int]:
        return places(tuple(word.form for word in self.words), forms)


class Rendering(NamedTuple):
    forms: Terms
    pairs: list[Pair]  # Those that have it.


def read_pairs(snapshot: Snapshot, task: Task, target: Grammar, wanted: Iterable[Terms]) -> dict[Terms, list[Pair]]:
    """For each set of terms, the shortest pairs whose sentence has them all."""
    queries = list(dict.fromkeys(wanted))
    if not queries:
        return {}
    found = top_matches(snapshot, queries, search_for(_SHARED_WORDS, task.tags), _SHARED_WORDS, PAIRS_READ)
    holding = [
        {candidate.text: own for _, candidate in matches if set(terms) <= set(own := tuple(candidate.terms.split()))}
        for terms, matches in zip(queries, found, strict=True)
    ]
    texts = {text: terms for own in holding for text, terms in own.items()}
    pairs = {}
    for text, entries in snapshot.entries_of(list(texts), task.tags).items():
        stored = [translation for _, entry in entries for translation in entry.translations]
        translations = list(dict.fromkeys(own for own, code in stored if covers(code or "", task.target or "")))
        pairs[text] = [Pair(text, texts[text], translation, target) for translation in translations[:2]]
    return {
        terms: [pair for text in own for pair in pairs.get(text, ())]
        for terms, own in zip(queries, holding, strict=True)
    }


def rendering_in(pairs: list[Pair], terms: Terms, least_share: float) -> Rendering | None:
    """The words that this share of the translations have, if no other word of the sentences could account for them."""
    counts = Counter(form for pair in pairs for form in pair.content)
    if not counts:
        return None
    leader, most = max(counts.items(), key=lambda item: (item[1], item[0]))
    holding = [pair for pair in pairs if leader in pair.content]
    forms = _with_neighbours(leader, holding)
    holding = [pair for pair in holding if pair.places(forms)]
    if len(holding) < least_share * len(pairs):
        return None
    # A pair that is the phrase alone leaves no doubt.
    if any(_content(pair.terms) == _content(terms) and pair.content <= set(forms) for pair in holding):
        return Rendering(forms, holding)
    has_rival = any(count > 0.6 * most for form, count in counts.items() if form not in forms)
    companions = Counter(term for pair in holding for term in _content(pair.terms) - set(terms))
    is_confounded = any(count > 0.75 * len(holding) for count in companions.values())
    return None if has_rival or is_confounded or len({pair.text for pair in holding}) < 2 else Rendering(forms, holding)


def places(sequence: Terms, part: Terms) -> list[int]:
    return [at for at, first in enumerate(sequence) if first == part[0] and sequence[at : at + len(part)] == part]


def _content(terms: Terms) -> set[str]:
    return {term for term in terms if term[-1] == CONTENT_MARK}


def _with_neighbours(leader: str, pairs: list[Pair]) -> Terms:
    """The leader with the words that mostly stand next to it, as "police" does to "station"."""
    forms: Terms = (leader,)
    while len(forms) < _LONGEST_RENDERING:
        longer = Counter(
            tuple(word.form for word in words)
            for pair in pairs
            for at in pair.places(forms)[:1]
            for first in (at - 1, at)
            if first >= 0 and len(words := pair.words[first : first + len(forms) + 1]) > len(forms)
            if all(word.content for word in words)
        )
        if not longer or longer.most_common(1)[0][1] <= len(pairs) / 2:
            break
        forms = longer.most_common(1)[0][0]
    return forms
