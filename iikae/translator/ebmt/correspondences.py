"""Learns how a word is translated from the shortest stored pairs that hold it, when it is first needed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import islice
from time import monotonic
from typing import NamedTuple, Self

from iikae.language import CONTENT_MARK
from iikae.retriever.rerank import search_for, top_matches
from iikae.retriever.settings import Settings
from iikae.stores.base import Snapshot
from iikae.translator.ebmt.english import English
from iikae.translator.ebmt.target import MODIFIED, Target, Text, Use
from iikae.translator.engine import Task
from iikae.translator.targets import primary, translations_into

SHARED_WORDS = Settings(measure="set", search="open", filter="none")

_PAIRS_PER_WORD = 10
_BACKGROUND_PAIRS = 300
_BACKGROUND_ENTRIES = 5000
_SAMPLE_SECONDS = 60
_MOST_WIDENING = 16
_LEAST_SHARE = 0.4  # Of a word's pairs, for a rendering to be written into a translation.
_FEW_PAIRS = 4  # Up to this many can share a word by chance.
_TOGETHER = 0.75  # Of a stem's occurrences, for its neighbour to be part of the same rendering.
_COMMON_SHARE = 0.05  # Of all translations, for a character to be a word of its own.
_LONGEST_RENDERING = 4
_MOST_REMEMBERED = 20_000


class _Pair(NamedTuple):
    terms: list[str]
    translation: str
    stems: list[str]


class Rendering:
    """One way in which a word is translated."""

    def __init__(self, stems: list[str], translations: list[str], share: float, target: Target) -> None:
        self.stems, self.reliable = stems, share >= _LEAST_SHARE
        self._translations, self._target = translations, target
        self._uses: list[Use] | None = None

    def places(self, stems: list[str]) -> list[int]:
        size, first = len(self.stems), self.stems[0]
        return [at for at, stem in enumerate(stems) if stem == first and stems[at : at + size] == self.stems]

    def is_part_of_more(self, text: Text, stems: list[str], at: int) -> bool:
        """Whether a neighbour here goes with it in other pairs too, as "station" may with "police"."""
        end = at + len(self.stems)
        before, after = stems[at - 1] if at else "", stems[end] if end < len(stems) else ""
        if not (before or after) or not self._target.has_spaces:
            return False
        others = [own for own in map(self._target.stems, self._translations) if own != stems]
        slot = self._target.slot(text, at, end)
        if after and sum(after in own for own in others) > (0 if slot != "open" else len(others) // 2):
            return True
        return bool(before) and sum(before in own for own in others) > (0 if slot == MODIFIED else len(others) // 2 + 1)

    @property
    def uses(self) -> list[Use]:
        if self._uses is None:
            size = len(self.stems)
            found = [
                (text.between(at, at + size), self._target.slot(text, at, at + size), text.opens_sentence(at))
                for text in map(Text, self._translations)
                for at in self.places(self._target.stems(text.text))
            ]
            is_name = any(wording[0].isupper() and not opens for wording, _, opens in found)
            self._uses = [
                Use(wording.lower() if opens and not is_name and wording[1:].islower() else wording, slot)
                for wording, slot, opens in found
            ]
        return self._uses


class Correspondences:
    """What one version of a corpus teaches about one target language, within one tag filter."""

    def __init__(self, snapshot: Snapshot, task: Task) -> None:
        self._task, self._made = task, monotonic()
        self._learned: dict[str, list[Rendering]] = {}
        translations, seen = [], 0
        # Entries come in the order of their hashes, so the first are a fair sample.
        for entry in islice(snapshot.scan(task.tags), _BACKGROUND_ENTRIES):
            seen += 1
            translations += translations_into(task.target, entry.translations)
            if len(translations) >= _BACKGROUND_PAIRS:
                break
        # Where few entries have a translation, a search must list more to find as many pairs.
        self.widening = max(1, min(round(seen / max(len(translations), 1)), _MOST_WIDENING))
        is_english = primary(task.target) == "en" if task.target else _looks_english(translations)
        self.target = English() if is_english else Target(task.target)
        self._sampled = set(translations)
        self._background = Counter(stem for text in self._sampled for stem in set(self.target.stems(text)))

    def for_unknown_version(self) -> Self | None:
        """With no word remembered. The sample is only statistics, so it may lag behind the corpus for a while."""
        if monotonic() - self._made > _SAMPLE_SECONDS or len(self._sampled) < _BACKGROUND_PAIRS // 2:
            return None
        blank = copy(self)
        blank._learned = {}
        return blank

    def renderings(self, snapshot: Snapshot, terms: Iterable[str]) -> dict[str, list[Rendering]]:
        """Each term's renderings, commonest first."""
        learned = self._learned
        if len(learned) > _MOST_REMEMBERED:
            learned = self._learned = {}
        wanted = set(terms)
        evidence = self._evidence(snapshot, [term for term in wanted if term not in learned])
        companions = {term: self._companions(term, pairs) for term, pairs in evidence.items()}
        others = self._evidence(snapshot, list({other for own in companions.values() for other in own}))
        for term, pairs in evidence.items():
            learned[term] = self._apart_from(pairs, [others[other] for other in companions[term]])
        return {term: learned[term] for term in wanted}

    def _evidence(self, snapshot: Snapshot, terms: list[str]) -> dict[str, list[_Pair]]:
        if not terms:
            return {}
        search, size = search_for(SHARED_WORDS, self._task.tags), _PAIRS_PER_WORD * self.widening
        found = top_matches(snapshot, [[term] for term in terms], search, SHARED_WORDS, size)
        entries = snapshot.entries_of([match.candidate.text for own in found for match in own], self._task.tags)
        return {
            term: [
                _Pair(candidate.terms.split(), translation, self.target.stems(translation))
                for _, candidate in matches
                for translation in translations_into(
                    self._task.target, [t for _, entry in entries.get(candidate.text, ()) for t in entry.translations]
                )
            ][:_PAIRS_PER_WORD]
            for term, matches in zip(terms, found, strict=True)
        }

    def _companions(self, term: str, pairs: Sequence[_Pair]) -> list[str]:
        """The words that are in so many of a rare word's pairs that their renderings could pass for its own."""
        if len(pairs) > _FEW_PAIRS:
            return []
        counts = Counter(other for pair in pairs for other in set(pair.terms) if other[-1] == CONTENT_MARK)
        return [
            other
            for other, count in counts.items()
            if other != term and count >= min(len(pairs), 2) and not self.target.closed_class(other[:-1])
        ]

    def _apart_from(self, pairs: list[_Pair], companions: list[list[_Pair]]) -> list[Rendering]:
        own = {pair.translation for pair in pairs}
        claimed: set[str] = set()
        for theirs in companions:
            elsewhere = [pair for pair in theirs if pair.translation not in own]
            counts = Counter(stem for pair in elsewhere for stem in set(pair.stems))
            claimed.update(stem for stem, count in counts.items() if count >= min(len(elsewhere), 2))
            if len(pairs) == 1 and not elsewhere:
                return []
        return self._learn(pairs, claimed)

    def _learn(self, pairs: list[_Pair], claimed: set[str]) -> list[Rendering]:
        """The pairs that one rendering explains are set aside, so that its collocates are not taken for others."""
        total, renderings = len(pairs), list[Rendering]()
        sampled = [pair for pair in pairs if pair.translation in self._sampled]
        own_part = Counter(stem for pair in sampled for stem in set(pair.stems))
        others = max(len(self._sampled) - len(sampled), 1)
        while pairs:
            counts = Counter([stem for pair in pairs for stem in set(pair.stems) if stem and stem not in claimed])
            scores = {
                stem: count / len(pairs) - (self._background[stem] - own_part[stem]) / others
                for stem, count in counts.items()
                if count >= min(total, 2)
            }
            if not scores:
                break
            leader = max(scores, key=lambda stem: (scores[stem], stem))
            holding = [pair for pair in pairs if leader in pair.stems]
            stems = _phrase(leader, holding, claimed)
            if any(score >= _TOGETHER * scores[leader] for stem, score in scores.items() if stem not in stems):
                break
            if not self.target.has_spaces and not self._is_whole(stems, holding, total):
                break
            translations = [pair.translation for pair in holding]
            renderings.append(Rendering(stems, translations, len(holding) / total, self.target))
            pairs = [pair for pair in pairs if leader not in pair.stems]
        return renderings

    def _is_whole(self, stems: list[str], pairs: list[_Pair], total: int) -> bool:
        """Where no spaces show the ends of a word, it must be seen often, and beside no rare character twice."""
        size = len(stems)
        places = [(own, at) for _, _, own in pairs for at in range(len(own)) if own[at : at + size] == stems]
        neighbours = Counter((-1, own[at - 1]) for own, at in places if at)
        neighbours.update((1, own[at + size]) for own, at in places if at + size < len(own))
        common = _COMMON_SHARE * len(self._sampled) + len(places)
        bound = any(stem and count > 1 and self._background[stem] < common for (_, stem), count in neighbours.items())
        return len(places) >= max(2, _LEAST_SHARE * total) and not bound


def _phrase(leader: str, pairs: Sequence[_Pair], claimed: set[str]) -> list[str]:
    """The leader with the neighbours that nearly always go with it, as "office" takes "post"."""
    places = [(pair.stems, pair.stems.index(leader)) for pair in pairs]
    stems = [leader]
    for step in (-1, 1):
        offset = step
        while len(stems) < _LONGEST_RENDERING:
            beside = [own[at + offset] if 0 <= at + offset < len(own) else "" for own, at in places]
            neighbour = max(beside, key=beside.count)
            if not neighbour or neighbour in claimed or beside.count(neighbour) < _TOGETHER * len(places):
                break
            stems.insert(0 if step < 0 else len(stems), neighbour)
            offset += step
    return stems


def _looks_english(translations: Sequence[str]) -> bool:
    """For translations whose language nobody named."""
    letters = [character for text in translations for character in text if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) <= len(letters) // 500
