"""The routes under /v1 that only read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel

from iikae.errors import EngineError, SentenceError
from iikae.indexer import Found
from iikae.language import Language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.retriever import Result, Settings, compare_many
from iikae.service import replies, schemas
from iikae.service.backend import Backend
from iikae.service.corpus import Corpus, Job, LookUp
from iikae.service.gate import access_of
from iikae.service.lanes import Merger
from iikae.service.limits import Cost, Reply, steps
from iikae.service.replies import Results
from iikae.service.wire import Endpoint, Json, answer, read, takes
from iikae.translator import Translated

_PARTS = frozenset(schemas.Judged.model_fields) - {"preset"}


class _Retrieval(NamedTuple):
    """Requests that agree in all of this can share a batch."""

    corpus: Corpus
    look_up: LookUp
    text_diff: bool
    entries: bool

    def results(self, texts: list[str]) -> list[Json]:
        found = self.corpus.retrieve(self.look_up, texts)
        results = [result.to_json(with_text_diff=self.text_diff) for result in found]
        if self.entries:
            for result, fields in zip(found, results, strict=True):
                self._add_entries(result, fields)
        return results

    def _add_entries(self, result: Result, fields: Json) -> None:
        """As they are stored: turned to another side, an entry would not show all that an edit can touch."""
        stored = self.corpus.entries([key for match in result.matches for key, _ in match.entries])
        for match, own in zip(result.matches, fields["matches"], strict=True):
            own["entries"] = [_entry(stored[key]) for key, _ in match.entries if key in stored]
        for part, own in zip(result.parts, fields["parts"], strict=True):
            self._add_entries(part, own)


def add_query_routes(app: FastAPI, backend: Backend) -> None:
    # Under one interpreter lock, a second batch at once helps only while the first waits for a server.
    merger = Merger(_Retrieval.results, backend.looking_up, 2 if backend.is_embedded else 4, backend.is_embedded)

    def corpus_of(request: Request, tags: list[str] | None = None) -> Corpus:
        return Corpus(backend, access_of(request.scope)).within(tags)

    def settings_of(body: schemas.Judged) -> Settings:
        changes = {name: getattr(body, name) for name in _PARTS & body.model_fields_set}
        return Settings.of(body.preset or backend.options.preset, **changes)

    def post(path: str, model: type[schemas.Body], reply: type[BaseModel]) -> Callable[[Endpoint], Endpoint]:
        return app.post(path, response_model=reply, tags=["Queries"], openapi_extra=takes(model))

    async def in_steps(request: Request, work: Callable[[slice], list[Json]], stretches: list[slice]) -> Response:
        reply = Reply()
        await backend.reading.each(lambda step: reply.add(work(step)), stretches, request)
        return reply.response()

    @post("/v1/retrieve", schemas.RetrieveRequest, Results[replies.Retrieval])
    async def retrieve(request: Request) -> Response:
        """Each sentence's substitute and best matches, as `iikae retrieve --json` gives them."""
        body = await read(request, schemas.RetrieveRequest)
        corpus, texts = corpus_of(request, body.tags), body.sentences
        look_up = LookUp(settings_of(body), body.lang, body.top, body.context, body.log)
        retrieval = _Retrieval(corpus, look_up, body.text_diff, body.entries)
        cost = Cost(body.top, look_up.settings)
        if cost.is_small(texts):
            return Reply().add(await merger.submit(retrieval, texts)).response()
        _, stretches = await planned(corpus, body.lang, texts, cost)
        return await in_steps(request, lambda step: retrieval.results(texts[step]), stretches)

    @post("/v1/translate", schemas.TranslateRequest, Results[replies.Translated])
    async def translate(request: Request) -> Response:
        """Each sentence's translation, from the store where it can be, as `iikae translate --json` gives it."""
        body = await read(request, schemas.TranslateRequest)
        engine_first = backend.options.engine_first if body.engine_first is None else body.engine_first
        job = Job(
            settings_of(body), body.lang, body.to, body.context, body.log, body.use_engine, body.pre_edit, engine_first
        )
        results = await translated(request, corpus_of(request, body.tags), job, body.sentences)
        if any(result.failed for result in results) and all(result.translation is None for result in results):
            raise EngineError(next(result.reason for result in results if result.failed))
        return await backend.reading.run(lambda: Reply().add(map(Translated.to_json, results)).response())

    @post("/v1/compare", schemas.CompareRequest, Results[replies.Comparison])
    async def compare(request: Request) -> Response:
        """The score and the verdict that a retrieval would give each candidate."""
        body = await read(request, schemas.CompareRequest)
        pairs, settings = [(pair.input, pair.candidate) for pair in body.pairs], settings_of(body)
        longer = [max(pair, key=lambda text: len(text) * (len(text) <= MAX_SENTENCE_LENGTH)) for pair in pairs]
        language, stretches = await planned(corpus_of(request), body.lang, longer, Cost(2))

        def work(step: slice) -> list[Json]:
            return [each.to_json(body.text_diff) for each in compare_many(pairs[step], language, settings)]

        return await in_steps(request, work, stretches)

    @post("/v1/analyze", schemas.TextsRequest, Results[replies.Analysis])
    async def analyze(request: Request) -> Response:
        """The words that the similarity measures see."""
        body = await read(request, schemas.TextsRequest)
        language, stretches = await planned(corpus_of(request), body.lang, body.sentences, Cost())
        return await in_steps(request, lambda step: [_analysis(t, language) for t in body.sentences[step]], stretches)

    @post("/v1/tidy", schemas.TextsRequest, Results[replies.Tidying])
    async def tidy(request: Request) -> Response:
        """Each text without its noise, with capitals and final marks."""
        body = await read(request, schemas.TextsRequest)
        language, stretches = await planned(corpus_of(request), body.lang, body.sentences, Cost())
        return await in_steps(request, lambda step: [_tidying(t, language) for t in body.sentences[step]], stretches)

    @post("/v1/find", schemas.FindRequest, replies.Found)
    async def find(request: Request) -> Response:
        """The entries that hold a text on any side, the shortest first."""
        body = await read(request, schemas.FindRequest)
        found = await backend.reading.run(partial(corpus_of(request, body.tags).find, body.text, body.limit + 1))
        shown, more = map(_entry, found[: body.limit]), len(found) > body.limit
        return await backend.reading.run(lambda: Reply().add(shown).response(more=more))

    @post("/v1/gaps", schemas.GapsRequest, replies.Gaps)
    async def gaps(request: Request) -> Response:
        """The most frequent wordings that the store cannot answer, among `sentences` or else the latest hits."""
        body = await read(request, schemas.GapsRequest)
        corpus = corpus_of(request, body.tags)
        await planned(corpus, body.lang, body.sentences or [], Cost())

        def work() -> Response:
            texts = corpus.recent_inputs(corpus.side(body.lang)) if body.sentences is None else body.sentences
            found = corpus.gaps(Job(Settings(), body.lang, body.to), texts, body.top)
            return Reply().add(gap.to_json() for gap in found).response(inputs=len(texts))

        return await backend.reading.run(work)

    @app.get("/v1/info", response_model=replies.Info, tags=["Corpus"])
    async def info(request: Request) -> Response:
        """What the store holds within the key's scope, and how this service was started."""
        return answer(await backend.reading.run(corpus_of(request).info))


async def planned(corpus: Corpus, lang: str | None, texts: Sequence[str], cost: Cost) -> tuple[Language, list[slice]]:
    def work() -> tuple[Language, list[slice]]:
        language = corpus.language(lang)
        return language, steps(texts, language, cost)

    return await corpus.backend.reading.run(work)


async def translated(request: Request, corpus: Corpus, job: Job, texts: Sequence[str]) -> list[Translated]:
    """What needs no engine does not queue behind one."""
    backend, cost = corpus.backend, Cost(1, job.settings)
    uses_engine = job.use_engine and backend.options.engine is not None
    if not cost.is_small(texts):
        batches = [texts[step] for step in (await planned(corpus, job.lang, texts, cost))[1]]
    else:
        batches = [texts]
        if uses_engine and backend.translating.is_full:
            uses_engine = not await backend.reading.run(partial(corpus.is_stored, job, texts))
    lane = backend.translating if uses_engine else backend.reading
    results = await lane.each(partial(corpus.translate, job), batches, request)
    return [result for batch in results for result in batch]


def _entry(found: Found) -> Json:
    """Without its ranks, which count the imports and edits of every scope."""
    fields = {"context": "", "provenance": {}} | found.to_json()
    return {name: value for name, value in fields.items() if name not in ("rank", "preferred")}


def _analysis(text: str, language: Language) -> Json:
    try:
        return language.analyze(text).to_json()
    except SentenceError as error:
        return {"text": text, "words": [], "slots": [], "clauses": [], "reason": str(error)}


def _tidying(text: str, language: Language) -> Json:
    try:
        return {"input": text, "tidied": language.tidy(text)}
    except SentenceError as error:
        return {"input": text, "tidied": text, "reason": str(error)}
