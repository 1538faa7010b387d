"""Turns the marks of a chart into the panels and layers that `plots.charts` draws."""

import math
from functools import partial
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.formatting import significant
from reportgen.blocks.charting.layout import ChartLayout
from reportgen.blocks.charting.marks import Marks
from reportgen.blocks.charting.scaling import references, x_scale, y_scale
from reportgen.plots import charts, layers, points
from reportgen.plots.references import Guide

_MOST_NAMED_POINTS = 30
# A line breaks where two times lie this many times further apart than nine in ten others do.
_PAUSE, _FEWEST_FOR_A_PAUSE = 5, 12


def drawing(layout: ChartLayout) -> partial[None]:
    content, chart = layout.content, layout.content.chart
    shared = y_scale(layout, None) if chart.scales == "shared" else None
    panels = [
        charts.ChartPanel(
            heading,
            shared or y_scale(layout, at),
            _layers(layout, at, marks) if len(marks) else [],
        )
        for at, heading in enumerate(content.division.panel_names)
        for marks in [content.marks.take(content.marks.panel == at)]
    ]
    options: dict[str, Any] = {
        "guides": [
            Guide(at, text, on_x != layout.horizontal) for on_x, at, text in references(layout)
        ],
        "columns": content.columns,
        "horizontal": layout.horizontal,
        "framed": chart.type in ("scatter", "line", "box") or len(panels) > 1,
    }
    if layout.of_points and (content.shades or layout.key.names):
        options["colouring"] = layout.colouring(content.marks)
    return partial(charts.chart, panels=panels, x=x_scale(layout), series=layout.key, **options)


def _layers(layout: ChartLayout, panel: int, marks: Marks) -> list[layers.Layer]:
    content, kind = layout.content, layout.content.chart.type
    x, y = layout.across(marks), content.y.placed(marks.y)
    ends = np.full((len(x), 2), np.nan) if marks.ends is None else content.y.placed(marks.ends)
    found: list[layers.Layer]
    if layout.of_points:
        found = [_points(layout, marks, len(content.marks))]
    elif kind == "scatter":
        found = [layers.IntervalLayer(marks.series, x, ends[:, 0], ends[:, 1], y)]
    elif kind == "line":
        found = [_line(layout, each) for each in marks.each_line()]
    elif kind == "box":
        shown = layout.box_points
        cloud = _points(layout, shown.take(shown.panel == panel), len(shown), faint=True)
        found = [layers.BoxLayer(marks.series, x, 0.88 * layout.half, ends), cloud]
    else:
        found = [_bars(layout, marks)]
        if content.means:
            found.append(layers.IntervalLayer(marks.series, x, ends[:, 0], ends[:, 1]))
    return found + [
        layers.TrendLayer(int(trend.series), trend.x, trend.line(trend.x), kind == "line")
        for trend in content.lines
        if trend.line and trend.panel == panel
    ]


def _points(
    layout: ChartLayout, marks: Marks, among: int, faint: bool = False
) -> layers.PointLayer:
    content, x = layout.content, layout.across(marks)
    if layout.has_slots:
        reach = min(0.55 * layout.half, 0.035 * layout.slot * len(np.unique(content.marks.x)))
        x = x + np.random.default_rng(0).uniform(-reach, reach, len(x))
    names = content.source.table.labels[marks.row]
    cloud = points.Points(x, content.y.placed(marks.y), names, layout.colouring(marks))
    area = points.usual_area(among) / content.columns**0.5
    is_few = among <= _MOST_NAMED_POINTS and len(content.division.columns) == 1
    named = is_few and not layout.has_slots and content.columns <= 2
    return layers.PointLayer(cloud, min(area, 9) if faint else area, named, faint)


def _bars(layout: ChartLayout, marks: Marks) -> layers.BarLayer:
    content = layout.content
    base = np.zeros(len(marks)) if marks.base is None else marks.base
    ends = np.maximum(content.y.placed(base), -9) if content.y.log else base
    is_printed = content.chart.type == "bar" and marks.ends is None and layout.prints_values
    return layers.BarLayer(
        (marks.y < 0).astype(int) if layout.marks_signs else marks.series,
        layout.across(marks),
        layout.half,
        ends,
        content.y.placed(base + marks.y),
        _values(marks.y, content.chart.bars == "percent") if is_printed else (),
        stacked=layout.is_piled,
    )


def _line(layout: ChartLayout, marks: Marks) -> layers.LineLayer:
    content = layout.content
    x, y, ends = layout.across(marks), content.y.placed(marks.y), marks.ends
    breaks = _pauses(x) if content.x.at.time else []
    x, y = np.insert(x, breaks, x[breaks]), np.insert(y, breaks, np.nan)
    if ends is not None:
        ends = np.insert(content.y.placed(ends), breaks, np.nan, axis=0)
    return layers.LineLayer(int(marks.series[0]), x, y, ends)


def _pauses(x: Floats) -> list[int]:
    """The positions before which a series pauses."""
    steps = np.diff(x)
    if np.count_nonzero(steps) < _FEWEST_FOR_A_PAUSE:
        return []
    usual = np.quantile(steps[steps > 0], 0.9, method="lower")
    return [*np.flatnonzero(steps > _PAUSE * usual) + 1]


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
