"""How an analysis places a table's rows in space. That is all in which two analyses differ."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from reportgen._support.arrays import Floats, Selection
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments, ratio

Divisor = Literal["n-1", "n"]


@dataclass(frozen=True, eq=False)
class Geometry(ABC):
    """Turns a table X into the matrix that is decomposed: Z = (X − center) / scale · √weights.

    It is plain data, with a value for each column and none for any row.
    """

    center: Floats
    scale: Floats
    column_weights: Floats
    variances: Floats
    """Of the columns of Z. Their sum is the total variance, or inertia."""
    total_mass: float
    """The sum of the rows' masses: 1, or n / (n − 1) for variances with divisor n − 1."""
    scaled: bool
    """Whether the columns' own units play no part."""

    @property
    def units(self) -> Floats:
        """What one unit of Z is worth in each column of X."""
        return self.scale / np.sqrt(self.column_weights)

    @property
    def spreads(self) -> Floats:
        """The standard deviations of the columns of X."""
        return self.units * np.sqrt(self.variances)

    def encode(self, matrix: BlockMatrix) -> BlockMatrix:
        """Z for any rows, fitted or new."""
        return matrix.standardize(self.center, self.units)

    def decode(self, z: Floats, columns: Selection = slice(None)) -> Floats:
        """The values of X that some columns of Z stand for."""
        return z * self.units[columns] + self.center[columns]

    @abstractmethod
    def refit(self, means: Floats, variances: Floats) -> Floats:
        """Fit again to other rows, such as a resample, in which Z has these means and variances.

        Gives the factor by which to multiply each column of Z after centring it again, or 0 for
        one that those rows cannot measure. Each row of the arguments is another set of rows.
        """


class Standardization(Geometry):
    """The geometry of a PCA: columns are centred, perhaps scaled, and all weigh the same."""

    @classmethod
    def of(cls, moments: Moments, rows: int, scaled: bool = True, divisor: Divisor = "n-1") -> Self:
        """`moments` are measured with the rows' weights, if any. No column may be constant."""
        total_mass = rows / (rows - 1) if divisor == "n-1" else 1.0
        variances = total_mass * moments.squares / moments.weight
        ones = np.ones(len(variances))
        scale = np.sqrt(variances) if scaled else ones
        return cls(moments.mean, scale, ones, variances / scale**2, total_mass, scaled)

    def refit(self, means: Floats, variances: Floats) -> Floats:
        ones = np.ones(variances.shape)
        if not self.scaled:
            return ones
        return ratio(ones, np.sqrt(np.where(variances > 1e-10, variances, 0)), 0)
