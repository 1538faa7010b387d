import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

import reportgen
from reportgen.matrix import block_matrix
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.numerics import solvers
from reportgen.numerics.fit import decompose
from reportgen.numerics.geometry import Standardization

ROUTES = ["svd", "gram", "dual", "lanczos", "bidiagonal"]


@pytest.fixture(autouse=True)
def _several_blocks(monkeypatch):
    monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 900)


def counts(rows, columns, seed=0):
    """Counts with structure, whose columns range from nearly empty to full."""
    random = np.random.default_rng(seed)
    rates = np.exp(random.normal(size=(rows, 4)) @ random.normal(size=(4, columns)) / 3)
    values = random.poisson(rates * np.geomspace(0.01, 20, columns)).astype(float)
    values[np.arange(columns) % rows, np.arange(columns)] += 1
    return values


def fitted(values, count=None, solver=None, sign="largest", **options):
    blocks = BlockMatrix.of(values)
    weights, scaled = options.pop("weights", None), options.pop("scale", True)
    geometry = Standardization.of(blocks.moments(weights), blocks.shape[0], scaled, **options)
    return decompose(geometry.encode(blocks), geometry, weights, count, sign, solver)


@pytest.mark.parametrize("solver", ROUTES)
@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(120, 30), (30, 120)])
@pytest.mark.parametrize("scale", [True, False])
def test_every_route_gives_scikit_learns_answer(solver, storage, shape, scale):
    values = counts(*shape)
    fit = fitted(storage(values), 5, solver, scale=scale)
    z = values / values.std(axis=0, ddof=1) if scale else values
    reference = PCA(5, svd_solver="full").fit(z)
    np.testing.assert_allclose(fit.eigenvalues, reference.explained_variance_, rtol=1e-10)
    np.testing.assert_allclose(fit.percent, 100 * reference.explained_variance_ratio_, rtol=1e-10)
    np.testing.assert_allclose(fit.loadings, reference.components_.T, atol=1e-9)
    np.testing.assert_allclose(fit.scores, reference.transform(z), atol=1e-7)
    np.testing.assert_allclose(fit.row_squares, ((z - z.mean(axis=0)) ** 2).sum(axis=1))


@pytest.mark.parametrize("solver", ROUTES)
@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
def test_values_far_from_zero_lose_nothing(solver, storage):
    values = counts(120, 30)
    moved = values + np.where(np.arange(30) % 3, 0, 1e9)
    near, far = fitted(values, 4, "svd"), fitted(storage(moved), 4, solver)
    np.testing.assert_allclose(far.eigenvalues, near.eigenvalues, rtol=1e-9)
    np.testing.assert_allclose(far.scores, near.scores, atol=1e-5)


def test_small_components_keep_their_digits_on_a_large_table(monkeypatch):
    monkeypatch.setattr(solvers, "_QUICK_SVD_WORK", 0)
    random = np.random.default_rng(0)
    turn = np.linalg.qr(random.normal(size=(4, 4))).Q
    values = (random.normal(size=(500, 4)) * [1e4, 1, 1e-2, 1e-4]) @ turn
    singular = np.linalg.svd(values - values.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(fitted(values, scale=False).eigenvalues, singular**2 / 499, 1e-6)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((24, 11), "svd"),
        ((500_000, 50), "gram"),
        ((1_000_000, 2000), "gram"),
        ((300, 30_000), "dual"),
        ((100_000, 30_000), "lanczos"),
    ],
)
def test_the_solver_follows_the_shape(shape, expected):
    assert solvers.choose(*shape, 21) == expected
    assert solvers.choose(*shape, 21, sparse=True) == expected.replace("dual", "lanczos")


@pytest.mark.parametrize("offset", [0, 1e8])
def test_the_default_count_is_the_rank(offset):
    random = np.random.default_rng(1)
    values = random.normal(size=(40, 3)) @ random.normal(size=(3, 9)) + offset
    assert fitted(values).count == 3
    assert fitted(random.normal(size=(6, 50)) + offset).count == 5
    assert fitted(random.normal(size=(60, 50)) + offset).count == 20


def test_whole_weights_equal_repeated_rows():
    values, weights = counts(60, 6), np.random.default_rng(0).integers(1, 4, 60)
    weighted = fitted(sparse.csr_array(values), divisor="n", weights=weights.astype(float))
    repeated = fitted(np.repeat(values, weights, axis=0), divisor="n")
    np.testing.assert_allclose(weighted.eigenvalues, repeated.eigenvalues)
    np.testing.assert_allclose(np.repeat(weighted.scores, weights, 0), repeated.scores, atol=1e-9)


@pytest.mark.parametrize("solver", ["svd", "gram", "dual"])
@pytest.mark.parametrize("sign", ["largest", "sum"])
def test_equal_loadings_give_their_sign_to_the_first(solver, sign):
    fit = fitted(counts(50, 8)[:, -2:], 2, solver, sign)
    assert (fit.loadings[0] > 0).all()


def test_tied_eigenvalues_are_found():
    corners = np.array([[1, 1, 3], [1, -1, -3], [-1, 1, -3], [-1, -1, 3]], float)
    assert fitted(corners, scale=False).separated().tolist() == [True, False, True]


def test_what_remains_is_the_measured_error():
    values = counts(80, 12)
    fit = fitted(values, 5, "lanczos", scale=False)
    centred, everything = values - values.mean(axis=0), (np.arange(80), np.arange(12))
    errors = [((centred - fit.approximation(k, *everything)) ** 2).sum() / 79 for k in range(6)]
    np.testing.assert_allclose(fit.remaining_variance, errors)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("first", [[], [{"transform": "standardize"}]])
def test_one_pass_over_drifting_rows_far_from_zero_equals_the_svd(storage, first, monkeypatch):
    values = counts(400, 30)
    values[:, 3] = 7
    values[:, -4:] += 1e9 + 50 * np.arange(400)[:, None] // 200
    spec = {"steps": [*first, {"pca": 4}]}
    by_svd = reportgen.run(spec, data=values).pca
    expected = by_svd.variance, by_svd.loadings
    monkeypatch.setattr(solvers, "_QUICK_SVD_WORK", 0)
    by_gram = reportgen.run(spec, data=storage(values)).pca
    np.testing.assert_allclose(by_gram.variance, expected[0], rtol=1e-11)
    np.testing.assert_allclose(by_gram.loadings, expected[1], atol=1e-10)
