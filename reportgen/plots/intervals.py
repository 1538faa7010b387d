"""Estimates with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen._support.messages import say
from reportgen.plots import page, scales, style
from reportgen.plots.bars import DASHED, rectangles
from reportgen.plots.hints import Axes, Figure
from reportgen.plots.page import Box


@dataclass(frozen=True, eq=False)
class Estimates:
    """`ends` has a row of lower ends and one of upper ends, with NaN where there is no interval."""

    heading: str
    names: Sequence[str]
    values: Floats
    ends: Floats


def _draw(axes: Axes, estimates: Estimates) -> None:
    """A dot is hollow if it has no interval, or one that includes zero."""
    at, (low, high) = np.arange(len(estimates.values)), estimates.ends
    shades = np.array([style.colour(int(value < 0)) for value in estimates.values])
    clear = low * high > 0
    edges = np.where(clear, shades, style.MUTED).tolist()
    page.rule(axes, np.stack([low, at, high, at], axis=1).reshape(-1, 2, 2), colors=edges, lw=1.5)
    faces = np.where(clear, shades, "#ffffff").tolist()
    axes.scatter(estimates.values, at, 20, faces, edgecolors=edges, linewidths=0.9, zorder=3)


def loadings(figure: Figure, panels: Sequence[Estimates], columns: int) -> None:
    x = scales.linear(
        np.concatenate([[0], *(each.ends.ravel() for each in panels)]), say("loading")
    )
    cells = Box.of(figure).grid(len(panels), columns)
    for estimates, cell in zip(panels, cells, strict=True):
        y = scales.categories(estimates.names, downward=True)
        axes = page.panel(figure, x, y, cell, heading=estimates.heading, framed=False)
        page.rule(axes, [[(0, y.low), (0, y.high)]])
        _draw(axes, estimates)


def stability(
    figure: Figure, variance: Estimates, title: str, angles: Floats, limit: float, stable: Mask
) -> None:
    left, right = Box.of(figure).grid(2, 2)
    y = scales.categories(variance.names, downward=True)
    x = scales.from_zero(np.append(variance.values, variance.ends), title)
    _draw(page.panel(figure, x, y, left, heading=variance.heading, framed=False), variance)
    x = replace(scales.linear([0, 90], say("stability-angle")), low=0.0)
    axes = page.panel(figure, x, y, right, heading=say("stability-turn"), framed=False)
    at = np.arange(len(angles))
    shades = [style.colour(0) if each else style.GAP for each in stable]
    rectangles(axes, 0, angles, at - 0.32, at + 0.32, facecolors=shades)
    line = [[(limit, y.low), (limit, y.high)]]
    page.rule(axes, line, colors=style.colour(1), linestyles=[DASHED], lw=1.1, zorder=2)
