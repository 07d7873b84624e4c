"""Spreads a stream of batches over the cores, keeping its order and a flat memory."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import TypeVar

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


def ordered_map(function: Callable[[Item], Output], items: Iterable[Item], workers: int | None) -> Iterator[Output]:
    """`map`, on `workers` processes (None: one for each core), this one included. A short job starts none."""
    iterator = iter(items)
    worked = 0.0
    for item in iterator:
        started = time.perf_counter()
        output = function(item)
        worked += time.perf_counter() - started
        yield output
        if workers != 1 and worked > _WORTH_STARTING_WORKERS:
            from loky import cpu_count  # Slow to load, and most jobs never need it.

            workers = workers or cpu_count()
            if workers > 1:
                yield from _share_out(function, iterator, workers - 1)


def collect_seldom() -> None:
    """For iikae's own processes: imports and batches make many objects and few cycles."""
    gc.set_threshold(50_000)


def _share_out(function: Callable[[Item], Output], items: Iterator[Item], helpers: int) -> Iterator[Output]:
    pool = _pool(helpers)
    waiting: deque[Future[Output]] = deque()
    try:
        for item in items:
            if sum(not future.done() for future in waiting) < _QUEUED_PER_WORKER * helpers:
                waiting.append(pool.submit(function, item))
            else:
                waiting.append(Future())
                waiting[-1].set_result(function(item))
            while waiting and (waiting[0].done() or len(waiting) > _MAX_WAITING + _QUEUED_PER_WORKER * helpers):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _pool(size: int) -> Executor:
    # Unlike multiprocessing, loky neither forks open databases nor reruns the caller's script.
    from loky import get_reusable_executor

    pool: Executor = get_reusable_executor(
        size, timeout=_IDLE_SECONDS, initializer=_serve_parent, initargs=(os.getpid(),)
    )
    return pool


def _serve_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
