"""`regress`, and the tests that come after it."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reportgen
from reportgen import ReportError
from reportgen.building.inputs import run_for
from reportgen.results.axes import Evidence

STEP = {"regress": {"remove": "batch", "keep": "group"}}


def experiment(seed, rows, columns, uneven=0.0, batches=2, effect=0.0):
    """The share `uneven` of the rows have their batch decided by their group."""
    random, places = np.random.default_rng(seed), np.arange(rows)
    group = places % 2
    batch = np.where(places < uneven * rows, group * (batches - 1), places // 2 % batches)
    values = random.normal(size=(rows, columns)) + 3 * random.normal(size=(batches, columns))[batch]
    values += effect * np.outer(group, random.normal(size=columns))
    frame = pd.DataFrame(values).add_prefix("v")
    frame = frame.assign(group=np.array([*"ab"])[group], batch=[f"b{each}" for each in batch])
    return frame.iloc[random.permutation(rows)].rename(lambda row: f"s{row}")


def design(frame, *names):
    return pd.get_dummies(frame[list(names)], drop_first=True).to_numpy(float)


@pytest.mark.parametrize("seed", range(3))
def test_it_subtracts_the_centred_part_of_a_joint_fit(seed, run):
    frame = experiment(seed, 30, 6, uneven=0.5, batches=4, effect=2)
    frame["order"] = 1e9 + np.random.default_rng(seed).random(30)
    values = frame.filter(regex="^v").to_numpy()
    removed = design(frame, "batch", "order")
    removed -= removed.mean(0)
    both = np.column_stack([removed, design(frame, "group"), np.ones(30)])
    expected = values - removed @ np.linalg.lstsq(both, values)[0][:4]
    steps = [{"derive": {"annotations": {"order": "order"}}}]
    found = run(frame, *steps, {"regress": {"remove": ["batch", "order"], "keep": "group"}})
    np.testing.assert_allclose(found["regress.values"], expected, atol=1e-6)
    np.testing.assert_allclose(found["regress.values"].mean(), values.mean(0))


def test_in_every_storage(counts, stored, run):
    steps = [{"derive": {"annotations": {"depth": "row | sum"}}}, {"regress": "depth"}]
    depth = counts.sum(1) - counts.sum(1).mean()
    expected = counts - np.outer(depth, depth @ counts / (depth @ depth))
    np.testing.assert_allclose(run(stored(counts), *steps)["regress.values"], expected, atol=1e-10)


def test_dates_with_a_row_each_are_a_drift(run):
    days = np.array([0, 1, 2, 10, 30, 31])
    frame = pd.DataFrame({"x": 5 + 0.5 * days, "y": [1.0, 5, 2, 8, 3, 4]}).rename(lambda n: f"s{n}")
    frame["day"] = (np.datetime64("2024-01-01") + days).astype(str)
    found = run(frame, {"regress": "day"}, "pca")
    assert set(found["regress.values"].x) == {frame.x.mean()}
    assert list(found["pca.loadings"].index) == ["y"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"remove": "batch", "keep": "site"}, "'batch' and 'site' cannot be told apart"),
        ({"remove": ["group", "batch", "site"]}, "of 'batch' and 'site' cannot be told apart"),
        ({"remove": "lab"}, "'lab' is the same in every row"),
        ({"remove": "tube"}, "Leave out 'tube', which has 12 levels"),
        ({"remove": "v1"}, "List it under `annotations`"),
        ({"remove": "sex"}, "'sex' has 1 gap"),
        ({"remove": "batch", "keep": "grop"}, "Did you mean 'group'"),
    ],
)
def test_what_cannot_be_fitted_is_named(step, message, run):
    frame = experiment(0, 12, 3).assign(lab="here", tube=[f"t{n}" for n in range(12)])
    frame = frame.assign(site=frame.batch + "!", sex=[None, *"mf" * 5, "m"])
    with pytest.raises(ReportError, match=message):
        run(frame, {"regress": step})["regress"]


def test_new_rows_lose_the_effects_that_were_fitted(folder):
    frame = experiment(0, 24, 5, uneven=0.4, batches=3)
    frame.to_csv("fitted.csv")
    steps = [STEP, "pca", {"read": {"name": "new", "path": "new.csv"}}, {"project": "new"}]
    spec, new = {"data": "fitted.csv", "steps": steps}, frame[frame.batch != "b0"]
    new.drop(columns="group").to_csv("new.csv")
    found = reportgen.run(spec)
    np.testing.assert_allclose(found["project"], found["pca.scores"].loc[new.index], atol=1e-10)
    new.replace("b2", "b9").to_csv("new.csv")
    with pytest.raises(ReportError, match="'batch' is 'b9' in some of these rows"):
        reportgen.run(spec)["project"]


def test_a_link_is_tested_with_the_batch_in_the_model(run):
    frame = experiment(1, 24, 4, batches=6, effect=0.7)
    found = run(frame, STEP, "pca", {"associations": "group"})
    scores = found["pca.scores"].to_numpy()
    models = [design(frame, "batch"), design(frame, "batch", "group")]
    without, whole = (np.linalg.lstsq(np.c_[x, np.ones(24)], scores)[1] for x in models)
    expected = stats.f.sf((without - whole) / (whole / 17), 1, 17)
    np.testing.assert_allclose(found["associations.raw_p_values"].loc["group"], expected)


def findings(frames, *between):
    """How many tables have an axis to read, and how many a link."""
    axes = links = 0
    for frame in frames:
        steps = [STEP, *between, "pca", {"component_tests": 39}, "associations"]
        run = run_for({"steps": steps}, frame, None)
        tests, linked = run.result(len(steps) - 1), run.result(len(steps))
        axes += Evidence(linked.analysis, tests.noise, linked).retained > 0
        links += (linked.p_values < 0.05).any()
    return axes, links


@pytest.mark.parametrize(
    ("layout", "between"),
    [
        ({"rows": 12, "columns": 300, "uneven": 0.7}, []),
        ({"rows": 24, "columns": 100, "batches": 12}, []),
        ({"rows": 60, "columns": 8, "uneven": 0.8}, []),
        (
            {"rows": 16, "columns": 600, "uneven": 0.7},
            [{"variable_features": {"top": 40, "method": "variance"}}],
        ),
    ],
)
def test_noise_gives_no_finding(layout, between):
    axes, links = findings((experiment(seed, **layout) for seed in range(40)), *between)
    # Links are tested at 5%, so about two of these tables should show one.
    assert axes <= 1
    assert links <= 4


def test_noise_would_give_one_to_a_test_that_did_not_know(run):
    frames = (experiment(seed, 12, 300, uneven=0.7) for seed in range(5))
    for frame in frames:
        adjusted = run(frame, STEP)["regress.table"]
        assert run(adjusted, "pca", "associations")["associations.p_values"].PC1.group < 0.05


@pytest.mark.parametrize("layout", [(20, 200, 0.7), (60, 8, 0.6)])
def test_a_real_effect_is_still_found(layout):
    assert min(findings(experiment(seed, *layout, effect=1.5) for seed in range(10))) >= 9


def test_an_uneven_design_is_noted(run):
    for uneven, count in [(0, 0), (0.8, 1)]:
        found = run(experiment(0, 40, 3, uneven), STEP)
        found["regress"]
        assert sum("2.8 times their usual variance" in n.message for n in found.notices) == count
