"""Dates and times on the sides of charts."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PolyCollection
from numpy.testing import assert_allclose

from reportgen.errors import ReportError

DAYS = pd.to_datetime(["2024-12-15", "2024-01-15", "2024-02-15"])
DAY_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %B %Y", "%b %d, %Y", "%Y%m%d"]
MONTH_FORMS = ["%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y", "%Y%m"]


@pytest.fixture
def chart(drawn):
    """Draws the column `when`, beside a `value` that counts the rows."""

    def draw(when, kind="line", columns=None, **options):
        frame = pd.DataFrame({"when": when, "value": np.arange(len(when)) + 0.5, **(columns or {})})
        frame.to_csv("times.csv", index=False)
        options = {"result": "data", "type": kind, "x": "when", "y": "value", **options}
        block = {"chart": {name: value for name, value in options.items() if value}}
        return drawn(block, steps=[], data="times.csv")

    return draw


def spacing(positions):
    return (np.array(positions) - min(positions)) / np.ptp(positions)


def ticks(figure):
    """The labels along the bottom, which are written before the title of that side."""
    texts = [text for text in figure.texts if text.get_text() != "when"]
    return [text for text in texts if text.get_ha() == "center" and not text.get_rotation()]


@pytest.mark.parametrize(
    ("when", "share"),
    [
        *((DAYS.strftime(form), 31 / 335) for form in DAY_FORMS + MONTH_FORMS),
        (["Dec 2024", "Jan. 2024", "Sept 2024"], 244 / 335),
        (["2024M12", "2024M01", "2024M02"], 31 / 335),
        (["2024-Q4", "2023-Q4", "2024-Q1"], 92 / 366),
        (["Q4 2024", "Q4 2023", "Q1 2024"], 92 / 366),
        (["1890-01-01", "1850-01-01", "1854-01-01"], 0.1),
        (["01/12/2024", "01/12/2023", "01/01/2024"], 31 / 366),
        (["2024-03-01 18:00", "2024-03-01 08:00", "2024-03-01 09:00"], 0.1),
    ],
)
def test_unsorted_rows_are_joined_in_time_order_at_their_true_distances(chart, when, share):
    (line,) = chart(when).axes[0].lines
    assert line.get_ydata().tolist() == [1.5, 2.5, 0.5]
    assert_allclose(spacing(line.get_xdata()), [0, share, 1], atol=1e-4)


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        (["January", "February", "December"], [0, 1 / 11, 1]),
        (["Feb", "Jan", "Dec"], [0, 1 / 11, 1]),
        (["Nov", "Dec", "Mar"], [0, 1 / 4, 1]),
        (["Tue", "Monday", "Fri"], [0, 1 / 4, 1]),
        (["Sat", "Sun", "Wed"], [0, 1 / 4, 1]),
        (["9:00", "8:00", "18:00"], [0, 0.1, 1]),
        (["22:00", "23:00", "02:00"], [0, 0.25, 1]),
    ],
)
def test_months_and_times_with_no_year(chart, when, expected):
    assert_allclose(spacing(chart(when).axes[0].lines[0].get_xdata()), expected)


@pytest.mark.parametrize("when", [DAYS.strftime("%Y-%m-%d"), ["before", "during", "after"]])
def test_groups_share_the_places_of_what_repeats(chart, when):
    sites = {"site": [*"AAABBBB"]}
    figure = chart([*when, *when[::-1], None], columns=sites, color="site")
    first, second = figure.axes[0].lines
    assert first.get_xdata().tolist() == second.get_xdata().tolist()
    assert (first.get_ydata() + second.get_ydata()).tolist() == [6, 6, 6]


def test_every_kind_of_chart_takes_dates(chart):
    when = DAYS.strftime("%d/%m/%Y")
    for side, options in enumerate([{}, {"x": "value", "y": "when"}]):
        points = chart(when, "scatter", **options).axes[0].collections[2].get_offsets()
        assert_allclose(spacing(points[:, side]), [1, 0, 31 / 335])
    assert "Jul 2024" in [each.get_text() for each in ticks(chart(when, "histogram", y=None))]
    for kind in ("bar", "box"):
        shapes = next(c for c in chart(when, kind).axes[0].collections if type(c) is PolyCollection)
        middles = sorted(path.vertices[:4, 0].mean() for path in shapes.get_paths())
        assert_allclose(spacing(middles), [0, 31 / 335, 1])
    names = [text.get_text() for text in chart(when, "heatmap").texts if "/" in text.get_text()]
    assert names == ["15/01/2024", "15/02/2024", "15/12/2024"]


def test_variables_named_by_dates_are_placed_in_time(drawn):
    Path("wide.csv").write_text("id,2024-01,2024-02,2024-12\na,1,2,4\nb,2,1,7\nc,4,4,5\n")
    for block in ("profile", {"loadings": {"style": "curves"}}):
        line = drawn(block, steps=["pca"], data="wide.csv").axes[0].lines[0]
        assert_allclose(spacing(line.get_xdata()), [0, 31 / 335, 1])


@pytest.mark.parametrize(
    ("when", "labels"),
    [
        (["2024-01", "2024-02", "2024-03"], ["Jan 2024", "Feb 2024", "Mar 2024"]),
        (["2023-12-31", "2024-01-02"], ["31 Dec", "2023", "1 Jan", "2024", "2 Jan"]),
        (["2024Q1", "2024Q3"], ["2024 Q1", "2024 Q2", "2024 Q3"]),
        (["2024-03-01T09:00+02:00", "2024-03-01T10:00+02:00"], ["09:00", "1 Mar 2024", "10:00"]),
        (["23:00", "01:00"], ["23:00", "00:00", "01:00"]),
        (["2009-10", "2010-11"], ["2009-10", "2010-11"]),
    ],
)
def test_ticks_are_round_and_no_finer_than_the_data(chart, when, labels):
    assert [each.get_text() for each in ticks(chart(when))] == labels


@pytest.mark.parametrize("width", [45, 100])
def test_ticks_never_collide_from_seconds_to_centuries(chart, width):
    for seconds in np.geomspace(20, 6e9, 14):
        when = pd.Timestamp("1999-12-28 22:10:07") + pd.to_timedelta([0, int(seconds)], "s")
        figure = chart(when, width=width)
        boxes = [each.get_window_extent() for each in ticks(figure)]
        assert boxes
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
        assert boxes[0].x0 >= 0
        assert boxes[-1].x1 <= figure.bbox.width


def test_day_and_month_are_never_guessed(chart, cli):
    with pytest.raises(ReportError, match="either way round"):
        chart(["03/04/2024", "05/04/2024", "06/11/2024"], "scatter")
    Path("a.yaml").write_text("data: times.csv\nreport: [chart: {result: data, type: line}]\n")
    result = cli("build", "a.yaml", "--format", "html", "--strict")
    assert result.exit_code == 1
    assert "either way round" in result.output


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Feb Mar", "Jan Feb Mar", [1, 2, 0, 1, 2]),
        ("09:00 10:00", "08:00 09:00 10:00", [1, 2, 0, 1, 2]),
        ("Mar Apr", "Jan Feb", [2, 3, 0, 1]),
        ("Nov Dec Jan", "Oct Nov Dec Jan", [1, 2, 3, 0, 1, 2, 3]),
        ("Jan. June Sept", "Jan. July Dec", [0, 5, 8, 0, 6, 11]),
    ],
)
def test_groups_that_begin_at_other_times_share_one_order(chart, first, second, expected):
    groups = ["a"] * len(first.split()) + ["b"] * len(second.split())
    figure = chart(f"{first} {second}".split(), columns={"group": groups}, color="group")
    drawn = np.concatenate([line.get_xdata() for line in figure.axes[0].lines])
    assert_allclose(spacing(drawn), spacing(expected))
