"""Another analysis needs only another geometry. Correspondence analysis stands in for one here."""

import numpy as np
import pytest

from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.numerics.fit import decompose
from reportgen.numerics.geometry import Geometry, Standardization


class ChiSquare(Geometry):
    def refit(self, means, variances):
        return np.sqrt(self.center / self.decode(means))


@pytest.mark.parametrize("seed", range(5))
def test_a_chi_square_geometry_gives_correspondence_analysis(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.uniform(2, 30, (12, 5))) + 1.0
    shares = counts / counts.sum()
    masses, average = shares.sum(axis=1), shares.sum(axis=0)
    # The textbook route: the SVD of the standardised residuals.
    expected = np.outer(masses, average)
    left, singular, right = np.linalg.svd((shares - expected) / np.sqrt(expected))
    left, singular, right = left[:, :4], singular[:4], right[:4].T

    profiles = shares / masses[:, None]
    inertias = masses @ (profiles - average) ** 2 / average
    geometry = ChiSquare(average, np.ones(5), 1 / average, inertias, 1.0, scaled=False)
    fit = decompose(geometry.encode(BlockMatrix.of(profiles)), geometry, counts.sum(axis=1))

    signs = np.sign((fit.loadings * right).sum(axis=0))
    chi_square = counts.sum() * ((shares - expected) ** 2 / expected).sum()
    assert fit.total_variance == pytest.approx(chi_square / counts.sum())
    assert fit.eigenvalues == pytest.approx(singular**2)
    assert fit.scores * signs == pytest.approx(left * singular / np.sqrt(masses)[:, None])
    assert fit.variable_contributions == pytest.approx(100 * right**2)
    rows, axes = np.arange(12), np.arange(4)
    assert fit.individual_contributions(rows, axes) == pytest.approx(100 * left**2)
    assert fit.individual_cos2(rows, axes).sum(axis=1) == pytest.approx(1)
    assert geometry.decode(fit.approximation(4, rows, np.arange(5))) == pytest.approx(profiles)


@pytest.mark.parametrize("scaled", [True, False])
def test_a_refitted_geometry_is_that_of_the_other_rows(scaled):
    values = np.random.default_rng(0).normal(5, [1, 10, 100], (30, 3))
    matrix, some = BlockMatrix.of(values), values[:12]
    geometry = Standardization.of(matrix.moments(), 30, scaled)
    z = geometry.encode(matrix).dense()[:12]
    factors = geometry.refit(z.mean(axis=0), z.var(axis=0, ddof=1))
    expected = (some - some.mean(axis=0)) / (some.std(axis=0, ddof=1) if scaled else 1)
    assert (z - z.mean(axis=0)) * factors == pytest.approx(expected)
