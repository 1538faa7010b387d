"""The first components of a PCA, turned within their span."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers, Labels, as_labels
from reportgen.results.analysis import OfAnalysis
from reportgen.table import Table, Tables


@dataclass(frozen=True, eq=False)
class Rotation(OfAnalysis):
    """`matrix` has a row for each component and a column for each rotated one."""

    matrix: Floats

    @property
    def count(self) -> int:
        return len(self.matrix)

    @property
    def components(self) -> Labels:
        return as_labels([f"RC{number}" for number in range(1, self.count + 1)])

    @cached_property
    def coordinates(self) -> Floats:
        return self.analysis.fit.coordinates[:, : self.count] @ self.matrix

    @property
    def correlations(self) -> Floats:
        return self.analysis.fit.correlations[:, : self.count] @ self.matrix

    @property
    def variances(self) -> Floats:
        return np.asarray((self.coordinates**2).sum(axis=0))

    @property
    def percent(self) -> Floats:
        return 100 * self.variances / self.analysis.fit.total_variance

    def tables(self) -> Tables:
        analysis, names, data = self.analysis, self.components, self.analysis.dataset
        return {
            "coordinates": lambda: Table.of_matrix(analysis.variables, names, self.coordinates),
            "correlations": lambda: Table.of_matrix(analysis.variables, names, self.correlations),
            "variance": self._variance,
            "scores": lambda: data.table_of(names, self._scores),
            "rotation": lambda: Table.of_matrix(
                analysis.components[: self.count], names, self.matrix
            ),
        }

    def _variance(self) -> Table:
        percent = self.percent
        columns = {"variance": self.variances, "percent": percent, "cumulative": percent.cumsum()}
        return Table.of_columns(self.components, columns)

    def _scores(self, rows: Integers, columns: Integers) -> Floats:
        """Turning the scores as they are would leave them correlated."""
        fit = self.analysis.fit
        unit = fit.scores[rows, : self.count] / np.sqrt(fit.eigenvalues[: self.count])
        return np.asarray(unit @ self.matrix[:, columns])
