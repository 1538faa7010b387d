"""Principal components of a matrix in blocks. docs/statistics.md defines each quantity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from reportgen.arrays import Floats, Integers, Mask, cells
from reportgen.numerics import solvers
from reportgen.numerics.block import Block
from reportgen.numerics.matrix import BlockMatrix
from reportgen.numerics.moments import EPSILON, Moments, ratio

Divisor = Literal["n-1", "n"]
Sign = Literal["largest", "sum"]

DEFAULT_COMPONENTS = 20
TIED_WITHIN = 1e-3


@dataclass(frozen=True, eq=False)
class Standardized:
    """Z = (X − center) / scale, whose covariance is C = Zᵀ diag(`masses`) Z.

    `variances` is the diagonal of C. `weights` sum to 1, and `factor` is n/(n − 1) or 1.
    `scaled` says whether `scale` holds the standard deviations, which a refit must measure again.
    """

    z: BlockMatrix
    center: Floats
    scale: Floats
    variances: Floats
    weights: Floats | None
    factor: float
    scaled: bool

    @cached_property
    def masses(self) -> Floats:
        rows = self.z.shape[0]
        return self.factor * (np.full(rows, 1 / rows) if self.weights is None else self.weights)

    @property
    def weighted(self) -> tuple[BlockMatrix, float]:
        """A matrix A and a number c for which C = c·AᵀA."""
        if self.weights is None:
            return self.z, self.factor / self.z.shape[0]
        return self.z.scale_rows(np.sqrt(self.weights)), self.factor

    def covariance_times(self, vectors: Floats) -> Floats:
        """C × vectors, computed from the data."""
        matrix, constant = self.weighted
        return constant * solvers.gram_times(matrix, vectors)


def standardize(
    matrix: BlockMatrix,
    moments: Moments,
    *,
    scale: bool = True,
    divisor: Divisor = "n-1",
    weights: Floats | None = None,
) -> Standardized:
    """`moments` are those of `matrix` under `weights`. No column may be constant."""
    rows = matrix.shape[0]
    factor = rows / (rows - 1) if divisor == "n-1" else 1.0
    variances = factor * moments.squares / moments.weight
    scales = np.sqrt(variances) if scale else np.ones(matrix.width)
    return Standardized(
        matrix.standardize(moments.mean, scales),
        moments.mean,
        scales,
        variances / scales**2,
        None if weights is None else weights / weights.sum(),
        factor,
        scale,
    )


@dataclass(frozen=True, eq=False)
class Fit:
    """`spectrum` has every eigenvalue that was found: the kept ones, then at least one more.

    `row_squares` are the rows' squared lengths in Z. `covariance` is C, if the solver formed it.
    """

    data: Standardized
    spectrum: Floats
    loadings: Floats
    scores: Floats
    row_squares: Floats
    solver: solvers.Solver
    covariance: Floats | None = None

    @property
    def count(self) -> int:
        return int(self.loadings.shape[1])

    @property
    def eigenvalues(self) -> Floats:
        return self.spectrum[: self.count]

    @property
    def total_variance(self) -> float:
        return float(self.data.variances.sum())

    @property
    def percent(self) -> Floats:
        return 100 * self.eigenvalues / self.total_variance

    @property
    def remaining_variance(self) -> Floats:
        """What 0, 1, … of the kept components leave unexplained."""
        rows, columns = self.data.z.shape
        complete = len(self.spectrum) > min(rows - 1, columns)
        unseen = 0 if complete else max(self.total_variance - self.spectrum.sum(), 0)
        return np.cumsum(self.spectrum[::-1])[::-1][: self.count + 1] + unseen

    @cached_property
    def coordinates(self) -> Floats:
        return np.asarray(self.loadings * np.sqrt(self.eigenvalues))

    @cached_property
    def correlations(self) -> Floats:
        return np.asarray(self.coordinates / np.sqrt(self.data.variances)[:, None])

    def individual_cos2(self, rows: Integers, axes: Integers) -> Floats:
        return ratio(cells(self.scores, rows, axes) ** 2, self.row_squares[rows, None], 0)

    def individual_contributions(self, rows: Integers, axes: Integers) -> Floats:
        terms = self.data.masses[rows, None] * cells(self.scores, rows, axes) ** 2
        return 100 * ratio(terms, self.eigenvalues[axes])

    def over_axes(self, contributions: Floats, axes: Integers) -> Floats:
        """The contribution to several axes: the mean of its columns, weighted by eigenvalue."""
        eigenvalues = self.eigenvalues[axes]
        return ratio(np.nan_to_num(contributions) @ eigenvalues, eigenvalues.sum())

    def approximation(self, count: int, rows: Integers, columns: Integers) -> Floats:
        """Cells of the rank-`count` approximation of Z."""
        return self.scores[rows, :count] @ self.loadings[columns, :count].T

    def separated(self, within: float = TIED_WITHIN) -> Mask:
        """For each kept component, whether its eigenvalue stands apart from the next."""
        following = self.spectrum[1 : self.count + 1]
        return self.eigenvalues - following > within * self.eigenvalues

    def covariance_times(self, vectors: Floats) -> Floats:
        if self.covariance is None:
            return self.data.covariance_times(vectors)
        return self.covariance @ vectors

    def flipped(self, signs: Floats) -> "Fit":
        return replace(self, loadings=self.loadings * signs, scores=self.scores * signs)


def signs(loadings: Floats, rule: Sign) -> Floats:
    """The factor, 1 or −1, that makes each column follow the rule."""
    sizes = np.abs(loadings, order="F")
    first_largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-8), axis=0)
    leading = loadings[first_largest, np.arange(loadings.shape[1])]
    if rule == "sum":
        # A sum that is zero but for rounding would give a sign that depends on the solver.
        totals = loadings.sum(axis=0)
        leading = np.where(np.abs(totals) > 1e-9, totals, leading)
    return np.where(leading < 0, -1.0, 1.0)


def project(block: Block, loadings: Floats) -> Floats:
    """The scores of a block of Z, with each row's squared length as a last column."""
    projected = np.empty((block.shape[0], loadings.shape[1] + 1), order="F")
    projected[:, :-1], projected[:, -1] = block.times(loadings), block.row_squares()
    return projected


def fit(
    data: Standardized,
    count: int | None = None,
    sign: Sign = "largest",
    solver: solvers.Solver | None = None,
    centred_products: Callable[[], Floats] | None = None,
) -> Fit:
    """`count` components; by default 20, or the rank if that is lower.

    `centred_products` gives (X − center)ᵀ(X − center), where unweighted rows have it at no cost.
    That array becomes the covariance, since it can be large.
    """
    rows, columns = data.z.shape
    most = min(rows - 1, columns)
    matrix, constant = data.weighted
    product = None
    if centred_products:
        product = centred_products()
        product /= data.scale
        product /= data.scale[:, None]
    pairs = solvers.solve(matrix, min((count or DEFAULT_COMPONENTS) + 1, most), solver, product)
    spectrum = np.append(constant * pairs.values[:most], [0] if len(pairs.values) >= most else [])
    spectrum[spectrum <= _noise(data, spectrum[0], pairs.solver)] = 0
    count = count or max(1, min(DEFAULT_COMPONENTS, int(np.count_nonzero(spectrum))))
    loadings = _refined(data, pairs.vectors[:, :count], spectrum[:count])
    loadings = loadings * signs(loadings, sign)
    projected = data.z.stack(partial(project, loadings=loadings))
    scores = projected[:, :-1]
    scores[:, spectrum[:count] == 0] = 0
    covariance = None if pairs.gram is None else np.multiply(pairs.gram, constant, out=pairs.gram)
    return Fit(data, spectrum, loadings, scores, projected[:, -1], pairs.solver, covariance)


def _refined(data: Standardized, loadings: Floats, eigenvalues: Floats) -> Floats:
    """Solvers leave a variable in tiny units with rounding for loadings; Cv/λ gives its digits."""
    tiny = data.variances[:, None] < 1e-10 * eigenvalues
    if not tiny.any():
        return loadings
    return np.where(tiny, ratio(data.covariance_times(loadings), eigenvalues), loadings)


def _noise(data: Standardized, largest: float, solver: solvers.Solver) -> float:
    """The eigenvalue that rounding alone can give: in the solver, and in the stored values."""
    relative = 8 * EPSILON * max(data.z.shape) ** 0.5
    solving = largest * (relative**2 if solver in ("svd", "bidiagonal") else relative)
    return float(solving + (8 * EPSILON) ** 2 * np.square(data.center / data.scale).sum())
