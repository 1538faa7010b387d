"""How an analysis places a table's rows in space. That is all in which two analyses differ."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask, Selection
from reportgen.matrix.block import RowBlock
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
    """Of the columns of Z. Their sum is the total variance, or inertia.

    One is zero only in a table of counts, where a column has the same share of every row.
    """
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

    @property
    def sources(self) -> Integers | None:
        """For each column, the number of the question that it is part of, if any has several."""
        return None

    @property
    def null_spectrum(self) -> Floats:
        """The eigenvalues, other than zeros, of a population in which no two sources are linked."""
        return self.variances

    @property
    def dimensions(self) -> int:
        """The most axes that any number of rows could give."""
        return len(self.null_spectrum)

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


@dataclass(frozen=True, eq=False)
class Mixture(Geometry):
    """Numbers are standardised. A level's indicator is divided by its share, and weighs as much.

    `origins` numbers the column of the data that each of these came from.
    """

    is_level: Mask
    origins: Integers

    @classmethod
    def of(
        cls, means: Floats, spreads: Floats, is_level: Mask, origins: Integers, weights: Floats
    ) -> Self:
        """`spreads` have divisor n, and matter only for numbers. `weights` multiply the usual."""
        scale, shares = np.where(is_level, means, spreads), np.where(is_level, means, 0)
        column_weights = weights * np.where(is_level, means, 1)
        return cls(means, scale, column_weights, weights * (1 - shares), 1, True, is_level, origins)

    @property
    def sources(self) -> Integers:
        return self.origins

    @cached_property
    def null_spectrum(self) -> Floats:
        """A question has an even variance, in one dimension fewer than its levels.

        Levels that were left out give that dimension back, in proportion to their share.
        """
        shares = np.where(self.is_level, self.center, 0)
        spectrum = self.column_weights / np.where(self.is_level, self.center, 1)
        _, firsts, places = np.unique(self.origins, return_index=True, return_inverse=True)
        spectrum[firsts] *= 1 - np.bincount(places, shares)
        return np.asarray(spectrum[spectrum > 1e-9 * spectrum.max()])

    def refit(self, means: Floats, variances: Floats) -> Floats:
        shares = self.center + means * self.units
        old, new = (
            np.where(self.is_level, self.center, self.variances),
            np.where(self.is_level, shares, variances),
        )
        return np.sqrt(ratio(old, np.where(new > 1e-10 * old, new, 0), 0))


class Profiles(Mixture):
    """The geometry of a CA. A row's counts become shares of its total, as if of one question."""

    @classmethod
    def of_counts(cls, counts: BlockMatrix, row_totals: Floats) -> Self:
        moments = counts.apply(_profiles).moments(row_totals)
        shares, width = moments.mean, counts.width
        variances = np.where(moments.constant, 0, moments.squares / moments.weight / shares)
        return cls(
            shares, shares, shares, variances, 1, True, np.ones(width, bool), np.zeros(width, int)
        )

    def encode(self, matrix: BlockMatrix) -> BlockMatrix:
        return super().encode(matrix.apply(_profiles))


def _profiles(block: RowBlock) -> RowBlock:
    return block.scale_rows(1 / block.row_sums())
