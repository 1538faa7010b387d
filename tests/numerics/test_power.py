import numpy as np
import pytest

from reportgen.numerics import power

EIGENVALUES = np.array([10, 5, 4, 1, *np.linspace(0.9, 0.1, 36)])
AXES = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 40))).Q


class Product:
    """Multiplies by a matrix with a known spectrum, and counts the vectors."""

    def __init__(self, unit=1.0):
        self.matrix, self.count = unit * (AXES * EIGENVALUES) @ AXES.T, 0

    def __call__(self, vectors):
        self.count += vectors.size // 40
        return self.matrix @ vectors


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_it_reaches_the_eigenvalues_in_any_units(unit):
    traces = power.power_method(Product(unit), AXES[:, :3], 200, seed=0)
    np.testing.assert_allclose([t.quotients[-1] for t in traces], unit * EIGENVALUES[:3])
    assert max(trace.residuals[-1] for trace in traces) < 1e-12


def test_the_error_shrinks_by_the_ratio_of_eigenvalues():
    (trace,) = power.power_method(Product(), -AXES[:, :1], 35, seed=0)
    assert trace.angles[35] / trace.angles[34] == pytest.approx(0.5, rel=1e-3)


def test_deflation_uses_its_own_vectors_and_inherits_their_error():
    first, second = power.power_method(Product(), AXES[:, :2], 3, seed=0)
    assert abs(first.iterates[3] @ second.iterates[3]) < 1e-14
    assert 1e-3 < second.inherited <= second.angles[1:].min()


@pytest.mark.parametrize("method", [power.subspace_iteration, power.lanczos])
def test_rivals_get_equal_work_and_do_better(method):
    product = Product()
    angles = method(product, AXES[:, :3], 5, seed=0)
    assert product.count == 15
    traces = power.power_method(Product(), AXES[:, :3], 5, seed=0)
    assert angles[-1].max() < max(trace.angles[-1] for trace in traces)
