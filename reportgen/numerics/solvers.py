"""Routes to the leading eigenpairs of ZᵀZ. All give the same answer, at different costs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import HELD_FOR_MANY_PASSES, BlockMatrix
from reportgen.matrix.gram import gram

Solver = Literal["svd", "gram", "dual", "lanczos", "bidiagonal"]


_QUICK_SVD_WORK = 100_000_000
_WIDEST_GRAM = 4000
_FEWEST_ROWS_WORTH_REDUCING = 200
_MOST_HELD_CELLS = 50_000_000
# Squaring the data leaves an eigenvalue this far below the first with about nine good digits.
_SMALLEST_SQUARED = 1e-7


@dataclass(frozen=True)
class Eigenpairs:
    """Eigenvalues in falling order, their vectors in columns, and ZᵀZ if it was formed."""

    values: Floats
    vectors: Floats
    solver: Solver
    gram: Floats | None = None


def svd_is_quick(rows: int, columns: int) -> bool:
    return rows * columns * min(rows, columns) <= _QUICK_SVD_WORK


def choose(rows: int, columns: int, count: int, sparse: bool = False) -> Solver:
    if svd_is_quick(rows, columns):
        return "svd"
    # Lanczos pays only when few of the eigenvalues are wanted.
    most = 3 * count >= min(rows, columns)
    if columns <= rows:
        return "gram" if columns <= _WIDEST_GRAM or most else "lanczos"
    fits = not sparse and rows <= _WIDEST_GRAM and rows * columns <= _MOST_HELD_CELLS
    return "dual" if fits or most else "lanczos"


def solve(
    z: BlockMatrix, count: int, solver: Solver | None = None, product: Floats | None = None
) -> Eigenpairs:
    """At least `count` eigenpairs, by the quickest route that keeps their digits.

    `product` is ZᵀZ, where the caller has it already.
    """
    if solver is not None:
        return _ROUTES[solver](z, count)
    if product is None:
        sparse = z.width > z.shape[0] and not isinstance(z.parts[0].load(), DenseBlock)
        pairs = _ROUTES[choose(*z.shape, count, sparse)](z, count)
    else:
        pairs = _gram(z, count, product)
    lost = pairs.values[count - 1] < _SMALLEST_SQUARED * pairs.values[0]
    return _svd(z, count) if lost and pairs.solver in ("gram", "dual") else pairs


def gram_times(z: BlockMatrix, vectors: Floats) -> Floats:
    """ZᵀZ × vectors, in one pass and without forming ZᵀZ."""
    return z.sum(partial(_gram_times, vectors=vectors))


def _gram_times(block: RowBlock, vectors: Floats) -> Floats:
    return block.transposed_times(block.times(vectors))


def nearest_orthogonal(matrix: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def _r_factor(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def _triangle(block: RowBlock) -> Floats:
    return _r_factor(block.dense())


def _svd(z: BlockMatrix, count: int) -> Eigenpairs:
    """A tall matrix has the singular values and right vectors of its blocks' stacked R factors."""
    if z.shape[0] <= max(z.width, _FEWEST_ROWS_WORTH_REDUCING):
        reduced = z.dense()
    else:
        reduced = np.empty((0, z.width))
        for triangle in z.map(_triangle):
            reduced = np.vstack([reduced, triangle])
            if len(reduced) > 2 * z.width:
                reduced = _r_factor(reduced)
    _, singular, right = np.linalg.svd(reduced, full_matrices=False)
    return Eigenpairs(singular**2, right[:count].T, "svd")


def _leading(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(symmetric)
    if size <= 500:
        values, vectors = np.linalg.eigh(symmetric)
    else:
        from scipy.linalg import eigh

        values, vectors = eigh(symmetric.T, subset_by_index=(size - count, size - 1))
    return np.maximum(values[::-1], 0), vectors[:, ::-1][:, :count]


def _gram(z: BlockMatrix, count: int, product: Floats | None = None) -> Eigenpairs:
    product = gram(z) if product is None else product
    return Eigenpairs(*_leading(product, count), "gram", product)


def _dual(z: BlockMatrix, count: int) -> Eigenpairs:
    rows = z.dense()
    values, left = _leading(rows @ rows.T, count)
    return Eigenpairs(values, np.linalg.qr(rows.T @ left).Q, "dual")


def _lanczos(z: BlockMatrix, count: int) -> Eigenpairs:
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator(
        (z.width, z.width), partial(gram_times, z.held(HELD_FOR_MANY_PASSES)), dtype=float
    )
    start = np.random.default_rng(0).standard_normal(z.width)
    values, vectors = eigsh(operator, count, which="LA", v0=start, rng=0)
    return Eigenpairs(np.maximum(values[::-1], 0), vectors[:, ::-1], "lanczos")


def _bidiagonal(z: BlockMatrix, count: int) -> Eigenpairs:
    """Golub and Kahan's recurrence, which works on Z itself and never squares it."""
    z = z.held(HELD_FOR_MANY_PASSES)
    random = np.random.default_rng(1)
    left, right = Basis(z.shape[0], random), Basis(z.width, random)
    direction, images = z.transposed_times(random.standard_normal(z.shape[0])), []
    while True:
        direction = z.transposed_times(left.add(z.times(right.add(direction))))
        images.append(direction)
        full = len(images) == min(z.shape)
        if full or (len(images) > count and len(images) % 20 == 0):
            rotation, singular, vectors = np.linalg.svd(images @ right.rows.T)
            vectors = vectors[:count] @ right.rows
            residual = rotation[:, :count].T @ images - singular[:count, None] * vectors
            if full or np.abs(residual).max() <= 1e-13 * singular[0]:
                return Eigenpairs(singular[:count] ** 2, vectors.T, "bidiagonal")


class Basis:
    """Orthonormal rows, added one at a time."""

    def __init__(self, length: int, random: np.random.Generator) -> None:
        self._room, self._count, self._random = np.empty((8, length)), 0, random

    @property
    def rows(self) -> Floats:
        return self._room[: self._count]

    def beyond(self, direction: Floats) -> Floats:
        """The unit vector of what is new in `direction`, or a random one if nothing is."""
        new = direction
        for _ in range(2):
            new = new - (self.rows @ new) @ self.rows
        if (length := np.linalg.norm(new)) <= 1e-14 * np.linalg.norm(direction):
            return self.beyond(self._random.standard_normal(len(direction)))
        return np.asarray(new / length)

    def add(self, direction: Floats) -> Floats:
        new = self.beyond(direction)
        if self._count == len(self._room):
            self._room = np.concatenate([self._room, np.empty_like(self._room)])
        self._room[self._count] = new
        self._count += 1
        return new


_ROUTES: dict[Solver, Callable[[BlockMatrix, int], Eigenpairs]] = {
    "svd": _svd,
    "gram": _gram,
    "dual": _dual,
    "lanczos": _lanczos,
    "bidiagonal": _bidiagonal,
}
