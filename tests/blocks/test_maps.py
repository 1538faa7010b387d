"""The shapes and the names on maps."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PathCollection

import reportgen
from reportgen import ReportError
from reportgen.building.inputs import plan_for
from reportgen.plots import marks

CARS = {"steps": ["pca"], "data": "cars.csv"}


@pytest.fixture
def cars(folder):
    """The rows of a file, with their cos² and contributions on the first plane, by an SVD."""
    random = np.random.default_rng(0)
    values = random.normal(size=(24, 6)) @ random.normal(size=(6, 6))
    frame = pd.DataFrame(values, [f"car{at}" for at in range(24)], [f"v{at}" for at in range(6)])
    frame.rename_axis("name").to_csv("cars.csv")
    u, d, vt = np.linalg.svd((frame - frame.mean()) / frame.std(), full_matrices=False)
    sides = (u * d) ** 2, (vt.T * d) ** 2
    measures = [
        pd.DataFrame({"cos2": s[:, :2].sum(1) / s.sum(1), "contribution": s[:, :2].sum(1)}, names)
        for s, names in zip(sides, (frame.index, frame.columns), strict=True)
    ]
    return dict(zip(("individuals", "correlation_circle"), measures, strict=True))


def clouds(figure):
    return [each for each in figure.axes[0].collections if type(each) is PathCollection]


def texts(figure):
    return {text.get_text() for text in figure.texts}


@pytest.mark.parametrize("color", ["species", "body_mass_g", None])
def test_each_group_of_shape_has_one_shape_whatever_its_colours(drawn, results, color):
    figure = drawn({"individuals": {"shape": "sex"} | ({"color": color} if color else {})})
    by_shape = {}
    for cloud in clouds(figure):
        outline = cloud.get_paths()[0].vertices.tobytes()
        by_shape.setdefault(outline, []).extend(cloud.get_offsets()[:, 0])
    groups = results.pca.scores.PC1.groupby(results.missing.annotations.sex, dropna=False)
    assert sorted(map(sorted, by_shape.values())) == sorted(sorted(each) for _, each in groups)
    assert texts(figure) >= {"sex", "male", "female", "missing"}


def test_shapes_leave_the_colours_as_they_were_and_are_told_on_pointing(drawn, nodes):
    def colours(figure):
        pairs = ((c.get_offsets()[:, 0], c.get_facecolor()[0]) for c in clouds(figure))
        return {x: tuple(colour) for xs, colour in pairs for x in xs}

    block = {"individuals": {"color": "species", "shape": "year"}}
    figure = drawn(block)
    assert colours(figure) == colours(drawn({"individuals": {"color": "species"}}))
    assert "species: Adelie, year: 2007" in marks.describe(figure.named_points, 300)["places"]
    assert nodes(block)[0].caption.endswith("coloured by species, shaped by year.")


def test_projected_rows_take_the_shapes_of_their_groups(drawn):
    steps = [
        "missing",
        {"select": {"name": "new", "where": {"island": "Dream"}}},
        {"select": {"where": {"island": {"exclude": "Dream"}}}},
        "pca",
        {"project": "new"},
    ]
    figure = drawn({"individuals": {"shape": "species"}}, steps=steps)
    adelie, gentoo, new_adelie, chinstrap = (
        each.get_paths()[0].vertices.tobytes() for each in clouds(figure)
    )
    assert adelie == new_adelie
    assert len({adelie, gentoo, chinstrap}) == 3
    assert "Chinstrap" in texts(figure)


def test_shapes_that_could_not_be_told_apart_are_not_drawn(nodes, folder):
    with pytest.raises(ReportError, match="'body_mass_g' has 94 groups, and a map can mark 11"):
        nodes({"individuals": {"shape": "body_mass_g"}})
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5001, 2)), columns=["a", "b"])
    frame.assign(arm=np.resize(["p", "q"], 5001)).to_csv("many.csv", index=False)
    (figure,) = nodes({"individuals": {"shape": "arm"}}, ["pca"], "many.csv")
    assert "arm" not in figure.caption


@pytest.mark.parametrize("kind", ["individuals", "correlation_circle"])
def test_labels_choose_by_name_cos2_and_contribution(drawn, nodes, cars, kind):
    measures = cars[kind]
    least = round(measures.cos2.median(), 3)
    good = measures[measures.cos2 >= least]
    for labels, expected, note in [
        ({"cos2": least}, good.index, f"cos² of at least {least}"),
        ({"contribution": 2}, measures.contribution.nlargest(2).index, "The 2 that contribute"),
        ({"cos2": least, "contribution": 1}, [good.contribution.idxmax()], "among those"),
        (list(measures.index[[4, 1]]), measures.index[[4, 1]], f"Named: {measures.index[4]} and"),
        (measures.index[3], measures.index[[3]], "Named"),
        (False, [], ""),
    ]:
        block = {kind: {"labels": labels}}
        assert texts(drawn(block, **CARS)) & set(measures.index) == set(expected)
        assert note in nodes(block, **CARS)[0].note


def test_a_named_variable_is_shown_however_badly_it_is_represented(nodes, cars):
    cos2 = cars["correlation_circle"].cos2
    (figure,) = nodes({"correlation_circle": {"top": 2, "labels": [cos2.idxmin()]}}, **CARS)
    assert figure.data.labels.tolist() == [cos2.idxmin(), cos2.idxmax()]
    assert "Of 6 variables, 2 are shown" in figure.note


def test_a_wrong_name_gets_its_line(cars, folder):
    spec = "data: cars.csv\nsteps: [pca]\nreport:\n- individuals:\n    labels: [car1, kar2]\n"
    (folder / "a.yaml").write_text(spec)
    with pytest.raises(ReportError, match=r"a\.yaml:5: .*'kar2'\. Did you mean 'car2'"):
        reportgen.build("a.yaml", formats="html")


@pytest.mark.parametrize(
    ("labels", "refused"),
    [
        ({"cos2": 80}, "less than or equal to 1"),
        ({"contrib": 3}, "Did you mean 'contribution'"),
        ({}, "needs `cos2` or `contribution`"),
        (500, "less than or equal to 200"),
    ],
)
def test_a_wrong_rule_is_refused_without_data(folder, labels, refused):
    spec = {"steps": ["pca"], "report": [{"individuals": {"labels": labels}}]}
    with pytest.raises(ReportError, match=refused):
        plan_for(spec, "penguins.csv", None)
