"""Draws only the figures that the cache lacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.keys import RecalledCall, digest
from reportgen.engine.cache.store import MISS, Cache
from reportgen.render.files import Runner

T = TypeVar("T")


def _with_originals(job: Callable[[], T]) -> Callable[[], T]:
    """Done here and not in the worker, which has none of the run's results."""
    if not isinstance(job, partial):
        return job
    arguments = (each.original() if isinstance(each, RecalledCall) else each for each in job.args)
    return partial(job.func, *arguments, **job.keywords)


@dataclass(frozen=True)
class Drawings:
    """A job's key is its function and the content of its arguments."""

    cache: Cache
    workers: Runner

    def start(self, jobs: Sequence[Callable[[], T]]) -> Callable[[], list[T]]:
        keys = [self._key(job) for job in jobs]
        drawn: list[Any] = [self.cache.get(key) if key else MISS for key in keys]
        missing = [at for at, drawing in enumerate(drawn) if drawing is MISS]
        results = self.workers.start([_with_originals(jobs[at]) for at in missing])

        def finish() -> list[T]:
            for at, drawing in zip(missing, results(), strict=True):
                drawn[at] = drawing
                if key := keys[at]:
                    self.cache.keep(key, drawing)
            return drawn

        return finish

    def _key(self, job: Callable[[], object]) -> str | None:
        try:
            return digest(job) if self.cache.store else None
        except Unstorable:
            return None
