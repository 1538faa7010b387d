"""A grid of panels of one size, which share their titles and, where they can, their ticks."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.plots import names, page, style
from reportgen.plots.hints import Axes, Figure
from reportgen.plots.page import Box, Margins
from reportgen.plots.scales import Scale

_TITLE = 15.0
_BETWEEN = 12.0
# Names are measured in small type, and headings are set in the normal one.
_HEADING_SCALE = style.SMALL / style.NORMAL


def grid(
    figure: Figure,
    box: Box,
    sides: Sequence[tuple[Scale, Scale]],
    headings: Sequence[str],
    columns: int,
    *,
    framed: bool,
    above: float = 0,
) -> list[Axes]:
    """Axes for each pair of `sides`, across and up. The top row has `above` free over it."""
    sides = page.in_language(figure, list(sides))
    titles = sides[0][0].title, sides[0][1].title
    sides = [(replace(x, title=""), replace(y, title="")) for x, y in sides]
    own_x, own_y = (len(set(scales)) > 1 for scales in zip(*sides, strict=True))
    area = box.inset(left=_TITLE * bool(titles[1]), bottom=_TITLE * bool(titles[0]), top=above)
    rows = -(-len(sides) // columns)
    a_row = replace(area, top=area.bottom + area.height / rows)
    every = [Margins.of(x, y, a_row, columns) for x, y in dict.fromkeys(sides)]
    margins = Margins(*map(max, zip(*(vars(each).values() for each in every), strict=True)))
    heading = 16 if any(headings) else 4
    area = area.inset(margins.left, margins.bottom, margins.right, heading)
    gap_x = margins.left + 8 if own_y else max(_BETWEEN, 1.9 * margins.right)
    gap_y = heading + (margins.bottom if own_x else 5)
    width = (area.width - gap_x * (columns - 1)) / columns
    height = (area.height - gap_y * (rows - 1)) / rows
    headings = names.shortened(page.in_language(figure, list(headings)), width * _HEADING_SCALE)
    drawn = []
    for at, (x, y) in enumerate(sides):
        left = area.left + at % columns * (width + gap_x)
        top = area.top - at // columns * (height + gap_y)
        page.require_room(inner := Box(left, top - height, left + width, top))
        x = replace(x, labelled=own_x or at + columns >= len(sides))
        y = replace(y, labelled=own_y or at % columns == 0)
        drawn.append(page.furnish(figure, x, y, inner, margins, framed))
        if headings[at]:
            page.head(figure, inner, headings[at], above * (at < columns))
    if titles[0]:
        page.title(figure, (area.left + area.right) / 2, box.bottom + 7, titles[0], area.width)
    if titles[1]:
        page.title(figure, box.left + 6, (area.bottom + area.top) / 2, titles[1], area.height, 90)
    return drawn
