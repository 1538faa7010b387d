"""Fills gaps from a regularised PCA, as Josse and Husson's missMDA does.

Their method refills the gaps from the rank-k fit until nothing moves. For a given fit, the point at
which one row comes to rest has a closed form. Using it reaches the same values in fewer rounds,
and makes filling a function of a block, which serves for new rows too.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import HELD_FOR_MANY_PASSES, BlockMatrix
from reportgen.matrix.moments import Moments, ratio
from reportgen.numerics import solvers
from reportgen.numerics.fixed_point import fixed_point
from reportgen.numerics.geometry import Standardization

MOST_ROUNDS = 1000
_TOLERANCE = 1e-9
# Data of rank k have no noise to shrink by, and a row with too few values then no solution.
_LEAST_SHRINKAGE = 1e-9


@dataclass(frozen=True, eq=False)
class GapPredictor:
    """A standardised row z is fitted by z·`axes`·`axes`ᵀ. With no axes, gaps get the `center`."""

    center: Floats
    scale: Floats
    axes: Floats

    @classmethod
    def of_means(cls, means: Floats) -> "GapPredictor":
        return cls(means, np.ones(len(means)), np.empty((len(means), 0)))

    def fill(self, block: RowBlock) -> RowBlock:
        gaps = block.gaps()
        rows, columns = gaps.rows, gaps.columns
        if not len(rows):
            return block
        values = self.center[columns]
        if count := self.axes.shape[1]:
            z = block.filled(gaps, values).standardize(self.center, self.scale)
            has_gap = np.bincount(rows, minlength=block.shape[0]) > 0
            gappy, which = has_gap.nonzero()[0], (has_gap.cumsum() - 1)[rows]
            at_gaps = self.axes[columns]
            unseen = np.empty((len(gappy), count, count))
            for i, j in combinations_with_replacement(range(count), 2):
                products = np.bincount(which, at_gaps[:, i] * at_gaps[:, j])
                unseen[:, i, j] = unseen[:, j, i] = products
            scores = np.linalg.solve(np.eye(count) - unseen, z.times(self.axes)[gappy, :, None])
            values += self.scale[columns] * np.einsum("ij,ij->i", at_gaps, scores[which, :, 0])
        return block.filled(gaps, values)


def blank_rows(block: RowBlock) -> Mask:
    if isinstance(block, DenseBlock):
        return np.asarray(np.isnan(block.values).all(axis=1))
    return np.asarray(np.bincount(block.gaps().rows, minlength=block.shape[0]) == block.shape[1])


def fit(matrix: BlockMatrix, moments: Moments, count: int) -> tuple[GapPredictor, bool]:
    """The model with `count` components, and whether it came to rest."""
    varying = np.flatnonzero(~moments.constant)
    matrix, width = matrix.held(HELD_FOR_MANY_PASSES), matrix.width

    def refitted(model: GapPredictor) -> GapPredictor:
        return _refit(matrix.apply(model.fill).held(HELD_FOR_MANY_PASSES), varying, count)

    first = refitted(GapPredictor.of_means(moments.mean))
    if not moments.missing.any():
        return first, True
    # A mean far from zero is only known to its last digits.
    unit = first.scale + 1e-5 * np.abs(first.center)

    def packed(model: GapPredictor, turn: Floats) -> Floats:
        """A model's numbers as one vector without units."""
        center, scale = (model.center - first.center) / unit, (model.scale - first.scale) / unit
        return np.concatenate([center, scale, (model.axes @ turn).ravel()])

    def unpacked(vector: Floats) -> GapPredictor:
        center, scale = vector[: 2 * width].reshape(2, width) * unit
        return GapPredictor(
            first.center + center, first.scale + scale, vector[2 * width :].reshape(-1, count)
        )

    def step(vector: Floats) -> Floats:
        """Any turn of the axes fills alike, so they are turned to lie nearest to the last ones."""
        model = refitted(previous := unpacked(vector))
        return packed(model, solvers.nearest_orthogonal(model.axes.T @ previous.axes))

    rested, converged = fixed_point(step, packed(first, np.eye(count)), _TOLERANCE, MOST_ROUNDS)
    return unpacked(rested), converged


def _refit(filled: BlockMatrix, varying: Integers, count: int) -> GapPredictor:
    moments = filled.moments()
    n, p = filled.shape[0], len(varying)
    geometry = Standardization.of(moments.columns(varying), n, divisor="n")
    z = geometry.encode(filled.columns(varying))
    # Only the leading axes of scaled data are wanted, which lose nothing by the quicker routes.
    solver = solvers.choose(n, p, count + 1)
    if solver == "svd":
        solver = "gram" if p <= n else "dual"
    pairs = solvers.solve(z.held(HELD_FOR_MANY_PASSES), count + 1, solver)
    kept, following = pairs.values[:count] / n, pairs.values[count] / n
    left = max(p - kept.sum(), 0)
    noise = min(following, n * p / min(p, n - 1) * left / ((n - 1 - count) * (p - count)))
    shares = np.clip(ratio(kept - noise, kept, 0), 0, 1 - _LEAST_SHRINKAGE)
    scale, axes = np.ones(filled.width), np.zeros((filled.width, count))
    scale[varying], axes[varying] = geometry.scale, pairs.vectors[:, :count] * np.sqrt(shares)
    return GapPredictor(moments.mean, scale, axes)
