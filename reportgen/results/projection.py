"""Rows that took no part in a fit, placed on its axes."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from reportgen._support.arrays import Floats, cells
from reportgen.dataset import Dataset, Note
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import ratio
from reportgen.numerics.fit import project
from reportgen.preprocessing.replay import FILL_OR_DROP, replay
from reportgen.results.model import Model
from reportgen.table import Result, Table, Tables


@dataclass(frozen=True, eq=False)
class Projection(Result):
    """The rows as `given`, as the model treats them (`dataset`), and as it encodes them (`z`)."""

    model: Model
    given: Dataset
    dataset: Dataset
    z: BlockMatrix
    scores: Floats
    row_squares: Floats

    @classmethod
    def of(cls, model: Model, given: Dataset, note: Note) -> Self:
        dataset = replay(given, model.treatments, model.variables, note)
        z = model.decomposition.geometry.encode(dataset.matrix)
        scores, row_squares = project(z, model.decomposition.loadings)
        if np.isnan(row_squares).any():
            dataset.require_complete(FILL_OR_DROP)
        return cls(model, given, dataset, z, scores, row_squares)

    def rows_behind(self, table: str) -> Dataset:
        return self.dataset

    def tables(self) -> Tables:
        data = self.dataset
        return {
            "scores": lambda: self._by_axis(self.scores),
            "cos2": lambda: self._by_axis(ratio(self.scores**2, self.row_squares[:, None], 0)),
            "values": data.tables()["values"],
            "standardized": lambda: data.table_of(data.variables, self.z.cells),
            "annotations": data.tables()["annotations"],
        }

    def _by_axis(self, values: Floats) -> Table:
        return self.dataset.table_of(self.model.axis_names, partial(cells, values))
