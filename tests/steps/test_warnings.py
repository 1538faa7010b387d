"""A warning fails `--strict`, so it is kept for what is unusual and can be acted on."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen._support.resources import shipped
from reportgen.building.inputs import plan_for
from reportgen.engine.run import Run

pytestmark = pytest.mark.usefixtures("folder")


def said(data, steps, *blocks):
    """The warnings and the notes, each as one text."""
    plan = plan_for({"steps": steps, "report": list(blocks) or ["methods"]}, data, None)
    (run := Run(plan)).compose(plan.blocks)
    run.complete()
    notices = run.notices(of_blocks=True)
    return [" ".join(n.message for n in notices if n.warning == kind) for kind in (True, False)]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def with_spreads(*spreads):
    return np.vstack([np.diag(spreads), -np.diag(spreads)]).astype(float)


@pytest.mark.parametrize(
    ("block", "warned"),
    [
        ("individuals", False),
        ("loadings", False),
        ({"individuals": {"axes": [5, 6]}}, False),
        ({"individuals": {"axes": [1, 6]}}, True),
        ({"correlation_circle": {"axes": [4, 5]}}, True),
        ({"loadings": {"axes": [5, 6]}}, True),
        ({"contributions": {"axes": [5]}}, True),
    ],
)
def test_a_late_tie_warns_only_where_one_of_its_axes_is_read(block, warned):
    warnings, notes = said(with_spreads(9, 7, 5, 3, 1, 1), [{"pca": {"scale": False}}], block)
    assert ("PC5/PC6" in warnings) == warned
    assert "PC5/PC6" in notes


def test_a_tie_among_the_first_axes_always_warns():
    assert "PC2/PC3" in said(with_spreads(9, 5, 5, 1), [{"pca": {"scale": False}}])[0]


def test_a_batch_that_is_the_treatment_warns_and_genes_that_follow_counts_do_not(rng):
    treated, depth = np.arange(80) % 2, rng.lognormal(8, 0.4, 80)
    values = pd.DataFrame(rng.normal(size=(80, 5)) + 3 * treated[:, None], columns=[*"abcde"])
    frame = values.assign(
        n_counts=depth, n_genes=depth**0.7, arm=np.where(treated, "drug", "none"), batch=treated
    )
    frame.to_csv("cells.csv", index=False)
    read = {"read": {"path": "cells.csv", "annotations": ["n_counts", "n_genes", "batch"]}}
    warnings, notes = said(None, [read, "pca", "associations"])
    assert "arm with batch" in warnings
    assert "n_genes" not in warnings
    assert "n_counts with n_genes" in notes


def test_what_a_step_made_so_is_only_noted(rng):
    amounts = rng.lognormal(0, 0.3, (50, 6))
    for step in ("normalize", {"transform": "clr"}):
        warnings, notes = said(amounts, [step, "pca", "diagnose"])
        assert not warnings
        assert "Every row sums" in notes


def test_limits_that_do_not_fit_warn_only_if_new_rows_are_held_to_them(rng):
    skewed = rng.lognormal(0, 2.5, (3000, 1)) * rng.lognormal(0, 0.3, (3000, 6))
    outliers = {"outliers": {"level": 0.99}}
    assert not said(skewed, ["pca", outliers])[0]
    assert "do not fit" in said(skewed, ["pca", {"project": "data"}, outliers])[0]


def test_a_new_row_with_no_value_is_not_passed_as_an_average_one(rng):
    frame = pd.DataFrame(rng.normal(size=(20, 3)), columns=[*"abc"])
    frame[:3].mul([1, np.nan, 1], axis=0).set_axis([*"xyz"]).to_csv("new.csv", index_label="id")
    new = {"read": {"name": "new", "path": "new.csv"}}
    steps = [{"missing": "mean"}, "pca", new, {"project": "new"}]
    assert reportgen.run({"steps": steps}, data=frame).project.scores.index.tolist() == ["x", "z"]


def test_pareto_scaling_is_kept_when_gaps_are_filled_after_it(rng):
    values = rng.normal(size=(30, 3)) * [1, 10, 100]
    steps = [{"transform": "pareto"}, {"missing": "mean"}, "pca"]
    variance = reportgen.run({"steps": steps}, data=values).pca.variance
    assert variance.eigenvalue.sum() == pytest.approx(values.std(axis=0, ddof=1).sum())


@pytest.mark.parametrize("name", ["gallery", "pbmc700", "penguins", "wine"])
def test_the_shipped_analyses_draw_no_warning(name):
    (run := Run(plan_for(shipped("analyses") / f"{name}.yaml", None, None))).complete()
    assert not [notice for notice in run.notices() if notice.warning]


@pytest.mark.parametrize(
    "name",
    [
        *("tables/penguins.csv", "tables/iris.data", "tables/USArrests.csv"),
        *("single_cell/pbmc-small.h5ad", "single_cell/anndata_v0.5.0.h5ad"),
    ],
)
def test_ordinary_files_pass_strict(cli, shared, name):
    assert cli("build", shared / "data" / name, "--format", "html", "--strict").exit_code == 0
