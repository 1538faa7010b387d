"""What the runs of one command have in common."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from reportgen._support.memoize import memoizing_with
from reportgen.engine.cache.store import Cache
from reportgen.engine.sources import Sources
from reportgen.hints import HasTables


@dataclass(frozen=True)
class Remarks:
    """What a step or a block said: its notices, as (message, is a warning), and what it did."""

    notices: list[tuple[str, bool]] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Session:
    """`shared` has steps that several reports need, by key. `on_work` hears of each other step."""

    cache: Cache = field(default_factory=Cache)
    sources: Sources = field(default_factory=Sources)
    shared: dict[str, tuple[HasTables, Remarks]] = field(default_factory=dict)
    on_work: Callable[[], None] = lambda: None
    reads_ahead: bool = False

    def memoizing(self) -> AbstractContextManager[None]:
        """Inside this, functions marked with `memoize` use the session's cache."""
        return memoizing_with(self.cache.result_of)
