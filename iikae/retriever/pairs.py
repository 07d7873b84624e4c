"""Scores and judges given pairs, with no store."""

from collections.abc import Iterable, Iterator

from iikae.errors import SentenceError
from iikae.language import DEFAULT_LANGUAGE, Language, Sentence, load_language
from iikae.parallel import batched
from iikae.retriever.rerank import rank
from iikae.retriever.results import INVALID, Comparison
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import judge
from iikae.stores.base import Candidate

_BATCH_SIZE = 200


def compare(
    input: str, candidate: str, lang: str | Language = DEFAULT_LANGUAGE, preset: str | Settings = "safe"
) -> Comparison:
    """The score and verdict that `Retriever` would give this candidate. To use a lexicon, pass a Language."""
    return next(compare_many([(input, candidate)], lang, preset))


def compare_many(
    pairs: Iterable[tuple[str, str]], lang: str | Language = DEFAULT_LANGUAGE, preset: str | Settings = "safe"
) -> Iterator[Comparison]:
    """One comparison for each (input, candidate), in order."""
    language = load_language(lang) if isinstance(lang, str) else lang
    settings = Settings.of(preset)
    for batch in batched(pairs, _BATCH_SIZE):
        yield from _compare_batch(batch, language, settings)


def _compare_batch(pairs: list[tuple[str, str]], language: Language, settings: Settings) -> list[Comparison]:
    comparisons = []
    analysed: list[tuple[Comparison, Sentence, Sentence]] = []
    for input, candidate in pairs:
        comparisons.append(Comparison(input, candidate, 0.0, INVALID, "", [], [], "", language))
        try:
            analysed.append((comparisons[-1], language.analyze(input), language.analyze(candidate)))
        except SentenceError as error:
            comparisons[-1].reason = str(error)
    shortlists = [[Candidate.of(other)] for _, _, other in analysed]
    rankings = rank([sentence.terms for _, sentence, _ in analysed], shortlists, settings)
    for (comparison, sentence, _), (scored,) in zip(analysed, rankings, strict=True):
        comparison.score = scored.score
        comparison.kind, comparison.reason, comparison.missing = judge(sentence, scored.candidate, language, settings)
        comparison.input_terms, comparison.terms = sentence.terms, scored.candidate.terms
    return comparisons
