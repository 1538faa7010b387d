"""Tells where the named points of a figure went, so that a page can identify them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reportgen._support.formatting import cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reportgen._support.arrays import Floats, Integers, Labels
    from reportgen.columns import Annotation

MOST_NAMED = 12_000


@dataclass(frozen=True, eq=False)
class NamedPoints:
    """Points that were drawn on `axes`. `columns` colour or shape them, each with its title."""

    axes: Axes
    x: Floats
    y: Floats
    names: Labels
    columns: Sequence[tuple[str, Annotation]]


def describe(noted: Sequence[NamedPoints], height: float) -> dict[str, str]:
    """JSON: the points' `names`, and their `places` in tenths of a point from the top left.

    The names are apart because a report's figures tend to share them.
    """
    import numpy as np

    names: list[str] = []
    places: list[list[int]] = [[], []]
    notes: list[str] = []
    total = 0
    for points in noted:
        at = points.axes.transData.transform(np.column_stack([points.x, points.y]))
        rows = _spread(at, MOST_NAMED // len(noted))
        names += map(str, points.names[rows])
        places[0] += np.rint(10 * at[rows, 0]).astype(int).tolist()
        places[1] += np.rint(10 * (height - at[rows, 1])).astype(int).tolist()
        told = [
            [
                f"{title}: {cell(value)}".removeprefix(": ")
                for value in by.rows(rows).values.tolist()
            ]
            for title, by in points.columns
        ]
        notes += [", ".join(parts) for parts in zip(*told, strict=True)] or [""] * len(rows)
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
