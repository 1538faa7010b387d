"""Each fault is named, and sound data draw no warning."""

import numpy as np
import pandas as pd
import pytest

import reportgen


def warnings(data, *steps):
    spec = {"data": {}, "steps": list(steps or ["pca", "diagnose"])}
    results = reportgen.run(spec, data=data)
    results["diagnose.axes"]
    return " ".join(notice.message for notice in results.notices if notice.warning)


@pytest.mark.parametrize("shape", [(8, 3), (12, 40), (30, 10), (500, 25)])
def test_noise_draws_no_warning(shape, rng):
    assert warnings(rng.normal(10, 1, shape)) == ""


def test_a_sound_table_draws_no_warning(table):
    assert warnings(table) == ""


def test_duplicates_in_any_unit(table, rng):
    table["copy"], table["fahrenheit"] = table.b, 32 - 1.8 * table.e
    table["similar"] = table.a + rng.normal(0, 1e-3, 60)
    assert (
        "2 variables are duplicates, up to units and sign: copy repeats b and fahrenheit "
        "repeats e." in warnings(table)
    )


def test_columns_that_agree_only_on_the_kept_axes_are_not_duplicates():
    frame = pd.DataFrame({"a": [1.5, 2, 3, 4, 6], "b": [2.5, 1, 4, 3, 6]})
    assert "duplicate" not in warnings(frame, {"pca": 1}, "diagnose")


def test_rounded_shares_have_a_constant_sum(rng):
    assert "sums to about 100." in warnings((100 * rng.dirichlet([2] * 6, 40)).round(1))


def test_a_variable_that_makes_an_axis(table):
    table["c"] *= 100
    assert "c, makes 100% of PC1" in warnings(table, {"pca": {"scale": False}}, "diagnose")


def test_a_row_that_makes_an_axis(table):
    table.loc["s13"] *= 10
    z = ((table - table.mean()) / table.std()).to_numpy()
    share = 100 * np.linalg.svd(z)[0][13, 0] ** 2
    assert f"One row, s13, makes {share:.0f}% of PC1" in warnings(table)


def test_an_axis_that_follows_library_size(counts, rng):
    steps = ["normalize", {"transform": "log1p"}, "pca", {"diagnose": {"counts": "data"}}]
    assert "library size" not in warnings(counts, *steps)
    thinned = rng.binomial(counts[:100], rng.uniform(0.1, 1, (100, 1)))
    thinned[3] = 0
    assert "PC1 follows library size" in warnings(thinned, *steps)


def test_library_size_from_some_blocks_of_many(counts, rng, monkeypatch):
    monkeypatch.setattr("reportgen.matrix.block_matrix.VALUES_PER_BLOCK", 300)
    thinned = rng.binomial(counts[:100], rng.uniform(0.1, 1, (100, 1)))
    results = reportgen.run(thinned)
    sizes, scores = np.log(thinned.sum(axis=1)), results.pca.scores.PC1
    expected = np.corrcoef(sizes[::3], scores[::3])[0, 1]
    assert results.diagnose.axes.library_size["PC1"] == pytest.approx(expected)


def test_measurements_in_rows(table):
    table *= [1, 10, 0.1, 300, 5, 40]
    assert "transposed" not in warnings(table)
    assert "may be transposed" in warnings(table.T)


def test_genes_in_rows(table):
    table.index = [f"ENSG{row:011}" for row in range(60)]
    assert "may be transposed" in warnings(table)


def test_axes_with_tied_eigenvalues_are_not_put_down_to_one_variable_or_row():
    found = warnings(np.vstack([np.eye(6), -np.eye(6)]), {"pca": {"scale": False}}, "diagnose")
    assert "One variable" not in found
    assert "One row" not in found
    apart = np.diag([9.0, 5, 4, 3, 2, 1])
    assert "One variable" in warnings(
        np.vstack([apart, -apart]), {"pca": {"scale": False}}, "diagnose"
    )
