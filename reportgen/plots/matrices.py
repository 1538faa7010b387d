"""Grids of values: heat maps, correlation circles and pairs of variables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen._support.formatting import fixed
from reportgen._support.messages import say
from reportgen.plots import legend, page, points, scales, style
from reportgen.plots.bars import rectangles
from reportgen.plots.hints import Axes, Figure

_MOST_VECTOR_CELLS = 900
_MOST_PRINTED_CELLS = 170


def heat_map(
    figure: Figure,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    limits: tuple[float, float],
    *,
    circles: bool = False,
    square: bool = False,
    printed: bool = False,
) -> None:
    """Colours run over `limits`, and through white at zero if those span it."""
    shades = style.colour_map(diverging=True)
    if limits[0] >= 0:
        shades = style.colour_map(("#ffffff", "#6aaad2", "#134a86"))
    ramp = legend.Ramp(title, *limits, shades)
    x, y = scales.categories(columns), scales.categories(rows, downward=True)
    axes = page.panel(figure, x, y, legend.draw(figure, [ramp]), tight=square)
    box = page.box_of(axes)
    cell = min(box.width / len(columns), box.height / len(rows))
    down, across = np.indices(values.shape).reshape(2, -1)
    flat = values.ravel()
    if values.size > _MOST_VECTOR_CELLS:
        _paint(axes, ramp(values))
        return
    if circles:
        lines = [[(at - 0.5, y.low), (at - 0.5, y.high)] for at in range(len(columns))]
        lines += [[(x.low, at - 0.5), (x.high, at - 0.5)] for at in range(len(rows))]
        page.rule(axes, lines, colors=style.GRID)
        areas = (0.88 * cell) ** 2 * np.abs(np.nan_to_num(flat)) / limits[1]
        axes.scatter(across, down, areas, color=ramp(flat), linewidths=0)
        return
    sides = (across - 0.5, across + 0.5, down - 0.5, down + 0.5)
    rectangles(axes, *sides, facecolors=ramp(flat), edgecolors="white", linewidths=0.5)
    if printed and values.size <= _MOST_PRINTED_CELLS and box.width / len(columns) > 20:
        for column, row, value in zip(across, down, flat, strict=True):
            ink = style.ink_on(ramp(value))
            text = fixed(value, 2).replace("-", "−")
            axes.text(column, row, text, ha="center", va="center_baseline", size=7.5, color=ink)


@dataclass(frozen=True, eq=False)
class Strip:
    heading: str
    rows: Sequence[str]
    values: Floats


def strips(figure: Figure, panels: Sequence[Strip], limit: float, columns: int) -> None:
    """Heat maps with named rows and unnamed columns, on one colour scale."""
    ramp = legend.Ramp(say("key-sd"), -limit, limit, style.colour_map(diverging=True))
    cells = legend.draw(figure, [ramp]).grid(len(panels), columns)
    for strip, cell in zip(panels, cells, strict=True):
        x = scales.Scale(0, 1, grid=False, labelled=False)
        y = scales.categories(strip.rows, downward=True)
        _paint(
            page.panel(figure, x, y, cell.inset(right=6), heading=strip.heading), ramp(strip.values)
        )


def _paint(axes: Axes, shades: Floats) -> None:
    """Cells as an image that fills the axes, enlarged here so that no viewer blurs it."""
    extent = (*axes.get_xlim(), *axes.get_ylim())
    axes.imshow(shades, extent=extent, aspect="auto", interpolation="nearest")


def pairs(
    figure: Figure,
    unit_values: Floats,
    names: Sequence[str],
    correlations: Floats,
    densities: Floats,
    colouring: points.Colouring,
) -> None:
    """Values run from 0 to 1. `densities` is by variable, group and position.

    All panels share one Axes: a hundred of them would take seconds.
    """
    count = len(names)
    free = legend.draw(figure, colouring.keys())
    x, y = scales.categories(names), scales.categories(names, downward=True)
    axes = page.panel(figure, x, y, free, tight=True, framed=False)
    down, across = np.indices((count, count)).reshape(2, -1)
    ramp = legend.Ramp("", -2.2, 2.2, style.colour_map(diverging=True))
    fills = ramp(np.where(across > down, np.nan_to_num(correlations.ravel()), 0))
    sides = (across - 0.47, across + 0.47, down - 0.47, down + 0.47)
    rectangles(axes, *sides, facecolors=fills, edgecolors="#d3d8df", linewidths=0.5)
    cell = page.box_of(axes).width / count
    rows, columns = np.tril_indices(count, -1)
    spread = 0.8 * (unit_values - 0.5)
    repeated = np.tile(np.arange(len(spread)), len(rows))
    cloud = points.Points(
        (columns + spread[:, columns]).T.ravel(),
        (rows - spread[:, rows]).T.ravel(),
        colouring=colouring.rows(repeated),
    )
    points.draw(axes, cloud, area=float(np.clip(0.75 * cell / len(spread) ** 0.5, 0.4, 14)))
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        text = fixed(correlations[row, column], 2).replace("-", "−")
        size = min(11, cell / 3.4)
        axes.text(row, column, text, ha="center", va="center_baseline", size=size)
    along = np.linspace(-0.4, 0.4, densities.shape[2])
    shades = style.colours(densities.shape[1], colouring.palette)
    drawn = list(zip(*np.nonzero(densities.any(axis=2)), strict=True))
    curves = [np.column_stack([at + along, at + 0.42 - 0.8 * densities[at, g]]) for at, g in drawn]
    page.rule(axes, curves, colors=[shades[group] for _, group in drawn], lw=0.8, zorder=2)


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
