"""Places labels beside their points so that none overlaps another or leaves the panel.

adjustText and textalloc iterate towards a layout and accept overlaps where they find none. Here
a label takes the best free place or is left out, and the figure says how many were.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.messages import say
from reportgen.plots import names, page, style
from reportgen.plots.hints import Axes
from reportgen.plots.points import Points

_HALF_HEIGHT = 4.6
_DISTANCES = np.repeat([4.5, 9.0, 15.0, 23.0, 33.0, 46.0, 62.0], 16)
_TURNS = np.tile(np.linspace(0, 2 * np.pi, 16, endpoint=False), 7)
_DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_MOST_OBSTACLES = 1500
_GROUND = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1}


@dataclass(frozen=True)
class Label:
    """`outward` labels prefer the side away from the origin, as at the tip of an arrow."""

    text: str
    x: float
    y: float
    colour: Any = style.INK
    outward: bool = False
    boxed: bool = False
    """Set on a pale ground, to be read among many points."""


def of_points(cloud: Points, rows: Iterable[int], colour: object = style.INK) -> list[Label]:
    known = cloud.names
    return [
        Label(known[row], cloud.x[row], cloud.y[row], colour) for row in rows if known is not None
    ]


def place(axes: Axes, labels: Sequence[Label], obstacles: Floats) -> None:
    """Earlier labels choose first. `obstacles` are data points that labels should not cover."""
    if not labels:
        return
    figure = axes.get_figure(root=True)
    assert figure is not None
    to_points = axes.transData + page.in_points(figure).inverted()
    frame = page.box_of(axes)
    lowest, highest = np.array([frame.left, frame.bottom]), np.array([frame.right, frame.top])
    avoided = to_points.transform(obstacles[:: 1 + len(obstacles) // _MOST_OBSTACLES])
    origin = to_points.transform((0, 0))
    taken = np.empty((0, 4))
    leaders, left_out = [], 0
    texts = names.shortened([label.text for label in labels], 120)
    for label, text in zip(labels, texts, strict=True):
        anchor = to_points.transform((label.x, label.y))
        half = np.array([style.width(text) / 2 + 1, _HALF_HEIGHT])
        touches = anchor + _DIRECTIONS * _DISTANCES[:, None]
        centres = touches + half * np.clip(1.6 * _DIRECTIONS, -1, 1)
        free = ((centres - half > lowest) & (centres + half < highest)).all(axis=1)
        free &= ~_overlaps(centres, half, taken[:, :2], taken[:, 2:]).any(axis=1)
        # The nearest places would put a label's ground over its own marker.
        free &= (_DISTANCES[0] < _DISTANCES) | (not label.boxed)
        if not free.any():
            left_out += 1
            continue
        near = avoided[(np.abs(avoided - anchor) < _DISTANCES[-1] + 2 * half).all(axis=1)]
        covered = _overlaps(centres, half, near, 2.5).sum(axis=1)
        away = anchor - origin if label.outward else np.array([0.6, 1.0])
        facing = _DIRECTIONS @ away / (np.linalg.norm(away) or 1)
        cost = _DISTANCES + 16 * np.sqrt(covered) - (5 if label.outward else 1) * facing
        best = int(np.argmin(np.where(free, cost, np.inf)))
        taken = np.vstack([taken, [*centres[best], *half]])
        look = {"ha": "center", "color": label.colour, "bbox": _GROUND if label.boxed else None}
        page.write(figure, centres[best, 0], centres[best, 1], text, **look)
        if _DISTANCES[best] > 10:
            leaders.append([anchor + 3 * _DIRECTIONS[best], touches[best]])
            avoided = np.vstack([avoided, np.linspace(anchor, touches[best], 6)])
    page.rule(axes, leaders, transform=page.in_points(figure), linewidths=0.5, zorder=1.5)
    if left_out:
        page.write(figure, frame.right, 6, say("not-labelled", count=left_out), ha="right", size=7)


def _overlaps(centres: Floats, half: Floats, others: Floats, other_halves: Any) -> Any:
    return (np.abs(centres[:, None] - others) < half + other_halves).all(axis=2)
