"""The automatic spec suits the data."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import reportgen


def steps(data):
    return {name.partition(".")[0] for name in reportgen.run(data)}


def test_a_table_gets_the_default_pca_of_its_values(table):
    expected = np.linalg.eigvalsh(table.corr())[::-1]
    np.testing.assert_allclose(reportgen.run(table).pca.variance.eigenvalue, expected)


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array, sparse.dok_array])
def test_counts_are_normalised_and_logged(counts, stored):
    results = reportgen.run(stored(counts))
    logged = np.log1p(300 * counts / counts.sum(axis=1, keepdims=True))
    expected = np.linalg.eigvalsh(np.cov(logged.T))[::-1][:20]
    np.testing.assert_allclose(results.pca.variance.eigenvalue, expected)


def test_features_are_chosen_among_many(rng):
    results = reportgen.run(rng.poisson(rng.lognormal(1, 1.5, 3000), (12, 3000)))
    assert len(results.pca.loadings) == 2000


def test_empty_droplets_are_left_out(counts, rng):
    droplets = rng.poisson(0.005, (2000, 300))
    rows = sparse.csr_array(np.vstack([droplets[:1], counts[::4], droplets]))
    results = reportgen.run(sparse.hstack([rows, sparse.csr_array((2051, 20_000))]))
    assert list(results.pca.scores.index) == list(results.data.values.index[1:51])


NOT_COUNTS = {
    "logged": lambda counts, rng: sparse.csr_array(np.log1p(counts)),
    "scaled": lambda counts, rng: counts - counts.mean(axis=0),
    "genotypes": lambda counts, rng: rng.binomial(2, rng.beta(0.3, 2, 300), (200, 300)),
    "pixels": lambda counts, rng: np.minimum(counts * 100, 255),
    "ratings": lambda counts, rng: rng.integers(1, 6, (50, 120)),
    "a few whole numbers": lambda counts, rng: counts[:, :12],
}


@pytest.mark.parametrize("kind", NOT_COUNTS)
def test_other_values_are_left_as_read(kind, counts, rng):
    assert not steps(NOT_COUNTS[kind](counts, rng)) & {"normalize", "transform"}


def test_spectra_get_curves_even_if_they_are_whole_numbers(rng, spec_of):
    peaks = np.exp(-(((np.arange(200) - np.array([[50], [120]])) / 8) ** 2))
    spec = spec_of(rng.poisson(20 + rng.uniform(1000, 5000, (30, 2)) @ peaks))
    assert "style: curves" in spec
    assert "normalize" not in spec


def test_a_variable_that_is_no_part_of_the_curve_colours_the_map(rng, spec_of):
    waves = rng.normal(size=(20, 2)) @ np.sin(np.outer([1, 2], np.linspace(0, 3, 80)))
    spec = spec_of(pd.DataFrame(waves).add_prefix("wl").assign(sugar=rng.normal(size=20)))
    assert "- individuals: {color: sugar}" in spec
    assert "\n  annotations: [sugar]" in spec


def test_channels_below_zero_or_of_a_second_detector_stay_variables(rng, spec_of):
    waves = rng.normal(size=(20, 2)) @ np.sin(np.outer([1, 2], np.linspace(0, 3, 200)))
    names = [f"ppm{at / 10}" for at in range(-3, 185)] + [f"uv{at}" for at in range(12)]
    assert "\n  annotations:" not in spec_of(pd.DataFrame(waves, columns=names))


def test_unrelated_columns_are_not_curves(rng, spec_of):
    assert "curves" not in spec_of(rng.normal(size=(30, 60)))


def test_a_few_rows_with_gaps_are_dropped_and_named(table):
    table.loc["s7", "b"] = np.nan
    results = reportgen.run(table)
    assert list(results.pca.scores.index) == list(table.dropna().index)
    assert "s7" in results.notices[0].message


def test_many_gaps_are_filled_and_a_column_of_gaps_is_left_out(table, spec_of):
    table.iloc[::4, 0] = table.iloc[5:, 3] = np.nan
    results = reportgen.run(table)
    assert len(results.pca.scores) == 60
    assert list(results.pca.loadings.index) == list("abcef")
    assert "- missing: {method: pca}" in spec_of(table)


def test_the_map_is_coloured_by_the_most_telling_annotation(table, rng, spec_of):
    table["noise"] = rng.choice(list("uvwxyz"), 60)
    table["half"] = np.where(table.a + table.b > 40, "high", "low")
    table["almost_unique"] = [f"n{row}" for row in [0, *range(59)]]
    assert "- individuals: {color: half" in spec_of(table)


@pytest.mark.parametrize("days", [12, 4])
def test_a_drift_over_dates_gives_no_colour_for_each_date(table, spec_of, days):
    dates = [f"2021-03-{1 + row * days // 12:02d}" for row in range(12)]
    text = spec_of(table[:12].sort_values("a").reset_index(drop=True).assign(day=dates))
    assert ("color: day" in text) == (days == 4)
    assert "trend" not in text


@pytest.mark.parametrize("shape", [(2, 1), (2, 2), (2, 50), (3, 2), (4, 3), (9, 1), (5, 3000)])
def test_any_shape_gets_a_report(shape, rng, spec_of):
    assert "- pca\n" in spec_of(rng.normal(size=shape))


def test_data_of_rank_one_get_no_map(rng, spec_of):
    assert "- individuals" not in spec_of(np.outer(rng.normal(size=30), [1, 2, -3]))


@pytest.mark.parametrize("seed", range(12))
def test_awkward_small_tables_get_a_report(seed, spec_of):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(4, 30), rng.integers(2, 9)
    frame = pd.DataFrame(rng.integers(0, 4, (rows, columns)) + 0.5).add_prefix("x")
    frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.02, 0.3]))
    frame["constant"], frame["varies"] = 1.5, rng.normal(size=rows)
    frame["group"] = rng.choice(["a", "b", None][: rng.integers(1, 4)], rows)
    assert "- interpretation" in spec_of(frame)
