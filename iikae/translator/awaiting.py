"""Lets async callers wait for blocking work, and blocking work wait for an async engine."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

_Value = TypeVar("_Value")

_MOST_THREADS = 32
_callers_loop: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("callers_loop", default=None)
_starting = threading.Lock()


async def in_thread(function: Callable[..., _Value], *arguments: object) -> _Value:
    """Like `asyncio.to_thread`, but an async engine runs on this loop, to which its connections may belong."""
    loop, context = asyncio.get_running_loop(), copy_context()
    context.run(_callers_loop.set, loop)
    # Not the loop's own pool: with that full of waiting work, the engine could not even look up a host name.
    return await loop.run_in_executor(_pool(), lambda: context.run(function, *arguments))


def wait_for(awaitable: Awaitable[_Value]) -> _Value:
    async def result() -> _Value:
        _callers_loop.set(None)
        return await awaitable

    with _starting:
        loop = _callers_loop.get() or _own_loop()
    future = asyncio.run_coroutine_threadsafe(result(), loop)
    try:
        return future.result()
    finally:
        future.cancel()  # After Ctrl-C, it would run on.


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST_THREADS, "iikae-async")


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls, since an async client keeps its connections from one call to the next."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="iikae-engine-loop", daemon=True).start()
    return loop


if hasattr(os, "register_at_fork"):  # A forked process has none of the threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
    os.register_at_fork(after_in_child=_own_loop.cache_clear)
