"""The data as the first components of a PCA give them back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Integers
from reportgen.results.pca import Pca
from reportgen.table import Table


@dataclass(frozen=True, eq=False)
class Reconstruction:
    pca: Pca
    count: int

    def tables(self) -> dict[str, Callable[[], Table]]:
        data = self.pca.dataset
        table = partial(Table.of_cells, data.individuals, label_name=data.index_name)
        return {
            "values": partial(table, data.variables, self._values),
            "standardized": partial(
                table, self.pca.variables, partial(self.pca.fit.approximation, self.count)
            ),
            "errors": self._errors,
        }

    def _values(self, rows: Integers, columns: Integers) -> Floats:
        fit, active = self.pca.fit, self.pca.active
        fitted = np.isin(columns, active)
        within = np.searchsorted(active, columns[fitted])
        values = np.empty((len(rows), len(columns)))
        values[:, fitted] = (
            fit.approximation(self.count, rows, within) * fit.data.scale[within]
            + fit.data.center[within]
        )
        if not fitted.all():
            values[:, ~fitted] = self.pca.dataset.matrix.cells(rows, columns[~fitted])
        return values

    def _errors(self) -> Table:
        fit = self.pca.fit
        rows, columns = fit.data.z.shape
        squared = fit.remaining_variance * rows / fit.data.factor
        errors = {
            "squared_error": squared,
            "rmse": np.sqrt(squared / (rows * columns)),
            "percent": 100 * fit.remaining_variance / fit.total_variance,
        }
        return Table.of_columns([str(k) for k in range(fit.count + 1)], errors, "components")
