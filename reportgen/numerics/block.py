"""A block of rows, dense or sparse, behind one set of operations.

Operations never change a block: they give a new one. Values are float64.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Integers, Mask
from reportgen.errors import ReportError
from reportgen.numerics.moments import Moments, ratio

MOST_DENSE_CELLS = 500_000_000
_CELLS_PER_PIECE = 1_000_000
_DENSE_SHARE = 0.05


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

    @abstractmethod
    def gram(self) -> Floats:
        """Blockᵀ × block."""

    @abstractmethod
    def joined(self, others: Sequence["Block"]) -> "Block":
        """This block with others below it."""

    def pieces(self) -> Iterator[tuple[slice, Floats]]:
        """The values as dense runs of rows, each small enough to make freely."""
        step = max(1, _CELLS_PER_PIECE // max(1, self.shape[1]))
        for start in range(0, self.shape[0], step):
            span = slice(start, start + step)
            yield span, self.rows(span).dense()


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

    def row_sums(self) -> Floats:
        return self.values @ np.ones(self.shape[1])

    def gram(self) -> Floats:
        return self.values.T @ self.values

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

    def joined(self, others: Sequence[Block]) -> Block:
        return DenseBlock(np.concatenate([block.dense() for block in (self, *others)]))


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

    def row_sums(self) -> Floats:
        starts, sums = self.stored.indptr[:-1], np.zeros(self.shape[0])
        filled = starts < self.stored.indptr[1:]
        sums[filled] = np.add.reduceat(self.stored.data, starts[filled])
        return sums if self.shift is None else sums - self.shift.sum()

    def gram(self) -> Floats:
        """Well-filled columns go through BLAS, and the others through sparse products."""
        height, width = self.shape
        filled = np.bincount(self.stored.indices, minlength=width) > _DENSE_SHARE * height
        order, count = np.argsort(~filled, kind="stable"), int(filled.sum())
        thin = self.columns(order[count:])
        assert isinstance(thin, SparseBlock)
        product = np.zeros((width, width))
        for span, piece in self.columns(order[:count]).pieces():
            product[:count, :count] += piece.T @ piece
            product[count:, :count] += thin.rows(span).transposed_times(piece)
        product[:count, count:] = product[count:, :count].T
        product[count:, count:] = (thin.stored.T.tocsr() @ thin.stored).toarray()
        if thin.shift is not None:
            sides = np.array([thin.shift, thin.stored.sum(axis=0) - height / 2 * thin.shift])
            product[count:, count:] -= sides.T @ sides[::-1]
        back = np.argsort(order)
        return product.take(back, axis=0).take(back, axis=1)

    def moments(self, weights: Floats | None = None) -> Moments:
        height, width = self.shape
        columns, data = self.stored.indices.astype(np.intp), self.stored.data
        if np.isnan(data.sum()):
            return DenseBlock(self.dense()).moments(weights)
        weights = np.ones(height) if weights is None else weights
        weight = np.full(width, float(weights.sum()))
        has_zero = np.bincount(columns, minlength=width) < height
        minimum, maximum = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
        np.minimum.at(minimum, columns, data)
        np.maximum.at(maximum, columns, data)
        pivot = np.clip(0, minimum, maximum)
        deviations = data - pivot[columns] if pivot.any() else data
        excess = weights @ self._with(deviations)
        squares = np.maximum(weights @ self._with(deviations**2) - ratio(excess**2, weight, 0), 0)
        shift = 0.0 if self.shift is None else self.shift
        missing = np.zeros(width, int)
        return Moments(
            weight, pivot - shift, excess, squares, minimum - shift, maximum - shift, missing
        )

    def joined(self, others: Sequence[Block]) -> Block:
        from scipy.sparse import vstack

        blocks = [block for block in (self, *others) if isinstance(block, SparseBlock)]
        if len(blocks) <= len(others):
            return DenseBlock(self.dense()).joined(others)
        if self.shift is None:
            return SparseBlock(vstack([block.stored for block in blocks], format="csr"))
        # Shifts differ only where a block has no zeros, and so took its shift into its values.
        shifts = np.array([block.shift for block in blocks])
        shift = shifts[np.abs(shifts).argmax(axis=0), np.arange(self.shape[1])]
        moved = [
            block._with(block.stored.data + (shift - own)[block.stored.indices])
            for block, own in zip(blocks, shifts, strict=True)
        ]
        return SparseBlock(vstack(moved, format="csr"), shift)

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
