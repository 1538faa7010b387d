"""A table of numbers as a heat map, with its rows in their groups or in time."""

from dataclasses import replace
from functools import partial

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.formatting import cell
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.charting import sides, words
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.content import named_columns
from reportgen.blocks.charting.options import ChartOptions
from reportgen.blocks.charting.series import ShownGroups, grouping
from reportgen.blocks.parts import keys_height, part_shown
from reportgen.columns import Quantities
from reportgen.document import Figure
from reportgen.plots import matrices, scales
from reportgen.plots.points import Colouring
from reportgen.results.positions import Positions
from reportgen.table import Table

_MOST_ON_A_SIDE = 400
_MOST_NAMED_ROWS = 54
_MOST_GROUPS = 40


def heat_map(chart: ChartOptions, source: ChartSource) -> Figure:
    x, names = named_columns(chart, source)
    naming, title = source.column(x, "x"), x or source.table.label_name
    at, groups = sides.positions(naming, title, "x"), _groups(chart, source)
    order = np.argsort(at.values, kind="stable") if at.in_time else np.arange(len(at.values))
    if isinstance(groups, ShownGroups):
        order = order[np.argsort(groups.codes[order], kind="stable")]
    elif groups:
        order = order[np.argsort(groups.values[order], kind="stable")]
    # The first rows would be one group, or a few days.
    is_spread = bool(groups) or at.in_time
    rows = _spread(order, groups) if is_spread else order[:_MOST_ON_A_SIDE]
    shown = names[:_MOST_ON_A_SIDE]
    values = source.matrix(rows, shown)
    labels = [cell(name) for name in naming.rows(rows).values.tolist()]
    data = Table.of_matrix(labels, shown, values, title)
    for name, column in zip(shown, values.T, strict=True) if chart.log else ():
        sides.require_positive(column, name)
    is_named = len(rows) <= _MOST_NAMED_ROWS
    side, shades = _side(at, rows, labels, values, bool(groups))
    reach = float(np.nanmax(np.abs(values)))
    colouring = _colouring(chart, groups, rows)
    draw = partial(
        matrices.heat_map,
        values=np.log10(shades) if chart.log else shades,
        rows=labels,
        columns=shown,
        title=chart.y_label or "",
        limits=_limits(values, bool(chart.log)),
        printed=0.1 <= reach < 100,
        log=bool(chart.log),
        side=replace(side, title=chart.x_label or ""),
        groups=colouring,
    )
    what = listed(names) if len(names) <= 4 else say("heat-columns", count=len(names))
    usual = say("chart-values", y=what, by=listed(filter(None, [title, chart.color])))
    caption = words.titled(source, usual, names)
    note = sentences(
        part_shown(len(rows), len(order), "even-rows" if is_spread else "first-rows"),
        part_shown(len(shown), len(names), "first-columns"),
        not (is_named or side.time) and say("heat-rows-unnamed"),
        chart.log and say("heat-log"),
        np.isnan(values).any() and say("heat-gaps"),
    )
    low, high = (say("rounded", value=end(values)) for end in (np.nanmin, np.nanmax))
    alt = sentences(say("chart-alt-heat"), caption, say("chart-alt-range", low=low, high=high))
    height = 70 + min(15 * len(rows), max(330, 9.3 * len(rows))) if is_named else 360
    height = max(height, 130 + keys_height(colouring))
    width = 468 if groups else 430
    return chart.figure(draw, caption, alt, height=height, width=width, note=note, data=data)


def _groups(chart: ChartOptions, source: ChartSource) -> ShownGroups | Quantities | None:
    if not chart.color:
        return None
    column = source.column(chart.color, "color")
    if isinstance(column, Quantities):
        return column
    return grouping(chart, source, "color", _MOST_GROUPS)


def _colouring(
    chart: ChartOptions, groups: ShownGroups | Quantities | None, rows: Integers
) -> Colouring | None:
    if not isinstance(groups, ShownGroups):
        return Colouring(str(chart.color), groups.rows(rows), chart.palette) if groups else None
    return groups.colouring(groups.codes[rows], chart.palette)


def _spread(order: Integers, groups: ShownGroups | Quantities | None) -> Integers:
    """Rows at even steps through `order`. Even the smallest group keeps one."""
    kept = np.linspace(0, len(order) - 1, min(len(order), _MOST_ON_A_SIDE)).round().astype(int)
    if isinstance(groups, ShownGroups):
        codes, firsts = np.unique(groups.codes[order], return_index=True)
        kept = np.union1d(kept, firsts[~np.isin(codes, groups.codes[order[kept]])])
    return np.asarray(order[kept])


def _side(
    at: Positions, rows: Integers, labels: list[str], values: Floats, is_grouped: bool
) -> tuple[scales.Scale, Floats]:
    """The side that the rows run down, and the values at even steps along it."""
    if len(rows) <= _MOST_NAMED_ROWS:
        return scales.categories(labels, downward=True), values
    times = at.values[rows]
    if not at.time or is_grouped or not (np.diff(times) > 0).all():
        return scales.Scale(len(rows) - 0.5, -0.5, grid=False, labelled=False), values
    # A row lasts until the next, but not through a pause, which is shown as a gap.
    usual = np.quantile(np.diff(times), 0.9, method="lower")
    start, end = times[0], times[-1] + np.median(np.diff(times))
    steps = np.linspace(start, end, 3 * _MOST_ON_A_SIDE, endpoint=False)
    latest = np.searchsorted(times, steps, side="right") - 1
    lasting = np.where((steps - times[latest] <= 2 * usual)[:, None], values[latest], np.nan)
    return scales.Scale(end, start, grid=False, time=scales.Calendar.of(times, at.time)), lasting


def _limits(values: Floats, log: bool) -> tuple[float, float]:
    least, reach = float(np.nanmin(values)), float(np.nanmax(np.abs(values))) or 1.0
    if log:
        return float(np.log10(least)), float(np.log10(reach if reach > least else 10 * least))
    return -reach if least < 0 else least if reach / 2 < least < reach else 0, reach
