"""Bars and boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.plots import legend, page, points, scales, style
from reportgen.plots.hints import Axes, Figure
from reportgen.plots.page import Box

DASHED = (0, (4, 2.5))


def rectangles(axes: Axes, left: Any, right: Any, bottom: Any, top: Any, **look: Any) -> None:
    """Many rectangles as one artist. Each side is a number or an array."""
    from matplotlib.collections import PolyCollection

    left, right, bottom, top = np.broadcast_arrays(left, right, bottom, top)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    look = {"linewidths": 0, **look}
    axes.add_collection(PolyCollection(list(corners.transpose(2, 0, 1)), **look), autolim=False)


@dataclass(frozen=True, eq=False)
class Ranking:
    heading: str
    names: Sequence[str]
    values: Floats


def ranked(
    figure: Figure, rankings: Sequence[Ranking], title: str, reference: float | None = None
) -> None:
    """Horizontal bars, a panel for each ranking, on one scale."""
    everything = np.concatenate([*(ranking.values for ranking in rankings), [reference or 0]])
    x = scales.from_zero(everything, title)
    cells = Box.of(figure).grid(len(rankings), panel_columns(len(rankings)))
    for ranking, cell in zip(rankings, cells, strict=True):
        y = scales.categories(ranking.names, downward=True)
        axes = page.panel(figure, x, y, cell, heading=ranking.heading, framed=False)
        at = np.arange(len(ranking.values))
        shades = [style.colour(int(value < 0)) for value in ranking.values]
        rectangles(axes, 0, ranking.values, at - 0.36, at + 0.36, facecolors=shades)
        page.rule(axes, [[(0, y.low), (0, y.high)]], clip_on=False, zorder=2)
        if reference is not None:
            line = [[(reference, y.low), (reference, y.high)]]
            page.rule(axes, line, colors=style.colour(1), linestyles=[DASHED], lw=1.1, zorder=2)


def panel_columns(count: int) -> int:
    return 2 if count == 4 else min(count, 3)


def boxes(
    figure: Figure,
    names: Sequence[str],
    summaries: Floats,
    cloud: points.Points,
    title: str,
) -> None:
    """`summaries` has a row of five numbers for each name. The cloud's `y` counts the names."""
    free = legend.draw(figure, cloud.colouring.keys())
    x = scales.linear(np.append(summaries, cloud.x), title, pad=0.03)
    axes = page.panel(figure, x, scales.categories(names, downward=True), free, framed=False)
    low, first, median, third, high = summaries.T
    at = np.arange(len(names))
    outline = {"edgecolors": style.MUTED, "linewidths": 0.7}
    rectangles(axes, first, third, at - 0.33, at + 0.33, facecolors="#eef2f6", **outline)
    whiskers = np.stack([low, at, first, at, third, at, high, at], axis=1).reshape(-1, 2, 2)
    page.rule(axes, whiskers, colors=style.MUTED, linewidths=0.7)
    points.draw(axes, cloud, area=min(points.usual_area(len(cloud.x)), 9), alpha=0.6)
    medians = np.stack([median, at - 0.33, median, at + 0.33], axis=1).reshape(-1, 2, 2)
    page.rule(axes, medians, colors=style.INK, linewidths=1.5, zorder=3)
