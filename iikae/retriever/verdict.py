"""Whether a candidate may stand in for an input. Scores play no part."""

from collections.abc import Iterable, Sequence

from iikae.language import CONTENT_MARK, Language, Meaning, Sentence
from iikae.language.placeholders import placeholders
from iikae.retriever.results import ACCEPTED, NO_MATCH, Verdict
from iikae.retriever.settings import Settings
from iikae.stores.base import Candidate

SAME_MEANING = Verdict(ACCEPTED, "says the same thing")
NO_WORDS = Verdict(NO_MATCH, "the input has no words")


def content_words(terms: Iterable[str]) -> list[str]:
    """The distinct forms, in order."""
    return [term[:-1] for term in dict.fromkeys(terms) if term[-1] == CONTENT_MARK]


def missing_words(terms: Sequence[str], candidate_terms: Sequence[str]) -> list[str]:
    present = set(candidate_terms)
    return content_words(term for term in terms if term not in present)


def judge(sentence: Sentence, candidate: Candidate, language: Language, settings: Settings) -> Verdict:
    if not sentence.terms:
        return NO_WORDS
    if not candidate.terms:
        return Verdict("content", "the candidate has no words")
    if placeholders(sentence.text) != placeholders(candidate.text):
        return Verdict("placeholder", "the placeholders differ")
    if settings.filter != "meaning":
        return _filter_content_words(sentence.terms, candidate.terms.split(), settings)
    difference = language.difference(sentence.meaning, Meaning(*candidate.meaning.split("\t")))
    return SAME_MEANING if difference is None else Verdict(*difference)


def _filter_content_words(terms: list[str], candidate_terms: list[str], settings: Settings) -> Verdict:
    """Sections 3.3.1 and 4 of Shimohata et al."""
    wanted = {term for term in terms if term[-1] == CONTENT_MARK}
    offered = {term for term in candidate_terms if term[-1] == CONTENT_MARK}
    if settings.search != "open":
        if not offered <= wanted:
            return Verdict("content", f"adds {', '.join(missing_words(candidate_terms, terms))}")
        if wanted and not offered:
            return Verdict("content", "has no content word")
    common = len(wanted & offered)
    missing = len(wanted) - common
    misses_few, shares_enough = missing <= settings.max_missing, common >= settings.min_common
    passes = {"either": misses_few or shares_enough, "missing": misses_few, "common": shares_enough, "none": True}
    counts = f"shares {common} of the input's {len(wanted)} content words"
    return Verdict(ACCEPTED, counts) if passes[settings.filter] else Verdict("filter", f"misses {missing} and {counts}")
