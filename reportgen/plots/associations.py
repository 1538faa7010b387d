"""A heat map of shares of variance, in which the significant ones stand out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen._support.formatting import fixed
from reportgen.plots import page, scales, style
from reportgen.plots.bars import rectangles

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def shares(
    figure: Figure, values: Floats, significant: Mask, rows: Sequence[str], columns: Sequence[str]
) -> None:
    """Every cell has its value in print, so the colours need no key."""
    x, y = scales.categories(columns), scales.categories(rows, downward=True)
    axes = page.panel(figure, x, y)
    down, across = np.indices(values.shape).reshape(2, -1)
    shades = style.colour_map(("#ffffff", "#6aaad2", "#134a86"))(values.ravel())
    sides = (across - 0.5, across + 0.5, down - 0.5, down + 0.5)
    rectangles(axes, *sides, facecolors=shades, edgecolors="white", linewidths=0.5, zorder=0.55)
    for row, column in zip(*np.nonzero(~np.isnan(values)), strict=True):
        value, marked = values[row, column], significant[row, column]
        faint = value < 0.1 and not marked
        ink = style.MUTED if faint else style.ink_on(shades[row * len(columns) + column])
        text = fixed(value, 2) + "*" * int(marked)
        look = {"size": style.SMALL, "color": ink, "weight": "bold" if marked else "normal"}
        axes.text(float(column), float(row), text, look, ha="center", va="center_baseline")
