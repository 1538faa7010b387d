import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import mmread
from skmisc.loess import loess

from reportgen.errors import ReportError


def ranking(run, values, method, top=2000):
    results = run(values, {"variable_features": {"method": method, "top": top}})
    return results["variable_features.ranking"].score


def vst(x):
    mean, variance = x.sum(0) / len(x), x.var(0, ddof=1)
    trend = loess(np.log10(mean), np.log10(variance), span=0.3, degree=2)
    trend.fit()
    z = (x - mean) / np.sqrt(10**trend.outputs.fitted_values)
    assert (z > len(x) ** 0.5).any(), "the cap must come into play"
    return (np.minimum(z, len(x) ** 0.5) ** 2).sum(0) / (len(x) - 1)


@pytest.mark.parametrize(
    ("method", "reference"),
    [
        ("variance", lambda x: x.var(0, ddof=1)),
        ("dispersion", lambda x: x.var(0, ddof=1) / x.mean(0)),
        ("vst", vst),
    ],
)
def test_scores_best_first_and_never_a_constant(run, stored, method, reference):
    values = np.random.default_rng(0).poisson(np.geomspace(0.5, 20, 80), (30, 80)).astype(float)
    values[3, 20] = 90
    scores = ranking(run, stored(np.c_[values, np.zeros(30), np.ones(30)]), method)
    assert_allclose(scores[[f"V{at + 1}" for at in range(80)]], reference(values), rtol=1e-9)
    assert len(scores) == 80
    assert (np.diff(scores) < 1e-9).all()


@pytest.mark.parametrize("method", ["variance", "dispersion"])
def test_ties_go_to_the_earlier_column_whatever_the_rounding(run, stored, method):
    random = np.random.default_rng(0)
    column = random.random(60) * (random.random(60) < 0.5)
    values = np.column_stack([random.permutation(column) for _ in range(20)])
    assert ranking(run, stored(values), method, 3).index.tolist() == ["V1", "V2", "V3"]


def test_vst_on_few_cells_equals_seurat(run, shared):
    """FindVariableFeatures of Seurat 5.3, on the first 300 cells, where loess warns."""
    cells = mmread(next((shared / "data/pbmc3k").rglob("matrix*"))).tocsc()[:, :300].T
    scores = ranking(run, cells, "vst", 4)
    assert scores.index.tolist() == ["V21054", "V1956", "V4047", "V30934"]
    assert_allclose(scores, [8.03354276808, 7.03059287642, 6.66341908242, 6.24929210837], 1e-10)


def test_vst_warns_of_values_that_are_not_counts(run, counts):
    for values, warned in [(counts, False), (np.log1p(counts), True)]:
        results = run(values, {"variable_features": {"method": "vst", "top": 5}})
        results["variable_features.ranking"]
        assert any("raw counts" in notice.message for notice in results.notices) == warned


@pytest.mark.parametrize(
    ("values", "method", "message"),
    [
        (np.eye(4), "vst", "at least 20 varying variables, and there are 4"),
        (-np.eye(4), "dispersion", "row '1', column 'V1' is -1"),
        (np.ones((4, 4)), "variance", "no variable varies"),
    ],
)
def test_refusals(run, values, method, message):
    with pytest.raises(ReportError, match=message):
        ranking(run, values, method)


def test_vst_finds_markers_where_many_genes_share_a_mean(run):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(0, 1, 300), (30, 300))
    counts[:, :10] = rng.poisson(np.outer(np.arange(30) < 8, np.linspace(4, 12, 10)))
    seen_once = np.eye(30)[:, rng.integers(30, size=400)]
    scores = ranking(run, np.hstack([counts, seen_once]), "vst")
    assert set(scores.index[:10]) == {f"V{at + 1}" for at in range(10)}
    assert_allclose(scores[[f"V{at + 1}" for at in range(300, 700)]], 1)
    assert_allclose(ranking(run, np.eye(30), "vst"), 1)
