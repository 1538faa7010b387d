"""The numbers that a chart draws, as the table that a reader can download."""

from dataclasses import fields, replace

import numpy as np

from reportgen._support.arrays import Column, Floats, as_labels
from reportgen.blocks.charting.content import ChartContent
from reportgen.numerics.describe import BoxSummary
from reportgen.table import Table

Named = list[tuple[str, Column]]


def numbers(content: ChartContent) -> Table:
    return _of_summaries(content) if content.chart.summarises else _of_rows(content)


def _table(labels: Column, columns: Named, label_name: str) -> Table:
    """A user's column that is named `count`, say, keeps its name, and ours gives way."""
    unique: dict[str, Column] = {}
    for name, values in columns:
        while name in unique or name == label_name:
            name += "_"
        unique[name] = values
    return Table.of_columns(labels, unique, label_name)


def _fitted(content: ChartContent) -> Floats:
    """The trend's value at each mark."""
    marks, values = content.marks, np.full(len(content.marks), np.nan)
    for trend in content.lines:
        if trend.line:
            own = (marks.panel == trend.panel) & (marks.series == trend.series)
            values[own] = trend.line(content.x.placed(marks.x[own]))
    return 10**values if content.y.log else values


def _of_rows(content: ChartContent) -> Table:
    """The rows that are drawn, with what was computed for them."""
    chart, marks, source = content.chart, content.marks, content.source
    is_drawn = np.bincount(marks.row, minlength=len(source.table.labels)) > 0
    rows, places = np.flatnonzero(is_drawn), (np.cumsum(is_drawn) - 1)[marks.row]
    names = content.division.columns
    used = dict.fromkeys([content.x.name, *names, chart.color, chart.facet])
    columns: Named = [
        (name, source.column(name, "x").rows(rows).values)
        for name in used
        if name and (name != source.table.label_name or name in source.table.names)
    ]
    added = {"percent": marks.y} if chart.bars == "percent" else {}
    added |= {"trend": _fitted(content)} if chart.trend else {}
    for kind, values in added.items():
        wide = np.full((len(names), len(rows)), np.nan)
        wide[marks.column, places] = values
        headings = [f"{name} {kind}" for name in names] if len(names) > 1 else [kind]
        columns += zip(headings, wide, strict=True)
    return _table(source.table.labels[rows], columns, source.table.label_name)


def _of_summaries(content: ChartContent) -> Table:
    marks = content.marks.take(~np.isnan(content.marks.y))
    marks = marks.take(np.lexsort((marks.series, marks.x, marks.panel)))
    chart, x, division = content.chart, content.x, content.division
    columns: Named = []
    if x.edges is not None:
        columns.append(("to", x.texts(x.edges[np.searchsorted(x.edges, marks.x) + 1])))
    for groups in {each.title: each for each in (division.colours, division.facets)}.values():
        if groups.title and groups.title != x.name:
            columns.append((groups.title, as_labels(groups.names)[groups.codes[marks.row]]))
    if division.as_series or division.as_panels:
        columns.append(("variable", as_labels(division.columns)[marks.column]))
    if chart.bars == "percent":
        columns.append(("percent", marks.y))
    elif chart.statistic in ("sum", "mean"):
        columns.append((chart.statistic, marks.y))
    if marks.ends is not None:
        ends = (
            [each.name for each in fields(BoxSummary)] if chart.type == "box" else ["low", "high"]
        )
        columns += zip(ends, marks.ends.T, strict=True)
    if chart.trend:
        columns.append(("trend", _fitted(replace(content, marks=marks))))
    columns.append(("count", np.asarray(marks.count)))
    if content.means and content.means.subject:
        columns.append(("subjects", np.asarray(marks.units)))
    return _table(x.texts(marks.x), columns, x.name)
