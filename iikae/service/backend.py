"""One worker's store, engine and threads."""

import asyncio
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from threading import Lock

from iikae.errors import IikaeError, StoreError, StoreUnavailableError
from iikae.indexer import Indexer
from iikae.language import load_language
from iikae.language.codes import covers
from iikae.retriever import Retriever
from iikae.service.keys import Keyring
from iikae.service.lanes import Lane
from iikae.service.monitor import Metrics, log
from iikae.service.options import Options
from iikae.stores import open_store
from iikae.stores.embedded import EmbeddedStore
from iikae.stores.hits import open_hit_log
from iikae.translator import Engine, open_engine
from iikae.translator.targets import task_for

_HEALTH_SECONDS = 4


class Backend:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.keyring = Keyring(options.keys, options.tags)
        self.metrics = Metrics()
        self._opened = ExitStack()
        self.store = self._opened.enter_context(open_store(options.store))
        self.is_embedded = isinstance(self.store, EmbeddedStore)
        self.hits = open_hit_log(self.store) if options.log_hits else None
        if self.hits:
            self._opened.callback(self.hits.close)
        self.retriever = lru_cache(maxsize=256)(partial(Retriever, self.store))
        self._engine: Engine | None = None
        self._engine_lock = Lock()
        self._trouble: str | None = None

        self.looking_up, self.reading = self._lane("look-up", 4), self._lane("read", 4)
        self.translating, self.writing = self._lane("translation", 16), self._lane("write", 1)
        self._checking = self._lane("health", 2)

    def check(self) -> str | None:
        """Raises for a mistake in the options. Returns the trouble that may come right by itself, if there is any."""
        options = self.options
        try:
            if options.lang:
                load_language(options.lang)
            with suppress(StoreError):  # If the engine reads this very store, the lines below judge that.
                self.engine()
            if (options.lang or not self.is_embedded) and not self.store.exists():
                return f"{self.store.location} holds no corpus yet"
            with self.store.read(options.lang) as snapshot:
                sides, source = snapshot.sides, snapshot.language.code
                if not snapshot.has_tags(options.tags) and options.tags:
                    log.warning("no entry has the tags %s yet", ", ".join(options.tags))
            if engine := self.engine():
                source = next((side for side in sides if self.engine_from(side, sides)), source)
                for target in (target for target in options.targets if not covers(target, source)):
                    task_for(engine, source, target)
        except StoreUnavailableError as error:
            return str(error)
        return None

    def start(self) -> None:
        """Load the dictionaries, the engine and the compiled code, so that no request waits for them."""
        self._note_trouble(self.check())
        if self._trouble is None:
            with suppress(StoreError), self.store.read() as snapshot:
                for side in snapshot.sides:
                    Retriever(self.store, self.options.preset, lang=side).retrieve("1")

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

    def indexer(self) -> Indexer:
        if self.store.exists():
            return Indexer(self.store, workers=1)
        if self.options.lang is None:
            raise StoreError(f"{self.store.location} holds no corpus; index one, or start the service with --lang")
        return Indexer(self.store, self.options.lang, workers=1)

    def engine(self) -> Engine | None:
        """Opened on first use, since it may read a store that is down when the service starts."""
        with self._engine_lock:
            if self._engine is None and self.options.engine is not None:
                self._engine = self._opened.enter_context(open_engine(self.options.engine, self.options.engine_options))
            return self._engine

    def engine_from(self, side: str, sides: tuple[str, ...]) -> Engine | None:
        """An engine that is never told the languages, such as a command, is taken to read the first side alone."""
        engine = self.engine()
        if engine is None or engine.multilingual:
            return engine
        return engine if covers(engine.source_language() or sides[0], side) else None

    def _probe(self) -> None:
        with self.store.read() as snapshot:
            snapshot.manifest.load_language(self.store.location)
            snapshot.with_keys([0], ())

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
