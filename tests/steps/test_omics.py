"""Size factors, undetected amounts, clipping and binned dispersion, and two whole tutorials."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen import ReportError

RATIOS = {"normalize": "median_ratio"}


def size_factors(values):
    logs = np.log(np.where(values > 0, values, np.nan))
    return np.exp(np.nanmedian(logs - np.nanmean(logs, axis=0), axis=1))


def test_size_factors_come_from_the_variables_with_no_zero(counts, stored, run):
    counts[:, -6:] += 1
    found = run(stored(counts), RATIOS)
    factors = size_factors(counts[:, counts.all(0)])
    np.testing.assert_allclose(found["normalize.factors"].factor, factors)
    np.testing.assert_allclose(found["normalize.values"], counts / factors[:, None])


def test_with_few_such_variables_all_positive_values_count(counts, stored, run):
    counts[np.arange(24), np.arange(24)] = 0
    counts[5] = 0
    found = run(stored(counts), RATIOS)
    expected = size_factors(np.delete(counts, 5, axis=0))
    np.testing.assert_allclose(found["normalize.factors"].factor, expected)
    assert any(each.message.endswith("1 of 40 rows: 6.") for each in found.notices)


def test_one_dominant_variable_moves_no_size_factor(run):
    depths = np.array([1, 2, 0.5, 1.0])
    values = np.outer(depths, np.arange(10.0, 30))
    values[3, 0] = 1e6
    np.testing.assert_allclose(run(values, RATIOS)["normalize.factors"].factor, depths)


@pytest.mark.parametrize(
    "steps",
    [
        [RATIOS, {"transform": {"method": "log2", "offset": 10}}],
        [{"variable_features": 5}, RATIOS],
        [{"missing": {"zeros": True, "min_present": 0.6, "method": "half_min"}}],
        [{"missing": {"zeros": True, "method": "keep"}}, RATIOS, {"missing": "mean"}],
        [{"transform": {"method": "standardize", "min": -1, "max": 1}}],
    ],
)
def test_rows_of_the_fit_are_projected_onto_themselves(steps, counts, run):
    found = run(
        counts + (counts > 0),
        {"sample": {"name": "new", "rows": 7}},
        *steps,
        "pca",
        {"project": "new"},
    )
    scores = found["project.scores"]
    np.testing.assert_allclose(scores, found["pca.scores"].loc[scores.index], atol=1e-9)


def test_new_rows_may_not_have_size_factors_of_their_own(counts, run):
    own = {"normalize": {"name": "own", "of": "new", "method": "median_ratio"}}
    steps = [{"sample": {"name": "new", "rows": 7}}, own, RATIOS, "pca", {"project": "own"}]
    with pytest.raises(ReportError, match="on their own"):
        run(counts + 1, *steps)["project"]


def test_undetected_amounts(counts, stored, run):
    found = run(
        stored(counts), {"missing": {"zeros": True, "min_present": 0.7, "method": "half_min"}}
    )
    expected = pd.DataFrame(counts).replace(0, np.nan).dropna(axis=1, thresh=28)
    np.testing.assert_array_equal(found["missing.values"], expected.fillna(expected.min() / 2))
    left_out = f"{24 - expected.shape[1]} of 24 variables: V1"
    assert any(left_out in each.message for each in found.notices)


def test_a_real_zero_is_not_the_least_value(run):
    frame = pd.DataFrame({"a": [0, 3, np.nan, 5], "b": [1, 2, 7, 4.5]})
    assert list(run(frame, {"missing": "half_min"})["missing.values"].a) == [0, 3, 1.5, 5]


@pytest.mark.parametrize("step", [{"missing": "half_min"}, RATIOS])
def test_amounts_are_needed_before_their_logarithm(step, counts, run):
    with pytest.raises(ReportError, match="Move this step"):
        run(counts, {"transform": "log1p"}, step)[next(iter(step))]


@pytest.mark.parametrize("limits", [{"max": 1.5}, {"min": -0.4, "max": 2}, {"min": -1}])
def test_clipping_is_not_undone_by_the_pca(limits, counts, stored, run):
    found = run(stored(counts), {"transform": {"method": "standardize", **limits}}, "pca")
    z = (counts - counts.mean(0)) / counts.std(0, ddof=1)
    expected = z.clip(limits.get("min"), limits.get("max"))
    np.testing.assert_allclose(found["transform.values"], expected, atol=1e-12)
    assert (
        pytest.approx(np.linalg.eigvalsh(np.cov(expected.T))[-1])
        == found["pca.variance"].eigenvalue.PC1
    )


@pytest.mark.parametrize("logged", [[], [{"transform": "log1p"}]])
def test_binned_dispersion(logged, run):
    random = np.random.default_rng(0)
    counts = random.negative_binomial(2, 2 / (2 + np.geomspace(0.2, 40, 150)), (80, 150))
    frame = pd.DataFrame(counts).add_prefix("g")
    dispersions = np.log(frame.var() / frame.mean()).groupby(
        pd.cut(np.log1p(frame.mean()), 20), observed=True
    )
    expected = dispersions.transform(lambda each: (each - each.mean()) / each.std()).fillna(1)
    step = {"variable_features": {"method": "binned", "min_score": 0.5, "max_mean": 3}}
    found = run(frame, *logged, step)["variable_features.ranking"].score
    kept = expected[(expected > 0.5) & (np.log1p(frame.mean()) < 3)]
    assert found.to_dict() == pytest.approx(kept.to_dict())


# The variances of the first five axes, and the scores of the first eight cells on them.
TUTORIALS = {
    # scanpy 1.11.5
    "scanpy": (
        [32.110443653, 18.718636542, 15.607319716, 13.235281502, 4.802268818],
        [
            [-5.556, -7.21, -2.694, 10.143, 1.113, -1.444, -5.383, -5.055],
            [-0.258, -7.482, 1.584, 1.369, 8.153, -1.944, 2.218, 2.758],
            [0.187, -0.163, 0.663, -1.21, -1.332, -0.724, 0.142, 0.763],
            [-2.8, 8.019, -2.206, 0.7, 4.252, -2.274, -1.777, -1.633],
            [0.051, -3.007, 1.789, 2.906, -1.963, -1.738, -1.568, 1.111],
        ],
        1e-9,
    ),
    # Seurat 5.5.1, which does not centre again after clipping
    "seurat": (
        [50.3873, 20.2094, 14.9846, 14.0502, 10.0593],
        [
            [-4.73, -0.518, -3.189, 12.793, -3.129, -3.109, -5.024, -4.913],
            [-0.518, 4.592, -3.469, 0.101, -6.348, 0.926, -2.116, -2.916],
            [-0.781, 5.961, -0.847, 0.629, 1.266, -0.665, -0.197, -0.044],
            [-2.309, 6.868, -1.996, -0.374, 3.015, -2.32, -2.107, -0.82],
            [-0.072, -1.961, -5.106, 0.219, 7.845, -2.005, 1.116, -0.974],
        ],
        1e-3,
    ),
}


@pytest.mark.parametrize("tool", TUTORIALS)
def test_the_tutorial_in_the_docs(tool, shared, folder):
    text = (Path(__file__).parents[2] / "docs" / "guides" / "single-cell.md").read_text("utf-8")
    (folder / "spec.yaml").write_text(
        re.findall(f"```yaml {tool}.yaml\n(.*?)```", text, re.DOTALL)[0]
    )
    found = reportgen.run("spec.yaml", data=shared / "data" / "pbmc3k")
    variances, scores, tolerance = TUTORIALS[tool]
    assert len(found["pca.scores"]) == 2638
    assert list(found["pca.variance"].eigenvalue[:5]) == pytest.approx(variances, rel=tolerance)
    ours = found["pca.scores"].to_numpy()[:8, :5]
    assert min(abs(np.corrcoef(ours[:, at], scores[at])[0, 1]) for at in range(5)) > 0.999
