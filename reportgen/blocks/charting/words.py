"""The caption, the notes and the alt text of a chart."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.charting import trends
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.content import ChartContent, is_share_of_bar
from reportgen.blocks.charting.marks import Marks

_MOST_SIZES = 6


def value_title(content: ChartContent) -> str:
    chart, columns = content.chart, content.division.columns
    if chart.bars == "percent":
        return say("chart-title-percent")
    if not columns:
        return say("count")
    name = columns[0] if len(columns) == 1 else None
    if chart.statistic == "mean":
        return say("chart-title-mean", name=name)
    if chart.statistic == "sum":
        return say("chart-title-sum", name=name)
    return name or say("value")


def _period(name: str) -> str:
    return {
        "hour": say("period-hour"),
        "day": say("period-day"),
        "week": say("period-week"),
        "month": say("period-month"),
        "quarter": say("period-quarter"),
        "year": say("period-year"),
    }[name]


def titled(source: ChartSource, caption: str, shown: Collection[str] = ()) -> str:
    """A result's own title says what its numbers are. It is enough for columns `shown` as given."""
    if not (title := source.table.title) or not shown:
        return sentences(title, caption)
    is_part = not {*source.numeric} <= {*shown}
    return sentences(title, is_part and say("chart-shown", names=listed(shown, 4)))


def caption(content: ChartContent) -> str:
    is_as_given = content.chart.type == "bar" and not (
        content.chart.statistic or content.chart.bars == "percent"
    )
    return titled(content.source, _what(content), content.division.columns if is_as_given else ())


def _what(content: ChartContent) -> str:
    chart, x, y = content.chart, content.x, listed(content.division.columns)
    groups = [name for name in dict.fromkeys([chart.color, chart.facet]) if name and name != x.name]
    if chart.type == "histogram":
        return say("chart-distribution", y=x.name, by=listed(groups))
    if not chart.summarises and chart.type != "bar" and not (x.is_groups and not x.in_time):
        if chart.type == "line" and x.in_time:
            return say("chart-over-time", y=y, by=listed(groups))
        return say("chart-against", y=y, x=x.name, by=listed(groups))
    by = listed(filter(None, [_period(chart.per) if chart.per else x.name, *groups]))
    if chart.type == "box":
        return say("chart-distribution", y=y, by=by)
    if chart.bars == "percent":
        return say("chart-shares", y=y, by=by)
    if chart.statistic == "count":
        return say("chart-count", by=by)
    if chart.statistic == "sum":
        return say("chart-sum", y=y, by=by)
    if chart.statistic == "mean":
        ends = content.marks.ends
        has_intervals = ends is not None and not np.isnan(ends).all()
        return say("chart-mean", y=y, by=by, level=has_intervals and 100 * chart.level)
    return say("chart-values", y=y, by=by)


def notes(content: ChartContent, all_points: bool) -> str:
    """What follows the caption, even the user's own. `all_points` is for boxes."""
    chart, division = content.chart, content.division
    is_percent, of_bar = chart.bars == "percent", is_share_of_bar(content)
    is_stacked = chart.stacks and len(division.series_names) > 1 and not is_percent
    return sentences(
        is_stacked and say("chart-stacked"),
        is_percent and of_bar and say("chart-percent-of-bar"),
        is_percent and not of_bar and say("chart-percent-of-all", panels=len(division.panel_names)),
        chart.type == "box" and say("chart-boxes", all=all_points),
        content.means and _intervals(content),
        (chart.statistic == "mean" or chart.type == "box") and _sizes(content),
        is_percent and of_bar and chart.statistic == "count" and _sizes(content, whole_bars=True),
        is_percent
        and not of_bar
        and chart.statistic == "count"
        and say("chart-size", count=len(content.rows), groups=1, subject=None),
        content.lines and trends.in_words(content.lines, division, content.x, content.y),
        chart.per == "week" and say("chart-weeks"),
        chart.scales == "free" and say("chart-free-scales"),
        *content.left_out,
    )


def _names(content: ChartContent, marks: Marks, whole_bars: bool = False) -> list[str]:
    parts = zip(marks.series, marks.panel, content.x.texts(marks.x), strict=True)
    return [content.division.name(None if whole_bars else own, *rest) for own, *rest in parts]


def _intervals(content: ChartContent) -> str:
    marks = content.marks
    assert content.means is not None and marks.ends is not None  # noqa: PT018
    has_mean = ~np.isnan(marks.y)
    lacking = np.flatnonzero(has_mean & np.isnan(marks.ends[:, 0]))
    if len(lacking) == has_mean.sum():
        return say("chart-no-intervals")
    names = listed(_names(content, marks.take(lacking))) if len(lacking) <= 4 else ""
    return sentences(
        content.means.basis,
        len(lacking) and say("chart-some-intervals", names=names, count=len(lacking)),
    )


def _sizes(content: ChartContent, whole_bars: bool = False) -> str:
    """How many rows, or subjects, each mark stands for, or each stack of them."""
    marks, subject = content.marks, content.means and content.means.subject
    sizes = marks.units if subject else marks.count
    assert sizes is not None
    if whole_bars:
        firsts, bars = replace(marks, series=0 * marks.series).cells()
        marks, sizes = marks.take(firsts), np.bincount(bars, sizes).astype(int)
    held = np.flatnonzero(sizes)
    low, high = sizes[held].min(), sizes[held].max()
    if low == high:
        return say("chart-size", count=low, groups=len(held), subject=subject)
    if len(held) > _MOST_SIZES:
        return say("chart-size-range", low=low, high=high, subject=subject)
    held = held[np.lexsort((marks.series[held], marks.x[held], marks.panel[held]))]
    pairs = zip(_names(content, marks.take(held), whole_bars), sizes[held], strict=True)
    told = listed(say("chart-size-of", name=name, count=count) for name, count in pairs)
    return say("chart-sizes", sizes=told, subject=subject)


def alt(content: ChartContent) -> str:
    chart, marks = content.chart, content.marks
    ends = np.array([np.nanargmin(marks.y), np.nanargmax(marks.y)])
    if chart.summarises or chart.type != "scatter":
        low, high = _names(content, marks.take(ends))
        values = say(
            "chart-alt-ends", low=low, least=marks.y[ends[0]], high=high, most=marks.y[ends[1]]
        )
    else:
        is_time, numbers = content.y.at.in_time, marks.y[ends]
        low, high = (
            content.y.texts(numbers) if is_time else (say("rounded", value=n) for n in numbers)
        )
        values = say("chart-alt-range", low=low, high=high)
    kinds = {
        "scatter": say("chart-alt-scatter"),
        "line": say("chart-alt-line"),
        "bar": say("chart-alt-bar"),
        "box": say("chart-alt-box"),
        "histogram": say("chart-alt-histogram"),
    }
    return sentences(kinds[chart.type], caption(content), values)
