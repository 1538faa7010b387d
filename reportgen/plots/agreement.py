"""One set of values against another that it should equal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.plots import legend, page, points, scales, style
from reportgen.plots.bars import DASHED
from reportgen.plots.hints import Figure


@dataclass(frozen=True, eq=False)
class Comparison:
    heading: str
    cloud: points.Points


def comparisons(
    figure: Figure, panels: Sequence[Comparison], titles: tuple[str, str], columns: int
) -> None:
    """Panels on one scale and equal axes, each with the diagonal on which the values agree."""
    free = legend.draw(figure, panels[0].cloud.colouring.keys())
    x = scales.linear(np.concatenate([each.cloud.x for each in panels]))
    y = scales.linear(np.concatenate([each.cloud.y for each in panels]))
    both = scales.linear([x.low, x.high, y.low, y.high], pad=0)
    if len(panels) == 1:
        x, y = replace(x, title=titles[0]), replace(y, title=titles[1])
        drawn = [page.panel(figure, x, y, free, equal=True, heading=panels[0].heading)]
    else:
        bare = replace(both, labelled=False)
        inner = free.inset(left=44, bottom=28)
        drawn = [
            page.panel(figure, bare, bare, cell, tight=True, heading=each.heading)
            for each, cell in zip(panels, inner.grid(len(panels), columns), strict=True)
        ]
        _shared_sides(figure, [page.box_of(axes) for axes in drawn], both, titles, columns)
    for axes, each in zip(drawn, panels, strict=True):
        reach = (both.low - 9 * both.span, both.high + 9 * both.span)
        ends = np.clip(reach, *axes.get_xlim())
        page.rule(axes, [np.column_stack([ends, ends])], colors=style.MUTED, linestyles=[DASHED])
        area = points.usual_area(len(each.cloud.x)) / min(columns, len(panels)) ** 0.7
        points.draw(axes, each.cloud, area=area)


def _shared_sides(
    figure: Figure,
    boxes: list[page.Box],
    scale: scales.Scale,
    titles: tuple[str, str],
    columns: int,
) -> None:
    """Tick labels on the outer panels only, and one title for each side."""
    for position, box in enumerate(boxes):
        for value, label in scale.ticks(box.height, 24) if position % columns == 0 else []:
            at = box.bottom + box.height * (value - scale.low) / scale.span
            page.write(figure, box.left - 4, at, label, ha="right")
        for value, label in scale.ticks(box.width, 24) if position + columns >= len(boxes) else []:
            at = box.left + box.width * (value - scale.low) / scale.span
            page.write(figure, at, box.bottom - 7, label, ha="center")
    left, right = boxes[0].left, max(box.right for box in boxes)
    bottom, top = boxes[-1].bottom, boxes[0].top
    page.title(figure, (left + right) / 2, bottom - 22, titles[0], right - left)
    page.title(figure, left - 38, (bottom + top) / 2, titles[1], top - bottom, 90)
