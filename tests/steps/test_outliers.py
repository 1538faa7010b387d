import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA

import reportgen
from reportgen.errors import ReportError


@pytest.fixture
def screen(run):
    """Fits a PCA to `old`, and tests both those rows and the `new` ones."""

    def results(old, new, components, **pca):
        frame = pd.DataFrame(np.vstack([old, new])).add_prefix("x")
        return run(
            frame.assign(part=["old"] * len(old) + ["new"] * len(new)),
            {"select": {"name": "later", "where": {"part": "new"}}},
            {"select": {"where": {"part": "old"}}},
            {"pca": pca},
            {"project": "later"},
            {"outliers": components},
        ).outliers

    return results


def test_distances_equal_scikit_learns_and_limits_the_textbooks(screen, population):
    draw = population(0, 8, 3)
    old, new = draw(24), draw(10)
    model = PCA(3).fit(old)
    for divisor in ("n-1", "n"):
        found = screen(old, new, 3, scale=False, divisor=divisor)
        for rows, table in [(old, found.individuals), (new, found.projected)]:
            scores = model.transform(rows)
            assert_allclose(table.t2, (scores**2 / model.explained_variance_).sum(1))
            assert_allclose(table.q, ((rows - model.inverse_transform(scores)) ** 2).sum(1))
        assert_allclose(found.limits.t2, [6.99, 10.52], atol=0.005)


@pytest.mark.parametrize(
    ("rows", "columns", "scale", "repeats"),
    [(24, 11, True, 30), (50, 200, False, 12), (400, 15, True, 4)],
)
def test_95_percent_limits_cover_about_95_percent(
    screen, population, rows, columns, scale, repeats
):
    covered = []
    for seed in range(repeats):
        draw = population(seed, columns, 3)
        found = screen(draw(rows), draw(300), 3, scale=scale)
        tables = found.individuals, found.projected
        covered.append([(table[["t2_ratio", "q_ratio"]] <= 1).mean() for table in tables])
    assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.025)


def test_planted_outliers_are_named_with_their_cause(screen, population):
    draw = population(1, 12, 2)
    old, new = draw(200), draw(20)
    old[17, 4] += 12
    new[3, 9] -= 25
    new[5] = 5 * PCA(2).fit(old).explained_variance_[0] ** 0.5 * PCA(2).fit(old).components_[0]
    found = screen(old, new, 2, scale=False)
    worst = found.flagged[:3]
    assert worst.index.tolist() == ["204", "18", "206"]
    assert worst["set"].tolist() == ["new", "fitted", "new"]
    assert worst.variables["204"].startswith("x9 low")
    assert worst.variables["18"].startswith("x4 high")
    assert worst.beyond["206"] == "T²"
    assert len(found.individuals) == 200
    assert_allclose(found.t2_contributions.sum(axis=1), 100)
    assert_allclose(found.q_contributions.sum(axis=1), 100)


def test_one_gross_row_does_not_move_the_limit_for_the_others(run, population):
    values = population(0, 10, 2)(20_000)
    values[0, 3] = 400
    table = run(values, "pca", {"outliers": 2}).outliers.individuals
    assert table.q_ratio.idxmax() == "1"
    assert (table.q_ratio > 1).mean() == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("gross", [0, 2])
def test_the_limit_of_q_follows_from_the_methods_text(population, gross, tmp_path):
    values = population(0, 10, 2)(2000)
    values[:gross, 3] = 40
    spec = {"steps": ["pca", {"outliers": 2}], "report": ["methods"]}
    report = reportgen.build(spec, data=values, output=tmp_path, formats="html", cache=False)
    q = report.results.outliers.individuals.q[gross:]
    box = q.var() / (2 * q.mean()) * stats.chi2.ppf(0.95, 2 * q.mean() ** 2 / q.var())
    assert report.results.outliers.limits.q.fitted == pytest.approx(box)
    assert ("leaving out 2 rows whose" in (tmp_path / "report.html").read_text()) == bool(gross)


@pytest.mark.parametrize("rank", [2, 8])
def test_rows_of_no_weight_move_no_limit_and_keep_their_residual(population, rank):
    values = population(0, 8, 2)(70)
    values[:50] = values[:50, :rank] @ np.random.default_rng(1).normal(size=(rank, 8))
    frame = pd.DataFrame(values).add_prefix("x").assign(w=[1] * 50 + [0] * 20)

    def screened(rows, **pca):
        steps = [{"pca": {"divisor": "n", **pca}}, {"project": "data"}, {"outliers": 2}]
        return reportgen.run({"data": {"annotations": "w"}, "steps": steps}, data=rows).outliers

    weighted, plain = screened(frame, weights="w"), screened(frame[:50])
    assert_allclose(weighted.limits[["t2", "q"]], plain.limits[["t2", "q"]])
    z = (values - values[:50].mean(axis=0)) / values[:50].std(axis=0)
    model = PCA(2).fit(z[:50])
    scores = model.transform(z)
    assert_allclose(weighted.individuals.t2, (scores**2 / model.explained_variance_).sum(axis=1))
    q = ((z - model.inverse_transform(scores)) ** 2).sum(axis=1)
    assert_allclose(weighted.individuals.q, q, atol=1e-9)


def test_a_residual_keeps_its_digits_beside_a_huge_variable(run, stored):
    random = np.random.default_rng(0)
    small = random.normal(size=(60, 4))
    huge = random.normal(size=(60, 1))
    design = np.c_[np.ones(60), huge]
    expected = ((small - design @ np.linalg.lstsq(design, small)[0]) ** 2).sum(1)
    results = run(stored(np.c_[1e8 * huge, small]), {"pca": {"scale": False}}, {"outliers": 1})
    assert_allclose(results.outliers.individuals.q, expected, rtol=1e-6)


def test_with_no_residual_only_a_new_row_off_the_plane_fails_q(screen):
    values = np.random.default_rng(0).normal(size=(32, 2)) @ [[1, 0, 1], [0, 1, 1]]
    values[-1, 2] += 0.01
    found = screen(values[:30], values[30:], 2)
    assert not found.individuals.q.any()
    assert found.projected.q_ratio.tolist() == [0, np.inf]


def test_the_default_model_is_the_axes_above_the_mean(run, population):
    results = run(population(0, 20, 3)(200), "pca", "outliers")
    assert results.outliers.limits.components.tolist() == [3]
    assert results.outliers.projected.empty


def test_a_projection_on_another_pca_is_not_taken(run, counts):
    steps = [{"pca": {"name": "other"}}, {"project": {"rows": "data", "of": "other"}}, "pca"]
    assert run(counts, *steps, "outliers").outliers.limits.index.tolist() == ["fitted"]
    with pytest.raises(ReportError, match="projects on another PCA"):
        run(counts, *steps, {"outliers": {"projection": "project"}})["outliers.limits"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (2, {}, "at least three rows"),
        (5, {"components": 4}, "at most 3 components"),
        (40, {"components": 21}, "there is no PC21"),
        (40, {"level": 95}, "such as 0.95 for 95%"),
    ],
)
def test_refusals(run, counts, rows, options, message):
    with pytest.raises(ReportError, match=message):
        run(counts[:rows], "pca", {"outliers": options})["outliers.limits"]


def test_an_unscaled_fit_is_not_scaled_in_refits_because_its_variances_are_one(screen, population):
    old = stats.zscore(population(0, 8, 3)(24), ddof=1)
    one, other = (screen(unit * old, old[:2], 3, scale=False).limits.q for unit in (1, 1.001))
    assert_allclose(1.001**2 * one, other)
