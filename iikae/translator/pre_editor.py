"""The front door for translation: the store answers what it can, and an engine the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from time import perf_counter
from typing import Self

from iikae.entries import checked_tags
from iikae.errors import SentenceError, UsageError
from iikae.language.base import check_text
from iikae.parallel import batched
from iikae.retriever import Retriever, Settings
from iikae.retriever.hits import hit_document
from iikae.stores import StoreLike, open_store
from iikae.stores.hits import HitLog, open_hit_log
from iikae.translator.asking import Asker
from iikae.translator.awaiting import in_thread
from iikae.translator.hardness import Hardness
from iikae.translator.memory import Memory
from iikae.translator.results import Translated
from iikae.translator.routes import Router
from iikae.translator.specs import EngineLike, open_engine
from iikae.translator.targets import task_for

_BATCH_SIZE = 500  # With no engine.


class PreEditor:
    """A store in front of an engine. Either may be left out.

    With `engine_first`, and under a preset whose substitutes may be wrong, the store is asked only about the inputs
    that turn out hard. Safe to share between threads, and cheap to make from an Engine and a Store object.
    """

    def __init__(
        self,
        engine: EngineLike | None = None,
        store: StoreLike | None = None,
        preset: str | Settings = "safe",
        *,
        to: str | None = None,
        lang: str | None = None,
        tags: Iterable[str] = (),
        hardness: Hardness | None = None,
        pre_edit: bool = True,
        engine_first: bool = False,
        log_hits: bool | HitLog = False,
    ) -> None:
        if engine is None and (store is None or not pre_edit):
            raise UsageError("give an engine, or a store to translate from")
        self.engine = None if engine is None else open_engine(engine)
        self.batch_size = self.engine.batch_size if self.engine else _BATCH_SIZE
        self.hardness, self.settings = hardness or Hardness(), Settings.of(preset)
        self.store = None if store is None else open_store(store)
        self._opened = ExitStack()
        for made, given in ((self.engine, engine), (self.store, store)):
            if made is not None and made is not given:
                self._opened.callback(made.close)
        self._engine_first = self.engine is not None and (engine_first or not self.settings.keeps_meaning)
        tags, stored_targets = checked_tags(tags), []
        if self.store is not None and (pre_edit or not (lang and to)):
            with self.store.read(lang if pre_edit else None) as snapshot:
                lang, stored_targets = lang or snapshot.sides[snapshot.side], snapshot.target_languages(tags)
        self.task = task_for(self.engine, lang, to, tags, stored_targets)
        self.retriever = Retriever(self.store, self.settings, tags, lang) if self.store and pre_edit else None
        self._memory = self.retriever and Memory(self.retriever, self.task)
        self._log = None if isinstance(log_hits, bool) else log_hits
        if log_hits is True and self.store:
            self._log = self._opened.enter_context(closing(open_hit_log(self.store)))

    def translate(self, text: str, context: str = "") -> Translated:
        """Raises the engine's error if it is down and the store cannot answer."""
        return self.translate_batch([text], [context])[0]

    async def translate_async(self, text: str, context: str = "") -> Translated:
        return await in_thread(self.translate, text, context)

    async def translate_batch_async(
        self, texts: Sequence[str], contexts: Sequence[str] | None = None
    ) -> list[Translated]:
        return await in_thread(self.translate_batch, texts, contexts)

    def translate_batch(self, texts: Sequence[str], contexts: Sequence[str] | None = None) -> list[Translated]:
        """While the engine is down, the inputs that need it are `failed`. If all do, its error is raised."""
        asker = self._asker(texts)
        results = self._batch(texts, contexts or [""] * len(texts), asker)
        if asker and asker.outage and not any(result.translation for result in results):
            raise asker.outage
        return results

    def translate_many(self, texts: Iterable[str], context: str = "") -> Iterator[Translated]:
        """One result for each text, in order, a batch at a time.

        If the engine goes down, the store still answers what it can, and its error follows the last result.
        """
        return self._stream(texts, context, self._asker(texts))

    def close(self) -> None:
        """Close the engine and the store, unless they were passed in already open."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _asker(self, texts: Iterable[str]) -> Asker | None:
        if isinstance(texts, str):
            raise UsageError("pass a list of texts, not one string")
        return Asker(self.engine, self.task, self.hardness) if self.engine else None

    def _stream(self, texts: Iterable[str], context: str, asker: Asker | None) -> Iterator[Translated]:
        for batch in batched(texts, self.batch_size):
            results = self._batch(batch, [context] * len(batch), asker)
            if asker and asker.outage and not self._memory:
                break
            yield from results
        if asker and asker.outage:
            raise asker.outage

    def _batch(self, texts: Sequence[str], contexts: Sequence[str], asker: Asker | None) -> list[Translated]:
        started = perf_counter()
        results: dict[tuple[str, str], Translated] = {}
        groups: dict[str, list[str]] = defaultdict(list)
        for text, context in dict.fromkeys(zip(texts, contexts, strict=True)):
            if problem := _unfit(text):
                results[text, context] = Translated(text, text, None, False, None, problem)
            else:
                groups[context].append(text)
        for context, group in groups.items():
            results.update(((each.input, context), each) for each in self._in_order(group, context, asker))
        if asker:
            asker.forget()
        ordered = [results[key] for key in zip(texts, contexts, strict=True)]
        self._record(ordered, perf_counter() - started)
        return ordered

    def _record(self, results: list[Translated], seconds: float) -> None:
        """A hit also holds the matches and the reason for a refusal, which a translation does without."""
        if not (self._log and self.retriever):
            return
        retrievals = self.retriever.retrieve_many([result.input for result in results])
        for result, retrieval in zip(results, retrievals, strict=True):
            latency_ms = seconds * 1000 / len(results)
            hit = hit_document(retrieval, self.settings, self.task.tags, self.task.source or "", latency_ms)
            self._log.record(hit | {"route": result.route, "characters_spared": result.characters_spared})

    def _in_order(self, texts: list[str], context: str, asker: Asker | None) -> list[Translated]:
        if asker is None or (self._memory and not self._engine_first):
            return self._by_routes(texts, context, asker)
        results = asker.translate([(text, text, "direct", text) for text in texts])
        for result in results:
            if not result.hard and (most := self.hardness.longer_than) is not None and len(result.input) > most:
                result.hard, result.reason = True, f"hard: it has more than {most} characters"
        if self._memory and (hard := [result.input for result in results if result.hard]):
            edited = dict(zip(hard, self._by_routes(hard, context, asker), strict=True))
            results = [_better(each, edited[each.input]) if each.hard else each for each in results]
        return results

    def _by_routes(self, texts: list[str], context: str, asker: Asker | None) -> list[Translated]:
        assert self._memory
        return Router(self._memory.recall(texts, context), asker).translate(texts)


def _better(original: Translated, edited: Translated) -> Translated:
    """Where the engine goes first, its translation of a hard input stays unless the other is more trustworthy."""
    if edited.route == "direct" and not edited.parts:
        verdict = "the substitute is no better" if edited.substitute else "no substitute"
    elif not _is_more_trustworthy(edited, original):
        verdict = "the pre-edited translation is no more trustworthy"
    else:
        return replace(edited, hard=True, reason=f"{original.reason}; {edited.reason}", original=original.original)
    return replace(original, substitute=edited.substitute, reason=f"{original.reason}; {verdict}")


def _is_more_trustworthy(edited: Translated, original: Translated) -> bool:
    if edited.translation is None or original.translation is None:
        return edited.translation is not None
    if len(edited.flaws) != len(original.flaws):
        return len(edited.flaws) < len(original.flaws)
    if original.confidence is None or edited.confidence is None:
        # Only the user's own rule made the input hard, and the corpus is known to translate well.
        return not edited.flaws
    return edited.confidence > original.confidence


def _unfit(text: str) -> str:
    try:
        check_text(text)
    except SentenceError as error:
        return str(error)
    return "" if text.strip() else "the line is blank"
