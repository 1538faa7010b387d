from operator import methodcaller

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.preprocessing.replay import replay

NAMES = [f"V{at + 1}" for at in range(24)]
PIPELINES = [
    ["normalize", {"variable_features": 10}, {"transform": "log1p"}],
    [{"select": {"variables": NAMES[:2:-1]}}, "normalize", {"transform": "standardize"}],
    [{"transform": "pareto"}, {"select": {"drop": ["V3"]}}, {"transform": "snv"}],
    [
        {"transform": "savgol"},
        {"transform": "center"},
        {"variable_features": {"method": "variance", "top": 5}},
    ],
    [{"missing": "pca"}, {"transform": {"method": "clr", "offset": 1}}],
    [{"transform": "sqrt"}, {"transform": "diff"}],
]


@pytest.fixture
def project(run, tmp_path):
    """Fits `steps` and a PCA to `data`, and projects a file that holds the DataFrame `new`."""

    def results(data, new, *steps, own=()):
        new.to_csv(tmp_path / "new.csv", index_label="id")
        read = {"read": {"name": "new", "path": str(tmp_path / "new.csv"), "index": "id"}}
        last = {"project": "own" if own else "new"}
        mine = [{kind: {**options, "name": "own", "of": "new"}} for kind, options in own]
        return run(data, *steps, {"pca": {"components": 3, "divisor": "n"}}, read, *mine, last)

    return results


def frame(values):
    return pd.DataFrame(values, np.arange(len(values)) + 1, NAMES)


@pytest.mark.parametrize("steps", PIPELINES)
def test_fitted_rows_in_a_shuffled_file_land_on_themselves(project, stored, counts, steps):
    new = frame(counts[:9])[NAMES[::-1]].assign(extra=1000.5)
    results = project(stored(counts), new, *steps)
    scores = results.project.scores
    assert len(scores) >= 8
    assert_allclose(scores, results.pca.scores.loc[scores.index], atol=1e-9)
    assert_allclose(results.project.cos2, results.pca.individual_cos2.loc[scores.index], atol=1e-9)


@pytest.mark.parametrize("steps", PIPELINES)
def test_the_data_as_read_land_on_themselves(run, stored, counts, steps):
    results = run(stored(counts), *steps, "pca", {"project": "data"})
    assert_allclose(results.project.scores, results.pca.scores, atol=1e-9)


def test_new_rows_equal_a_scikit_learn_pipeline(project, counts):
    old, new = counts[:30], counts[30:]
    old[0, 3] = new[2, 5] = new[4, 20] = np.nan
    results = project(old, frame(new), {"missing": "mean"}, {"normalize": 1}, {"transform": "sqrt"})
    stages = SimpleImputer(), Normalizer("l1"), FunctionTransformer(np.sqrt), StandardScaler()
    expected = make_pipeline(*stages, PCA(3)).fit(old).transform(new)
    assert_allclose(results.project.scores, expected, atol=1e-10)
    assert results.notices[-1].message.endswith("filled from the fitted rows, 2 missing values.")


def test_a_new_rows_gaps_are_filled_as_the_same_fitted_rows_were(project, counts):
    counts[[0, 0, 1], [20, 22, 23]] = np.nan
    results = project(counts, frame(counts[:2]), {"missing": "pca"})
    assert_allclose(results.project.scores, results.pca.scores[:2], atol=1e-9)


def test_shared_steps_are_not_repeated_and_row_filters_never(run, counts):
    results = run(
        counts,
        {"transform": "standardize"},
        {"select": {"name": "high", "where": {"V24": {"min": 0}}}},
        {"select": {"where": {"V24": {"max": 0}}}},
        "pca",
        {"project": "high"},
        {"project": {"name": "all", "rows": "data"}},
    )
    high, everything = results.project.scores, results["all.scores"]
    assert len(everything) == len(high) + len(results.pca.scores) == 40
    assert_allclose(high, everything.loc[high.index], atol=1e-10)


def test_a_step_that_the_new_rows_had_alike_is_not_repeated(project, counts):
    own = [("transform", {"method": "log1p"})]
    results = project(counts, frame(counts), {"transform": "log1p"}, own=own)
    assert_allclose(results.project.scores, results.pca.scores, atol=1e-10)


def test_only_variables_that_matter_are_required(project, counts):
    steps = {"transform": "standardize"}, {"select": NAMES[:5]}
    new = frame(counts)[NAMES[:6]].assign(V6=[np.nan, *range(39)])
    results = project(counts, new, *steps)
    assert_allclose(results.project.scores, results.pca.scores, atol=1e-10)


def test_an_empty_new_row_is_named(project, counts):
    results = project(counts, frame(counts[:3] * [[1], [0], [1]]), "normalize")
    assert results.project.scores.index.tolist() == ["1", "3"]
    assert "'new': left out for a total of zero, 1 of 3 rows: 2." in results.notices[-1].message


def test_any_function_of_a_block_is_replayed(counts):
    names = np.array(NAMES, object)
    data = Dataset(BlockMatrix.of(counts), np.arange(40).astype(object), names)
    changed = data.apply(methodcaller("elementwise", np.sqrt))
    for start in (data, changed):
        assert_allclose(replay(start, changed.history, names, print).matrix.dense(), counts**0.5)


@pytest.mark.parametrize(
    ("change", "steps", "own", "message"),
    [
        (
            lambda new: new.drop(columns="V2"),
            ["normalize", {"select": NAMES[5:]}],
            [],
            "1 of the 24 .*: V2",
        ),
        (
            lambda new: new.assign(V2=[np.nan, *range(8)]),
            ["missing"],
            [],
            "row '1', column 'V2'. Leave",
        ),
        (
            lambda new: new.assign(V2=-3.0),
            [{"transform": "log1p"}],
            [],
            "row '1', column 'V2' is -3",
        ),
        (
            lambda new: new,
            [{"transform": "center"}],
            [("transform", {"method": "center"})],
            "`center` on their own",
        ),
        (lambda new: new, [], [("normalize", {})], "through `normalize with total 10000`, unlike"),
    ],
)
def test_refusals(project, counts, change, steps, own, message):
    with pytest.raises(ReportError, match=message):
        project(counts, change(frame(counts[:9])), *steps, own=own)["project.scores"]


def test_a_problem_in_the_projected_rows_own_step_is_told_once(folder, cli):
    (folder / "spec.yaml").write_text(
        "data: penguins.csv\n"
        "steps: [{normalize: {name: gappy}}, missing, pca, {project: gappy}]\n"
        "report: [methods, table: project.scores]\n"
    )
    assert cli("build", "spec.yaml").output.count("missing values") == 1
