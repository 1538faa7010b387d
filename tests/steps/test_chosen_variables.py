"""Choosing variables leaves their values alone, wherever the choice stands among the steps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from sklearn.decomposition import PCA

pytestmark = pytest.mark.usefixtures("folder")

NAMES = [f"V{at + 1}" for at in range(24)]
VST = {"variable_features": {"method": "vst", "top": 8}}
LOG = {"transform": "log1p"}


def log_normalized(counts):
    return pd.DataFrame(np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)), columns=NAMES)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_seurats_pipeline_and_new_cells_wherever_vst_stands(run, stored, counts, place):
    steps = ["normalize", LOG]
    steps.insert(place, VST)
    pd.DataFrame(counts[30:], columns=NAMES)[NAMES[::-1]].to_csv("new.csv", index=False)
    new = {"read": {"name": "new", "path": "new.csv"}}
    results = run(stored(counts[:30]), *steps, {"pca": 3}, new, {"project": "new"})
    genes = run(counts[:30], VST).variable_features.ranking.index
    values = log_normalized(counts)[genes].to_numpy()
    scaled = (values - values[:30].mean(0)) / values[:30].std(0, ddof=1)
    expected = PCA(3).fit(scaled[:30]).transform(scaled)
    assert_allclose(results.pca.scores, expected[:30], atol=1e-9)
    assert_allclose(results.project.scores, expected[30:], atol=1e-9)
    assert not results.notices


def test_a_file_that_is_read_in_blocks(run, counts, monkeypatch):
    monkeypatch.setattr("reportgen.matrix.block_matrix.VALUES_PER_BLOCK", 100)
    pd.DataFrame(counts, columns=NAMES).to_parquet("cells.parquet", row_group_size=7)
    values = run("cells.parquet", VST, "normalize", LOG).transform.values
    assert_allclose(values, log_normalized(counts)[values.columns])


def standardized_rows(x):
    return (x - x.mean(1, keepdims=True)) / x.std(1, ddof=1, keepdims=True)


@pytest.mark.parametrize(
    ("steps", "reference"),
    [
        ([{"transform": "sqrt"}, {"normalize": 1}], lambda x: x**0.5 / (x**0.5).sum(1)[:, None]),
        ([{"missing": "mean"}, {"normalize": 1}], lambda x: x / x.sum(1)[:, None]),
        ([LOG, {"transform": "snv"}], lambda x: standardized_rows(np.log1p(x))),
        ([{"transform": "savgol"}], lambda x: savgol_filter(x, 11, 2)),
        (
            [{"transform": {"method": "clr", "offset": 1}}],
            lambda x: np.log1p(x) - np.log1p(x).mean(1)[:, None],
        ),
    ],
)
def test_every_change_along_rows_sees_whole_rows(run, stored, counts, steps, reference):
    results = run(stored(counts), VST, *steps, {"pca": {"scale": False}}, {"project": "data"})
    centred = results.pca.standardized
    expected = pd.DataFrame(reference(counts), columns=NAMES)[centred.columns]
    assert_allclose(centred, expected - expected.mean(), atol=1e-9)
    assert_allclose(results.project.scores, results.pca.scores, atol=1e-9)


def test_rows_are_kept_by_their_whole_total_and_set_aside_with_all_their_variables(run, counts):
    least = np.median(counts.sum(1))
    aside = {"select": {"name": "aside", "without": ["1"]}}
    deep = {"select": {"min_row_total": least}}
    results = run(counts, VST, aside, deep, "normalize", LOG, "pca", {"project": "aside"})
    expected = log_normalized(counts)[results.transform.values.columns]
    assert_allclose(results.transform.values, expected[counts.sum(1) >= least])
    assert_allclose(results.project.values, expected[1:])


def test_a_row_with_none_of_the_chosen_variables_is_not_empty(run, counts):
    counts[0] = np.eye(24)[0]
    values = run(counts, {"variable_features": {"method": "variance", "top": 3}}, "normalize")
    assert values.normalize.values.loc["1"].tolist() == [0, 0, 0]


def test_what_select_removes_counts_in_no_total(run, counts):
    genes = run(counts, VST).variable_features.ranking.index.tolist()
    dropped = [genes[0], next(name for name in NAMES if name not in genes)]
    frame = pd.DataFrame(counts + 0.0, columns=NAMES)
    for options, rest in [
        ({"drop": dropped}, frame.drop(columns=dropped)),
        ({"variables": genes}, frame[genes]),
        ({"min_column_total": 30}, frame.loc[:, frame.sum() >= 30]),
    ]:
        values = run(counts, VST, {"select": options}, {"normalize": 1}).normalize.values
        expected = rest.div(rest.sum(axis=1), axis=0).dropna()
        assert values.columns.tolist() == [name for name in genes if name in rest]
        assert_allclose(values, expected[values.columns])
