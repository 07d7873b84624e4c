"""The look-up of tmserver and amaGama, which Weblate reads."""

from typing import Annotated

from fastapi import FastAPI, Query, Response
from pydantic import BaseModel
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.exceptions import HTTPException

from iikae.retriever import Match, Settings
from iikae.service.backend import Backend, Json, LookUp
from iikae.service.wire import answer
from iikae.translator.targets import covers, language_code, translations_into

MAX_CANDIDATES = 30
_AUTOMATIC = 80  # From this quality up, Weblate fills in a translation unasked.


class _AnyText(PathConvertor):
    regex = r"[\s\S]*"  # Line breaks too.


register_url_convertor("text", _AnyText())


class Unit(BaseModel):
    source: str
    target: str
    quality: float
    context: str


class TmLanguages(BaseModel):
    sourceLanguages: list[str]
    targetLanguages: list[str]


def add_tmserver_routes(app: FastAPI, backend: Backend) -> None:
    # Weblate can be given only a base URL, so asking for refused matches too has to be part of that.
    _add_routes(app, backend, "/tmserver", fuzzy=False)
    _add_routes(app, backend, "/tmserver-fuzzy", fuzzy=True)


def _add_routes(app: FastAPI, backend: Backend, base: str, fuzzy: bool) -> None:
    # Whatever the service's preset: with no verdict to show, "accepted" has to mean the same meaning.
    look_up = LookUp(Settings.of("safe", search="open" if fuzzy else None), (), MAX_CANDIDATES)
    about = "Similar sentences too, with a quality under 80." if fuzzy else "Only sentences that say the same."

    def units_for(text: str, source: str, target: str) -> list[Json]:
        language, targets = backend.stored_languages()
        if not covers(language_code(source), language):
            raise HTTPException(404, f"the corpus's sentences are in {language}")
        target = language_code(target)
        if not targets and backend.options.targets and covers(target, backend.options.targets[0]):
            stored_as = None  # The corpus does not name its translations' language, but --to does.
        elif any(covers(target, stored) for stored in targets):
            stored_as = target
        else:
            raise HTTPException(404, f"the corpus's translations are in {', '.join(targets) or 'no named language'}")
        result = backend.retrieve(look_up, [text])[0]
        matches = {match.text: match for match in (result.best, *result.matches) if match and (fuzzy or match.accepted)}
        return [
            {"source": match.text, "target": translation, "quality": _quality(match), "context": ""}
            for match in sorted(matches.values(), key=_quality, reverse=True)
            for translation in translations_into(stored_as, match.translations)
        ]

    @app.get(f"{base}/languages/", response_model=TmLanguages, tags=["tmserver"])
    async def tm_languages() -> Response:
        source, targets = await backend.reading.run(backend.stored_languages)
        codes = [code.replace("-", "_") for code in targets or backend.options.targets[:1]]
        # Weblate asks only for a pair that is listed, and a project in `en` wants `en_us` too.
        listed = sorted({*codes, *(code.partition("_")[0] for code in codes)})
        return answer({"sourceLanguages": [source], "targetLanguages": listed})

    @app.get(base + "/{source}/{target}/unit/{text:text}", response_model=list[Unit], tags=["tmserver"], summary=about)
    async def tm_units(
        source: str,
        target: str,
        text: str,
        min_similarity: Annotated[float, Query(ge=0, le=100)] = 0,
        max_candidates: Annotated[int, Query(ge=1, le=MAX_CANDIDATES)] = 5,
    ) -> Response:
        units = await backend.reading.run(lambda: units_for(text, source, target))
        wanted = [unit for unit in units if unit["quality"] >= min_similarity]
        return answer(wanted[:max_candidates], headers={"Cache-Control": "no-store"})


def _quality(match: Match) -> float:
    """The verdict sets the band, since a polite form can look far less alike than a negation does."""
    if not match.accepted:
        return round((_AUTOMATIC - 1) * match.score, 1)
    return 100.0 if match.identical else round(_AUTOMATIC + (99 - _AUTOMATIC) * match.score, 1)
