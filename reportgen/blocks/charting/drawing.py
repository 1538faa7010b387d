"""Lays out the marks of a chart as the panels, scales and layers that `plots.charts` draws."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.formatting import significant
from reportgen._support.messages import say
from reportgen.blocks.charting import words
from reportgen.blocks.charting.content import ChartContent
from reportgen.blocks.charting.marks import Marks, share_a_place
from reportgen.blocks.charting.sides import Side
from reportgen.columns import Categories
from reportgen.errors import located
from reportgen.plots import charts, layers, points, scales, style
from reportgen.plots.references import Guide

_MOST_NAMED_POINTS = 30
_MOST_PRINTED_BARS = 130
# Beyond this many rows, a box shows only those outside its whiskers.
_MOST_POINTS_ON_BOXES = 400
# A line breaks where two times lie this many times further apart than nine in ten others do.
_PAUSE, _FEWEST_FOR_A_PAUSE = 5, 12


@dataclass(frozen=True, eq=False)
class ChartLayout:
    content: ChartContent

    @cached_property
    def of_points(self) -> bool:
        return self.content.chart.type == "scatter" and not self.content.chart.statistic

    @cached_property
    def has_slots(self) -> bool:
        """Whether marks take up room along `x`, as bars do."""
        chart = self.content.chart
        return chart.type in ("bar", "box") or (
            chart.type == "scatter" and self.content.x.is_groups
        )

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
        elif chart.palette and chart.order and count == 1:
            # Whoever lists both the groups and the colours means them to pair off.
            looks, places = [at if look >= 0 else -1 for at, look in enumerate(looks)], len(looks)
        is_told = chart.color and count == 1 and chart.color in (chart.facet, self._named_x)
        names = [] if is_told or not (chart.color or count > 1) else division.series_names
        if self._marks_signs:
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
    def _marks_signs(self) -> bool:
        """Bars of one series take a second colour below zero."""
        chart = self.content.chart
        return chart.type == "bar" and not (chart.color or self.content.division.as_series)

    def _colouring(self, marks: Marks) -> points.Colouring:
        chart, key = self.content.chart, self.key
        if self.content.shades:
            shades = points.Colouring(str(chart.color), self.content.shades, chart.palette)
            return shades.applied_to(self.content.shades.rows(marks.row))
        if len(key.looks) == 1 and not chart.color:
            return points.Colouring(palette=chart.palette)
        levels = [""] * key.places
        for look, name in zip(key.looks, self.content.division.series_names, strict=True):
            if look >= 0:
                levels[look] = name
        groups = Categories(np.array(key.looks)[marks.series], tuple(levels))
        return points.Colouring(key.title, groups, chart.palette, order=tuple(key.looks))

    def _points(self, marks: Marks, among: int, faint: bool = False) -> layers.PointLayer:
        content, x = self.content, self.across(marks)
        if self.has_slots:
            reach = min(0.55 * self.half, 0.035 * self.slot * len(np.unique(content.marks.x)))
            x = x + np.random.default_rng(0).uniform(-reach, reach, len(x))
        names = content.source.table.labels[marks.row]
        cloud = points.Points(x, content.y.placed(marks.y), names, self._colouring(marks))
        area = points.usual_area(among) / content.columns**0.5
        is_few = among <= _MOST_NAMED_POINTS and len(content.division.columns) == 1
        named = is_few and not self.has_slots and content.columns <= 2
        return layers.PointLayer(cloud, min(area, 9) if faint else area, named, faint)

    @property
    def boxes_have_all_points(self) -> bool:
        return len(self.content.rows) <= _MOST_POINTS_ON_BOXES

    @cached_property
    def _box_points(self) -> Marks:
        rows, ends = self.content.rows, self.content.marks.ends
        if self.boxes_have_all_points or ends is None:
            return rows
        low, high = ends[:, 0][self.content.cells], ends[:, -1][self.content.cells]
        return rows.take((rows.y < low) | (rows.y > high))

    def _bars(self, marks: Marks) -> layers.BarLayer:
        content = self.content
        base = np.zeros(len(marks)) if marks.base is None else marks.base
        ends = np.maximum(content.y.placed(base), -9) if content.y.log else base
        is_printed = content.chart.type == "bar" and marks.ends is None and self._prints_values
        return layers.BarLayer(
            (marks.y < 0).astype(int) if self._marks_signs else marks.series,
            self.across(marks),
            self.half,
            ends,
            content.y.placed(base + marks.y),
            _values(marks.y, content.chart.bars == "percent") if is_printed else (),
            stacked=self._is_piled,
        )

    @property
    def _prints_values(self) -> bool:
        return len(self.content.marks) <= _MOST_PRINTED_BARS

    @cached_property
    def _is_piled(self) -> bool:
        return self.content.chart.stacks and share_a_place(self.content.marks)

    def _line(self, marks: Marks) -> layers.LineLayer:
        content = self.content
        x, y, ends = self.across(marks), content.y.placed(marks.y), marks.ends
        breaks = _pauses(x) if content.x.at.time else []
        x, y = np.insert(x, breaks, x[breaks]), np.insert(y, breaks, np.nan)
        if ends is not None:
            ends = np.insert(content.y.placed(ends), breaks, np.nan, axis=0)
        return layers.LineLayer(int(marks.series[0]), x, y, ends)

    def _layers(self, panel: int, marks: Marks) -> list[layers.Layer]:
        content, kind = self.content, self.content.chart.type
        x, y = self.across(marks), content.y.placed(marks.y)
        ends = np.full((len(x), 2), np.nan) if marks.ends is None else content.y.placed(marks.ends)
        found: list[layers.Layer]
        if self.of_points:
            found = [self._points(marks, len(content.marks))]
        elif kind == "scatter":
            found = [layers.IntervalLayer(marks.series, x, ends[:, 0], ends[:, 1], y)]
        elif kind == "line":
            found = [self._line(each) for each in marks.each_line()]
        elif kind == "box":
            shown = self._box_points
            cloud = self._points(shown.take(shown.panel == panel), len(shown), faint=True)
            found = [layers.BoxLayer(marks.series, x, 0.88 * self.half, ends), cloud]
        else:
            found = [self._bars(marks)]
            if content.means:
                found.append(layers.IntervalLayer(marks.series, x, ends[:, 0], ends[:, 1]))
        return found + [
            layers.TrendLayer(int(trend.series), trend.x, trend.line(trend.x), kind == "line")
            for trend in content.lines
            if trend.line and trend.panel == panel
        ]

    @cached_property
    def _references(self) -> list[tuple[bool, float, str]]:
        """For each reference line: whether it is on `x`, where it lies, and its label."""
        found = []
        with located(option="reference"):
            for line in self.content.chart.reference:
                side = self.content.y if line.x is None else self.content.x
                text = str(line.y if line.x is None else line.x)
                at = side.position(text)
                usual = text if side.at.time or side.at.names else _short(at)
                label = usual if line.label is None else line.label
                found.append((line.x is not None, float(side.placed(at)), label))
        return found

    def _x_scale(self) -> scales.Scale:
        content, x = self.content, self.content.x
        title = _title(content.chart.x_label, x.name, x)
        if x.is_groups and self.has_slots:
            # Names down the side say what they are, unless they are numbers.
            if self.horizontal and any(letter.isalpha() for letter in "".join(x.at.names)):
                title = content.chart.x_label or ""
            return scales.categories(x.at.names, title, downward=self.horizontal)
        places = x.placed(content.marks.x if x.edges is None else x.edges)
        held = [places.min(), places.max(), *(at for on_x, at, _ in self._references if on_x)]
        if self.has_slots:
            held += [places.min() - self.slot / 2, places.max() + self.slot / 2]
        is_narrow = self.has_slots or x.edges is not None
        return scales.linear(
            held,
            title,
            pad=0.015 if is_narrow else 0.03 if content.chart.type == "line" else 0.05,
            names=x.at.names,
            log=x.log,
            whole=x.edges is None and not (content.marks.x % 1).any(),
            grid=not (is_narrow or x.at.names),
            time=scales.Calendar.of(places, x.at.time),
        )

    def _y_scale(self, panel: int | None) -> scales.Scale:
        """For one panel, or for all of them."""
        content, chart, y = self.content, self.content.chart, self.content.y
        marks = content.rows if chart.type == "box" else content.marks
        marks = marks if panel is None else marks.take(marks.panel == panel)
        tops = marks.y if marks.base is None else marks.base + marks.y
        values = y.placed(np.append(tops, [] if marks.ends is None else marks.ends))
        fitted = [t.line(t.x) for t in content.lines if t.line and panel in (None, t.panel)]
        held = np.concatenate([values, *fitted, [at for x, at, _ in self._references if not x]])
        held = held[np.isfinite(held)]
        title = _title(chart.y_label, words.value_title(content), y)
        counts = chart.type == "histogram" or (
            chart.statistic == "count" and chart.bars != "percent"
        )
        if y.log:
            floor = [-0.3] if chart.type == "histogram" else []
            return scales.linear(np.append(held, floor), title, log=True, whole=counts)
        if chart.bars == "percent" and self._is_piled:
            return scales.Scale(held.min(initial=0), held.max(initial=100), title)
        if chart.type in ("bar", "histogram") or counts:
            has_values = chart.type == "bar" and self._prints_values and not self._is_piled
            scale = scales.from_zero(held, title, pad=0.1 if has_values else 0.05)
            return replace(scale, whole=counts)
        time = scales.Calendar.of(held, y.at.time)
        return scales.linear(held, title, names=y.at.names, time=time)

    def drawing(self) -> partial[None]:
        content, chart = self.content, self.content.chart
        shared = self._y_scale(None) if chart.scales == "shared" else None
        panels = [
            charts.ChartPanel(
                heading,
                shared or self._y_scale(at),
                self._layers(at, marks) if len(marks) else [],
            )
            for at, heading in enumerate(content.division.panel_names)
            for marks in [content.marks.take(content.marks.panel == at)]
        ]
        options: dict[str, Any] = {
            "guides": [
                Guide(at, text, on_x != self.horizontal) for on_x, at, text in self._references
            ],
            "columns": content.columns,
            "horizontal": self.horizontal,
            "framed": chart.type in ("scatter", "line", "box") or len(panels) > 1,
        }
        if self.of_points and (content.shades or self.key.names):
            options["colouring"] = self._colouring(content.marks)
        return partial(charts.chart, panels=panels, x=self._x_scale(), series=self.key, **options)


def _title(own: str | None, usual: str, side: Side) -> str:
    title = own or usual
    return say("log-scale", title=title) if side.log and title else title


def _pauses(x: Floats) -> list[int]:
    """The positions before which a series pauses."""
    steps = np.diff(x)
    if np.count_nonzero(steps) < _FEWEST_FOR_A_PAUSE:
        return []
    usual = np.quantile(steps[steps > 0], 0.9, method="lower")
    return [*np.flatnonzero(steps > _PAUSE * usual) + 1]


def _short(value: float) -> str:
    """A limit as it was typed, but a computed one with no trail of digits."""
    return (f"{value:z,.0f}" if abs(value) >= 1e4 else f"{value:z.5g}").replace("-", "−")


def _values(values: Floats, percent: bool) -> list[str]:
    """Three digits for the greatest, as many decimals for the others, and none that reads as 0."""
    largest = np.abs(values).max()
    decimals = max(0, 2 - math.floor(math.log10(largest))) if largest and not percent else 0
    decimals = next(
        (n for n in range(decimals) if np.allclose(values.round(n), values, 1e-9, 0)), decimals
    )
    texts = [
        f"{value:z,.{decimals}f}"
        if (round(value, decimals) or not value) and decimals < 6 and largest < 1e12
        else significant(value, 1 if percent else 2)
        for value in values.tolist()
    ]
    return [text.replace("-", "−") + "%" * percent for text in texts]
