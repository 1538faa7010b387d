"""A block of rows behind one set of operations, and the dense kind of block.

Operations never change a block: they give a new one. Values are float64.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Integers, Mask, Order, is_everything, order_of
from reportgen.errors import ReportError
from reportgen.numerics.moments import Floor, Moments, ratio

MOST_DENSE_CELLS = 500_000_000
_CELLS_PER_PIECE = 1_000_000


def require_room(rows: int, columns: int) -> None:
    if rows * columns > MOST_DENSE_CELLS:
        raise ReportError(
            f"this needs a dense table of {rows:,} × {columns:,} values, over the limit of "
            f"{MOST_DENSE_CELLS:,}. Keep fewer variables first, with `variable_features`."
        )


@dataclass(frozen=True, eq=False)
class Gaps:
    """The row and the column of each missing value, and its place among the stored ones."""

    rows: Integers
    columns: Integers
    places: Integers


class Block(ABC):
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
    def rows(self, kept: Integers | Mask | slice) -> "Block": ...

    @abstractmethod
    def columns(self, kept: Integers) -> "Block": ...

    @abstractmethod
    def scale_rows(self, factors: Floats) -> "Block": ...

    @abstractmethod
    def standardize(self, center: Floats, scale: Floats) -> "Block":
        """(values − center) / scale, column by column."""

    @abstractmethod
    def elementwise(self, function: Callable[[Floats], Floats]) -> "Block":
        """A sparse block stays sparse if `function` takes 0 to 0."""

    @abstractmethod
    def times(self, right: Floats) -> Floats: ...

    @abstractmethod
    def transposed_times(self, right: Floats) -> Floats: ...

    @abstractmethod
    def row_squares(self) -> Floats: ...

    @abstractmethod
    def moments(self, weights: Floats | None = None) -> Moments: ...

    @abstractmethod
    def row_sums(self) -> Floats: ...

    @abstractmethod
    def floor(self) -> Floor: ...

    @abstractmethod
    def gaps(self) -> Gaps: ...

    @abstractmethod
    def filled(self, gaps: Gaps, values: Floats) -> "Block":
        """With a value in each of its own `gaps`."""

    def pieces(self) -> Iterator[tuple[slice, Floats]]:
        """The values as dense runs of rows, each small enough to make freely."""
        step = max(1, _CELLS_PER_PIECE // max(1, self.shape[1]))
        for start in range(0, self.shape[0], step):
            span = slice(start, start + step)
            yield span, (self if step >= self.shape[0] else self.rows(span)).dense()


@dataclass(frozen=True, eq=False)
class DenseBlock(Block):
    values: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    @property
    def bytes(self) -> int:
        return self.values.nbytes

    def dense(self) -> Floats:
        return self.values

    def rows(self, kept: Integers | Mask | slice) -> Block:
        return DenseBlock(self.values[kept])

    def columns(self, kept: Integers) -> Block:
        if is_everything(kept, self.shape[1]):
            return self
        return DenseBlock(self.values[:, kept])

    def scale_rows(self, factors: Floats) -> Block:
        return DenseBlock(self.values * factors[:, None])

    def standardize(self, center: Floats, scale: Floats) -> Block:
        values = self.values - center
        values /= scale
        return DenseBlock(values)

    def elementwise(self, function: Callable[[Floats], Floats]) -> Block:
        return DenseBlock(function(self.values))

    def times(self, right: Floats) -> Floats:
        return self.values @ right

    def transposed_times(self, right: Floats) -> Floats:
        return self.values.T @ right

    def row_squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.values, self.values))

    def row_sums(self) -> Floats:
        return self.values @ np.ones(self.shape[1])

    def floor(self) -> Floor:
        return Floor.of(self.values)

    def gaps(self) -> Gaps:
        # Cells are found and set several times quicker by their place in memory than by a mask.
        places = np.flatnonzero(np.isnan(self.values).ravel(self._order))
        if self._order == "C":
            rows = places // self.shape[1]
            return Gaps(rows, places - rows * self.shape[1], places)
        columns = places // self.shape[0]
        return Gaps(places - columns * self.shape[0], columns, places)

    def filled(self, gaps: Gaps, values: Floats) -> Block:
        cells = self.values.flatten(self._order)
        cells[gaps.places] = values
        return DenseBlock(cells.reshape(self.shape, order=self._order))

    def moments(self, weights: Floats | None = None) -> Moments:
        (height, width), even = self.shape, weights is None
        weights = np.ones(height) if weights is None else weights
        minimum, maximum = np.fmin.reduce(self.values, axis=0), np.fmax.reduce(self.values, axis=0)
        pivot = np.fmax(minimum, np.fmin(maximum, 0))
        deviations = np.subtract(self.values, pivot, order=self._order)
        cells, excess = deviations.ravel(self._order), weights @ deviations
        weight, missing = np.full(width, float(weights.sum())), np.zeros(width, int)
        if (gaps := self.gaps() if np.isnan(excess).any() else None) is not None:
            cells[gaps.places] = 0
            missing, excess = np.bincount(gaps.columns, minlength=width), weights @ deviations
            weight = weight - missing if even else weights @ ~np.isnan(self.values)
        deviations -= ratio(excess, weight, 0)
        if gaps is not None:
            cells[gaps.places] = 0
        squares = weights @ np.square(deviations, out=deviations)
        return Moments(weight, pivot, excess, squares, minimum, maximum, missing)

    @property
    def _order(self) -> Order:
        return order_of(self.values)
