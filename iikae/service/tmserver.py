"""The look-up of tmserver and amaGama, which Weblate reads."""

from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from pydantic import BaseModel
from starlette.convertors import PathConvertor, register_url_convertor

from iikae.language.codes import normalise
from iikae.retriever import Match, Settings
from iikae.service.backend import Backend
from iikae.service.corpus import Corpus, LookUp, closest
from iikae.service.gate import access_of
from iikae.service.limits import Cost, steps
from iikae.service.weblate import Unmasked, unmaskings
from iikae.service.wire import Json, answer

MAX_CANDIDATES = 30
_AUTOMATIC = 80  # From this quality up, Weblate fills in a translation unasked.
# Whatever the service's preset: with no verdict to show, "accepted" has to mean the same meaning.
_SAME, _SIMILAR = Settings(slots=False), Settings(slots=False, search="open")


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
    about = "Similar sentences too, with a quality under 80." if fuzzy else "Only sentences that say the same."

    @app.get(f"{base}/languages/", response_model=TmLanguages, tags=["tmserver"])
    async def tm_languages(request: Request) -> Response:
        corpus = Corpus(backend, access_of(request.scope))
        return answer(await backend.reading.run(lambda: _languages(corpus)))

    @app.get(base + "/{source}/{target}/unit/{text:text}", response_model=list[Unit], tags=["tmserver"], summary=about)
    async def tm_units(
        request: Request,
        source: str,
        target: str,
        text: str,
        min_similarity: Annotated[float, Query(ge=0, le=100)] = 0,
        max_candidates: Annotated[int, Query(ge=1, le=MAX_CANDIDATES)] = 5,
    ) -> Response:
        corpus = Corpus(backend, access_of(request.scope))
        units = await backend.reading.run(lambda: _units(corpus, text, source, target, fuzzy))
        wanted = [unit for unit in units if unit["quality"] >= min_similarity]
        return answer(wanted[:max_candidates], headers={"Cache-Control": "no-store"})


def _languages(corpus: Corpus) -> Json:
    sides = corpus.sides()
    targets = [code for side in sides for code in corpus.stored_targets(side)] or corpus.backend.options.targets[:1]

    def listed(codes: list[str]) -> list[str]:
        """Weblate asks only for a pair that is listed, and a project in `en` wants `en_us` too."""
        return sorted({form for code in codes for form in (code.replace("-", "_"), code.partition("-")[0])})

    return {"sourceLanguages": listed(list(sides)), "targetLanguages": listed(list(targets))}


def _units(corpus: Corpus, text: str, source: str, target: str, fuzzy: bool) -> list[Json]:
    """Languages that the corpus lacks have no units and are no error: Weblate tries English into German to test us."""
    if (side := closest(source, corpus.sides())) is None:
        return []
    is_default = closest(target, corpus.backend.options.targets[:1]) is not None
    # The corpus may not name its translations' language, where --to does.
    stored_as = None if is_default and not corpus.stored_targets(side) else normalise(target)
    steps([text], corpus.language(side), Cost(MAX_CANDIDATES))
    readings = unmaskings(text, corpus, side)
    look_up = LookUp(_SIMILAR if fuzzy else _SAME, side, MAX_CANDIDATES, log=readings == [Unmasked(text)])
    readings = readings or [Unmasked(text)] * fuzzy
    units: dict[tuple[str, str], float] = {}
    for reading, result in zip(readings, corpus.retrieve(look_up, [each.text for each in readings]), strict=True):
        # Where the best match has real rivals, a lesser match must not settle the matter.
        best = result.best and result.best.preference(stored_as)
        is_undecided = best is not None and best.text is None and bool(best.rivals)
        for match in (match for match in (result.best, *result.matches) if match and (fuzzy or match.accepted)):
            preference = match.preference(stored_as)
            for rival in preference.rivals:
                if masked := reading.masked(rival.text):
                    unit = reading.masked(match.text) or match.text, masked
                    quality = _quality(match, rival.text == preference.text and not is_undecided, reading.is_exact)
                    units[unit] = max(units.get(unit, 0), quality)
    ranked = sorted(units.items(), key=lambda unit: -unit[1])
    return [{"source": one, "target": other, "quality": quality, "context": ""} for (one, other), quality in ranked]


def _quality(match: Match, is_preferred: bool, is_exact: bool) -> float:
    """The verdict sets the band, since a polite form can look far less alike than a negation does."""
    if not match.accepted:
        return round((_AUTOMATIC - 2) * match.score, 1)
    if not is_preferred:
        return _AUTOMATIC - 1.0
    return 100.0 if match.identical and is_exact else round(_AUTOMATIC + (99 - _AUTOMATIC) * match.score, 1)
