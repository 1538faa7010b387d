"""New rows that change a variable which was constant in the fit."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import mmread

import reportgen

COUNTS = ["normalize", {"transform": "log1p"}]


@pytest.fixture
def check(run, folder):
    def results(old, new, *steps):
        new.to_csv("new.csv", index=False)
        read = {"read": {"name": "new", "path": "new.csv"}}
        return run(old, *steps, read, {"project": "new"}, {"outliers": 2})

    return results


@pytest.mark.parametrize(("usual", "changed"), [(0, 500), (0, 0.01), (7.1, 7.2), (0, -1)])
@pytest.mark.parametrize(
    "steps",
    [
        ["pca"],
        [{"pca": {"scale": False}}],
        [{"transform": "standardize"}, "pca"],
        [{"missing": "mean"}, {"transform": "pareto"}, "pca"],
        [{"variable_features": {"method": "variance", "top": 4}}, "pca"],
    ],
)
def test_a_change_is_flagged_and_named(check, population, steps, usual, changed):
    old = pd.DataFrame(1000 * population(0, 5, 2)(40), columns=[*"abcde"]).assign(leak=usual)
    new = pd.DataFrame([old.mean()] * 3).assign(leak=[usual, changed, float(np.float32(usual))])
    results = check(old, new, *steps)
    assert results.outliers.projected.flagged.tolist() == [False, True, False]
    assert results.outliers.limits.flagged.new == 1
    first = results.outliers.flagged.iloc[0]
    assert first.variables == f"leak is {changed} (always {usual} in the fit)"
    assert first.beyond == "constant"


def test_a_variable_that_is_absent_is_reported_and_one_that_was_dropped_is_not(check, population):
    old = pd.DataFrame(population(0, 5, 2)(40), columns=[*"abcde"]).assign(leak=0.0, spare=0.0)
    new = pd.DataFrame([old.mean()]).assign(spare=9).drop(columns="leak")
    results = check(old, new, {"select": {"drop": "spare"}}, "pca")
    assert results.outliers.limits.flagged.new == 0
    assert "lack leak," in results.notices[-1].message


@pytest.mark.parametrize("scale", [True, False])
def test_a_few_counts_of_an_unseen_gene_are_chance_and_hundreds_are_not(
    check, stored, counts, scale
):
    new = pd.DataFrame(np.c_[counts[:4], [1, 3, 500, 12]], columns=[f"V{n + 1}" for n in range(25)])
    new.iloc[3, :24] *= 10
    results = check(stored(np.c_[counts, np.zeros(40)]), new, *COUNTS, {"pca": {"scale": scale}})
    assert (results.outliers.projected.beyond == "constant").tolist() == [False, False, True, False]


def test_real_cells_bring_unseen_genes_and_pass(run, shared):
    cells = mmread(next((shared / "data/pbmc3k").rglob("matrix*"))).tocsc()[:, :400].T.tocsr()
    unseen = np.asarray(cells[:200].sum(axis=0)).ravel() == 0
    assert (cells[200:][:, unseen].sum(axis=1) > 0).mean() > 0.9
    halves = [[str(row + 1) for row in range(start, start + 200)] for start in (0, 200)]
    results = run(
        cells,
        {"select": {"name": "new", "without": halves[0]}},
        {"select": {"without": halves[1]}},
        *COUNTS,
        {"variable_features": {"method": "variance", "top": 100}},
        {"pca": {"scale": False}},
        {"project": "new"},
        "outliers",
    )
    assert (results.outliers.projected.beyond == "constant").mean() <= 0.01


def test_the_report_names_the_variable(folder, population):
    old = pd.DataFrame(population(0, 5, 2)(40), columns=[*"abcde"]).assign(leak=0)
    old[:2].assign(leak=500).to_csv("new.csv", index=False)
    spec = {
        "steps": [
            "pca",
            {"read": {"name": "new", "path": "new.csv"}},
            {"project": "new"},
            "outliers",
        ],
        "report": ["outliers", "outlier_table", "outlier_contributions"],
    }
    reportgen.build(spec, data=old, formats="html")
    assert (folder / "report.html").read_text().count("leak is 500 (always 0 in the fit)") >= 4
