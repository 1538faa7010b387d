import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ortho_group

from reportgen.errors import ReportError
from reportgen.numerics.rotation import varimax


def test_a_hidden_simple_structure_is_found_in_order_and_sign():
    simple = np.kron(np.diag([0.9, 0.7, 0.5]), [[1], [0.8], [-0.6]])
    for seed in range(5):
        mixed = simple @ ortho_group.rvs(3, random_state=seed)
        for normalize in (True, False):
            matrix, converged = varimax(mixed, normalize=normalize)
            assert converged
            assert_allclose(mixed @ matrix, simple, atol=1e-9)


def test_among_several_peaks_it_finds_the_one_that_r_does():
    """R 4.3.3's varimax(eps = 1e-14). Kaiser's sweeps alone end on another peak."""
    values = np.random.default_rng(168).normal(size=(7, 3)).round(1)
    expected = [[-0.63609, 0.63052, -0.08851], [-1.15623, 0.0513, 0.20124]]
    assert_allclose((values @ varimax(values)[0])[:2], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        (232, [-0.62706, -0.41673, -0.35912, 2.20822, 0.75361]),
        (364, [0.19399, 1.71384, -1.00337, 0.3493, -0.12794]),
        (366, [-1.62721, -0.31993, 0.21893, 0.02478, 0.30214]),
    ],
)
def test_a_climb_that_passes_a_saddle_ends_where_that_of_r_does(seed, expected):
    """R's varimax(eps = 1e-15). A leap onto the saddle would lead to another peak."""
    values = np.random.default_rng(seed).normal(size=(12, 5)).round(1)
    assert_allclose((values @ varimax(values)[0])[0], expected, atol=1e-5)


def test_two_variables_leave_the_minimum_that_they_start_on(run, population):
    coordinates = run(population(0, 2, 1)(50), "pca", "rotate").rotate.coordinates.to_numpy()
    assert sorted(abs(coordinates).argmax(axis=1)) == [0, 1]
    assert (coordinates**2).sum(0) == pytest.approx([1, 1])


@pytest.mark.parametrize("scale", [True, False])
def test_scores_are_uncorrelated_and_agree_with_the_correlations(run, counts, scale):
    results = run(counts, {"pca": {"scale": scale}}, {"rotate": 4})
    rotated = results.rotate
    assert_allclose(rotated.scores.cov(), np.eye(4), atol=1e-10)
    measured = np.corrcoef(counts.T, rotated.scores.T)[:24, 24:]
    assert_allclose(rotated.correlations, measured, atol=1e-10)
    assert_allclose(rotated.variance.percent.sum(), results.pca.variance.cumulative.PC4)


def test_refusals(run, counts):
    with pytest.raises(ReportError, match="there is no PC3"):
        run(counts, {"pca": 2}, {"rotate": 3})["rotate.coordinates"]
    with pytest.raises(ReportError, match="rank 1"):
        run(counts[:, [5]] * [1, 2], {"pca": 2}, "rotate")["rotate.coordinates"]
