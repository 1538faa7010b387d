"""A straight line through each series of each panel, and its slope in words."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.messages import clauses, listed, say, sentences
from reportgen.blocks.charting.marks import Marks
from reportgen.blocks.charting.series import Division
from reportgen.blocks.charting.sides import Side
from reportgen.numerics.group_means import StraightLine

_MOST_TOLD = 8
_YEAR = 365.25 * 86_400


@dataclass(frozen=True, eq=False)
class TrendLine:
    """`line` is in positions on the scales, so in logarithms where they are. `x` are its ends."""

    panel: int
    series: int
    line: StraightLine | None
    x: Floats


def fit(marks: Marks, x: Side, y: Side) -> list[TrendLine]:
    trends = []
    for own in marks.take(np.isfinite(y.placed(marks.y))).each_line():
        across = x.placed(own.x)
        line = StraightLine.fit(across, y.placed(own.y))
        trends.append(TrendLine(own.panel[0], own.series[0], line, across[[0, -1]]))
    return trends


def _unit(x: Side, span: float) -> tuple[float, str]:
    """The step of `x` for a slope, and its name. In time, the longest that the data span twice."""
    year, month, day = say("slope-year"), say("slope-month"), say("slope-day")
    if x.at.time:
        units = [(_YEAR, year), (_YEAR / 12, month), (86_400, day), (3600, say("slope-hour"))]
        fitting = (unit for unit in units if span >= 2 * unit[0])
        return next(fitting, (60, say("slope-minute")))
    if x.log:
        return 1, say("slope-tenfold", name=x.name)
    if x.in_time:
        return 1, year if x.is_years else month if x.at.unit == "month" else day
    return 1, say("slope-unit", name=x.name) if x.name else say("slope-row")


def _slope(line: StraightLine, step: float, log: bool) -> str:
    """On a log scale, a straight line is a steady rate of growth."""
    slope = line.slope * step
    if math.isnan(line.r):
        return say("slope-level")
    if not log:
        return say("slope", falls=slope < 0, size=abs(slope), r=line.r)
    factor = 10 ** min(slope, 300)
    if not 0.5 < factor < 2:
        return say("slope-factor", factor=factor, r=line.r)
    return say("slope-percent", falls=slope < 0, size=100 * abs(factor - 1), r=line.r)


def in_words(trends: list[TrendLine], division: Division, x: Side, y: Side) -> str:
    step, unit = _unit(x, max(np.ptp(trend.x) for trend in trends))
    named = [(division.name(trend.series, trend.panel), trend.line) for trend in trends]
    lacking = [name for name, line in named if not line]
    slopes = [(line.slope, name, _slope(line, step, y.log)) for name, line in named if line]
    told = [say("slope-of", name=name, slope=slope) for _, name, slope in slopes]
    if len(told) > _MOST_TOLD:
        low, high = (told[slopes.index(end(slopes))] for end in (min, max))
        summary = say("chart-many-trends", count=len(told), unit=unit, low=low, high=high)
    else:
        summary = say("chart-trends", count=len(told), unit=unit, slopes=clauses(told))
    return sentences(told and summary, lacking and say("chart-no-trend", names=listed(lacking, 4)))
