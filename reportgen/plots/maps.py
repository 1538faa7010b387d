"""Individuals and variables on a plane of two components."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Labels
from reportgen._support.messages import say
from reportgen.columns import Categories
from reportgen.plots import labels, legend, page, points, scales, style
from reportgen.plots.bars import DASHED
from reportgen.plots.hints import Axes, Figure
from reportgen.plots.labels import Label
from reportgen.plots.points import Colouring, Points

# How far beyond the points a map stretches to hold an ellipse, as a share of their range.
_ELLIPSE_REACH = 0.5


@dataclass(frozen=True, eq=False)
class Arrows:
    """Variables as arrows from the origin. The first ones have first choice of a label's place.

    One whose name is empty is drawn more thinly.
    """

    tips: Floats
    names: Labels
    colouring: Colouring = field(default_factory=Colouring)


@dataclass(frozen=True, eq=False)
class Map:
    """`labelled` are the rows to name, most deserving first. With `arrows`, this is a biplot.

    `ellipses` and `centres` are by the name of their group. `projected` took no part in the fit,
    and `labelled_new` are those of them to name. `ringed` rings the points that are named.
    """

    cloud: Points
    titles: tuple[str, str]
    labelled: Sequence[int] = ()
    arrows: Arrows | None = None
    ellipses: Mapping[str, Floats] = field(default_factory=dict)
    centres: Mapping[str, Floats] = field(default_factory=dict)
    projected: Points | None = None
    labelled_new: Sequence[int] = ()
    ringed: bool = False


def _draw_arrows(axes: Axes, arrows: Arrows, plain: str, dashed: bool = False) -> list[Label]:
    by, tips = arrows.colouring.by, arrows.tips
    shaded = by is not None and not isinstance(by, Categories)
    shades = arrows.colouring.ramp()(by.values) if by and shaded else plain
    look: dict[str, Any] = {"colors": shades, "zorder": 3}
    left, right = axes.get_xlim()
    head = 5.5 * (right - left) / page.box_of(axes).width
    back = -tips / np.maximum(np.hypot(*tips.T)[:, None], head) * head
    side = 0.36 * back[:, ::-1] * [1, -1]
    heads = np.stack([tips + back + side, tips, tips + back - side], axis=1)
    named = arrows.names != ""
    look["linewidths"] = np.where(named, 1.1, 0.4)
    page.rule(axes, heads, joinstyle="round", **look)
    dash = DASHED if dashed else "solid"
    page.rule(axes, np.stack([0 * tips, tips], axis=1), linestyles=[dash], **look)
    ink = plain if dashed else style.INK
    return [
        Label(arrows.names[at], tips[at, 0], tips[at, 1], ink, True) for at in np.flatnonzero(named)
    ]


def _along(arrows: Arrows) -> Floats:
    """Points along the arrows, for labels to avoid."""
    return np.linspace(0 * arrows.tips, arrows.tips, 24).reshape(-1, 2)


def circle(
    figure: Figure, arrows: Arrows, titles: tuple[str, str], annotations: Arrows | None = None
) -> None:
    free = legend.draw(figure, arrows.colouring.keys())
    x, y = (scales.Scale(-1.08, 1.08, title) for title in titles)
    axes = page.panel(figure, x, y, free, equal=True)
    page.cross(axes)
    turn = np.linspace(0, 2 * np.pi, 145)
    rim = np.column_stack([np.cos(turn), np.sin(turn)])
    page.rule(axes, [rim], colors=style.MUTED)
    named, obstacles = _draw_arrows(axes, arrows, style.colour(0)), [_along(arrows), rim[::3]]
    if annotations is not None:
        named += _draw_arrows(axes, annotations, style.colour(1), dashed=True)
        obstacles.append(_along(annotations))
    labels.place(axes, named, np.vstack(obstacles))


def individuals(
    figure: Figure, maps: Sequence[Map], size_key: points.SizeKey | None = None, columns: int = 1
) -> None:
    colouring, new = maps[0].cloud.colouring, maps[0].projected
    own, more = colouring.by, new and new.colouring.by
    if isinstance(own, Categories) and isinstance(more, Categories):
        # Projected rows may belong to groups that no fitted row does.
        colouring = replace(colouring, by=Categories(np.append(own.codes, more.codes), more.levels))
    keys = colouring.keys(swatches=bool(shaping := maps[0].cloud.shaping))
    if shaping:
        if new and new.shaping:
            codes = np.append(shaping.by.codes, new.shaping.by.codes)
            shaping = replace(shaping, by=replace(new.shaping.by, codes=codes))
        keys.append(shaping.key())
    if size_key:
        keys.append(size_key.among(len(maps[0].cloud.x)))
    if new is not None:
        hollow = {"marker": "o", "markersize": 5, "color": style.INK, "markerfacecolor": "none"}
        keys.append(legend.Samples("", [(say("key-projected"), hollow)]))
    cells = legend.draw(figure, keys).grid(len(maps), columns)
    for plane, cell in zip(maps, cells, strict=True):
        _draw_map(figure, plane, cell.inset(bottom=6 * (len(maps) > 1)), 1 / columns)


def _draw_map(figure: Figure, plane: Map, cell: page.Box, shrink: float) -> None:
    cloud, new = plane.cloud, plane.projected
    extent = [[(cloud.x.min(), cloud.y.min()), (cloud.x.max(), cloud.y.max())]]
    # The ellipse of three or four rows can be so large that the points would shrink to a blot.
    low, high = np.array(extent[0])
    reach = _ELLIPSE_REACH * (high - low).max()
    held = {
        name: list(outline)
        for name, outline in plane.ellipses.items()
        if ((low - reach <= outline) & (outline <= high + reach)).all()
    }
    extent += held.values()
    extent += [list(1.1 * plane.arrows.tips)] if plane.arrows else []
    extent += [[(new.x.min(), new.y.min()), (new.x.max(), new.y.max())]] if new else []
    pad = 0.08 if len(plane.labelled) or plane.arrows else 0.04
    x, y = (scales.linear(np.vstack(extent)[:, at], plane.titles[at], pad=pad) for at in (0, 1))
    axes = page.panel(figure, x, y, cell, equal=True)
    page.cross(axes)
    area = points.usual_area(len(cloud.x)) * shrink**0.7
    points.draw(axes, cloud, area)
    named = _draw_groups(axes, plane, held)
    sample = slice(None, None, 1 + len(cloud.x) // 700)
    obstacles = [np.column_stack([cloud.x[sample], cloud.y[sample]]), *plane.centres.values()]
    if plane.arrows is not None:
        named += _draw_arrows(axes, plane.arrows, style.INK)
        obstacles.append(_along(plane.arrows))
    shade = style.MUTED if plane.arrows or new else style.INK
    if new is not None:
        points.draw(axes, new, min(max(area, 8), points.usual_area(len(new.x))), hollow=True)
        obstacles.append(np.column_stack([new.x, new.y]))
        named += labels.of_points(new, plane.labelled_new)
    own = labels.of_points(cloud, plane.labelled, shade)
    if plane.ringed and own:
        own = [replace(label, boxed=True) for label in own]
        rings: dict[str, Any] = {"facecolors": "none", "edgecolors": style.INK, "linewidths": 0.6}
        rows = list(plane.labelled)
        axes.scatter(cloud.x[rows], cloud.y[rows], 2 * area + 14, zorder=3, **rings)
    labels.place(axes, named + own, np.vstack(obstacles))


def _draw_groups(axes: Axes, plane: Map, filled: Container[str]) -> list[Label]:
    """Ellipses and centres, in their groups' colours. Gives the centres' labels."""
    if not plane.ellipses and not plane.centres:
        return []
    by = plane.cloud.colouring.by
    groups = plane.cloud.colouring.groups() if by is None or isinstance(by, Categories) else []
    shades: dict[str, Any] = {name: shade for name, _, shade, _ in groups}
    for name, outline in plane.ellipses.items():
        shade = shades.get(name, style.MUTED)
        fill = (shade, 0.1 * (name in filled))
        axes.fill(*outline.T, facecolor=fill, edgecolor=shade, linewidth=0.8, zorder=1)
    if plane.centres:
        fills = [shades.get(name, "white") for name in plane.centres]
        x, y = np.array(list(plane.centres.values())).T
        axes.scatter(x, y, 60, color=fills, marker="X", edgecolors=style.INK, lw=0.8, zorder=4)
    return [Label(name, x, y, boxed=True) for name, (x, y) in plane.centres.items()]
