"""JSON in and out, and the one shape that every error has: {"error": message}."""

from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException

Json = dict[str, Any]
Endpoint = Callable[..., Awaitable[Response]]
Model = TypeVar("Model", bound=BaseModel)

PROBLEMS_SHOWN = 3
MAX_FIELDS = 100_000
SCHEMAS = "#/components/schemas/{model}"
BODIES: set[type[BaseModel]] = set()  # Those that the description refers to.


def answer(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Skips FastAPI's validation of responses: the tests hold them to the schema instead."""
    return Response(to_json(content), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer({"error": message.encode(errors="replace").decode()}, status, headers)


def describe(problems: list[Any]) -> str:
    """Pydantic's findings in one line, without the values that were sent."""
    shown, more = problems[:PROBLEMS_SHOWN], len(problems) - PROBLEMS_SHOWN
    lines = [f"{'.'.join(str(step)[:40] for step in found['loc']) or 'body'}: {found['msg']}" for found in shown]
    return "; ".join(lines) + (f"; and {more} more" if more > 0 else "")


async def json_body(request: Request) -> bytes:
    """Each field has a colon, and a flood of wrong fields would keep the event loop for a second."""
    body = await request.body()
    if body.count(b":") > MAX_FIELDS:
        raise HTTPException(413, f"the body has over {MAX_FIELDS:,} fields; send smaller batches")
    return body.removeprefix(BOM_UTF8)


async def read(request: Request, model: type[Model]) -> Model:
    """The body as JSON, whatever its Content-Type: `curl -d` calls it a form, which FastAPI's own reader refuses."""
    try:
        return model.model_validate_json(await json_body(request))
    except ValidationError as error:
        problems = error.errors(include_input=False, include_url=False)
        statuses = {"json_invalid": 400, "too_long": 413}
        raise HTTPException(statuses.get(problems[0]["type"], 422), describe(problems)) from None


def takes(model: type[BaseModel], *other_types: str) -> Json:
    """For `openapi_extra`: the body that a route `read`s."""
    BODIES.add(model)
    schema = {"schema": {"$ref": SCHEMAS.format(model=model.__name__)}}
    return {"requestBody": {"required": True, "content": dict.fromkeys(("application/json", *other_types), schema)}}
