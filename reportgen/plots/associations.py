"""A heat map of shares of variance, in which the significant ones stand out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.formatting import fixed
from reportgen.plots import matrices, style

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def shares(
    figure: Figure, values: Floats, significant: Mask, rows: Sequence[str], columns: Sequence[str]
) -> None:
    matrices.heat_map(figure, values, rows, columns, "r² or η²", (0, 1))
    axes = figure.axes[-1]
    for row, column in zip(*np.nonzero(~np.isnan(values)), strict=True):
        value, marked = values[row, column], significant[row, column]
        ink = "white" if value > 0.65 else style.INK if marked else style.MUTED
        text = fixed(value, 2) + "*" * int(marked)
        look = {"size": 7.5, "color": ink, "weight": "bold" if marked else "normal"}
        axes.text(float(column), float(row), text, look, ha="center", va="center_baseline")
