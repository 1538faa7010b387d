"""Reduces MathJax's SVG to plain outlines, which browsers and the PDF show alike.

Only numbers and checked colours are taken from it, so no formula can put markup in a page.
"""

import html
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from tinycss2.color3 import parse_color

from reportgen.errors import ReportError

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in thousandths of an em from the start of the baseline."""

# Room for the soft edge of a letter.
_MARGIN = 15
# So that no seam shows between the parts of a stretched sign.
_OVERLAP = 12
# MathJax leaves the look of an array's rules to its stylesheet.
_RULE_WIDTH = 70
_DASHES = ' stroke-dasharray="140"'
_LETTERS = {"moveTo": "m", "lineTo": "l", "qCurveTo": "q", "curveTo": "c", "closePath": "z"}
_OUTLINES = {
    "path": "{d}",
    "line": "M{x1} {y1}L{x2} {y2}",
    "rect": "M{x} {y}h{width}v{height}H{x}Z",
    "polygon": "M{points}Z",
}


@dataclass(frozen=True)
class _Pen:
    """What an element inherits from those around it."""

    transform: Transform
    colour: str = "currentColor"
    clip: Box = (-math.inf, -math.inf, math.inf, math.inf)

    def place(self, point: Point) -> tuple[int, int]:
        """Move a point inside the clip. That is exact, since only straight parts are clipped."""
        x, y = self.transform.transformPoint(point)
        left, top, right, bottom = self.clip
        return round(min(max(x, left), right)), round(min(max(y, top), bottom))


def flattened(svg: str) -> tuple[str, Box]:
    """The paths, and a box that holds both the formula's room and all of its ink."""
    if lacking := re.search("<text[^>]*>([^<]+)", svg):
        letter = html.unescape(lacking[1])[0]
        shown = f"{letter} " if letter.isprintable() else ""
        raise ReportError(
            f"the font of formulas has no {shown}(U+{ord(letter):04X}). Move it out of the "
            "formula, into the text."
        )
    root = fromstring(svg)
    left, top, width, height = _numbers(root.get("viewBox") or root.attrib["data-mjx-viewBox"])
    ink: list[Point] = [(left, top), (left + width, top + height)]
    upright = _Pen(Identity.scale(1, -1))
    paths = "".join(path for child in root[0] for path in _paths(child, upright, ink))
    xs, ys = zip(*ink, strict=True)
    return paths, (min(xs), min(ys), max(xs), max(ys))


def _paths(element: Element, pen: _Pen, ink: list[Point]) -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    pen = _inherited(element, pen)
    if tag == "svg":
        pen = _through_window(element, pen)
    elif tag != "g" and element.get("d") != "":
        yield _path(element, _OUTLINES[tag].format_map({"x": 0, "y": 0} | element.attrib), pen, ink)
    for child in element:
        yield from _paths(child, pen, ink)


def _inherited(element: Element, pen: _Pen) -> _Pen:
    transform = pen.transform
    for name, arguments in re.findall(r"(\w+)\(([^)]*)\)", element.get("transform", "")):
        numbers = _numbers(arguments)
        if name == "rotate":
            angle, x, y = [*numbers, 0, 0][:3]
            transform = transform.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)
        elif name == "matrix":
            transform = transform.transform(numbers)
        else:
            transform = (transform.scale if name == "scale" else transform.translate)(*numbers)
    paint = element.get("fill", "none")
    paint = element.get("stroke", "none") if paint == "none" else paint
    return _Pen(transform, pen.colour if paint == "none" else _colour(paint), pen.clip)


def _through_window(element: Element, pen: _Pen) -> _Pen:
    """An inner <svg> shows a part of its content, at the same scale."""
    x, y = (float(element.get(name, 0)) for name in "xy")
    left, top, width, height = _numbers(element.attrib["viewBox"])
    xs, ys = zip(pen.place((x, y)), pen.place((x + width, y + height)), strict=True)
    clip = min(xs) - _OVERLAP, min(ys) - _OVERLAP, max(xs) + _OVERLAP, max(ys) + _OVERLAP
    return replace(pen, transform=pen.transform.translate(x - left, y - top), clip=clip)


def _path(element: Element, outline: str, pen: _Pen, ink: list[Point]) -> str:
    """Each point is given from the one before, which halves the length."""
    is_rule = "data-line" in element.attrib or "data-frame" in element.attrib
    thickness = _RULE_WIDTH if is_rule else float(element.get("stroke-width", 0))
    thickness *= math.hypot(pen.transform.xx, pen.transform.xy)
    reach = thickness / 2 + _MARGIN
    parts, here, start = [], (0, 0), (0, 0)
    for letter, points in _segments(outline):
        placed = [pen.place(point) for point in points]
        parts.append(letter + " ".join(f"{x - here[0]} {y - here[1]}" for x, y in placed))
        here = placed[-1] if placed else start
        start = here if letter == "m" else start
        ink += [(x + side, y + side) for x, y in placed for side in (-reach, reach)]
    steps = "".join(parts).replace(" -", "-")
    if not thickness:
        fill = "" if pen.colour == "currentColor" else f' fill="{pen.colour}"'
        return f'<path{fill} d="{steps}"/>'
    dashes = _DASHES if element.get("class") in ("mjx-dashed", "mjx-dotted") else ""
    look = f'fill="none" stroke="{pen.colour}" stroke-width="{thickness:.0f}"{dashes}'
    return f'<path {look} d="{steps}"/>'


@lru_cache(maxsize=1024)
def _segments(outline: str) -> list[tuple[str, tuple[Point, ...]]]:
    pen = RecordingPen()
    parse_path(outline, pen)
    return [(_LETTERS[name], points) for name, points in pen.value if name != "endPath"]


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.replace(",", " ").split()]


def _colour(name: str) -> str:
    """Black is the colour of the text, which is light on a dark page."""
    if name.lower() in ("black", "currentcolor"):
        return "currentColor"
    if (colour := parse_color(name)) is None or isinstance(colour, str):
        raise ReportError(f"there is no colour '{name}'. Use a name such as blue, or #0b5c94.")
    return "#" + "".join(f"{round(255 * min(max(part, 0), 1)):02x}" for part in colour[:3])
