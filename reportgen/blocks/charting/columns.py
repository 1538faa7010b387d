"""Finds the columns that a chart names, in its table or in the dataset behind that."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.formatting import cell
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, located, unknown
from reportgen.kinds import Context
from reportgen.plots.points import recoded
from reportgen.results.projection import Projection
from reportgen.table import Result, Table, described


@dataclass(frozen=True, eq=False)
class ChartSource:
    """`name` is that of a result, such as `pca.scores`."""

    name: str
    context: Context

    @cached_property
    def table(self) -> Table:
        return self.context.table(self.name)

    @cached_property
    def numeric(self) -> list[str]:
        return list(self.table.names[self.table.numeric()])

    @cached_property
    def _result(self) -> Result:
        return described(self.context.result(self.name.partition(".")[0]))

    @cached_property
    def dataset(self) -> Dataset | None:
        """The dataset that annotates the result's rows, if it has one."""
        data = self._result.rows_behind(self.name.partition(".")[2])
        return data if isinstance(data, Dataset) else None

    def _holder(self, column: str) -> Dataset | None:
        step, _, table = self.name.partition(".")
        if self.dataset is None:
            return cast("Dataset | None", self.context.latest("dataset"))
        # Projected rows have their own annotations, never those made for the fitted rows.
        is_new = isinstance(self._result, Projection) or table == "projected"
        if is_new or column in self.table.names:
            return self.dataset
        return self.context.holder(column, self.dataset, step)

    def column(self, name: str | None, option: str) -> Annotation:
        """A column, or the labels for None. Groups keep the dataset's levels, and so colours."""
        table = self.table
        with located(option=option):
            if name is None or (name == table.label_name and name not in table.names):
                numbers = table.label_numbers()
                if numbers is not None and name:
                    return Quantities(numbers)
                own = Categories.of(table.labels.tolist())
                return self._with_levels(own, table.label_name, option)
            if (known := self._annotation(name)) is not None:
                return known
            if name not in table.names:
                more = self.dataset.annotations if self.dataset else ()
                names = filter(None, [*table.names, table.label_name, *more])
                raise ReportError(unknown("column", name, names))
        values = table.column(name)
        if values.dtype.kind in "fiu":
            return Quantities(np.where(np.isfinite(values), values, np.nan))
        texts = (None if value is None else cell(value) for value in values.tolist())
        return self._with_levels(Categories.of(texts), name, option)

    def _annotation(self, name: str) -> Annotation | None:
        data = self._holder(name)
        if data is None or name not in data.annotations:
            return None
        # A result's column of the same name may hold something else.
        is_own = data is self._result and self.table.ids.source is data.ids.source
        if name in self.table.names and not is_own:
            return None
        rows = data.find_rows(self.table)
        return data.annotations[name].rows(rows) if (rows >= 0).all() else None

    def _with_levels(self, groups: Categories, name: str, option: str) -> Categories:
        data = self.dataset or self.context.latest("dataset")
        if option == "color" and not (data and name in data.annotations):
            # A summary has its groups only as labels.
            with suppress(ReportError):
                data = self.context.result("data")
        known = data and data.annotations.get(name)
        return recoded(groups, known.levels) if isinstance(known, Categories) else groups

    def numbers(self, name: str) -> Floats:
        column = self.column(name, "y")
        if not isinstance(column, Quantities) or column.gaps.all():
            remedy = "Choose another column, or count its groups with `x` and `statistic: count`."
            raise ReportError(f"'{name}' holds no numbers. {remedy}", option="y")
        return column.values

    def matrix(self, rows: Integers, names: list[str]) -> Floats:
        """Some rows of these columns, fetched together, since a file may be read for each fetch."""
        places = {name: at for at, name in enumerate(self.table.names.tolist())}
        if not {*names} <= {*self.numeric}:
            return np.column_stack([self.numbers(name)[rows] for name in names])
        ascending = np.sort(rows)
        values = self.table.take(ascending, [places[name] for name in names]).matrix()
        if not np.isfinite(values).any():
            raise ReportError("these columns hold no numbers. Choose others.", option="y")
        return np.where(np.isfinite(values), values, np.nan)[np.searchsorted(ascending, rows)]
