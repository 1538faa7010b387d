import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import signal, sparse, stats
from sklearn import preprocessing

import reportgen
from reportgen.errors import ReportError
from reportgen.matrix.sparse import SparseBlock

REFERENCES = [
    ("log1p", lambda x: np.log(1 + x)),
    ({"method": "log2", "offset": 1}, lambda x: np.log2(x + 1)),
    ({"method": "log2", "offset": 0.5}, lambda x: np.log2(x + 0.5)),
    ("sqrt", lambda x: x**0.5),
    ("center", lambda x: preprocessing.scale(x, with_std=False)),
    ("standardize", lambda x: stats.zscore(x, ddof=1)),
    ("pareto", lambda x: (x - x.mean(0)) / x.var(0, ddof=1) ** 0.25),
    ({"method": "clr", "offset": 1}, lambda x: np.log((x + 1) / stats.gmean(x + 1, 1)[:, None])),
    ("snv", lambda x: stats.zscore(x, axis=1, ddof=1)),
    ("savgol", lambda x: signal.savgol_filter(x, 11, 2)),
    (
        {"method": "savgol", "window": 7, "order": 3, "derivative": 2},
        lambda x: signal.savgol_filter(x, 7, 3, deriv=2),
    ),
    ({"method": "savgol", "window": 3, "order": 0}, lambda x: signal.savgol_filter(x, 3, 0)),
    ("diff", lambda x: x[1:] - x[:-1]),
]


@pytest.mark.parametrize(("options", "reference"), REFERENCES)
def test_each_transform_and_a_pca_of_it(run, stored, counts, options, reference):
    results = run(stored(counts), {"transform": options}, {"pca": {"scale": False}})
    expected = reference(counts)
    assert_allclose(results["transform.values"], expected, atol=1e-11)
    eigenvalues = np.linalg.eigvalsh(np.cov(expected.T))[::-1]
    assert_allclose(results.pca.variance.eigenvalue[:3], eigenvalues[:3], rtol=1e-9)


@pytest.mark.parametrize("second", [REFERENCES[at] for at in (5, 8, 9, 12)])
def test_transforms_follow_an_implicit_centring(run, stored, counts, second):
    first = {"transform": {"method": "center", "name": "centred"}}
    results = run(stored(counts), first, {"transform": {"method": second[0], "of": "centred"}})
    assert_allclose(results["transform.values"], second[1](counts - counts.mean(0)), atol=1e-11)


@pytest.mark.parametrize("at", [0, 1, 2, 3, 4, 5, 6, 12])
def test_sparse_data_stay_sparse(run, counts, at):
    results = run(sparse.csr_array(counts), {"transform": REFERENCES[at][0]})
    assert set(results._run.result(1).matrix.map(type)) == {SparseBlock}


def test_differences_keep_the_later_rows_labels_and_annotations(run):
    frame = pd.DataFrame({"day": list("abc"), "kind": list("xxy"), "v": [1.0, 4.0, 9.0]})
    table = run(frame, {"transform": "diff"})["transform.table"]
    assert table.to_dict("index") == {"b": {"kind": "x", "v": 3}, "c": {"kind": "y", "v": 5}}


def test_differences_of_blocks_of_one_row(run, stored):
    values = np.random.default_rng(0).normal(size=(4, 250))
    assert_allclose(
        run(stored(values), {"transform": "diff"})["transform.values"], np.diff(values, axis=0)
    )


@pytest.mark.parametrize("seed", range(20))
def test_savgol_of_any_window_and_width(run, stored, seed):
    random = np.random.default_rng(seed)
    window = 2 * int(random.integers(1, 20)) + 1
    order = int(random.integers(min(window, 5)))
    derivative = int(random.integers(order + 1))
    values = random.normal(size=(5, window + int(random.integers(3)) ** 4 * seed))
    options = {"method": "savgol", "window": window, "order": order, "derivative": derivative}
    expected = signal.savgol_filter(values, window, order, derivative)
    assert_allclose(
        run(stored(values), {"transform": options})["transform.values"], expected, atol=1e-9
    )


@pytest.mark.parametrize(("window", "order"), [(11, 10), (1001, 10)])
def test_savgol_keeps_a_polynomial_of_its_order(run, window, order):
    places = np.linspace(-1, 1, 1100)
    curve = np.polynomial.Polynomial(np.random.default_rng(0).normal(size=order + 1))
    options = {"method": "savgol", "window": window, "order": order, "derivative": 1}
    slopes = run(curve(places)[None], {"transform": options})["transform.values"].iloc[0]
    assert_allclose(slopes / (places[1] - places[0]), curve.deriv()(places), atol=1e-8)


def test_the_slope_of_a_flat_stretch_is_no_variable(run, stored):
    random = np.random.default_rng(0)
    spectra = np.hstack([random.random((30, 1)).repeat(20, axis=1), random.random((30, 20))])
    results = run(stored(spectra), {"transform": {"method": "savgol", "derivative": 1}}, "pca")
    assert results.pca.loadings.index[0] == "V16"


@pytest.mark.parametrize("table", ["data.values", "data.table", "data.summary", "pca.scores"])
def test_changing_a_frame_changes_nothing_else(run, stored, counts, table):
    given = stored(counts)
    results = run(given, "pca")
    before, frame = results[table].copy(), results[table]
    frame.iloc[:, :] = 0
    assert results[table].equals(before)
    assert (given == counts).all()


def test_a_constant_column_is_standardised_to_zero(run):
    values = np.column_stack([np.full(7, 0.1), np.arange(7)])
    assert not run(values, {"transform": "standardize"})["transform.values"].V1.any()


@pytest.mark.parametrize(
    ("options", "cell", "message"),
    [
        ("log2", 0, "row '2', column 'V3' is 0, which has no logarithm here. Give .* `offset`"),
        ("clr", 0, "row '2', column 'V3' is 0"),
        ("log1p", -1, "row '2', column 'V3' is -1, .* already logged"),
        ("sqrt", -0.5, "row '2', column 'V3' is -0.5, which has no square root"),
        ("snv", 2, "row '2' has the same value throughout"),
        ("snv", np.nan, "1 missing value, such as row '2', column 'V3'"),
        ("savgol", 1, "a window of 11 is wider than the 3 variables"),
        ({"method": "savgol", "window": 4}, 1, "must be odd"),
        ({"method": "savgol", "derivative": 3}, 1, "zero everywhere"),
        ({"method": "sqrt", "offset": 1}, 1, "`offset` is for log2 and clr, not sqrt"),
    ],
)
def test_refusals(run, stored, options, cell, message):
    values = stored(np.array([[1, 2, 3], [2, 2, cell], [4, 1, 5]], float))
    with pytest.raises(ReportError, match=message):
        run(values, {"transform": options})["transform.values"]


def test_a_scaled_pca_is_said_to_undo_pareto(run, counts):
    for scale in (True, False):
        results = run(counts, {"transform": "pareto"}, {"pca": {"scale": scale}})
        results["pca.variance"]
        assert any("undoes the Pareto" in each.message for each in results.notices) == scale


def test_savgol_warns_of_shuffled_wavelengths(run, counts):
    for names, warned in [(np.arange(24)[::-1], False), (np.roll(np.arange(24), 5), True)]:
        results = run(pd.DataFrame(counts, columns=names + 400), {"transform": "savgol"})
        results["transform.values"]
        assert any("not in order" in each.message for each in results.notices) == warned


def test_normalize_leaves_out_and_names_empty_rows(run, stored, counts):
    counts[4] = 0
    results = run(stored(counts), {"normalize": 100})
    expected = 100 * preprocessing.normalize(np.delete(counts, 4, 0), "l1")
    assert_allclose(results["normalize.values"], expected)
    assert results.notices[-1].message == "Left out for a total of zero, 1 of 40 rows: 5."


def test_normalize_refuses_centred_data(run, counts):
    with pytest.raises(ReportError, match="not counts or amounts"):
        run(counts - counts.mean(0), "normalize")["normalize.values"]


def test_bins_are_closed_on_the_left(run):
    values = np.array([[1, 2, 2.5, 3, np.nan, 9]]).T
    results = run(values, {"bin": {"column": "V1", "breaks": [2, 3]}})
    groups = results["bin.annotations"].V1_group.fillna("gap")
    assert groups.tolist() == ["< 2", "[2, 3)", "[2, 3)", "≥ 3", "gap", "≥ 3"]
    assert results["bin.groups"]["count"].tolist() == [1, 2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"breaks": [3, 2]}, "must rise"),
        ({"breaks": [2], "labels": ["a"]}, "need 2 different `labels`"),
        ({"breaks": [2], "into": "V2"}, "already named 'V2'"),
    ],
)
def test_bad_bins(run, counts, options, message):
    with pytest.raises(ReportError, match=message):
        run(counts, {"bin": {"column": "V1", **options}})["bin.groups"]


def test_a_pca_keeps_the_pareto_scaling_by_default():
    values = np.random.default_rng(0).normal(size=(20, 3)) * [1, 10, 100]
    results = reportgen.run({"steps": [{"transform": "pareto"}, "pca"]}, data=values)
    assert results.pca.variance.eigenvalue.sum() == pytest.approx(values.std(axis=0, ddof=1).sum())
