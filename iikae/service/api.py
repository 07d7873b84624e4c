"""The routes under /v1."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import FastAPI, Path, Response
from starlette.exceptions import HTTPException

from iikae.entries import Entry, Translation, checked_tags
from iikae.errors import EngineError, SentenceError
from iikae.language import Language, load_language
from iikae.retriever import Settings, compare_many
from iikae.service import schemas
from iikae.service.backend import Backend, Json, LookUp
from iikae.service.wire import answer
from iikae.translator.targets import language_code

_PARTS = frozenset(schemas.Judged.model_fields) - {"preset"}


def add_query_routes(app: FastAPI, backend: Backend) -> None:
    def settings_of(body: schemas.Judged) -> Settings:
        changes = {name: getattr(body, name) for name in _PARTS & body.model_fields_set}
        return Settings.of(body.preset or backend.options.preset, **changes)

    def language_of(code: str | None) -> Language:
        stored = backend.language()
        return stored if code is None or code.lower() == stored.code else load_language(code)

    @app.post("/v1/retrieve", response_model=schemas.Retrievals, tags=["Queries"])
    async def retrieve(body: schemas.RetrieveRequest) -> Response:
        """Each sentence's substitute and best matches, as `iikae retrieve --json` gives them."""
        look_up = LookUp(settings_of(body), checked_tags(body.tags) if body.tags else (), body.top, body.text_diff)
        return answer({"results": await backend.retrieve_json(look_up, body.sentences)})

    @app.post("/v1/translate", response_model=schemas.Translations, tags=["Queries"])
    async def translate(body: schemas.TranslateRequest) -> Response:
        """Each sentence's translation, with pre-editing where it is hard, as `iikae translate --json` gives it."""

        def work() -> Response:
            results = backend.translate(body.sentences, body.to, settings_of(body), body.tags or (), body.pre_edit)
            if any(result.failed for result in results) and all(result.translation is None for result in results):
                raise EngineError(next(result.reason for result in results if result.failed))
            return answer({"results": [result.to_json() for result in results]})

        return await backend.translating.run(work)

    @app.post("/v1/compare", response_model=schemas.Comparisons, tags=["Queries"])
    async def compare(body: schemas.CompareRequest) -> Response:
        """The score and the verdict that a retrieval would give each candidate."""

        def work() -> Response:
            pairs = [(pair.input, pair.candidate) for pair in body.pairs]
            comparisons = compare_many(pairs, language_of(body.lang), settings_of(body))
            return answer({"results": [each.to_json(with_text_diff=body.text_diff) for each in comparisons]})

        return await backend.reading.run(work)

    @app.post("/v1/analyze", response_model=schemas.Analyses, tags=["Queries"])
    async def analyze(body: schemas.AnalyzeRequest) -> Response:
        """The words that the similarity measures see."""

        def work() -> Response:
            language = language_of(body.lang)
            return answer({"results": [_analysis(text, language) for text in body.sentences]})

        return await backend.reading.run(work)


def add_corpus_routes(app: FastAPI, backend: Backend) -> None:
    async def delete(ids: Sequence[str], texts: Sequence[str] = (), tags: Sequence[str] = ()) -> int:
        return await backend.writing.run(lambda: backend.indexer().delete(ids, texts, tags))

    @app.get("/v1/info", response_model=schemas.Info, tags=["Corpus"])
    async def info() -> Response:
        """What the store holds, and how this service was started."""

        def work() -> Response:
            stored = backend.indexer().info().to_json()
            del stored["store"]  # Where it lies is the operator's business.
            options, targets = backend.options, backend.translated_languages()[1]
            service = {"preset": options.preset, "translates": bool(options.engine), "translates_into": targets}
            return answer(stored | service)

        return await backend.reading.run(work)

    @app.post("/v1/entries", response_model=schemas.Added, tags=["Corpus"])
    async def add_entries(body: schemas.AddRequest) -> Response:
        """Add entries. They can be found as soon as this returns. Always needs the API key."""

        def work() -> Response:
            entries = [_entry(new, body.tags, index) for index, new in enumerate(body.entries)]
            report = backend.indexer().add(entries)
            reasons = {example.line: example.reason for example in report.examples}
            ids = [None if entry.line in reasons else entry.id for entry in entries]
            skipped = [{"index": index, "reason": reason} for index, reason in reasons.items()]
            return answer({"added": report.added, "present": report.present, "ids": ids, "skipped": skipped})

        return await backend.writing.run(work)

    @app.delete("/v1/entries", response_model=schemas.Deleted, tags=["Corpus"])
    async def delete_entries(body: schemas.DeleteRequest) -> Response:
        """Delete the entries that carry all `tags` and, if `ids` or `texts` are given, have one of them."""
        return answer({"deleted": await delete(body.ids, [text.strip() for text in body.texts], body.tags)})

    @app.delete("/v1/entries/{id}", response_model=schemas.Deleted, tags=["Corpus"])
    async def delete_entry(id: Annotated[str, Path(pattern="^[0-9a-f]{32}$")]) -> Response:
        """Delete one entry."""
        if not await delete([id]):
            raise HTTPException(404, "no entry has this id")
        return answer({"deleted": 1})


def _entry(new: schemas.NewEntry, tags: list[str], index: int) -> Entry:
    translations = (Translation(each.text, each.language and language_code(each.language)) for each in new.translations)
    return Entry(new.text.strip(), tuple(dict.fromkeys(translations)), checked_tags(new.tags + tags), "api", index)


def _analysis(text: str, language: Language) -> Json:
    try:
        return language.analyze(text).to_json()
    except SentenceError as error:
        return {"text": text, "words": [], "reason": str(error)}
