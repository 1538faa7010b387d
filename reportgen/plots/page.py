"""Places panels on a figure, and draws their ticks, grids and titles.

Margins are worked out from the widths of the labels. That is several times quicker than
matplotlib's axes and constrained layout, and gives label placement the final geometry.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar, cast

from reportgen._support.formatting import printable
from reportgen._support.messages import translated
from reportgen.errors import ReportError
from reportgen.plots import names, style
from reportgen.plots.scales import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Transform

    from reportgen.plots.canvas import Canvas

T = TypeVar("T")

_LONGEST_NAME = 130.0
_LONGEST_SLANTED_NAME = 90.0
_LINE = 9.5
# The least distance between names along the bottom if they slant, and if they stand upright.
_SLANTED, _UPRIGHT = 11.5, 6.5


@dataclass(frozen=True)
class Box:
    """A rectangle in points from the figure's lower left corner."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def of(cls, figure: Figure) -> Box:
        width, height = figure.get_size_inches() * 72
        return cls(0, 0, width, height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> Box:
        return Box(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def grid(self, count: int, columns: int) -> list[Box]:
        """`count` equal cells, in reading order."""
        width, height = self.width / columns, self.height / -(-count // columns)
        corners = [
            (self.left + cell % columns * width, self.top - cell // columns * height)
            for cell in range(count)
        ]
        return [Box(left, top - height, left + width, top) for left, top in corners]


def in_language(figure: Figure, value: T) -> T:
    """`value` with its messages translated, as they must be before their width is measured."""
    return translated(value, cast("Canvas", figure).language)


def in_points(figure: Figure) -> Transform:
    from matplotlib.transforms import Affine2D

    return Affine2D().scale(1 / 72) + figure.dpi_scale_trans


def write(figure: Figure, x: float, y: float, text: str, **look: Any) -> None:
    """Text at a place given in points."""
    look = {"size": style.SMALL, "color": style.MUTED, "va": "center_baseline", **look}
    figure.text(x, y, printable(in_language(figure, text)), transform=in_points(figure), **look)


def add_axes(figure: Figure, box: Box, x: Scale, y: Scale) -> Axes:
    """Bare axes that fill a box."""
    page = Box.of(figure)
    corner = (box.left / page.width, box.bottom / page.height)
    axes = figure.add_axes((*corner, box.width / page.width, box.height / page.height))
    axes.set_axis_off()
    axes.set_xlim(x.low, x.high)
    axes.set_ylim(y.low, y.high)
    return axes


def box_of(axes: Axes) -> Box:
    return Box(*(side * 72 / axes.figure.dpi for side in axes.bbox.extents))


def rule(axes: Axes, segments: Any, **look: Any) -> None:
    """Straight lines, as one artist."""
    from matplotlib.collections import LineCollection

    look = {"colors": style.RULE, "linewidths": 0.6, "zorder": 0.6, **look}
    axes.add_collection(LineCollection(segments, **look), autolim=False)


def cross(axes: Axes) -> None:
    """Lines through the origin."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    rule(axes, [[(left, 0), (right, 0)], [(0, bottom), (0, top)]])


@dataclass(frozen=True)
class Margins:
    """The room around a panel for its ticks and titles.

    `longest` is the most that a name at the left may take, and `slant` is as `_slant` gives it.
    Names that are `steep` stand upright.
    """

    left: float
    bottom: float
    right: float
    longest: float
    slant: float
    steep: bool

    @classmethod
    def of(cls, x: Scale, y: Scale, outer: Box, columns: int = 1) -> Margins:
        """For a panel in `outer`, or for a row of `columns` of them."""
        longest = min(_LONGEST_NAME, outer.width / 2)
        ticks = _shortened(y.ticks(outer.height, 8.5 if y.names else 10), longest)
        widest = max((style.width(label) for _, label in ticks), default=0)
        left = (widest + 7 if y.labelled else 2) + (14 if y.title else 0)
        width = max((outer.width - left) / columns - 14 * (columns > 1), 1)
        slant = _slant(x, width)
        is_steep = slant and _stands_upright(x, width)
        depth = slant + 5 if is_steep else slant * 0.72 + 13
        bottom = (depth if x.labelled else 2) + (15 if x.title else 2)
        labels = (
            [label for _, label in _bottom_ticks(x, width)] if x.labelled and not x.names else []
        )
        bottom += _LINE * any("\n" in label for label in labels)
        left = max(left, slant * 0.72 * (not is_steep) - width / max(len(x.names), 1) / 2)
        overhang = 18 if x.time else max([8, *(style.width(each) / 2 for each in labels[-1:])])
        return cls(left, bottom, overhang if x.labelled else 2, longest, slant, bool(is_steep))


def panel(
    figure: Figure,
    x: Scale,
    y: Scale,
    box: Box | None = None,
    *,
    equal: bool = False,
    tight: bool = False,
    heading: str = "",
    framed: bool = True,
) -> Axes:
    """Axes with ticks, grid and titles, all inside `box`.

    With `equal`, a unit is as long on both sides: a range widens to fill the box or, with
    `tight`, the box shrinks to fit the ranges.
    """
    outer = box or Box.of(figure)
    x, y, heading = in_language(figure, (x, y, heading))
    margins = Margins.of(x, y, outer)
    inner = outer.inset(margins.left, margins.bottom, margins.right, 15 if heading else 4)
    require_room(inner)
    if equal or tight:
        unit = min(inner.width / x.span, inner.height / y.span)
        if tight:
            spare_x, spare_y = inner.width - unit * x.span, inner.height - unit * y.span
            inner = inner.inset(spare_x / 2, spare_y / 2, spare_x / 2, spare_y / 2)
        else:
            x, y = x.widened(inner.width / unit), y.widened(inner.height / unit)
    axes = furnish(figure, x, y, inner, margins, framed)
    if heading:
        head(figure, inner, heading)
    return axes


def head(figure: Figure, box: Box, text: str, raised: float = 0) -> None:
    """The heading of a panel that fills `box`."""
    shown = style.shorten(text, box.width, style.NORMAL)
    write(figure, box.left, box.top + 7 + raised, shown, size=style.NORMAL, color=style.INK)


def require_room(inner: Box) -> None:
    if min(inner.width, inner.height) <= 0:
        raise ReportError(
            "a figure has no room for its panels. Give it a greater `width`, take it out of "
            "`columns`, or show less in it."
        )


def furnish(figure: Figure, x: Scale, y: Scale, inner: Box, margins: Margins, framed: bool) -> Axes:
    """Axes that fill `inner`, with their ticks and titles in the margins around it."""
    axes = add_axes(figure, inner, x, y)
    lines = [
        *_bottom_side(figure, inner, x, y, margins),
        *_left_side(figure, inner, x, y, margins.longest, margins.left),
    ]
    rule(axes, lines, colors=style.GRID, linewidths=0.5, zorder=0.5)
    if framed:
        outline = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
        rule(axes, [outline], transform=axes.transAxes, clip_on=False)
    return axes


def _shortened(ticks: list[tuple[float, str]], room: float) -> list[tuple[float, str]]:
    labels = names.shortened([label for _, label in ticks], room)
    return [(value, label) for (value, _), label in zip(ticks, labels, strict=True)]


def _slant(x: Scale, length: float) -> float:
    """The room for each name along the bottom if they must be slanted to fit, or else 0."""
    sample = x.names[:: max(1, len(x.names) // 60)]
    widest = max(map(style.width, sample), default=0)
    if not sample or widest + 3 <= (pitch := length / len(x.names)):
        return 0
    # Short names are turned only if that lets all of them show.
    return 0 if widest < (12 if pitch >= _UPRIGHT else 20) else min(widest, _LONGEST_SLANTED_NAME)


def _stands_upright(x: Scale, length: float) -> bool:
    return _UPRIGHT <= length / len(x.names) < _SLANTED


def _bottom_ticks(x: Scale, length: float) -> list[tuple[float, str]]:
    if x.names:
        spacing = max(map(style.width, x.names[-3:])) + 3
    else:
        lines = [line for _, label in x.ticks(length, 40) for line in label.split("\n")]
        spacing = max(map(style.width, lines), default=0) + (20 if length > 160 else 6)
    return _apart(x.ticks(length, spacing), length / x.span)


def _apart(ticks: list[tuple[float, str]], unit: float) -> list[tuple[float, str]]:
    """Every second tick, or fewer, if a panel is so narrow that their labels would touch."""
    halves = [max(map(style.width, label.split("\n"))) / 2 for _, label in ticks]
    rooms = [unit * abs(after[0] - before[0]) for before, after in pairwise(ticks)]
    if all(a + b + 2 <= room for (a, b), room in zip(pairwise(halves), rooms, strict=True)):
        return ticks
    return _apart(ticks[::2], unit)


def _bottom_side(figure: Figure, box: Box, x: Scale, y: Scale, margins: Margins) -> list[Any]:
    slant, margin = margins.slant, margins.bottom
    if slant:
        spacing = _UPRIGHT - 1 if margins.steep else _SLANTED - 1
        ticks = _shortened(x.ticks(box.width, spacing), slant + 0.1)
    else:
        ticks = _bottom_ticks(x, box.width)
    for value, label in ticks if x.labelled else []:
        at = box.left + box.width * (value - x.low) / (x.high - x.low)
        if margins.steep:
            turned = {"rotation": 90, "rotation_mode": "anchor", "ha": "right"}
            size = min(box.width / len(ticks), style.SMALL)
            write(figure, at, box.bottom - 3, label, size=size, **turned)
        elif slant:
            turned = {"rotation": 45, "rotation_mode": "anchor", "ha": "right"}
            write(figure, at + 1, box.bottom - 5, label, **turned)
        else:
            for row, line in enumerate(label.split("\n") if x.time else [label]):
                write(figure, at, box.bottom - 8 - row * _LINE, line, ha="center")
    if x.title:
        title(figure, box.left + box.width / 2, box.bottom - margin + 7, x.title, box.width)
    return [[(value, y.low), (value, y.high)] for value, _ in ticks if x.grid]


def _left_side(
    figure: Figure, box: Box, x: Scale, y: Scale, longest: float, margin: float
) -> list[Any]:
    ticks = _shortened(y.ticks(box.height, 8.5 if y.names else 24), longest)
    for value, label in ticks if y.labelled else []:
        at = box.bottom + box.height * (value - y.low) / (y.high - y.low)
        look = {"color": style.INK} if y.names else {}
        write(figure, box.left - 4, at, label, ha="right", **look)
    if y.title:
        title(figure, box.left - margin + 6, box.bottom + box.height / 2, y.title, box.height, 90)
    return [[(x.low, value), (x.high, value)] for value, _ in ticks if y.grid]


def title(figure: Figure, x: float, y: float, text: str, room: float, rotation: int = 0) -> None:
    """The title of a side, centred on a point."""
    look = {"size": style.NORMAL, "color": style.INK, "ha": "center", "rotation_mode": "anchor"}
    write(figure, x, y, style.shorten(text, room + 20, style.NORMAL), rotation=rotation, **look)
