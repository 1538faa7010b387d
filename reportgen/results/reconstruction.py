"""The data as the first components give them back."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.results.analysis import OfAnalysis
from reportgen.table import Table, Tables


@dataclass(frozen=True, eq=False)
class Reconstruction(OfAnalysis):
    count: int

    def tables(self) -> Tables:
        data = self.analysis.dataset
        approximation = partial(self.analysis.fit.approximation, self.count)
        return {
            "values": lambda: data.table_of(data.variables, self._values),
            "standardized": lambda: data.table_of(self.analysis.variables, approximation),
            "errors": self._errors,
        }

    def _values(self, rows: Integers, columns: Integers) -> Floats:
        fit, active = self.analysis.fit, self.analysis.active
        fitted = np.isin(columns, active)
        within = np.searchsorted(active, columns[fitted])
        values = np.empty((len(rows), len(columns)))
        values[:, fitted] = self.analysis.decoded(
            fit.approximation(self.count, rows, within), rows, within
        )
        if not fitted.all():
            values[:, ~fitted] = self.analysis.dataset.matrix.cells(rows, columns[~fitted])
        return values

    def _errors(self) -> Table:
        fit = self.analysis.fit
        rows, columns = fit.shape
        squared = fit.remaining_variance * rows / fit.geometry.total_mass
        errors = {
            "squared_error": squared,
            "rmse": np.sqrt(squared / (rows * columns)),
            "percent": 100 * fit.remaining_variance / fit.total_variance,
        }
        return Table.of_columns([str(k) for k in range(fit.count + 1)], errors, "components")
