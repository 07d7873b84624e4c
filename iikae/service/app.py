"""Puts the routes, the page and the guards together as one ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException

from iikae import __version__
from iikae.errors import CorpusError, IikaeError, SentenceError, UsageError
from iikae.indexer.edits import UnknownEntryError
from iikae.service import replies
from iikae.service.api import add_query_routes
from iikae.service.backend import Backend
from iikae.service.edits import add_edit_routes
from iikae.service.gate import PUBLIC_PATHS, Gate, access_of, asked_tags
from iikae.service.libretranslate import add_libretranslate_routes
from iikae.service.limits import TooLargeError
from iikae.service.monitor import Monitor
from iikae.service.options import Options
from iikae.service.tmserver import add_tmserver_routes
from iikae.service.wire import BODIES, SCHEMAS, answer, describe, refusal

_STATIC = Path(__file__).parent / "static"
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(options: Options) -> FastAPI:
    backend = Backend(options)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(backend):
            backend.start()
            yield

    app = FastAPIOffline(
        title="iikae",
        summary="Finds a sentence that says the same thing and translates well, and has that translated.",
        version=__version__,
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name + "_fuzzy" * ("fuzzy" in route.path),
        # Its spans and logs would carry URLs and error messages, and so sentences.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={
            "4XX": {"model": replies.Error, "description": "The request is refused."},
            503: {"model": replies.Error, "description": "The store or the engine is down."},
        },
        exception_handlers=dict.fromkeys((HTTPException, RequestValidationError, IikaeError), _handle),
    )
    add_query_routes(app, backend)
    add_edit_routes(app, backend)
    add_libretranslate_routes(app, backend)
    add_tmserver_routes(app, backend)
    _add_operations_routes(app, backend)
    _describe(app, has_keys=bool(options.keys))

    app.add_middleware(Gate, options, backend.keyring)
    if options.allowed_origins:
        app.add_middleware(CORSMiddleware, options.allowed_origins, ("GET", "POST", "DELETE"), ("*",))
    app.add_middleware(Monitor, backend.metrics, options.access_log)
    return app


def _add_operations_routes(app: FastAPI, backend: Backend) -> None:
    @app.get("/health", response_model=replies.Health, tags=["Operations"])
    async def health() -> Response:
        """Whether the store answers a query now. Needs no key."""
        if await backend.is_healthy():
            return answer({"status": "ok"})
        return answer({"status": "unavailable", "error": "the store does not answer; the service's log says why"}, 503)

    @app.get("/metrics", response_class=PlainTextResponse, tags=["Operations"])
    async def metrics(request: Request) -> Response:
        """For Prometheus, summed over the workers and over all keys."""
        if access_of(request.scope).is_scoped:
            raise HTTPException(403, "the metrics count every key's requests, so they need a key with no tags")
        if asked_tags(request.scope):
            raise UsageError("the metrics cannot be filtered by tags")
        await backend.is_healthy()
        return Response(backend.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html", headers=_PAGE_HEADERS)

    app.mount("/static", StaticFiles(directory=_STATIC))


def _describe(app: FastAPI, has_keys: bool) -> None:
    """Add what FastAPI does not know of: the bodies that routes read, and the key that the gate checks."""
    description = app.openapi()
    bodies = sorted(BODIES, key=lambda model: model.__name__)
    _, schemas = models_json_schema([(model, "validation") for model in bodies], ref_template=SCHEMAS)
    description["components"]["schemas"] |= schemas["$defs"]
    if has_keys:
        description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in description["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if path in PUBLIC_PATHS else [{"key": []}]


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(422, describe(list(error.errors())))
    if isinstance(error, UnknownEntryError):
        return refusal(404, str(error))
    if isinstance(error, UsageError | SentenceError | CorpusError):
        return refusal(413 if isinstance(error, TooLargeError) else 422, str(error))
    # The message says where the store is, which is not for those without a key.
    message = "the store or the engine is down" if request.scope["path"] == "/languages" else str(error)
    return refusal(503, message, {"Retry-After": "1"})
