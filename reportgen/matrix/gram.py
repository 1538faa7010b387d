"""The product of a matrix with itself, the costliest part of a large PCA."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from operator import add, attrgetter
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments, ratio
from reportgen.matrix.sparse import SparseBlock, unweighted

# Above this share of non-zero values, BLAS multiplies a column faster than SciPy does.
_WELL_FILLED = 0.22
# So many dense columns of a block stay in the processor's cache.
_PANEL = 64
_ABOVE_DIAGONAL = ~np.tri(_PANEL, dtype=bool)


@dataclass(frozen=True, eq=False)
class _Layout:
    """The columns from fullest to emptiest, and how many of them count as well filled.

    `pivot`, in that order, is taken from every row first. It is zero for the emptier columns.
    """

    order: Integers
    filled: int
    pivot: Floats

    @classmethod
    def of(cls, matrix: BlockMatrix, centred: bool) -> "_Layout":
        sample, _ = unweighted(max(matrix.parts, key=attrgetter("height")).load())
        order, filled = np.arange(matrix.width), matrix.width
        if isinstance(sample, SparseBlock):
            counts = np.bincount(sample.raw.indices, minlength=matrix.width)
            order = np.argsort(-counts, kind="stable")
            filled = int((counts > _WELL_FILLED * sample.shape[0]).sum())
        pivot = np.zeros(matrix.width)
        if centred:
            pivot[:filled] = sample.moments().mean[order[:filled]]
        return cls(order, filled, pivot)

    def whole(self, lower: Floats) -> Floats:
        """Make it symmetric, and put it in the columns' own order, in place."""
        for start in range(0, len(lower), _PANEL):
            stop = start + _PANEL
            corner = lower[start:stop, start:stop]
            np.copyto(corner, corner.T, where=_ABOVE_DIAGONAL[: len(corner), : len(corner)])
            lower[start:stop, stop:] = lower[stop:, start:stop].T
        places = np.argsort(self.order)
        return lower.take(places, axis=0).take(places, axis=1, out=lower, mode="clip")


@dataclass(eq=False)
class Scatter:
    """The columns' moments, and the products of their distances from their means."""

    moments: Moments
    products: Floats

    def among(self, columns: Integers) -> Floats:
        everything = len(columns) == len(self.products)
        return self.products if everything else self.products[np.ix_(columns, columns)]

    def __iadd__(self, other: "Scatter") -> "Scatter":
        self.moments += other.moments
        self.products += other.products
        return self


def gram(matrix: BlockMatrix) -> Floats:
    """Matrixᵀ × matrix."""
    layout = _Layout.of(matrix, centred=False)
    return layout.whole(matrix.sum_by_runs(partial(_lower_triangle, layout=layout)))


def scatter(matrix: BlockMatrix) -> Scatter:
    """Measure in one pass, about one block's mean. That is near enough to lose few digits."""
    layout = _Layout.of(matrix, centred=True)
    total = matrix.sum_by_runs(partial(_scatter, layout=layout))
    moments = total.moments.columns(layout.order)
    offset = moments.pivot - layout.pivot + ratio(moments.excess, moments.weight)
    for start in range(0, matrix.width, _PANEL):
        panel = slice(start, start + _PANEL)
        total.products[panel] -= np.outer(matrix.shape[0] * offset[panel], offset)
    return Scatter(total.moments, layout.whole(total.products))


def _scatter(blocks: Iterable[RowBlock], layout: _Layout) -> Scatter:
    moments: list[Moments] = []

    def measured() -> Iterator[RowBlock]:
        for block in blocks:
            moments.append(block.moments())
            yield block

    products = _lower_triangle(measured(), layout)
    return Scatter(reduce(add, moments), products)


def _lower_triangle(blocks: Iterable[RowBlock], layout: _Layout) -> Floats:
    """The product, with columns in the layout's order. Only its lower triangle is filled in."""
    width = len(layout.order)
    product = np.zeros((width, width))
    shifts, sums = [], []
    for block in blocks:
        inner, factors = unweighted(block)
        if isinstance(inner, SparseBlock):
            shift, total = _add_sparse(product, inner, factors, layout)
            shifts.append(shift)
            sums.append(
                total - (block.shape[0] if factors is None else factors @ factors) / 2 * shift
            )
        else:
            values = block.columns(layout.order).dense() - layout.pivot
            product += values.T @ values
    # (A − 1sᵀ)ᵀ(A − 1sᵀ) = AᵀA − suᵀ − usᵀ, where u is A's column sums minus ns/2. With
    # weighted rows, their factors take the place of the ones.
    left, right = np.array([*shifts, *sums]), np.array([*sums, *shifts])
    for start in range(layout.filled, width if shifts else 0, _PANEL):
        product[start : start + _PANEL] -= left[:, start : start + _PANEL].T @ right
    return product


def _add_sparse(
    product: Floats, block: SparseBlock, factors: Floats | None, layout: _Layout
) -> tuple[Floats, Floats]:
    """Add a block whose filled columns are shifted. Gives the shift still owed, and column sums.

    Each pair of columns costs only as much as the emptier one has values.
    """
    stored, filled, width = block.stored, layout.filled, block.shape[1]
    places = np.argsort(layout.order).astype(stored.indices.dtype)
    data = stored.data if factors is None else stored.data * factors.repeat(np.diff(stored.indptr))
    moved = (data, places.take(stored.indices), stored.indptr)
    columns = type(stored)(moved, stored.shape).T.tocsr()
    shift = layout.pivot + (0 if block.shift is None else block.shift[layout.order])
    dense = _rows(columns, 0, filled).toarray()
    dense -= shift[:filled, None] if factors is None else np.outer(shift[:filled], factors)
    product[:filled, :filled] += dense @ dense.T
    thin = _rows(columns, filled, width)
    for start in range(0, filled, _PANEL):
        stop = min(start + _PANEL, filled)
        product[filled:, start:stop] += thin @ dense[start:stop].T
    for start in range(filled, width, _PANEL):
        stop = min(start + _PANEL, width)
        panel = _rows(columns, start, stop).toarray(order="F").T
        product[start:, start:stop] += _rows(columns, start, width) @ panel
    shift[:filled] = 0
    ones = np.ones(block.shape[0]) if factors is None else factors
    return shift, np.append(dense @ ones, thin @ ones)


def _rows(stored: Any, start: int, stop: int) -> Any:
    """`stored[start:stop]` without a copy, which would add 5% to a PCA of 100,000 cells."""
    part, span = type(stored)((stop - start, stored.shape[1])), slice(*stored.indptr[[start, stop]])
    part.data, part.indices = stored.data[span], stored.indices[span]
    part.indptr = stored.indptr[start : stop + 1] - span.start
    return part
