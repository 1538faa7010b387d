import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage

from reportgen.errors import ReportError
from reportgen.matrix import block, block_matrix, gram
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.numerics import describe


@pytest.fixture(autouse=True)
def _several_blocks(monkeypatch):
    monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 40)
    monkeypatch.setattr(gram, "_PANEL", 2)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("seed", range(8))
def test_blocks_agree_with_numpy(storage, seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(3, 60), random.integers(1, 12)
    values = random.normal(size=(rows, columns)) * (random.random((rows, columns)) < seed / 7)
    center, scale = random.normal(size=columns), random.uniform(1, 2, columns)
    kept, order = np.arange(rows) % 3 != 1, random.permutation(columns)
    blocks = BlockMatrix.of(storage(values)).standardize(center, scale).rows(kept).columns(order)
    z = ((values - center) / scale)[kept][:, order]
    moments = blocks.moments()
    right, left = random.normal(size=(columns, 2)), random.normal(size=(len(z), 2))
    for found, expected in [
        (blocks.dense(), z),
        (blocks.cells(np.array([1, 0, 1]), np.array([0])), z[[1, 0, 1], :1]),
        (blocks.times(right), z @ right),
        (blocks.transposed_times(left), z.T @ left),
        (gram.gram(blocks), z.T @ z),
        (blocks.stack(lambda each: each.row_squares()), (z**2).sum(axis=1)),
        (moments.mean, z.mean(axis=0)),
        (moments.variance, z.var(axis=0, ddof=1)),
        (moments.minimum, z.min(axis=0)),
        (moments.maximum, z.max(axis=0)),
        (blocks.minimum(), z.min()),
        (BlockMatrix.of(storage(abs(values))).minimum(), abs(values).min()),
    ]:
        np.testing.assert_allclose(found, expected, atol=1e-11)


@pytest.mark.parametrize("storage", [np.asarray, np.asfortranarray, sparse.csr_array])
def test_moments_pass_over_gaps(storage):
    values = np.random.default_rng(0).normal(size=(50, 3))
    values[:30, 0] = values[7, 2] = np.nan
    moments = BlockMatrix.of(storage(values)).moments()
    np.testing.assert_allclose(moments.variance, np.nanvar(values, axis=0, ddof=1))
    np.testing.assert_array_equal(moments.minimum, np.nanmin(values, axis=0))
    assert moments.missing.tolist() == [30, 0, 1]
    assert BlockMatrix.of(storage(values)).minimum() == np.nanmin(values)
    measured = BlockMatrix.of(storage(values))
    measured.moments()
    assert measured.columns(np.array([2, 0])).minimum() == np.nanmin(values[:, [2, 0]])


def test_constancy_does_not_depend_on_units():
    steps = np.arange(30.0)
    values = np.column_stack([0 * steps + 0.1, 0 * steps, 1e-30 * steps, 1e12 + steps])
    assert BlockMatrix.of(values).moments().constant.tolist() == [True, True, False, False]


def test_small_integers_do_not_wrap():
    values = sparse.csr_array(np.array([[60_000], [0], [50_000]], np.uint16))
    assert gram.gram(BlockMatrix.of(values))[0, 0] == 6.1e9


def test_a_huge_dense_table_is_refused(monkeypatch):
    monkeypatch.setattr(block, "MOST_DENSE_CELLS", 99)
    with pytest.raises(ReportError, match="10 × 10 values, over the limit"):
        BlockMatrix.of(sparse.eye_array(10)).dense()


def test_correlations_use_the_rows_that_each_pair_has():
    import pandas

    values = np.random.default_rng(0).normal(size=(40, 4)) + 1e6
    values[:9, 0] = values[5:20, 3] = np.nan
    blocks = BlockMatrix.of(values)
    found = describe.correlations(blocks, blocks.moments())
    np.testing.assert_allclose(found, pandas.DataFrame(values).corr(), atol=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_clustered_order_keeps_scipys_branches_together(seed):
    correlations = np.corrcoef(np.random.default_rng(seed).normal(size=(12, 20)))
    place = np.argsort(describe.clustered_order(correlations))
    branches = [[leaf] for leaf in range(12)]
    for first, second, *_ in linkage((1 - correlations)[np.triu_indices(12, 1)], "complete"):
        branches.append(branches[int(first)] + branches[int(second)])
        assert np.ptp(place[branches[-1]]) == len(branches[-1]) - 1
