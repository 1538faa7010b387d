"""How many cores to use, and where calls run: in threads, or on a cluster that is in use."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_MOST_CORES = 8
_MOST_CELLS_AT_ONCE = 50_000_000

_remote: ContextVar[tuple[Executor, int] | None] = ContextVar("remote", default=None)


def cores() -> int:
    """How many cores this process may use. On a cluster, that is fewer than the machine has."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _MOST_CORES)


def ahead(calls: Iterable[Callable[[], T]], executor: Executor, width: int) -> Iterator[T]:
    """Results in order. Only a few wait to be taken, so that memory follows the size of one."""
    waiting: deque[Future[T]] = deque()
    for call in calls:
        waiting.append(executor.submit(call))
        if len(waiting) > width:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def in_threads(calls: Iterable[Callable[[], T]], threads: int) -> Iterator[T]:
    with ThreadPoolExecutor(threads) as pool:
        yield from ahead(calls, pool, threads)


@contextmanager
def using(executor: Executor, width: int) -> Iterator[None]:
    """Send blocks to an executor that can run `width` of them at once."""
    token = _remote.set((executor, width))
    try:
        yield
    finally:
        _remote.reset(token)


def in_order(calls: Sequence[Callable[[], T]]) -> Iterator[T]:
    if len(calls) > 1 and (remote := _remote.get()):
        return ahead(calls, *remote)
    return here(calls)


def here(calls: Sequence[Callable[[], T]], cells_each: int = 1) -> Iterator[T]:
    """Run calls in this process's threads, if they share more data than is worth sending.

    Calls that each need room for many cells get fewer threads.
    """
    most = min(len(calls), _MOST_CELLS_AT_ONCE // cells_each)
    if most > 1 and (threads := min(most, cores())) > 1:
        return in_threads(calls, threads)
    return (call() for call in calls)
