"""Places panels on a figure, and draws their ticks, grids and titles.

Margins are worked out from the widths of the labels. That is several times quicker than
matplotlib's axes and constrained layout, and gives label placement the final geometry.
"""

from __future__ import annotations

from dataclasses import dataclass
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
    longest = min(_LONGEST_NAME, outer.width / 2)
    y_labels = [
        label for _, label in _shortened(y.ticks(outer.height, 8.5 if y.names else 10), longest)
    ]
    y_room = max(map(style.width, y_labels), default=0) + 7 if y.labelled else 2
    left = y_room + (14 if y.title else 0)
    slant = _slant(x, outer.width - left)
    bottom = (slant * 0.72 + 13 if x.labelled else 2) + (15 if x.title else 2)
    if x.time and any("\n" in label for _, label in x.ticks(outer.width - left, 40)):
        bottom += _LINE
    left = max(left, slant * 0.72 - (outer.width - left) / max(len(x.names), 1) / 2)
    inner = outer.inset(
        left, bottom, 18 if x.time else 8 if x.labelled else 2, 15 if heading else 4
    )
    if min(inner.width, inner.height) <= 0:
        raise ReportError(
            "a figure has no room for its panels. Give it a greater `width`, take it out of "
            "`columns`, or show less in it."
        )
    if equal or tight:
        unit = min(inner.width / x.span, inner.height / y.span)
        if tight:
            spare_x, spare_y = inner.width - unit * x.span, inner.height - unit * y.span
            inner = inner.inset(spare_x / 2, spare_y / 2, spare_x / 2, spare_y / 2)
        else:
            x, y = x.widened(inner.width / unit), y.widened(inner.height / unit)
    axes = add_axes(figure, inner, x, y)
    lines = [
        *_bottom_side(figure, inner, x, y, slant, bottom),
        *_left_side(figure, inner, x, y, longest, left),
    ]
    rule(axes, lines, colors=style.GRID, linewidths=0.5, zorder=0.5)
    if framed:
        outline = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
        rule(axes, [outline], transform=axes.transAxes, clip_on=False)
    if heading:
        shown = style.shorten(heading, inner.width, style.NORMAL)
        write(figure, inner.left, inner.top + 7, shown, size=style.NORMAL, color=style.INK)
    return axes


def _shortened(ticks: list[tuple[float, str]], room: float) -> list[tuple[float, str]]:
    labels = names.shortened([label for _, label in ticks], room)
    return [(value, label) for (value, _), label in zip(ticks, labels, strict=True)]


def _slant(x: Scale, length: float) -> float:
    """The room for each name along the bottom if they must be slanted to fit, or else 0."""
    sample = x.names[:: max(1, len(x.names) // 60)]
    widest = max(map(style.width, sample), default=0)
    if not sample or widest < 20 or widest + 3 <= length / len(x.names):
        return 0
    return min(widest, _LONGEST_SLANTED_NAME)


def _bottom_side(
    figure: Figure, box: Box, x: Scale, y: Scale, slant: float, margin: float
) -> list[Any]:
    if x.names:
        spacing = 11.5 if slant else max(map(style.width, x.names[-3:])) + 3
    else:
        lines = [line for _, label in x.ticks(box.width, 40) for line in label.split("\n")]
        spacing = max(map(style.width, lines), default=0)
        spacing += 20 if box.width > 160 else 6
    ticks = x.ticks(box.width, spacing)
    ticks = _shortened(ticks, slant + 0.1) if slant else ticks
    for value, label in ticks if x.labelled else []:
        at = box.left + box.width * (value - x.low) / (x.high - x.low)
        if slant:
            turned = {"rotation": 45, "rotation_mode": "anchor", "ha": "right"}
            write(figure, at + 1, box.bottom - 5, label, **turned)
        else:
            for row, line in enumerate(label.split("\n") if x.time else [label]):
                write(figure, at, box.bottom - 7 - row * _LINE, line, ha="center")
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
