"""Spreads a stream of batches over the cores, keeping its order and a flat memory."""

import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Output = TypeVar("Output")

_WORTH_STARTING_WORKERS = 0.25  # Seconds of work so far; starting a worker costs about as much.
_QUEUED_PER_WORKER = 3
_MAX_WAITING = 24  # Batches done here that may wait for a slower one before them.
_IDLE_SECONDS = 5


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def ordered_map(
    function: Callable[[Item], Output],
    items: Iterable[Item],
    workers: int | None,
    in_worker: Callable[[Item], Output] | None = None,
) -> Iterator[Output]:
    """`map`, on `workers` processes (None: one for each core), this one included. A short job starts none.

    `in_worker` does the same as `function`, for a function that cannot be pickled.
    """
    iterator = iter(items)
    worked = 0.0
    for item in iterator:
        started = time.perf_counter()
        output = uncollected(function, item)
        worked += time.perf_counter() - started
        yield output
        if workers != 1 and worked > _WORTH_STARTING_WORKERS:
            from loky import cpu_count

            workers = workers or cpu_count()
            if workers > 1:
                yield from _share_out(function, in_worker or function, iterator, workers - 1)


def uncollected(function: Callable[[Item], Output], item: Item) -> Output:
    """A batch makes many objects and no cycles, and collecting in the middle of one only costs time."""
    if not gc.isenabled():
        return function(item)
    gc.disable()
    try:
        return function(item)
    finally:
        gc.enable()


def _share_out(
    here: Callable[[Item], Output], there: Callable[[Item], Output], items: Iterator[Item], helpers: int
) -> Iterator[Output]:
    from concurrent.futures import Future

    pool = _pool(helpers)
    waiting: deque[Future[Output]] = deque()
    try:
        for item in items:
            if sum(not future.done() for future in waiting) < _QUEUED_PER_WORKER * helpers:
                waiting.append(pool.submit(uncollected, there, item))
            else:
                waiting.append(Future())
                waiting[-1].set_result(uncollected(here, item))
            while waiting and (waiting[0].done() or len(waiting) > _MAX_WAITING + _QUEUED_PER_WORKER * helpers):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _pool(size: int) -> "Executor":
    # Unlike multiprocessing, loky neither forks open databases nor reruns the caller's script.
    from loky import get_reusable_executor

    pool: Executor = get_reusable_executor(
        size, timeout=_IDLE_SECONDS, initializer=_serve_parent, initargs=(os.getpid(),)
    )
    return pool


def _serve_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
