"""Draws individuals as points, whatever their number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Labels
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.plots import crowds, legend, marks, scales, style
from reportgen.plots.hints import Axes

# Beyond this many, points are drawn as an image: a PDF takes a second for 2,500 vector ones.
MOST_VECTOR_POINTS = 400
# Beyond this many, markers are too small for their shape to show, and are painted as dots.
MOST_MARKERS = 5000
# With no colour to help, a small square is too like a circle to come second.
_SHAPES = sorted(style.MARKERS, key=lambda marker: marker not in "o^")
_NO_SHAPE = "*"


def recoded(groups: Categories, first: Sequence[str]) -> Categories:
    """The same groups, with the levels `first` in their places and any others after them."""
    places = {name: at for at, name in enumerate(dict.fromkeys([*first, *groups.levels]))}
    codes = np.array([*(places[name] for name in groups.levels), -1])[groups.codes]
    return Categories(codes, tuple(places))


@dataclass(frozen=True, eq=False)
class Colouring:
    """What decides the points' colours. `palette` holds colours, or the name of a colour map.

    `order` lists the codes of the groups, if the key is not to follow their levels.
    """

    title: str = ""
    by: Annotation | None = None
    palette: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    order: tuple[int, ...] = ()

    def rows(self, kept: Any) -> "Colouring":
        return replace(self, by=self.by and self.by.rows(kept))

    def applied_to(self, other: Annotation | None) -> "Colouring":
        """The same colours for the same groups or values, on other rows."""
        if isinstance(self.by, Categories) and isinstance(other, Categories):
            return replace(self, by=recoded(other, self.by.levels))
        if isinstance(self.by, Quantities) and isinstance(other, Quantities):
            scale = scales.linear(self.limits or self.by.values, pad=0)
            return replace(self, by=other, limits=(scale.low, scale.high))
        return Colouring(palette=(style.INK,))

    def keys(self, swatches: bool = False) -> list[legend.Key]:
        """With `swatches`, the key shows colours alone, where shapes mean something else."""
        if self.by is None:
            return []
        if not isinstance(self.by, Categories):
            return [self.ramp()]
        entries = [
            (name, legend.swatch(colour) if swatches else legend.marker(colour, marker))
            for name, _, colour, marker in self.groups()
        ]
        return [legend.Samples(self.title, entries)]

    def patches(self) -> tuple[Floats, list[legend.Key]]:
        """The colour of each row, as a patch that has no shape to help, and a key."""
        if not isinstance(self.by, Categories):
            return np.asarray(self.groups()[0][2]), self.keys()
        groups, shades = self.groups(), np.zeros((len(self.by.codes), 4))
        looks = [int(self.by.codes[rows[0]]) for _, rows, _, _ in groups]
        colours = style.distinct(looks, len(self.by.levels), self.palette)
        entries = []
        for (name, rows, _, _), colour in zip(groups, colours, strict=True):
            shades[rows] = colour
            entries.append((name, legend.swatch(colour)))
        return shades, [legend.Samples(self.title, entries)]

    def ramp(self) -> legend.Ramp:
        assert self.by is not None
        scale = scales.linear(self.limits or self.by.values, pad=0)
        return legend.Ramp(self.title, scale.low, scale.high, style.colour_map(self.palette))

    def groups(self) -> list[tuple[str, Any, Any, str]]:
        """The name, rows, colours and marker of each set of points that share a marker."""
        if self.by is None:
            return [("", slice(None), style.colours(1, self.palette)[0], "o")]
        if not isinstance(self.by, Categories):
            return [("", slice(None), self.ramp()(self.by.values), "o")]
        levels, codes, markers = self.by.levels, self.by.codes, style.MARKERS
        colours = style.colours(len(levels), self.palette)
        order = np.argsort(codes, kind="stable")
        gaps, *members = np.split(order, np.searchsorted(codes[order], np.arange(len(levels))))
        groups = [
            (levels[code], members[code], colours[code], markers[code % len(markers)])
            for code in self.order or range(len(levels))
            if code >= 0
        ]
        return [
            group for group in [*groups, (say("missing"), gaps, style.GAP, "o")] if len(group[1])
        ]


@dataclass(frozen=True, eq=False)
class Shaping:
    """What decides the points' shapes, where their colours do not."""

    title: str
    by: Categories

    def marker(self, code: int) -> str:
        return _NO_SHAPE if code < 0 else _SHAPES[code % len(_SHAPES)]

    def key(self) -> legend.Samples:
        names = [*self.by.levels, say("missing")]
        codes = sorted(np.unique(self.by.codes).tolist(), key=lambda code: code < 0)
        entries = [(names[code], legend.marker(style.MUTED, self.marker(code))) for code in codes]
        return legend.Samples(self.title, entries)


@dataclass(frozen=True, eq=False)
class Points:
    """`sizes` run from 0 to 1. `names` identify the points, whether or not they are labelled."""

    x: Floats
    y: Floats
    names: Labels | None = None
    colouring: Colouring = field(default_factory=Colouring)
    sizes: Floats | None = None
    shaping: Shaping | None = None

    def by_shape(self, rows: Any, shade: Any, marker: str) -> Iterator[tuple[Any, Any, str]]:
        """The rows, colours and marker of each part of one of the colouring's groups."""
        if self.shaping is None:
            yield rows, shade, marker
            return
        rows, codes = np.arange(len(self.x))[rows], self.shaping.by.codes[rows]
        for code in np.unique(codes).tolist():
            own = shade[codes == code] if np.ndim(shade) == 2 else shade
            yield rows[codes == code], own, self.shaping.marker(code)


@dataclass(frozen=True)
class SizeKey:
    """`samples` are labels, each with its size from 0 to 1."""

    title: str
    samples: tuple[tuple[str, float], ...]

    def among(self, count: int) -> legend.Samples:
        sizes = [(text, scaled_area(at, count) ** 0.5) for text, at in self.samples]
        entries = [(text, legend.marker(style.MUTED, "o", size)) for text, size in sizes]
        return legend.Samples(self.title, entries)


def usual_area(count: int) -> float:
    """A marker's area in square points. The more markers there are, the smaller each is."""
    return float(np.clip(260 / np.sqrt(max(count, 1)), 0.6, 28))


def scaled_area(sizes: Any, count: int) -> Any:
    return usual_area(count) * (0.2 + 2.2 * np.nan_to_num(sizes))


def make_known(axes: Axes, points: Points) -> None:
    """Let a page name these points under the pointer."""
    from reportgen.plots import canvas

    if points.names is not None:
        shown = (points.colouring, points.shaping)
        columns = [(each.title, each.by) for each in shown if each and each.by]
        named = marks.NamedPoints(axes, points.x, points.y, points.names, columns)
        canvas.of(axes).named_points.append(named)


def draw(
    axes: Axes,
    points: Points,
    area: float | None = None,
    alpha: float | None = None,
    hollow: bool = False,
) -> None:
    make_known(axes, points)
    count = len(points.x)
    area = area or usual_area(count)
    groups = points.colouring.groups()
    # The fewer a group's points, the larger its dots: a handful would otherwise be specks.
    sizes = np.array([len(points.x[rows]) for _, rows, _, _ in groups])
    areas = np.minimum(area * (sizes.max(initial=0) / np.maximum(sizes, 1)) ** 0.4, max(area, 7))
    if count > MOST_MARKERS and not hollow:
        dots = [(group[1], group[2], own) for group, own in zip(groups, areas, strict=True)]
        crowds.paint(axes, points.x, points.y, dots)
        return
    # The smallest groups go on top, where they cannot be hidden.
    for at in np.argsort(-sizes, kind="stable"):
        for rows, shade, marker in points.by_shape(*groups[at][1:]):
            axes.scatter(
                points.x[rows],
                points.y[rows],
                areas[at] if points.sizes is None else scaled_area(points.sizes[rows], count),
                facecolors="none" if hollow else shade,
                edgecolors=shade if hollow else "none",
                marker=marker,
                linewidths=0.9 * hollow,
                alpha=alpha or (0.9 if count < 100 else 0.75),
                rasterized=count > MOST_VECTOR_POINTS,
                zorder=2 + hollow,
            )
