"""The front door for queries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self, TypeVar

from iikae.entries import Entry, checked_tags
from iikae.errors import CorpusReplacedError, UsageError
from iikae.language import Language, Sentence
from iikae.parallel import batched, ordered_map
from iikae.retriever.passages import reassemble
from iikae.retriever.recall import Finder, Finding
from iikae.retriever.rerank import search_for
from iikae.retriever.results import ACCEPTED, INVALID, NO_MATCH, Match, Result
from iikae.retriever.settings import MAX_TOP, Settings
from iikae.retriever.verdict import NO_WORDS
from iikae.stores import StoreLike, open_store

if TYPE_CHECKING:
    from iikae.stores.server.hits import HitLog

Answer = TypeVar("Answer")

_BATCH_SIZE = 500
_ATTEMPTS = 5
_NOTHING_FOUND = {
    "same": "no stored sentence has the same content",
    "subset": "every stored sentence has a content word that the input lacks, or none at all",
    "open": "no stored sentence is like the input",
}


class Retriever:
    """Finds substitutes in a store. Safe to share between threads, and always sees the current corpus.

    `tags` limits it to the entries that carry all of them. `workers` is the number of processes that a long stream
    of inputs may use; None means one for each core.
    """

    def __init__(
        self,
        store: StoreLike,
        preset: str | Settings = "safe",
        tags: Iterable[str] = (),
        *,
        workers: int | None = 1,
        log_hits: "bool | HitLog" = False,
    ) -> None:
        self.settings = Settings.of(preset)
        if self.settings.search != "same":
            search_for(self.settings, ())
        self.tags = checked_tags(tags)
        self.store = open_store(store)
        self._owns_store = self.store is not store
        self._workers = workers
        self._owns_log = log_hits is True
        if log_hits is True:
            from iikae.stores.server.hits import HitLog

            log_hits = HitLog(self.store)
        self._log = log_hits or None

    @property
    def language(self) -> Language:
        with self.store.read() as snapshot:
            return snapshot.manifest.load_language(self.store.location)

    def check(self) -> None:
        """Raise StoreError now if the store cannot be queried."""
        self._on_one_corpus(lambda finder: None)

    def retrieve(self, text: str, top: int = 5) -> Result:
        """The substitute for a text, and its `top` best matches."""
        return self._logged_results([text], _checked_top(top))[0]

    def retrieve_many(self, texts: Iterable[str], top: int = 5) -> Iterator[Result]:
        """One result for each text, in order. A text that cannot be analysed gets a result that says why."""
        return self._stream("_logged_results", texts, _checked_top(top))

    def map_results(self, function: Callable[[Result], Answer], texts: Iterable[str], top: int = 5) -> Iterator[Answer]:
        """`function` of each result of `retrieve_many`. It runs in the workers too, and so must be picklable."""
        return self._stream("_mapped_results", texts, _checked_top(top), function)

    def rewrite(self, texts: Iterable[str]) -> Iterator[str]:
        """Each text's substitute, or the text unchanged."""
        if self._log:
            return (result.substitute or result.input for result in self.retrieve_many(texts))
        return self._stream("_rewrites", texts)

    def close(self) -> None:
        if self._log and self._owns_log:
            self._log.close()
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _stream(self, method: str, texts: Iterable[str], *arguments: Any) -> Iterator[Any]:
        if isinstance(texts, str):
            raise UsageError("pass a list of texts, not one string")
        return chain.from_iterable(
            ordered_map(
                lambda batch: getattr(self, method)(batch, *arguments),
                batched(texts, _BATCH_SIZE),
                workers=1 if self._log else self._workers,
                in_worker=partial(_in_worker, self.store.location, self.settings, self.tags, method, arguments),
            )
        )

    def _on_one_corpus(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Start again if the corpus is replaced halfway, so that no answer mixes two."""
        attempts_left = _ATTEMPTS
        while True:
            try:
                with self.store.read() as snapshot:
                    language = snapshot.manifest.load_language(self.store.location)
                    return work(Finder(snapshot, language, self.settings, self.tags), *arguments)
            except CorpusReplacedError:
                attempts_left -= 1
                if not attempts_left:
                    raise

    def _rewrites(self, texts: Sequence[str]) -> list[str]:
        return self._on_one_corpus(self._rewrite_batch, texts)

    def _rewrite_batch(self, finder: Finder, texts: Sequence[str]) -> list[str]:
        sentences = finder.language.analyze_all(texts)[0]
        substitutes = finder.substitutes(list(sentences.values()))
        found = {sentence.text: text for sentence, text in zip(sentences.values(), substitutes, strict=True) if text}
        passages = self._passages((s for s in sentences.values() if s.text not in found), finder.language)
        if passages:
            parts = finder.language.analyze_all(piece.strip() for _, pieces in passages for piece in pieces)[0]
            replaced = dict(zip(parts, finder.substitutes(list(parts.values())), strict=True))
            for sentence, pieces in passages:
                own = [replaced.get(piece.strip()) for piece in pieces]
                found[sentence.text] = reassemble(sentence, pieces, own, finder.language) or sentence.text
        return [found.get(text, text) for text in texts]

    def _passages(self, sentences: Iterable[Sentence], language: Language) -> list[tuple[Sentence, list[str]]]:
        """Those that are handled sentence by sentence, with their pieces."""
        if self.settings.filter != "meaning":
            return []
        return [(sentence, pieces) for sentence in sentences if len(pieces := language.split(sentence.text)) > 1]

    def _mapped_results(self, texts: Sequence[str], top: int, function: Callable[[Result], Answer]) -> list[Answer]:
        return list(map(function, self._logged_results(texts, top)))

    def _logged_results(self, texts: Sequence[str], top: int) -> list[Result]:
        started = perf_counter()
        results = self._on_one_corpus(self._results, texts, top)
        if self._log:
            latency_ms = (perf_counter() - started) * 1000 / len(texts)
            for result in results:
                self._log.record(hit_document(result, self.settings, self.tags, latency_ms))
        return results

    def _results(self, finder: Finder, texts: Sequence[str], top: int, whole_texts: bool = True) -> list[Result]:
        sentences, refusals = finder.language.analyze_all(texts)
        findings = finder.find(list(sentences.values()), top)
        shown = {each[0].candidate.text for chosen, listed in findings for each in (chosen, *listed) if each}
        entries = finder.snapshot.entries_of(list(shown), self.tags) if shown else {}
        results = {text: Result(text, None, INVALID, reason) for text, reason in refusals.items()}
        for sentence, finding in zip(sentences.values(), findings, strict=True):
            results[sentence.text] = self._result(sentence, finding, entries, finder.language)
        unsolved = (sentence for sentence in sentences.values() if results[sentence.text].substitute is None)
        if whole_texts and (passages := self._passages(unsolved, finder.language)):
            parts = iter(self._results(finder, [p.strip() for _, pieces in passages for p in pieces], top, False))
            for sentence, pieces in passages:
                result = results[sentence.text]
                result.parts = list(islice(parts, len(pieces)))
                own = [part.substitute for part in result.parts]
                if substitute := reassemble(sentence, pieces, own, finder.language):
                    result.substitute, result.kind = substitute, ACCEPTED
                    result.reason = f"{sum(map(bool, own))} of its {len(own)} sentences have a substitute"
        return [results[text] for text in texts]

    def _result(
        self, sentence: Sentence, finding: Finding, entries: dict[str, list[tuple[str, Entry]]], language: Language
    ) -> Result:
        chosen, listed = finding
        input, input_terms = sentence.text, sentence.terms
        unlisted = chosen is not None and chosen not in listed
        # On a server, an entry can be deleted between recall and the look-up of its translations.
        matches = [
            Match(input, text, score, kind, reason, missing, input_terms, terms, language, entries[text])
            for (score, (text, terms, _)), (kind, reason, missing) in (
                [*listed, chosen] if chosen and unlisted else listed
            )
            if text in entries
        ]
        for best in matches if chosen else ():
            if chosen and best.candidate == chosen[0].candidate.text:
                return Result(input, best.candidate, ACCEPTED, best.reason, matches[:-1] if unlisted else matches, best)
        if matches and not matches[0].accepted:
            return Result(
                input, None, matches[0].kind, f"the nearest sentence is refused: {matches[0].reason}", matches
            )
        return Result(input, None, NO_MATCH, _NOTHING_FOUND[self.settings.search] if input_terms else NO_WORDS, matches)


def hit_document(result: Result, settings: Settings, tags: tuple[str, ...], latency_ms: float) -> dict[str, Any]:
    from datetime import UTC, datetime

    nearest = result.best or next(iter(result.matches), None)
    return {
        "@timestamp": datetime.now(UTC).isoformat(),
        "input": result.input,
        "substitute": result.substitute,
        "score": nearest and nearest.score,
        "accepted": result.substitute is not None,
        "kind": result.kind,
        "reason": result.reason,
        "missing": nearest.missing if nearest else [],
        "matches": [
            {"text": match.text, "score": match.score, "accepted": match.accepted, "reason": match.reason}
            for match in result.matches
        ],
        "latency_ms": latency_ms,
        "preset": settings.name,
        "tags": list(tags),
    }


def _checked_top(top: int) -> int:
    if not 1 <= top <= MAX_TOP:
        raise UsageError(f"top must be from 1 to {MAX_TOP}, not {top}")
    return top


_worker_retriever = lru_cache(maxsize=1)(Retriever)


def _in_worker(
    location: str, settings: Settings, tags: tuple[str, ...], method: str, arguments: tuple[Any, ...], batch: list[str]
) -> Any:
    return getattr(_worker_retriever(location, settings, tags), method)(batch, *arguments)
