"""A block of rows behind one set of operations, and the dense kind of block.

Operations never change a block: they give a new one. Values are float64.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Integers, Mask
from reportgen.errors import ReportError
from reportgen.numerics.moments import Moments, ratio

MOST_DENSE_CELLS = 500_000_000
_CELLS_PER_PIECE = 1_000_000


def require_room(rows: int, columns: int) -> None:
    if rows * columns > MOST_DENSE_CELLS:
        raise ReportError(
            f"this needs a dense table of {rows:,} × {columns:,} values, over the limit of "
            f"{MOST_DENSE_CELLS:,}. Keep fewer variables first, with `variable_features`."
        )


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
        if np.array_equal(kept, np.arange(self.shape[1])):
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

    def moments(self, weights: Floats | None = None) -> Moments:
        weights = np.ones(len(self.values)) if weights is None else weights
        minimum, maximum = np.fmin.reduce(self.values, axis=0), np.fmax.reduce(self.values, axis=0)
        pivot = np.nan_to_num(np.clip(0, minimum, maximum))
        deviations = self.values - pivot
        weight, missing = np.full(len(pivot), float(weights.sum())), np.zeros(len(pivot), int)
        excess = weights @ deviations
        gaps = np.isnan(deviations) if np.isnan(excess).any() else None
        if gaps is not None:
            deviations[gaps] = 0
            weight, missing, excess = weights @ ~gaps, gaps.sum(axis=0), weights @ deviations
        deviations -= ratio(excess, weight, 0)
        if gaps is not None:
            deviations[gaps] = 0
        squares = weights @ np.square(deviations, out=deviations)
        return Moments(weight, pivot, excess, squares, minimum, maximum, missing)
