"""From a long table to a wide one and back, and tables of counts."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, listing, located
from reportgen.hints import Dataset
from reportgen.kinds import DATASET_RESULTS, Context, Step
from reportgen.options import Several
from reportgen.steps.summarize import Statistic, in_words

Keys = Annotated[Several[str], Field(min_length=1)]
Name = Annotated[str, Field(min_length=1)]


def _require_different(*names: str | None) -> None:
    if twice := [name for name in dict.fromkeys(names) if name and names.count(name) > 1]:
        raise ValueError(f"names {listing(twice)} twice. Give each column one role.")


def _keyed(data: Dataset, context: Context, **keys: tuple[str, ...]) -> Dataset:
    """The rows that have every key. An unknown one is blamed on its option."""
    from reportgen.preprocessing.grouping import with_keys

    for option, names in keys.items():
        with located(option=option):
            data = with_keys(data, names, context.note)
    return data


class Pivot(Step[Dataset]):
    """Makes a long table wide: from a row for each measurement to a row for each individual.

    Another column stays as an annotation of the rows if each has one value in it, or else of the
    variables, as a unit does.
    """

    kind = "pivot"
    example = "pivot: {index: species, columns: year, values: body_mass_g, statistic: mean}"
    needs_variables = False

    index: Keys
    """The columns that say which individual was measured."""
    columns: Keys
    """The columns that say what was measured. Their values name the new columns."""
    values: str
    """The column of measurements. Text, such as a survey's answers, gives annotations."""
    statistic: Statistic | None = None
    """What to make of several measurements for one cell. Without it, they are an error."""
    fill: float | None = None
    """The value of a cell that no row gives, such as 0. By default, a gap."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _require_different(*self.index, *self.columns, self.values)
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.grouping import left_out
        from reportgen.preprocessing.reshaping import Cross

        data = _keyed(source, context, index=self.index, columns=self.columns).held()
        cross = Cross.of(data, self.index, self.columns)
        if not self.statistic and (repeat := cross.first_repeat()):
            raise ReportError(
                f"'{repeat[0]}' has {counted(repeat[2], 'row')} for '{repeat[1]}', and a cell "
                "takes one value. Say how to combine them, as with `statistic: mean`, or add the "
                "column that tells them apart to `index`."
            )
        fill = 0 if self.statistic == "count" and self.fill is None else self.fill
        with located(option="values"):
            result = cross.spread(data, self.values, self.statistic, fill)
        if absent := cross.size - cross.cells.count:
            cells = {"count": absent, "total": cross.size, "filled": fill is not None}
            context.note(say("pivot-absent", fill=fill, **cells))
        result = cross.annotated(result, data, self.values, context.note)
        said = {"index": listed(self.index), "columns": listed(self.columns), "values": self.values}
        statistic = self.statistic and in_words(self.statistic)
        size = {"rows": cross.rows.count, "count": cross.columns.count}
        lost = left_out(source, data, data.column(self.values).gaps.sum() if self.statistic else 0)
        context.describe(sentences(say("pivot-method", statistic=statistic, **size, **said), lost))
        return result.titled(sentences(say("pivot-title", statistic=statistic, **said), lost))


class Unpivot(Step[Dataset]):
    """Makes a wide table long, with a row for each individual and variable. It undoes `pivot`.

    Each row keeps its individual's label, and gets the annotations of both sides.
    """

    kind = "unpivot"
    example = "unpivot: {columns: measure, values: size}"
    needs_variables = False

    stack: Keys | None = None
    """The columns to stack, by name or by a pattern such as `Q*`. They may hold answers in words.
    By default, all the variables."""
    columns: Name = "variable"
    """The name of the new annotation that says which variable a row is about."""
    values: Name = "value"
    """The name of the one variable that is left."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _require_different(self.columns, self.values)
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.reshaping import stacked

        said = {"columns": self.columns, "values": self.values}
        for option, name in said.items():
            if name in source.annotations or name == source.index_name:
                raise ReportError(f"a column is already named '{name}'. Change it.", option=option)
        with located(option="stack"):
            names = source.names_fitting(self.stack) if self.stack else source.variables.tolist()
        if not names:
            raise ReportError(
                "there is no column of numbers. Name the columns of answers under `stack`."
            )
        context.describe(say("unpivot-method", count=len(names), **said))
        return stacked(source, names, self.columns, self.values)


class Crosstab(Step[Dataset]):
    """Counts the rows in each combination of two columns' values. The counts are a dataset."""

    kind = "crosstab"
    example = "crosstab: {rows: island, columns: species}"
    needs_variables = False
    results = {
        **DATASET_RESULTS,
        "row_percent": "The counts in percent of their row's total.",
        "column_percent": "The counts in percent of their column's total.",
    }

    rows: Keys
    """The columns whose values label the rows."""
    columns: Keys
    """The columns whose values name the variables."""
    weights: str | None = None
    """A column that says how much each row counts for. By default, 1."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _require_different(*self.rows, *self.columns, self.weights)
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.matrix.moments import ratio
        from reportgen.preprocessing.grouping import left_out
        from reportgen.preprocessing.reshaping import Cross

        weighted = (self.weights,) if self.weights else ()
        data = _keyed(source, context, rows=self.rows, columns=self.columns, weights=weighted)
        with located(option="weights"):
            weights = data.numbers(self.weights) if self.weights else None
            if weights is not None and weights.min() < 0:
                row = data.individuals[weights.argmin()]
                raise ReportError(f"the weight of row '{row}' is negative. Correct it.")
        cross = Cross.of(data, self.rows, self.columns)
        counts = cross.counts(weights)
        said = {"rows": listed(self.rows), "columns": listed(self.columns)}
        lost = left_out(source, data)
        context.describe(sentences(say("crosstab-method", weights=self.weights, **said), lost))

        def title(table: str) -> str:
            return sentences(say("crosstab-title", table=table, **said), lost)

        result = cross.dataset(data, counts).titled(title("values"))
        extras = dict(result.extras)
        for name, axis in (("row_percent", 1), ("column_percent", 0)):
            shares = ratio(100 * counts, counts.sum(axis, keepdims=True))
            table = cross.dataset(data, shares).table("values")
            extras[name] = replace(table, title=title(name))
        return result.derive(extras=extras)
