"""Whether a candidate may stand in for an input. Scores play no part."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from iikae.language import Language, Meaning, Sentence, content_terms
from iikae.language.placeholders import placeholders
from iikae.retriever.results import ACCEPTED, NO_MATCH
from iikae.retriever.settings import Settings
from iikae.stores.base import Candidate

NO_WORDS = "the input has no words"


class Verdict(NamedTuple):
    kind: str  # ACCEPTED, or the kind of difference.
    reason: str
    missing: list[str]  # The input's content words that the candidate lacks.


def judge(sentence: Sentence, candidate: Candidate, language: Language, settings: Settings) -> Verdict:
    return next(judge_each(sentence, [candidate], language, settings))


def judge_each(
    sentence: Sentence, candidates: Iterable[Candidate], language: Language, settings: Settings
) -> Iterator[Verdict]:
    wanted, own_placeholders = {term: term[:-1] for term in content_terms(sentence.terms)}, placeholders(sentence.text)
    by_meaning: dict[str, tuple[str, str]] = {}  # Sentences that differ only in spelling have one meaning.
    for text, terms, meaning in candidates:
        offered = set(terms.split())
        missing = [form for term, form in wanted.items() if term not in offered]
        if not sentence.terms:
            kind, reason = NO_MATCH, NO_WORDS
        elif not offered:
            kind, reason = "content", "the candidate has no words"
        elif placeholders(text) != own_placeholders:
            kind, reason = "placeholder", "the placeholders differ"
        elif settings.keeps_meaning:
            if meaning not in by_meaning:
                difference = language.difference(sentence.meaning, Meaning._make(meaning.split("\t")))
                by_meaning[meaning] = difference or (ACCEPTED, "says the same thing")
            kind, reason = by_meaning[meaning]
        elif settings.search != "open" and (added := content_terms(offered.difference(sentence.terms))):
            kind, reason = "content", f"adds {', '.join(sorted(term[:-1] for term in added))}"
        else:
            kind, reason = _filter(len(wanted), len(missing), settings)
        yield Verdict(kind, reason, missing)


def _filter(wanted: int, missing: int, settings: Settings) -> tuple[str, str]:
    """Section 4 of Shimohata et al., on counts of content words."""
    common, rule = wanted - missing, settings.filter
    if wanted and not common and settings.search != "open":
        return "content", "has no content word"
    counts = f"shares {common} of the input's {wanted} content words"
    misses_few = missing <= settings.max_missing and rule != "common"
    shares_enough = common >= settings.min_common and rule != "missing"
    return (ACCEPTED, counts) if misses_few or shares_enough or rule == "none" else ("filter", f"{counts}: too few")
