"""LibreTranslate's /translate and /languages, so that its clients need only another URL."""

from typing import Annotated, Any, Literal

from babel import Locale, UnknownLocaleError
from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException

from iikae.errors import EngineError, UsageError
from iikae.retriever import Settings
from iikae.service.backend import Backend, Json
from iikae.service.documents import Document
from iikae.service.gate import is_key, offered_key
from iikae.service.schemas import MAX_SENTENCES, LanguageCode
from iikae.service.wire import answer, describe, without_bom
from iikae.translator import Translated
from iikae.translator.targets import covers, language_code

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_ALIASES = {"zt": "zh-hant", "pb": "pt-br"}
_SAME_SCRIPT = {"zh-hans": ("zh-cn", "zh-sg"), "zh-hant": ("zh-tw", "zh-hk")}


class LibreRequest(BaseModel):
    q: Annotated[str, Field(min_length=1)] | Annotated[list[str], Field(min_length=1, max_length=MAX_SENTENCES)]
    source: LanguageCode = Field(examples=["ja"], description="The corpus's language, or auto.")
    target: LanguageCode
    format: Literal["text", "html"] | None = "text"
    alternatives: int | None = 0
    api_key: str | None = None


class LibreTranslation(BaseModel):
    translatedText: str | list[str]
    untranslated: dict[str, str] = Field({}, description='For a list: why the text at each of these places is "".')


class LibreLanguage(BaseModel):
    code: str
    name: str
    targets: list[str]


def add_libretranslate_routes(app: FastAPI, backend: Backend) -> None:
    content = {kind: {"schema": LibreRequest.model_json_schema()} for kind in ("application/json", _FORMS[0])}

    @app.post(
        "/translate",
        response_model=LibreTranslation,
        tags=["LibreTranslate"],
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )
    async def libre_translate(request: Request) -> Response:
        """Translate with pre-editing. The key may go in the body, as `api_key`."""
        asked = await _read(request)
        if (key := backend.options.api_key) is not None:
            offered = (
                asked.api_key.encode(errors="replace") if asked.api_key else offered_key(dict(request.headers.raw))
            )
            if not offered:
                raise HTTPException(400, "Please contact the server operator to get an API key")
            if not is_key(offered, key):
                raise HTTPException(403, "Invalid API key")
        try:
            return answer(await backend.translating.run(lambda: _translate(asked, backend)))
        except UsageError as error:
            raise HTTPException(400, str(error)) from None

    @app.get("/languages", response_model=list[LibreLanguage], tags=["LibreTranslate"])
    async def libre_languages() -> Response:
        """The corpus's language with its targets, and then each target."""
        source, targets = await backend.reading.run(backend.translated_languages)
        codes = list(dict.fromkeys(_spelling(target) for target in targets if target != source))
        others = [{"code": code, "name": _name(code), "targets": []} for code in codes]
        return answer([{"code": source, "name": _name(source), "targets": codes}, *others])


async def _read(request: Request) -> LibreRequest:
    try:
        if request.headers.get("content-type", "").lower().startswith(_FORMS):
            async with request.form(max_files=0, max_fields=20) as form:
                return LibreRequest.model_validate({**request.query_params, **form})
        if body := await request.body():
            return LibreRequest.model_validate_json(without_bom(body))
        return LibreRequest.model_validate({**request.query_params})
    except ValidationError as error:
        problems = error.errors(include_input=False, include_url=False)
        if problems[0]["type"] == "json_invalid":
            raise HTTPException(400, "Invalid JSON format") from None
        if problems[0]["type"] in ("missing", "string_too_short"):
            raise HTTPException(400, f"Invalid request: missing {problems[0]['loc'][0]} parameter") from None
        raise HTTPException(400, f"Invalid request: {describe(problems)}") from None


def _translate(asked: LibreRequest, backend: Backend) -> Json:
    backend.engine()
    source, targets = backend.translated_languages()
    if asked.source.lower() != "auto" and not covers(language_code(asked.source), source):
        raise UsageError(f"{asked.source} is not supported")
    texts = [asked.q] if isinstance(asked.q, str) else asked.q
    untranslated: dict[int, str] = {}
    if language_code(asked.target) != source:
        documents = [Document(text, asked.format == "html") for text in texts]
        texts, untranslated = _translate_documents(documents, _target(asked.target, targets), backend)
    if isinstance(asked.q, str) and untranslated:
        raise UsageError(f"No translation: {untranslated[0]}")

    def for_each(values: list[Any]) -> Any:
        return values[0] if isinstance(asked.q, str) else values

    reply = {"translatedText": for_each(texts)}
    if asked.source.lower() == "auto":  # The language is assumed, not detected.
        reply["detectedLanguage"] = for_each([{"confidence": 0, "language": source}] * len(texts))
    if (asked.alternatives or 0) > 0:
        reply["alternatives"] = for_each([[]] * len(texts))
    return reply | {"untranslated": untranslated} if untranslated else reply


def _translate_documents(documents: list[Document], target: str, backend: Backend) -> tuple[list[str], dict[int, str]]:
    """Each one's translation or "", and the reason for each that has none."""
    segments = list(dict.fromkeys(segment.text for document in documents for segment in document.segments))
    if len(segments) > MAX_SENTENCES:
        raise UsageError(f"Invalid request: request ({len(segments)}) exceeds text limit ({MAX_SENTENCES})")
    results: dict[str, Translated] = {}
    for result in backend.translate(segments, target, Settings.of(backend.options.preset)):
        if result.failed:
            raise EngineError(result.reason)
        results[result.input] = result
    texts, untranslated = [], {}
    for index, document in enumerate(documents):
        own = [results[segment.text] for segment in document.segments]
        if lacking := [result for result in own if result.translation is None]:
            untranslated[index] = lacking[0].reason
        texts.append("" if lacking else document.rebuild([result.translation or "" for result in own]))
    return texts, untranslated


def _target(asked: str, targets: list[str]) -> str:
    """The service's own code for the language that the client means."""
    code = language_code(asked)
    code = _ALIASES.get(code, code)
    spelt_alike = [target for target in targets if code in (target, _spelling(target).lower())]
    # To LibreTranslate, plain zh is the simplified script.
    related = [t for t in targets if covers(code, t) and (code != "zh" or _spelling(t) != "zh-Hant")]
    if targets and not (spelt_alike or related):
        raise UsageError(f"{asked} is not supported")
    return [*spelt_alike, *related, code][0]


def _spelling(code: str) -> str:
    """As LibreTranslate writes it: pt-BR, zh-Hant."""
    code = next((script for script, regions in _SAME_SCRIPT.items() if code in regions), code)
    language, *subtags = code.split("-")
    return "-".join([language, *(subtag.title() if len(subtag) == 4 else subtag.upper() for subtag in subtags)])


def _name(code: str) -> str:
    try:
        return Locale.parse(code, sep="-").english_name or code
    except (ValueError, UnknownLocaleError):
        return code
