"""The weighted decomposition behind every analysis. docs/statistics.md defines each quantity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask, cells
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import EPSILON, ratio
from reportgen.numerics import solvers
from reportgen.numerics.geometry import Geometry

Sign = Literal["largest", "sum"]

DEFAULT_COMPONENTS = 20
TIED_WITHIN = 1e-3


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The axes that were found in a geometry. It is plain data, and holds no fitted row.

    `spectrum` has every eigenvalue that was found: the kept ones, then at least one more.
    `loadings` has a unit vector in each column.
    """

    geometry: Geometry
    spectrum: Floats
    loadings: Floats
    solver: solvers.Solver

    @property
    def count(self) -> int:
        """The number of axes that were kept."""
        return int(self.loadings.shape[1])

    @property
    def rank(self) -> int:
        """The number of those that carry any variance."""
        return int(np.count_nonzero(self.eigenvalues))

    @property
    def eigenvalues(self) -> Floats:
        return self.spectrum[: self.count]

    @property
    def total_variance(self) -> float:
        return float(self.geometry.variances.sum())

    @property
    def percent(self) -> Floats:
        return 100 * self.eigenvalues / self.total_variance

    @property
    def weighted_coordinates(self) -> Floats:
        """The coordinates of the columns of Z, whose squares add up to each eigenvalue."""
        return np.asarray(self.loadings * np.sqrt(self.eigenvalues))

    @cached_property
    def coordinates(self) -> Floats:
        return self.weighted_coordinates / np.sqrt(self.geometry.column_weights)[:, None]

    @cached_property
    def correlations(self) -> Floats:
        return ratio(self.weighted_coordinates, np.sqrt(self.geometry.variances)[:, None], 0)

    @property
    def variable_contributions(self) -> Floats:
        return 100 * self.loadings**2

    def over_axes(self, contributions: Floats, axes: Integers) -> Floats:
        """The contribution to several axes: the mean of its columns, weighted by eigenvalue."""
        eigenvalues = self.eigenvalues[axes]
        return ratio(np.nan_to_num(contributions) @ eigenvalues, eigenvalues.sum())

    def separated(self, within: float = TIED_WITHIN) -> Mask:
        """For each kept axis, whether its eigenvalue stands apart from the next."""
        following = self.spectrum[1 : self.count + 1]
        return self.eigenvalues - following > within * self.eigenvalues


@dataclass(frozen=True, eq=False)
class Fit(Decomposition):
    """A decomposition with the rows that it was fitted to, whose covariance is Zᵀ diag(masses) Z.

    `weights` are the rows', and sum to 1, or are None if all are equal. `row_squares` are the rows'
    squared lengths in Z. `covariance` is there only if the solver formed it. `lost_rows` are the
    degrees of freedom that a regression used before the fit.
    """

    z: BlockMatrix
    weights: Floats | None
    scores: Floats
    row_squares: Floats
    covariance: Floats | None = None
    lost_rows: int = 0

    def without_rows(self) -> Decomposition:
        return Decomposition(self.geometry, self.spectrum, self.loadings, self.solver)

    @property
    def shape(self) -> tuple[int, int]:
        return self.z.shape

    @property
    def most_axes(self) -> int:
        return min(self.shape[0] - 1, self.geometry.dimensions)

    @cached_property
    def shares(self) -> Floats:
        """Each row's weight, even if all are equal."""
        return np.full(self.shape[0], 1 / self.shape[0]) if self.weights is None else self.weights

    @cached_property
    def masses(self) -> Floats:
        return self.geometry.total_mass * self.shares

    @property
    def effective_rows(self) -> float:
        """Kish's count: the number of equally weighted rows that would be as informative."""
        rows = self.shape[0] if self.weights is None else float(1 / (self.weights @ self.weights))
        return max(rows - self.lost_rows, 1)

    @property
    def weighted(self) -> tuple[BlockMatrix, float]:
        """A matrix A and a number c for which the covariance is c·AᵀA."""
        return _weighted(self.z, self.geometry, self.weights)

    @property
    def remaining_variance(self) -> Floats:
        """What 0, 1, … of the kept axes leave unexplained."""
        complete = len(self.spectrum) > self.most_axes
        unseen = 0 if complete else max(self.total_variance - self.spectrum.sum(), 0)
        return np.cumsum(self.spectrum[::-1])[::-1][: self.count + 1] + unseen

    @property
    def count_above_mean(self) -> int:
        """How many kept eigenvalues exceed the mean of those that the table's shape allows."""
        mean = self.total_variance / self.most_axes
        return int((self.eigenvalues > mean * (1 + 1e-9)).sum())

    def individual_cos2(self, rows: Integers, axes: Integers) -> Floats:
        return ratio(cells(self.scores, rows, axes) ** 2, self.row_squares[rows, None], 0)

    def individual_contributions(self, rows: Integers, axes: Integers) -> Floats:
        terms = self.masses[rows, None] * cells(self.scores, rows, axes) ** 2
        return 100 * ratio(terms, self.eigenvalues[axes])

    def approximation(self, count: int, rows: Integers, columns: Integers) -> Floats:
        """Cells of the rank-`count` approximation of Z."""
        return self.scores[rows, :count] @ self.loadings[columns, :count].T

    def covariance_times(self, vectors: Floats) -> Floats:
        if self.covariance is not None:
            return self.covariance @ vectors
        matrix, constant = self.weighted
        return constant * solvers.gram_times(matrix, vectors)

    def flipped(self, signs: Floats) -> "Fit":
        return replace(self, loadings=self.loadings * signs, scores=self.scores * signs)


def _weighted(
    z: BlockMatrix, geometry: Geometry, weights: Floats | None
) -> tuple[BlockMatrix, float]:
    if weights is None:
        return z, geometry.total_mass / z.shape[0]
    return z.scale_rows(np.sqrt(weights)), geometry.total_mass


def signs(loadings: Floats, rule: Sign) -> Floats:
    """The factor, 1 or −1, that makes each column follow the rule."""
    sizes = np.abs(loadings)
    first_largest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-8), axis=0)
    leading = loadings[first_largest, np.arange(loadings.shape[1])]
    if rule == "sum":
        # A sum that is zero but for rounding would give a sign that depends on the solver.
        totals = loadings.sum(axis=0)
        leading = np.where(np.abs(totals) > 1e-9, totals, leading)
    return np.where(leading < 0, -1.0, 1.0)


def project(z: BlockMatrix, loadings: Floats) -> tuple[Floats, Floats]:
    """The scores of the rows of Z, and their squared lengths, in one pass."""
    projected = z.stack(partial(_projected, loadings=loadings))
    return projected[:, :-1], projected[:, -1]


def _projected(block: RowBlock, loadings: Floats) -> Floats:
    return np.asfortranarray(np.column_stack([block.times(loadings), block.row_squares()]))


def decompose(
    z: BlockMatrix,
    geometry: Geometry,
    weights: Floats | None = None,
    count: int | None = None,
    sign: Sign = "largest",
    solver: solvers.Solver | None = None,
    centred_products: Callable[[], Floats] | None = None,
) -> Fit:
    """Find `count` axes of `z`, which `geometry` encoded: by default 20, or the rank if lower.

    `weights` are the rows', in any unit. `centred_products` gives (X − center)ᵀ(X − center), where
    unweighted rows have it at no cost. That array becomes the covariance, since it can be large.
    """
    most = min(z.shape[0] - 1, geometry.dimensions)
    weights = None if weights is None else weights / weights.sum()
    matrix, constant = _weighted(z, geometry, weights)
    product = None
    if centred_products:
        product = centred_products()
        product /= geometry.units
        product /= geometry.units[:, None]
    pairs = solvers.solve(matrix, min((count or DEFAULT_COMPONENTS) + 1, most), solver, product)
    spectrum = np.append(constant * pairs.values[:most], [0] if len(pairs.values) >= most else [])
    spectrum[spectrum <= _rounding(geometry, max(z.shape), spectrum[0], pairs.solver)] = 0
    count = count or max(1, min(DEFAULT_COMPONENTS, int(np.count_nonzero(spectrum))))
    loadings, eigenvalues = pairs.vectors[:, :count], spectrum[:count]
    # Solvers leave a variable in tiny units with rounding for loadings; Cv/λ gives its digits.
    if (tiny := geometry.variances[:, None] < 1e-10 * eigenvalues).any():
        images = constant * solvers.gram_times(matrix, loadings)
        loadings = np.where(tiny, ratio(images, eigenvalues), loadings)
    loadings = loadings * signs(loadings, sign)
    scores, row_squares = project(z, loadings)
    scores[:, eigenvalues == 0] = 0
    covariance = None if pairs.gram is None else np.multiply(pairs.gram, constant, out=pairs.gram)
    return Fit(
        geometry, spectrum, loadings, pairs.solver, z, weights, scores, row_squares, covariance
    )


def _rounding(geometry: Geometry, side: int, largest: float, solver: solvers.Solver) -> float:
    """The eigenvalue that rounding alone can give: in the solver, and in the stored values."""
    relative = 8 * EPSILON * side**0.5
    solving = largest * (relative**2 if solver in ("svd", "bidiagonal") else relative)
    return float(solving + (8 * EPSILON) ** 2 * np.square(geometry.center / geometry.units).sum())


def canonical_order(fit: Fit, components: int) -> Integers:
    """The rows that have a weight, along one irregular direction among the first axes.

    Only rows that coincide can tie along it, and their weights then decide.
    """
    scores = fit.scores[:, :components]
    high, low = scores.max(axis=0), scores.min(axis=0)
    # Loadings can tie, as two variables' always do, and the order of the columns then decides.
    pointing = np.sign(high + low)
    if (even := abs(high + low) <= 1e-8 * high).any():
        pointing[even] = signs(fit.loadings[:, :components], "largest")[even]
    places = scores @ (pointing / np.sqrt(np.arange(2.0, len(high) + 2)))
    places, masses = (places / abs(places).max()).round(11), fit.masses
    order = np.argsort(places) if fit.weights is None else np.lexsort((masses, places))
    return order[masses[order] > 0]
