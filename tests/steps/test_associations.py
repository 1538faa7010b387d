import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import reportgen
from reportgen.errors import ReportError
from reportgen.numerics import associations

VARIABLES = list("abcde")


def table(seed=0, rows=60, **annotations):
    values = np.random.default_rng(seed).standard_normal((rows, 5))
    frame = pd.DataFrame(values, [f"s{row}" for row in range(rows)], VARIABLES)
    return frame.assign(**annotations)


def run(frame, *steps, pca="pca"):
    spec = {"data": {"variables": VARIABLES}, "steps": [pca, *(steps or ["associations"])]}
    return reportgen.run(spec, data=frame)


def said(results):
    results["associations"]
    return " ".join(notice.message for notice in results.notices)


def test_the_decathlon_equals_factominer(shared):
    case = shared / "cases/analysis/decathlon-supplementary"
    results = reportgen.run(case / "spec.yaml")
    for name in ("correlations", "eta2", "v_tests"):
        expected = pd.read_csv(case / f"associations.{name}.expected.csv", index_col=0)
        found = results[f"associations.{name}"].loc[expected.index]
        np.testing.assert_allclose(found, expected, atol=1e-9)


def test_the_penguins_equal_factominer(folder):
    steps = [{"missing": "drop"}, {"pca": {"divisor": "n", "sign": "sum"}}, "associations"]
    found = reportgen.run({"data": "penguins.csv", "steps": steps}).associations
    rows = ["species=Adelie", "species=Chinstrap", "species=Gentoo"]
    assert list(found.centres.PC1[rows]) == pytest.approx([-1.46389728, -0.37734072, 2.00575332])
    assert list(found.v_tests.PC2[rows]) == pytest.approx([-2.482853155, 10.4800056, -6.146884948])
    assert found.raw_p_values.PC2.species == pytest.approx(3.264099495e-31, rel=1e-6, abs=0)


def test_gaps_and_lone_levels_agree_with_scipy():
    random = np.random.default_rng(1)
    dose, site = 1e9 + random.standard_normal(60), random.choice(list("xyz"), 60).astype(object)
    dose[::7], site[::9], site[1] = np.nan, None, "alone"
    frame = table(dose=dose, site=site)
    results = run(frame)
    found = results.associations
    for axis, scores in results["pca.scores"].items():
        r = stats.pearsonr(frame.dose.dropna() - 1e9, scores[frame.dose.notna()])
        groups = scores.groupby(frame.site)
        assert found.correlations[axis].dose == pytest.approx(r.statistic, abs=1e-7)
        assert found.raw_p_values[axis].dose == pytest.approx(r.pvalue, abs=1e-6)
        anova = stats.f_oneway(*(group for _, group in groups))
        assert found.raw_p_values[axis].site == pytest.approx(anova.pvalue)
        assert found.centres[axis]["site=alone"] == pytest.approx(scores.iloc[1])
    expected = stats.false_discovery_control(found.raw_p_values, axis=None)
    np.testing.assert_allclose(found.p_values.to_numpy().ravel(), expected)


def test_whole_weights_give_the_effects_of_repeated_rows():
    random = np.random.default_rng(2)
    frame = table(dose=random.random(60), site=list("xyz") * 20, w=random.integers(0, 4, 60))
    weighted = run(frame, pca={"pca": {"weights": "w", "divisor": "n"}})
    copies = frame.loc[frame.index.repeat(frame.w)].reset_index(drop=True)
    repeated = run(copies, pca={"pca": {"divisor": "n"}})
    for name in ("associations.shares", "associations.centres"):
        np.testing.assert_allclose(weighted[name].sort_index(), repeated[name].sort_index())


def test_tests_hold_their_level_under_uneven_weights():
    random = np.random.default_rng(3)
    weights, noise = random.lognormal(0, 0.8, 120), random.standard_normal((120, 6000))
    groups = associations.separation(random.integers(4, size=120), 4, noise, weights)
    trend = associations.trend(random.standard_normal(120), noise, weights)
    for rejected in (groups.p_values < 0.05, trend.p_values < 0.05, abs(groups.v_tests) > 1.96):
        assert 0.035 < rejected.mean() < 0.065


def test_a_planted_batch_is_named_and_fails_a_check(tmp_path):
    frame = table(batch=["one", "two"] * 30, site=list("xyz") * 20)
    frame.loc[frame.batch == "two", VARIABLES] += 2
    spec = {
        "steps": ["pca", "associations"],
        "report": ["associations"],
        "checks": ["associations.eta2.PC1.batch < 0.3", "associations.eta2.PC1.site < 0.3"],
    }
    report = reportgen.build(spec, data=frame, output=tmp_path, formats="html")
    assert [check.passed for check in report.checks] == [False, True]
    p_values = report.results["associations.p_values"].stack()
    assert list(p_values[p_values < 0.05].index) == [("batch", "PC1")]
    assert "strongest links are batch on PC1" in report.files[0].read_text()


def test_confounded_pairs_of_each_kind_are_warned_of():
    random = np.random.default_rng(4)
    plate, age = np.repeat(list("pqrs"), 15), random.random(60)
    frame = table(plate=plate, arm=np.where(plate < "r", "drug", "none"), sex=list("fm") * 30)
    frame = frame.assign(day=np.arange(60.0) ** 2, age=age, height=age + 0.1 * random.random(60))
    results = run(frame)
    pairs = results["associations.confounding"]
    confounded = {"plate/arm", "plate/day", "arm/day", "age/height"}
    assert set(pairs.index[pairs.confounded]) == confounded
    counts = pd.crosstab(frame.plate, frame.sex)
    assert pairs.strength["plate/sex"] == pytest.approx(stats.contingency.association(counts))
    assert pairs.p_value["plate/sex"] == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert "plate with arm (Cramér's V = 1.00)" in said(results)
    assert "confounded" not in said(run(frame[[*VARIABLES, "arm", "sex", "age"]]))


def test_what_cannot_be_tested_is_left_out_and_named():
    rare = [1.0, 2.0] + [np.nan] * 58
    frame = table(code=[f"c{row}" for row in range(60)], lab="one", dose=2.5, rare=rare)
    results = run(frame)
    assert results["associations.p_values"].shape == (0, 5)
    for words in ("most rows: code", "a single value: lab and dose", "three values: rare"):
        assert words in said(results)
    with pytest.raises(ReportError, match="'lab' has a single value"):
        run(frame, {"associations": "lab"})["associations"]


def test_annotations_with_no_row_in_common():
    first, second = ["x", "y"] * 15 + [None] * 30, [None] * 30 + ["x", "y"] * 15
    dose = np.append(np.full(30, np.nan), np.arange(30))
    pairs = run(table(first=first, second=second, dose=dose))["associations.confounding"]
    assert list(pairs.strength.isna()) == [False, True, True]


def test_clusters_are_tested_only_when_named_and_then_with_a_warning():
    frame, size = table(), {"bin": {"column": "a", "breaks": 0, "into": "size"}}
    assert list(run(frame, "cluster", size, "associations")["associations"].index) == ["size"]
    assert "small even on noise" in said(run(frame, "cluster", {"associations": "cluster"}))


def test_an_index_is_tested_if_it_does_more_than_count():
    for start, expected in ((1900, ["year"]), (1, [])):
        frame = table().set_axis(pd.Index(np.arange(start, start + 60), name="year"))
        assert list(run(frame)["associations"].index) == expected


def test_row_order_and_storage_change_nothing():
    counts = np.random.default_rng(5).poisson(0.7, (60, 5)).astype(float)
    steps = [{"bin": {"column": "V1", "breaks": [1, 2]}}, "pca", "associations"]
    first, *others = (
        reportgen.run({"steps": steps}, data=data)
        for data in (counts, counts[::-1], sparse.csr_array(counts))
    )
    for other in others:
        for name in ("associations.v_tests", "associations.p_values"):
            pd.testing.assert_frame_equal(first[name], other[name])
