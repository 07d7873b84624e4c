"""JSON in and out, and the one shape that every error has: {"error": message}."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_type_hints

from fastapi import Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from iikae.errors import IikaeError

Model = TypeVar("Model", bound=BaseModel)
Explain = Callable[[Scope, Exception], Response]

PROBLEMS_SHOWN = 3


def answer(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Skips FastAPI's validation of responses: the tests hold them to the schema instead."""
    return Response(to_json(content), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer({"error": message.encode(errors="replace").decode()}, status, headers)


def describe(problems: list[Any]) -> str:
    """Pydantic's findings in one line, without the values that were sent."""
    lines = [f"{'.'.join(str(step)[:40] for step in found['loc']) or 'body'}: {found['msg']}" for found in problems]
    more = len(lines) - PROBLEMS_SHOWN
    return "; ".join(lines[:PROBLEMS_SHOWN]) + (f"; and {more} more" if more > 0 else "")


def without_bom(body: bytes) -> bytes:
    return body.removeprefix(BOM_UTF8)


def parse(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(without_bom(body))
    except ValidationError as error:
        problems = error.errors(include_input=False, include_url=False)
        statuses = {"json_invalid": 400, "too_long": 413}
        raise HTTPException(statuses.get(problems[0]["type"], 422), describe(problems)) from None


class JsonRoutes:
    """Calls each `async def endpoint(body: Model) -> Response` directly, and leaves FastAPI to describe it.

    FastAPI's own way to an endpoint costs about as much as a retrieval does.
    """

    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute], explain: Explain) -> None:
        self._app, self._explain = app, explain
        self._routes = {
            (method, route.path): (route, model)
            for route in routes
            if isinstance(route, APIRoute) and (model := get_type_hints(route.endpoint).get("body"))
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (found := self._routes.get((scope["method"], scope["path"]))) is None:
            return await self._app(scope, receive, send)
        scope["route"], model = found
        try:
            response = await scope["route"].endpoint(parse(model, await _body(receive)))
        except (HTTPException, IikaeError) as error:
            response = self._explain(scope, error)
        await response(scope, receive, send)
        return None


async def _body(receive: Receive) -> bytes:
    chunks = []
    while (message := await receive())["type"] == "http.request":
        chunks.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(chunks)
    raise ClientDisconnect
