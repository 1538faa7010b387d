"""The options of `chart`, and which of them combine."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reportgen.blocks.base import Captioned, Palette
from reportgen.options import Count, Options, Refers, Several

MOST_SERIES = 12

_ALONG_X = ("scatter", "line", "bar", "box")
_ONLY_FOR = {
    "y": (*_ALONG_X, "heatmap"),
    "statistic": ("scatter", "line", "bar"),
    "per": _ALONG_X,
    "bars": ("bar",),
    "facet": (*_ALONG_X, "histogram"),
    "scales": (*_ALONG_X, "histogram"),
    "horizontal": ("scatter", "bar", "box"),
    "trend": ("scatter", "line"),
    "reference": (*_ALONG_X, "histogram"),
    "bins": ("histogram",),
    "log": ("scatter", "line", "box", "histogram", "heatmap"),
}
_REMEDIES = {
    ("histogram", "y"): "Name its column with `x`.",
    ("bar", "log"): "A bar's length would mean nothing. Use `type: scatter`, which draws dots.",
    ("bar", "trend"): "Use `type: line` or `type: scatter`.",
}


class ReferenceLine(Options):
    """A dashed line across every panel."""

    x: str | None = None
    """Where it crosses `x`: a number, a date or the name of a group."""
    y: str | None = None
    """Or the value that it marks."""
    label: str | None = None
    """What to write beside it. By default, its value."""

    @model_validator(mode="after")
    def _on_one_side(self) -> Self:
        if (self.x is None) == (self.y is None):
            raise ValueError("needs either `x` or `y` for each line, as in {y: 100, label: Target}")
        return self


def _lines(value: object) -> object:
    """One line stands for a list of one, and a bare value for a line at that `y`."""
    lines = value if isinstance(value, list | tuple) or value is None else [value]
    return lines and [{"y": line} if isinstance(line, str) else line for line in lines]


def _sides(value: object) -> object:
    """`true`, which is all that the first release took, means `y`."""
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "yes", "on", "1"):
        return ["y"]
    return [] if value.lower() in ("false", "no", "off", "0") else [value]


class ChartOptions(Captioned[None]):
    result: Annotated[str, Refers("table")]
    """A name such as `pca.variance`. `data` has the annotations as well as the variables."""
    type: Literal["scatter", "line", "bar", "box", "histogram", "heatmap"] = "scatter"
    """The kind of chart."""
    x: str | None = None
    """The column of positions or groups. By default, the first numeric one for a scatter plot or a
    histogram, and the rows' labels otherwise. Dates, months, quarters and times of day are placed
    in time."""
    y: Several[str] | None = None
    """The columns of values, at most 12. By default, the next numeric one; all of them for a heat
    map."""
    color: str | None = None
    """A column that divides the rows into groups, each of its own colour. Numbers shade the points
    of a scatter plot. A heat map gathers each group's rows beside a bar."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    statistic: Literal["count", "sum", "mean"] | None = None
    """What to draw for the rows that share an `x`. A mean has its confidence interval."""
    level: Annotated[float, Field(ge=0, lt=1)] = 0.95
    """The confidence of a mean's interval, or 0 for none."""
    per: Literal["hour", "day", "week", "month", "quarter", "year"] | None = None
    """The period into which dates are gathered, for a `statistic` or for boxes."""
    bars: Literal["grouped", "stacked", "percent"] | None = None
    """How the bars of `color`, or of several `y`, share a place. `percent` stacks them to 100%. By
    default those of `color` are grouped, and each `y` has a panel."""
    facet: str | None = None
    """A column each of whose groups gets a panel."""
    scales: Literal["shared", "free"] = "shared"
    """`free` gives each panel its own scale of values, and each of several `y` its own panel."""
    order: Literal["value"] | tuple[str, ...] = ()
    """`value` puts the greatest group of `x` first. A list names the groups of `x`, `color` or
    `facet` that come first."""
    horizontal: bool | None = None
    """Whether the groups of `x` run down the side. By default they do for bars that are not over
    time, and wherever their names would not fit along the bottom."""
    trend: bool = False
    """Whether to add a line by least squares for each group, with its slope in the caption."""
    reference: Annotated[Several[ReferenceLine], BeforeValidator(_lines), Field(max_length=12)] = ()
    """Lines to mark, such as `{y: 100, label: Target}` or `{x: 2024-03-01}`. A number alone is a
    `y`."""
    log: Annotated[tuple[Literal["x", "y"], ...], BeforeValidator(_sides)] = ()
    """The sides that have a logarithmic scale: `x`, `y` or `[x, y]`. `true` means `y`, which for a
    heat map is the colours."""
    bins: Annotated[Count, Field(le=500)] = 30
    """The number of bins of a histogram."""
    x_label: str | None = None
    """The title of the side that `x` runs along."""
    y_label: str | None = None
    """The title of the other side."""

    @property
    def summarises(self) -> bool:
        """Whether a mark stands for several rows."""
        return bool(self.statistic) or self.type in ("box", "histogram")

    @property
    def is_by_column(self) -> bool:
        """With nothing to divide the rows by, each column of `y` is summarised as one group."""
        return self.summarises and not (self.x or self.per or self.type in ("line", "histogram"))

    @property
    def listed_groups(self) -> tuple[str, ...]:
        return () if isinstance(self.order, str) else self.order

    @property
    def stacks(self) -> bool:
        return self.bars in ("stacked", "percent") or self.type == "histogram"

    @model_validator(mode="after")
    def _combine(self) -> Self:
        for option, types in _ONLY_FOR.items():
            is_set = getattr(self, option) != ChartOptions.model_fields[option].default
            if is_set and self.type not in types:
                usual = f"Remove it, or set `type` to {' or '.join(types)}."
                remedy = _REMEDIES.get((self.type, option), usual)
                raise ValueError(f"a {self.type} chart has no `{option}`. {remedy}")
        if clash := next(self._clashes(), None):
            raise ValueError(clash)
        return self

    def _clashes(self) -> Iterator[str]:
        several, is_heat = len(self.y or ()) > 1, self.type == "heatmap"
        if len(self.y or ()) > MOST_SERIES and not is_heat:
            yield f"`y` takes at most {MOST_SERIES} columns. Draw two charts, or a heat map."
        if len({*(self.y or ())}) < len(self.y or ()):
            yield "`y` names a column twice. Remove one."
        if self.statistic == "count" and self.y:
            yield "a count is of rows, so it has no `y`. Remove it, or use `statistic: sum`."
        if self.statistic == "count" and not (self.x or self.per):
            yield "a count needs `x`. Name the column whose groups are counted."
        if self.statistic == "mean" and self.stacks:
            yield "means do not add up. Use `bars: grouped`, or `statistic: sum`."
        if self.level != 0.95 and self.statistic != "mean":
            yield "`level` is for the interval of a mean. Add `statistic: mean`, or remove it."
        if self.per and not self.summarises:
            yield "`per` gathers rows. Add `statistic`, with count, sum or mean."
        if self.bars in ("grouped", "stacked") and not (self.color or several):
            yield f"{self.bars} bars need a `color`, or several columns for `y`. Add one."
        if self.scales == "free" and not (self.facet or several):
            yield "`scales` is for panels. Add `facet`, or several columns for `y`."
        if self.scales == "free" and self.bars and several and not self.color:
            yield "`bars` joins the columns of `y`, and free `scales` part them. Remove one."
        if self.is_by_column and (self.trend or "x" in self.log):
            yield "a trend or a log scale across needs `x`. Name its column."
        if self.is_by_column and self.scales == "free" and not self.facet:
            yield "with no `x`, the columns share a panel. Add `x`, or remove `scales`."
        if "x" in self.log and (self.per or self.type in ("box", "heatmap")):
            yield "`x` has groups or dates here, and no logarithm. Use `log: y`."
        if "y" in self.log and self.type == "histogram" and self.color:
            yield "stacked counts mislead on a log scale. Use `facet` in place of `color`."
        if self.order == "value" and self.type in ("line", "histogram", "heatmap"):
            yield "`order: value` sorts the groups of bars, boxes or dots. Remove it."
        if self.per or self.trend or "x" in self.log:
            if self.horizontal:
                yield "only groups run down the side, not dates or numbers. Remove `horizontal`."
            if self.order == "value":
                yield "only groups can be sorted, not dates or numbers. Remove `order`."
        if self.type != "scatter":  # Whose `y` may be dates.
            for line in self.reference:
                if line.y is not None and not _is_number(line.y):
                    yield f"a `reference` at a value needs a number. Try {{x: {line.y}}}."


def _is_number(text: str) -> bool:
    try:
        return abs(float(text)) < float("inf")
    except ValueError:
        return False
