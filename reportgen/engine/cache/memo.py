"""The cache as a build sees it: values by key, for one version of the code."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from reportgen.engine.cache.codec import Encoder, Pieces, Unstorable, decode
from reportgen.engine.cache.keys import digest
from reportgen.engine.cache.store import Store

T = TypeVar("T")

MISS: Any = object()


@dataclass(frozen=True)
class Cache:
    """With no `store`, it keeps nothing. `code` is the digest of whatever computes the values."""

    store: Store | None = None
    code: str = ""

    def get(self, key: str, given: Sequence[object] = (), **tags: Callable[..., object]) -> Any:
        """The value, or `MISS`. `given` and `tags` are as for `decode`."""
        if self.store is None or (content := self.store.get(digest((self.code, key)))) is None:
            return MISS
        try:
            return decode(content, given, **tags)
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

    def result_of(self, call: partial[T]) -> T:
        value: T = self.get(key := digest(call))
        if value is MISS:
            self.keep(key, value := call())
        return value
