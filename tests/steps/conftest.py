import pickle
from functools import partial

import numpy as np
import pytest
from scipy.sparse import csr_array

import reportgen
from reportgen.matrix import block_matrix
from reportgen.preprocessing import blockwise


@pytest.fixture
def run():
    """The results of some steps on an array, a DataFrame or a path."""
    return lambda data, *steps: reportgen.run({"steps": list(steps)}, data=data)


@pytest.fixture(params=["dense", "dense blocks", "dense blocks by column", "sparse blocks"])
def stored(request, monkeypatch):
    """Stores an array in each way. Every function of a block makes a trip through pickle."""

    def pickling(method):
        def wrapper(self, function, *arguments, **options):
            return method(self, pickle.loads(pickle.dumps(function)), *arguments, **options)

        return wrapper

    for name in ("map", "apply"):
        monkeypatch.setattr(
            block_matrix.BlockMatrix, name, pickling(getattr(block_matrix.BlockMatrix, name))
        )
    if "blocks" in request.param:
        monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 200)
        monkeypatch.setattr(blockwise, "_MOST_CELLS_MADE_DENSE", 120)
    if "by column" in request.param:
        return partial(np.array, order="F")
    return csr_array if "sparse" in request.param else np.array


@pytest.fixture
def counts():
    """40 rows of 24 variables, about a third of them zeros, with no empty row or column."""
    random = np.random.default_rng(0)
    means = np.exp(0.5 * random.normal(size=(40, 2)) @ random.normal(size=(2, 24)))
    return random.poisson(means * np.geomspace(0.3, 8, 24)).astype(float)


@pytest.fixture
def population():
    """Makes a function that draws rows of one normal population with `rank` strong axes."""

    def make(seed, columns, rank):
        random = np.random.default_rng(seed)
        axes = 1.5 * random.normal(size=(rank, columns))
        return lambda n: random.normal(size=(n, rank)) @ axes + random.normal(size=(n, columns))

    return make
