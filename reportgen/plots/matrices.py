"""Grids of values: heat maps, correlation circles and pairs of variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen._support.formatting import fixed
from reportgen._support.messages import say
from reportgen.plots import legend, names, page, points, scales, style
from reportgen.plots.bars import rectangles
from reportgen.plots.hints import Axes, Figure

_MOST_VECTOR_CELLS = 900
_MOST_PRINTED_CELLS = 170
_BAR = 7.0
_LONGEST_UPRIGHT_NAME = 70.0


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
    log: bool = False,
    side: scales.Scale | None = None,
    groups: points.Colouring | None = None,
) -> None:
    """Colours run over `limits`, and through white at zero if those span it.

    With `log`, values and limits are logarithms. `side` takes the place of the names of the `rows`,
    and `groups` puts a bar of their colours beside them.
    """
    shades = style.colour_map(diverging=True)
    if limits[0] >= 0 or log:
        shades = style.colour_map(("#ffffff", "#6aaad2", "#134a86"))
    ramp = legend.Ramp(title, *limits, shades, log)
    x, y = scales.categories(columns), side or scales.categories(rows, downward=True)
    patches, keys = groups.patches() if groups else (None, [])
    free = legend.draw(figure, [ramp, *keys]).inset(right=(_BAR + 6) * bool(groups))
    axes = page.panel(figure, x, y, free, tight=square)
    box = page.box_of(axes)
    if patches is not None:
        _bar(figure, replace(box, left=box.right + 3, right=box.right + 3 + _BAR), patches)
    cell = min(box.width / len(columns), box.height / len(rows))
    down, across = np.indices(values.shape).reshape(2, -1)
    flat = values.ravel()
    if values.size > _MOST_VECTOR_CELLS or y.time:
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
            text = fixed(10**value if log else value, 2).replace("-", "−")
            axes.text(column, row, text, ha="center", va="center_baseline", size=7.5, color=ink)


def _bar(figure: Figure, box: page.Box, patches: Floats) -> None:
    """The colours of the groups, down a tall box or along a wide one. A run is one rectangle."""
    starts = np.flatnonzero(np.diff(patches, axis=0, prepend=-1).any(axis=1))
    runs = starts, np.append(starts[1:], len(patches))
    along, over = scales.Scale(0, len(patches)), scales.Scale(0, 1)
    if box.height > box.width:
        axes = page.add_axes(figure, box, over, scales.Scale(len(patches), 0))
        rectangles(axes, 0, 1, *runs, facecolors=patches[starts])
    else:
        rectangles(page.add_axes(figure, box, along, over), *runs, 0, 1, facecolors=patches[starts])


@dataclass(frozen=True, eq=False)
class Strip:
    """`individuals` are the positions of the columns among the names and groups of all panels."""

    heading: str
    rows: Sequence[str]
    values: Floats
    individuals: Integers


def strips(
    figure: Figure,
    panels: Sequence[Strip],
    limit: float,
    columns: int,
    individuals: Sequence[str] = (),
    groups: points.Colouring | None = None,
) -> None:
    """Heat maps on one colour scale, under a bar of `groups` and over any `individuals`' names."""
    ramp = legend.Ramp(say("key-sd"), -limit, limit, style.colour_map(diverging=True))
    patches, keys = groups.patches() if groups else (None, [])
    cells = legend.draw(figure, [ramp, *keys]).grid(len(panels), columns)
    shown = names.shortened(individuals, _LONGEST_UPRIGHT_NAME)
    below, above = max(map(style.width, shown), default=-4) + 4, (_BAR + 2) * bool(groups)
    for strip, cell in zip(panels, cells, strict=True):
        x = scales.Scale(0, 1, grid=False, labelled=False)
        y = scales.categories(strip.rows, downward=True)
        axes = page.panel(figure, x, y, cell.inset(0, below, 6, 11 + above))
        _paint(axes, ramp(strip.values))
        box = page.box_of(axes)
        page.head(figure, box, strip.heading, above)
        if patches is not None:
            bar = replace(box, bottom=box.top + 2, top=box.top + above)
            _bar(figure, bar, patches[strip.individuals])
        pitch = box.width / len(strip.individuals)
        for at, own in enumerate(strip.individuals if shown and pitch >= 5.5 else ()):
            look = {"rotation": 90, "rotation_mode": "anchor", "ha": "right", "size": min(pitch, 8)}
            page.write(figure, box.left + (at + 0.5) * pitch, box.bottom - 3, shown[own], **look)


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
