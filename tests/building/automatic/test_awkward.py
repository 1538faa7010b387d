import re
from html import unescape

import numpy as np
import pytest
from matplotlib.colors import to_rgba

import reportgen
from reportgen.plots import outliers, scree, style
from reportgen.plots.bars import Ranking
from reportgen.plots.canvas import Canvas


@pytest.fixture
def words(tmp_path):
    def words(spec, **options):
        reportgen.build(spec, output=tmp_path, formats="html", jobs=1, **options)
        (page,) = tmp_path.glob("*.html")
        return " ".join(
            unescape(" ".join(re.findall(r"<p>(.*?)</p>", page.read_text(), re.S))).split()
        )

    return words


def test_limits_that_do_not_fit_name_no_outliers(rng, table, spec_of):
    skewed = rng.lognormal(0, 2.5, (3000, 1)) * rng.lognormal(0, 0.3, (3000, 6))
    assert "limits do not fit" in " ".join(spec_of(skewed).split())
    assert "# Unusual individuals" in spec_of(table)
    for data, warned in ((skewed, True), (rng.normal(size=(3000, 6)), False)):
        results = reportgen.run({"steps": ["pca", {"outliers": {"level": 0.99}}]}, data=data)
        results["outliers.limits"]
        assert any("do not fit" in notice.message for notice in results.notices) == warned


def test_a_rule_far_above_the_bars_leaves_them_tall():
    figure = Canvas(460, 345)
    scree.scree(
        figure, np.array([50.0, 30, 20]), True, "%", [scree.Rule("far", 0, np.full(3, 250.0))]
    )
    assert 50 < max(axes.get_ylim()[1] for axes in figure.axes) < 90


@pytest.mark.parametrize(("count", "told"), [(2, True), (6, False)])
def test_methods_tell_of_a_reconstruction_that_leaves_something_out(count, told, table, words):
    steps = [{"transform": "sqrt"}, "pca", {"reconstruct": count}]
    assert ("reconstructed" in words({"steps": steps, "report": ["methods"]}, data=table)) == told


def test_prose_groups_digits_and_shortens_names(table, words):
    data = table.add_prefix("very " * 40).rename(index=lambda label: "very " * 40 + label)
    spec = {"steps": [{"normalize": 1e6}, "pca"], "report": ["methods", "interpretation"]}
    text = words(spec, data=data)
    assert "total of 1,000,000" in text
    assert "…" in text
    assert "very " * 8 not in text


def test_an_annotation_too_small_to_test_is_named(table, words):
    spec = {"steps": ["pca", "associations"], "report": ["associations"]}
    text = words(spec, data=table[:2].assign(site=["north", "south"]))
    assert "site has fewer than three values" in text
    assert "have no annotation" not in text


def test_high_values_have_the_first_colour_as_in_the_loadings():
    figure = Canvas(460, 345)
    outliers.causes(figure, [Ranking("row", ["high", "low"], np.array([2.0, -1]))], "Share", 1)
    drawn = [each.get_facecolor().tolist() for axes in figure.axes for each in axes.collections]
    assert [list(to_rgba(style.colour(at))) for at in (0, 1)] in drawn
