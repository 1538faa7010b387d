"""Rows against two limits, and the variables behind those beyond them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.messages import say
from reportgen.plots import labels, legend, page, points, scales, style
from reportgen.plots.bars import DASHED, Ranking, rectangles
from reportgen.plots.hints import Figure

_WITHIN = "#f1f5f8"
# A row this many times beyond a limit would crush all the others into a corner.
_LOGARITHMIC_FROM = 8


@dataclass(frozen=True, eq=False)
class LimitPanel:
    """`limits` are across and up. `labelled` are the points to name, most deserving first."""

    heading: str
    cloud: points.Points
    limits: tuple[float, float]
    labelled: Integers


def _scale(values: Floats, limits: Floats, title: str) -> scales.Scale:
    if limits.min() <= 0 or values.max() < _LOGARITHMIC_FROM * limits.max():
        return scales.linear(np.append(values, [0, *limits * 1.15]), title, pad=0.04)
    lowest = np.clip(values.min(), limits.min() / 300, limits.min() / 12)
    return scales.linear(np.log10([lowest, values.max()]), say("log-scale", title=title), log=True)


def _placed(values: Floats, scale: scales.Scale) -> Floats:
    """On a logarithmic scale, values too near zero for it lie along its edge."""
    floor = 10 ** (scale.low + 0.02 * scale.span) if scale.log else 0
    return np.log10(np.maximum(values, floor)) if scale.log else values


def distances(
    figure: Figure,
    panels: Sequence[LimitPanel],
    titles: tuple[str, str],
    colouring: points.Colouring,
) -> None:
    """Panels side by side on the same scales, with one key for the `colouring` of all."""
    free = legend.draw(figure, colouring.keys())
    limits = np.array([panel.limits for panel in panels])
    x = _scale(np.concatenate([panel.cloud.x for panel in panels]), limits[:, 0], titles[0])
    y = _scale(np.concatenate([panel.cloud.y for panel in panels]), limits[:, 1], titles[1])
    area = min(points.usual_area(len(panel.cloud.x)) for panel in panels)
    cells = free.grid(len(panels), len(panels))
    for panel, limit, cell in zip(panels, limits, cells, strict=True):
        axes = page.panel(figure, x, y, cell, heading=panel.heading)
        right, top = _placed(limit[:1], x)[0], _placed(limit[1:], y)[0]
        rectangles(axes, [x.low], right, y.low, top, facecolors=_WITHIN, zorder=0.4)
        lines = [[(right, y.low), (right, y.high)], [(x.low, top), (x.high, top)]]
        page.rule(axes, lines, colors=style.MUTED, linestyles=[DASHED], linewidths=0.9)
        cloud = replace(panel.cloud, x=_placed(panel.cloud.x, x), y=_placed(panel.cloud.y, y))
        points.draw(axes, cloud, min(area, 20))
        assert cloud.names is not None
        named = [labels.Label(cloud.names[at], cloud.x[at], cloud.y[at]) for at in panel.labelled]
        labels.place(axes, named, np.column_stack([cloud.x, cloud.y]))


def causes(figure: Figure, rankings: Sequence[Ranking], title: str, columns: int) -> None:
    """A panel of bars for each row. A value's size is the bar's length, and its sign the colour."""
    looks = [{"color": style.colour(at), "marker": "s", "markeredgewidth": 0} for at in (0, 1)]
    key = legend.Samples(
        say("value"), list(zip((say("key-high"), say("key-low")), looks, strict=True))
    )
    x = scales.from_zero(np.abs(np.concatenate([each.values for each in rankings])), title)
    cells = legend.draw(figure, [key]).grid(len(rankings), columns)
    for ranking, cell in zip(rankings, cells, strict=True):
        y = scales.categories(ranking.names, downward=True)
        axes = page.panel(figure, x, y, cell, heading=ranking.heading, framed=False)
        at = np.arange(len(ranking.values))
        shades = [style.colour(int(value < 0)) for value in ranking.values]
        rectangles(axes, 0, np.abs(ranking.values), at - 0.36, at + 0.36, facecolors=shades)
