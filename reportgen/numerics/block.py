"""A block of rows, dense or sparse, behind one set of operations.

Operations never change a block: they give a new one. Values are float64.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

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

    def row_sums(self) -> Floats:
        return self.times(np.ones(self.shape[1]))

    def pieces(self) -> Iterator[tuple[slice, Floats]]:
        """The values as dense runs of rows, each small enough to make freely."""
        step = max(1, _CELLS_PER_PIECE // max(1, self.shape[1]))
        for start in range(0, self.shape[0], step):
            span = slice(start, start + step)
            yield span, self.rows(span).dense()

    def gram(self) -> Floats:
        """Blockᵀ × block."""
        product = np.zeros((self.shape[1], self.shape[1]))
        for _, piece in self.pieces():
            product += piece.T @ piece
        return product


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

    def moments(self, weights: Floats | None = None) -> Moments:
        weights = np.ones(len(self.values)) if weights is None else weights
        gaps = np.isnan(self.values)
        complete = not gaps.any()
        filled = self.values if complete else np.where(gaps, 0, self.values)
        weight = np.full(self.shape[1], weights.sum()) if complete else weights @ ~gaps
        total = weights @ filled
        deviations = filled - ratio(total, weight, 0)
        if not complete:
            deviations[gaps] = 0
        return Moments(
            weight,
            total,
            weights @ np.square(deviations, out=deviations),
            np.fmin.reduce(self.values, axis=0),
            np.fmax.reduce(self.values, axis=0),
            np.zeros(self.shape[1], int) if complete else gaps.sum(axis=0),
        )


@dataclass(frozen=True, eq=False)
class SparseBlock(Block):
    """A CSR array with no repeated entries, minus `shift` in every row.

    The shift is how centring leaves it sparse.
    """

    stored: Any
    shift: Floats | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.stored.shape[0], self.stored.shape[1]

    @property
    def bytes(self) -> int:
        return int(self.stored.data.nbytes + self.stored.indices.nbytes)

    def dense(self) -> Floats:
        require_room(*self.shape)
        values: Floats = self.stored.toarray()
        if self.shift is not None:
            values -= self.shift
        return values

    def rows(self, kept: Integers | Mask | slice) -> Block:
        return SparseBlock(self.stored[kept], self.shift)

    def columns(self, kept: Integers) -> Block:
        return SparseBlock(self.stored[:, kept], None if self.shift is None else self.shift[kept])

    def scale_rows(self, factors: Floats) -> Block:
        if self.shift is not None:
            return DenseBlock(self.dense()).scale_rows(factors)
        return SparseBlock(self._with(self.stored.data * self._per_entry(factors)))

    def standardize(self, center: Floats, scale: Floats) -> Block:
        columns = self.stored.indices
        shift = center if self.shift is None else self.shift + center
        # Only a column with no zeros can lie far from zero, where a shift would cancel digits.
        full = np.bincount(columns, minlength=self.shape[1]) == self.shape[0]
        data = self.stored.data - (shift * full)[columns] if full.any() else self.stored.data
        return SparseBlock(self._with(data / scale[columns]), np.where(full, 0, shift / scale))

    def elementwise(self, function: Callable[[Floats], Floats]) -> Block:
        if self.shift is not None or function(np.zeros(1))[0] != 0:
            return DenseBlock(function(self.dense()))
        return SparseBlock(self._with(function(self.stored.data)))

    def times(self, right: Floats) -> Floats:
        product: Floats = self.stored @ right
        return product if self.shift is None else product - self.shift @ right

    def transposed_times(self, right: Floats) -> Floats:
        product: Floats = self.stored.T @ right
        if self.shift is not None:
            product -= np.multiply.outer(self.shift, right.sum(axis=0))
        return product

    def row_squares(self) -> Floats:
        shift = np.zeros(self.shape[1]) if self.shift is None else self.shift
        data = self.stored.data
        terms = SparseBlock(self._with(data * (data - 2 * shift[self.stored.indices])))
        return np.maximum(terms.row_sums() + float(shift @ shift), 0)

    def moments(self, weights: Floats | None = None) -> Moments:
        height, width = self.shape
        columns, data = self.stored.indices.astype(np.intp), self.stored.data
        if np.isnan(data).any():
            return DenseBlock(self.dense()).moments(weights)
        entry_weights = None if weights is None else self._per_entry(weights)

        def column_sums(terms: Floats) -> Floats:
            weighted = terms if entry_weights is None else terms * entry_weights
            return np.bincount(columns, weighted, width).astype(float)

        counts = np.bincount(columns, minlength=width)
        weight = np.full(width, float(height if weights is None else weights.sum()))
        stored_weight = counts if weights is None else np.bincount(columns, entry_weights, width)
        total = column_sums(data)
        mean = ratio(total, weight, 0)
        has_zero = counts < height
        squares = column_sums(np.square(data - mean[columns]))
        squares += has_zero * (weight - stored_weight) * mean**2
        minimum, maximum = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
        np.minimum.at(minimum, columns, data)
        np.maximum.at(maximum, columns, data)
        shift = 0.0 if self.shift is None else self.shift
        missing = np.zeros(width, int)
        return Moments(
            weight, total - weight * shift, squares, minimum - shift, maximum - shift, missing
        )

    def _with(self, data: Floats) -> Any:
        return type(self.stored)((data, self.stored.indices, self.stored.indptr), self.shape)

    def _per_entry(self, per_row: Floats) -> Floats:
        return np.repeat(per_row, np.diff(self.stored.indptr))


def as_block(values: Any) -> Block:
    """A numpy array or a scipy sparse matrix of any numeric type, which is left unchanged."""
    if isinstance(values, np.ndarray):
        return DenseBlock(np.asarray(values, dtype=float))
    from scipy.sparse import csr_array

    stored = csr_array(values, dtype=float)
    if not stored.has_canonical_format:
        stored = stored.copy()
        stored.sum_duplicates()
    return SparseBlock(stored)
