"""Lets long work say how far it has come, to whoever listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str], None]

# Ambient, since the loops that report lie far below any code that knows of a terminal.
_current: ContextVar[tuple[Listener, str]] = ContextVar("progress", default=(lambda _: None, ""))


@contextmanager
def listening(listener: Listener, stage: str = "") -> Iterator[None]:
    token = _current.set((listener, stage))
    try:
        yield
    finally:
        _current.reset(token)


def stage(name: str) -> AbstractContextManager[None]:
    listener, _ = _current.get()
    listener(name)
    return listening(listener, name)


def track(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        if total > 1:
            listener, name = _current.get()
            listener(f"{name}: {unit} {done:,} of {total:,}")
        yield item
