"""Where work runs, so that it neither holds up the event loop nor pays for a thread that it does not need."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from starlette.exceptions import HTTPException

from iikae.errors import StoreUnavailableError

MAX_PENDING = 1024
SMALL_REQUEST_CHARACTERS = 500
_MAX_MERGED = 128
_GATHERING_TURNS = 4

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")


class Lane:
    """Threads for one kind of work, so that a stalled engine or a long write cannot use up those of the others."""

    def __init__(self, name: str, threads: int) -> None:
        self._name = name
        self._executor = ThreadPoolExecutor(threads, f"iikae-{name}")
        self._pending = 0

    async def run(self, work: Callable[[], T]) -> T:
        if self._pending >= MAX_PENDING:
            raise _too_many(self._name)
        self._pending += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        finally:
            self._pending -= 1

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


class _Waiting(NamedTuple):
    texts: list[str]
    future: asyncio.Future  # type: ignore[type-arg]


class Merger(Generic[Key, T]):
    """Answers small requests that are waiting at the same moment as one batch. No timer holds any back.

    `work(key, texts)` gives one result for each text. It runs in the lane or, if `is_quick(key)`, on the event loop.
    """

    def __init__(
        self, work: Callable[[Key, list[str]], list[T]], is_quick: Callable[[Key], bool], lane: Lane, at_once: int
    ) -> None:
        self._work, self._is_quick, self._lane, self._at_once = work, is_quick, lane, at_once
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
            results = iter(work() if self._is_quick(key) else await self._lane.run(work))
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
