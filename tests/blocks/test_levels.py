"""The maps of levels, columns and groups show the numbers of their tables."""

import numpy as np
import pandas as pd
import pytest

import reportgen


@pytest.fixture
def survey():
    """Twenty questions of five levels. Only the first four have anything in common."""
    random = np.random.default_rng(0)
    opinion = random.normal(size=(600, 20))
    opinion[:, :4] = 0.4 * opinion[:, :4] + random.normal(size=(600, 1))
    words = np.array(["never", "seldom", "sometimes", "often", "always"])
    return pd.DataFrame(words[np.digitize(opinion, [-1, -0.3, 0.3, 1])]).add_prefix("q")


def test_of_a_hundred_levels_those_that_matter_are_named_and_joined(survey, nodes, drawn):
    (node,) = nodes("categories", ["mca"], survey)
    marked = node.draw.keywords["marked"]
    assert {text.partition("=")[0] for text in marked.texts.values()} == {"q0", "q1", "q2", "q3"}
    assert list(marked.points.names[marked.paths[0]]) == [
        f"q0={each}" for each in ("never", "seldom", "sometimes", "often", "always")
    ]
    expected = reportgen.run({"steps": ["mca"]}, data=survey)["mca.coordinates"]
    np.testing.assert_allclose(marked.points.x, expected.Dim1)
    figure = drawn("categories", steps=["mca"], data=survey)
    assert set(marked.texts.values()) <= {text.get_text() for text in figure.texts}


def test_a_supplementary_copy_of_a_question_lies_on_it(survey, nodes):
    steps = [{"mca": {"supplementary": "copy"}}]
    (node,) = nodes({"categories": {"supplementary": "copy"}}, steps, survey.assign(copy=survey.q0))
    marked = node.draw.keywords["marked"]
    np.testing.assert_allclose(marked.hollow.y, marked.points.y[:5])


def test_the_map_of_a_ca_draws_a_fitted_row_once(nodes):
    steps = [{"crosstab": {"rows": ["species", "year"], "columns": "island"}}]
    steps += [{"select": {"without": "Adelie / 2009"}}, "ca", {"project": "crosstab"}]
    (node,) = nodes("biplot", steps)
    (plane,) = node.draw.keywords["maps"]
    assert list(plane.projected.names) == ["Adelie / 2009"]
    assert set(plane.landmarks.texts.values()) == {"Biscoe", "Dream", "Torgersen"}
    assert "The distance from a row to a column means nothing" in node.note


def test_each_row_of_an_mfa_lies_amid_its_views(nodes):
    steps = ["missing", {"mfa": {"groups": {"a": "bill_*", "b": "body_mass_g", "c": "island"}}}]
    (node,) = nodes({"partial_individuals": {"individuals": ["7", "2"]}}, steps)
    (plane,) = node.draw.keywords["maps"]
    assert list(plane.cloud.names[plane.labelled]) == ["7", "2"]
    means = plane.landmarks.points.x.reshape(2, 3).mean(axis=1)
    np.testing.assert_allclose(means, plane.cloud.x[plane.labelled])
