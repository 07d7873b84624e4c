"""The corpus as one request may see it. Routes read entries only through this, which adds the request's tags."""

from bisect import bisect
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple

from iikae.errors import EngineError, UsageError
from iikae.indexer import Found
from iikae.language import Language, load_language
from iikae.language.codes import covers, normalise
from iikae.retriever import Result, Settings
from iikae.service.backend import Backend
from iikae.service.keys import Access
from iikae.service.wire import Json
from iikae.stores.base import Snapshot
from iikae.translator import Engine, PreEditor, Translated
from iikae.translator.gaps import Gap, gaps

_RECENT_HITS = 10_000
_RECENT_CHARACTERS = 500_000


class LookUp(NamedTuple):
    """All of a retrieval but its sentences."""

    settings: Settings
    lang: str | None
    top: int
    context: str = ""
    log: bool = True


class Job(NamedTuple):
    """All of a translation but its sentences."""

    settings: Settings
    lang: str | None
    to: str | None
    context: str = ""
    log: bool = True
    use_engine: bool = True
    pre_edit: bool = True
    engine_first: bool = False


class Corpus(NamedTuple):
    backend: Backend
    access: Access

    def within(self, tags: Sequence[str] | None) -> "Corpus":
        return Corpus(self.backend, self.access.narrowed(tags)) if tags else self

    def sides(self) -> tuple[str, ...]:
        with self._read() as snapshot:
            return snapshot.sides

    def side(self, lang: str | None) -> str:
        """The side that a client's code means; by default the first."""
        sides = self.sides()
        if (side := sides[0] if lang is None else closest(lang, sides)) is None:
            raise UsageError(f"the corpus's sentences are in {' and '.join(sides)}, not in {lang}")
        return side

    def language(self, lang: str | None) -> Language:
        """A side's analyser, with the store's own words, or else the plain one for that language."""
        if lang is not None and closest(lang, self.sides()) is None:
            return load_language(lang)
        with self._read(self.side(lang)) as snapshot:
            return snapshot.language

    def stored_targets(self, side: str) -> list[str]:
        with self._read(side) as snapshot:
            return snapshot.target_languages(self.access.tags)

    def targets(self, side: str) -> list[str]:
        """The languages into which a side is known to be translated."""
        engine = self.backend.engine_from(side, self.sides())
        known = self.backend.options.targets or (engine and engine.targets_within(self.access.tags))
        return [target for target in known or self.stored_targets(side) if target != side]

    def engine_pairs(self) -> list[tuple[str, str]]:
        """Those that the engine offers, within --to. This may wait for the engine's server."""
        engine = self.backend.engine()
        if engine is None or (self.access.tags and engine.target_languages()):
            return []  # It may know them from entries outside the scope. `targets` has those within it.
        return [(source, target) for source, target in engine.language_pairs() if self.allows(target)]

    def allows(self, target: str) -> bool:
        allowed = self.backend.options.targets
        return not allowed or closest(target, allowed) is not None

    def info(self) -> Json:
        options, access = self.backend.options, self.access
        stored = self.backend.indexer().info(access.tags).to_json()
        del stored["store"]  # Where it lies is the operator's business.
        if access.is_scoped:
            stored["tags"] = {tag: count for tag, count in stored["tags"].items() if access.may_name([tag])}
        targets = {side: self.targets(side) for side in self.sides()}
        directions: list[tuple[str, str | None]] = [(side, to) for side, own in targets.items() for to in own]
        # A corpus with no translations is still looked up in.
        directions = directions or [(side, None) for side in targets]
        return stored | {
            "preset": options.preset,
            "translates": options.engine is not None,
            "translates_into": next(iter(targets.values())),
            "directions": [{"from": side, "to": to} for side, to in directions],
            "scope": access.tags,
            "write": access.write,
            "logs_hits": options.log_hits,
        }

    def retrieve(self, look_up: LookUp, texts: Sequence[str]) -> list[Result]:
        settings, lang, top, context, log = look_up
        hits = self.backend.hits if log else None
        retriever = self.backend.retriever(settings, self.access.tags, lang and self.side(lang), log_hits=hits or False)
        results = list(retriever.retrieve_many(texts, top, context))
        if log:
            self.backend.metrics.count_verdicts([result.kind for result in results])
        return results

    def translate(self, job: Job, texts: Sequence[str]) -> list[Translated]:
        """While the engine is down, the texts that need it are `failed`."""
        results: list[Translated] = []
        try:
            for result in self._editor(job).translate_many(texts, job.context):
                results.append(result)
        except EngineError:
            if len(results) < len(texts):
                raise
        if job.log:
            self.backend.metrics.count_translations(["none" if r.translation is None else r.route for r in results])
        return results

    def is_stored(self, job: Job, texts: Sequence[str]) -> bool:
        """Whether the job would not call the engine."""
        if not job.pre_edit or job.engine_first or not job.settings.keeps_meaning:
            return False
        alone = job._replace(to=self._editor(job).task.target, use_engine=False, log=False)
        return all(result.translation for result in self.translate(alone, texts))

    def find(self, text: str, limit: int) -> list[Found]:
        return self.backend.indexer().find(text, self.access.tags, limit)

    def entries(self, ids: Sequence[str]) -> dict[str, Found]:
        with self._read() as snapshot:
            stored = snapshot.with_ids(ids, self.access.tags) if ids else {}
            return {key: Found.of(key, entry, "", snapshot.sides[0]) for key, entry in stored.items()}

    def gaps(self, job: Job, texts: Sequence[str], top: int) -> list[Gap]:
        return gaps(texts, self._editor(job._replace(use_engine=False, log=False)), top)

    def recent_inputs(self, side: str) -> list[str]:
        if self.backend.hits is None:
            raise UsageError("send sentences, or start the service with --log-hits")
        hits = islice(self.backend.hits.read(self.access.tags), _RECENT_HITS)
        inputs = [hit["input"] for hit in hits if hit.get("language", side) == side]
        return inputs[: bisect(list(accumulate(map(len, inputs))), _RECENT_CHARACTERS)]

    def _editor(self, job: Job) -> PreEditor:
        """A language that is no side of the corpus goes to the engine alone."""
        options, sides = self.backend.options, self.sides()
        is_foreign = not job.pre_edit and job.lang is not None and closest(job.lang, sides) is None
        source = normalise(job.lang) if job.lang and is_foreign else self.side(job.lang)
        to = normalise(job.to) if job.to else min(options.targets, key=partial(covers, source), default=None)
        if to and not self.allows(to):
            raise UsageError(f"this service translates into {', '.join(options.targets)}, not into {to}")
        engine: Engine | None = self.backend.engine_from(source, sides) if job.use_engine else None
        return PreEditor(
            engine,
            None if is_foreign else self.backend.store,
            job.settings,
            to=to,
            lang=source,
            tags=self.access.tags,
            hardness=options.hardness,
            pre_edit=job.pre_edit,
            engine_first=job.engine_first,
            log_hits=(job.log and not is_foreign and self.backend.hits) or False,
        )

    def _read(self, side: str | None = None) -> AbstractContextManager[Snapshot]:
        return self.backend.store.read(side)


def closest(code: str, codes: Sequence[str]) -> str | None:
    """That very language or, failing that, a variety of it."""
    code = normalise(code)
    return code if code in codes else next((other for other in codes if covers(code, other)), None)
