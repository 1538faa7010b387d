"""Where the functions of blocks run: in threads, or on whatever executor is in use."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_MOST_THREADS = 8
_remote: ContextVar[tuple[Executor, int] | None] = ContextVar("remote", default=None)


@contextmanager
def using(executor: Executor, width: int) -> Iterator[None]:
    """Send blocks to an executor that can run `width` of them at once."""
    token = _remote.set((executor, width))
    try:
        yield
    finally:
        _remote.reset(token)


def in_order(calls: Sequence[Callable[[], T]]) -> Iterator[T]:
    threads = min(len(calls), _cores(), _MOST_THREADS)
    if len(calls) > 1 and (remote := _remote.get()):
        yield from _ahead(calls, *remote)
    elif threads > 1:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            yield from _ahead(calls, pool, threads)
    else:
        yield from (call() for call in calls)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _ahead(calls: Sequence[Callable[[], T]], executor: Executor, width: int) -> Iterator[T]:
    """Only a few results wait to be taken, so that memory follows the block size."""
    waiting: deque[Future[T]] = deque()
    for call in calls:
        waiting.append(executor.submit(call))
        if len(waiting) > width:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()
