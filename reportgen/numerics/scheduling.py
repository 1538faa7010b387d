"""Where the functions of blocks run: in threads, or on whatever executor is in use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from reportgen import parallel

T = TypeVar("T")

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
    threads = min(len(calls), parallel.cores())
    if len(calls) > 1 and (remote := _remote.get()):
        yield from parallel.ahead(calls, *remote)
    elif threads > 1:
        yield from parallel.in_threads(calls, threads)
    else:
        yield from (call() for call in calls)
