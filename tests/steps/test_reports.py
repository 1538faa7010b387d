"""The blocks for outliers, rotation and methods, and the report that shows them."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen._support.resources import shipped
from reportgen.building.compose import compose
from reportgen.document import Figure, Prose, TableNode, walk
from reportgen.render import figures


def nodes(data, steps, report):
    results = reportgen.run({"steps": steps, "report": report}, data=data)
    *shown, _provenance = compose(results._run).nodes
    return list(walk(shown))


def texts(figure):
    drawing = ElementTree.fromstring(figures.svg(figure.draw, figure.width, figure.height))
    return [element.text for element in drawing.iterfind(".//{*}text")]


def paragraph(data, *steps):
    found = nodes(data, list(steps), ["methods"])
    return "\n".join(node.filled(node.source) for node in found if isinstance(node, Prose))


def test_methods_tell_the_steps_in_order_with_their_counts(counts):
    counts[0, 0], counts[1] = np.nan, 0
    text = paragraph(
        counts,
        "missing",
        {"normalize": 100},
        {"variable_features": {"top": 10, "method": "variance"}},
        {"transform": {"method": "log2", "offset": 0.5}},
        {"pca": {"components": 3, "scale": False, "divisor": "n", "sign": "sum"}},
        {"rotate": {"name": "turned", "components": 2}},
    )
    said = [
        "The data had 40 individuals and 24 variables.",
        "left out (1 of 40 rows)",
        "a total of 100, after leaving out 1 row",
        "Of 24 variables, the analysis kept the 10 with the highest variance.",
        "logarithm of x\xa0+\xa00.5.",
        "38 individuals and 10 variables, centred but not scaled",
        "divisor n for",
        "positive sum",
        "For 'turned', the first 2 components",
        f"reportgen {reportgen.__version__}.",
    ]
    first, second, *_ = text.splitlines()
    assert first.startswith("The data had")
    assert second.startswith("A principal component analysis")
    places = [text.index(part) for part in said]
    assert places == sorted(places)


def test_methods_claim_nothing_that_did_not_happen(counts):
    text = paragraph(counts, {"missing": "pca"}, "missing", "pca")
    assert "missing" not in text
    assert "weighted" not in text


@pytest.mark.parametrize("color", [None, "kind", "dose", "only_old"])
def test_outlier_blocks_name_a_gross_new_row_and_its_cause(folder, population, color):
    draw = population(0, 6, 2)
    old, new = (pd.DataFrame(draw(rows)).add_prefix("x") for rows in (50, 6))
    new.loc[2, "x4"] = 1e5
    extras = {"kind": ["a", "b"] * 25, "dose": np.arange(50) % 7, "only_old": "u"}
    old.assign(**extras).to_csv("old.csv", index=False)
    new.assign(kind="c", dose=9).to_csv("new.csv", index=False)
    steps = [
        {"read": {"path": "old.csv", "annotations": "dose"}},
        {"read": {"name": "new", "path": "new.csv", "annotations": "dose"}},
        "pca",
        {"project": "new"},
        {"outliers": 2},
    ]
    report = [
        {"outliers": {"color": color} if color else {}},
        "outlier_table",
        "outlier_contributions",
    ]
    shown = [node for node in nodes(old, steps, report) if isinstance(node, Figure | TableNode)]
    distances, table, causes = shown
    assert {"Fitted rows", "New rows", "3", "Q, log scale"} <= set(texts(distances))
    assert ("c" in texts(distances)) == (color == "kind")
    assert table.columns[0][0] == "3 (new)"
    assert table.columns[-1][0].startswith("x4 high")
    assert causes.data.column("3 (new)").argmax() == 4
    assert "x4" in texts(causes)


def test_outlier_blocks_say_so_when_nothing_is_flagged(counts):
    steps = ["pca", {"outliers": {"level": 0.9999999}}]
    figure, *others = nodes(counts, steps, ["outliers", "outlier_table", "outlier_contributions"])
    assert "0 of 40 fitted rows" in figure.note
    assert "T²" in texts(figure)
    assert [each.filled(each.source)[:18] for each in others] == ["No row lies beyond"] * 2


def test_the_rotation_figure_gives_each_component_its_share(counts):
    (figure,) = nodes(counts, ["pca", {"rotate": 3}], [{"rotation": 6}])
    assert abs(figure.data.matrix()).argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 2]
    assert set(figure.data.labels) <= set(texts(figure))
    assert "6 of 24" in figure.note


def test_the_wine_report(tmp_path):
    report = reportgen.build(shipped("analyses") / "wine.yaml", output=tmp_path, formats="html")
    assert len(report.checks) == 3
    assert report.passed
    assert report.results.outliers.limits.rows.tolist() == [48, 119]
    assert "color_intensity high" in (tmp_path / "wine.html").read_text("utf-8")
