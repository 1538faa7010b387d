import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.impute import SimpleImputer

from reportgen.errors import ReportError
from reportgen.numerics import imputation


def with_gaps(values, share=0.1):
    return np.where(np.random.default_rng(1).random(values.shape) < share, np.nan, values)


def refilled(values, k):
    """The method as published: refill from the shrunk fit, one step at a time."""
    (n, p), gaps = values.shape, np.isnan(values)
    filled = np.where(gaps, np.nanmean(values, 0), values)
    for _ in range(600):
        mean, sd = filled.mean(0), filled.std(0)
        u, d, vt = np.linalg.svd((filled - mean) / sd, full_matrices=False)
        e = d**2 / n
        noise = min(e[k], n * p / min(p, n - 1) * e[k:].sum() / ((n - 1 - k) * (p - k)))
        filled[gaps] = (mean + sd * (u[:, :k] * d[:k] * (1 - noise / e[:k]) @ vt[:k]))[gaps]
    return filled


def test_drop_names_the_rows(run, stored, counts):
    counts[[2, 30], [0, 5]] = np.nan
    results = run(stored(counts), "missing")
    assert_allclose(results["missing.values"], np.delete(counts, [2, 30], 0))
    assert results.notices[-1].message == "Left out for missing values, 2 of 40 rows: 3 and 31."


def test_mean(run, stored, counts):
    values = with_gaps(counts)
    results = run(stored(values), {"missing": "mean"})
    assert_allclose(results["missing.values"], SimpleImputer().fit_transform(values))
    assert f"{np.isnan(values).sum()} missing values" in results.notices[-1].message


@pytest.mark.parametrize(("rows", "k"), [(40, 2), (14, 1)])
def test_pca_rests_where_the_published_iteration_does(run, stored, counts, rows, k):
    values = with_gaps(counts[:rows, 6:])
    filled = run(stored(values), {"missing": {"method": "pca", "components": k}})["missing.values"]
    assert_allclose(filled, refilled(values, k), atol=1e-6)
    assert (filled.to_numpy() == values)[~np.isnan(values)].all()


def test_gaps_are_filled_after_an_implicit_centring(run, stored, counts):
    values = with_gaps(counts)
    filled = run(stored(values), {"transform": "center"}, {"missing": "mean"})["missing.values"]
    assert_allclose(filled, np.nan_to_num(values - np.nanmean(values, 0)), atol=1e-12)


def test_pca_recovers_data_of_low_rank_beside_a_constant(run):
    random = np.random.default_rng(0)
    values = np.c_[random.normal(size=(50, 2)) @ random.normal(size=(2, 8)), np.full(50, 7.0)]
    assert_allclose(run(with_gaps(values), {"missing": "pca"})["missing.values"], values, atol=1e-6)


def test_pca_follows_units_offsets_and_order(run, counts):
    values, units = with_gaps(counts), np.geomspace(1e-3, 1e6, 24)
    plain = run(values, {"missing": "pca"})["missing.values"].to_numpy()
    results = run(((values + 1e6) * units)[::-1, ::-1], {"missing": "pca"})
    moved = results["missing.values"].to_numpy()[::-1, ::-1]
    assert_allclose(moved / units - 1e6, plain, atol=1e-6)
    assert not any(notice.warning for notice in results.notices)


def test_warnings(run, counts, monkeypatch):
    monkeypatch.setattr(imputation, "MOST_ROUNDS", 2)
    values = with_gaps(counts)
    values[6] = np.nan
    results = run(values, {"missing": "pca"})
    assert "7" not in results["missing.values"].index
    assert results.notices[0].message.endswith("no value at all, 1 of 40 rows: 7.")
    (unsettled,) = (notice.message for notice in results.notices if notice.warning)
    assert "had not settled" in unsettled


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("drop", "every row has a gap, most often in 'V1'"),
        ({"method": "pca", "components": 3}, "Lower `components` to 2"),
        ({"method": "mean", "components": 1}, "is for `method: pca`"),
    ],
)
def test_refusals(run, options, message):
    values = np.array([[np.nan, 1, 2], [np.nan, 3, 1], [2, np.nan, 5], [1, 4, np.nan]])
    with pytest.raises(ReportError, match=message):
        run(values, {"missing": options})["missing.values"]


def test_an_empty_column_cannot_be_filled(run, counts):
    counts[:, 1] = np.nan
    with pytest.raises(ReportError, match="no value to fill the gaps from in V2"):
        run(counts, {"missing": "mean"})["missing.values"]


def test_complete_data_are_not_fitted_until_rows_are_projected(run, counts, monkeypatch):
    monkeypatch.setattr(imputation, "fit", None)
    results = run(counts, {"missing": "pca"}, "pca", "outliers")
    assert results["outliers.individuals"].equals(run(counts, "pca", "outliers")["outliers"])
