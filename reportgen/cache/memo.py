"""The cache as a build sees it: values by key, for one version of the code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from reportgen.cache.codec import Encoder, Pieces, Unstorable, decode
from reportgen.cache.keys import digest, stand_in
from reportgen.cache.store import Store

P = ParamSpec("P")
T = TypeVar("T")

MISS: Any = object()


@dataclass(frozen=True)
class Cache:
    """With no `store`, it keeps nothing. `code` is the digest of whatever computes the values."""

    store: Store | None = None
    code: str = ""

    def get(self, key: str, given: Sequence[object] = ()) -> Any:
        if self.store is None or (content := self.store.get(digest((self.code, key)))) is None:
            return MISS
        try:
            return decode(content, given, call=stand_in)
        except (ValueError, TypeError, LookupError, AttributeError, ImportError):
            return MISS

    def put(self, key: str, pieces: Pieces) -> None:
        if self.store:
            self.store.put(digest((self.code, key)), pieces)

    def keep(self, key: str, value: object) -> None:
        if self.store:
            with suppress(Unstorable):
                self.put(key, Encoder().pieces(value))

    def first_sight(self, *subject: object) -> bool:
        """Whether looking is likely to be in vain. It orders the work, and decides no result."""
        key = digest(("seen", *subject))
        if unseen := self.get(key) is MISS:
            self.keep(key, None)
        return unseen

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)


_in_use: ContextVar[Cache | None] = ContextVar("cache", default=None)


def kept(function: Callable[P, T]) -> Callable[P, T]:
    """Cache, between builds, a function whose result depends on its plain arguments alone."""

    @wraps(function)
    def recall(*arguments: P.args, **named: P.kwargs) -> T:
        cache = _in_use.get()
        if cache is None or cache.store is None:
            return function(*arguments, **named)
        key = digest((function, arguments, named))
        value: T = cache.get(key)
        if value is MISS:
            cache.keep(key, value := function(*arguments, **named))
        return value

    return recall
