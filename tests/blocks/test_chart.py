"""What `chart` draws, against pandas and SciPy."""

import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import cbook
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose
from scipy import stats

import reportgen
from reportgen import ReportError
from reportgen.building.inputs import plan_for
from reportgen.engine.run import Run
from reportgen.plots.canvas import Canvas
from reportgen.render import figures


class Drawn:
    """A chart's node, its figure, and what its block warned of."""

    def __init__(self, run):
        (self.node,) = run.compose(run.plan.blocks)
        self.warnings = [each.message for each in run.notices(of_blocks=True) if each.warning]
        self.figure = Canvas(self.node.width, self.node.height)
        self.figure.set_dpi(288)
        FigureCanvasAgg(self.figure)
        self.node.draw(self.figure)
        self.texts = [text.get_text() for text in self.figure.texts]

    @property
    def data(self):
        return self.node.data.to_frame()

    def artists(self, kind, panel=0):
        return [each for each in self.figure.axes[panel].collections if type(each) is kind]

    def boxes(self, panel=0):
        """The sides and the colour of each rectangle."""
        (shapes,) = self.artists(PolyCollection, panel)
        sides = [[*path.vertices[0], *path.vertices[2]] for path in shapes.get_paths()]
        frame = pd.DataFrame(sides, columns=["x0", "y0", "x1", "y1"])
        return frame.assign(colour=[to_hex(each) for each in shapes.get_facecolors()])

    def has_stroke(self, *ends, panel=0):
        strokes = (s for each in self.artists(LineCollection, panel) for s in each.get_segments())
        return any(len(each) == 2 and np.allclose(each, ends, 1e-9, 1e-9) for each in strokes)


@pytest.fixture
def frame(folder):
    random = np.random.default_rng(0)
    count = 300
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.choice(500, count), "D"),
            "plant": random.choice(["Leeds", "Porto", "$1 <b>$"], count),
            "shift": random.choice(["day", "night"], count),
            "tonnes": random.lognormal(3, 0.5, count).round(2),
            "profit": random.normal(0, 50, count).round(2),
        }
    )


@pytest.fixture
def chart(frame):
    def draw(data=None, read=None, steps=(), **options):
        (frame if data is None else data).to_csv("a.csv", index=False)
        spec = {
            "data": {"path": "a.csv", **(read or {})},
            "steps": list(steps),
            "report": [{"chart": {"result": "data", **options}}],
        }
        return Drawn(Run(plan_for(spec, None, None)))

    return draw


def seconds(dates):
    return (pd.DatetimeIndex(dates) - pd.Timestamp(0)).total_seconds().to_numpy()


def test_counts_need_no_column_of_numbers(chart, frame):
    answers = frame[["shift"]].assign(plant=frame.plant.mask(frame.index.isin([50, 90])))
    drawn = chart(answers, type="bar", x="plant", statistic="count", order="value")
    expected = answers.plant.value_counts()
    assert drawn.boxes().sort_values("y0").x1.tolist() == expected.tolist()
    assert drawn.data["count"].to_dict() == expected.to_dict()
    assert [text for text in drawn.texts if text in expected] == expected.index.tolist()
    assert (drawn.node.caption, drawn.node.note) == (
        "Number of rows by plant.",
        "Left out for gaps: 2 rows.",
    )
    with pytest.raises(ReportError, match="`statistic: count`"):
        chart(answers, type="bar", x="plant")


def test_means_have_students_intervals_and_their_sizes(chart, frame):
    drawn = chart(x="plant", y="tonnes", statistic="mean", level=0.9)
    assert drawn.node.caption == "Mean of tonnes by plant, with 90% confidence intervals."
    for at, (name, values) in enumerate(frame.groupby("plant").tonnes):
        low, high = stats.t.interval(0.9, len(values) - 1, values.mean(), values.sem())
        assert drawn.has_stroke((at, low), (at, high))
        assert_allclose(drawn.artists(PathCollection)[0].get_offsets()[at], [at, values.mean()])
        assert_allclose(drawn.data.loc[name], [values.mean(), low, high, len(values)])
        assert f"{len(values)} for {name}" in drawn.node.note
    own = chart(x="plant", y="tonnes", statistic="mean", level=0.9, caption="Output.")
    assert "90% confidence intervals are Student's t" in own.node.note
    bare = chart(x="plant", y="tonnes", statistic="mean", level=0)
    assert (bare.node.caption, [*bare.data]) == ("Mean of tonnes by plant.", ["mean", "count"])
    assert_allclose(bare.data["mean"], drawn.data["mean"])


def test_means_in_time_stand_side_by_side_near_their_time(chart, frame):
    drawn = chart(
        frame.assign(year=frame.date.dt.year), x="year", y="tonnes", color="shift", statistic="mean"
    )
    day, night = (each.get_offsets()[:, 0] for each in drawn.artists(PathCollection))
    assert_allclose((day + night) / 2, [2023, 2024])
    assert ((night - day > 0.1) & (night - day < 0.5)).all()


def test_a_group_of_one_row_has_no_interval_and_is_named(chart, frame):
    frame.loc[0, "plant"] = "Oslo"
    drawn = chart(type="bar", x="plant", y="tonnes", statistic="mean")
    assert drawn.data.low.isna().to_dict() == {name: name == "Oslo" for name in frame.plant}
    assert "Too few independent rows for one: Oslo." in drawn.node.note


@pytest.mark.parametrize(
    ("name", "read", "by_subject"),
    [
        ("cage", {"subject": "cage"}, True),
        ("patient", {}, True),
        ("patient", {"independent": True}, False),
        ("cage", {}, False),
    ],
)
def test_rows_of_one_subject_count_once(chart, name, read, by_subject):
    random, subjects = np.random.default_rng(0), np.arange(12).repeat(10)
    values = random.normal(size=12)[subjects] + random.normal(0, 0.1, 120)
    arms = np.where(subjects < 6, "a", "b")
    data = pd.DataFrame({name: [f"S{each}" for each in subjects], "arm": arms, "v": values})
    drawn = chart(data, read, x="arm", y="v", statistic="mean")
    units = data[data.arm == "a"].groupby(name).v.mean() if by_subject else data.v[:60]
    expected = stats.t.interval(0.95, len(units) - 1, units.mean(), units.sem())
    assert_allclose(drawn.data.loc["a", ["low", "high"]], expected)
    assert f"n = {len(units)} in each group" in drawn.node.note
    own = chart(data, read, x=name, y="v", statistic="mean").data.loc["S0"]
    assert own.high == pytest.approx(own["mean"] + stats.t.ppf(0.975, 9) * data.v[:10].sem())


def test_a_series_in_time_gets_wider_intervals_than_its_rows_shuffled(chart):
    random, days = np.random.default_rng(0), pd.date_range("2020-01-01", periods=1461)
    values = pd.Series(random.normal(size=len(days))).ewm(alpha=0.2).mean()
    options = {"type": "line", "x": "day", "y": "v", "statistic": "mean", "per": "year"}
    series = chart(
        pd.DataFrame({"day": days, "v": values}).sample(frac=1, random_state=0), **options
    )
    noise = chart(pd.DataFrame({"day": days, "v": random.permutation(values)}), **options)
    assert "close in time" in series.node.note
    assert "as independent" in noise.node.note
    # The variance of the mean of such a series is nine times that of independent rows.
    widths = [(each.data.high - each.data.low).mean() for each in (series, noise)]
    assert 2.4 < widths[0] / widths[1] < 4.5


def test_a_series_that_only_drifts_has_no_interval_and_says_what_to_do(chart):
    data = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=200), "v": np.arange(200) / 7})
    drawn = chart(data, y="v", statistic="mean")
    assert drawn.data.low.isna().all()
    assert (drawn.node.caption, "set independent to true" in drawn.warnings[0]) == (
        "Mean of v.",
        True,
    )
    assert chart(data, {"independent": True}, y="v", statistic="mean").data.low.notna().all()


def test_boxes_are_tukeys_and_many_rows_show_only_those_beyond(chart, frame):
    many = pd.concat([frame, frame.assign(tonnes=frame.tonnes + 1)], ignore_index=True)
    drawn = chart(many, type="box", x="plant", y="tonnes", color="shift")
    groups = many.groupby(["plant", "shift"]).tonnes
    expected = pd.DataFrame(cbook.boxplot_stats([values for _, values in groups]))
    five = ["low", "first_quartile", "median", "third_quartile", "high"]
    assert_allclose(drawn.data[five], expected[["whislo", "q1", "med", "q3", "whishi"]])
    assert_allclose(drawn.boxes().sort_values("x0")[["y0", "y1"]], expected[["q1", "q3"]])
    points = np.vstack([each.get_offsets() for each in drawn.artists(PathCollection)])
    assert_allclose(np.sort(points[:, 1]), np.sort(np.concatenate(expected.fliers)))


def test_with_no_x_each_column_is_a_group(chart, frame):
    drawn = chart(type="box", y=["profit", "tonnes"])
    assert drawn.data["median"].to_dict() == pytest.approx(
        frame[["profit", "tonnes"]].median().to_dict()
    )


@pytest.mark.parametrize("wide", [False, True])
def test_stacks_rise_and_fall_from_zero_and_never_overlap(chart, frame, wide):
    sums = frame.pivot_table("profit", "shift", "plant", "sum")
    options = {"y": [*sums]} if wide else {"y": "profit", "color": "plant", "statistic": "sum"}
    data = sums.reset_index() if wide else frame
    bars = chart(data, type="bar", x="shift", bars="stacked", **options).boxes()
    assert (sums < 0).any(axis=None)
    for (_, stack), (_, values) in zip(bars.groupby("y0"), sums.iterrows(), strict=True):
        ends = values.clip(lower=0).cumsum().where(values > 0, values.clip(upper=0).cumsum())
        assert_allclose(stack[["x0", "x1"]].T, [ends - values, ends], atol=1e-9)


def test_grouped_bars_stand_side_by_side(chart, frame):
    bars = chart(type="bar", x="plant", y="tonnes", color="shift", statistic="sum").boxes()
    bars = bars.sort_values("y0")
    assert_allclose(bars.x1, frame.groupby(["plant", "shift"]).tonnes.sum())
    assert (bars.y0[1:].to_numpy() >= bars.y1[:-1].to_numpy() - 1e-12).all()


def test_shares_are_of_each_bar_or_else_of_all_the_bars(chart, frame):
    options = {"type": "bar", "x": "plant", "statistic": "count", "bars": "percent"}
    drawn = chart(color="shift", **options)
    expected = 100 * pd.crosstab(frame.plant, frame["shift"], normalize="index")
    assert_allclose(drawn.data.percent, expected.stack())
    assert_allclose(drawn.boxes().sort_values(["y0", "x0"]).x1, expected.cumsum(axis=1).stack())
    assert f"{(frame.plant == 'Leeds').sum()} for Leeds" in drawn.node.note
    assert_allclose(chart(**options).boxes().x1, frame.plant.value_counts().sort_index() / 3)
    with pytest.raises(ReportError, match="negative values have no share"):
        chart(**options | {"statistic": "sum", "y": "profit", "color": "shift"})


def test_repeats_are_never_drawn_over_each_other(chart, frame):
    with pytest.raises(ReportError, match=r"the same bar.*`statistic: sum`"):
        chart(type="bar", x="plant", y="tonnes", color="shift")
    plain = chart(type="bar", x="plant", y="tonnes")
    assert_allclose(plain.boxes().sort_values("y0").x1, frame.tonnes[:40])
    assert plain.boxes().y0.is_unique
    assert plain.node.note == "The first 40 of 300 rows are shown."
    assert "set the chart's statistic" in plain.warnings[0]


@pytest.mark.parametrize(("per", "code"), [("week", "W"), ("month", "M"), ("quarter", "Q")])
def test_dates_are_gathered_into_periods(chart, frame, per, code):
    expected = frame.groupby(frame.date.dt.to_period(code).dt.start_time).tonnes.sum()
    drawn = chart(type="bar", x="date", y="tonnes", statistic="sum", per=per)
    bars = drawn.boxes()
    assert_allclose([(bars.x0 + bars.x1) / 2, bars.y1], [seconds(expected.index), expected])
    assert drawn.data.index.tolist() == expected.index.strftime("%Y-%m-%d").tolist()
    assert drawn.node.caption == f"Total of tonnes by {per}."


def test_a_line_does_not_leap_over_a_time_with_no_rows(chart):
    days = pd.date_range("2024-01-01", "2024-03-31")
    data = pd.DataFrame({"day": days[days.month != 2]}).assign(v=lambda d: d.index + 0.5)

    def heights(**options):
        return chart(data, type="line", x="day", **options).figure.axes[0].lines[0].get_ydata()

    assert_allclose(heights(statistic="count", per="month"), [31, 0, 31])
    assert_allclose(heights(statistic="mean", per="month"), [15.5, np.nan, 46.5])
    assert_allclose(heights(), np.insert(data.v, 31, np.nan))


def test_a_long_line_keeps_its_peaks_and_its_gaps(chart):
    values = np.random.default_rng(0).normal(size=50_000)
    values[[777, 31_000]], values[10_000:15_000] = (9, -9), np.nan
    drawn = chart(
        pd.DataFrame({"at": np.arange(50_000) / 8, "v": values}), type="line", x="at", y="v"
    )
    x, y = drawn.figure.axes[0].lines[0].get_data()
    assert len(x) < 4000
    assert_allclose(y, values[(x * 8).astype(int)])
    assert (np.nanmax(y), np.nanmin(y), np.isnan(y).any()) == (9, -9, True)


def test_each_group_has_its_trend(chart, frame):
    drawn = chart(x="tonnes", y="profit", color="shift", trend=True)
    for name, own in frame.groupby("shift"):
        line = stats.linregress(own.tonnes, own.profit)
        ends = [(x, line.intercept + line.slope * x) for x in own.tonnes.agg(["min", "max"])]
        assert drawn.has_stroke(*ends)
        fitted = line.intercept + line.slope * own.tonnes
        assert_allclose(drawn.data.trend[drawn.data["shift"] == name], fitted)
        told = f"{line.slope:+#.3g} (r = {line.rvalue:.2f}) for {name}"
        assert told.replace("-", "−") in drawn.node.note


@pytest.mark.parametrize(
    ("step", "log", "told"),
    [
        ("10min", False, "per hour, is +12.0 "),
        ("D", False, "per day, is +2.00 "),
        ("7D", False, f"per month, is +{2 * 365.25 / 12 / 7:.2f} "),
        ("100D", False, f"per year, is +{2 * 365.25 / 100:.2f} "),
        ("D", True, "per day, is +10.0% "),
    ],
)
def test_a_slope_in_time_has_a_unit_that_suits_the_span(chart, step, log, told):
    values = 1.1 ** np.arange(20) if log else 2 * np.arange(20) + 0.5
    data = pd.DataFrame({"when": pd.date_range("2020-01-01", periods=20, freq=step), "v": values})
    assert told in chart(data, type="line", x="when", y="v", trend=True, log=log).node.note


def test_reference_lines_lie_at_numbers_dates_and_expressions(chart, frame):
    lines = [
        {"y": "{{ data.summary.mean.tonnes }}", "label": "Mean of {{ data.values.shape[0] }}"},
        {"x": "2025-01-01", "label": "$5 <cap>"},
        500,
    ]
    drawn = chart(x="date", y="tonnes", reference=lines)
    (left, right), (low, high) = drawn.figure.axes[0].get_xlim(), drawn.figure.axes[0].get_ylim()
    (day,) = seconds(["2025-01-01"])
    assert drawn.has_stroke((left, frame.tonnes.mean()), (right, frame.tonnes.mean()))
    assert drawn.has_stroke((day, low), (day, high))
    assert (right > day, high > 500) == (True, True)
    assert {"Mean of 300", "$5 <cap>"} <= {*drawn.texts}
    turned = chart(type="bar", x="plant", y="tonnes", statistic="mean", reference=20)
    assert turned.has_stroke((20, 2.5), (20, -0.5))


@pytest.mark.parametrize("scales", ["shared", "free"])
def test_each_facet_has_its_rows_in_a_panel_of_one_size(chart, frame, scales):
    drawn = chart(x="tonnes", y="profit", facet="plant", scales=scales)
    for at, (name, own) in enumerate(frame.groupby("plant")):
        assert_allclose(
            drawn.artists(PathCollection, at)[0].get_offsets(), own[["tonnes", "profit"]]
        )
        assert name in drawn.texts
    panels = drawn.figure.axes
    assert len({(each.get_xlim(), *each.bbox.size.round(6)) for each in panels}) == 1
    assert len({each.get_ylim() for each in panels}) == (1 if scales == "shared" else 3)


@pytest.mark.parametrize("log", [False, "x"])
def test_a_histogram_has_numpys_bins(chart, frame, log):
    drawn = chart(type="histogram", x="tonnes", bins=12, log=log)
    counts, edges = np.histogram(np.log10(frame.tonnes) if log else frame.tonnes, 12)
    expected = np.array([edges[:-1], edges[1:], counts])[:, counts > 0]
    assert_allclose(drawn.boxes()[["x0", "x1", "y1"]].T, expected)
    assert drawn.data["count"].tolist() == counts[counts > 0].tolist()


@pytest.mark.parametrize("span", [1.5, 20, 1e3, 1e12])
def test_log_ticks_lie_at_the_values_that_they_name(chart, span):
    data = pd.DataFrame({"a": np.geomspace(0.31, 0.31 * span, 50), "b": np.linspace(0.1, 0.2, 50)})
    drawn = chart(data, x="a", y="b", log="x")
    (axes,), raised = drawn.figure.axes, str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    assert_allclose(drawn.artists(PathCollection)[0].get_offsets()[:, 0], np.log10(data.a))
    ticks = [t for t in drawn.figure.texts if t.get_ha() == "center" and t.get_text()[0].isdigit()]
    assert len(ticks) >= 3
    for tick in ticks:
        text = tick.get_text().replace(",", "")
        value = float(text) if text.isascii() else 10.0 ** int(text[2:].translate(raised))
        assert axes.transData.transform((np.log10(value), 0))[0] / 4 == pytest.approx(tick._x)


def test_log_true_is_still_the_side_of_values_and_refuses_zero(chart, frame):
    line = chart(type="line", y="tonnes", log=True).figure.axes[0].lines[0]
    assert_allclose(line.get_data(), [np.arange(1, 301), np.log10(frame.tonnes)])
    with pytest.raises(ReportError, match="'profit' is not always above zero"):
        chart(type="line", y="profit", log=True)


def test_groups_keep_their_colours_whatever_is_left_out_or_put_first(chart):
    def colours(**options):
        drawn = chart(type="bar", x="plant", color="plant", statistic="count", **options)
        return dict(zip(drawn.data.index, drawn.boxes().sort_values("y0").colour, strict=True))

    every = colours()
    assert len({*every.values()}) == 3
    assert next(iter(colours(order=["Porto"]).items())) == ("Porto", every["Porto"])
    kept = colours(steps=[{"select": {"where": {"plant": "Porto"}}}], result="select")
    assert kept == {"Porto": every["Porto"]}
    points = chart(x="tonnes", y="profit", color="plant").artists(PathCollection)
    assert {to_hex(each.get_facecolor()[0]) for each in points} == {*every.values()}


def test_a_summary_keeps_the_colours_and_a_listed_palette_follows_a_listed_order(chart):
    options = {"type": "bar", "x": "plant", "color": "plant", "y": "tonnes"}
    every = chart(statistic="sum", **options).boxes().colour.tolist()
    steps = [{"select": {"where": {"plant": "Porto"}}}, {"summarize": "plant"}]
    summary = chart(steps=steps, result="summarize", **options)
    assert summary.boxes().colour.tolist() == every[2:]
    assert summary.node.caption.startswith("The mean of tonnes")
    own = chart(statistic="sum", order=["Porto"], palette=["red", "blue", "lime"], **options)
    assert own.boxes().sort_values("y0").colour.tolist() == ["#ff0000", "#0000ff", "#00ff00"]


def test_no_text_shows_a_name_that_has_words_for_it(frame):
    names = {"tonnes": "Output", "profit": "Gain", "plant": "Works", "shift": "Crew", "date": "Day"}
    charts = [
        {
            "type": "line",
            "x": "date",
            "per": "month",
            "y": ["tonnes", "profit"],
            "statistic": "sum",
        },
        {
            "x": "tonnes",
            "y": "profit",
            "color": "plant",
            "facet": "shift",
            "trend": True,
            "log": "x",
        },
        {
            "type": "bar",
            "x": "plant",
            "y": ["tonnes", "profit"],
            "facet": "shift",
            "statistic": "mean",
        },
        {"type": "heatmap", "color": "plant"},
    ]
    frame.to_csv("a.csv", index=False)
    columns = {name: {"name": words} for name, words in names.items()}
    for options in charts:
        spec = {"columns": columns, "report": [{"chart": {"result": "data", **options}}]}
        drawn = Drawn(Run(plan_for(spec, "a.csv", None)))
        shown = " ".join([drawn.node.caption, drawn.node.note, drawn.node.alt, *drawn.texts])
        assert "Output" in shown
        assert [name for name in (*names, "data") if name in shown] == []


def test_groups_keep_the_order_of_their_levels_or_of_time(chart, frame):
    sizes = ["small", "medium", "large"]
    steps = [{"bin": {"column": "tonnes", "breaks": [15, 25], "labels": sizes, "into": "size"}}]
    frame["month"], frame["weekday"] = frame.date.dt.month_name(), frame.date.dt.day_name()
    months = pd.date_range("2020-01", periods=12, freq="MS").month_name().tolist()
    days = pd.date_range("2024-01-01", periods=7).day_name().tolist()
    for name, expected in (("size", sizes), ("month", months), ("weekday", days)):
        for option in ("color", "facet"):
            drawn = chart(steps=steps, result="bin.table", type="box", x="shift", **{option: name})
            assert [text for text in drawn.texts if text in expected] == expected
    counts = chart(steps=steps, result="bin.table", type="bar", x="size", statistic="count")
    assert counts.data.index.tolist() == sizes


def test_a_heat_map_gathers_its_groups_beside_a_bar_and_names_few_rows(chart, frame):
    few = frame[:8].drop(columns="date").assign(name=[f"sample {at}" for at in range(8)])
    drawn = chart(few, {"index": "name"}, type="heatmap", color="shift")
    expected = few.sort_values("shift", kind="stable")
    assert [text for text in drawn.texts if text.startswith("sample")] == expected.name.tolist()
    assert_allclose(drawn.data, expected[["tonnes", "profit"]])
    assert drawn.boxes(1).y1.tolist() == [(few["shift"] == "day").sum(), 8]
    assert {"shift", "day", "night"} <= {*drawn.texts}


def test_a_long_heat_map_keeps_every_group_and_names_no_row(chart, frame):
    many = pd.concat([frame] * 9, ignore_index=True).drop(columns="date")
    many.loc[5, "plant"] = "Oslo"
    many["name"] = [f"row {at}" for at in many.index]
    drawn = chart(many, {"index": "name"}, type="heatmap", color="plant")
    bar = drawn.boxes(1)
    assert_allclose(bar.y1 - bar.y0, many.groupby("plant").size() * 400 / 2700, atol=1.5)
    assert "row 5" in drawn.data.index
    assert f"Of 2,700 rows, {len(drawn.data)} are shown" in drawn.node.note
    assert not {*drawn.texts} & {*drawn.data.index}


def test_a_heat_map_in_time_leaves_a_pause_empty(chart):
    days = pd.date_range("2024-01-01", periods=300).delete(slice(100, 200))
    data = pd.DataFrame({"day": days, "a": np.arange(200) + 0.5})
    values = chart(data, type="heatmap", x="day").node.draw.keywords["values"][:, 0]
    assert np.flatnonzero(np.isnan(values))[[0, -1]] / len(values) == pytest.approx(
        [1 / 3, 2 / 3], abs=0.01
    )


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("type: bar, log: y", "Use `type: scatter`"),
        ("type: box, trend: true", "set `type` to scatter or line"),
        ("type: bar, x: a, statistic: mean, color: b, bars: stacked", "Use `bars: grouped`"),
        ("type: bar, bars: stacked", "need a `color`"),
        ("statistic: count", "needs `x`"),
        ("statistic: count, x: a, y: b", "use `statistic: sum`"),
        ("type: line, per: month", "Add `statistic`"),
        ("scales: free", "Add `facet`"),
        ("type: box, y: [a, b], scales: free", "Add `x`"),
        ("statistic: mean, trend: true", "needs `x`"),
        ("level: 0.9", "Add `statistic: mean`"),
        ("log: z", "must be 'x' or 'y'"),
        ("type: line, reference: 2024-01-01", r"Try \{x: 2024-01-01\}"),
        ("reference: {x: 1, y: 2}", "either `x` or `y`"),
        ("reference: {y: 1, lable: a}", "Did you mean 'label'"),
    ],
)
def test_validate_refuses_what_does_not_combine(folder, options, remedy):
    (folder / "a.yaml").write_text(
        f"data: penguins.csv\nreport:\n- chart: {{result: data, {options}}}"
    )
    with pytest.raises(ReportError, match=rf"a\.yaml:3: .*{remedy}"):
        reportgen.validate("a.yaml")


@pytest.mark.parametrize(
    ("option", "remedy"),
    [
        ("facet: iland", "Did you mean 'island'"),
        ("color: body_mass_g", "94 groups.*`bin`"),
        ("order: [Adelie, Gento]", "Did you mean 'Gentoo'"),
        ("reference: {x: Gento}", "Did you mean 'Gentoo'"),
        ("y: sex", "holds no numbers"),
    ],
)
def test_a_wrong_name_gets_its_line(folder, option, remedy):
    block = f"- chart:\n    result: data\n    type: box\n    x: species\n    {option}\n"
    (folder / "a.yaml").write_text(f"data: penguins.csv\nreport:\n{block}")
    with pytest.raises(ReportError, match=rf"a\.yaml:7: .*{remedy}"):
        reportgen.build("a.yaml", formats="html")


CHOICES = {
    "x": ["date", "plant", "tonnes", "long", "one", "dose", "same", "month", "clock", "year"],
    "y": ["tonnes", "profit", "same", "holes", ["tonnes", "holes"], ["tonnes", "profit", "same"]],
    "statistic": ["count", "sum", "mean", "mean"],
    "color": ["shift", "plant", "one", "dose", "month", "holes"],
    "facet": ["shift", "plant", "one", "long"],
    "bars": ["grouped", "stacked", "percent"],
    "per": ["week", "month", "year", "hour"],
    "log": ["x", "y", ["x", "y"]],
    "trend": [True],
    "scales": ["free"],
    "order": ["value", ["Porto"], ["night"]],
    "horizontal": [True, False],
    "palette": ["Dark2", "viridis", ["red", "teal"]],
    "reference": [20, [{"y": 20, "label": "A limit with a long name"}, 20.1], {"x": "2023-06-01"}],
}


def letters(text):
    """The box of a text's letters, without the space that the font leaves between lines."""
    return text.get_window_extent().padded(*((-9, -2) if text.get_rotation() else (-2, -9)))


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_options_is_drawn_legibly_or_refused(frame, seed):
    rng, rows = random.Random(seed), frame.index
    awkward = frame.assign(
        long=[f"A long name that differs at {at % 30} in its middle only" for at in rows],
        one="only",
        dose=10.0 ** (rows % 4 - 1),
        same=5.0,
        holes=frame.tonnes.where(rows % 3 > 0),
        month=frame.date.dt.month_name(),
        clock=[f"{at % 24}:30" for at in rows],
        year=frame.date.dt.year,
        plant=frame.plant.where(rows > 2, "single").where(rows != 1).where(rows != 2),
    )
    awkward[: [300, 12, 1][seed % 3]].to_csv("a.csv", index=False)
    drawn = 0
    for _ in range(400):
        kind = rng.choice(["scatter", "line", "bar", "bar", "box", "histogram", "heatmap"])
        chances = zip(CHOICES, [0.85, 0.6, 0.5, 0.4, 0.25, *[0.12] * 9], strict=True)
        options = {name: rng.choice(CHOICES[name]) for name, p in chances if rng.random() < p}
        spec = {"report": [{"chart": {"result": "data", "type": kind, **options}}]}
        print(spec)  # Shown if the test fails.
        try:
            run = Run(plan_for(spec, "a.csv", None))
            run.compose(run.plan.blocks)
        except ReportError:
            continue
        with figures._styled(figures.rc_params(figures.Look())):
            shown = Drawn(run)
            page, texts = (
                shown.figure.bbox.padded(4),
                [t for t in shown.figure.texts if t.get_text()],
            )
            boxes = [(t.get_text(), letters(t)) for t in texts if t.get_rotation() != 45]
        assert [
            (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
        ] == []
        assert [
            a for a, box in boxes if not (page.contains(*box.min) and page.contains(*box.max))
        ] == []
        assert (
            "nan"
            not in f"{shown.node.alt} {shown.node.note} {shown.texts}".replace("'", " ").split()
        )
        assert shown.node.data.sheet
        if (drawn := drawn + 1) == 20:
            return
    pytest.fail("hardly any mix was drawn")
