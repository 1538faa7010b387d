"""What a panel of a chart can hold. In each layer, `x` places a mark and `y` is its value.

`series` says which of the view's pens draws each mark. The view may turn the whole on its side.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.plots import labels, page, points, style
from reportgen.plots.bars import DASHED, rectangles
from reportgen.plots.hints import Axes

_MOST_MARKED = 40
_MOST_VERTICES = 4000
_VALUE_SIZE = 7.5


@dataclass(frozen=True)
class SeriesPen:
    colour: tuple[float, ...]
    marker: str
    dash: Any


@dataclass(frozen=True, eq=False)
class PanelView:
    axes: Axes
    pens: Sequence[SeriesPen]
    horizontal: bool

    def turned(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (y, x) if self.horizontal else (x, y)

    def colours(self, series: Integers) -> Floats:
        return np.array([pen.colour for pen in self.pens])[series]

    @property
    def units(self) -> tuple[float, float]:
        """How many points a unit of `x` takes, and one of `y`."""
        box, limits = page.box_of(self.axes), self.axes.viewLim
        return self.turned(box.width / abs(limits.width), box.height / abs(limits.height))

    @property
    def limits(self) -> tuple[Any, Any]:
        return self.turned(self.axes.get_xlim(), self.axes.get_ylim())

    def within_reach(self, y: Floats) -> Floats:
        """On a log scale an interval can end at minus infinity, which cannot be drawn."""
        low, high = self.limits[1]
        return np.asarray(np.clip(y, 2 * low - high, 2 * high - low))

    def strokes(self, x0: Any, y0: Any, x1: Any, y1: Any, **look: Any) -> None:
        ends = np.broadcast_arrays(*self.turned(x0, y0), *self.turned(x1, y1))
        page.rule(self.axes, np.stack(ends, axis=-1).reshape(-1, 2, 2), **look)

    def boxes(self, x: Floats, half: float, bottom: Any, top: Any, **look: Any) -> None:
        across, up = self.turned((x - half, x + half), (bottom, top))
        rectangles(self.axes, *across, *up, **look)


@dataclass(frozen=True, eq=False)
class BarLayer:
    """Bars from `base` to `y`. `texts` are printed on them, or beyond them unless `stacked`."""

    series: Integers
    x: Floats
    half: float
    base: Floats
    y: Floats
    texts: Sequence[str] = ()
    stacked: bool = False

    def draw(self, view: PanelView) -> None:
        colours, thickness = view.colours(self.series), 2 * self.half * view.units[0]
        # A hairline would vanish without an edge of its own colour.
        edges = "white" if thickness > 4 else colours
        look = {"edgecolors": edges, "linewidths": 0.4 * (not 1 < thickness <= 4)}
        view.boxes(self.x, self.half, self.base, self.y, facecolors=colours, **look)
        if view.limits[1][0] <= 0:
            left, right = view.limits[0]
            view.strokes(left, 0, right, 0, colors=style.MUTED, clip_on=False, zorder=2)
        sizes = [view.turned(style.width(text, _VALUE_SIZE), 7.0) for text in self.texts]
        if sizes and max(across for across, _ in sizes) + 1.5 * self.stacked <= thickness:
            for at, (_, along) in enumerate(sizes):
                self._print(view, at, along, colours[at])

    def _print(self, view: PanelView, at: int, length: float, shade: Sequence[float]) -> None:
        base, end, (low, high) = self.base[at], self.y[at], view.limits[1]
        need = (length + 5) / view.units[1] * (1 if end >= base else -1)
        if not self.stacked and low <= end + need <= high:
            place, ink = end + need / 2, style.INK
        elif abs(need) <= abs(end - base):
            place, ink = (base + end) / 2 if self.stacked else end - need / 2, style.ink_on(shade)
        else:
            return
        look: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": _VALUE_SIZE}
        view.axes.text(*view.turned(self.x[at], place), self.texts[at], color=ink, **look)


@dataclass(frozen=True, eq=False)
class IntervalLayer:
    """A whisker from `low` to `high`. With `y`, it has a dot there, and its series' colour."""

    series: Integers
    x: Floats
    low: Floats
    high: Floats
    y: Floats | None = None

    def draw(self, view: PanelView) -> None:
        has = ~np.isnan(self.high)
        x, low, high = self.x[has], view.within_reach(self.low[has]), self.high[has]
        colours = style.INK if self.y is None else view.colours(self.series[has])
        look = {"colors": colours, "linewidths": 0.8 if self.y is None else 1.2, "zorder": 3}
        view.strokes(x, low, x, high, **look)
        pitch = np.diff(np.unique(self.x)).min(initial=np.inf) * view.units[0]
        cap = min(2.5, pitch / 4) / view.units[0]
        for end in (low, high):
            view.strokes(x - cap, end, x + cap, end, **look)
        for code in np.unique(self.series) if self.y is not None else ():
            pen, own = view.pens[code], self.series == code
            dots = view.turned(self.x[own], np.asarray(self.y)[own])
            dot: dict[str, Any] = {"marker": pen.marker, "linewidths": 0, "zorder": 4}
            view.axes.scatter(*dots, np.clip(pitch**2, 8, 30), color=pen.colour, **dot)


@dataclass(frozen=True, eq=False)
class BoxLayer:
    """`summaries` has a row of five numbers for each box, from one whisker's end to the other's."""

    series: Integers
    x: Floats
    half: float
    summaries: Floats

    def draw(self, view: PanelView) -> None:
        x, half = self.x, min(self.half, 24 / view.units[0])
        colours, (low, first, median, third, high) = view.colours(self.series), self.summaries.T
        pale = 1 - 0.2 * (1 - colours)
        view.boxes(x, half, first, third, facecolors=pale, edgecolors=colours, linewidths=0.8)
        view.strokes(x, low, x, first, colors=colours, linewidths=0.8)
        view.strokes(x, third, x, high, colors=colours, linewidths=0.8)
        view.strokes(x - half, median, x + half, median, colors=style.INK, linewidths=1.4, zorder=3)


@dataclass(frozen=True, eq=False)
class LineLayer:
    """One series, in the order of `x`, which breaks at a gap. `ends` are the sides of a band."""

    series: int
    x: Floats
    y: Floats
    ends: Floats | None = None

    def draw(self, view: PanelView) -> None:
        pen, kept = view.pens[self.series], _outline(self.x, self.y)
        if self.ends is not None:
            low, high = view.within_reach(self.ends.T)
            look: dict[str, Any] = {"alpha": 0.18, "rasterized": len(low) > _MOST_VERTICES}
            view.axes.fill_between(self.x, low, high, color=pen.colour, linewidth=0, **look)
            # A band needs two neighbours, so an interval with none is a stroke.
            lone = _alone(high)
            x = self.x[lone]
            view.strokes(x, low[lone], x, high[lone], colors=[pen.colour], linewidths=3, alpha=0.25)
        x, y = self.x[kept], self.y[kept]
        is_sparse = len(x) < _MOST_MARKED and view.units[0] * np.ptp(view.limits[0]) > 5 * len(x)
        marked = _alone(y) | is_sparse
        if len(view.pens) > 1:
            # A few markers tell lines apart in grey. Each line has them at other places.
            marked[(np.arange(0.1 + self.series % 5 / 6, 5) * len(x) / 5).astype(int)] = True
        view.axes.plot(
            x,
            y,
            color=pen.colour,
            linestyle=pen.dash,
            linewidth=1.4 if len(x) < 150 else 0.9 if len(x) < 1500 else 0.5,
            marker=pen.marker,
            markersize=4.2 if len(view.pens) > 1 or is_sparse else 2,
            markeredgewidth=0,
            markevery=marked.tolist(),
        )


def _alone(values: Floats) -> Any:
    """Which values have a gap on both sides."""
    present = np.pad(~np.isnan(values), 1)
    return present[1:-1] & ~present[:-2] & ~present[2:]


def _outline(x: Floats, y: Floats) -> Integers:
    """All of a line or, of a long one, the lowest and the highest point in each narrow strip."""
    if len(x) <= _MOST_VERTICES:
        return np.arange(len(x))
    starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], _MOST_VERTICES // 4)))
    kept = [0, len(x) - 1]
    for start, strip in zip(starts, np.split(y, starts[1:]), strict=True):
        gaps = np.isnan(strip)
        kept += [] if gaps.all() else [start + np.nanargmin(strip), start + np.nanargmax(strip)]
        # A gap that is narrower than a strip could not be seen, unless it ends the strip.
        kept += [start + len(strip) - 1] if gaps[-1] else []
    return np.unique(kept)


@dataclass(frozen=True, eq=False)
class PointLayer:
    cloud: points.Points
    area: float
    named: bool = False
    faint: bool = False

    def draw(self, view: PanelView) -> None:
        x, y = view.turned(self.cloud.x, self.cloud.y)
        cloud = replace(self.cloud, x=x, y=y)
        points.draw(view.axes, cloud, self.area, 0.55 if self.faint else None)
        if self.named:
            labels.place(view.axes, labels.of_points(cloud, range(len(x))), np.column_stack([x, y]))


@dataclass(frozen=True, eq=False)
class TrendLayer:
    """A straight line between two ends, a shade deeper than its series."""

    series: int
    x: Floats
    y: Floats
    dashed: bool

    def draw(self, view: PanelView) -> None:
        ends = self.x[0], self.y[0], self.x[1], self.y[1]
        deeper = (*(0.72 * part for part in view.pens[self.series].colour[:3]), 1)
        view.strokes(*ends, colors="white", linewidths=2.8, alpha=0.7, zorder=3)
        dash = DASHED if self.dashed else "solid"
        view.strokes(*ends, colors=[deeper], linewidths=1.4, linestyles=[dash], zorder=3.1)


Layer = BarLayer | IntervalLayer | BoxLayer | LineLayer | PointLayer | TrendLayer
