"""Distances of rows within and from a PCA's first components, and their limits.

docs/quality-control.md defines each quantity.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import special

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import ratio
from reportgen.numerics import solvers
from reportgen.numerics.fit import Fit, project

# Below this share of a row's squared length, a residual found by subtraction has lost digits.
_CANCELLED = 1e-6
# In standard deviations of the cube root of Q, which is about normal.
_GROSS = 6
_MOST_LEFT_OUT_SINGLY = 40
_FOLDS = 20
_FEWEST_FOR_MISFIT = 15
_MOST_REFITTING_WORK = 1.2e10


@dataclass(frozen=True, eq=False)
class Subspace:
    """The first axes of a fit, as plain data.

    `variances` are their eigenvalues with divisor n − 1, whichever the fit used. `exact` says that
    they leave the fitted rows no residual.
    """

    loadings: Floats
    variances: Floats
    total_variance: float
    exact: bool

    @classmethod
    def of(cls, fit: Fit, count: int) -> Self:
        rows = np.count_nonzero(fit.masses)
        variances = fit.eigenvalues[:count] * (rows / (rows - 1) / fit.geometry.total_mass)
        exact = bool(fit.spectrum[count] == 0)
        return cls(fit.loadings[:, :count], variances, fit.total_variance, exact)

    @property
    def count(self) -> int:
        return len(self.variances)

    def t2(self, scores: Floats) -> Floats:
        kept = scores[:, : self.count]
        return np.asarray(np.einsum("ij,ij,j->i", kept, kept, 1 / self.variances))

    def q(self, z: BlockMatrix, scores: Floats, row_squares: Floats) -> Floats:
        q = _q(z, self.loadings, scores[:, : self.count], row_squares)
        if self.exact:
            q[q <= 1e-12 * (row_squares + self.total_variance)] = 0
        return q

    def t2_terms(self, z: Floats) -> Floats:
        """Each variable's part in each row's T². They sum to it, and some may be negative."""
        return np.asarray(z * (z @ self.loadings / self.variances @ self.loadings.T))

    def residuals(self, z: Floats) -> Floats:
        return _residuals(z, self.loadings)


def t2_limit(n: int, k: int, level: float, *, new: bool) -> float:
    """The limit of T² for a fitted row or a `new` one, where `k` axes were fitted to `n` rows."""
    if new:
        return float(k * (n**2 - 1) / (n * (n - k)) * special.fdtri(k, n - k, level))
    return float((n - 1) ** 2 / n * special.betaincinv(k / 2, (n - k - 1) / 2, level))


def new_q_limit(fit: Fit, count: int, q: Floats, level: float, units: Integers | None) -> float:
    """Fitted rows pull the axes towards themselves, so new ones lie further from them.

    Refitting without some rows measures by how much. Folds are dealt in the order of `q`, the
    fitted rows', so that each is a fair sample and the order of the rows does not matter. Rows that
    share a number in `units` are left out together, since the others would stand in for each.
    """
    counted = np.flatnonzero(fit.masses)
    rows, columns = len(counted), fit.z.width
    folds = rows if rows <= _MOST_LEFT_OUT_SINGLY else _FOLDS
    fold = np.full(len(q), folds)
    fold[counted] = np.argsort(np.argsort(q[counted], kind="stable")) % folds
    if units is not None and rows - np.bincount(units[counted]).max() > count:
        folds = min(units.max() + 1, _FOLDS)
        fold[:], fold[counted] = folds, units[counted] % folds
    affordable = int(_MOST_REFITTING_WORK / (rows * columns * min(rows, columns)))
    tried = min(folds, max(1, affordable))
    held_out = np.concatenate([_held_out_q(fit, count, fold == each) for each in range(tried)])
    widening = ratio(np.array(q_limit(held_out, level)), q_limit(q[fold < tried], level), 1)
    return q_limit(q[counted], level) * float(widening)


def _held_out_q(fit: Fit, count: int, left_out: Mask) -> Floats:
    others = fit.z.rows(~left_out).held()
    weights = None if fit.weights is None else fit.weights[~left_out]
    moments = others.moments(weights)
    variances = fit.geometry.total_mass * moments.squares / moments.weight
    factors = fit.geometry.refit(moments.mean, variances)
    # A variable that only the left-out rows move keeps the scale of the whole fit.
    scale = ratio(np.ones(len(factors)), factors, 1)
    z = others.standardize(moments.mean, scale)
    weighted = z if weights is None else z.scale_rows(np.sqrt(weights))
    loadings = solvers.solve(weighted, count).vectors[:, :count]
    new = fit.z.rows(left_out).standardize(moments.mean, scale)
    return _q(new, loadings, *project(new, loadings))


def q_limit(q: Floats, level: float) -> float:
    return box_limit(without_gross(q), level)


def without_gross(q: Floats) -> Floats:
    """`q` without gross values. Even one would skew Box's limit until it fell below all others."""
    roots = np.cbrt(q)
    distances = roots - np.median(roots)
    spread = 1.4826 * np.median(np.abs(distances))
    return q[distances <= _GROSS * spread] if spread > 0 else q


def box_limit(q: Floats, level: float) -> float:
    """A multiple of chi-square with the mean and the variance of `q`."""
    mean = q.sum() / len(q)
    variance = np.square(q - mean).sum() / (len(q) - 1)
    if variance <= 1e-18 * mean**2:
        return float(mean * (1 + 1e-6))
    return float(variance / mean * special.gammaincinv(mean**2 / variance, level))


def far_too_many(flagged: int, rows: int, chance: float) -> bool:
    """Over three times what chance gives, and more than luck or a handful of outliers explains."""
    many = flagged >= _FEWEST_FOR_MISFIT and flagged > 3 * chance * rows
    return bool(many and special.bdtrc(flagged - 1, rows, chance) < 1e-3)


def _residuals(z: Floats, loadings: Floats) -> Floats:
    return np.asarray(z - z @ loadings @ loadings.T)


def _squared_residuals(block: RowBlock, loadings: Floats) -> Floats:
    pieces = [(_residuals(piece, loadings) ** 2).sum(axis=1) for _, piece in block.pieces()]
    return np.concatenate(pieces)


def _q(z: BlockMatrix, loadings: Floats, scores: Floats, row_squares: Floats) -> Floats:
    q: Floats = row_squares - np.einsum("ij,ij->i", scores, scores)
    if (cancelled := q < _CANCELLED * row_squares).any():
        q[cancelled] = z.rows(cancelled).stack(partial(_squared_residuals, loadings=loadings))
    return q


def leading(shares: Floats, most: int = 3) -> Integers:
    """The positions of the largest shares, without those under a quarter of the first."""
    top = np.argsort(-np.round(shares, 9), kind="stable")[:most]
    return np.asarray(top[shares[top] >= shares[top[0]] / 4])
