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
_CROWD = 400
_HOLLOW = {"marker": "o", "markersize": 5, "color": style.INK, "markerfacecolor": "none"}


@dataclass(frozen=True, eq=False)
class Arrows:
    """Variables as arrows from the origin. The first ones have first choice of a label's place.

    One whose name is empty is drawn more thinly.
    """

    tips: Floats
    names: Labels
    colouring: Colouring = field(default_factory=Colouring)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Points that stand for columns or levels, among those of the individuals.

    `texts` name some of them by position, most deserving first, in their own colours. Each of the
    `paths` joins some in order. `hollow` ones took no part in the fit, and are all named.
    """

    points: Points
    texts: Mapping[int, str]
    paths: Sequence[Sequence[int]] = ()
    hollow: Points | None = None
    marker: str = "^"

    @property
    def shades(self) -> list[Any]:
        """One for each point."""
        found: list[Any] = [style.GAP] * len(self.points.x)
        for _, rows, shade, _ in self.points.colouring.groups():
            for row in np.arange(len(found))[rows].tolist():
                found[row] = shade
        return found

    def key(self) -> list[legend.Key]:
        colouring, gap = self.points.colouring, say("missing")
        entries = [
            (say("key-others") if name == gap else name, legend.marker(shade, self.marker))
            for name, _, shade, _ in (colouring.groups() if colouring.by else ())
        ]
        if self.hollow:
            entries.append((say("key-supplementary"), _HOLLOW | {"marker": self.marker}))
        return [legend.Samples(colouring.title, entries)] if entries else []


@dataclass(frozen=True, eq=False)
class Map:
    """`labelled` are the rows to name, most deserving first. With `arrows`, this is a biplot.

    `ellipses` and `centres` are by the name of their group. `projected` took no part in the fit,
    and `labelled_new` are those of them to name. `ringed` rings the points that are named.
    `spokes` run from each point to where it lies in each view of the `landmarks`.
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
    landmarks: Landmarks | None = None
    spokes: bool = False


def _draw_arrows(axes: Axes, arrows: Arrows, plain: str, dashed: bool = False) -> list[Label]:
    by, tips = arrows.colouring.by, arrows.tips
    shades: Any = plain
    if isinstance(by, Categories):
        every = style.colours(len(by.levels), arrows.colouring.palette)
        shades = [every[code] for code in by.codes]
    elif by is not None:
        shades = arrows.colouring.ramp()(by.values)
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
    free = legend.draw(figure, arrows.colouring.keys(swatches=True))
    x, y = (scales.Scale(-1.08, 1.08, title) for title in titles)
    axes = page.panel(figure, x, y, free, equal=True)
    page.cross(axes)
    turn = np.linspace(0, 2 * np.pi, 145)
    rim = np.column_stack([np.cos(turn), np.sin(turn)])
    page.rule(axes, [rim], colors=style.MUTED)
    named, obstacles = _draw_arrows(axes, arrows, style.colour(0)), [_along(arrows), rim[::3]]
    if annotations is not None:
        colour = style.colour(1) if arrows.colouring.by is None else style.MUTED
        named += _draw_arrows(axes, annotations, colour, dashed=True)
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
        keys.append(legend.Samples("", [(say("key-projected"), _HOLLOW)]))
    keys += maps[0].landmarks.key() if maps[0].landmarks else []
    keys += maps[0].arrows.colouring.keys(swatches=True) if maps[0].arrows else []
    cells = legend.draw(figure, keys).grid(len(maps), columns)
    for plane, cell in zip(maps, cells, strict=True):
        _draw_map(figure, plane, cell.inset(bottom=6 * (len(maps) > 1)), 1 / columns)


def _draw_map(figure: Figure, plane: Map, cell: page.Box, shrink: float) -> None:
    cloud, new = plane.cloud, plane.projected
    extent = [_corners(cloud)]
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
    marked = plane.landmarks
    others = [new, marked.points, marked.hollow] if marked else [new]
    extent += [_corners(each) for each in others if each]
    pad = 0.08 if len(plane.labelled) or plane.arrows or marked else 0.04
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
    if marked is not None:
        named += _draw_landmarks(axes, marked, small=plane.spokes, boxed=len(cloud.x) > _CROWD)
        obstacles += _places(marked)
    if marked is not None and plane.spokes:
        ends = _places(marked)[0].reshape(len(plane.labelled), -1, 2)
        centres = np.column_stack([cloud.x, cloud.y])[list(plane.labelled), None] + 0 * ends
        lines = np.stack([centres, ends], axis=2).reshape(-1, 2, 2)
        page.rule(axes, lines, colors=marked.shades, linewidths=0.7, zorder=1.5)
        obstacles.append(np.linspace(centres, ends, 8).reshape(-1, 2))
    shade = style.MUTED if plane.arrows or (new and not marked) else style.INK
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


def _corners(cloud: Points) -> list[tuple[float, float]]:
    return [(cloud.x.min(), cloud.y.min()), (cloud.x.max(), cloud.y.max())]


def _places(marked: Landmarks) -> list[Floats]:
    return [np.column_stack([each.x, each.y]) for each in (marked.points, marked.hollow) if each]


def _draw_landmarks(
    axes: Axes, marked: Landmarks, *, small: bool = False, boxed: bool = False
) -> list[Label]:
    """Gives their labels."""
    own, shades, places = marked.points, marked.shades, _places(marked)[0]
    if marked.paths:
        lines = [places[list(path)] for path in marked.paths]
        colours = [shades[path[0]] for path in marked.paths]
        page.rule(axes, lines, colors=colours, linewidths=0.9, alpha=0.7, zorder=2.4)
    is_named = np.isin(np.arange(len(places)), list(marked.texts))
    areas = np.where(
        is_named, 30, 16 if small else np.clip(points.usual_area(len(places)) / 2, 3, 14)
    )
    look: dict[str, Any] = {"marker": marked.marker, "zorder": 2.5}
    axes.scatter(own.x, own.y, areas, color=shades, linewidths=0, **look)
    points.make_known(axes, own)
    inks = [style.legible(shade) if own.colouring.by else style.INK for shade in shades]
    found = [
        Label(text, own.x[at], own.y[at], inks[at], boxed=boxed)
        for at, text in marked.texts.items()
    ]
    if (more := marked.hollow) is not None:
        axes.scatter(more.x, more.y, 28, facecolors="none", edgecolors=style.INK, lw=0.8, **look)
        points.make_known(axes, more)
        found += labels.of_points(more, range(len(more.x)))
    return found


def landmarks(
    figure: Figure, marked: Landmarks, titles: tuple[str, str], from_zero: bool = False
) -> None:
    """With no individuals. `from_zero` is for shares, which have no negative side."""
    places = np.vstack([*_places(marked), (0, 0)])
    if from_zero:
        x, y = (scales.Scale(0, min(1.15 * places.max(), 1.06), title) for title in titles)
    else:
        x, y = (scales.linear(places[:, at], titles[at], pad=0.09) for at in (0, 1))
    axes = page.panel(figure, x, y, legend.draw(figure, marked.key()), equal=True, tight=from_zero)
    if not from_zero:
        page.cross(axes)
    lines = [
        np.linspace(places[path[:-1]], places[path[1:]], 12) for path in map(list, marked.paths)
    ]
    obstacles = np.vstack([places, *(line.reshape(-1, 2) for line in lines)])
    labels.place(axes, _draw_landmarks(axes, marked), obstacles)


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
