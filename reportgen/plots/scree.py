"""The scree plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.arrays import Floats
from reportgen.formatting import fixed
from reportgen.plots import page, scales, style
from reportgen.plots.bars import rectangles

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def scree(figure: Figure, percent: Floats, labelled: bool) -> None:
    at = np.arange(len(percent))
    x = scales.categories([str(number + 1) for number in at], "Component")
    axes = page.panel(figure, x, scales.from_zero(percent, "Variance (%)", pad=0.12), framed=False)
    rectangles(axes, at - 0.38, at + 0.38, 0, percent, facecolors=style.colour(0))
    room = float(page.box_of(axes).width) / len(percent)
    texts = [
        (fixed(value, 1) if value >= 0.05 or not value else "<0.1") + "%" * (room > 26)
        for value in percent
    ]
    size = style.SMALL if room > 17 else 6.5
    every = int(np.ceil((max(style.width(text, size) for text in texts) + 1) / room))
    for position in at[::every] if labelled else []:
        above = percent[position] + 0.015 * percent.max()
        axes.text(position, above, texts[position], ha="center", va="bottom", size=size)
