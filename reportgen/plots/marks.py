"""Tells whoever is drawing a figure where its named points went, for a page to identify them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from reportgen.formatting import cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reportgen.arrays import Floats, Integers
    from reportgen.plots.points import Points

MOST_NAMED = 12_000

_noted: ContextVar[list[tuple[Axes, Points]] | None] = ContextVar("noted", default=None)


def note(axes: Axes, points: Points) -> None:
    if points.names is not None and (noted := _noted.get()) is not None:
        noted.append((axes, points))


@contextmanager
def collected() -> Iterator[list[tuple[Axes, Points]]]:
    noted: list[tuple[Axes, Points]] = []
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)


def describe(noted: list[tuple[Axes, Points]], height: float) -> dict[str, str]:
    """JSON: the points' `names`, and their `places` in tenths of a point from the top left.

    The names are apart because a report's figures tend to share them.
    """
    import json

    import numpy as np

    names: list[str] = []
    places: list[list[int]] = [[], []]
    notes: list[str] = []
    total = 0
    for axes, points in noted:
        assert points.names is not None
        at = axes.transData.transform(np.column_stack([points.x, points.y]))
        rows = _spread(at, MOST_NAMED // len(noted))
        names += map(str, points.names[rows])
        places[0] += np.rint(10 * at[rows, 0]).astype(int).tolist()
        places[1] += np.rint(10 * (height - at[rows, 1])).astype(int).tolist()
        by, title = points.colouring.by, points.colouring.title
        values = [] if by is None else by.rows(rows).values.tolist()
        notes += [f"{title}: {cell(value)}" for value in values] or [""] * len(rows)
        total += len(at)
    if not names:
        return {}
    found = {"x": places[0], "y": places[1], "notes": notes, "partial": total > MOST_NAMED}
    return {
        "names": json.dumps(names, separators=(",", ":")),
        "places": json.dumps(found, separators=(",", ":")),
    }


def _spread(at: Floats, most: int) -> Integers:
    """All the rows or, of too many, one for each cell of a grid, so that outliers keep theirs."""
    import numpy as np

    rows = np.flatnonzero(np.isfinite(at).all(axis=1))
    side = 1.5
    if len(rows) > 4 * most:  # One row for each spot, without sorting them all.
        across, up = ((at[rows] - at[rows].min(axis=0)) / side).astype(np.int64).clip(0, 1023).T
        spots = np.full(1024**2, -1)
        spots[across * 1024 + up] = rows
        rows = np.sort(spots[spots >= 0])
    while len(rows) > max(most, 4):
        across, up = np.floor(at[rows] / side).astype(np.int64).T
        rows = np.sort(rows[np.unique(across * 2**20 + up, return_index=True)[1]])
        side *= 1.5
    return rows
