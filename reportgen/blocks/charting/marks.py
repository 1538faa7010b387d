"""What a chart draws: a mark for each value, or for each group of values that share a place."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Integers, Selection
from reportgen.matrix.moments import ratio
from reportgen.numerics.describe import BoxSummary


@dataclass(frozen=True, eq=False)
class Marks:
    """Each mark's place, value, series and panel, and the table's row and column that it is from.

    A summary has its first row there, and the number of them in `count`. Its `ends` are those of
    an interval, which rests on so many `units`, or the five numbers of a box. `base` is where a
    bar starts.
    """

    x: Floats
    y: Floats
    series: Integers
    panel: Integers
    row: Integers
    column: Integers
    count: Integers | None = None
    ends: Floats | None = None
    units: Integers | None = None
    base: Floats | None = None

    def __len__(self) -> int:
        return len(self.x)

    def take(self, kept: Selection) -> "Marks":
        return replace(
            self, **{n: part[kept] for n, part in vars(self).items() if part is not None}
        )

    @property
    def lines(self) -> Integers:
        """A number for each mark, which those of one series in one panel share."""
        return self.panel.astype(np.int64) * (int(self.series.max(initial=0)) + 1) + self.series

    def cells(self) -> tuple[Integers, Integers]:
        """Marks of one line and one `x` make a cell. Gives each one's first, and each mark's."""
        distinct, places = np.unique(self.x, return_inverse=True)
        keys = self.lines * len(distinct) + places
        return np.unique(keys, return_index=True, return_inverse=True)[1:]

    def each_line(self) -> list["Marks"]:
        """Those of each series in each panel, in the order of `x`."""
        return [self.take(part) for part in members(self.lines, np.argsort(self.x, kind="stable"))]


def members(groups: Integers, order: Integers | None = None) -> list[Integers]:
    """The positions in each group that has any, in the given `order`."""
    order = np.arange(len(groups)) if order is None else order
    order = order[np.argsort(groups[order], kind="stable")]
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def boxes(values: Floats, cells: Integers) -> Floats:
    return np.array([[*vars(BoxSummary.of(values[own])).values()] for own in members(cells)])


def completed(marks: Marks, steps: Floats, value: float) -> Marks:
    """With a mark of this `value` wherever a line has none at one of the `steps`."""
    _, firsts, lines = np.unique(marks.lines, return_index=True, return_inverse=True)
    whole = marks.take(np.repeat(firsts, len(steps)))
    places = lines * len(steps) + np.searchsorted(steps, marks.x)

    def spread(known: Any, empty: float) -> Any:
        if known is None:
            return None
        filled = np.full((len(whole), *known.shape[1:]), empty, known.dtype)
        filled[places] = known
        return filled

    parts = {"y": spread(marks.y, value), "ends": spread(marks.ends, np.nan)}
    parts |= {"count": spread(marks.count, 0), "units": spread(marks.units, 0)}
    return replace(whole, x=np.tile(steps, len(firsts)), **parts)


def _stacks(marks: Marks) -> Integers:
    distinct, places = np.unique(marks.x, return_inverse=True)
    return np.asarray(marks.panel.astype(np.int64) * len(distinct) + places)


def share_a_place(marks: Marks) -> bool:
    """Whether two series meet at any `x`. They do not if `x` decides the colour."""
    stacks = _stacks(marks)
    pairs = stacks * (int(marks.series.max()) + 1) + marks.series
    return len(np.unique(pairs)) > len(np.unique(stacks))


def as_percent(marks: Marks, of_stack: bool) -> Marks:
    """Shares of each stack, or else of each panel. Where the whole is zero, so is each share."""
    wholes = np.unique(_stacks(marks), return_inverse=True)[1] if of_stack else marks.panel
    return replace(
        marks, y=100 * ratio(marks.y, np.bincount(wholes, marks.y).astype(float)[wholes], 0)
    )


def stacked(marks: Marks) -> Marks:
    """Each bar starts where that of the series before ends. Negative ones stack downwards."""
    stacks = np.unique(2 * _stacks(marks) + (marks.y < 0), return_inverse=True)[1]
    reached, base = np.zeros(stacks.max() + 1), np.zeros(len(marks))
    for own in members(marks.series):
        base[own] = reached[stacks[own]]
        reached[stacks[own]] += marks.y[own]
    return replace(marks, base=base)
