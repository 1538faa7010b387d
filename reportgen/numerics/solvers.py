"""Routes to the leading eigenpairs of ZᵀZ. All give the same answer, at different costs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from reportgen.arrays import Floats
from reportgen.numerics.block import Block
from reportgen.numerics.matrix import BlockMatrix

Solver = Literal["svd", "gram", "dual", "lanczos", "bidiagonal"]

NAMES: dict[Solver, str] = {
    "svd": "singular value decomposition",
    "gram": "eigenvectors of the Gram matrix",
    "dual": "eigenvectors of the rows' Gram matrix",
    "lanczos": "Lanczos iteration",
    "bidiagonal": "Lanczos bidiagonalisation",
}

_QUICK_SVD_WORK = 100_000_000
_WIDEST_GRAM = 4000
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


def choose(rows: int, columns: int, count: int) -> Solver:
    if svd_is_quick(rows, columns):
        return "svd"
    # Lanczos pays only when few of the eigenvalues are wanted.
    most = 3 * count >= min(rows, columns)
    if columns <= rows:
        return "gram" if columns <= _WIDEST_GRAM or most else "lanczos"
    fits = rows <= _WIDEST_GRAM and rows * columns <= _MOST_HELD_CELLS
    return "dual" if fits or most else "lanczos"


def solve(z: BlockMatrix, count: int, solver: Solver | None = None) -> Eigenpairs:
    """At least `count` eigenpairs, by the quickest route that keeps their digits."""
    if solver is not None:
        return _ROUTES[solver](z, count)
    pairs = _ROUTES[choose(*z.shape, count)](z, count)
    lost = pairs.values[count - 1] < _SMALLEST_SQUARED * pairs.values[0]
    return _svd(z, count) if lost and pairs.solver in ("gram", "dual") else pairs


def gram_times(z: BlockMatrix, vectors: Floats) -> Floats:
    """ZᵀZ × vectors, in one pass and without forming ZᵀZ."""
    return z.sum(partial(_gram_times, vectors=vectors))


def _gram_times(block: Block, vectors: Floats) -> Floats:
    return block.transposed_times(block.times(vectors))


def _r_factor(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def _triangle(block: Block) -> Floats:
    return _r_factor(block.dense())


def _svd(z: BlockMatrix, count: int) -> Eigenpairs:
    """A tall matrix has the singular values and right vectors of its blocks' stacked R factors."""
    if z.shape[0] <= z.width:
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

        values, vectors = eigh(symmetric, subset_by_index=(size - count, size - 1))
    return np.maximum(values[::-1], 0), vectors[:, ::-1][:, :count]


def _gram(z: BlockMatrix, count: int) -> Eigenpairs:
    gram = z.gram()
    return Eigenpairs(*_leading(gram, count), "gram", gram)


def _dual(z: BlockMatrix, count: int) -> Eigenpairs:
    rows = z.dense()
    values, left = _leading(rows @ rows.T, count)
    return Eigenpairs(values, np.linalg.qr(rows.T @ left).Q, "dual")


def _lanczos(z: BlockMatrix, count: int) -> Eigenpairs:
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator((z.width, z.width), partial(gram_times, z.held()), dtype=float)
    start = np.random.default_rng(0).standard_normal(z.width)
    values, vectors = eigsh(operator, count, which="LA", v0=start, rng=0)
    return Eigenpairs(np.maximum(values[::-1], 0), vectors[:, ::-1], "lanczos")


def _bidiagonal(z: BlockMatrix, count: int) -> Eigenpairs:
    """Golub and Kahan's recurrence, which works on Z itself and never squares it."""
    z = z.held()
    random = np.random.default_rng(1)
    left, right = np.empty((0, z.shape[0])), np.empty((0, z.width))
    size = min(z.shape)
    images = np.empty((0, z.width))
    direction = z.transposed_times(random.standard_normal(z.shape[0]))
    while True:
        right = extend_basis(right, direction, random)
        left = extend_basis(left, z.times(right[-1]), random)
        direction = z.transposed_times(left[-1])
        images = np.vstack([images, direction])
        if len(right) == size or (len(right) > count and len(right) % 10 == 0):
            rotation, singular, vectors = np.linalg.svd(images @ right.T)
            vectors = vectors[:count] @ right
            residual = rotation[:, :count].T @ images - singular[:count, None] * vectors
            if len(right) == size or np.abs(residual).max() <= 1e-13 * singular[0]:
                return Eigenpairs(singular[:count] ** 2, vectors.T, "bidiagonal")


def extend_basis(basis: Floats, direction: Floats, random: np.random.Generator) -> Floats:
    """Add to orthonormal rows what is new in `direction`, or a random row if nothing is."""
    new = direction
    for _ in range(2):
        new = new - (basis @ new) @ basis
    if np.linalg.norm(new) <= 1e-14 * np.linalg.norm(direction):
        return extend_basis(basis, random.standard_normal(len(direction)), random)
    return np.vstack([basis, new / np.linalg.norm(new)])


_ROUTES: dict[Solver, Callable[[BlockMatrix, int], Eigenpairs]] = {
    "svd": _svd,
    "gram": _gram,
    "dual": _dual,
    "lanczos": _lanczos,
    "bidiagonal": _bidiagonal,
}
