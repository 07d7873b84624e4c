"""The front door for queries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial, wraps
from itertools import chain
from time import perf_counter
from typing import ParamSpec, Self, TypeVar

from iikae.entries import checked_tags
from iikae.errors import CorpusReplacedError, UsageError
from iikae.language import Language
from iikae.parallel import batched, ordered_map
from iikae.retriever import answers
from iikae.retriever.hits import hit_document
from iikae.retriever.recall import Finder
from iikae.retriever.rerank import search_for
from iikae.retriever.results import Result
from iikae.retriever.settings import MAX_TOP, Settings
from iikae.stores import StoreLike, open_store
from iikae.stores.hits import HitLog, open_hit_log

Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")

_BATCH_SIZE = 500
_ATTEMPTS = 5


def on_one_corpus(query: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Start again if the corpus is replaced halfway, so that no answer mixes two."""

    @wraps(query)
    def attempts(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        for _ in range(_ATTEMPTS - 1):
            try:
                return query(*arguments, **keywords)
            except CorpusReplacedError:
                continue
        return query(*arguments, **keywords)

    return attempts


class Retriever:
    """Finds substitutes in a store. Safe to share between threads, and always sees the current corpus.

    `tags` limits it to the entries that carry all of them, and `lang` picks a side of the store. `workers` is the
    number of processes that a long stream of inputs may use; None means one for each core.
    """

    def __init__(
        self,
        store: StoreLike,
        preset: str | Settings = "safe",
        tags: Iterable[str] = (),
        lang: str | None = None,
        *,
        workers: int | None = 1,
        log_hits: bool | HitLog = False,
    ) -> None:
        self.settings = Settings.of(preset)
        if self.settings.search != "same":
            search_for(self.settings, ())
        self.tags, self.lang = checked_tags(tags), lang
        self.store = open_store(store)
        self._owns_store, self._owns_log = self.store is not store, log_hits is True
        self._log = open_hit_log(self.store) if log_hits is True else log_hits or None
        self._workers = 1 if self._log else workers

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process opens the store for itself, once."""
        return _in_worker, (self.store.location, self.settings, self.tags, self.lang)

    @property
    def language(self) -> Language:
        with self.store.read(self.lang) as snapshot:
            return snapshot.language

    @contextmanager
    def finder(self) -> Iterator[Finder]:
        """The corpus as it is now, for one batch."""
        with self.store.read(self.lang) as snapshot:
            yield Finder(snapshot, self.settings, self.tags)

    @on_one_corpus
    def check(self) -> str:
        """Raise StoreError now if the store cannot be queried. Returns a warning if no entry has the tags."""
        with self.finder() as finder:
            return finder.no_tags()

    def retrieve(self, text: str, top: int = 5, context: str = "") -> Result:
        """The substitute for a text, and its `top` best matches. An entry with the same `context` wins."""
        return self._results([text], _checked_top(top), context)[0]

    def retrieve_many(self, texts: Iterable[str], top: int = 5, context: str = "") -> Iterator[Result]:
        """One result for each text, in order. A text that cannot be analysed gets a result that says why."""
        return self._stream(partial(self._results, top=_checked_top(top), context=context), texts)

    def map_results(
        self, function: Callable[[Result], Answer], texts: Iterable[str], top: int = 5, context: str = ""
    ) -> Iterator[Answer]:
        """`function` of each result of `retrieve_many`. It runs in the workers too, and so must be picklable."""
        return self._stream(partial(self._mapped, function, _checked_top(top), context), texts)

    def rewrite(self, texts: Iterable[str]) -> Iterator[str]:
        """Each text's substitute, or the text unchanged."""
        if self._log:
            return (result.substitute or result.input for result in self.retrieve_many(texts))
        return self._stream(self._rewrites, texts)

    def close(self) -> None:
        if self._log and self._owns_log:
            self._log.close()
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _stream(self, answer: Callable[[list[str]], list[Answer]], texts: Iterable[str]) -> Iterator[Answer]:
        if isinstance(texts, str):
            raise UsageError("pass a list of texts, not one string")
        return chain.from_iterable(ordered_map(answer, batched(texts, _BATCH_SIZE), self._workers))

    @on_one_corpus
    def _rewrites(self, texts: Sequence[str]) -> list[str]:
        with self.finder() as finder:
            return answers.rewrites(finder, texts)

    @on_one_corpus
    def _results(self, texts: Sequence[str], top: int, context: str) -> list[Result]:
        started = perf_counter()
        with self.finder() as finder:
            results = answers.results(finder, texts, top, context)
        if self._log:
            latency_ms = (perf_counter() - started) * 1000 / len(texts)
            for result in results:
                self._log.record(hit_document(result, self.settings, self.tags, finder.language.code, latency_ms))
        return results

    def _mapped(self, function: Callable[[Result], Answer], top: int, context: str, texts: list[str]) -> list[Answer]:
        return list(map(function, self._results(texts, top, context)))


def _checked_top(top: int) -> int:
    if not 1 <= top <= MAX_TOP:
        raise UsageError(f"top must be from 1 to {MAX_TOP}, not {top}")
    return top


@lru_cache(maxsize=1)
def _in_worker(location: str, settings: Settings, tags: tuple[str, ...], lang: str | None) -> Retriever:
    return Retriever(location, settings, tags, lang)
