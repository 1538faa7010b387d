"""Repeats random work in batches, on several cores."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from reportgen._support import parallel, progress

T = TypeVar("T")

_CELLS_PER_BATCH = 500_000


def replicated(
    batch: Callable[[int, np.random.Generator], T], count: int, cells: int, seed: int, unit: str
) -> Iterator[T]:
    """Calls of `batch` that make `count` replicates in all, each of which needs `cells` of room.

    Every batch has a generator of its own, so the number of cores changes nothing.
    """
    size = max(1, _CELLS_PER_BATCH // cells)

    def seeded(start: int) -> T:
        return batch(min(size, count - start), np.random.default_rng([seed, start]))

    calls = [partial(seeded, start) for start in range(0, count, size)]
    return progress.track(parallel.here(calls, cells), len(calls), unit if size == 1 else "batch")
