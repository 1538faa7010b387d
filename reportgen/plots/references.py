"""Lines across a chart at given values. Their labels stand in the margins, clear of the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.plots import page, style
from reportgen.plots.bars import DASHED
from reportgen.plots.hints import Axes, Figure

_WIDEST = 80.0
_LINE = 10.0


@dataclass(frozen=True)
class Guide:
    """A line at `at` on the side across, if it is `upright`, or else on the side up."""

    at: float
    label: str
    upright: bool


def room(guides: Sequence[Guide]) -> tuple[float, float]:
    """What the labels need to the right of the panels, and above them."""
    widths = [min(style.width(each.label), _WIDEST) for each in guides if not each.upright]
    return max(widths, default=0), _LINE * any(each.upright and each.label for each in guides)


def draw(figure: Figure, axes: Axes, guides: Sequence[Guide], *, top: bool, right: bool) -> None:
    """`top` and `right` say whether the panel has that margin beside it."""
    box, (x0, x1), (y0, y1) = page.box_of(axes), axes.get_xlim(), axes.get_ylim()
    lines = [[(g.at, y0), (g.at, y1)] if g.upright else [(x0, g.at), (x1, g.at)] for g in guides]
    page.rule(axes, lines, colors=style.INK, linewidths=0.8, linestyles=[DASHED], zorder=3.5)
    if top and (above := [each for each in guides if each.upright and each.label]):
        texts = [style.shorten(each.label, box.width / len(above) - 5) for each in above]
        wanted = [box.left + box.width * (each.at - x0) / (x1 - x0) for each in above]
        places = _spread(wanted, [style.width(text) + 5 for text in texts], box.left, box.right)
        for place, text in zip(places, texts, strict=True):
            page.write(figure, place, box.top + 6, text, ha="center", color=style.INK)
    if right and (beside := [each for each in guides if not each.upright and each.label]):
        wanted = [box.bottom + box.height * (each.at - y0) / (y1 - y0) for each in beside]
        places = _spread(wanted, [_LINE] * len(beside), box.bottom - 4, box.top + 4)
        for place, each in zip(places, beside, strict=True):
            text = style.shorten(each.label, _WIDEST)
            page.write(figure, box.right + 4, place, text, color=style.INK)


def _spread(wanted: Sequence[float], sizes: Sequence[float], low: float, high: float) -> Floats:
    """Centres near the `wanted` ones, in the same order, at which none overlaps the next."""
    places, order = np.array(wanted), np.argsort(wanted)
    for at in order:
        places[at] = max(places[at], low + sizes[at] / 2)
        low = places[at] + sizes[at] / 2
    for at in order[::-1]:
        places[at] = min(places[at], high - sizes[at] / 2)
        high = places[at] - sizes[at] / 2
    return places
