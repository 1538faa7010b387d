import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal, stats

from reportgen.numerics.group_means import StraightLine, UnitSums


def t_interval(values, level):
    return stats.t.interval(level, len(values) - 1, np.mean(values), stats.sem(values))


def coverage(found):
    """The share of the groups whose interval does not miss zero, and of those that have one."""
    low, high = found.intervals(0.95).T
    return 1 - np.mean((low > 0) | (high < 0)), np.mean(~np.isnan(low))


@pytest.mark.parametrize("seed", range(5))
def test_independent_rows_get_students_interval(seed):
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(5), [1, 2, 3, 10, 200]))
    values, level = random.normal(10.0**seed, 1, len(groups)), random.uniform(0.5, 0.99)
    lone, *others = UnitSums.of(groups, values).independent().intervals(level)
    assert np.isnan(lone).all()
    assert_allclose(others, [t_interval(values[groups == at], level) for at in range(1, 5)])


def test_subjects_of_one_size_get_students_interval_on_their_means():
    values = np.random.default_rng(0).normal(size=(2, 7, 4))
    groups, subjects, _ = np.indices(values.shape).reshape(3, -1)
    found = UnitSums.of(groups, values.ravel(), subjects).independent()
    assert_allclose(found.intervals(0.9), [t_interval(own.mean(axis=1), 0.9) for own in values])


def test_subjects_of_unequal_sizes_are_covered():
    random = np.random.default_rng(0)
    subjects = np.repeat(np.arange(24_000), random.integers(1, 20, 24_000))
    values = random.normal(size=24_000)[subjects] + random.normal(0, 0.5, len(subjects))
    assert 0.93 < coverage(UnitSums.of(subjects // 8, values, subjects).independent())[0] < 0.97
    assert coverage(UnitSums.of(subjects // 8, values).independent())[0] < 0.6


@pytest.mark.parametrize(("r", "length"), [(0, 30), (0.5, 30), (0.7, 60), (0.9, 400)])
@pytest.mark.parametrize("together", [1, 12])
def test_a_series_is_covered(r, length, together):
    noise = np.random.default_rng(0).normal(size=(600 // together, together, length + 100))
    groups, times = np.indices((together, length)).reshape(2, -1)
    found = [
        coverage(UnitSums.of(groups, each.ravel(), times).serial())
        for each in signal.lfilter([1], [1, -r], noise)[..., 100:]
    ]
    covered, given = np.mean(found, axis=0)
    assert 0.92 < covered < 0.99
    assert given > 0.85


def test_a_daily_cycle_does_not_swell_the_interval_of_a_weeks_mean():
    weeks, hours = np.indices((20, 168)).reshape(2, -1)
    values = np.sin(2 * np.pi * hours / 24) + np.random.default_rng(0).normal(0, 0.1, len(hours))
    assert np.ptp(UnitSums.of(weeks, values, hours).serial().intervals(0.95), axis=1).max() < 0.7


@pytest.mark.parametrize(("origin", "size"), [(0, 1), (1.7e9, 1), (0, 1e-200)])
def test_a_line_is_scipys(origin, size):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    line, expected = StraightLine.fit(origin + x, size * y), stats.linregress(x, y)
    assert_allclose([line.slope / size, line.r], [expected.slope, expected.rvalue], 1e-5)
    assert_allclose(line(origin + x) / size, expected.intercept + expected.slope * x, atol=1e-6)
