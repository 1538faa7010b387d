"""Lets a function anywhere in the package use the cache of the build that is under way."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Keeper = Callable[[partial[Any]], Any]

_keeper: ContextVar[Keeper] = ContextVar("keeper", default=lambda call: call())


def cache_folder() -> Path:
    if named := os.environ.get("REPORTGEN_CACHE"):
        return Path(named)
    from platformdirs import user_cache_dir

    return Path(user_cache_dir("reportgen"))


def memoize(function: Callable[P, T]) -> Callable[P, T]:
    """Cache, between builds, a function whose result depends on its plain arguments alone."""

    @wraps(function)
    def recall(*arguments: P.args, **named: P.kwargs) -> T:
        value: T = _keeper.get()(partial(function, *arguments, **named))
        return value

    return recall


@contextmanager
def memoizing_with(keeper: Keeper) -> Iterator[None]:
    token = _keeper.set(keeper)
    try:
        yield
    finally:
        _keeper.reset(token)
