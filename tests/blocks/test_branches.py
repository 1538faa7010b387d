"""Annotations that named steps add, in the blocks of their own branch and of no other."""

from pathlib import Path

import numpy as np
import pytest

import reportgen
from reportgen.errors import ReportError
from reportgen.plots import points

BRANCHES = [
    "missing",
    "pca",
    {"pca": {"name": "p", "scale": False}},
    {"pca": {"name": "q", "components": 2}},
    {"cluster": 2},
    {"cluster": {"name": "c", "of": "p", "clusters": 3}},
    {"cluster": {"name": "d", "of": "q", "clusters": 4}},
    {"bin": {"name": "b", "of": "c", "column": "body_mass_g", "breaks": [4000], "into": "size"}},
    {"outliers": {"name": "o", "of": "p"}},
]


@pytest.fixture
def colours(drawn, monkeypatch):
    """The group of each point that a block draws."""

    def of(block, steps=BRANCHES):
        seen = []
        monkeypatch.setattr(points, "draw", lambda _, cloud, *a, **k: seen.append(cloud.colouring))
        drawn(block, steps=steps)
        return seen[0].by.values.tolist()

    return of


def made_by(step, column, steps=BRANCHES):
    results = reportgen.run({"data": "penguins.csv", "steps": steps})
    return results[f"{step}.annotations"][column].tolist()


@pytest.mark.parametrize(
    ("kind", "options", "step", "column"),
    [
        ("individuals", {}, "cluster", "cluster"),
        ("individuals", {"of": "p"}, "c", "cluster"),
        ("individuals", {"of": "c"}, "c", "cluster"),
        ("individuals", {"of": "b"}, "c", "cluster"),
        ("individuals", {"of": "c"}, "b", "size"),
        ("biplot", {"of": "q"}, "d", "cluster"),
        ("planes", {"of": "p"}, "b", "size"),
        ("outliers", {"of": "o"}, "c", "cluster"),
        ("chart", {"result": "q.scores"}, "d", "cluster"),
        ("chart", {"result": "c.values"}, "c", "cluster"),
        ("chart", {"result": "o.individuals"}, "c", "cluster"),
    ],
)
def test_a_block_is_coloured_by_its_own_branch(colours, kind, options, step, column):
    assert colours({kind: {**options, "color": column}}) == made_by(step, column)


def test_two_on_one_branch_must_be_told_apart(colours):
    steps = [*BRANCHES, {"cluster": {"name": "e", "of": "p", "clusters": 5}}]
    with pytest.raises(ReportError, match="could be that of 'c' and 'e'"):
        colours({"individuals": {"of": "p", "color": "cluster"}}, steps)
    assert len(set(colours({"individuals": {"of": "e", "color": "cluster"}}, steps))) == 5


@pytest.mark.parametrize("of", [{}, {"of": "q"}, {"of": "d"}])
def test_another_branchs_is_never_taken(colours, of):
    with pytest.raises(ReportError, match="added by 'b', on another branch"):
        colours({"individuals": {**of, "color": "size"}})


def test_another_files_rows_do_not_take_the_main_lines_annotations(colours):
    Path("new.csv").write_text("a,b\n1.5,2\n2.5,1\n7.5,3\n")
    steps = [{"read": {"name": "new", "path": "new.csv"}}]
    with pytest.raises(ReportError, match="no column 'species'"):
        colours({"chart": {"result": "new.values", "color": "species"}}, steps)


def test_a_branch_keeps_its_own_values_and_tests_its_own_annotations(folder):
    steps = [
        "missing",
        {"transform": {"name": "t", "method": "sqrt"}},
        {"bin": {"name": "b", "of": "t", "column": "body_mass_g", "breaks": [65], "into": "size"}},
        {"pca": {"name": "p", "of": "b"}},
        {"cluster": {"name": "c", "of": "p"}},
        {"associations": {"of": "p"}},
        {"associations": {"name": "a", "of": "p", "annotations": ["cluster"]}},
    ]
    results = reportgen.run({"data": "penguins.csv", "steps": steps})
    np.testing.assert_array_equal(results["c.values"], results["t.values"])
    assert "size" in results.associations.shares.index
    assert results["a.shares"].PC1.cluster > 0.5


def test_a_step_that_changes_rows_does_not_stand_for_the_pca(nodes):
    steps = [*BRANCHES, {"select": {"name": "s", "of": "c", "where": {"cluster": "C1"}}}]
    with pytest.raises(ReportError, match="'s' gives no analysis"):
        nodes({"individuals": {"of": "s"}}, steps)


@pytest.mark.parametrize("result", ["placed.scores", "checked.projected"])
def test_projected_rows_keep_their_own_clusters_beside_those_of_the_branch(colours, result):
    steps = [
        *BRANCHES,
        {"select": {"name": "males", "where": {"sex": "male"}}},
        {"project": {"name": "placed", "of": "p", "rows": "males"}},
        {"outliers": {"name": "checked", "of": "p", "projection": "placed"}},
    ]
    sides = {"x": "t2", "y": "q"} if result == "checked.projected" else {}
    block = {"chart": {"result": result, "type": "scatter", "color": "cluster", **sides}}
    assert colours(block, steps) == made_by("males", "cluster", steps)
