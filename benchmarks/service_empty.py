"""The routes that do nothing, to measure beside: python -m benchmarks.service_empty [STORE]

With a store, the service itself plus /empty, an ordinary FastAPI route, and /empty-json, which is called directly as
the /v1 routes are. Without, FastAPI alone, with none of iikae's guards or metrics.
"""

import socket
import sys

import uvicorn
from fastapi import FastAPI, Response

from iikae.service.app import create_app
from iikae.service.options import Options
from iikae.service.run import run
from iikae.service.schemas import RetrieveRequest


def with_empty_route(app):
    @app.post("/empty")
    async def empty():
        return Response()

    app.routes.insert(0, app.routes.pop())

    @app.post("/empty-json")
    async def empty_json(body: RetrieveRequest):
        return Response()

    return app


if __name__ == "__main__":
    if sys.argv[1:]:
        run(Options(sys.argv[1], port=0), lambda options: with_empty_route(create_app(options)))
    else:
        listener = socket.create_server(("127.0.0.1", 0))
        print(f"serving nothing at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        app = with_empty_route(FastAPI())
        config = uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False)
        uvicorn.Server(config).run([listener])
