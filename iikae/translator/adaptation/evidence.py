"""What the stored pairs show of how a word or phrase is translated. Nothing is trained; it is read when needed."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from iikae.entries import Entry
from iikae.errors import SentenceError
from iikae.language import CONTENT_MARK, Word
from iikae.language.codes import covers
from iikae.language.grammar import Grammar, grammar_of, grammar_shown_by
from iikae.retriever.rerank import search_for, top_matches
from iikae.retriever.settings import Settings
from iikae.stores.base import Snapshot
from iikae.translator.engine import Task

Terms = tuple[str, ...]

_PAIRS_READ = 24
_TRANSLATIONS_READ = 2  # Of one sentence, so that it cannot outvote the others.
_MOST_KEPT = 2000
_SHARED_WORDS = Settings(measure="set", search="open", filter="none")
_LONGEST_RENDERING = 4


class Pair:
    """A stored sentence and one of its translations."""

    def __init__(self, text: str, terms: Terms, translation: str, target: Grammar) -> None:
        self.text, self.terms, self.translation, self.target = text, terms, translation, target

    @cached_property
    def words(self) -> list[Word]:
        """Those of the translation."""
        try:
            return self.target.words(self.translation)
        except SentenceError:
            return []

    @cached_property
    def content(self) -> set[str]:
        return {word.form for word in self.words if word.content}

    def places(self, forms: Terms) -> list[int]:
        return places(tuple(word.form for word in self.words), forms)


class Phrase(NamedTuple):
    terms: Terms
    text: str


class Rendering(NamedTuple):
    forms: Terms
    pairs: list[Pair]  # Those that have it.


class Evidence:
    """For each set of terms, the shortest pairs whose sentence has them all, in one version of a corpus."""

    def __init__(self, snapshot: Snapshot, task: Task) -> None:
        self._version, self._task = snapshot.version, task
        self._is_spaced = bool(snapshot.language.joiner)
        self._pairs: dict[Terms, list[Pair]] = {}
        self._renderings: dict[tuple[Phrase, float], Rendering | None] = {}

    def holds_for(self, snapshot: Snapshot) -> bool:
        return self._version is not None and self._version == snapshot.version and len(self._pairs) < _MOST_KEPT

    def __getitem__(self, terms: Terms) -> list[Pair]:
        return self._pairs[terms]

    def with_phrase(self, phrase: Phrase) -> list[Pair]:
        found = [pair for pair in self._pairs[phrase.terms] if places(pair.terms, phrase.terms)]
        # Where there are spaces, a term may hide a plural that the text shows.
        return [pair for pair in found if copies_of(phrase.text, pair.text)] if self._is_spaced else found

    def rendering(self, phrase: Phrase, least_share: float) -> Rendering | None:
        if (key := (phrase, least_share)) not in self._renderings:
            self._renderings[key] = _rendering_in(self.with_phrase(phrase), phrase.terms, least_share)
        return self._renderings[key]

    def read(self, snapshot: Snapshot, wanted: Iterable[Terms]) -> None:
        queries = [terms for terms in dict.fromkeys(wanted) if terms not in self._pairs]
        if not queries:
            return
        found = top_matches(snapshot, queries, search_for(_SHARED_WORDS, self._task.tags), _SHARED_WORDS, _PAIRS_READ)
        terms_of = {candidate.text: tuple(candidate.terms.split()) for matches in found for _, candidate in matches}
        holding = [
            [candidate.text for _, candidate in matches if set(terms).issubset(terms_of[candidate.text])]
            for terms, matches in zip(queries, found, strict=True)
        ]
        entries = snapshot.entries_of(list({text for texts in holding for text in texts}), self._task.tags)
        pairs = {text: self._pairs_of(text, terms_of[text], own) for text, own in entries.items()}
        for terms, texts in zip(queries, holding, strict=True):
            self._pairs[terms] = [pair for text in texts for pair in pairs.get(text, ())]

    def _pairs_of(self, text: str, terms: Terms, entries: list[tuple[str, Entry]]) -> list[Pair]:
        target = self._task.target
        stored = [translation for _, entry in entries for translation in entry.translations]
        texts = dict.fromkeys(own for own, code in stored if covers(code or "", target or ""))
        return [
            Pair(text, terms, own, grammar_of(target) if target else grammar_shown_by(own))
            for own in islice(texts, _TRANSLATIONS_READ)
        ]


def _rendering_in(pairs: list[Pair], terms: Terms, least_share: float) -> Rendering | None:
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


def copies_of(words: str, text: str) -> list[tuple[int, int]]:
    """Where the text has these very words, in any letter case."""
    if words.lower() not in text.lower():
        return []
    pattern = rf"(?<![\dA-Za-zÀ-ɏ]){re.escape(words)}(?![\dA-Za-zÀ-ɏ]|['’]\w)"
    return [found.span() for found in re.finditer(pattern, text, re.IGNORECASE)]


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
