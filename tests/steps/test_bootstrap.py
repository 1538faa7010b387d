import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import reportgen
from reportgen._support import parallel, progress
from reportgen.errors import ReportError
from reportgen.matrix import block_matrix
from reportgen.numerics import bootstrap, replicates
from reportgen.numerics.fit import decompose
from reportgen.numerics.geometry import Standardization


def population(columns, spikes):
    axes = np.linalg.qr(np.random.default_rng(0).standard_normal((columns, len(spikes)))).Q
    return axes * spikes @ axes.T + np.eye(columns)


def drawn(seed, rows, covariance):
    noise = np.random.default_rng(seed).standard_normal((rows, len(covariance)))
    return noise @ np.linalg.cholesky(covariance).T


def run(data, scale=True, **options):
    steps = [{"pca": {"scale": scale}}, {"bootstrap": options}]
    return reportgen.run({"steps": steps}, data=data)


@pytest.mark.parametrize(("rows", "columns", "scale"), [(150, 6, False), (60, 15, True)])
def test_intervals_cover_about_95_percent(rows, columns, scale):
    covariance = truth = population(columns, [3 * columns, columns])
    if scale:
        truth = covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    values, vectors = (each[..., ::-1][..., :2] for each in np.linalg.eigh(truth))
    eigenvalues, loadings = [], []
    for seed in range(150):
        found = run(drawn(seed, rows, covariance), scale, resamples=199, components=2).bootstrap
        given = found.axes.low.notna().to_numpy()
        eigenvalues += list(((found.axes.low < values) & (values < found.axes.high))[given])
        middle = found.loading_midpoints.to_numpy()
        errors = abs(middle - vectors * np.sign((middle * vectors).sum(axis=0)))
        loadings += list((errors < found.loading_margins.to_numpy())[:, given].ravel())
    assert len(eigenvalues) > 200
    assert 0.91 < np.mean(eigenvalues) < 0.985
    assert 0.92 < np.mean(loadings) < 0.98


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    ("shape", "widest", "tolerance"),
    [((70, 9), 120, 1e-6), ((20, 50), 120, 1e-6), ((90, 60), 0, 5e-3)],
)
def test_each_route_equals_a_refit_on_copied_rows(shape, widest, tolerance, scale, monkeypatch):
    monkeypatch.setattr(bootstrap, "_WIDEST_DIRECT", widest)
    monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 2000)
    values = np.maximum(drawn(1, shape[0], population(shape[1], [900, 200])) + 1, 0)
    stored = block_matrix.BlockMatrix.of(sparse.csr_array(values))
    geometry = Standardization.of(stored.moments(), stored.shape[0], scale)
    fit = decompose(geometry.encode(stored), geometry, count=2)
    draw, drawn_weights = bootstrap._resamples, []

    def recorded(*arguments):
        drawn_weights.extend(batch := draw(*arguments))
        return batch

    monkeypatch.setattr(bootstrap, "_resamples", recorded)
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    found = bootstrap.resample(fit, 1, 3, 0)
    assert len(drawn_weights) == 3
    for at, weights in enumerate(drawn_weights):
        copied = values.repeat(np.rint(weights * len(values)).astype(int), axis=0)
        spectrum, vectors = np.linalg.eigh((np.corrcoef if scale else np.cov)(copied.T))
        cosine = vectors[:, -1] @ fit.loadings[:, 0]
        assert found.eigenvalues[at, 0] == pytest.approx(spectrum[-1], rel=tolerance)
        assert found.percent[at, 0] == pytest.approx(100 * spectrum[-1] / spectrum.sum(), tolerance)
        expected = vectors[:, -1] * np.sign(cosine)
        np.testing.assert_allclose(found.loadings[at, :, 0], expected, atol=tolerance)
        assert np.cos(np.radians(found.angles[at, 0])) == pytest.approx(abs(cosine), tolerance)


def test_tied_axes_get_no_interval_but_their_plane_is_stable():
    results = run(drawn(2, 400, population(8, [40, 10, 10, 3])), False)
    axes = results["bootstrap"]
    assert list(axes.stable) == [True, False, False, True, False]
    assert list(axes.withheld[1:4]) == ["unstable", "unstable", "not leading"]
    assert axes.span_angle.PC3 < 20
    assert list(results["bootstrap.loading_margins"].count()) == [8, 0, 0, 0, 0]


def test_noise_and_tiny_tables_get_no_interval():
    noise = [run(drawn(seed, 100, np.eye(10)))["bootstrap"] for seed in range(10)]
    assert not any(axes.stable.any() for axes in noise)
    assert run(drawn(0, 8, population(4, [200])))["bootstrap"].withheld.PC1 == "too few rows"


def test_order_units_and_storage_change_nothing():
    counts = np.random.default_rng(3).poisson(np.linspace(0.1, 4, 50)[:, None], (50, 5)) * 1.0
    expected = run(counts)
    assert expected["bootstrap"].stable.PC1
    for data in (counts[::-1], counts * np.arange(1, 6) + 9, sparse.csr_array(counts)):
        for name in ("bootstrap", "bootstrap.loading_margins"):
            pd.testing.assert_frame_equal(run(data)[name], expected[name], atol=1e-6)


def test_progress_is_reported():
    heard = []
    with progress.listening(heard.append):
        run(drawn(0, 3000, np.eye(5)))["bootstrap"]
    assert heard[-1].endswith("bootstrap: batch 16 of 16")


def test_too_few_resamples_for_the_level_are_refused():
    with pytest.raises(ReportError, match="at least 199 resamples"):
        run(drawn(0, 30, np.eye(3)), resamples=100, level=0.99)["bootstrap"]


@pytest.mark.parametrize("step", ["bootstrap", "component_tests.thresholds"])
def test_the_number_of_cores_changes_no_replicate(step, monkeypatch):
    monkeypatch.setattr(replicates, "_CELLS_PER_BATCH", 2000)
    values, tables = drawn(3, 60, population(8, [40, 10])), []
    for cores in (1, 4):
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        steps = ["pca", {"bootstrap": 50}, {"component_tests": 39}]
        tables.append(reportgen.run({"steps": steps}, data=values)[step])
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("method", ["mean", "pca"])
@pytest.mark.parametrize(("share", "withheld"), [(0.02, False), (0.15, True)])
def test_many_filled_gaps_withhold_the_intervals(method, share, withheld, tmp_path):
    values = drawn(4, 200, population(8, [40, 10]))
    values[np.random.default_rng(0).random(values.shape) < share] = np.nan
    steps = [{"missing": method}, "pca", {"bootstrap": 50}]
    spec = {"steps": steps, "report": ["interpretation", "methods"]}
    report = reportgen.build(spec, data=values, output=tmp_path, formats="html", jobs=1)
    first, page = report.results["bootstrap"].loc["PC1"], report.files[0].read_text("utf-8")
    assert ("intervals were taken" not in page) == withheld
    assert ("replaced by their variable" in page) == (withheld and method == "pca")
    assert (first.withheld == "filled gaps") == np.isnan(first.low) == withheld


@pytest.mark.parametrize("seed", range(4))
def test_swapping_two_variables_changes_no_interval(seed):
    values = drawn(seed, 50, population(2, [6]))
    one, other = (run(each, resamples=50)["bootstrap"] for each in (values, values[:, ::-1]))
    pd.testing.assert_frame_equal(one, other, rtol=1e-6)


@pytest.mark.parametrize("method", ["mean", "pca"])
@pytest.mark.parametrize("real", [0, 1, 2])
def test_filled_gaps_make_no_axis_stable_and_unsettle_no_real_one(method, real):
    random, stable = np.random.default_rng(0), []
    patterns = np.array([np.full(8, 1.5), np.resize([0.9, -0.9], 8)])[:real]
    for _ in range(20):
        values = random.standard_normal((100, 8)) + random.standard_normal((100, real)) @ patterns
        values[random.random(values.shape) < 0.3] = np.nan
        steps = [{"missing": method}, "pca", {"bootstrap": {"resamples": 100, "components": 3}}]
        stable.append(reportgen.run({"steps": steps}, data=values)["bootstrap"].stable)
    rates = np.mean(stable, axis=0)
    assert (rates[:real] >= 0.9).all()
    assert (rates[real:] < 0.1).all()


def test_gaps_are_found_again_after_rows_and_columns_are_left_out():
    values = drawn(5, 120, population(6, [20]))
    frame = pd.DataFrame(values, columns=list("abcdef")).assign(part=list("xy") * 60)
    frame.loc[frame.part == "y", ["b", "c"]] = np.nan
    frame.loc[::3, "a"] = np.nan
    rest = [{"select": {"where": {"part": "x"}, "drop": "a"}}, "pca", {"bootstrap": 50}]
    filled = reportgen.run({"steps": [{"missing": "pca"}, *rest]}, data=frame)
    complete = reportgen.run({"steps": rest}, data=frame)
    np.testing.assert_allclose(filled["bootstrap"].angle, complete["bootstrap"].angle, atol=1e-6)


def test_an_unscaled_fit_is_not_scaled_in_resamples_because_its_variances_are_one():
    values = drawn(6, 80, population(3, [2]))
    values = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    one, other = (run(each, False, resamples=100)["bootstrap"] for each in (values, 1.001 * values))
    np.testing.assert_allclose(one.angle, other.angle, rtol=1e-6)
