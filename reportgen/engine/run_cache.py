"""What a run keeps for later builds, and under which keys.

Anything that may see the first n steps is keyed by all n of them, whether it used them or not:
by their options and by the contents of the files that those name.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from reportgen.document import Figure, TableNode
from reportgen.engine.cache.codec import Encoder, Pieces, Unstorable
from reportgen.engine.cache.keys import call_digest, digest
from reportgen.engine.cache.store import MISS
from reportgen.engine.session import Session
from reportgen.errors import Location, ReportError
from reportgen.kinds import AnyStep
from reportgen.spec.plan import Item, Plan

T = TypeVar("T")
Key = Callable[[], str]
"""Found only when needed, since it may wait for a checksum. It may raise `Unstorable`."""

_LARGE_INPUT = 8_000_000
_SMALL_ENTRY = 100_000
# Numbers are worth keeping if writing them takes a small share of the time that they took.
_BYTES_KEPT_PER_SECOND = 50_000_000


class _NodeEncoder(Encoder):
    """Keeps what pages show, in a form that is read back without numpy."""

    def encode(self, value: object) -> Any:
        if isinstance(value, Figure | TableNode):
            value = replace(value, data=value.data.sheet if value.data else None)
        if isinstance(value, partial):
            return ["call", call_digest(value)]
        encoded = super().encode(value)
        if isinstance(value, Location) and encoded[0] != "given":
            raise Unstorable("a line, which the next edit may move")
        return encoded

    def scalar(self, value: Any) -> Any:
        return self.encode(value.item())


class RunCache:
    """`declare` gives the options of a step, which may need the results of earlier ones."""

    def __init__(
        self, plan: Plan, session: Session, declare: Callable[[Item[AnyStep]], object]
    ) -> None:
        self._plan, self._declare, self._on_work = plan, declare, session.on_work
        self._cache, self._sources = session.cache, session.sources
        self._paths: dict[Path, None] = {}
        self._steps: dict[int, str] = {}
        self._unwritten: list[tuple[Key, Pieces]] = []
        self._new_data = False

    def watch(self, paths: Iterable[Path]) -> None:
        """Note the state of these files and folders, before anything reads them."""
        for path in paths:
            self._sources.files(path)
            self._paths[path] = None

    def inputs(self) -> list[Path]:
        """The files and folders that are watched, and the files in those."""
        return [each for path in self._paths for each in (path, *self._sources.files(path))]

    def read_ahead(self) -> None:
        """Large data that the cache has never met cannot hit, so no step waits for their digest."""
        plan = self._plan
        with suppress(ReportError):
            for step in plan.steps[: plan.steps_known_early]:
                self._declare(step.item)
        sizes = [(path.name, self._sources.size(path)) for path in self._paths]
        if sum(size for _, size in sizes) > _LARGE_INPUT and self._cache.first_sight(sizes):
            self._new_data = True
            # Workers fork first, while there is one thread.
            self._on_work()
            self._sources.read_ahead(self._paths)

    def step_key(self, position: int) -> str:
        if position not in self._steps:
            step = self._plan.steps[position]
            subject = (step.name, step.branch, step.item.source, self._declare(step.item))
            self._steps[position] = self.key(position, *subject)()
        return self._steps[position]

    def key(self, visible: int, *subject: object) -> Key:
        def find() -> str:
            if self._plan.supplied is not None:
                raise Unstorable("data from Python")
            # In order, so that a long list of steps is not a deep recursion.
            before = [self.step_key(position) for position in range(visible)][-1:]
            return digest((before, subject), self._sources.checksums)

        return find

    def recall(self, key: Key, given: Sequence[object] = (), **tags: Callable[..., object]) -> Any:
        if self._cache.store and not self._new_data:
            with suppress(Unstorable, ReportError):
                return self._cache.get(key(), given, **tags)
        return MISS

    def keep(self, key: Key, value: object, given: Sequence[object] = ()) -> None:
        if self._cache.store:
            with suppress(Unstorable):
                self._unwritten.append((key, _NodeEncoder(given).pieces(value)))

    def memoized(self, key: Key, compute: Callable[[], T]) -> T:
        value: T = self.recall(key)
        if value is MISS:
            self.keep(key, value := compute())
        return value

    def numbers(self, key: Key, compute: Callable[[], T], arguments: Sequence[object]) -> T:
        """The value may hold `arguments`, which are not stored but put back into it."""
        if not self._cache.store:
            return compute()
        value: T = self.recall(key, arguments)
        if value is MISS:
            started = time.perf_counter()
            value = compute()
            worth = (time.perf_counter() - started) * _BYTES_KEPT_PER_SECOND
            with suppress(Unstorable):
                pieces = Encoder(arguments).pieces(value)
                if sum(map(len, pieces)) <= max(worth, _SMALL_ENTRY):
                    self._unwritten.append((key, pieces))
                    self.write()
        return value

    def write(self) -> None:
        """Store what was kept, unless it may come from other bytes than its key says."""
        unwritten, self._unwritten, entries = self._unwritten, [], []
        for key, pieces in unwritten:
            with suppress(Unstorable, ReportError):
                entries.append((key(), pieces))
        if entries and not self._sources.changed(self._paths):
            for name, pieces in entries:
                self._cache.put(name, pieces)

    def require_unchanged(self) -> None:
        if file := self._sources.changed(self._paths):
            raise ReportError(f"{file} has changed since this analysis began. Run it again.")
