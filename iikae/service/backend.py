"""One worker's store, engine and threads. Routes ask it; it knows nothing of any protocol."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

from iikae.errors import IikaeError, StoreError, StoreUnavailableError, UsageError
from iikae.indexer import Indexer
from iikae.language import Language, load_language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.retriever import Result, Retriever, Settings, compare
from iikae.service.lanes import SMALL_REQUEST_CHARACTERS, Lane, Merger
from iikae.service.monitor import Metrics, log
from iikae.service.options import Options
from iikae.stores import open_store
from iikae.stores.embedded import EmbeddedStore
from iikae.translator import Engine, PreEditor, Translated, open_engine
from iikae.translator.targets import covers, language_code, task_for

Json = dict[str, Any]

MAX_MATCHES = 100_000
_HEALTH_SECONDS = 4


class NoEngineError(UsageError):
    pass


class TooLargeError(UsageError):
    pass


class LookUp(NamedTuple):
    """All of a retrieval but its sentences."""

    settings: Settings
    tags: tuple[str, ...]
    top: int
    text_diff: bool = False


class Backend:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.metrics = Metrics()
        self._opened = ExitStack()
        self.store = self._opened.enter_context(open_store(options.store))
        self._embedded = isinstance(self.store, EmbeddedStore)
        self._hits = None
        if options.log_hits:
            from iikae.stores.server.hits import HitLog

            self._hits = HitLog(self.store)
            self._opened.callback(self._hits.close)
        self._engine: Engine | None = None
        self._engine_lock = Lock()
        self._trouble: str | None = None
        self._retriever = lru_cache(maxsize=256)(partial(Retriever, self.store, log_hits=self._hits or False))

        self.reading, self.writing = self._lane("read", 4), self._lane("write", 1)
        self.translating, self._checking = self._lane("translation", 16), self._lane("health", 2)
        # Under one interpreter lock, a second batch at once helps only while the first waits for a server.
        at_once = 2 if self._embedded else 4
        self._merger = Merger(self._retrieve_json, self._is_quick, self._lane("look-up", at_once), at_once)

    def check(self) -> str | None:
        """Raises for a mistake in the options. Returns the trouble that may come right by itself, if there is any."""
        options = self.options
        try:
            if options.lang:
                load_language(options.lang)
            if options.engine:
                with suppress(StoreError):  # If the engine reads this very store, the lines below judge that.
                    self.engine()
            if (options.lang or not self._embedded) and not self.store.exists():
                return f"{self.store.location} holds no corpus yet"
            language = Indexer(self.store, options.lang).language() if options.lang else self.language()
            if options.engine:
                engine = self.engine()
                for target in options.targets:
                    task_for(engine, language.code, target)
        except StoreUnavailableError as error:
            return str(error)
        return None

    def start(self) -> None:
        """Load the dictionary, the engine and the compiled code, so that the first request does not wait for them."""
        self._note_trouble(self.check())
        if self._trouble is None:
            with suppress(StoreError):
                compare("1", "2", self.language())
                Retriever(self.store, self.options.preset).retrieve("1")

    def close(self) -> None:
        self._opened.close()

    async def is_healthy(self) -> bool:
        """Whether the store answers a query now."""
        trouble = None
        try:
            await asyncio.wait_for(self._checking.run(self._probe), _HEALTH_SECONDS)
        except IikaeError as error:
            trouble = str(error)
        except TimeoutError:
            trouble = f"{self.store.location} did not answer in {_HEALTH_SECONDS} s"
        self._note_trouble(trouble)
        return trouble is None

    def language(self) -> Language:
        with self.store.read() as snapshot:
            return snapshot.manifest.load_language(self.store.location)

    def stored_languages(self) -> tuple[str, list[str]]:
        """That of the sentences, and those of their translations."""
        with self.store.read() as snapshot:
            return snapshot.manifest.language, snapshot.target_languages()

    def translated_languages(self) -> tuple[str, list[str]]:
        """The source language, and the targets that are known to work."""
        source, stored = self.stored_languages()
        if self.options.engine is None:
            return source, []
        return source, list(self.options.targets) or self.engine().target_languages() or stored

    def indexer(self) -> Indexer:
        if self.options.lang is None and not self.store.exists():
            raise StoreError(f"{self.store.location} holds no corpus; index one, or start the service with --lang")
        return Indexer(self.store, self.options.lang, workers=1)

    def retrieve(self, look_up: LookUp, texts: Sequence[str]) -> list[Result]:
        results = list(self._retriever(look_up.settings, look_up.tags).retrieve_many(texts, look_up.top))
        self.metrics.count_verdicts([result.kind for result in results])
        return results

    def retrieve_json(self, look_up: LookUp, texts: list[str]) -> Awaitable[list[Json]]:
        if len(texts) * look_up.top <= 100 and sum(map(len, texts)) <= SMALL_REQUEST_CHARACTERS:
            return self._merger.submit(look_up, texts)
        return self.reading.run(partial(self._retrieve_large, look_up, texts))

    def engine(self) -> Engine:
        """Opened on first use, since it may read a store that is down when the service starts."""
        if self.options.engine is None:
            raise NoEngineError("this service does not translate; start it with --engine")
        with self._engine_lock:
            if self._engine is None:
                self._engine = self._opened.enter_context(open_engine(self.options.engine, self.options.engine_options))
            return self._engine

    def translate(
        self, texts: Sequence[str], to: str | None, settings: Settings, tags: Sequence[str] = (), pre_edit: bool = True
    ) -> list[Translated]:
        if allowed := self.options.targets:
            to = language_code(to or allowed[0])
            if not any(covers(to, target) for target in allowed):
                raise UsageError(f"this service translates into {', '.join(allowed)}, not into {to}")
        editor = PreEditor(
            self.engine(),
            self.store,
            settings,
            to=to,
            tags=tags,
            hardness=self.options.hardness,
            pre_edit=pre_edit,
            log_hits=self._hits or False,
        )
        results = list(editor.translate_many(texts))
        self.metrics.count_translations(["none" if each.translation is None else each.route for each in results])
        return results

    def _probe(self) -> None:
        with self.store.read() as snapshot:
            snapshot.manifest.load_language(self.store.location)
            snapshot.with_keys([0], ())

    def _retrieve_json(self, look_up: LookUp, texts: list[str]) -> list[Json]:
        return [result.to_json(with_text_diff=look_up.text_diff) for result in self.retrieve(look_up, texts)]

    def _retrieve_large(self, look_up: LookUp, texts: list[str]) -> list[Json]:
        if (len(texts) + sum(map(len, texts))) * look_up.top > MAX_MATCHES:
            split = self.language().split  # Each sentence of a passage gets matches of its own.
            sentences = sum(len(split(text[:MAX_SENTENCE_LENGTH])) or 1 for text in texts)
            if sentences * look_up.top > MAX_MATCHES:
                raise TooLargeError(f"sentences times top is over {MAX_MATCHES:,}; send smaller batches")
        return self._retrieve_json(look_up, texts)

    def _is_quick(self, look_up: LookUp) -> bool:
        """A look-up by key in a local file takes less time than handing it to a thread."""
        return self._embedded and look_up.settings.search == "same" and not look_up.tags

    def _lane(self, name: str, threads: int) -> Lane:
        lane = Lane(name, threads)
        self._opened.callback(lane.close)
        return lane

    def _note_trouble(self, trouble: str | None) -> None:
        if trouble and not self._trouble:
            log.warning("answering 503 for now: %s", trouble)
        elif self._trouble and not trouble:
            log.info("the store answers again")
        self._trouble = trouble
        self.metrics.store_up.set(trouble is None)
