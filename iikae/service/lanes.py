"""Where work runs, so that it holds up neither the event loop nor other requests."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from iikae.errors import StoreUnavailableError

MAX_PENDING = 1024
_LONG_JOBS = 8  # Under way at once in a lane. Each holds its reply so far.
_BRIEF_SECONDS = 0.02
_MAX_MERGED = 128
_GATHERING_TURNS = 4

Key = TypeVar("Key", bound=Hashable)
Step = TypeVar("Step")
T = TypeVar("T")


class Lane:
    """Threads for one kind of work, so that a stalled engine or a long write cannot use up those of the others."""

    def __init__(self, name: str, threads: int) -> None:
        self._name, self._threads = name, threads
        self._executor = ThreadPoolExecutor(threads, f"iikae-{name}")
        self._pending = 0
        self._long_jobs = asyncio.Semaphore(_LONG_JOBS)

    @property
    def is_full(self) -> bool:
        return self._pending >= self._threads

    async def run(self, work: Callable[[], T], is_brief: bool = False) -> T:
        """For brief work the event loop pauses a moment, as two threads that share the interpreter slow each other."""
        if self._pending >= MAX_PENDING:
            raise _too_many(self._name)
        self._pending += 1
        try:
            future = self._executor.submit(work)
            if is_brief and wait([future], _BRIEF_SECONDS).done:
                return future.result()
            return await asyncio.wrap_future(future)
        finally:
            self._pending -= 1

    async def each(self, work: Callable[[Step], T], steps: Sequence[Step], request: Request) -> list[T]:
        """Every step queues anew, behind the requests that came meanwhile. A client that leaves ends its job."""
        done: list[T] = []
        async with self._long_jobs if len(steps) > 1 else nullcontext():
            for step in steps:
                if done and await request.is_disconnected():
                    raise ClientDisconnect
                done.append(await self.run(partial(work, step)))
        return done

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


class _Waiting(NamedTuple):
    texts: list[str]
    future: asyncio.Future  # type: ignore[type-arg]


class Merger(Generic[Key, T]):
    """Answers small requests that are waiting at the same moment as one batch. No timer holds any back.

    `work(key, texts)` gives one result for each text.
    """

    def __init__(self, work: Callable[[Key, list[str]], list[T]], lane: Lane, at_once: int, is_brief: bool) -> None:
        self._work, self._lane, self._at_once, self._is_brief = work, lane, at_once, is_brief
        self._queues: dict[Key, list[_Waiting]] = {}
        self._runners: set[asyncio.Task[None]] = set()
        self._running = self._waiting = 0
        self._crowded = False

    def submit(self, key: Key, texts: list[str]) -> asyncio.Future[list[T]]:
        if self._waiting >= MAX_PENDING:
            raise _too_many("look-up")
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        queue = self._queues.setdefault(key, [])
        queue.append(_Waiting(texts, future))
        self._waiting += 1
        if len(queue) == 1 and self._running < self._at_once:
            self._running += 1
            runner = loop.create_task(self._drain())
            self._runners.add(runner)  # The loop holds tasks only weakly.
            runner.add_done_callback(self._runners.discard)
        return future

    async def _drain(self) -> None:
        try:
            await self._gather()
            while self._queues:
                key = next(iter(self._queues))
                queue = self._queues.pop(key)
                if rest := queue[_MAX_MERGED:]:
                    self._queues[key] = rest  # Behind the other keys.
                self._waiting -= len(queue) - len(rest)
                self._crowded = len(queue) > 1
                await self._answer(key, queue[:_MAX_MERGED])
        finally:
            self._running -= 1

    async def _gather(self) -> None:
        """Under load, let in the requests that are a turn or two of the event loop behind."""
        for _ in range(_GATHERING_TURNS if self._crowded else 0):
            await asyncio.sleep(0)

    async def _answer(self, key: Key, requests: list[_Waiting]) -> None:
        work = partial(self._work, key, [text for request in requests for text in request.texts])
        try:
            results = iter(await self._lane.run(work, self._is_brief))
        except Exception as error:
            if len(requests) > 1 and not isinstance(error, StoreUnavailableError):
                for request in requests:  # One client's sentence must not fail the others.
                    await self._answer(key, [request])
                return
            for request in requests:
                if not request.future.done():
                    request.future.set_exception(error)
        else:
            for texts, future in requests:
                own = list(islice(results, len(texts)))
                if not future.done():
                    future.set_result(own)


def _too_many(name: str) -> HTTPException:
    return HTTPException(429, f"too many {name} requests are waiting; try again", {"Retry-After": "1"})
