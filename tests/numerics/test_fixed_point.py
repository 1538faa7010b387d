import numpy as np
import pytest

from reportgen.numerics.fixed_point import fixed_point


@pytest.mark.parametrize("seed", range(5))
def test_a_slow_linear_iteration_rests_at_its_solution_in_few_steps(seed):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.normal(size=(4, 4))).Q
    pull, push = axes * [0.99, 0.9, 0.5, -0.3] @ axes.T, random.normal(size=4) / 100
    # Plain steps would need about 2,000.
    rested, converged = fixed_point(lambda x: pull @ x + push, np.zeros(4), 1e-11, 60)
    assert converged
    np.testing.assert_allclose(rested, np.linalg.solve(np.eye(4) - pull, push), atol=1e-8)


def test_it_leaves_a_point_that_repels():
    rested, converged = fixed_point(lambda x: np.tanh(1.2 * x), np.array([1e-4]), 1e-12, 500)
    assert converged
    assert rested == pytest.approx(0.65857, abs=1e-5)


def test_a_cycle_is_not_called_rest():
    assert not fixed_point(lambda x: -x, np.array([0.001]), 1e-9, 50)[1]
