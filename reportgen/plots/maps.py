"""Individuals and variables on a plane of two components."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from reportgen.arrays import Floats, Integers, Labels
from reportgen.dataset import Categories
from reportgen.plots import labels, legend, page, points, scales, style
from reportgen.plots.labels import Label
from reportgen.plots.points import Colouring, Points

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Arrows:
    """Variables as arrows from the origin. The first ones have first choice of a label's place."""

    tips: Floats
    names: Labels
    colouring: Colouring = field(default_factory=Colouring)


def _draw_arrows(axes: Axes, arrows: Arrows, plain: str) -> tuple[list[Label], Floats]:
    """Gives the arrows' labels, and points along the arrows for labels to avoid."""
    by = arrows.colouring.by
    shades = (
        plain if by is None or isinstance(by, Categories) else arrows.colouring.ramp()(by.values)
    )
    left, right = axes.get_xlim()
    head = 5.5 * (right - left) / page.box_of(axes).width
    lengths = np.hypot(*arrows.tips.T)[:, None]
    back = -arrows.tips / np.maximum(lengths, head) * head
    side = 0.36 * back[:, ::-1] * [1, -1]
    tips = arrows.tips
    strokes = np.stack([0 * tips, tips, tips + back + side, tips, tips + back - side], axis=1)
    page.rule(axes, strokes, colors=shades, linewidths=1.1, zorder=3, joinstyle="round")
    named = [
        Label(name, x, y, outward=True) for name, (x, y) in zip(arrows.names, tips, strict=True)
    ]
    return named, np.linspace(0 * tips, tips, 24).reshape(-1, 2)


def circle(figure: Figure, arrows: Arrows, titles: tuple[str, str]) -> None:
    free = legend.draw(figure, arrows.colouring.keys())
    x, y = (scales.Scale(-1.08, 1.08, title) for title in titles)
    axes = page.panel(figure, x, y, free, equal=True)
    page.cross(axes)
    turn = np.linspace(0, 2 * np.pi, 145)
    page.rule(axes, [np.column_stack([np.cos(turn), np.sin(turn)])], colors=style.MUTED)
    labels.place(axes, *_draw_arrows(axes, arrows, style.colour(0)))


def individuals(
    figure: Figure,
    cloud: Points,
    titles: tuple[str, str],
    labelled: Integers,
    size_key: legend.Samples | None = None,
    arrows: Arrows | None = None,
) -> None:
    """`labelled` are the rows to name, most deserving first. With `arrows`, this is a biplot."""
    free = legend.draw(figure, [*cloud.colouring.keys(), *filter(None, [size_key])])
    obstacles = np.column_stack([cloud.x, cloud.y])
    extent = obstacles if arrows is None else np.vstack([obstacles, arrows.tips * 1.1])
    pad = 0.08 if len(labelled) or arrows else 0.04
    x, y = (scales.linear(extent[:, side], titles[side], pad=pad) for side in (0, 1))
    axes = page.panel(figure, x, y, free, equal=True)
    page.cross(axes)
    points.draw(axes, cloud)
    named: list[Label] = []
    if arrows is not None:
        named, shafts = _draw_arrows(axes, arrows, style.INK)
        obstacles = np.vstack([obstacles[:: 1 + len(obstacles) // 700], shafts])
    if cloud.names is not None:
        shade = style.MUTED if arrows else style.INK
        named += [Label(cloud.names[row], cloud.x[row], cloud.y[row], shade) for row in labelled]
    labels.place(axes, named, obstacles)
