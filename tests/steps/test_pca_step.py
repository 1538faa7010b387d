"""Weights, orientation, and what must not matter to any result."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reportgen.errors import ReportError

TABLES = [
    "pca.variance",
    "pca.loadings",
    "pca.scores",
    "pca.individual_contributions",
    "project.scores",
    "outliers.limits",
    "outliers.t2_contributions",
    "outliers.q_contributions",
    "rotate.coordinates",
    "rotate.scores",
]
STEPS = [{"pca": 4}, {"project": "data"}, {"outliers": 3}, {"rotate": 3}]


def labelled(values):
    return pd.DataFrame(values).add_prefix("x").add_prefix("row", axis=0)


def assert_same(one, other):
    for name in TABLES:
        assert one[name].size
        pd.testing.assert_frame_equal(one[name], other[name], check_like=True, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_order_and_units_change_nothing(run, population, seed):
    frame, random = labelled(population(seed, 9, 3)(60)), np.random.default_rng(seed)
    moved = (frame + random.uniform(-100, 100, 9)) * 10 ** random.uniform(-9, 9, 9)
    shuffled = moved.iloc[random.permutation(60), random.permutation(9)]
    assert_same(run(frame, *STEPS), run(shuffled, *STEPS))


def test_storage_changes_nothing(run, stored, counts):
    steps = ["normalize", {"variable_features": 12}, {"transform": "log1p"}, *STEPS]
    assert_same(run(stored(counts), *steps), run(counts, *steps))


@pytest.mark.parametrize("scale", [True, False])
def test_full_rank_reconstructs_the_input(run, stored, counts, scale):
    results = run(stored(counts), {"pca": {"components": 24, "scale": scale}}, "reconstruct")
    assert_allclose(results["reconstruct.values"], counts, atol=1e-9)


def weighted(run, frame, **options):
    read = {"read": {"name": "weighed", "path": "weighed.csv", "annotations": "w"}}
    frame.to_csv("weighed.csv")
    return run(frame, read, {"pca": {"of": "weighed", "weights": "w", **options}})


def test_whole_weights_are_repeated_rows(run, folder, population):
    values, weights = population(0, 5, 2)(20), np.arange(20) % 4
    results = weighted(run, labelled(values).assign(w=weights), divisor="n")
    repeated = run(np.repeat(values, weights, axis=0), {"pca": {"divisor": "n"}})
    assert_allclose(results.pca.variance, repeated.pca.variance)
    assert_allclose(results.pca.loadings, repeated.pca.loadings, atol=1e-10)
    assert_allclose(np.repeat(results.pca.scores, weights, axis=0), repeated.pca.scores, atol=1e-10)
    assert_allclose(results.pca.individual_contributions.sum(), 100)


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, -1, 1], "row 'row1'"), ([1, 1, np.nan], "row 'row2'"), ([0, 0, 1], "at least two rows")],
)
def test_bad_weights(run, folder, population, weights, message):
    with pytest.raises(ReportError, match=message):
        weighted(run, labelled(population(0, 3, 1)(3)).assign(w=weights))["pca.variance"]


def test_orient_flips_only_the_axes_named_and_all_that_follows(run, counts):
    plain = run(counts, {"pca": 3}).pca
    first, third = plain.loadings.PC1.idxmin(), plain.loadings.PC3.idxmin()
    for orient, signs in [(first, [-1, 1, 1]), ({"PC1": first, "3": third}, [-1, 1, -1])]:
        results = run(counts, {"pca": {"components": 3, "orient": orient}}, {"project": "data"})
        assert_allclose(results.pca.correlations, plain.correlations * signs)
        assert_allclose(results.project.scores, plain.scores * signs)


@pytest.mark.parametrize(
    ("orient", "message"),
    [("height", "no variable 'height'"), ({"PC9": "V1"}, "no component 'PC9'")],
)
def test_bad_orientations(run, counts, orient, message):
    with pytest.raises(ReportError, match=message):
        run(counts, {"pca": {"components": 3, "orient": orient}})["pca.loadings"]


@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid value")
@pytest.mark.parametrize("unit", [1e-170, 1e-158, 1e170])
@pytest.mark.parametrize(
    "step", ["pca", {"transform": "pareto"}, {"missing": "pca"}, {"variable_features": 3}]
)
def test_a_variance_beyond_floating_point_is_refused_by_name(run, counts, stored, unit, step):
    counts[:, 2] *= unit
    counts[0, 0] = np.nan if "missing" in step else 0
    with pytest.raises(ReportError, match=r"column 'V3' runs from .* Change its units"):
        run(stored(counts), *([] if step == "pca" else [step]), "pca")["pca.variance"]


@pytest.mark.parametrize("unit", [1e-135, 1e135])
def test_units_within_floating_point_change_nothing(run, counts, unit):
    expected = np.linalg.eigvalsh(np.corrcoef(counts.T))[::-1][:20]
    counts[:, 2] *= unit
    assert_allclose(run(counts, "pca").pca.variance.eigenvalue, expected)


@pytest.mark.parametrize("unit", [1e-100, 1e-38, 1e38, 1e100])
def test_an_unscaled_pca_in_extreme_units_is_right_or_refused(run, counts, unit):
    steps = [{"pca": {"scale": False}}, {"outliers": 2}, {"bootstrap": 50}, "component_tests"]
    plain, results = run(counts, *steps), run(counts * unit, *steps)
    if not 1e-50 < unit < 1e50:
        with pytest.raises(ReportError, match="too large or too small for an unscaled PCA"):
            results["pca"]
        return
    assert_allclose(results["outliers"].q_ratio, plain["outliers"].q_ratio)
    assert_allclose(results["bootstrap"].angle, plain["bootstrap"].angle, rtol=1e-6)
    assert results["component_tests"].components.equals(plain["component_tests"].components)
