"""The service with two routes that do nothing, to measure beside: python -m benchmarks.service_empty STORE"""

import sys

from fastapi import Request, Response

from iikae.service.app import create_app
from iikae.service.options import Options
from iikae.service.run import run
from iikae.service.schemas import RetrieveRequest
from iikae.service.wire import read


def with_empty_routes(options):
    app = create_app(options)

    @app.post("/empty-json")
    async def empty_json(request: Request):
        await read(request, RetrieveRequest)
        return Response()

    @app.post("/empty")
    async def empty():
        return Response()

    app.routes[:] = [*reversed(app.routes[-2:]), *app.routes[:-2]]  # Routes are tried in order.
    return app


if __name__ == "__main__":
    run(Options(sys.argv[1], port=0), with_empty_routes)
