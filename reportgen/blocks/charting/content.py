"""Takes a chart from its options and its table to the marks that it draws."""

from dataclasses import dataclass, field, replace

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.formatting import cell
from reportgen._support.messages import say
from reportgen.blocks.charting import intervals, marks, sides, trends
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.marks import Marks
from reportgen.blocks.charting.options import MOST_SERIES, ChartOptions
from reportgen.blocks.charting.series import Division, ShownGroups, grouping
from reportgen.blocks.charting.sides import Side
from reportgen.blocks.parts import part_shown
from reportgen.columns import Quantities
from reportgen.errors import ReportError, unknown
from reportgen.results.positions import Positions

_MOST_PANELS = 36
_MOST_GROUPS = 40
# Over all the rows of panels, if each is to have its name.
_MOST_NAMES_DOWN = 54
_MOST_IN_TIME = {"bar": 1500, "scatter": 1500, "box": 200}


@dataclass(frozen=True, eq=False)
class ChartContent:
    """`rows` has a mark for each value, and `marks` is what is drawn: those, or their summaries.

    For boxes, `cells` says which one holds each of `rows`. `left_out` are notes on what is not
    drawn. `shades` colour the points of a scatter plot by a number.
    """

    chart: ChartOptions
    source: ChartSource
    x: Side
    y: Side
    division: Division
    rows: Marks
    marks: Marks
    left_out: tuple[str, ...] = ()
    shades: Quantities | None = None
    cells: Integers | None = None
    means: intervals.MeanIntervals | None = None
    lines: list[trends.TrendLine] = field(default_factory=list)

    @property
    def columns(self) -> int:
        """How many panels stand side by side."""
        count, facets = len(self.division.panel_names), len(self.division.facets.names)
        if self.division.as_panels and 1 < facets <= 4:
            return facets
        if self.x.at.time and count <= 8:
            return 1 if count <= 3 else 2
        return 2 if count == 4 else min(count, 3) if count <= 9 else 4 if count <= 24 else 5

    @property
    def panel_rows(self) -> int:
        return -(-len(self.division.panel_names) // self.columns)


def gather(chart: ChartOptions, source: ChartSource) -> ChartContent:
    content = _of_rows(chart, source)
    if chart.type == "bar" and not chart.statistic:
        content = _one_bar_each(content)
    if chart.summarises:
        content = _summarised(content)
    if chart.bars == "percent":
        content = _in_percent(content)
    if chart.order == "value":
        content = _sorted(content)
    if chart.type in _MOST_IN_TIME and (
        chart.summarises or chart.type == "bar" or content.x.is_groups
    ):
        content = _trimmed(content)
    if chart.stacks:
        content = replace(content, marks=marks.stacked(content.marks))
    if chart.trend:
        content = replace(content, lines=trends.fit(content.marks, content.x, content.y))
    return content


def named_columns(chart: ChartOptions, source: ChartSource) -> tuple[str | None, list[str]]:
    """`x`, and the columns of `y`, with their defaults. A count has no column."""
    needs_x = chart.type == "histogram" or (chart.type == "scatter" and not chart.statistic)
    counts = chart.statistic == "count" or chart.type == "histogram"
    if not source.numeric and ((needs_x and not chart.x) or not (counts or chart.y)):
        remedy = "To count the groups of a column, set `type: bar`, `x` and `statistic: count`."
        raise ReportError(f"{chart.result} has no numbers to draw. {remedy}", option="result")
    x = chart.x or (source.numeric[0] if needs_x else None)
    taken = (x, chart.color, chart.facet)
    others = [name for name in source.numeric if name not in taken] or source.numeric
    return x, [] if counts else list(chart.y or (others if chart.type == "heatmap" else others[:1]))


def require_listed_groups(chart: ChartOptions, source: ChartSource) -> None:
    """Each name under `order` must be a group of some column that the chart shows."""
    if not chart.listed_groups:
        return
    named = [option for option in ("color", "facet") if getattr(chart, option)]
    named += ["x"] * (chart.type not in ("histogram", "heatmap"))
    columns = (source.column(getattr(chart, option), option).as_groups() for option in named)
    known = dict.fromkeys(name for column in columns for name in column.levels)
    for name in chart.listed_groups:
        if name not in known:
            raise ReportError(unknown("group", name, known), option="order")


def _of_rows(chart: ChartOptions, source: ChartSource) -> ChartContent:
    count, (x_name, names) = len(source.table.labels), named_columns(chart, source)
    y, values = sides.y_side(chart, source, names)
    values = values or [np.ones(count)]
    row, column = np.tile(np.arange(count), len(values)), np.arange(len(values)).repeat(count)
    if chart.is_by_column:
        x, places = Side("", Positions(np.empty(0), names=tuple(names))), column.astype(float)
    else:
        x = sides.x_side(chart, source, x_name)
        places = x.at.values[row]
    division, shades = _divided(chart, source, names)
    series, panel = division.series(row, column), division.panels(row, column)
    rows = Marks(places, np.concatenate(values), series, panel, row, column)
    gaps = np.isnan(rows.x) | np.isnan(rows.y)
    if gaps.all():
        raise ReportError("no row has both an `x` and a `y`. Choose other columns.")
    several = len(values) > 1
    note = say("chart-gaps", count=gaps.sum(), values=several) if gaps.any() else ""
    # A line breaks where a value is missing, so it keeps that row.
    rows = rows.take(~np.isnan(rows.x) if chart.type == "line" and not chart.statistic else ~gaps)
    return ChartContent(chart, source, x, y, division, rows, rows, (note,), shades)


def _divided(
    chart: ChartOptions, source: ChartSource, names: list[str]
) -> tuple[Division, Quantities | None]:
    of_points = chart.type == "scatter" and not chart.statistic
    shades = source.column(chart.color, "color") if of_points and chart.color else None
    if isinstance(shades, Quantities):
        colours = ShownGroups.whole(len(shades.values))
    else:
        is_free = (of_points and not chart.trend) or chart.color in (chart.x, chart.facet)
        colours, shades = grouping(chart, source, "color", None if is_free else MOST_SERIES), None
    facets = grouping(chart, source, "facet", _MOST_PANELS)
    is_parted = len(names) > 1 and not chart.is_by_column
    is_together = chart.type == "line" or (
        not chart.color and (chart.bars or chart.type == "scatter")
    )
    as_series = is_parted and bool(is_together) and chart.scales == "shared"
    division = Division(colours, facets, tuple(names), as_series, is_parted and not as_series)
    if (count := len(division.panel_names)) > _MOST_PANELS + 1:
        message = (
            f"that makes {count} panels, and a chart holds {_MOST_PANELS}. Name fewer for `y`."
        )
        raise ReportError(message, option="facet")
    return division, shades


def _one_bar_each(content: ChartContent) -> ChartContent:
    """Rows that share a place would hide each other. Plain bars get a place each, as in a list."""
    chart, rows, x = content.chart, content.rows, content.x
    firsts, cells = rows.cells()
    if len(firsts) == len(rows):
        return content
    repeated = x.texts(rows.x[firsts[[np.argmax(np.bincount(cells) > 1)]]])[0]
    if chart.color or chart.bars or chart.facet:
        raise ReportError(
            f"several rows would make the same bar, such as those of '{repeated}'. Add "
            "`statistic: sum`, `mean` or `count` to combine them.",
            option="x",
        )
    content.source.context.warn(say("chart-repeats", name=x.name, group=repeated))
    kept = np.unique(rows.row)
    if x.in_time:
        kept = kept[np.argsort(x.at.values[kept], kind="stable")]
    places = np.full(len(x.at.values), np.nan)
    places[kept] = np.arange(len(kept))
    names = content.source.column(chart.x, "x").rows(kept).values.tolist()
    side = Side(x.name, Positions(places, names=tuple(map(cell, names))))
    rows = replace(rows, x=places[rows.row])
    return replace(content, x=side, rows=rows, marks=rows)


def _summarised(content: ChartContent) -> ChartContent:
    chart, rows = content.chart, content.rows
    firsts, cells = rows.cells()
    sums = np.bincount(cells, rows.y).astype(float)
    found = replace(rows.take(firsts), y=sums, count=np.bincount(cells))
    if chart.type == "box":
        _require_few_boxes(content)
        ends = marks.boxes(rows.y, cells)
        return replace(content, marks=replace(found, y=ends[:, 2], ends=ends), cells=cells)
    if chart.statistic == "mean" and not chart.level:
        found = replace(found, y=sums / np.bincount(cells))
    elif chart.statistic == "mean":
        means = intervals.of_means(chart, content.source, rows, cells)
        ends = means.found.intervals(chart.level)
        found = replace(found, y=means.found.means, ends=ends, units=means.found.units)
        content = replace(content, means=means)
    # A line must not leap over a period that has no row.
    if chart.type == "line" and (chart.per or chart.statistic == "count"):
        steps = np.unique(found.x) if content.x.steps is None else content.x.steps
        is_zero = chart.statistic == "count" and not content.y.log
        found = marks.completed(found, steps, 0 if is_zero else np.nan)
    return replace(content, marks=found)


def _require_few_boxes(content: ChartContent) -> None:
    if (count := len(np.unique(content.rows.x))) > 10 * _MOST_IN_TIME["box"]:
        remedy = "Gather them with `per`." if content.x.at.time else "Make groups with `bin`."
        message = f"'{content.x.name}' has {count:,} values, too many for a box each. {remedy}"
        raise ReportError(message, option="x")


def _in_percent(content: ChartContent) -> ChartContent:
    found = content.marks
    if (found.y < 0).any():
        message = "negative values have no share of 100%. Use `bars: stacked`."
        raise ReportError(message, option="bars")
    return replace(content, marks=marks.as_percent(found, is_share_of_bar(content)))


def is_share_of_bar(content: ChartContent) -> bool:
    """Whether percentages are of each bar, as they are if bars have parts, or of all the bars."""
    chart = content.chart
    return content.division.as_series or chart.color not in (None, chart.x, chart.facet)


def _sorted(content: ChartContent) -> ChartContent:
    """The greatest group first: by its total or, where that means nothing, by its average."""
    chart, found, names = content.chart, content.marks, content.x.at.names
    if chart.bars == "percent" and is_share_of_bar(content):
        found = found.take(found.series == 0)  # Every total is 100.
    places = found.x.astype(int)
    sizes = np.bincount(places, found.y, len(names)).astype(float)
    if chart.statistic == "mean" or not (chart.statistic or chart.type == "bar"):
        sizes = sizes / np.maximum(np.bincount(places, minlength=len(names)), 1)
    order = np.argsort(-sizes, kind="stable")
    ranks: Floats = np.argsort(order).astype(float)
    x = Side(content.x.name, Positions(np.empty(0), names=tuple(names[at] for at in order)))
    rows, found = (replace(m, x=ranks[m.x.astype(int)]) for m in (content.rows, content.marks))
    return replace(content, x=x, rows=rows, marks=found)


def _trimmed(content: ChartContent) -> ChartContent:
    """Only as many places along `x` as can be told apart."""
    chart, x, found = content.chart, content.x, content.marks
    if x.is_groups:
        places = np.arange(len(x.at.names), dtype=float)
        most = max(min(_MOST_GROUPS, _MOST_NAMES_DOWN // content.panel_rows - 3), 12 * x.in_time, 4)
    else:
        places, most = np.unique(found.x), _MOST_IN_TIME[chart.type]
    if len(places) <= most:
        return content
    is_rows = chart.type == "bar" and not (chart.statistic or chart.color or chart.facet)
    note = part_shown(most, len(places), "first-rows" if is_rows else "first-groups")
    if x.at.time:
        content.source.context.warn(say("chart-too-many-times", name=x.name, most=most))
    kept, of_rows = found.x < places[most], content.rows.x < places[most]
    if not kept.any():
        raise ReportError(f"the first {most} groups have no values. Keep others with `select`.")
    cells = content.cells
    return replace(
        content,
        x=replace(x, at=replace(x.at, names=x.at.names[:most])),
        rows=content.rows.take(of_rows),
        marks=found.take(kept),
        cells=None if cells is None else (np.cumsum(kept) - 1)[cells[of_rows]],
        left_out=(*content.left_out, note),
    )
