"""Facts that any correct fit satisfies, each measured by a route that did not define it."""

from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.gram import gram
from reportgen.matrix.moments import EPSILON, ratio
from reportgen.numerics import solvers
from reportgen.numerics.fit import Fit


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """The same components from an independent solver, with signs matched to the fit's.

    `comparable` marks those whose eigenvalues stand far enough apart to fix their vectors.
    """

    solver: solvers.Solver
    eigenvalues: Floats
    vectors: Floats
    comparable: Mask


def second_opinion(fit: Fit) -> SecondOpinion:
    """Eigenvectors of the Gram matrix for a fit from an SVD, and singular vectors otherwise."""
    matrix, constant = fit.weighted
    rows, columns = matrix.shape
    solver: solvers.Solver
    if fit.solver == "svd":
        solver = "gram" if columns <= rows else "dual"
    else:
        solver = "svd" if solvers.svd_is_quick(rows, columns) else "bidiagonal"
    pairs = solvers.solve(matrix, fit.count, solver)
    vectors = pairs.vectors * np.where((pairs.vectors * fit.loadings).sum(axis=0) < 0, -1, 1)
    gaps = -np.diff(fit.spectrum[: fit.count + 1])
    nearest = np.minimum(gaps, np.append(np.inf, gaps[:-1]))
    comparable = nearest > 1e-7 * fit.spectrum[0]
    return SecondOpinion(solver, constant * pairs.values[: fit.count], vectors, comparable)


def tolerance(fit: Fit) -> float:
    """The residual that rounding explains. Values far from zero hold fewer digits of spread."""
    offsets = ratio(np.abs(fit.geometry.center), fit.geometry.spreads, 0)
    return max(1e-8, 16 * EPSILON * float(offsets.max()))


def _largest(differences: Floats) -> float:
    return float(np.abs(differences).max(initial=0))


def _measure(block: RowBlock, scores: Floats, masses: Floats, loadings: Floats) -> Floats:
    """For each variable: its products with ZV and with the scores, squared error, sum, squares."""
    count = loadings.shape[1]
    weighted = masses[:, None] * np.column_stack([block.times(loadings), scores])
    measured = np.zeros((len(loadings), 2 * count + 3))
    measured[:, :-3] = block.transposed_times(weighted)
    rank = _rank_to_test(count)
    for span, piece in block.pieces():
        error = scores[span, :rank] @ loadings[:, :rank].T
        error -= piece
        measured[:, -3] += masses[span] @ np.square(error, out=error)
        measured[:, -2] += masses[span] @ piece
        measured[:, -1] += masses[span] @ np.square(piece, out=error)
    return measured


def _rank_to_test(count: int) -> int:
    """Below the number kept, so that the error is not zero whatever the eigenvalues."""
    return max(1, min(count - 1, 3))


def from_data(fit: Fit) -> dict[str, float]:
    """Residuals, relative to the size of what is compared, from one pass over the data."""
    loadings, eigenvalues, scores = fit.loadings, fit.eigenvalues, fit.scores
    masses, count, largest = fit.masses, fit.count, fit.eigenvalues[0]
    measured = fit.z.sum(partial(_measure, loadings=loadings), scores, masses)
    errors, sums, squares = measured[:, -3:].T
    score_sums = masses @ scores
    products = BlockMatrix.of(scores).scale_rows(np.sqrt(masses))
    covariance = gram(products) - np.outer(score_sums, score_sums) / masses.sum()
    cross = measured[:, count:-3] - np.outer(sums, score_sums) / masses.sum()
    spreads = np.outer(squares - sums**2 / masses.sum(), np.diag(covariance))
    # Rounding in the first component swamps the correlations of one that is far smaller.
    measurable = eigenvalues > 1e-7 * largest
    correlations = ratio(cross, np.sqrt(np.maximum(spreads, 0)), 0)
    correlations[fit.geometry.variances == 0] = 0
    predicted_error = fit.remaining_variance[_rank_to_test(count)]
    return {
        "orthonormal": _largest(loadings.T @ loadings - np.eye(count)),
        "eigenpairs": _largest(np.linalg.norm(measured[:, :count] - loadings * eigenvalues, axis=0))
        / largest,
        "covariance": _largest(covariance - np.diag(eigenvalues)) / largest,
        "correlations": _largest((correlations - fit.correlations)[:, measurable]),
        "error": abs(float(errors.sum() - predicted_error)) / fit.total_variance,
    }


def transitions(fit: Fit, counts: BlockMatrix, row_totals: Floats) -> dict[str, float]:
    """What holds of a table of counts or of indicators, measured on that table itself.

    `row_totals` include any levels that were left out, which move the centre of the others.
    """
    axes = np.flatnonzero(fit.eigenvalues > 1e-7 * fit.eigenvalues[0])
    rows, columns = fit.scores[:, axes], fit.coordinates[:, axes]
    roots, total = np.sqrt(fit.eigenvalues[axes]), row_totals.sum()
    column_totals = counts.transposed_times(np.ones(len(rows)))
    of_columns = counts.times(columns) / row_totals[:, None] - column_totals @ columns / total
    of_rows = counts.transposed_times(rows) / column_totals[:, None]
    squares = counts.apply(methodcaller("elementwise", np.square)).transposed_times(1 / row_totals)
    chi_squared = total * (squares / column_totals).sum() - column_totals.sum()
    return {
        "rows": _largest(of_columns / roots - rows) / _largest(rows),
        "columns": _largest(of_rows / roots - columns) / _largest(columns),
        # The sum above loses the digits of an inertia that is far under 1.
        "inertia": abs(chi_squared / total - fit.total_variance) / max(fit.total_variance, 1e-4),
    }


def against(fit: Fit, other: SecondOpinion) -> dict[str, float]:
    kept, largest = other.comparable, fit.eigenvalues[0]
    residuals = {"eigenvalues": _largest(other.eigenvalues - fit.eigenvalues) / largest}
    if kept.any():
        vectors = other.vectors[:, kept]
        images = fit.z.times(vectors)
        left = images / np.sqrt(fit.masses @ images**2)
        singular = np.sqrt(other.eigenvalues[kept])
        residuals |= {
            "vectors": _largest(vectors - fit.loadings[:, kept]),
            "scores": _largest(left * singular - fit.scores[:, kept]) / _largest(fit.scores),
            "coordinates": _largest(vectors * singular - fit.weighted_coordinates[:, kept])
            / largest**0.5,
        }
    return residuals
