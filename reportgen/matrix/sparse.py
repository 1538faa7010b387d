"""The sparse kind of block."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.block import DenseBlock, Gaps, RowBlock, require_room
from reportgen.matrix.moments import Moments, ratio


@dataclass(frozen=True, eq=False)
class SparseBlock(RowBlock):
    """`raw` × `factors`, row by row, minus `shift` in every row.

    `raw` is a CSR array of any real type with no repeated entries. The shift is how centring
    leaves it sparse. The factors wait, so that only the columns that get chosen are ever scaled.
    """

    raw: Any
    shift: Floats | None = None
    factors: Floats | None = None

    @property
    def stored(self) -> Any:
        """The values before the shift, as a CSR array of float64."""
        if self.factors is None:
            return self.raw if self.raw.dtype == float else self._with(self.raw.data.astype(float))
        data = np.repeat(self.factors, np.diff(self.raw.indptr))
        data *= self.raw.data
        return self._with(data)

    @property
    def shape(self) -> tuple[int, int]:
        return self.raw.shape[0], self.raw.shape[1]

    @property
    def bytes(self) -> int:
        return int(self.raw.data.nbytes + self.raw.indices.nbytes)

    def dense(self) -> Floats:
        require_room(*self.shape)
        values: Floats = self.stored.toarray()
        if self.shift is not None:
            values -= self.shift
        return values

    def rows(self, kept: Integers | Mask | slice) -> RowBlock:
        factors = None if self.factors is None else self.factors[kept]
        return SparseBlock(self.raw[kept], self.shift, factors)

    def columns(self, kept: Integers) -> "SparseBlock":
        shift = None if self.shift is None else self.shift[kept]
        places = np.full(self.shape[1], -1, self.raw.indices.dtype)
        places[kept] = np.arange(len(kept))
        if np.count_nonzero(places >= 0) < len(kept):
            return SparseBlock(self.raw[:, kept], shift, self.factors)
        # SciPy's indexing, needed only to repeat a column, adds 5% to a PCA of 100,000 cells.
        moved = places.take(self.raw.indices)
        entries = np.flatnonzero(moved >= 0)
        starts = np.searchsorted(entries, self.raw.indptr).astype(places.dtype)
        arrays = (self.raw.data.take(entries), moved.take(entries), starts)
        return SparseBlock(type(self.raw)(arrays, (self.shape[0], len(kept))), shift, self.factors)

    def scale_rows(self, factors: Floats) -> RowBlock:
        if self.shift is not None:
            return WeightedBlock(self, factors)
        return SparseBlock(self.raw if self.factors is None else self.stored, None, factors)

    def standardize(self, center: Floats, scale: Floats) -> RowBlock:
        columns, data = self.raw.indices.astype(np.intp), self.stored.data
        shift = center if self.shift is None else self.shift + center
        # Only a column with no zeros can lie far from zero, where a shift would cancel digits.
        full = np.bincount(columns, minlength=self.shape[1]) == self.shape[0]
        if full.any():
            data = data - (shift * full).take(columns)
        scaled = scale.take(columns)
        np.divide(data, scaled, out=scaled)
        return SparseBlock(self._with(scaled), np.where(full, 0, shift / scale))

    def elementwise(self, function: Callable[[Floats], Floats]) -> RowBlock:
        if self.shift is not None or function(np.zeros(1))[0] != 0:
            return DenseBlock(function(self.dense()))
        return SparseBlock(self._with(function(self.stored.data)))

    def clipped(self, low: float, high: float) -> "SparseBlock | None":
        """With no value outside the limits, or None if a value that is not stored lies outside."""
        shift = np.zeros(self.shape[1]) if self.shift is None else self.shift
        if ((-shift < low) | (-shift > high)).any():
            return None
        shifts = shift.take(self.raw.indices)
        data = np.clip(self.stored.data, low + shifts, high + shifts)
        return SparseBlock(self._with(data), self.shift)

    def times(self, right: Floats) -> Floats:
        product: Floats = self.stored @ right
        return product if self.shift is None else product - self.shift @ right

    def transposed_times(self, right: Floats) -> Floats:
        product: Floats = self.stored.T @ right
        if self.shift is not None:
            product -= np.multiply.outer(self.shift, right.sum(axis=0))
        return product

    def row_sums(self) -> Floats:
        sums = self._by_row(self.raw.data) * (1 if self.factors is None else self.factors)
        return sums if self.shift is None else sums - self.shift.sum()

    def row_squares(self) -> Floats:
        stored = self.stored
        squares = self._by_row(stored.data**2)
        if self.shift is None:
            return squares
        shifted = squares - 2 * (stored @ self.shift) + self.shift @ self.shift
        return np.asarray(np.maximum(shifted, 0))

    def minimum(self) -> float:
        if self.shift is not None:
            return DenseBlock(self.moments().minimum).minimum()
        has_zero = self.raw.nnz < self.shape[0] * self.shape[1]
        return float(np.fmin.reduce(self.stored.data, initial=0 if has_zero else np.inf))

    def gaps(self) -> Gaps:
        places = np.flatnonzero(np.isnan(self.raw.data))
        rows = np.searchsorted(self.raw.indptr, places, "right") - 1
        return Gaps(rows, self.raw.indices[places])

    def filled(self, gaps: Gaps, values: Floats) -> RowBlock:
        data = self.stored.data.copy()
        shift = 0 if self.shift is None else self.shift[gaps.columns]
        data[np.isnan(self.raw.data)] = values + shift
        return SparseBlock(self._with(data), self.shift)

    def moments(self, weights: Floats | None = None) -> Moments:
        height, width = self.shape
        columns, data = self.raw.indices.astype(np.intp), self.stored.data
        if np.isnan(data.sum()):
            return DenseBlock(self.dense()).moments(weights)
        weights = np.ones(height) if weights is None else weights
        weight = np.full(width, float(weights.sum()))
        has_zero = np.bincount(columns, minlength=width) < height
        minimum, maximum = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
        # These hold the interpreter's lock, so they get no entry that cannot matter.
        lower = np.flatnonzero((data < 0) | ~has_zero.take(columns))
        np.minimum.at(minimum, columns[lower], data[lower])
        np.maximum.at(maximum, columns, data)
        # Zero serves as the pivot unless it is further from the values than they spread.
        nearest = np.clip(0, minimum, maximum)
        pivot = np.where(np.abs(nearest) > maximum - minimum, nearest, 0)
        deviations = data - pivot.take(columns) if pivot.any() else data
        excess = weights @ self._with(deviations)
        squares = np.maximum(weights @ self._with(deviations**2) - ratio(excess**2, weight, 0), 0)
        shift = 0.0 if self.shift is None else self.shift
        missing = np.zeros(width, int)
        return Moments(
            weight, pivot - shift, excess, squares, minimum - shift, maximum - shift, missing
        )

    def _with(self, data: Floats) -> Any:
        return type(self.raw)((data, self.raw.indices, self.raw.indptr), self.shape)

    def _by_row(self, entries: Floats) -> Floats:
        starts, sums = self.raw.indptr[:-1], np.zeros(self.shape[0])
        filled = starts < self.raw.indptr[1:]
        sums[filled] = np.add.reduceat(entries.astype(float, copy=False), starts[filled])
        return sums


@dataclass(frozen=True, eq=False)
class WeightedBlock(RowBlock):
    """A centred sparse block with each row times its factor. Products keep it sparse."""

    inner: RowBlock
    factors: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return self.inner.shape

    @property
    def bytes(self) -> int:
        return self.inner.bytes

    def dense(self) -> Floats:
        return self.inner.dense() * self.factors[:, None]

    def rows(self, kept: Integers | Mask | slice) -> RowBlock:
        return WeightedBlock(self.inner.rows(kept), self.factors[kept])

    def columns(self, kept: Integers) -> RowBlock:
        return WeightedBlock(self.inner.columns(kept), self.factors)

    def scale_rows(self, factors: Floats) -> RowBlock:
        return WeightedBlock(self.inner, self.factors * factors)

    def times(self, right: Floats) -> Floats:
        return (self.inner.times(right).T * self.factors).T

    def transposed_times(self, right: Floats) -> Floats:
        return self.inner.transposed_times((right.T * self.factors).T)


def unweighted(block: RowBlock) -> tuple[RowBlock, Floats | None]:
    """The block before its rows were weighted, and their factors if they were."""
    return (block.inner, block.factors) if isinstance(block, WeightedBlock) else (block, None)


def as_block(values: object) -> RowBlock:
    """A numpy array or a scipy sparse matrix of any numeric type, which is left unchanged."""
    if isinstance(values, np.ndarray):
        return DenseBlock(np.asarray(values, dtype=float))
    from scipy.sparse import csr_array

    stored = csr_array(values)
    if not stored.has_canonical_format:
        stored = stored.astype(float)
        stored.sum_duplicates()
    return SparseBlock(stored)
