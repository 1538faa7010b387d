"""What a regression leaves of noise, and tests that allow for it.

Taking out a batch empties some directions among the rows. If a kept group is uneven across the
batches, its direction also gains the error of their estimated effects. With many variables, that
direction becomes the first axis of pure noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.design import Design
from reportgen.matrix.moments import ratio
from reportgen.numerics.fit import Fit

_MOST_LEVELS = 2000


@dataclass(frozen=True, eq=False)
class Distortion:
    """Along each unit vector X·`basis`, X centred, noise has `variances` times its usual one."""

    design: Design
    basis: Floats
    variances: Floats

    @classmethod
    def of(cls, designs: Sequence[Design], chosen: float = 1) -> Self:
        """`chosen` is the share of the regressed variables that were kept afterwards."""
        from scipy.linalg import block_diag

        design = Design.side_by_side(designs)
        sizes, vectors = _nonzero_eigen(design.centred_gram())
        root = vectors * np.sqrt(sizes)
        changes, turn = np.linalg.eigh(root.T @ block_diag(*(d.distortion for d in designs)) @ root)
        # Among only some of the fitted rows, a direction is partly emptied. It counts as lost.
        variances = np.where(changes < -0.01, 0, 1 + changes * (changes > 1e-9))
        freedom = len(design.places) - 1 - len(variances)
        return cls(design, (root / sizes) @ turn, _after_choice(variances, freedom, chosen))

    @property
    def lost(self) -> int:
        """The number of degrees of freedom that the regression used."""
        return int(np.count_nonzero(self.variances == 0))

    @property
    def inflation(self) -> float:
        return float(self.variances.max(initial=1))

    def _along(self, products: Floats, totals: Floats) -> Floats:
        """Columns' coordinates on the basis, from their products with X and their totals."""
        return self.basis.T @ (products - np.outer(self.design.means, totals))

    @property
    def _excess(self) -> Floats:
        """What whitening adds to a squared coordinate."""
        return ratio(np.ones(len(self.variances)), self.variances, 0)[:, None] - 1

    def _whitened(self, scores: Floats) -> tuple[Floats, Floats]:
        """Centred columns' coordinates on the basis, and their sums of squares once whitened."""
        along = self._along(self.design.sparse.T @ scores, scores.sum(axis=0))
        return along, np.square(scores).sum(axis=0) + (self._excess * along**2).sum(axis=0)

    def gains(self, scores: Floats) -> Floats:
        """For each axis, the factor by which the regression can have raised its variance."""
        scores = scores - scores.mean(axis=0)
        return np.maximum(ratio(np.square(scores).sum(axis=0), self._whitened(scores)[1], 1), 1)

    def p_values(self, annotation: Design, fit: Fit, rows: Mask) -> Floats:
        """The F test of an annotation on each axis, with what was removed in the model too."""
        from scipy.special import fdtrc

        if annotation.width > _MOST_LEVELS:
            return np.full(fit.count, np.nan)
        scores, table = fit.scores[rows] - fit.scores[rows].mean(axis=0), annotation.sparse
        along, squares = self._whitened(scores)
        own = self._along((self.design.sparse.T @ table).toarray(), table.sum(axis=0))
        plain = annotation.centred_gram()
        sizes, vectors = _nonzero_eigen(plain + own.T @ (self._excess * own), plain.max())
        products = vectors.T @ (table.T @ scores + own.T @ (self._excess * along))
        explained, effects = (products**2 / sizes[:, None]).sum(axis=0), len(sizes)
        freedom = len(scores) - 1 - self.lost - effects
        if not effects:
            return np.ones(fit.count)
        left = np.maximum(squares - explained, 0)
        found = fdtrc(effects, freedom, ratio(explained * freedom, left * effects, np.inf))
        if self.inflation == 1:
            return np.asarray(found)
        # An axis may have been turned towards the annotation, which leaves little else on it. So
        # the effect must also stand out from all that the later axes hold.
        freedoms = np.maximum(freedom - np.arange(fit.count), 0)
        later, dimensions = _later_axes(fit, freedoms)
        statistic = ratio(explained * freedoms, (left + later * len(scores)) * effects, np.inf)
        return np.asarray(
            np.maximum(found, fdtrc(effects * dimensions, freedoms * dimensions, statistic))
        )


def _nonzero_eigen(gram: Floats, scale: float | None = None) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(gram)
    kept = values > 1e-9 * (scale or values[-1])
    return values[kept], vectors[:, kept]


def _later_axes(fit: Fit, freedoms: Integers) -> tuple[Floats, Floats]:
    """The variance after each axis, and how many independent variables would spread it alike."""
    later, variances = fit.remaining_variance[1:], fit.geometry.variances
    known = np.square(fit.eigenvalues)
    room = min(fit.shape[0] - 1 - fit.lost_rows, fit.geometry.dimensions) - fit.count
    squares = known.sum() - np.cumsum(known) + later[-1] ** 2 / max(room, 1)
    unevenness = ratio(squares, later**2, 1) - 1 / np.maximum(freedoms, 1)
    return later, 1 / np.maximum(unevenness, variances @ variances / variances.sum() ** 2)


def _after_choice(variances: Floats, others: int, chosen: float) -> Floats:
    """Choosing the variables that vary most favours the directions that have most variance.

    At worst it tilts the noise exponentially, until its relative entropy is log(1 / `chosen`).
    """
    if chosen >= 1 or variances.max(initial=1) == 1:
        return variances
    every, counts = np.append(variances, 1), np.append(np.ones(len(variances)), others)
    low, high = 0.0, 1 / every.max()
    for _ in range(40):
        tilt = (low + high) / 2
        gains = 1 / (1 - tilt * every)
        too_little = counts @ (gains - 1 - np.log(gains)) / 2 < -np.log(chosen)
        low, high = (tilt, high) if too_little else (low, tilt)
    return np.asarray(variances * gains[:-1] / gains[-1])
