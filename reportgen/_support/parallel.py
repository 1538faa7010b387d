"""How many cores to use, and calls that run ahead of whoever takes their results."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")

_MOST_CORES = 8


def cores() -> int:
    """Of those that this process may use, which on a cluster are fewer than the machine has."""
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
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        yield from ahead(calls, pool, threads)
