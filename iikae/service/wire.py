"""JSON in and out, and the one shape that every error has: {"error": message}."""

from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException

Model = TypeVar("Model", bound=BaseModel)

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


class JsonRoute(APIRoute):
    """For `async def endpoint(body: Model) -> Response`, with the same OpenAPI description as any other route.

    It parses and validates in one step. FastAPI's general handler costs about as much as a retrieval does.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint = self.endpoint
        model = get_type_hints(endpoint).get("body")
        if model is None:
            return super().get_route_handler()

        async def handle(request: Request) -> Response:
            response: Response = await endpoint(parse(model, await request.body()))
            return response

        return handle
