"""From a batch of texts to their results: whole stored texts first, then stored wordings, then piece by piece."""

from collections.abc import Sequence

from iikae.language import Sentence
from iikae.retriever.offers import Offer, Offers, firsts
from iikae.retriever.pieces import Pieces
from iikae.retriever.recall import Finder, Finding
from iikae.retriever.results import ACCEPTED, INVALID, NO_MATCH, Match, Result
from iikae.retriever.verdict import NO_WORDS
from iikae.stores.base import Stored

_NOTHING_FOUND = {
    "same": "no stored sentence has the same content",
    "subset": "every stored sentence has a content word that the input lacks, or none at all",
    "open": "no stored sentence is like the input",
}


def rewrites(finder: Finder, texts: Sequence[str]) -> list[str]:
    """The substitutes that `results` would give, or the texts themselves, with no matches listed."""
    pieces, offers = Pieces(texts, finder.language, finder.settings.keeps_meaning), Offers(finder)
    found: dict[str, str] = {}
    for level in pieces.levels(found):
        stored = firsts(level, finder.substitutes(level, only_best=True))
        found.update((text, candidate.text) for text, candidate in stored.items())
        offered = offers.best([sentence for sentence in level if sentence.text not in found])
        found.update((text, offer.text) for text, offer in offered.items())
    return [pieces.substitute(text, found) or text for text in texts]


def results(finder: Finder, texts: Sequence[str], top: int, context: str) -> list[Result]:
    pieces, offers = Pieces(texts, finder.language, finder.settings.keeps_meaning), Offers(finder)
    answers = {text: Result(text, None, INVALID, reason) for text, reason in pieces.refusals.items()}
    found: dict[str, str] = {}
    for level in pieces.levels(found):
        answers.update(_matched(finder, level, top, context))
        for text, offer in offers.best([each for each in level if not answers[each.text].complete]).items():
            _take_offer(answers[text], offer)
        found.update((each.text, substitute) for each in level if (substitute := answers[each.text].substitute))
    for text in sorted(pieces.cuts, key=len):  # Each piece before the text that it is part of.
        _take_parts(answers[text], [answers[piece] for piece in pieces.cuts[text].texts], pieces, found)
    if finder.tags and not any(each.matches for each in answers.values()) and (why := finder.no_tags()):
        for answer in answers.values():
            answer.reason = why if answer.kind == NO_MATCH else answer.reason
    return [answers[text] for text in texts]


def _matched(finder: Finder, sentences: Sequence[Sentence], top: int, context: str) -> dict[str, Result]:
    findings = finder.find(sentences, top)
    shown = {each[0].candidate.text for chosen, listed in findings for each in (chosen, *listed) if each}
    entries = finder.snapshot.entries_of(list(shown), finder.tags, context) if shown else {}
    return {
        sentence.text: _result(finder, sentence, finding, entries, context)
        for sentence, finding in zip(sentences, findings, strict=True)
    }


def _result(
    finder: Finder, sentence: Sentence, finding: Finding, entries: dict[str, list[Stored]], context: str
) -> Result:
    chosen, listed = finding
    input, input_terms = sentence.text, sentence.terms
    unlisted = [chosen] if chosen and chosen not in listed else []
    # On a server, an entry can be deleted between recall and the look-up of its translations.
    matches = [
        Match(input, text, score, kind, reason, missing, input_terms, terms, finder.language, entries[text], context)
        for (score, (text, terms, _)), (kind, reason, missing) in (*listed, *unlisted)
        if text in entries
    ]
    if best := chosen and next((each for each in matches if each.text == chosen[0].candidate.text), None):
        matches = matches[:-1] if unlisted else matches
        if context and finder.settings.keeps_meaning:
            best = next((each for each in (best, *matches) if each.accepted and each.has_context), best)
        return Result(input, best.text, ACCEPTED, best.reason, matches, best, complete=True)
    if matches and not matches[0].accepted:
        return Result(input, None, matches[0].kind, f"the nearest sentence is refused: {matches[0].reason}", matches)
    return Result(input, None, NO_MATCH, _NOTHING_FOUND[finder.settings.search] if input_terms else NO_WORDS, matches)


def _take_offer(result: Result, offer: Offer) -> None:
    result.substitute, result.kind, result.complete, result.slots = offer.text, ACCEPTED, True, offer.slots
    if offer.changes:
        result.reason = f"the stored “{offer.stored.text}” says the same thing with the input's words in its slots"
    else:
        result.reason = f"a piece of the stored “{offer.places[0].text}” says the same thing"


def _take_parts(result: Result, parts: list[Result], pieces: Pieces, found: dict[str, str]) -> None:
    result.parts = parts
    if substitute := pieces.substitute(result.input, found):
        found[result.input] = substitute
        result.substitute, result.kind = substitute, ACCEPTED
        result.complete = all(part.complete or pieces.is_noise(part.input) for part in parts)
        result.slots = [slot for part in parts for slot in part.slots]
        grain = "clauses" if pieces.cuts[result.input].into_clauses else "sentences"
        result.reason = f"{sum(bool(part.substitute) for part in parts)} of its {len(parts)} {grain} have a substitute"
