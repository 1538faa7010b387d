from itertools import combinations

import numpy as np
import pandas
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection

from reportgen.errors import ReportError
from reportgen.numerics import describe


def artists(axes, kind):
    return [each for each in axes.collections if type(each) is kind]


def points(axes):
    return np.vstack([each.get_offsets() for each in artists(axes, PathCollection)])


def segments(axes):
    return [line for each in artists(axes, LineCollection) for line in each.get_segments()]


def has_equal_axes(axes):
    (left, bottom), (right, top) = axes.transData.transform([(0, 0), (1, 1)])
    return right - left == pytest.approx(top - bottom)


def table(rows, columns, names="row", seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 2)) @ random.normal(size=(2, columns))
    index = [f"{names} {at}" for at in range(rows)]
    noisy = values + random.normal(size=values.shape)
    return pandas.DataFrame(noisy, index, [f"{names} v{at}" for at in range(columns)])


def test_a_map_puts_each_individual_at_its_scores_on_equal_axes(drawn, results):
    (axes,) = drawn({"individuals": {"axes": [3, 1]}}).axes
    np.testing.assert_allclose(points(axes), results.pca.scores[["PC3", "PC1"]])
    assert has_equal_axes(axes)


@pytest.mark.parametrize("names", ["r", "a rather long name for something " * 4])
@pytest.mark.parametrize(
    "block",
    [
        {"individuals": {"labels": True}},
        "correlation_circle",
        {"biplot": {"labels": 30}},
        "loadings",
    ],
)
def test_no_text_overlaps_other_text_or_leaves_the_figure(drawn, block, names):
    figure = drawn(block, steps=["pca"], data=table(120, 25, names))
    boxes = [text.get_window_extent().padded(-4) for text in figure.texts]
    assert len(boxes) > 20
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


def test_a_biplot_scales_every_arrow_by_one_factor(drawn, results):
    (axes,) = drawn("biplot").axes
    tips = np.array([line[1] for line in segments(axes) if len(line) == 2 and not line[0].any()])
    expected = results.pca.coordinates[["PC1", "PC2"]].to_numpy()
    factors = np.sort(np.abs(tips), axis=0) / np.sort(np.abs(expected), axis=0)
    np.testing.assert_allclose(factors, factors[0, 0])
    assert has_equal_axes(axes)


def test_a_circle_shows_correlations_even_without_scaling(drawn):
    (axes,) = drawn("correlation_circle", steps=["missing", {"pca": {"scale": False}}]).axes
    rim = max(segments(axes), key=len)
    np.testing.assert_allclose(np.hypot(*rim.T), 1)
    tips = [line[1] for line in segments(axes) if len(line) == 2 and not line[0].any()]
    assert len(tips) == 4
    assert np.hypot(*np.transpose(tips)).max() <= 1 + 1e-12


def test_contributions_are_weighted_by_eigenvalue_against_equal_shares(drawn, results):
    (axes,) = drawn({"contributions": [1, 2]}).axes
    weights = results.pca.variance.eigenvalue[:2]
    expected = results.pca.variable_contributions[["PC1", "PC2"]] @ weights / weights.sum()
    bars = [path.vertices[:, 0].max() for path in artists(axes, PolyCollection)[0].get_paths()]
    np.testing.assert_allclose(bars, sorted(expected, reverse=True))
    assert segments(axes)[-1][:, 0].tolist() == [25, 25]


@pytest.mark.parametrize("units", ["original", "standardized"])
def test_a_reconstruction_has_the_same_units_on_both_sides(drawn, results, units):
    block = {"reconstruction": {"variable": "body_mass_g", "units": units}}
    (axes,) = drawn(block, steps=["missing", "pca", {"reconstruct": 2}]).axes
    sides = {
        "original": [results["missing.values"], results["reconstruct.values"]],
        "standardized": [results.pca.standardized, results.reconstruct.standardized],
    }
    np.testing.assert_allclose(points(axes).T, [side.body_mass_g for side in sides[units]])


def test_only_zeros_are_jittered(drawn):
    data = table(50, 4).clip(lower=0)
    block = {"reconstruction": {"variable": "row v0", "jitter": True}}
    (axes,) = drawn(block, steps=["pca", "reconstruct"], data=data).axes
    observed, zero = points(axes)[:, 0], (data["row v0"] == 0).to_numpy()
    np.testing.assert_allclose(observed[~zero], data["row v0"][~zero])
    assert (observed[zero] < 0).all()


def test_a_group_keeps_its_colour_when_others_are_left_out(drawn):
    block = {"individuals": {"color": "species"}}
    everyone = artists(drawn(block).axes[0], PathCollection)
    steps = ["missing", {"select": {"where": {"species": "Gentoo"}}}, "pca"]
    (gentoo,) = artists(drawn(block, steps=steps).axes[0], PathCollection)
    (before,) = [each for each in everyone if len(each.get_offsets()) == 123]
    np.testing.assert_array_equal(gentoo.get_facecolor()[0, :3], before.get_facecolor()[0, :3])


def test_a_small_group_shows_in_the_thick_of_a_crowd(drawn):
    data = table(60_000, 3).assign(kind="many")
    data.iloc[:12, :3] /= 3
    data.iloc[:12, 3] = "few"
    block = {"individuals": {"color": "kind", "palette": ["#ff0000", "#0000ff"]}}
    pixels = drawn(block, steps=["pca"], data=data).axes[0].images[0].get_array()
    assert (pixels[..., 0] == 255).sum() > 12 * 5


def test_projected_rows_are_drawn_at_their_scores(drawn, folder):
    import reportgen

    steps = [
        "missing",
        {"select": {"name": "new", "where": {"year": 2009}}},
        {"select": {"where": {"year": 2007}}},
        "pca",
        {"project": {"rows": "new"}},
    ]
    hollow = artists(drawn("individuals", steps=steps).axes[0], PathCollection)[-1]
    scores = reportgen.run({"data": "penguins.csv", "steps": steps}).project.scores
    np.testing.assert_allclose(hollow.get_offsets(), scores[["PC1", "PC2"]])


@pytest.mark.parametrize("count", [3, 6, 40])
@pytest.mark.parametrize("kind", ["data", "mean"])
def test_ellipses_cover_what_they_claim(kind, count):
    from matplotlib.path import Path

    random, shape = np.random.default_rng(0), np.array([[3, 1], [0, 0.5]])
    covered = [
        Path(describe.ellipse(random.normal(size=(count, 2)) @ shape, kind, 0.95)).contains_point(
            random.normal(size=2) @ shape * (kind == "data")
        )
        for _ in range(2000)
    ]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_a_histogram_counts_every_value(drawn):
    chart = {"result": "data", "type": "histogram", "x": "body_mass_g", "color": "sex"}
    (axes,) = drawn({"chart": chart}).axes
    bars = [path for each in artists(axes, PolyCollection) for path in each.get_paths()]
    assert sum(np.ptp(path.vertices[:, 1]) for path in bars) == 342


def test_a_chart_names_the_column_that_it_cannot_draw(nodes):
    with pytest.raises(ReportError, match="'island' holds no numbers"):
        nodes({"chart": {"result": "data", "y": "island"}})


def test_a_heat_map_of_top_variables_follows_the_scores(nodes, results):
    (node,) = nodes({"top_variables": {"axes": 2, "top": 1, "individuals": 10}})
    (strip,) = node.draw.keywords["panels"]
    order = results.pca.scores.PC2.sort_values().index
    expected = results.pca.standardized.bill_depth_mm[[*order[:5], *order[-5:]]]
    np.testing.assert_allclose(strip.values[0], expected)


def test_top_variables_names_few_individuals_under_a_bar_of_their_groups(drawn):
    import reportgen

    data = table(8, 6).assign(arm=[*"pqqpqppq"])
    block = {"top_variables": {"axes": 1, "color": "arm"}}
    figure = drawn(block, steps=["pca"], data=data)
    order = reportgen.run({"steps": ["pca"]}, data=data).pca.scores.PC1.sort_values().index
    texts = [text.get_text() for text in figure.texts]
    assert [text for text in texts if text in order] == order.tolist()
    key = dict(zip("pq", (line.get_color() for line in figure.artists[1:]), strict=True))
    (bar,) = figure.axes[1].collections
    widths = [int(np.ptp(path.vertices[:, 0])) for path in bar.get_paths()]
    colours = np.repeat(bar.get_facecolors(), widths, axis=0)
    np.testing.assert_allclose(colours, [key[arm] for arm in data.arm[order]])
    crowded = drawn("top_variables", steps=["pca"], data=table(300, 6))
    assert not {text.get_text() for text in crowded.texts} & {*table(300, 6).index}
