"""Where each row lies along a side of a chart: at a number, in time, or in a named group."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen._support import column_names
from reportgen._support.arrays import Floats, Labels, as_labels
from reportgen._support.messages import say, sentences
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.options import ChartOptions
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.errors import ReportError, unknown
from reportgen.plots.points import recoded
from reportgen.results.positions import Positions

_DAY = 86_400
# Each period as a number of numpy's units, and where periods count from: a week starts on Monday.
_PERIODS = {
    "hour": (1, "h", 0),
    "day": (1, "D", 0),
    "week": (7, "D", 4),
    "month": (1, "M", 0),
    "quarter": (3, "M", 0),
    "year": (1, "Y", 0),
}


@dataclass(frozen=True, eq=False)
class Side:
    """`name` is the column's. `steps` are all the periods or bins, even those that have no row.

    `edges` are those of the bins. `is_years` marks plain numbers such as 2024.
    """

    name: str
    at: Positions
    log: bool = False
    steps: Floats | None = None
    edges: Floats | None = None
    is_years: bool = False

    @property
    def in_time(self) -> bool:
        return self.at.in_time or self.is_years

    @property
    def is_groups(self) -> bool:
        return bool(self.at.names) and self.edges is None

    def placed(self, values: Any) -> Floats:
        """Values as positions on the scale. Zero has none on a log scale, and lies far below it."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(np.maximum(values, 0)) if self.log else values, float)

    def texts(self, values: Floats) -> Labels:
        """Positions as a reader would write them."""
        if self.is_groups:
            return as_labels(self.at.names).take(values.astype(int))
        if not self.at.time:
            return as_labels([f"{value:z.12g}" for value in values.tolist()])
        unit = "s" if (values % _DAY).any() or self.at.time == "clock" else "D"
        texts = np.datetime_as_string(values.astype("datetime64[s]").astype(f"datetime64[{unit}]"))
        start = 11 if self.at.time == "clock" else 0
        return as_labels([text[start:].replace("T", " ") for text in texts.tolist()])

    def position(self, text: str) -> float:
        """Where a value lies that the user typed."""
        typed = Positions.of(as_labels([text]))
        if self.at.names:
            name = typed.names[0] if typed.unit and self.at.unit else text
            if name not in self.at.names:
                raise ReportError(unknown("group", text, self.at.names))
            return self.at.names.index(name)
        if self.at.time == "clock" and typed.time == "clock":
            is_tomorrow = typed.values[0] + _DAY <= np.nanmax(self.at.values)
            return float(typed.values[0] + _DAY * is_tomorrow)
        if self.at.time in ("date", "quarter"):
            if text.isdigit() and len(text) == 4:
                typed = Positions.of(as_labels([f"{text}-01-01"]))
            if typed.time in ("date", "quarter"):
                return float(typed.values[0])
        if self.at.time:
            example = "08:30" if self.at.time == "clock" else "2021-03-04"
            raise ReportError(f"'{text}' has no clear place in time. Write it as {example}.")
        if typed.names or (typed.time and not text.isdigit()):
            raise ReportError(f"'{text}' is no number, and that side has numbers. Correct it.")
        if self.log and float(text) <= 0:
            raise ReportError(f"a log scale has no place for {text}. Remove that line, or `log`.")
        return float(text)


def positions(column: Annotation, name: str, option: str) -> Positions:
    if column.gaps.all():
        raise ReportError(f"'{name}' has no values. Choose another column.", option=option)
    if isinstance(column, Categories):
        return Positions.of_groups(column)
    return Positions.of(column.values)


def measured(column: Annotation, name: str, option: str) -> Positions:
    """As `positions`, for a side that needs numbers or times."""
    at = positions(column, name, option)
    if at.ambiguous:
        raise ReportError(say("chart-ambiguous-dates", name=name), option=option)
    if at.names and not at.in_time:
        remedy = "Choose another column, or count its groups with `x` and `statistic: count`."
        raise ReportError(f"'{name}' holds no numbers or dates. {remedy}", option=option)
    return at


def require_positive(values: Floats, name: str) -> None:
    if (values <= 0).any():
        raise ReportError(
            f"'{name}' is not always above zero. Remove `log`, or `select` the rows where it is.",
            option="log",
        )


def ordered(groups: Categories, first: tuple[str, ...]) -> Categories:
    return recoded(groups, [name for name in first if name in groups.levels])


def _in_order_of_rows(groups: Categories) -> Categories:
    codes, firsts = np.unique(groups.codes, return_index=True)
    return recoded(groups, [groups.levels[code] for code in codes[firsts.argsort()] if code >= 0])


def _as_names(groups: Categories) -> Positions:
    """The levels that have rows, in their order, whatever they look like."""
    present = groups.sizes > 0
    names = tuple(as_labels(groups.levels)[present].tolist())
    return Positions(np.append(np.cumsum(present) - 1, np.nan)[groups.codes], names=names)


def x_side(chart: ChartOptions, source: ChartSource, x: str | None) -> Side:
    """`x` names a column, or is None for the rows' labels."""
    name, column = x or source.table.label_name, source.column(x, "x")
    needs_order = chart.type == "histogram" or chart.per or chart.trend or "x" in chart.log
    at = (measured if needs_order else positions)(column, name, "x")
    if at.ambiguous and chart.type == "scatter" and not chart.statistic:
        raise ReportError(say("chart-ambiguous-dates", name=name), option="x")
    if at.ambiguous and (chart.type == "line" or chart.summarises):
        warning = say("chart-ambiguous-dates", name=name)
        source.context.warn(sentences(warning, say("chart-evenly-spaced")))
    side = Side(name, at, "x" in chart.log, is_years=_are_years(at, name))
    if side.log:
        if at.in_time:
            raise ReportError(
                f"'{name}' holds dates, which have no log. Use `log: y`.", option="log"
            )
        require_positive(at.values, name)
    if chart.type == "histogram":
        return _binned(side, chart.bins)
    if chart.per:
        return _gathered(side, chart.per)
    return side if needs_order else _arranged(chart, side, column)


def _arranged(chart: ChartOptions, side: Side, column: Annotation) -> Side:
    """Makes groups of what does not lie at its value, and puts them in order."""
    at, first = side.at, chart.listed_groups
    is_text = bool(at.names) and not at.in_time
    has_slots = chart.type in ("bar", "box") and not side.in_time
    is_sorted = chart.order == "value"
    is_listed = isinstance(column, Categories) and not {*first}.isdisjoint(column.levels)
    if not (is_text or has_slots or is_sorted or is_listed or chart.horizontal):
        return side
    groups = column.as_groups()
    # Where each row is a point of a line or a bar of its own, the table has set the order.
    follows_rows = not chart.summarises and (
        chart.type == "line" or (chart.type == "bar" and not (chart.color or chart.facet))
    )
    if side.in_time:
        rows = np.argsort(at.values, kind="stable")
        groups = recoded(groups, _in_order_of_rows(groups.rows(rows)).levels)
    elif follows_rows or at.ambiguous:
        groups = _in_order_of_rows(groups)
    return Side(side.name, _as_names(ordered(groups, first)))


def _are_years(at: Positions, name: str) -> bool:
    values = at.values[~np.isnan(at.values)]
    if at.names or at.time or ((values < 1700) | (values > 2200) | (values % 1 != 0)).any():
        return False
    return column_names.is_moment(name) or not name


def _gathered(side: Side, period: str) -> Side:
    """Each row at the start of its period."""
    at = side.at
    if not at.time or (at.time == "clock" and period != "hour"):
        raise ReportError(
            f"'{side.name}' holds no dates. Remove `per`, or change `x`.", option="per"
        )
    count, unit, origin = _PERIODS[period]
    has = ~np.isnan(at.values)
    times = np.floor(at.values[has]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
    numbers = (times.astype(np.int64) - origin) // count
    starts = (np.arange(numbers.min(), numbers.max() + 1) * count + origin).astype(times.dtype)
    steps, values = starts.astype("datetime64[s]").astype(float), at.values.copy()
    values[has] = steps[numbers - numbers.min()]
    return Side(side.name, Positions(values, "quarter" if count == 3 else at.time), steps=steps)


def _binned(side: Side, bins: int) -> Side:
    """Each row at the start of its bin. The last bin includes its upper end."""
    has = ~np.isnan(values := side.at.values)
    low, high = side.placed([values[has].min(), values[has].max()])
    # Values that are all alike get one bin, with them in its middle.
    is_one, half = (
        high - low <= 1e-12 * abs(high),
        1800 if side.at.time else max(0.5, abs(low) / 1e3),
    )
    edges = np.array([low - half, low + half]) if is_one else np.linspace(low, high, bins + 1)
    if side.log:
        edges = 10**edges
    places = np.searchsorted(edges[1:-1], values, side="right")
    at = replace(side.at, values=np.where(has, edges[places], np.nan))
    return replace(side, at=at, edges=edges)


def y_side(chart: ChartOptions, source: ChartSource, names: list[str]) -> tuple[Side, list[Floats]]:
    """The side of values, and each column's. Only a scatter plot of rows can have dates there."""
    log = "y" in chart.log
    if chart.type == "scatter" and not (chart.statistic or chart.trend or log) and len(names) == 1:
        column = source.column(names[0], "y")
        at = measured(column, names[0], "y")
        if not isinstance(column, Quantities) or at.time:
            return Side(names[0], at), [at.values]
    columns = [source.numbers(name) for name in names]
    for name, values in zip(names, columns, strict=True) if log else ():
        require_positive(values, name)
    return Side("", Positions(np.empty(0)), log), columns
