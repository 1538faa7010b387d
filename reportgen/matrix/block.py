"""A block of rows behind one set of operations, and the dense kind of block.

Operations never change a block: they give a new one. Values are float64.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask, is_everything
from reportgen.errors import ReportError
from reportgen.matrix.moments import Moments, ratio

MOST_DENSE_CELLS = 500_000_000
_CELLS_PER_PIECE = 1_000_000


def require_room(
    rows: int, columns: int, remedy: str = "Keep fewer variables first, with `variable_features`."
) -> None:
    if rows * columns > MOST_DENSE_CELLS:
        raise ReportError(
            f"this needs a dense table of {rows:,} × {columns:,} values, over the limit of "
            f"{MOST_DENSE_CELLS:,}. {remedy}"
        )


@dataclass(frozen=True, eq=False)
class Gaps:
    """The row and the column of each missing value, in the order in which they are stored."""

    rows: Integers
    columns: Integers


class RowBlock(ABC):
    """Some rows of a dataset, dense or sparse. A function given to `Dataset.apply` gets these.

    What a kind of block has no quicker way to do is done on its dense values.
    """

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def bytes(self) -> int: ...

    @abstractmethod
    def dense(self) -> Floats:
        """The values, which the caller must not change."""

    @abstractmethod
    def rows(self, kept: Integers | Mask | slice) -> "RowBlock": ...

    @abstractmethod
    def columns(self, kept: Integers) -> "RowBlock": ...

    @abstractmethod
    def scale_rows(self, factors: Floats) -> "RowBlock":
        """Each row times its own factor."""

    def standardize(self, center: Floats, scale: Floats) -> "RowBlock":
        """(values − center) / scale, column by column."""
        return DenseBlock(self.dense()).standardize(center, scale)

    def elementwise(self, function: Callable[[Floats], Floats]) -> "RowBlock":
        """`function` of every value. A sparse block stays sparse if that takes 0 to 0."""
        return DenseBlock(self.dense()).elementwise(function)

    @abstractmethod
    def times(self, right: Floats) -> Floats: ...

    @abstractmethod
    def transposed_times(self, right: Floats) -> Floats: ...

    def row_squares(self) -> Floats:
        return DenseBlock(self.dense()).row_squares()

    def moments(self, weights: Floats | None = None) -> Moments:
        return DenseBlock(self.dense()).moments(weights)

    def row_sums(self) -> Floats:
        """The total of each row."""
        return DenseBlock(self.dense()).row_sums()

    def minimum(self) -> float:
        """The least value that is present."""
        return DenseBlock(self.dense()).minimum()

    def gaps(self) -> Gaps:
        return DenseBlock(self.dense()).gaps()

    def filled(self, gaps: Gaps, values: Floats) -> "RowBlock":
        """With a value in each of its own `gaps`."""
        return DenseBlock(self.dense()).filled(gaps, values)

    def pieces(self) -> Iterator[tuple[slice, Floats]]:
        """The values as dense runs of rows, each small enough to make freely."""
        step = max(1, _CELLS_PER_PIECE // max(1, self.shape[1]))
        for start in range(0, self.shape[0], step):
            span = slice(start, start + step)
            yield span, (self if step >= self.shape[0] else self.rows(span)).dense()


@dataclass(frozen=True, eq=False)
class DenseBlock(RowBlock):
    values: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    @property
    def bytes(self) -> int:
        return self.values.nbytes

    def dense(self) -> Floats:
        return self.values

    def rows(self, kept: Integers | Mask | slice) -> RowBlock:
        return DenseBlock(self.values[kept])

    def columns(self, kept: Integers) -> RowBlock:
        return self if is_everything(kept, self.shape[1]) else DenseBlock(self.values[:, kept])

    def scale_rows(self, factors: Floats) -> RowBlock:
        return DenseBlock(self.values * factors[:, None])

    def standardize(self, center: Floats, scale: Floats) -> RowBlock:
        values = self.values - center
        values /= scale
        return DenseBlock(values)

    def elementwise(self, function: Callable[[Floats], Floats]) -> RowBlock:
        return DenseBlock(function(self.values))

    def times(self, right: Floats) -> Floats:
        return self.values @ right

    def transposed_times(self, right: Floats) -> Floats:
        return self.values.T @ right

    def row_squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.values, self.values))

    def row_sums(self) -> Floats:
        return self.values @ np.ones(self.shape[1])

    def minimum(self) -> float:
        return float(np.fmin.reduce(self.values, axis=None, initial=np.inf))

    def gaps(self) -> Gaps:
        return Gaps(*np.nonzero(np.isnan(self.values)))

    def filled(self, gaps: Gaps, values: Floats) -> RowBlock:
        cells = self.values.copy(order="K")
        cells[gaps.rows, gaps.columns] = values
        return DenseBlock(cells)

    def moments(self, weights: Floats | None = None) -> Moments:
        height, width = self.shape
        weights = np.ones(height) if weights is None else weights
        minimum, maximum = np.fmin.reduce(self.values, axis=0), np.fmax.reduce(self.values, axis=0)
        pivot = np.fmax(minimum, np.fmin(maximum, 0))
        deviations = self.values - pivot
        excess, weight = weights @ deviations, np.full(width, float(weights.sum()))
        missing = np.zeros(width, int)
        gaps = np.isnan(deviations) if np.isnan(excess).any() else None
        if gaps is not None:
            deviations[gaps] = 0
            missing, excess, weight = gaps.sum(axis=0), weights @ deviations, weights @ ~gaps
        deviations -= ratio(excess, weight, 0)
        if gaps is not None:
            deviations[gaps] = 0
        squares = weights @ np.square(deviations, out=deviations)
        return Moments(weight, pivot, excess, squares, minimum, maximum, missing)
