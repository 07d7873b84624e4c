"""Metrics and logs. Neither holds anything that a client wrote: a request goes by its route's pattern."""

import logging
import os
import traceback
from collections.abc import Callable
from functools import cache, partial
from http import HTTPMethod
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from iikae.service.wire import refusal

SHARED_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
CLIENT_LEFT = 499  # nginx's code for it.
BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

log = logging.getLogger("iikae.service")


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        seconds = Histogram(
            "iikae_request_seconds", "Time to answer.", ["route", "status"], registry=registry, buckets=BUCKETS
        )
        verdicts = Counter("iikae_verdicts", "Sentences looked up, by what came of it.", ["kind"], registry=registry)
        routes = Counter("iikae_translations", "Sentences translated, by how.", ["route"], registry=registry)
        self.store_up = Gauge(
            "iikae_store_up", "1 if the store answers.", registry=registry, multiprocess_mode="mostrecent"
        )
        self.seconds = cache(seconds.labels)
        self.count_verdicts = partial(_count, cache(verdicts.labels))
        self.count_translations = partial(_count, cache(routes.labels))

    def exposition(self) -> bytes:
        if SHARED_METRICS_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        all_workers = CollectorRegistry()
        MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(all_workers)


def _count(counter_for: Callable[[str], Counter], labels: list[str]) -> None:
    for label in set(labels):
        counter_for(label).inc(labels.count(label))


class Monitor:
    """Times every request, and is the last stop for errors that nothing else expected."""

    def __init__(self, app: ASGIApp, metrics: Metrics, access_log: bool) -> None:
        self._app = app
        self._metrics = metrics
        self._access_log = access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = perf_counter()
        status = 0

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        except ClientDisconnect:
            status = CLIENT_LEFT
        except Exception as error:
            # Where it happened, but not its message, which may quote a sentence.
            log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
            if not status:
                await refusal(500, "internal error; the service's log says where")(scope, receive, noting_status)
        route = getattr(scope.get("route"), "path_format", "other")
        elapsed = perf_counter() - started
        self._metrics.seconds(route, status).observe(elapsed)
        if self._access_log:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "?"
            client = scope["client"][0] if scope.get("client") else "-"
            log.info("%s %s %s %d %.1f ms", client, method, route, status, elapsed * 1000)
        return None
