"""Where the functions of blocks run: in threads, or on whatever executor is in use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from reportgen._support import parallel

T = TypeVar("T")

_MOST_CELLS_AT_ONCE = 50_000_000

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
    if len(calls) > 1 and (remote := _remote.get()):
        return parallel.ahead(calls, *remote)
    return here(calls)


def here(calls: Sequence[Callable[[], T]], cells_each: int = 1) -> Iterator[T]:
    """In this process's threads, for calls that share more data than is worth sending.

    Calls that each need room for many cells get fewer threads.
    """
    most = min(len(calls), _MOST_CELLS_AT_ONCE // cells_each)
    if most > 1 and (threads := min(most, parallel.cores())) > 1:
        return parallel.in_threads(calls, threads)
    return (call() for call in calls)
