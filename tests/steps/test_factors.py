"""CA, MCA, FAMD and MFA. The quoted figures are those of FactoMineR 2.13 and of ca 0.71.1."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

import reportgen
from reportgen import ReportError
from reportgen._support.resources import shipped
from reportgen._support.scales import order_of
from reportgen.building.compose import compose
from reportgen.building.inputs import run_for
from reportgen.document import Prose, plain, walk
from reportgen.matrix.sparse import SparseBlock
from reportgen.numerics import solvers
from reportgen.registry import block_kinds, step_kinds
from reportgen.results import method_words
from reportgen.results_file.diff import stored
from reportgen.results_file.diff.compare import compare
from reportgen.results_file.writing import results_json

QUESTIONS = ["party", "self", "clinton", "dole"]
GROUPS = {
    "bill": "bill_*",
    "size": ["flipper_length_mm", "body_mass_g"],
    "kind": ["species", "island"],
}


@pytest.fixture(scope="module")
def voters():
    return pd.read_csv(shipped("data") / "voters.csv")


@pytest.fixture(scope="module")
def penguins():
    frame = pd.read_csv(shipped("data") / "penguins.csv").dropna().drop(columns="year")
    return frame.rename(lambda row: f"p{row}")


def counts_of(voters, columns="education"):
    return (
        pd.crosstab(voters.party, voters[columns])
        .rename("p{}".format)
        .add_prefix("c")
        .rename_axis(index=None, columns=None)
    )


def near(found, expected):
    """Axes may point either way."""
    np.testing.assert_allclose(np.abs(found), np.abs(expected), rtol=1e-8, atol=1e-10)


def said(data, *steps, block="interpretation"):
    nodes = compose(run_for({"steps": list(steps), "report": [block]}, data, None)).nodes
    return " ".join(plain(node) for node in walk(nodes) if isinstance(node, Prose)).replace(
        "\xa0", " "
    )


def test_ca(voters, run):
    table = counts_of(voters)[:6]
    found = run(table, {"ca": {"components": 2, "supplementary": "c7"}})
    near(found["ca.variance"].eigenvalue, [0.0215622562129, 0.0088130281783])
    near(found["ca.scores"].iloc[0], [0.175415122818, -0.036459184161])
    near(found["ca.coordinates"].iloc[0], [0.55835465841, 0.16638154203])
    near(found["ca.supplementary"].loc["c7"], [-0.029634436873, 0.21704837067])
    test, ours = stats.chi2_contingency(table := table.drop(columns="c7")), found["ca.independence"]
    near(ours[["chi2", "df", "p_value"]].iloc[0], [test.statistic, test.dof, test.pvalue])
    np.testing.assert_allclose(found["ca.expected"], test.expected_freq)
    np.testing.assert_allclose(
        found["ca.residuals"], (table - test.expected_freq) / test.expected_freq**0.5
    )


def test_a_supplementary_row_of_a_ca(voters, run):
    found = run(
        counts_of(voters).iloc[:, :6], {"select": {"without": "p6"}}, {"ca": 2}, {"project": "data"}
    )
    near(found["project.scores"].loc["p6"], [-0.21583792297, 0.1228497859])


def test_mca(voters, run):
    found = run(voters, {"mca": {"columns": QUESTIONS, "rare": 0}})
    variance = found["mca.variance"]
    near(variance.eigenvalue[:2], [0.53786074297, 0.39429321715])
    near(variance.percent[:2], [8.9643457161, 6.5715536191])
    near(variance.greenacre[:3], [55.1890215779, 13.8669083053, 6.4516782584])
    assert variance.benzecri.sum() == pytest.approx(100)
    near(found["mca.eta2"].Dim1, [0.74598066655, 0.61753979828, 0.51768232112, 0.27024018592])
    near(found["mca.scores"].iloc[0, :2], [-1.35979226835, 0.23701686399])


def test_rare_levels_are_left_out_and_named(voters, run):
    found = run(voters, {"mca": {"columns": QUESTIONS}})
    near(found["mca.variance"].eigenvalue[:2], [0.53485121657, 0.38935769295])
    near(found["mca.scores"].iloc[0, :2], [-1.37599065020, 0.18038157548])
    assert any(each.message.endswith("alone: self=1 and dole=1.") for each in found.notices)
    scores = found["mca.scores"].Dim1
    between = scores.groupby(voters.dole.to_numpy()).transform("mean").var() / scores.var()
    assert found["mca.eta2"].Dim1.dole == pytest.approx(between)


def test_famd(penguins, run):
    found = run(penguins, "famd")
    near(found["famd.variance"].percent[:2], [46.677814267, 22.197663360])
    near(found["famd.scores"].iloc[0, :2], [-2.2598922907, -1.0804538823])
    assert len(found["famd.variance"]) == 4 + 2 + 2 + 1


def test_mfa_with_a_group_of_categories(penguins, run):
    found = run(penguins, {"mfa": {"groups": GROUPS, "components": 2}})
    near(found["mfa.variance"].eigenvalue, [2.5424333026, 1.2020566399])
    near(found["mfa.groups"].Dim2, [0.4413970105136, 0.0018079236168, 0.7588517057698])
    near(found["mfa.rv"].bill, [1, 0.48859498466, 0.55336700838])
    near(found["mfa.partial"].Dim1[:3], [-1.8493922361, -1.8130162785, -1.9665001688])
    near(found["mfa.categories"].loc["species=Adelie"], [-1.40312083198, -0.64917059324])


def test_rv_of_a_wide_table(run):
    values = np.random.default_rng(0).normal(size=(6, 20))
    found = run(pd.DataFrame(values).add_prefix("x"), {"mfa": {"groups": {"a": "x?", "b": "x1?"}}})
    a, b = (stats.zscore(part) @ stats.zscore(part).T for part in np.hsplit(values, 2))
    assert found["mfa.rv"].a.b == pytest.approx(
        (a * b).sum() / np.linalg.norm(a) / np.linalg.norm(b)
    )


@pytest.mark.parametrize("solver", ["svd", "gram", "dual", "lanczos"])
def test_a_ca_in_every_storage_and_by_every_solver(solver, counts, stored, run, monkeypatch):
    monkeypatch.setattr(solvers, "choose", lambda *_: solver)
    shares = counts / counts.sum()
    r, c = shares.sum(1), shares.sum(0)
    left, roots, _ = np.linalg.svd((shares - np.outer(r, c)) / np.sqrt(np.outer(r, c)))
    near(run(stored(counts), {"ca": 3})["ca.scores"], left[:, :3] * roots[:3] / np.sqrt(r)[:, None])


def survey(seed, rows=120, questions=6, strength=0.0):
    random = np.random.default_rng(seed)
    opinion = strength * random.normal(size=(rows, 1)) + random.normal(size=(rows, questions))
    words = np.array(["never", "seldom", "sometimes", "often", "always"])
    return pd.DataFrame(
        words[np.digitize(opinion / np.hypot(1, strength), [-1, -0.3, 0.3, 1])]
    ).add_prefix("q")


@pytest.mark.parametrize("solver", ["gram", "lanczos"])
def test_indicators_and_sparse_counts_are_never_made_dense(solver, counts, monkeypatch):
    monkeypatch.setattr(solvers, "choose", lambda *_: solver)
    monkeypatch.delattr(SparseBlock, "dense")
    for data, step in [(survey(0), {"mca": 3}), (csr_array(counts), {"ca": 3})]:
        assert run_for({"steps": [step]}, data, None).result(1).fit.solver == solver


def test_gaps_constants_and_identifiers_are_handled_and_stated(run):
    frame = survey(0, strength=1)
    frame.loc[:9, "q0"] = None
    clean = run(frame.fillna("zzz"), "mca")["mca.scores"]
    frame = frame.assign(same="yes", who=[f"n{row // 2 if row < 4 else row}" for row in range(120)])
    found = run(frame.assign(age=np.linspace(20, 70.5, 120)), "mca", "associations")
    near(found["mca.scores"], clean)
    assert "q0=(missing)" in found["mca.coordinates"].index
    assert list(found["associations.summary"].index) == ["age"]
    notes = " ".join(each.message for each in found.notices)
    for part in [
        "a level of its own, in q0.",
        "all but a few: same.",
        "groups of them: who.",
        "measurements: age.",
    ]:
        assert part in notes


def test_empty_margins_are_left_out_and_named(voters, run):
    table = counts_of(voters)
    padded = table.assign(none=0).reindex([*table.index, "nobody"], fill_value=0)
    found = run(padded, "ca")
    near(found["ca.scores"], run(table, "ca")["ca.scores"])
    assert [each.message.split(": ")[-1] for each in found.notices] == ["nobody.", "none."]


def test_a_column_with_the_same_share_of_every_row(run, folder):
    table = pd.DataFrame({"a": [10, 20, 30, 10], "b": [5, 30, 20, 25], "c": [25, 30, 70, 5]})
    spec = {
        "steps": ["ca", {"cluster": 2}],
        "report": ["identities", "top_variables", "cos2", "clusters"],
    }
    assert reportgen.build(spec, data=table, formats="html", jobs=1).passed
    assert list(run(table, "ca")["ca.variable_cos2"].Dim1) == pytest.approx([0, 1, 1])


@pytest.mark.parametrize(
    ("columns", "step", "message"),
    [
        ({"a": [1, 7, 3], "b": [2, 14, 6]}, "ca", "same profile, so there is nothing to analyse"),
        ({"a": [1, 2, 5], "b": [0, 0, 0]}, "ca", "two rows and two columns"),
        ({"a": [1, -2, 3], "b": [2, 4, 1]}, "ca", "is -2, and a count cannot be negative"),
        ({"a": [1, None, 3], "b": [2, 4, 1]}, "ca", "If an empty cell means none"),
        ({"a": [1, 7, 3], "b": [2, 4, 1]}, {"ca": 2}, "at most 1 component"),
        ({"a": [*"xyxy"], "b": [*"zzzz"]}, "mca", "only 1 column can take part"),
        ({"a": [*"xyxy"], "b": [*"zzww"]}, {"mca": {"columns": ["a", "B"]}}, "Did you mean 'b'"),
        ({"a": [*"xyxy"], "b": [1.5, None, 2, 7]}, "famd", "1 missing value"),
        (
            {"a": [*"xyxy"], "b": [*"zzww"]},
            {"mfa": {"groups": {"g": "a", "h": "*"}}},
            "two groups have a",
        ),
        (
            {"a": [*"xyxy"], "b": [*"zzzz"]},
            {"mfa": {"groups": {"g": "a", "h": "b"}}},
            "no column of 'h'",
        ),
    ],
)
def test_what_cannot_be_analysed_gets_a_message(columns, step, message):
    with pytest.raises(ReportError, match=message):
        run_for({"steps": [step]}, pd.DataFrame(columns), None).result(1)


def test_new_answers_are_projected_and_unknown_ones_named(folder):
    frame = survey(1, strength=1)
    frame.to_csv("fitted.csv", index=False)
    new = frame[:5].iloc[:, ::-1].copy()
    new.loc[4, "q2"] = "perhaps"
    new.to_csv("new.csv", index=False)
    steps = ["mca", {"read": {"name": "new", "path": "new.csv"}}, {"project": "new"}]
    found = reportgen.run({"data": "fitted.csv", "steps": steps})
    np.testing.assert_allclose(found["project.scores"][:4], found["mca.scores"][:4], atol=1e-12)
    assert any(each.message.endswith("nothing: q2=perhaps.") for each in found.notices)


def test_all_components_give_the_counts_back(voters, run):
    table = counts_of(voters)
    np.testing.assert_allclose(
        run(table, "ca", "reconstruct")["reconstruct.values"], table, atol=1e-9
    )


ANALYSES = {
    "ca": [{"crosstab": {"rows": ["species", "sex"], "columns": "island"}}, "ca"],
    "mca": ["mca"],
    "famd": ["famd"],
    "mfa": [{"mfa": {"groups": GROUPS}}],
}
LATER = [
    *({"component_tests": 19}, {"bootstrap": 50}, "associations", {"cluster": 2}),
    *({"reconstruct": 1}, {"power_method": {"components": 1, "iterations": 5}}),
]


@pytest.mark.parametrize("kind", ANALYSES)
def test_everything_works_on_each_or_is_refused_with_a_reason(kind, penguins, folder):
    penguins.to_csv("birds.csv")
    steps, gives = [*ANALYSES[kind], *LATER], set(step_kinds()[kind].gives)
    gives |= {each for step in LATER for each in step_kinds()["".join(step)].gives}
    blocks = {
        name: model
        for name, model in block_kinds().items()
        if model.needs and name != "reconstruction"
    }
    report = [name for name, model in blocks.items() if model.needs in gives]
    report += [{"individuals": {"color": "cluster", "ellipses": "data"}}, "methods"]
    report += [{"table": f"{kind}.{name}"} for name in step_kinds()[kind].results]
    spec = {"data": "birds.csv", "steps": steps, "report": report}
    assert reportgen.build(spec, formats="html", jobs=1).passed
    for models, section in [(step_kinds(), "steps"), (blocks, "report")]:
        for name, model in models.items():
            if model.needs in {"pca", "ca", "mfa", "levels", "correlations"} - gives:
                with pytest.raises(ReportError, match=f"{name} does not apply to {kind}, because"):
                    reportgen.validate(spec | {section: [*spec[section], name]})


@pytest.mark.parametrize("kind", ANALYSES)
def test_diff_sees_a_changed_answer_but_no_new_order(kind, penguins, folder):
    changed = penguins.copy()
    changed.iloc[:20, 1] = "Dream"
    for name, frame in [("old", penguins), ("turned", penguins.iloc[::-1, ::-1]), ("new", changed)]:
        (folder / name).write_bytes(results_json(run_for({"steps": ANALYSES[kind]}, frame, None)))
    for name, is_real in [("turned", False), ("new", True)]:
        found = compare(stored.read(folder / "old"), stored.read(folder / name), 1e-6)
        assert any(each.real for each in found.get(kind, [])) == is_real


@pytest.mark.parametrize("kind", ANALYSES)
def test_the_identities_fail_on_a_wrong_fit(kind, penguins):
    run = run_for({"steps": ANALYSES[kind]}, penguins, None)
    analysis = run.result(len(ANALYSES[kind]))
    assert max(analysis.identities().values()) < 1e-12
    analysis.fit.scores[0, 0] += 0.01
    assert max(analysis.identities().values()) > 1e-6


def independent_counts(seed, shape, total):
    random = np.random.default_rng(seed)
    return 1.0 * random.poisson(total * np.outer(*(random.dirichlet([2] * n) for n in shape)))


@pytest.mark.parametrize(
    ("make", "step"),
    [
        (lambda seed: survey(seed, 60, 5), "mca"),
        (
            lambda seed: survey(seed, 60, 2).assign(
                x=np.random.default_rng(seed + 99).normal(size=60)
            ),
            "famd",
        ),
        (lambda seed: independent_counts(seed, (12, 5), 1500), "ca"),
        (lambda seed: independent_counts(seed, (15, 10), 120), "ca"),
        (lambda seed: independent_counts(seed, (8, 6), 1e10), "ca"),
    ],
)
def test_independence_gives_no_interpreted_axis(make, step):
    assert sum("**Dim1**" in said(make(seed), step) for seed in range(20)) <= 1


def test_a_sparse_table_is_judged_without_draws():
    random = np.random.default_rng(0)
    weights, topics = 1 / np.arange(1, 301), np.arange(300) % 2
    for lean, count in [(1, 0), (4, 1)]:
        shares = [weights * np.where(topics == topic, lean, 1) for topic in (0, 1)]
        table = np.array([random.multinomial(30, s / s.sum()) for s in shares * 200])
        found = reportgen.run({"steps": [{"ca": 3}, {"component_tests": 0}]}, data=csr_array(table))
        assert found["component_tests.rules"].components.parallel == count


def test_the_words_for_a_ca(voters):
    text = said(counts_of(voters, "self"), "ca")
    assert "contrasts two kinds of profile. At its high end, p6 leans to c6" in text
    assert "attraction along it is between p6 and c6" in text
    assert "is a horseshoe" in text
    shares = counts_of(voters, "self") / 7.3
    assert "no axis can be tested against chance" in said(shares, "ca")


def test_a_horseshoe_is_named_only_where_one_gradient_is_bent():
    one = survey(0, 400, 8, strength=2)
    two = pd.concat(
        [survey(seed, 400, 5, strength=1.3).add_prefix(f"s{seed}") for seed in (1, 2)], axis=1
    )
    assert "answers that go together" in (text := said(one, "mca"))
    assert "horseshoe" in text
    assert "**Dim2**" in (text := said(two, "mca"))
    assert "horseshoe" not in text


@pytest.mark.parametrize("loyalty", [0.5, 0.7, 0.9])
@pytest.mark.parametrize("sizes", [(1 / 3,) * 3, (0.6, 0.3, 0.1)])
def test_three_classes_are_no_horseshoe(loyalty, sizes):
    random = np.random.default_rng(0)
    classes = random.choice(3, (400, 1), p=sizes)
    picks = np.where(random.random((400, 8)) < loyalty, classes, random.integers(3, size=(400, 8)))
    text = said(pd.DataFrame(np.array([*"abc"])[picks]).add_prefix("q"), "mca")
    assert "**Dim2**" in text
    assert "horseshoe" not in text


@pytest.mark.parametrize(("elsewhere", "are_blocks"), [(3, False), (0, True)])
def test_three_topics_are_no_horseshoe(elsewhere, are_blocks):
    means = np.where(np.arange(30)[:, None] % 3 == np.arange(21) % 3, 12, elsewhere)
    text = said(pd.DataFrame(np.random.default_rng(0).poisson(means)).add_prefix("w"), "ca")
    assert "horseshoe" not in text
    assert ("blocks of the table that have nothing in common" in text) == are_blocks
    assert "is between row " in text


def test_scales_that_bend_alike_are_a_horseshoe(monkeypatch):
    monkeypatch.setattr(method_words, "chance_of_an_arch", lambda *_: 1)
    assert "horseshoe" in said(answers := survey(0, 400, 8, strength=2), "mca")
    assert "horseshoe" not in said("x" + answers, "mca")


def test_a_survey_with_no_numbers_has_clusters(folder):
    report = ["clusters", "cluster_profiles", "dendrogram", "methods"]
    spec = {"steps": ["mca", {"cluster": 3}], "report": report}
    reportgen.build(spec, data=survey(0, strength=2), output=folder, formats="html")
    page = next(folder.glob("*.html")).read_text()
    assert page.count("<figure") == 2
    assert "had 120 individuals and 6 columns" in page


@pytest.mark.parametrize(
    ("numbers", "columns", "kept"),
    [(False, [], "cd"), (True, [], "abd"), (True, ["q1"], "acd"), (True, ["*"], "d")],
)
def test_rows_with_a_missing_answer_can_be_dropped(numbers, columns, kept, run):
    frame = pd.DataFrame({"q0": [None, *"xyx"], "q1": ["x", None, *"yy"]}, index=[*"abcd"])
    frame = frame.assign(age=[31.5, 40, None, 22]) if numbers else frame
    assert "".join(run(frame, {"missing": {"columns": columns}})["missing.table"].index) == kept


def test_answers_that_were_filled_with_means_are_refused(voters, run):
    answers = voters[QUESTIONS].astype(float)
    answers.iloc[3, 1] = np.nan
    with pytest.raises(reportgen.ReportError, match="gaps in self were filled with numbers"):
        run(answers, {"missing": "mean"}, "mca")["mca.scores"]


def test_new_rows_are_binned_as_the_fitted_ones(penguins, folder):
    penguins.to_csv("all.csv", index_label="id")
    penguins[::-30].to_csv("new.csv", index_label="id")
    steps = [{"read": {"name": "new", "path": "new.csv", "index": "id"}}]
    steps += [{"bin": {"column": "body_mass_g", "breaks": [3500, 4500]}}, "mca", {"project": "new"}]
    found = reportgen.run({"data": {"path": "all.csv", "index": "id"}, "steps": steps})
    assert "body_mass_g_group" in found["mca.eta2"].index
    np.testing.assert_allclose(found["project.scores"], found["mca.scores"][::-30], atol=1e-12)


def test_the_bootstrap_of_a_ca_draws_the_counts(voters, run):
    table = counts_of(voters, "self")
    found = run(table, "ca", {"bootstrap": {"components": 1}})["bootstrap.axes"].loc["Dim1"]
    random, firsts = np.random.default_rng(0), []
    for _ in range(300):
        drawn = voters.iloc[random.integers(944, size=944)]
        shares = np.histogram2d(drawn.party, drawn.self, 7)[0] / 944
        firsts.append(
            np.linalg.svd(shares / np.sqrt(np.outer(shares.sum(1), shares.sum(0))))[1][1] ** 2
        )
    assert found.high - found.low == pytest.approx(
        np.ptp(np.quantile(firsts, [0.025, 0.975])), rel=0.2
    )


def test_a_geometry_of_levels_is_fitted_again_as_a_new_analysis_would_be():
    frame = survey(0, 200, 4, strength=1).assign(x=np.linspace(0, 9, 200) ** 2)
    whole, part = (
        run_for({"steps": [{"famd": {"rare": 0}}]}, f, None).result(1) for f in (frame, frame[:120])
    )
    z = whole.fit.z.dense()[:120]
    z = (z - z.mean(0)) * whole.fit.geometry.refit(z.mean(0), z.var(0))
    np.testing.assert_allclose(z, part.fit.z.dense(), atol=1e-12)


@pytest.mark.parametrize(
    ("levels", "order"),
    [
        (["Often", "never", "don't know", "Sometimes"], [1, 3, 0]),
        (["+60", "15-24", "25-59", "<15"], [3, 1, 2, 0]),
        (["[5, 9)", "< 5", "≥ 9"], [1, 0, 2]),
        (["Room 3", "Hall 1", "Lab 2"], []),
        (["low", "high"], []),
    ],
)
def test_the_order_of_answers(levels, order):
    assert order_of(levels) == order
