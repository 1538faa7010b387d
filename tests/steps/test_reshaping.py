"""`summarize`, `pivot`, `unpivot`, `crosstab` and `sample`, against pandas."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import reportgen
from reportgen import ReportError

IN_PANDAS = {
    **{name: name for name in ("mean", "median", "count", "min", "max")},
    **{"sd": "std", "se": "sem", "sum": lambda values: values.sum(min_count=1)},
    **{"q1": lambda values: values.quantile(0.25), "q3": lambda values: values.quantile(0.75)},
}


def long_table(seed, rows=120):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(50, 9, (rows, 2)), columns=["x", "y"])
    frame = frame.mask(random.random(frame.shape) < 0.3)
    return frame.assign(
        **{
            name: random.choice(list(levels), rows)
            for name, levels in [("site", "pqrst"), ("kind", "uvwxyz")]
        }
    ).assign(zone=lambda f: f.site.map(dict(zip("pqrst", "NNSSS", strict=True))))


def same(found, expected):
    assert sorted(found.index) == sorted(expected.index)
    assert sorted(found.columns) == sorted(expected.columns)
    np.testing.assert_allclose(found, expected.loc[found.index, found.columns].astype(float))


@pytest.mark.parametrize("statistic", IN_PANDAS)
@pytest.mark.parametrize("seed", range(2))
def test_each_statistic_by_two_columns(statistic, seed, run):
    frame = long_table(seed)
    found = run(frame, {"summarize": {"by": ["site", "kind"], "statistic": statistic}})
    expected = frame.groupby(["site", "kind"])[["x", "y"]].agg(IN_PANDAS[statistic])
    same(found["summarize.values"], expected.set_axis(expected.index.map(" / ".join)))
    assert list(found["summarize.annotations"].columns) == ["site", "kind", "zone"]


@pytest.mark.parametrize("statistic", ["sum", "mean", "sd"])
def test_groups_in_every_storage(statistic, counts, stored, run):
    steps = [{"derive": {"annotations": {"high": "V24 > 5"}}}, {"transform": "center"}]
    found = run(stored(counts), *steps, {"summarize": {"by": "high", "statistic": statistic}})
    expected = pd.DataFrame(counts - counts.mean(0)).groupby(counts[:, 23] > 5)
    np.testing.assert_allclose(found["summarize.values"], expected.agg(IN_PANDAS[statistic]))


def test_statistics_for_chosen_columns(run):
    frame = long_table(0)
    found = run(
        frame, {"summarize": {"by": "site", "statistic": {"y": "max", "x": ["mean", "sd"]}}}
    )
    expected = frame.groupby("site").agg(y=("y", "max"), x_mean=("x", "mean"), x_sd=("x", "std"))
    same(found["summarize.values"], expected)
    assert found["summarize.groups"]["count"].to_dict() == frame.site.value_counts().to_dict()
    assert [each.message for each in found.notices if "carried" in each.message] == [
        "These columns have several values in a group, and so are not carried over: kind."
    ]


def test_with_no_group_or_no_variable(run):
    frame = long_table(0)
    assert run(frame, "summarize")["summarize.values"].x.All == pytest.approx(frame.x.mean())
    found = run(frame[["site", "kind"]], {"summarize": "site"})["summarize.values"]
    assert found["count"].to_dict() == frame.site.value_counts().to_dict()


@pytest.mark.parametrize(
    "keys", [["10", "9", "-1"], ["13/01/2025", "02/12/2024", "30/11/2024"], [2.5, 1.0, 0.5]]
)
def test_numbers_and_dates_come_in_order(keys, run):
    frame = pd.DataFrame({"key": keys * 2, "x": [1.5, 7, 3, 1.5, 7, 3]})
    assert list(run(frame, {"summarize": "key"})["summarize.values"].x) == [3, 7, 1.5]


@pytest.mark.parametrize(
    "step",
    [
        {"summarize": "site"},
        {"crosstab": {"rows": "kind", "columns": "site"}},
        {"pivot": {"index": "site", "columns": "kind", "values": "x", "statistic": "sum"}},
    ],
)
def test_rows_with_no_group_are_named(step, run):
    frame = long_table(0)
    frame.loc[[3, 8], "site"] = None
    found = run(frame.rename(lambda n: f"r{n}"), step)
    found[next(iter(step))]
    said = [each.message for each in found.notices]
    assert "Left out for having no site, 2 of 120 rows: r3 and r8." in said


@pytest.mark.parametrize("statistic", ["mean", "median", "sum"])
def test_pivot(statistic, run):
    frame = long_table(1, 60)
    step = {"index": "site", "columns": "kind", "values": "x", "statistic": statistic}
    found = run(frame, {"pivot": step})
    same(
        found["pivot.values"], frame.groupby(["site", "kind"]).x.agg(IN_PANDAS[statistic]).unstack()
    )
    assert found["pivot.annotations"].zone.to_dict() == dict(zip("pqrst", "NNSSS", strict=True))
    absent = 30 - len(frame.groupby(["site", "kind"]))
    assert any(f"No row gives {absent} of the 30 cells" in each.message for each in found.notices)


@pytest.fixture
def results():
    return pd.DataFrame(
        {
            "tube": ["t1", "t1", "t2", "t2", "t3"],
            "ward": ["east", None, "west", "west", "east"],
            "analyte": ["Na", "K", "Na", "K", "K"],
            "unit": ["mM", "µM", "mM", "µM", "µM"],
            "result": [140.5, 4.1, 138, 3.9, 5.2],
        }
    )


PIVOT = {"index": "tube", "columns": "analyte", "values": "result"}


def test_other_columns_go_to_the_side_that_they_describe(results, run):
    found = run(results, {"pivot": PIVOT | {"fill": 0}})
    assert found["pivot.annotations"].to_dict() == {
        "ward": {"t1": "east", "t2": "west", "t3": "east"}
    }
    assert found["pivot.variables"].unit.to_dict() == {"Na": "mM", "K": "µM"}
    assert found["pivot.values"].Na.t3 == 0


def test_unpivot_undoes_pivot(results, run):
    back = {"unpivot": {"columns": "analyte", "values": "result"}}
    found = run(results, {"pivot": PIVOT}, back, "missing")["missing.table"].reset_index()
    expected = results.assign(ward=results.ward.ffill())
    ordered = (f[list(results)].sort_values("result", ignore_index=True) for f in (found, expected))
    assert_frame_equal(*ordered, check_dtype=False)


def test_answers_in_words_become_annotations(run):
    frame = pd.DataFrame({"who": [*"aabb"], "question": ["tea", "milk"] * 2, "said": [*"ynny"]})
    found = run(frame, {"pivot": {"index": "who", "columns": "question", "values": "said"}})
    assert found["pivot.table"].to_dict() == {
        "tea": {"a": "y", "b": "n"},
        "milk": {"a": "n", "b": "y"},
    }


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("tube", "t1", "'t1' has 2 rows for 'K'.*`statistic: mean`"),
        ("unit", "mM", "'K' has more than one 'unit': 'mM' and 'µM'"),
    ],
)
def test_what_cannot_share_a_cell_or_a_column(column, value, message, results, run):
    results.loc[4, column] = value
    with pytest.raises(ReportError, match=message):
        run(results, {"pivot": PIVOT})["pivot"]


@pytest.mark.parametrize("weights", [None, "w"])
def test_crosstab(weights, run):
    frame = long_table(2, 50).assign(w=np.linspace(0.5, 3, 50) ** 2)
    found = run(frame, {"crosstab": {"rows": "site", "columns": "kind", "weights": weights}})
    sums = {"values": frame.w, "aggfunc": "sum"} if weights else {}
    expected = pd.crosstab(frame.site, frame.kind, **sums).fillna(0)
    same(found["crosstab.values"], expected)
    same(found["crosstab.row_percent"], 100 * expected.div(expected.sum(axis=1), axis=0))
    same(found["crosstab.column_percent"], 100 * expected / expected.sum())


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("summarize:\n    statistic: sum\n    by: specie", "Did you mean 'species'?"),
        ("summarize:\n    by: sex\n    statistic: {island: mean}", "'island' holds text"),
        ("summarize:\n    by: sex\n    statistic: average", "must be 'mean', 'median'"),
        ("crosstab:\n    rows: sex\n    columns: iland", "Did you mean 'island'?"),
        ("pivot:\n    {index: sex, columns: year, statistic: sum,\n    values: mass}", "no column"),
        ("unpivot:\n    values: v\n    columns: sex", "already named 'sex'"),
        ("sample:\n    seed: a\n    rows: 345", "only 344 rows"),
    ],
)
def test_a_fault_gets_its_line(step, message, cli, folder):
    (folder / "spec.yaml").write_text(f"data: penguins.csv\nsteps:\n- {step}\n")
    done = cli("build", "spec.yaml", "--format", "html")
    assert (done.exit_code, "spec.yaml:5:" in done.output) == (2, True)
    assert message in done.output


def drawn(seed, total=100, rows=5):
    spec = {"steps": [{"sample": {"rows": rows, "seed": seed}}]}
    values = np.arange(2.0 * total).reshape(total, 2) ** 2
    return [int(label) for label in reportgen.run(spec, data=values)["sample"].index]


def test_a_seed_always_draws_the_same_rows():
    """Homework that was handed out must come out the same in every later release."""
    assert drawn("Zoë") == drawn("Zoe\N{COMBINING DIAERESIS}") == [21, 56, 68, 86, 97]
    assert drawn("Zoë") != drawn("Zoe")


def test_every_row_is_as_likely_to_be_drawn():
    times = np.bincount(np.concatenate([drawn(seed, 10, 3) for seed in range(200)]))[1:]
    assert times.sum() == 600
    assert abs(times - 60).max() < 3 * np.sqrt(200 * 0.3 * 0.7)


def test_individuals_can_be_projected_onto_the_axes_of_their_means(folder):
    steps = [{"missing": {"name": "birds"}}, "missing", {"transform": "log1p"}]
    steps += [{"summarize": ["species", "year"]}, "pca", {"project": "birds"}]
    found = reportgen.run({"data": "penguins.csv", "steps": steps})
    scores, of = found["project.scores"], found["project.annotations"]
    same(
        found["pca.scores"],
        scores.groupby(of.species + " / " + of.year.astype(int).astype(str)).mean(),
    )


def test_a_group_takes_one_unit_of_measurement_but_any_ward(results, run):
    with pytest.raises(ReportError, match="'t1' has more than one 'unit'"):
        run(results, {"summarize": "tube"})["summarize"]
    wards = results.assign(unit=["ICU", "A&E", "ICU", "A&E", "ICU"])
    assert len(run(wards, {"summarize": "tube"})["summarize"]) == 3


def test_answers_in_words_are_stacked_in_the_order_of_their_scale(run):
    frame = pd.DataFrame({"q1": ["often", "never", "seldom"], "q2": ["never", None, "often"]})
    frame = frame.assign(age=[31.5, 40, 22]).set_axis([*"abc"])
    counted = {"crosstab": {"rows": "variable", "columns": "value"}}
    found = run(frame, {"unpivot": {"stack": "q*"}}, counted)
    assert list(found["unpivot.annotations"].age) == [31.5, 40, 22] * 2
    assert found["crosstab.values"].to_dict("split")["data"] == [[1, 1, 1], [1, 0, 1]]
    assert list(found["crosstab.values"].columns) == ["never", "seldom", "often"]


def test_a_branch_tells_in_its_caption_what_it_left_out(folder, build):
    steps = "[summarize: {name: s, by: sex}, crosstab: {name: c, rows: sex, columns: island}]"
    spec = f"data: penguins.csv\nsteps: {steps}\nreport: [table: s, table: c.row_percent]"
    (folder / "spec.yaml").write_text(spec)
    page = build()["spec.html"].decode()
    assert page.count("11 rows are left out, since their group is not known.") >= 2
