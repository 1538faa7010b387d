import numpy as np
import pandas as pd
import pytest

from reportgen.building.automatic.draft import Draft
from reportgen.building.compose import compose


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng):
    """Sixty rows of six variables on two factors, with nothing wrong."""
    weights = np.array([[1, 1, 1, 0.3, 0.2, 0.1], [0.1, 0.3, 0.2, 1, 1, 1]])
    values = 20 + rng.normal(size=(60, 2)) @ weights + 0.4 * rng.normal(size=(60, 6))
    return pd.DataFrame(values, [f"s{row}" for row in range(60)], list("abcdef"))


@pytest.fixture
def counts(rng):
    """Two kinds of 100 cells each, and 300 genes of very different levels."""
    levels = rng.lognormal(0, 1.5, 300) * rng.lognormal(0, 0.7, (2, 300))
    return rng.poisson(np.repeat(levels / levels.mean(axis=1, keepdims=True), 100, axis=0))


@pytest.fixture
def spec_of():
    """The automatic spec of some data, once every block of it has been shown."""

    def written(data):
        draft = Draft(data)
        assert all(check.passed for check in compose(draft.for_report()).checks)
        return draft.text()

    return written
