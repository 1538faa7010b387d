"""Keys to colours, shapes, sizes and lines, in a column at the right of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen._support.messages import say
from reportgen.plots import names, page, style
from reportgen.plots.hints import Figure
from reportgen.plots.page import Box
from reportgen.plots.scales import Scale

_ROW = 12.0
_WIDEST_LABEL = 100.0
_RAMP_HEIGHT = 84.0


@dataclass(frozen=True)
class Samples:
    """Labels, each with the keywords of a matplotlib line or marker that it explains."""

    title: str
    entries: Sequence[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Ramp:
    """A colour map over a range of values, which with `log` are powers of ten."""

    title: str
    low: float
    high: float
    colour_map: Any
    log: bool = False

    def __call__(self, values: object) -> Any:
        return self.colour_map((np.asarray(values) - self.low) / (self.high - self.low))

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return Scale(self.low, self.high, log=self.log).ticks(_RAMP_HEIGHT, 16)


Key = Samples | Ramp


def marker(colour: object, shape: str, size: float = 5) -> dict[str, Any]:
    return {"color": colour, "marker": shape, "markersize": size, "markeredgewidth": 0}


def swatch(colour: object) -> dict[str, Any]:
    """A patch of colour, which cannot be taken for the shape of a point."""
    return {"color": colour, "linewidth": 7, "solid_capstyle": "butt"}


def draw(figure: Figure, keys: Sequence[Key]) -> Box:
    """Draw the keys, and give the part of the figure that they leave free."""
    whole = Box.of(figure)
    if not keys:
        return whole
    keys = page.in_language(figure, keys)
    left = whole.right - max(_width(figure, key) for key in keys)
    top = whole.top - 8
    for position, key in enumerate(keys):
        if key.title:
            shown = style.shorten(key.title, _WIDEST_LABEL + 18)
            page.write(figure, left, top, shown, color=style.INK, weight="bold")
            top -= _ROW + 1
        if isinstance(key, Ramp):
            top = _ramp(figure, key, left, top)
        else:
            later = sum(map(_least_height, keys[position + 1 :]))
            top = _samples(figure, key, left, top, max(2, int((top - later) / _ROW)))
        top -= 8
    return whole.inset(right=whole.right - left + 4)


def _least_height(key: Key) -> float:
    """The room that the keys above must leave it."""
    return 2 * _ROW + (_RAMP_HEIGHT if isinstance(key, Ramp) else _ROW * min(len(key.entries), 7))


def _width(figure: Figure, key: Key) -> float:
    labels = (
        [label for _, label in key.ticks] if isinstance(key, Ramp) else _labels(figure, key, 40)
    )
    widest = max([style.width(key.title) * 1.15 - 18, *map(style.width, labels)])
    return min(widest, _WIDEST_LABEL) + 20


def _labels(figure: Figure, key: Samples, rows: int) -> list[str]:
    labels = [label for label, _ in key.entries]
    if len(labels) <= rows:
        return labels
    return [
        *labels[: rows - 1],
        page.in_language(figure, say("more", count=len(labels) - rows + 1)),
    ]


def _samples(figure: Figure, key: Samples, left: float, top: float, rows: int) -> float:
    from matplotlib.lines import Line2D

    labels = _labels(figure, key, rows)
    shown = names.shortened(labels, _WIDEST_LABEL)
    for row, (label, (own, look)) in enumerate(zip(labels, key.entries, strict=False)):
        y = top - row * _ROW
        if label == own:
            xs = [left, left + 6.5, left + 13] if "linewidth" in look else [left + 6]
            look = look | {"markevery": [len(xs) // 2]}
            figure.add_artist(Line2D(xs, [y] * len(xs), transform=page.in_points(figure), **look))
        page.write(figure, left + 18, y, shown[row], color=style.INK)
    return top - len(labels) * _ROW


def _ramp(figure: Figure, key: Ramp, left: float, top: float) -> float:
    from matplotlib.collections import PolyCollection

    bottom, steps = top - _RAMP_HEIGHT, 42
    # Each band reaches the top, under the later ones, so that no seams show between them.
    starts = np.linspace(bottom, top, steps, endpoint=False)
    bands = [[(left, y), (left + 11, y), (left + 11, top), (left, top)] for y in starts]
    shades = key.colour_map(np.linspace(0, 1, steps))
    figure.add_artist(
        PolyCollection(bands, facecolors=shades, linewidths=0, transform=page.in_points(figure))
    )
    for value, label in key.ticks:
        at = bottom + _RAMP_HEIGHT * (value - key.low) / (key.high - key.low)
        page.write(figure, left + 15, at, label)
    return bottom - _ROW
