"""The first components of a PCA, turned within their span."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Integers, Labels, as_labels
from reportgen.results.pca import Pca
from reportgen.table import Table


@dataclass(frozen=True, eq=False)
class Rotation:
    """`matrix` has a row for each component and a column for each rotated one."""

    pca: Pca
    matrix: Floats

    @property
    def count(self) -> int:
        return len(self.matrix)

    @property
    def components(self) -> Labels:
        return as_labels([f"RC{number}" for number in range(1, self.count + 1)])

    @cached_property
    def coordinates(self) -> Floats:
        return self.pca.fit.coordinates[:, : self.count] @ self.matrix

    @property
    def correlations(self) -> Floats:
        return self.pca.fit.correlations[:, : self.count] @ self.matrix

    @property
    def variances(self) -> Floats:
        return np.asarray((self.coordinates**2).sum(axis=0))

    @property
    def percent(self) -> Floats:
        return 100 * self.variances / self.pca.fit.total_variance

    def tables(self) -> dict[str, Callable[[], Table]]:
        pca, names, data = self.pca, self.components, self.pca.dataset
        return {
            "coordinates": lambda: Table.of_matrix(pca.variables, names, self.coordinates),
            "correlations": lambda: Table.of_matrix(pca.variables, names, self.correlations),
            "variance": self._variance,
            "scores": lambda: Table.of_cells(
                data.individuals, names, self._scores, data.index_name
            ),
            "rotation": lambda: Table.of_matrix(pca.components[: self.count], names, self.matrix),
        }

    def _variance(self) -> Table:
        percent = self.percent
        columns = {"variance": self.variances, "percent": percent, "cumulative": percent.cumsum()}
        return Table.of_columns(self.components, columns)

    def _scores(self, rows: Integers, columns: Integers) -> Floats:
        """Turning the scores as they are would leave them correlated."""
        fit = self.pca.fit
        unit = fit.scores[rows, : self.count] / np.sqrt(fit.eigenvalues[: self.count])
        return np.asarray(unit @ self.matrix[:, columns])
