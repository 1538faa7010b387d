import numpy as np
import pandas as pd
import pytest
from matplotlib import cycler, rc_context
from scipy import sparse

import reportgen
from reportgen.building.compose import compose
from reportgen.building.inputs import plan_for
from reportgen.document import Figure, Prose
from reportgen.engine.run import Run
from reportgen.plots.canvas import Canvas

ALL_STEPS = ["associations", "component_tests", "bootstrap", "cluster"]
ALL_BLOCKS = [
    "scree",
    "component_tests",
    "associations",
    "stability",
    "loading_intervals",
    "dendrogram",
    "clusters",
    "cluster_profiles",
    "interpretation",
]


def paragraphs(data, steps=("pca",), read=None, **options):
    spec = {"steps": list(steps), "report": [{"interpretation": options}]}
    nodes = compose(Run(plan_for(spec | ({"data": read} if read else {}), data, None))).nodes
    return [node.filled(node.source) for node in nodes if isinstance(node, Prose)]


def contrast(seed=0, rows=80):
    """`a` and `b` against `c`, moved by the batch; the rest is noise."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((rows, 8))
    shift = np.tile([2.0, -2.0], rows // 2) + random.standard_normal(rows)
    shift[:2] = 6, -6
    values[:, :3] = values[:, :3] * [0.2, 0.8, 0.5] + np.outer(shift, [1, 1, -1])
    frame = pd.DataFrame(values, [f"s{row}" for row in range(rows)], list("abcdefgh"))
    return frame.assign(batch=["late", "early"] * (rows // 2), site=list("xxyy") * (rows // 4))


ORIENTED = {"pca": {"orient": "a"}}


def test_a_planted_contrast_its_batch_and_its_ends_are_named():
    overview, axis = paragraphs(contrast(), [ORIENTED])
    assert overview.startswith("One axis stands out from noise: PC1")
    assert "contrasts a and b (r\xa0=\xa00.9" in axis
    assert "at its high end, with c (r\xa0=\xa0−0.9" in axis
    assert "individuals, s0, " in axis
    assert "highest, and s1, " in axis
    assert "Grouping by batch" in axis
    assert "late at the high end, and early at the low end" in axis
    assert "site" not in axis


def test_turning_the_axis_swaps_the_ends():
    axis = paragraphs(contrast(), [{"pca": {"orient": "c"}}])[1]
    assert "contrasts c (r\xa0=\xa00.9" in axis
    assert "early at the high end, and late at the low end" in axis


NOISE = {
    "normal": lambda random: random.standard_normal((60, 8)),
    "wide": lambda random: random.standard_normal((10, 200)),
    "heavy tails": lambda random: random.standard_t(2, (50, 10)),
    "rare counts": lambda random: random.poisson(0.05, (120, 25)) * 1.0,
    "mixed units": lambda random: random.standard_normal((50, 5)) * [1, 3, 10, 30, 100],
}


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("kind", NOISE)
def test_nothing_is_claimed_on_noise(kind, scale):
    random = np.random.default_rng(0)
    for _ in range(10):
        frame = pd.DataFrame(NOISE[kind](random)).add_prefix("x")
        frame["batch"] = random.choice(["one", "two"], len(frame))
        (only,) = paragraphs(frame, [{"pca": {"scale": scale}}])
        assert only.startswith("No axis stands out")


@pytest.mark.parametrize("rate", [0.004, 1])
def test_nothing_is_claimed_on_noise_too_large_to_shuffle_often(rate):
    counts = sparse.csr_array(np.random.default_rng(1).poisson(rate, (1500, 700)))
    assert len(paragraphs(counts)) == 1


@pytest.mark.parametrize("shape", [(8000, 700), (700, 16_000)])
def test_nothing_is_claimed_on_sparse_noise_too_large_to_shuffle(shape):
    sampler = np.random.default_rng(1).exponential
    values = sparse.random_array(shape, density=0.002, rng=0, data_sampler=sampler)
    assert len(paragraphs(values.tocsr())) == 1


def test_unrelated_variables_beside_a_real_axis_are_no_second_axis():
    assert len(paragraphs(contrast(rows=20_000))) == 2


def test_an_axis_that_is_asked_for_comes_with_its_doubts():
    _, axis = paragraphs(contrast(), axes=4)
    assert axis.startswith("**PC4**")
    assert "may be chance" in axis


@pytest.mark.parametrize(
    ("shifts", "said"),
    [
        ([12], "It rests on row 1 ("),
        ([3], "It leans on row 1 ("),
        ([9, 8, 7], "It rests on rows 1, 2 and 3 ("),
        ([6] * 6, "It rests on 6 individuals ("),
    ],
)
def test_an_axis_made_by_outliers_names_them_all_and_no_others(shifts, said):
    values = np.random.default_rng(2).standard_normal((100, 8))
    values[: len(shifts)] += np.array(shifts)[:, None]
    axis = paragraphs(values, axes=1)[1]
    assert said in axis
    assert "move together" not in axis


@pytest.mark.parametrize("rows", [30, 100, 2000])
def test_a_trend_in_normal_rows_rests_on_none(rows):
    random = np.random.default_rng(0)
    for _ in range(10):
        values = random.standard_normal((rows, 4)) + 2 * random.standard_normal((rows, 1))
        assert "more than a trend" not in paragraphs(values)[1]


@pytest.mark.parametrize("shape", [(150, 8), (30, 60)])
def test_filling_gaps_makes_no_axis_in_noise_and_hides_no_real_one(shape):
    random, steps = np.random.default_rng(0), [{"missing": "pca"}, "pca"]
    for _ in range(3):
        values = random.standard_normal(shape)
        values[random.random(shape) < 0.3] = np.nan
        (only,) = paragraphs(values, steps)
        assert f"Predicting the gaps, {np.isnan(values).mean():.0%} of the values" in only
        planted = values + random.standard_normal((len(values), 1))
        assert paragraphs(planted, steps)[0].startswith("One axis stands out")


def test_a_cluster_of_one_row_has_no_silhouette_and_is_no_end_of_an_axis():
    frame = contrast().drop(columns=["batch", "site"])
    frame.iloc[:, :3] += np.outer(np.tile([6, -6], 40), [1, 1, -1])
    frame.iloc[0, :3] = 60, 60, -60
    steps = [{"pca": {"scale": False}}, {"cluster": 3}]
    assert "clusters of more than one row, C2 lies highest" in paragraphs(frame, steps)[1]
    listed = compose(Run(plan_for({"steps": steps, "report": ["clusters"]}, frame, None))).nodes[0]
    last = listed.filled(listed.source).splitlines()[-1]
    assert last.startswith("- **C3** (1 individual). ")
    assert last.endswith("Its member: s0.")


def test_an_axis_made_by_units_says_so():
    frame = contrast().assign(c=lambda frame: 1000 * frame.c)
    assert "c holds most of their variance" in paragraphs(frame, [{"pca": {"scale": False}}])[1]


def test_a_pattern_that_units_may_hide_is_not_denied():
    frame = contrast().assign(h=lambda frame: 1000 * frame.h)
    (only,) = paragraphs(frame, [{"pca": {"scale": False}}])
    assert "h holds most of their variance, which could hide a pattern" in only


def test_the_budgets_axes_read_as_in_the_textbook(shared):
    names = "Year Governments Agriculture Business Employment Housing Education Welfare Veterans"
    read = {"columns": [*names.split(), "Defence", "Debt", "Others"], "index": "Year"}
    steps = [{"pca": {"sign": "sum"}}]
    (as_series,) = paragraphs(shared / "data/budget.csv", steps, read)
    assert "PC1 contrasts Welfare, Business, Agriculture, Education and Housing" in as_series
    assert "of its variance with Year, which could be chance" in as_series
    _, first, second = paragraphs(shared / "data/budget.csv", steps, read | {"independent": True})
    assert "contrasts Welfare, Business, Agriculture, Education and Housing" in first
    assert "with Debt, Defence and Others" in first
    assert "The score rises as Year increases" in first
    assert "with Veterans (r\xa0=\xa0−0.81), at its low end" in second
    assert "take it as a hint" in second


def test_the_steps_of_its_own_pca_are_used():
    alone, helped = (paragraphs(contrast(), ["pca", *steps])[1] for steps in ([], ALL_STEPS))
    assert "It is stable: 95% of resamples" in helped
    assert "resamples" not in alone
    assert "Grouping by cluster" not in helped
    assert "batch" not in paragraphs(contrast(), ["pca", {"associations": "site"}])[1]
    other = ["pca", *ALL_STEPS, {"pca": {"name": "raw", "scale": False}}]
    assert "resamples" not in paragraphs(contrast(), other, of="raw")[1]


def test_the_order_of_rows_changes_no_word():
    frame, steps = contrast(), ["pca", *ALL_STEPS]
    assert paragraphs(frame, steps) == paragraphs(frame.sample(frac=1, random_state=0), steps)


def test_a_weak_axis_is_kept_for_its_link_with_an_annotation(folder):
    first, second = paragraphs("penguins.csv", [{"missing": "drop"}, "pca"])[1:3]
    assert "Gentoo at the high end, and Adelie at the low end" in first
    assert "which is confounded with species" in first
    assert "Noise could give as much variance, but not the link with sex." in second


def test_names_stay_text(tmp_path):
    frame = contrast().rename(columns={"a": "<b>*a*", "batch": "$x$ %s"}, index={"s0": "[l](u)"})
    spec = {"steps": ["pca", *ALL_STEPS], "report": ["interpretation", "clusters"]}
    page = reportgen.build(spec, data=frame, output=tmp_path, formats="html").files[0].read_text()
    assert "&lt;b&gt;*a* and b" in page
    assert "Grouping by $x$ %s explains" in page
    assert "[l](u), " in page
    assert "<b>" not in page


ODD = {
    "two rows": [[1, 2], [3, 1]],
    "three rows": [[1, 2, 0], [3, 1, 5], [0, 0, 1]],
    "one column": [[1], [2], [4], [8], [9], [3]],
    "rank one": np.outer(np.arange(20), [1, 2, -3]),
    "two positions": [[0, 1], [1, 0]] * 10,
    "equal eigenvalues": [[1, 1], [1, -1], [-1, 1], [-1, -1]] * 3,
}


@pytest.mark.parametrize("name", ODD)
def test_degenerate_tables_give_a_report_with_no_gap_in_its_words(name):
    frame = pd.DataFrame(np.array(ODD[name]) + 0.5).add_prefix("x")
    frame["arm"] = np.resize(["p", "q"], len(frame))
    steps = [{"pca": min(len(frame) - 1, frame.shape[1] - 1)}, *ALL_STEPS]
    document = compose(Run(plan_for({"steps": steps, "report": ALL_BLOCKS}, frame, None)))
    for figure in (node for node in document.nodes if isinstance(node, Figure)):
        canvas = Canvas(figure.width, figure.height)
        with rc_context({"axes.prop_cycle": cycler(color=["#0072b2", "#d55e00"])}):
            figure.draw(canvas)
        assert canvas.axes
    for text in paragraphs(frame, steps, axes=list(range(1, steps[0]["pca"] + 1))):
        assert not any(gap in text for gap in ("nan", "inf", "–", "  ", " ."))


@pytest.mark.parametrize("scale", [True, False])
def test_a_range_of_correlations_runs_from_the_first_name_to_the_last(scale):
    frame = contrast().assign(
        b=lambda frame: 1.3 * frame.b + frame.e, d=lambda frame: frame.c - frame.d
    )
    steps = [{"pca": {"scale": scale, "orient": "a"}}]
    r = reportgen.run({"steps": steps}, data=frame).pca.correlations.PC1
    axis = paragraphs(frame, steps)[1].replace("\xa0", " ").replace("−", "-")
    assert f"a and b (r = {r.a:.2f} to {r.b:.2f})" in axis
    assert f"c and d (r = {r.c:.2f} to {r.d:.2f})" in axis
