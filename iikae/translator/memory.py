"""The store's part of a translation: which pieces of an input it can translate, and what it offers for the rest."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from iikae.language import Sentence
from iikae.retriever import Retriever
from iikae.retriever.offers import MOST_FILLINGS, Offer, Offers, firsts
from iikae.retriever.pieces import Pieces
from iikae.retriever.recall import Finder
from iikae.retriever.retriever import on_one_corpus
from iikae.translator.adaptation import Adaptation, Adapter
from iikae.translator.engine import Task
from iikae.translator.results import Translated
from iikae.translator.stored import Choice, Pairs, Twin

_VOTERS = 32  # Stored texts that hold one piece, among whose translations the most frequent is found.
_TWINS_LISTED = 5  # Without the check of meaning: the matches among which spellings of the best are sought.
_ADAPTED_CONFIDENCE = 0.9  # Below a translation that someone wrote.


class Recollection:
    """What the store holds for one batch of inputs with one context, piece by piece."""

    def __init__(self, pieces: Pieces, target: str | None) -> None:
        self.pieces, self.target = pieces, target
        self.translated: dict[str, Translated] = {}
        self.substitutes: dict[str, str] = {}  # Of the pieces, translated or not.
        self.scores: dict[str, float] = {}  # Of the substitutes that were not checked for their meaning.
        self.rivals: dict[str, Choice] = {}  # Where no stored translation is preferred.

    def units(self, text: str, gap: str = "", finest: bool = False) -> Iterator[tuple[str, str]]:
        """The pieces to translate one by one, each with the white space after it.

        An engine does better on a whole sentence, so one is cut only if the store translates some clause of it.
        """
        cut = self.pieces.cuts.get(text)
        if cut and (finest or not cut.into_clauses or any(map(self._has_translated_piece, cut.texts))):
            for piece, after in zip(cut.texts, [*cut.gaps[:-1], gap], strict=True):
                if not self.pieces.is_noise(piece) or all(map(self.pieces.is_noise, cut.texts)):
                    yield from self.units(piece, after)
        else:
            yield text, gap

    def _has_translated_piece(self, text: str) -> bool:
        cut = self.pieces.cuts.get(text)
        return text in self.translated or (cut is not None and any(map(self._has_translated_piece, cut.texts)))


class Memory:
    """The `stored` and `adapted` routes. Safe to share between threads."""

    def __init__(self, retriever: Retriever, task: Task) -> None:
        self._retriever, self._task = retriever, task
        self._adapter = Adapter(retriever.store, task)

    @on_one_corpus
    def recall(self, texts: Sequence[str], context: str = "") -> Recollection:
        with self._retriever.finder() as finder:
            keeps_meaning = finder.settings.keeps_meaning
            found = Recollection(Pieces(texts, finder.language, keeps_meaning), self._task.target)
            pairs = Pairs(finder, self._task, context)
            offers = Offers(finder, _VOTERS if pairs.may_translate else MOST_FILLINGS)
            for level in found.pieces.levels(found.translated):
                if keeps_meaning and pairs.may_translate and not context:
                    level = self._take_identical(level, found, pairs)
                twins = _whole_twins(finder, level, pairs) if keeps_meaning else _best_twins(finder, level, found)
                self._take_stored(twins, found, pairs)
                level = [sentence for sentence in level if sentence.text not in found.translated]
                for sentence, pieces in zip(level, offers.pieces(level), strict=True):
                    wanted = pieces if pairs.may_translate else islice(pieces, 1)
                    twins[sentence.text] += chain.from_iterable(map(_twins_of, wanted))
                self._take_stored({sentence.text: twins[sentence.text] for sentence in level}, found, pairs)
                # Where its own translations are rivals, those of a sentence like it would be a coin toss too.
                level = [each for each in level if each.text not in found.translated and each.text not in found.rivals]
                self._take_adapted(level, offers.fillings(level), found, pairs)
        return found

    def _take_identical(self, sentences: list[Sentence], found: Recollection, pairs: Pairs) -> list[Sentence]:
        """A text that is stored word for word needs no analysis. Returns the others."""
        twins = {each.text: [Twin.whole(each.text)] for each in sentences}
        pairs.load(own[0].place for own in twins.values())
        self._take_stored(
            {text: own for text, own in twins.items() if pairs.any_translated([own[0].place])}, found, pairs
        )
        return [sentence for sentence in sentences if sentence.text not in found.translated]

    def _take_stored(self, twins: dict[str, list[Twin]], found: Recollection, pairs: Pairs) -> None:
        pairs.load(twin.place for own in twins.values() for twin in own)
        for text, own in twins.items():
            if not own:
                continue
            found.substitutes[text] = own[0].text
            choice = pairs.choose(text, own)
            if choice and choice.translation:
                found.rivals.pop(text, None)
                found.translated[text] = Translated(
                    text,
                    choice.source,
                    choice.translation,
                    hard=False,
                    confidence=round(found.scores.get(text, 1.0), 4),
                    reason=f"used a stored translation: {choice.why}",
                    route="stored",
                    substitute=choice.source,
                    identical=choice.identical,
                    alternatives=choice.alternatives,
                )
            elif choice:
                found.rivals[text] = choice

    def _take_adapted(
        self,
        sentences: list[Sentence],
        fillings: list[Iterator[Offer]],
        found: Recollection,
        pairs: Pairs,
    ) -> None:
        """A round for each filling, since the first often serves and each costs an analysis."""
        waiting = dict(zip(sentences, fillings, strict=True))
        for _ in range(MOST_FILLINGS):
            offers = firsts(list(waiting), list(waiting.values()))
            pairs.load(place for offer in offers.values() for place in offer.places)
            requests = {}
            for text, offer in offers.items():
                found.substitutes.setdefault(text, offer.text)
                choice = pairs.choose(offer.stored.text, _twins_of(offer))
                if choice and choice.translation:
                    requests[text] = Adaptation(offer.stored.text, choice.translation, offer.changes)
            adapted = self._adapter.adapt(list(requests.values())) if requests else []
            for (text, request), translation in zip(requests.items(), adapted, strict=True):
                if translation is not None:
                    found.translated[text] = Translated(
                        text,
                        offers[text].text,
                        translation,
                        hard=False,
                        confidence=_ADAPTED_CONFIDENCE,
                        reason=f"adapted the stored translation of “{request.stored}”",
                        route="adapted",
                        substitute=offers[text].text,
                        slots=offers[text].slots,
                    )
            # Where the wording's texts have no translations at all, as in a corpus of one language, its like have none.
            again = {
                text for text in offers if text not in found.translated and pairs.any_translated(offers[text].places)
            }
            waiting = {sentence: rest for sentence, rest in waiting.items() if sentence.text in again}


def _whole_twins(finder: Finder, sentences: Sequence[Sentence], pairs: Pairs) -> dict[str, list[Twin]]:
    """All of them if one may have a translation, and otherwise the best alone."""
    most = None if pairs.may_translate else 1
    return {
        sentence.text: [Twin.whole(text, terms) for text, terms, _ in islice(candidates, most)]
        for sentence, candidates in zip(sentences, finder.substitutes(sentences, only_best=most == 1), strict=True)
    }


def _best_twins(finder: Finder, sentences: Sequence[Sentence], found: Recollection) -> dict[str, list[Twin]]:
    """Without the check of meaning, only the best match counts, and only as far as it is similar."""
    twins: dict[str, list[Twin]] = {}
    for sentence, (chosen, listed) in zip(sentences, finder.find(sentences, _TWINS_LISTED), strict=True):
        twins[sentence.text] = []
        if chosen:
            found.scores[sentence.text], best = chosen[0]
            alike = [each.candidate for each, _ in listed if each.candidate.terms == best.terms]
            twins[sentence.text] = [Twin.whole(text, terms) for text, terms, _ in alike]
    return twins


def _twins_of(offer: Offer) -> list[Twin]:
    terms = " ".join(offer.stored.terms)
    return [Twin(place, terms) for place in offer.places]
