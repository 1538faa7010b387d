from dataclasses import replace

import numpy as np
import pytest

from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.numerics import identities, solvers
from reportgen.numerics.fit import decompose
from reportgen.numerics.geometry import Standardization


def fitted(values, count=None, **options):
    blocks = BlockMatrix.of(values)
    weights, scaled = options.pop("weights", None), options.pop("scale", True)
    geometry = Standardization.of(blocks.moments(weights), blocks.shape[0], scaled, **options)
    return decompose(geometry.encode(blocks), geometry, weights, count)


def failures(fit):
    residuals = identities.from_data(fit) | identities.against(fit, identities.second_opinion(fit))
    return {name for name, value in residuals.items() if not value <= identities.tolerance(fit)}


def mixed(rows=60, columns=8):
    random = np.random.default_rng(3)
    return random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns))


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    ("values", "options"),
    [
        (mixed(), {}),
        (mixed(), {"count": 1, "divisor": "n"}),
        (mixed(), {"weights": np.arange(60.0)}),
        (mixed() + 1e9, {}),
        (mixed() * np.geomspace(1e-6, 1e6, 8), {"scale": False}),
        (mixed(7, 40), {}),
        (mixed(2, 3), {}),
        (mixed(9, 1), {}),
        (mixed()[:, [0, 1, 2, 0]], {"count": 4}),
        (np.eye(6), {}),
    ],
)
def test_a_correct_fit_passes(values, options, large, monkeypatch):
    if large:
        monkeypatch.setattr(solvers, "_QUICK_SVD_WORK", 0)
    assert failures(fitted(values, **options)) == set()


def stretched(fit):
    return replace(fit, loadings=fit.loadings * 1.00001)


def turned(fit):
    turn = np.eye(4)
    turn[:2, :2] = [[np.cos(1e-4), -np.sin(1e-4)], [np.sin(1e-4), np.cos(1e-4)]]
    return replace(fit, loadings=fit.loadings @ turn, scores=fit.scores @ turn)


def other_divisor(fit):
    return replace(fit, spectrum=fit.spectrum * 59 / 60)


def one_sign(fit):
    return replace(fit, scores=fit.scores * [1, -1, 1, 1])


def swapped_rows(fit):
    return replace(fit, scores=fit.scores[[1, 0, *range(2, 60)]])


@pytest.mark.parametrize(
    ("corrupt", "broken", "intact"),
    [
        (stretched, {"orthonormal", "vectors"}, {"covariance"}),
        (turned, {"eigenpairs", "covariance", "vectors", "coordinates"}, {"orthonormal"}),
        (other_divisor, {"eigenpairs", "eigenvalues", "error", "correlations"}, {"vectors"}),
        (one_sign, {"correlations", "error", "scores"}, {"covariance"}),
        (swapped_rows, {"correlations", "error", "scores"}, {"eigenpairs"}),
    ],
)
def test_a_corrupted_fit_fails(corrupt, broken, intact):
    found = failures(corrupt(fitted(mixed(), 4)))
    assert broken <= found
    assert not intact & found
