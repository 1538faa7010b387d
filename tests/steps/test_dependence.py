"""Rows in time order and rows nested in subjects: what is claimed of them, and what is not."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from sklearn import datasets

import reportgen
from reportgen.building.compose import compose
from reportgen.building.inputs import plan_for
from reportgen.document import Figure, Prose
from reportgen.engine.run import Run
from reportgen.errors import ReportError

STEPS = ["pca", "component_tests", "associations", {"bootstrap": {"resamples": 60}}]
TRIES = 20


def series(random, rows=80, columns=6, memory=1.0):
    """Unrelated AR(1) series, which a `memory` of 1 makes random walks."""
    noise = random.standard_normal((rows, columns))
    noise[1:] *= np.sqrt(1 - memory**2) or 1
    return signal.lfilter([1], [1, -memory], noise, axis=0)


def table(values):
    return pd.DataFrame(values).add_prefix("x")


def dated(values):
    days = pd.date_range("2021-01-01", periods=len(values))
    return table(values).assign(date=days.strftime("%Y-%m-%d"))


def ramp(rows):
    return np.linspace(-1.7, 1.7, rows)[:, None]


def sites(random, count, rows, memory=1.0, trend=0.0):
    parts = [
        dated(series(random, rows, 6, memory) + trend * ramp(rows)).assign(site=name)
        for name in "abcdefgh"[:count]
    ]
    return pd.concat(parts).sort_values("date", ignore_index=True)


def study(random, sizes=(15,) * 12, effect=0.0, within=False, responses=0.0):
    """`responses` is how much the subjects differ in their response to the treatment."""
    subjects = np.repeat(np.arange(len(sizes)), sizes)
    treated = np.arange(len(subjects)) % 2 if within else subjects % 2
    own, response = random.standard_normal((2, len(sizes), 6))[:, subjects]
    values = own + random.standard_normal(own.shape)
    values += treated[:, None] * (effect + responses * response)
    names = [f"S{each:02}" for each in subjects]
    return table(values).assign(subject=names, treatment=np.where(treated, "drug", "placebo"))


def cows(frame):
    return frame.drop(columns="subject").assign(cow=pd.factorize(frame.subject)[0] + 1)


def run(frame, steps=STEPS, **read):
    return reportgen.run({"data": read, "steps": steps}, data=frame)


def nodes(frame, steps, report):
    return compose(Run(plan_for({"steps": steps, "report": report}, frame, None))).nodes


def claims(frame, annotation):
    """Whether the report reads PC1, calls it stable, and links it with the annotation."""
    analysis = Run(plan_for({"steps": STEPS, "report": ["interpretation"]}, frame, None))
    paragraphs = [node for node in compose(analysis).nodes if isinstance(node, Prose)]
    p_values = analysis.table("associations.raw_p_values").to_frame().PC1
    linked = p_values.get(f"{annotation} (trend)", p_values.get(annotation)) < 0.05
    return len(paragraphs) > 1, analysis.table("bootstrap").to_frame().stable.PC1, linked


def rates(make, annotation, tries=TRIES):
    random = np.random.default_rng(0)
    return np.mean([claims(make(random), annotation) for _ in range(tries)], axis=0)


def noisy(frame, random):
    return frame.assign(**(frame.filter(like="x") + series(random, len(frame), memory=0)))


def halves(rows):
    return np.repeat(["before", "after"], rows // 2)


NOTHING_TO_FIND = {
    "walks": (lambda r: dated(series(r)), "date"),
    "wide walks": (lambda r: dated(series(r, 40, 30)), "date"),
    "walks under noise": (lambda r: dated(series(r) + 2 * series(r, memory=0)), "date"),
    "autoregression": (lambda r: dated(series(r, memory=0.8)), "date"),
    "newest first": (lambda r: dated(series(r))[::-1], "date"),
    "shuffled": (lambda r: dated(series(r)).sample(frac=1, random_state=r), "date"),
    "years": (lambda r: table(series(r, 30)).set_axis(pd.RangeIndex(1980, 2010, name="Y")), "Y"),
    "no time column": (lambda r: table(series(r)).assign(phase=halves(80)), "phase"),
    "noise and no time column": (
        lambda r: table(series(r, 120) + 2.5 * series(r, 120, memory=0)).assign(phase=halves(120)),
        "phase",
    ),
    "three sites": (lambda r: sites(r, 3, 40), "date"),
    "eight sites": (lambda r: sites(r, 8, 20), "date"),
    "sites one after another": (
        lambda r: (
            sites(r, 3, 40)
            .sort_values(["site", "date"], ignore_index=True)
            .drop(columns="date")
            .assign(phase=np.tile(halves(40), 3))
        ),
        "phase",
    ),
    "three rows a day": (
        lambda r: (
            dated(series(r, 40)).iloc[np.arange(120) // 3].reset_index(drop=True).pipe(noisy, r)
        ),
        "date",
    ),
    "subjects": (study, "treatment"),
    "six subjects": (lambda r: study(r, [15] * 6), "treatment"),
    "many subjects": (lambda r: study(r, [3] * 50), "treatment"),
    "unbalanced": (lambda r: study(r, r.integers(2, 30, 12)), "treatment"),
    "uneven responses": (lambda r: study(r, within=True, responses=1.5), "treatment"),
    "numbered mice": (
        lambda r: study(r).drop(columns="subject").assign(mouse=np.repeat(range(101, 113), 15)),
        "treatment",
    ),
    "numbered cows": (lambda r: cows(study(r)).sample(frac=0.95, random_state=r), "treatment"),
    "cows that leave early": (lambda r: cows(study(r, r.integers(5, 16, 12))), "treatment"),
    "six numbered cows": (lambda r: cows(study(r, [15] * 6)), "treatment"),
    "treated sites": (lambda r: study(r).rename(columns={"subject": "site"}), "treatment"),
    "an unknown name": (lambda r: study(r).rename(columns={"subject": "Kuh"}), "treatment"),
}


def test_false_claims_are_rare():
    """Twenty tries tell a rate only roughly, so each kind has a loose bound and all a tight one."""
    found = pd.DataFrame({kind: rates(*case) for kind, case in NOTHING_TO_FIND.items()})
    assert found.max()[found.max() > 0.2].to_dict() == {}
    assert (found.mean(axis=1) < 0.07).all()


REAL = {
    "trend": (lambda r: dated(ramp(80) + series(r, memory=0.5)), "date"),
    "walks that drift": (lambda r: dated(10 * ramp(80) + series(r)), "date"),
    "trend at sites": (lambda r: sites(r, 3, 40, memory=0.5, trend=1), "date"),
    "shift": (
        lambda r: dated(1.5 * np.sign(ramp(80)) + series(r, memory=0.5)).assign(phase=halves(80)),
        "phase",
    ),
    "between subjects": (lambda r: study(r, effect=2.5), "treatment"),
    "between numbered cows": (lambda r: cows(study(r, effect=2.5)), "treatment"),
    "within subjects": (lambda r: study(r, effect=2, within=True), "treatment"),
    "within four subjects": (lambda r: study(r, [16] * 4, effect=3, within=True), "treatment"),
}


@pytest.mark.parametrize("kind", REAL)
def test_real_effects_are_found(kind):
    read, stable, linked = rates(*REAL[kind], tries=10)
    assert min(read, linked) >= 0.9
    assert stable >= 0.7


@pytest.mark.parametrize(("memory", "own"), [(1, 0), (1, 1), (0.8, 0.8)])
def test_a_factor_that_series_share_is_found_and_is_no_trend(memory, own):
    def shared(random):
        return dated(series(random, 80, 1, memory) + 0.6 * series(random, memory=own))

    read, stable, linked = rates(shared, "date")
    assert min(read, stable) >= 0.8
    assert linked <= 0.2


def scored(frame):
    results = run(frame)
    return frame.assign(score=results.pca.scores.PC1.to_numpy()), results.associations


def test_a_treatment_of_subjects_gets_the_t_test_of_their_means():
    frame, found = scored(study(np.random.default_rng(1), range(4, 16), effect=1))
    means = frame.groupby(["treatment", "subject"]).score.mean()
    expected = stats.ttest_ind(means["drug"], means["placebo"]).pvalue
    assert found.raw_p_values.PC1.treatment == pytest.approx(expected)


def test_a_treatment_within_subjects_gets_the_paired_t_test():
    frame, found = scored(study(np.random.default_rng(1), [6] * 10, effect=0.5, within=True))
    means = frame.groupby(["treatment", "subject"]).score.mean()
    expected = stats.ttest_rel(means["drug"], means["placebo"]).pvalue
    assert found.raw_p_values.PC1.treatment == pytest.approx(expected)


TABLES = ["bootstrap", "component_tests.thresholds", "associations.p_values"]


def assert_same_numbers(one, other):
    for name in TABLES:
        pd.testing.assert_frame_equal(one[name].sort_index(), other[name].sort_index(), atol=1e-6)


def groups(random, count, size, columns=6):
    codes = np.repeat(np.arange(count), size)
    values = 2 * random.standard_normal((count, columns))[codes]
    return table(values + random.standard_normal(values.shape)), [f"g{each}" for each in codes]


def labelled(random, name, count, size):
    frame, labels = groups(random, count, size)
    return frame.assign(**{name: labels, "island": [f"i{int(each[1:]) % 2}" for each in labels]})


def correlated(random):
    return table(series(random, memory=0) + 2 * series(random, 80, 1, 0))


INDEPENDENT = {
    "sorted by a hidden group": lambda r: groups(r, 3, 40)[0],
    "sorted by many hidden groups": lambda r: groups(r, 100, 10)[0],
    "hidden triplicates": lambda r: groups(r, 20, 3)[0],
    "copied rows": lambda r: table(series(r, 9, memory=0).repeat(7, axis=0)),
    "replicates side by side": lambda r: groups(r, 6, 4, 100)[0],
    "sorted by a variable": lambda r: correlated(r).sort_values("x0", ignore_index=True),
    "sorted by a skewed one": lambda r: np.exp(correlated(r)).sort_values("x0", ignore_index=True),
    "species within islands": lambda r: labelled(r, "species", 8, 15),
    "cell types": lambda r: labelled(r, "cell_type", 12, 20),
    "batches in turn": lambda r: labelled(r, "batch", 6, 10).assign(date=dated([0] * 60).date),
    "a trend over noise": lambda r: dated(ramp(80) + series(r, memory=0)),
    "subjects that are alike": lambda r: correlated(r).assign(subject=np.repeat(range(10), 8)),
}


@pytest.mark.parametrize("kind", INDEPENDENT)
def test_order_and_groups_alone_change_no_number(kind):
    frame = INDEPENDENT[kind](np.random.default_rng(0))
    assert_same_numbers(run(frame), run(frame, independent=True))


@pytest.mark.parametrize(
    ("name", "values", "is_variable"),
    [
        ("plot", np.repeat([*range(101, 107), *range(201, 207)], 15), False),
        ("visit", np.tile(range(1, 16), 12), False),
        ("dose", np.repeat(range(1, 13), 15), True),
        ("mass", np.repeat(range(50, 86, 3), 15), True),
        ("stars", np.repeat(range(1, 7), [15, 15, 45, 60, 30, 15]), True),
        ("preference", np.tile(range(1, 7), 30), True),
    ],
)
def test_numbers_of_subjects_and_visits_are_told_from_measurements(name, values, is_variable):
    frame = study(np.random.default_rng(0)).drop(columns="subject")
    frame = frame.assign(treatment=halves(180), **{name: values})
    if name == "stars":
        frame["treatment"] = np.where(values > 3, "good", "poor")
    assert (name in run(frame).pca.loadings.index) == is_variable
    assert name in run(frame, variables=["x0", name]).pca.loadings.index


def test_a_few_subjects_with_personal_names_are_the_units_of_their_treatment():
    frame = study(np.random.default_rng(0), sizes=(15,) * 8)
    people = ["Ann", "Bo", "Cy", "Di", "Eli", "Fay", "Gus", "Hal"]
    names = dict(zip(frame.subject.unique(), people, strict=True))
    renamed = frame.assign(who=frame.subject.map(names)).drop(columns="subject")
    named, numbered = (run(each)["associations.raw_p_values"] for each in (renamed, frame))
    np.testing.assert_allclose(named.loc["treatment"], numbered.loc["treatment"])


def test_the_methods_count_only_the_p_values_that_were_adjusted_together():
    told = nodes(study(np.random.default_rng(0)), ["pca", "associations"], ["methods"])
    text = " ".join(node.filled(node.source) for node in told if isinstance(node, Prose))
    assert "the 6 p-values were adjusted together" in text


def said_of(results):
    return [each for each in results.notices if each.message.startswith("The rows ")]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        *((name, None) for name in ("penguins.csv", "iris.data", "wine_with_header.data")),
        *((name, None) for name in ("decathlon.csv", "USArrests.csv", "peach_spectra_brix.csv")),
        ("daily-treasury-rates_short.csv", "a time series, in the order of Date"),
        ("ozoneNA.csv", "a time series, in the order of the index"),
        ("chocolat.csv", "29 subjects (column Juge)"),
    ],
)
def test_real_files_are_taken_for_what_they_are(shared, name, said):
    results = run(shared / "data/tables" / name, [{"missing": "mean"}, "pca", "component_tests"])
    results["component_tests"]
    assert [said in each.message for each in said_of(results)] == ([True] if said else [])


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_tables_sorted_by_a_group_that_they_do_not_name_are_no_series(load, scale):
    steps = [{"pca": {"scale": scale}}, *STEPS[1:]]
    assert_same_numbers(run(load().data, steps), run(load().data, steps, independent=True))


@pytest.mark.parametrize("make", [study, lambda random: sites(random, 3, 30)])
def test_the_order_of_rows_and_columns_changes_no_number(make):
    frame = make(np.random.default_rng(0))
    assert_same_numbers(run(frame), run(frame.sample(frac=1, random_state=0).iloc[:, ::-1]))


def test_the_automatic_report_says_it_once_in_a_note_and_colours_by_the_treatment(tmp_path):
    frame = study(np.random.default_rng(0), effect=2.5)
    report = reportgen.build(frame, output=tmp_path, formats="html", jobs=1)
    (note,) = said_of(report)
    assert "12 subjects (column subject)" in note.message
    assert not any(each.warning for each in report.notices)
    page = report.files[0].read_text("utf-8")
    assert "PC1 and PC2, coloured by treatment" in page
    assert "resamples of the 12 subjects" in page
    assert "confounded" not in page


def test_declared_columns_leave_the_variables_and_give_the_recognised_numbers():
    frame = sites(np.random.default_rng(0), 3, 30)
    numbers = {"lake": pd.factorize(frame.site)[0] * 7, "dive": pd.factorize(frame.date)[0]}
    plain = frame.drop(columns=["site", "date"]).assign(**numbers)
    declared, recognised = run(plain, subject="lake", time="dive"), run(frame)
    pd.testing.assert_frame_equal(declared["bootstrap"], recognised["bootstrap"])
    found, expected = (each.associations.raw_p_values for each in (declared, recognised))
    np.testing.assert_allclose(found.loc[["lake", "dive"]], expected.loc[["site", "date"]])


def test_a_declaration_needs_no_evidence_and_independence_overrules_any():
    noise, walks = (table(series(np.random.default_rng(0), memory=each)) for each in (0, 1))
    for results, notes in ((run(noise, time="rows"), 1), (run(walks, independent=True), 0)):
        results["bootstrap"]
        assert len(said_of(results)) == notes


@pytest.mark.parametrize(
    ("read", "steps", "message"),
    [
        ({"subject": "subjct"}, STEPS, "Did you mean 'subject'"),
        ({"time": "day", "independent": True}, STEPS, "cannot be `independent`"),
        ({"subject": "subject"}, [{"select": {"drop": "subject"}}, *STEPS], "has dropped"),
    ],
)
def test_a_wrong_declaration_is_refused(read, steps, message):
    with pytest.raises(ReportError, match=re.escape(message)):
        run(study(np.random.default_rng(0)), steps, **read)["bootstrap"]


def test_ellipses_of_means_hold_the_true_mean():
    from matplotlib.path import Path

    random, held = np.random.default_rng(0), []
    for _ in range(30):
        frame = study(random)
        block = {"individuals": {"color": "treatment", "ellipses": "mean"}}
        (figure,) = (node for node in nodes(frame, ["pca"], [block]) if isinstance(node, Figure))
        values, loadings = frame.filter(like="x"), run(frame).pca.loadings
        truth = (-values.mean() / values.std()) @ loadings[["PC1", "PC2"]]
        outlines = figure.draw.keywords["maps"][0].ellipses.values()
        held += [Path(outline).contains_point(tuple(truth)) for outline in outlines]
    assert np.mean(held) > 0.9


def test_new_subjects_pass_the_limit_of_q():
    random, beyond = np.random.default_rng(0), []
    steps = [
        {"select": {"name": "later", "where": {"treatment": "drug"}}},
        {"select": {"where": {"treatment": "placebo"}}},
        *("pca", {"project": "later"}, {"outliers": 2}),
    ]
    for _ in range(20):
        beyond.append((run(study(random, [20] * 14), steps).outliers.projected.q_ratio > 1).mean())
    assert np.mean(beyond) < 0.1


@pytest.mark.parametrize(
    "declared", [{"subject": "who"}, {"time": "when"}, {"subject": "who", "time": "when"}]
)
@pytest.mark.parametrize(
    "who", ["aab", "aabb", "aaaaab", "abcdef", "aaaaaa", "aabbccddeeff", "aa-bb--cc"]
)
def test_tiny_and_lopsided_designs_give_a_report_with_no_gap_in_its_words(who, declared):
    rows = len(who)
    frame = table(series(np.random.default_rng(0), rows, 3)).assign(
        who=[None if each == "-" else each for each in who],
        when=[np.nan, *range(10, 9 + rows)],
        arm=np.resize(["p", "p", "q"], rows),
    )
    report = [{"interpretation": [1, 2]}, "associations", "stability", "methods"]
    spec = {"data": declared | {"annotations": ["when"]}, "steps": STEPS, "report": report}
    for node in compose(Run(plan_for(spec, frame, None))).nodes:
        if isinstance(node, Prose):
            assert not re.search(r"\b(nan|inf)\b|–%", node.filled(node.source))
