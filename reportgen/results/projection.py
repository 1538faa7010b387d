"""Rows that took no part in a PCA, placed on its axes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.arrays import Floats
from reportgen.dataset import Dataset
from reportgen.numerics.matrix import BlockMatrix
from reportgen.numerics.moments import ratio
from reportgen.numerics.pca import project
from reportgen.results.pca import Pca
from reportgen.results.replay import FILL_OR_DROP
from reportgen.table import Table


@dataclass(frozen=True, eq=False)
class Projection:
    """`dataset` has the PCA's variables, preprocessed, and `z` has them as the PCA scales them.

    `row_squares` are the rows' squared lengths in `z`. `given` has the rows as they came.
    """

    pca: Pca
    dataset: Dataset
    z: BlockMatrix
    scores: Floats
    row_squares: Floats
    given: Dataset

    @classmethod
    def of(cls, pca: Pca, dataset: Dataset, given: Dataset) -> "Projection":
        z = dataset.matrix.standardize(pca.fit.data.center, pca.fit.data.scale)
        projected = z.stack(partial(project, loadings=pca.fit.loadings))
        if np.isnan(projected[:, -1].sum()):
            dataset.require_complete(FILL_OR_DROP)
        return cls(pca, dataset, z, projected[:, :-1], projected[:, -1], given)

    def tables(self) -> dict[str, Callable[[], Table]]:
        data = self.dataset
        return {
            "scores": lambda: self._by_component(self.scores),
            "cos2": lambda: self._by_component(ratio(self.scores**2, self.row_squares[:, None], 0)),
            "values": data.tables()["values"],
            "standardized": lambda: Table.of_cells(
                data.individuals, data.variables, self.z.cells, data.index_name
            ),
            "annotations": data.tables()["annotations"],
        }

    def _by_component(self, values: Floats) -> Table:
        data = self.dataset
        return Table.of_matrix(data.individuals, self.pca.components, values, data.index_name)
