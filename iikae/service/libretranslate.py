"""LibreTranslate's /translate and /languages, so that its clients need only another URL."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException

from iikae.documents.html import Document
from iikae.errors import EngineError, UsageError
from iikae.language.codes import could_be, covers, english_name, normalise, primary, script
from iikae.retriever import Settings
from iikae.service.api import planned, translated
from iikae.service.backend import Backend
from iikae.service.corpus import Corpus, Job, closest
from iikae.service.gate import asked_tags, offered_key, refuse_misspelt_tags
from iikae.service.limits import MAX_PIECES, Cost, TooLargeError
from iikae.service.schemas import MAX_SENTENCES, LanguageCode, Tags
from iikae.service.weblate import MASK, unmaskings
from iikae.service.wire import Json, answer, describe, json_body, takes

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_ALIASES = {"zt": "zh-hant", "pb": "pt-br"}
_EXAMPLE: Json = {"q": "えーと、駅はどこですか", "source": "auto", "target": "en"}
# Weblate saves no service that cannot translate this one word, whatever languages the service lists.
_WEBLATES_CHECK, _ITS_TRANSLATION = (["test"], "en", "de"), ["Test"]


class LibreRequest(BaseModel):
    model_config = ConfigDict(extra="allow", json_schema_extra={"examples": [_EXAMPLE]})

    q: Annotated[str, Field(min_length=1)] | Annotated[list[str], Field(min_length=1, max_length=MAX_SENTENCES)]
    source: LanguageCode = Field(description="A language of the corpus or the engine, or auto.")
    target: LanguageCode
    format: Literal["text", "html"] | None = "text"
    alternatives: int | None = 0
    api_key: str | None = None
    tags: Tags = Field(default_factory=list, description="Only entries that carry all of these.")


class LibreTranslation(BaseModel):
    translatedText: str | list[str]


class LibreLanguage(BaseModel):
    code: str
    name: str
    targets: list[str]


def add_libretranslate_routes(app: FastAPI, backend: Backend) -> None:
    described: Json = {"tags": ["LibreTranslate"]}

    @app.post("/translate", response_model=LibreTranslation, openapi_extra=takes(LibreRequest, _FORMS[0]), **described)
    async def libre_translate(request: Request) -> Response:
        """Translate with pre-editing. The key may go in the body, as `api_key`."""
        try:
            asked = await _read(request)
            offered = (asked.api_key or "").encode(errors="replace") or offered_key(dict(request.headers.raw))
            if (access := backend.keyring.access(offered)) is None:
                if offered:
                    raise HTTPException(403, "Invalid API key")
                raise UsageError("Please contact the server operator to get an API key")
            refuse_misspelt_tags(asked.model_extra or ())
            corpus = Corpus(backend, access).within([*asked.tags, *asked_tags(request.scope)])
            return answer(await _reply(request, corpus, asked))
        except UsageError as error:
            raise HTTPException(400, str(error)) from None

    @app.get("/languages", response_model=list[LibreLanguage], **described)
    async def libre_languages(request: Request) -> Response:
        """The corpus's languages with their targets, and the engine's other pairs. Needs no key."""
        keyring, tags = backend.keyring, asked_tags(request.scope)
        access = keyring.access(offered_key(dict(request.headers.raw)))
        if access is None and tags:
            raise HTTPException(401, "tags need an API key", {"WWW-Authenticate": "Bearer"})
        corpus = Corpus(backend, access or keyring.stranger).within(tags)
        return answer(await backend.translating.run(partial(_languages, corpus)))


async def _read(request: Request) -> LibreRequest:
    try:
        query = {name: value for name, value in request.query_params.items() if name != "tags"}
        if request.headers.get("content-type", "").lower().startswith(_FORMS):
            async with request.form(max_files=0, max_fields=70) as form:
                return LibreRequest.model_validate({**query, **form, "tags": form.getlist("tags")})
        if body := await json_body(request):
            return LibreRequest.model_validate_json(body)
        return LibreRequest.model_validate(query)
    except ValidationError as error:
        problems = error.errors(include_input=False, include_url=False)
        if problems[0]["type"] == "json_invalid":
            raise UsageError("Invalid JSON format") from None
        if problems[0]["type"] in ("missing", "string_too_short"):
            raise UsageError(f"Invalid request: missing {problems[0]['loc'][0]} parameter") from None
        raise UsageError(f"Invalid request: {describe(problems)}") from None


async def _reply(request: Request, corpus: Corpus, asked: LibreRequest) -> Json:
    backend, is_auto = corpus.backend, asked.source.lower() == "auto"
    texts, target = [asked.q] if isinstance(asked.q, str) else asked.q, _standard(asked.target)
    source = _standard(asked.source)
    if is_auto:
        source = await backend.reading.run(partial(_guess, corpus, texts[0], target))
    job = Job(Settings.of(backend.options.preset), source, target, engine_first=backend.options.engine_first)
    try:
        if target != source:
            if own := await backend.reading.run(partial(_own_pair, corpus, source, target)):
                job = job._replace(to=own)
            else:
                job = await backend.translating.run(partial(_passed_on, corpus, job, asked))
            texts = await _translations(request, corpus, job, texts, asked.format == "html")
    except (UsageError, EngineError):
        if (asked.q, asked.source, asked.target) != _WEBLATES_CHECK:
            raise
        texts = _ITS_TRANSLATION

    def for_each(values: list[Any]) -> Any:
        return values[0] if isinstance(asked.q, str) else values

    reply = {"translatedText": for_each(texts)}
    if is_auto:
        reply["detectedLanguage"] = for_each([{"confidence": 0, "language": source}] * len(texts))
    if (asked.alternatives or 0) > 0:
        reply["alternatives"] = for_each([[]] * len(texts))
    return reply


def _guess(corpus: Corpus, text: str, target: str) -> str:
    """A side in the text's script, and if there is a choice, one that is not the target."""
    sides = corpus.sides()
    likely = [side for side in sides if could_be(side, text[:1000])] or [side for side in sides if side != target]
    if not likely:
        raise UsageError("the text's language is not the corpus's; name it as source")
    return min(likely, key=target.__eq__)


def _own_pair(corpus: Corpus, source: str, target: str) -> str | None:
    """The corpus's own code for the target, if it has this pair."""
    side = closest(source, corpus.sides())
    return side and closest(target, corpus.targets(side))


def _passed_on(corpus: Corpus, job: Job, asked: LibreRequest) -> Job:
    """A pair that the corpus lacks goes only to an engine that is known to have it."""
    source, target = str(job.lang), str(job.to)
    side = closest(source, corpus.sides())
    engine, pairs = corpus.backend.engine(), corpus.engine_pairs()
    takes_any = engine is not None and engine.multilingual and not engine.language_pairs()
    offered = [other for one, other in pairs if covers(one, source)]
    if not (side or offered or takes_any):
        raise UsageError(f"{asked.source} is not supported")
    nobody_knows = side and not pairs and not corpus.targets(side)
    if not (closest(target, offered) or takes_any or nobody_knows) or not corpus.allows(target):
        raise UsageError(f"{asked.target} is not supported")
    return job._replace(pre_edit=side is not None)


async def _translations(request: Request, corpus: Corpus, job: Job, texts: list[str], is_html: bool) -> list[str]:
    """One text with no translation fails them all, since clients would take a blank for its translation."""
    reading = corpus.backend.reading
    documents = await reading.run(partial(_documents, texts, is_html))
    messages = [] if is_html or not job.pre_edit else [t for t in texts if "\n" in t.strip() or MASK.search(t)]
    stretches = (await planned(corpus, job.lang, messages, Cost(1, Settings(search="open"))))[1] if messages else []
    found = await reading.each(lambda step: _stored_messages(corpus, job, messages[step]), stretches, request)
    whole = {text: translation for batch in found for text, translation in batch.items()}
    corpus.backend.metrics.count_translations(["stored"] * len(whole))

    segments = {segment.text: None for text in texts if text not in whole for segment in documents[text].segments}
    results = {result.input: result for result in await translated(request, corpus, job, list(segments))}
    for result in results.values():
        if result.failed:
            raise EngineError(result.reason)
    for text in (text for text in documents if text not in whole):
        own = [results[segment.text] for segment in documents[text].segments]
        if lacking := [result for result in own if not result.translation]:
            place = f" for text {texts.index(text) + 1}" if len(texts) > 1 else ""
            raise UsageError(f"No translation{place}: {lacking[0].reason}")
        whole[text] = documents[text].rebuild([result.translation or "" for result in own])
    return [whole[text] for text in texts]


def _documents(texts: list[str], is_html: bool) -> dict[str, Document]:
    if sum(text.count("<") if is_html else len(text.splitlines()) for text in texts) > 2 * MAX_PIECES:
        raise TooLargeError("the number of lines or tags", 2 * MAX_PIECES)
    return {text: Document(text, is_html) for text in texts}


def _stored_messages(corpus: Corpus, job: Job, texts: list[str]) -> dict[str, str]:
    """The translations of those that are stored whole, with their line breaks or with what Weblate has masked."""
    found, side = {}, corpus.side(job.lang)
    for text in texts:
        readings = [each for each in unmaskings(text, corpus, side) if each.is_exact]
        results = corpus.translate(job._replace(use_engine=False, log=False), [each.text.strip() for each in readings])
        pairs = zip(readings, results, strict=True)
        translations = {reading.masked(result.translation or "") for reading, result in pairs if result.identical}
        if len(translations) == 1 and (translation := translations.pop()):
            found[text] = text.replace(text.strip(), translation)
    return found


def _languages(corpus: Corpus) -> list[Json]:
    targets: dict[str, dict[str, None]] = {_spelling(side): {} for side in corpus.sides()}
    own = [(side, target) for side in corpus.sides() for target in corpus.targets(side)]
    for source, target in [*own, *corpus.engine_pairs()]:
        targets.setdefault(_spelling(source), {})[_spelling(target)] = None
        targets.setdefault(_spelling(target), {})
    return [{"code": code, "name": english_name(code), "targets": list(own)} for code, own in targets.items()]


def _standard(code: str) -> str:
    return _ALIASES.get(normalise(code), normalise(code))


def _spelling(code: str) -> str:
    """As LibreTranslate writes it: pt-BR, zh-Hant."""
    if primary(code) == "zh" and code != "zh":
        return f"zh-{script(code)}"
    language, *subtags = code.split("-")
    return "-".join([language, *(subtag.title() if len(subtag) == 4 else subtag.upper() for subtag in subtags)])
