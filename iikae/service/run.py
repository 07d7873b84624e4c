"""Listens, starts the workers, and stops them when their requests are done."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from iikae.errors import IikaeError
from iikae.service.app import create_app
from iikae.service.backend import Backend
from iikae.service.monitor import SHARED_METRICS_VARIABLE, log
from iikae.service.options import Options

SHUTDOWN_SECONDS = 30

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "iikae": {"handlers": ["stderr"], "level": "INFO", "propagate": False},
        "uvicorn": {"handlers": ["stderr"], "level": "WARNING", "propagate": False},
    },
    # The search servers' clients log the bodies of requests that fail.
    "root": {"handlers": ["stderr"], "level": "ERROR"},
}


def run(options: Options, factory: Callable[[Options], ASGIApp] = create_app) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    with closing(Backend(options)) as trial:  # So that a mistake gets one clear line, not a traceback for each worker.
        trial.check()
    with _listen(options.host, options.port) as listener:
        config = _configure(partial(factory, options), options.workers)
        host, port = listener.getsockname()[:2]
        log.info("serving %s at http://%s:%d", trial.store.location, f"[{host}]" if ":" in host else host, port)
        (_run_one if options.workers == 1 else _run_several)(config, listener)


def _configure(factory: Callable[[], ASGIApp], workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_in_worker, factory),
        factory=True,
        workers=workers,
        lifespan="on",
        ws="none",
        log_config=_LOGGING,
        access_log=False,  # It would hold the sentences in tmserver's URLs. `Monitor` writes one that does not.
        proxy_headers=False,
        server_header=False,
        headers=[("X-Content-Type-Options", "nosniff")],
        timeout_keep_alive=75,  # Longer than a load balancer's usual 60 s, so that it is the one to hang up.
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=20,
    )


def _in_worker(factory: Callable[[], ASGIApp]) -> ASGIApp:
    app = factory()
    # Requests under way hold thousands of objects and make few cycles, so collecting at Python's pace is waste.
    gc.freeze()
    gc.set_threshold(20_000)
    sys.setswitchinterval(0.001)  # How long a thread at work may keep the event loop waiting, each time.
    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = error.strerror if error.errno is None or error.errno < 0 else os.strerror(error.errno)
        raise IikaeError(f"cannot listen on {host}, port {port}: {cause}; see --host and --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _run_one(config: uvicorn.Config, listener: socket.socket) -> None:
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which would turn a clean exit into a kill.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])


def _run_several(config: uvicorn.Config, listener: socket.socket) -> None:
    with TemporaryDirectory(prefix="iikae-metrics-") as folder:
        os.environ[SHARED_METRICS_VARIABLE] = folder
        supervisor = Multiprocess(config, [listener])
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise IikaeError("a worker could not start; the log above says why")
