"""Scatter plots and histograms of any columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.plots import labels, legend, page, points, scales, style
from reportgen.plots.bars import rectangles
from reportgen.plots.hints import Figure


def scatter(
    figure: Figure, cloud: points.Points, x: scales.Scale, y: scales.Scale, named: bool
) -> None:
    free = legend.draw(figure, cloud.colouring.keys())
    axes = page.panel(figure, x, y, free)
    points.draw(axes, cloud)
    if named:
        every = labels.of_points(cloud, range(len(cloud.x)))
        labels.place(axes, every, np.column_stack([cloud.x, cloud.y]))


def histogram(
    figure: Figure,
    edges: Floats,
    stacks: Sequence[tuple[str, int, Integers]],
    x: scales.Scale,
    y_title: str,
    key: str,
) -> None:
    """`stacks` are each group's name, place in the palette and counts."""
    swatch = {"marker": "s", "markersize": 7, "markeredgewidth": 0}
    entries = [(name, swatch | {"color": style.colour(look)}) for name, look, _ in stacks]
    free = legend.draw(figure, [legend.Samples(key, entries)] if key else [])
    tops = np.cumsum([counts for _, _, counts in stacks], axis=0)
    y = replace(scales.from_zero(tops[-1], y_title), whole=True)
    axes = page.panel(figure, x, y, free, framed=False)
    for (_, look, counts), top in zip(stacks, tops, strict=True):
        outline = {"edgecolors": "white", "linewidths": 0.4 * (len(edges) < 100)}
        sides = (edges[:-1], edges[1:], top - counts, top)
        rectangles(axes, *sides, facecolors=style.colour(look), **outline)
