from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field, model_validator

from reportgen._support.formatting import cell
from reportgen._support.messages import listed, say, sentences, series
from reportgen.blocks.base import Captioned, Palette
from reportgen.blocks.parts import part_shown
from reportgen.document import Shown
from reportgen.errors import ReportError, located
from reportgen.hints import Colouring, Dataset, Floats, Integers, Mask, Positions, Table
from reportgen.kinds import Context
from reportgen.options import Count, Refers, Several

_MOST_SERIES = 12
_MOST_BARS = 40
_MOST_CELLS_ON_A_SIDE = 400
_MOST_NAMED_POINTS = 30
_ONLY_FOR = {
    "y": ("scatter", "line", "bar", "heatmap"),
    "color": ("scatter", "line", "histogram"),
    "palette": ("scatter",),
    "bins": ("histogram",),
    "log": ("line",),
    "x_label": ("scatter", "line", "histogram"),
}

# The drawing, its height, and what the caption must add.
Drawn = tuple[partial[None], float, str]


class Chart(Captioned[None]):
    """A scatter plot, lines, bars, a histogram or a heat map of any result."""

    kind = "chart"
    main = "result"
    example = (
        "chart: {result: data, type: scatter, x: body_mass_g, y: bill_depth_mm, color: species}"
    )

    result: Annotated[str, Refers("table")]
    """A name such as `pca.variance`. `data` has the annotations as well as the variables."""
    type: Literal["scatter", "line", "bar", "histogram", "heatmap"] = "scatter"
    """The kind of chart."""
    x: str | None = None
    """The column across. By default, the first numeric one for a scatter plot or a histogram,
    and the rows' labels otherwise. Dates, months, quarters and times of day are placed in time."""
    y: Several[str] | None = None
    """The columns to draw. By default, the next numeric one; all of them for a heat map."""
    color: str | None = None
    """A column whose values colour the points, or divide lines and histograms into groups."""
    palette: Palette = ()
    """For points: a list of colours, or the name of one such as `Dark2` or `viridis`."""
    bins: Annotated[Count, Field(le=500)] = 30
    """The number of bins of a histogram."""
    log: bool = False
    """Whether lines have a logarithmic scale upwards."""
    x_label: str | None = None
    """The title of the side that `x` runs along."""
    y_label: str | None = None
    """The title of the other side."""

    @model_validator(mode="after")
    def _all_used(self) -> Self:
        for option, types in _ONLY_FOR.items():
            if (
                self.type not in types
                and getattr(self, option) != Chart.model_fields[option].default
            ):
                remedy = "Name its column with `x`." if option == "y" else "Remove it."
                raise ValueError(f"a {self.type} chart has no `{option}`. {remedy}")
        return self

    def show(self, source: None, context: Context) -> Shown:
        table = context.table(self.result)
        numeric = table.names[table.numeric()].tolist()
        if not numeric or not len(table.labels):
            raise ReportError(f"{self.result} has no numbers to draw.", option="result")
        x = self.x or (numeric[0] if self.type in ("scatter", "histogram") else None)
        others = [name for name in numeric if name not in (x, self.color)] or numeric
        y = list(self.y or (others if self.type == "heatmap" else others[:1]))
        if self.type != "heatmap" and len(y) > (most := 1 if self.type == "scatter" else 6):
            raise ReportError(f"a {self.type} chart takes at most {most} for `y`.", option="y")
        if self.type in ("bar", "heatmap"):
            table = _in_time_order(table, x)
        methods: dict[str, Callable[..., Drawn]] = {
            "scatter": self._scatter,
            "line": partial(self._line, context=context),
            "bar": self._bar,
            "histogram": self._histogram,
            "heatmap": self._heatmap,
        }
        draw, height, note = methods[self.type](table, x, y, self._colouring(table, context))
        lead = str(x) if self.type == "histogram" else y[0]
        across, up = None if self.type in ("bar", "heatmap") else x, listed(y)
        caption = say(
            "chart-caption", result=self.result, type=self.type, x=across, y=up, colour=self.color
        )
        used = [name for name in dict.fromkeys([x, lead, *y, self.color]) if name in table.names]
        data = table.take(columns=[table.names.tolist().index(name) for name in used[:50]])
        low, high = _ends(table, lead)
        alt = say("chart-alt", type=self.type, name=lead, low=low, high=high)
        return self.figure(draw, caption, alt, height=height, width=430, note=note, data=data)

    def _colouring(self, table: Table, context: Context) -> Colouring:
        """The dataset's own annotation where there is one, so that groups keep their colours."""
        from reportgen.columns import Categories, Quantities
        from reportgen.plots.points import Colouring

        if not self.color:
            return Colouring(palette=self.palette)
        data = self._rows_behind(self.color, table, context)
        known = data and data.annotations.get(self.color)
        if data and known and self.color not in table.names:
            rows = data.find_rows(table)
            if (rows >= 0).all():
                return Colouring(self.color, known.rows(rows), self.palette)
        with located(option="color"):
            values = _column(table, self.color)
        if values.dtype.kind in "fiu" and self.type == "scatter":
            return Colouring(self.color, Quantities(values.astype(float)), self.palette)
        groups = Categories.of(None if value is None else cell(value) for value in values.tolist())
        if isinstance(known, Categories):
            return Colouring(self.color, known, self.palette).applied_to(groups)
        return Colouring(self.color, groups, self.palette)

    def _rows_behind(self, column: str, table: Table, context: Context) -> Dataset | None:
        """The dataset that annotates the result's rows, if it has one."""
        from reportgen.dataset import Dataset
        from reportgen.results.projection import Projection
        from reportgen.table import described

        step, _, name = self.result.partition(".")
        result = described(context.result(step))
        if not isinstance(data := result.rows_behind(name), Dataset):
            return cast("Dataset | None", context.latest("dataset"))
        # Projected rows have their own annotations, never those made for the fitted rows.
        if column in table.names or isinstance(result, Projection) or name == "projected":
            return data
        with located(option="color"):
            return context.holder(column, data, step)

    def _scatter(self, table: Table, x: str | None, y: list[str], colours: Colouring) -> Drawn:
        import numpy as np

        from reportgen.plots import charts, scales
        from reportgen.plots.points import Points

        across, up = _measured(table, str(x), "x"), _measured(table, y[0], "y")
        kept = ~np.isnan(across.values + up.values)
        cloud = Points(across.values[kept], up.values[kept], table.labels[kept], colours.rows(kept))
        draw = partial(
            charts.scatter,
            cloud=cloud,
            x=scales.linear(cloud.x, self.x_label or str(x), time=across.time, names=across.names),
            y=scales.linear(cloud.y, self.y_label or y[0], time=up.time, names=up.names),
            named=len(cloud.x) <= _MOST_NAMED_POINTS,
        )
        return draw, 250, _left_out(kept)

    def _line(
        self, table: Table, x: str | None, y: list[str], colours: Colouring, context: Context
    ) -> Drawn:
        import numpy as np

        from reportgen.plots import curves

        across = _positions(table, x, "x")
        if across.ambiguous:
            ambiguous = say("chart-ambiguous-dates", name=x or table.label_name)
            context.warn(sentences(ambiguous, say("chart-evenly-spaced")))
        kept = ~np.isnan(across.values)
        lines = []
        for place, column in enumerate(y):
            values = _numbers(table, column, "y")
            if self.log and (values <= 0).any():
                raise ReportError(
                    f"'{column}' is not always above zero. Remove `log`.", option="log"
                )
            for look, group, rows in _groups(colours, len(values)):
                rows = rows[kept[rows]]
                name = series([len(y) > 1 and column, group])
                look = look * len(y) + place
                line = across.values[rows], values[rows]
                lines.append(curves.Curve(name, *line, look, marked=len(rows) < 40))
        draw = partial(
            curves.curves,
            panels=[curves.CurvePanel(lines, self._value_title(y))],
            x_title=self.x_label or x or table.label_name,
            log=self.log,
            whole=bool((across.values[kept] % 1 == 0).all()),
            names=across.names,
            time=across.time,
        )
        return draw, 220, _left_out(kept)

    def _bar(self, table: Table, x: str | None, y: list[str], colours: Colouring) -> Drawn:
        from reportgen.plots import bars

        head = table.take(slice(_MOST_BARS))
        names = self._row_names(head)
        rankings = [
            bars.Ranking(name * (len(y) > 1), names, _numbers(head, name, "y")) for name in y
        ]
        height = -(-len(y) // bars.panel_columns(len(y))) * (55 + 13 * len(names))
        note = part_shown(len(names), len(table.labels), "first-rows")
        return partial(bars.ranked, rankings=rankings, title=self._value_title(y)), height, note

    def _histogram(self, table: Table, x: str | None, y: list[str], colours: Colouring) -> Drawn:
        import numpy as np

        from reportgen.plots import charts, scales

        across = _measured(table, str(x), "x")
        values = across.values
        edges = np.histogram_bin_edges(values[~np.isnan(values)], self.bins)
        stacks = [
            (name, look, np.histogram(values[rows], edges)[0])
            for look, name, rows in _groups(colours, len(values))
        ]
        ends = np.append(values, edges[[0, -1]])
        options = {"grid": False, "time": across.time, "names": across.names}
        draw = partial(
            charts.histogram,
            edges=edges,
            stacks=stacks,
            x=scales.linear(ends, self.x_label or str(x), pad=0.02, **options),
            y_title=self.y_label or say("count"),
            key=colours.title,
        )
        return draw, 200, say("chart-stacked") if len(stacks) > 1 else ""

    def _heatmap(self, table: Table, x: str | None, y: list[str], colours: Colouring) -> Drawn:
        import numpy as np

        from reportgen.plots import matrices

        head, shown = table.take(slice(_MOST_CELLS_ON_A_SIDE)), y[:_MOST_CELLS_ON_A_SIDE]
        values = np.column_stack([_numbers(head, name, "y") for name in shown])
        reach = float(np.nanmax(np.abs(values))) or 1.0
        least = float(np.nanmin(values))
        draw = partial(
            matrices.heat_map,
            values=values,
            rows=self._row_names(head),
            columns=shown,
            title=self.y_label or "",
            limits=(-reach if least < 0 else least if reach / 2 < least < reach else 0, reach),
            printed=0.1 <= reach < 100,
        )
        note = sentences(
            part_shown(len(values), len(table.labels), "first-rows"),
            part_shown(len(shown), len(y), "first-columns"),
        )
        return draw, float(np.clip(70 + 15 * len(values), 130, 400)), note

    def _value_title(self, y: list[str]) -> str:
        return self.y_label or (y[0] if len(y) == 1 else say("value"))

    def _row_names(self, table: Table) -> list[str]:
        with located(option="x"):
            names = _column(table, self.x) if self.x else table.labels
        return [cell(name) for name in names.tolist()]


def _is_index(table: Table, name: str) -> bool:
    return name == table.label_name and name not in table.names


def _column(table: Table, name: str) -> Any:
    if not _is_index(table, name):
        return table.column(name)
    return table.labels if (numbers := table.label_numbers()) is None else numbers


def _numbers(table: Table, name: str, option: str) -> Floats:
    import numpy as np

    with located(option=option):
        values = _column(table, name)
        if values.dtype.kind not in "fiu" or not (values == values).any():
            raise ReportError(f"'{name}' holds no numbers. Choose another column.")
    return np.asarray(values, dtype=float)


def _positions(table: Table, name: str | None, option: str) -> Positions:
    """Where the rows lie along one side of a chart: by the column `name`, or else by label."""
    from reportgen.results.positions import Positions

    with located(option=option):
        values = _column(table, name) if name else table.labels
        if not any(value is not None and value == value for value in values):
            raise ReportError(f"'{name}' has no values. Choose another column.")
    return Positions.of(values)


def _measured(table: Table, name: str, option: str) -> Positions:
    """As `_positions`, for a side of a chart that needs numbers or times."""
    found = _positions(table, name, option)
    if found.ambiguous:
        raise ReportError(say("chart-ambiguous-dates", name=name), option=option)
    if found.names and not found.in_time:
        message = f"'{name}' holds no numbers or dates. Choose another column."
        raise ReportError(message, option=option)
    return found


def _in_time_order(table: Table, name: str | None) -> Table:
    import numpy as np

    found = _positions(table, name, "x")
    return table.take(np.argsort(found.values, kind="stable")) if found.in_time else table


def _ends(table: Table, name: str) -> list[str]:
    """The least and the greatest value of a column."""
    import numpy as np

    found = _positions(table, name, "y")
    ends = [np.nanargmin(found.values), np.nanargmax(found.values)]
    if found.in_time:
        return [cell(value) for value in _column(table, name)[ends].tolist()]
    return [say("rounded", value=value) for value in found.values[ends]]


def _left_out(kept: Mask) -> str:
    return "" if kept.all() else say("chart-gaps", count=(~kept).sum())


def _groups(colours: Colouring, count: int) -> list[tuple[int, str, Integers]]:
    """The look, name and rows of each group."""
    import numpy as np

    from reportgen.columns import Categories

    if colours.by is None:
        return [(0, "", np.arange(count))]
    if not isinstance(by := colours.by, Categories) or (by.sizes > 0).sum() > _MOST_SERIES:
        raise ReportError(
            f"'{colours.title}' must have at most {_MOST_SERIES} groups. Make some with `bin`.",
            option="color",
        )
    codes = np.where(by.gaps, len(by.levels), by.codes)
    names = [*by.levels, say("missing")]
    return [
        (code, names[code], np.flatnonzero(codes == code)) for code in np.unique(codes).tolist()
    ]
