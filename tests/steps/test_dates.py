"""Dates among the annotations, which may drift with an axis or mark batches."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reportgen
from reportgen.errors import ReportError

VARIABLES = list("abcde")


def drifting(rows_per_day):
    """60 rows on uneven days, whose variables all rise with time."""
    random = np.random.default_rng(0)
    days = np.repeat(random.choice(400, 60 // rows_per_day, replace=False), rows_per_day)
    values = random.standard_normal((60, 5)) + days[:, None] / 200
    frame = pd.DataFrame(values, [f"s{row}" for row in range(60)], VARIABLES)
    return frame, pd.Timestamp("2021-06-01") + pd.to_timedelta(days, "D"), days


def run(frame, step="associations"):
    return reportgen.run({"steps": ["pca", step]}, data=frame)


@pytest.mark.parametrize(
    "form",
    [
        *(None, "%Y-%m-%d", "%Y-%m-%dT09:30:00+02:00", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y"),
        *("%m/%d/%y", "%d-%b-%Y", "%d/%m/%Y 14:05", "%m/%d/%Y 2:05:00 PM"),
    ],
)
def test_a_drift_is_found_however_the_dates_are_written(form):
    frame, dates, days = drifting(1)
    frame["day"] = dates.strftime(form) if form else dates
    frame.loc["s0", "day"] = None
    results = run(frame)
    expected = stats.pearsonr(days[1:], results.pca.scores.PC1[1:])
    assert results.associations.correlations.PC1.day == pytest.approx(expected.statistic)
    assert results.associations.raw_p_values.PC1.day == pytest.approx(
        expected.pvalue, rel=1e-6, abs=0
    )
    assert results.associations.summary.type.to_dict() == {"day": "date"}


def test_repeated_dates_are_both_groups_and_a_trend_and_not_confounded_with_themselves():
    frame, dates, days = drifting(3)
    results = run(frame.assign(day=dates))
    scores, found = results.pca.scores.PC1, results.associations.raw_p_values.PC1
    groups = [group for _, group in scores.groupby(days)]
    assert found["day"] == pytest.approx(stats.f_oneway(*groups).pvalue, rel=1e-6, abs=0)
    assert found["day (trend)"] == pytest.approx(
        stats.pearsonr(days, scores).pvalue, rel=1e-6, abs=0
    )
    assert not results.notices


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M %p"])
def test_the_time_of_day_counts(form):
    frame, _, hours = drifting(1)
    times = pd.Timestamp("2021-06-05") + pd.to_timedelta(hours, "h")
    results = run(frame.assign(time=times.strftime(form)))
    expected = stats.pearsonr(hours, results.pca.scores.PC1).statistic
    assert results.associations.correlations.PC1.time == pytest.approx(expected)


def test_two_dates_are_one_test():
    frame, dates, _ = drifting(30)
    assert list(run(frame.assign(day=dates)).associations.shares.index) == ["day"]


def test_an_index_of_dates_is_tested(shared):
    path = shared / "data/tables/daily-treasury-rates_short.csv"
    results = run(path)
    days = pd.to_datetime(pd.read_csv(path).Date).map(pd.Timestamp.toordinal)
    expected = stats.pearsonr(days, results.pca.scores.PC1).statistic
    assert results.associations.correlations.PC1.Date == pytest.approx(expected)


def test_day_and_month_are_never_guessed():
    frame, _, _ = drifting(1)
    frame["day"] = [f"{1 + row % 12}/{1 + row // 12}/2021" for row in range(60)]
    results = run(frame)
    assert results.associations.shares.empty
    assert "either way round" in results.notices[-1].message
    with pytest.raises(ReportError, match="either way round"):
        run(frame, {"associations": "day"})["associations"]


@pytest.mark.parametrize("form", ["2021-{}-A", "1-{}-10", "1001-0{}"])
def test_codes_that_resemble_dates_stay_groups(form):
    frame, _, _ = drifting(1)
    frame["well"] = [form.format(1 + row % 4) for row in range(60)]
    assert run(frame).associations.summary.type.to_dict() == {"well": "category"}
