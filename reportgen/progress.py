"""Lets long work say how far it has come, to whoever listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda status: None)
_stage: ContextVar[str] = ContextVar("stage", default="")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    token = _stage.set(name)
    _listener.get()(name)
    try:
        yield
    finally:
        _stage.reset(token)


def track(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        if total > 1:
            _listener.get()(f"{_stage.get()}: {unit} {done:,} of {total:,}")
        yield item
