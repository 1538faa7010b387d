"""How a chart is arranged: its size, which way it lies, the room for each mark, and its key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.blocks.charting.content import ChartContent
from reportgen.blocks.charting.marks import Marks, share_a_place
from reportgen.blocks.charting.series import ShownGroups
from reportgen.plots import charts, points, style

_MOST_PRINTED_BARS = 130
# Beyond this many rows, a box shows only those outside its whiskers.
_MOST_POINTS_ON_BOXES = 400


@dataclass(frozen=True, eq=False)
class ChartLayout:
    content: ChartContent

    @cached_property
    def of_points(self) -> bool:
        return self.content.chart.type == "scatter" and not self.content.chart.statistic

    @cached_property
    def has_slots(self) -> bool:
        """Whether marks take up room along `x`, as bars do."""
        chart, x = self.content.chart, self.content.x
        if chart.type == "scatter":
            return x.is_groups or bool(chart.statistic and x.in_time and not chart.trend)
        return chart.type in ("bar", "box")

    @cached_property
    def abreast(self) -> int:
        """How many series stand side by side in one slot."""
        content = self.content
        is_shared = self.has_slots and not content.chart.stacks and share_a_place(content.marks)
        return len(content.division.series_names) if is_shared else 1

    @cached_property
    def slot(self) -> float:
        """The least distance between two places along `x`."""
        x = self.content.x
        if x.edges is not None:
            return float(np.diff(x.placed(x.edges)).mean())
        if x.is_groups:
            return 1
        places = np.unique(self.content.marks.x) if x.steps is None else x.steps
        return float(np.diff(places).min()) if len(places) > 1 else 3600 if x.at.time else 1

    @cached_property
    def half(self) -> float:
        """Half the thickness of a bar."""
        return (
            self.slot / 2
            if self.content.x.edges is not None
            else self._fill * self.slot / self.abreast / 2
        )

    @property
    def _fill(self) -> float:
        """The share of a slot that its marks take. Dots stay close, to read as a group."""
        return 0.56 if self.content.chart.type == "scatter" else 0.76

    @cached_property
    def horizontal(self) -> bool:
        content, x = self.content, self.content.x
        if content.chart.horizontal is not None or not (self.has_slots and x.is_groups):
            return bool(content.chart.horizontal)
        needed = len(x.at.names) * (6 + style.LETTER * max(map(len, x.at.names)))
        return not x.in_time and (content.chart.type == "bar" or needed > 330 / content.columns)

    @property
    def size(self) -> tuple[float, float]:
        content, rows = self.content, self.content.panel_rows
        is_one = rows * content.columns == 1
        if self.horizontal:
            each = max(20 if len(content.x.at.names) <= 8 else 13, 4 + 10 * self.abreast)
            height = 38 + rows * (16 * (not is_one) + each * len(content.x.at.names))
        elif is_one:
            height = {"scatter": 250 if self.of_points else 210, "histogram": 200}.get(
                content.chart.type, 220
            )
        else:
            height = 40 + rows * (150 if rows == 1 else 115 if content.columns <= 3 else 85)
        key = 125 if content.shades else 34 + 12 * min(len(self.key.names), 13)
        return 430 if is_one else 468, max(height, key)

    def across(self, marks: Marks) -> Floats:
        """The middle of each mark."""
        x = self.content.x.placed(marks.x)
        if self.content.x.edges is not None:
            return x + self.half
        return (
            x + 2 * self.half * (marks.series - (self.abreast - 1) / 2) if self.abreast > 1 else x
        )

    @cached_property
    def key(self) -> charts.SeriesKey:
        chart, division = self.content.chart, self.content.division
        colours, count = division.colours, len(division.columns) if division.as_series else 1
        looks, places = [look for look in colours.looks for _ in range(count)], colours.places
        dashes = [*range(count)] * len(colours.looks) if chart.color else [0] * count
        if not chart.color:
            looks, places = [*range(count)], count
        is_told = chart.color and count == 1 and chart.color in (chart.facet, self._named_x)
        names = [] if is_told or not (chart.color or count > 1) else division.series_names
        if self.marks_signs:
            looks, dashes, places = [0, 1], [0, 0], 2
        return charts.SeriesKey(
            colours.title,
            names,
            looks,
            dashes,
            places,
            chart.palette,
            patches=chart.type in ("bar", "box", "histogram"),
            lines=chart.type == "line",
            upward=chart.stacks and not self.horizontal,
        )

    @property
    def _named_x(self) -> str | None:
        return self.content.x.name if self.content.x.is_groups else None

    @property
    def marks_signs(self) -> bool:
        """Bars of one series take a second colour below zero."""
        chart = self.content.chart
        return chart.type == "bar" and not (chart.color or self.content.division.as_series)

    def colouring(self, marks: Marks) -> points.Colouring:
        chart, key = self.content.chart, self.key
        if self.content.shades:
            shades = points.Colouring(str(chart.color), self.content.shades, chart.palette)
            return shades.applied_to(self.content.shades.rows(marks.row))
        if len(key.looks) == 1 and not chart.color:
            return points.Colouring(palette=chart.palette)
        names = tuple(self.content.division.series_names)
        groups = ShownGroups(key.title, names, tuple(key.looks), key.places, marks.series)
        return groups.colouring(marks.series, chart.palette)

    @property
    def boxes_have_all_points(self) -> bool:
        return len(self.content.rows) <= _MOST_POINTS_ON_BOXES

    @cached_property
    def box_points(self) -> Marks:
        rows, ends = self.content.rows, self.content.marks.ends
        if self.boxes_have_all_points or ends is None:
            return rows
        low, high = ends[:, 0][self.content.cells], ends[:, -1][self.content.cells]
        return rows.take((rows.y < low) | (rows.y > high))

    @property
    def prints_values(self) -> bool:
        return len(self.content.marks) <= _MOST_PRINTED_BARS

    @cached_property
    def is_piled(self) -> bool:
        return self.content.chart.stacks and share_a_place(self.content.marks)
