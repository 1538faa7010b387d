"""What the runs of one command have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from reportgen.cache.memo import Cache
from reportgen.engine.sources import Sources
from reportgen.keeping import kept_by
from reportgen.kinds import Result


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
    shared: dict[str, tuple[Result, Remarks]] = field(default_factory=dict)
    on_work: Callable[[], None] = lambda: None
    reads_ahead: bool = False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Runs that start meanwhile belong to this session."""
        token = _in_use.set(self)
        try:
            with kept_by(self.cache.result_of):
                yield
        finally:
            _in_use.reset(token)


_in_use: ContextVar[Session | None] = ContextVar("session", default=None)


def current() -> Session:
    return _in_use.get() or Session()
