import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from reportgen import ReportError
from reportgen.building.inputs import plan_for
from reportgen.plots import matrices, names, page, scales, style
from reportgen.plots.canvas import Canvas


def luminance(colour):
    parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


@pytest.mark.parametrize("limits", [(0, 1), (-1, 1)])
def test_every_number_of_a_heat_map_stands_out_from_its_cell(limits):
    figure, labels = Canvas(432, 288), list("abcdefghij")
    values = np.linspace(*limits, 100).reshape(10, 10)
    matrices.heat_map(figure, values, labels, labels, "", limits, printed=True)
    (axes,) = figure.axes
    for text, cell in zip(axes.texts, axes.collections[-1].get_facecolors(), strict=True):
        dark, light = sorted(map(luminance, (text.get_color(), cell)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


def test_every_share_of_an_annotation_stands_out_from_its_cell():
    figure, labels = Canvas(432, 288), list("abcdefghij")
    values = np.linspace(0, 1, 100).reshape(10, 10)
    matrices.shares(figure, values, values > 0.9, labels, labels)
    (axes,) = figure.axes
    for text, cell in zip(axes.texts, axes.collections[-1].get_facecolors(), strict=True):
        dark, light = sorted(map(luminance, (text.get_color(), cell)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


def test_a_group_that_is_only_projected_is_in_the_key(drawn):
    steps = [
        "missing",
        {"select": {"name": "new", "where": {"species": "Gentoo"}}},
        {"select": {"where": {"species": {"exclude": "Gentoo"}}}},
        "pca",
        {"project": "new"},
    ]
    texts = drawn({"individuals": {"color": "species"}}, steps=steps).texts
    assert {text.get_text() for text in texts} >= {"Adelie", "Chinstrap", "Gentoo", "projected"}


LONG = [
    f"Concentration of dissolved {gas} in the water at a depth of {depth} below the surface (mg/l)"
    for gas in ("oxygen", "ozone", "methane")
    for depth in (10, 15, 100)
]


@pytest.mark.parametrize("room", [60, 90, 130])
def test_names_that_differ_in_the_middle_still_differ(room):
    shown = names.shortened([*LONG, "Short", LONG[0]], room)
    assert len(set(shown)) == len(LONG) + 1
    assert shown[-2:] == ["Short", shown[0]]
    assert max(map(style.width, shown)) <= room


def test_both_sides_of_a_figure_tell_long_names_apart(drawn, folder):
    values = np.random.default_rng(0).normal(size=(20, len(LONG)))
    np.savetxt(folder / "a.csv", values, delimiter=",", header=",".join(LONG), comments="")
    texts = drawn("correlation_matrix", steps=[], data="a.csv").texts
    for angle in (0, 45):
        cut = {t.get_text() for t in texts if "…" in t.get_text() and t.get_rotation() == angle}
        assert len(cut) == len(LONG)


def test_width_is_a_share_of_the_text(nodes):
    usual, smaller, least = (nodes({"individuals": {"width": w}})[0] for w in (100, 80, 40))
    assert (smaller.width, least.width) == pytest.approx((0.8 * 468, 0.4 * 468))
    assert (smaller.height, least.height) == pytest.approx(
        (0.8 * usual.height, 0.75 * usual.height)
    )


@pytest.mark.parametrize(
    ("kind", "options", "refused"),
    [
        ("table", {"result": "pca.variance", "width": 50}, "width"),
        ("component_tests", {"width": 50}, "width"),
        ("outlier_table", {"width": 50}, "width"),
        ("chart", {"result": "data", "type": "histogram", "y": "year"}, "Name its column with `x`"),
        ("chart", {"result": "data", "type": "bar", "log": True}, "bar chart has no `log`"),
        ("chart", {"result": "data", "type": "box", "bins": 5}, "box chart has no `bins`"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused_without_data(folder, kind, options, refused):
    spec = {"steps": ["pca", "component_tests", "outliers"], "report": [{kind: options}]}
    with pytest.raises(ReportError, match=refused):
        plan_for(spec, "penguins.csv", None)


def groups_of(folder, sizes):
    values = np.random.default_rng(0).normal(size=(sum(sizes), 3))
    frame = pd.DataFrame(values, columns=list("abc")).assign(arm=np.repeat(["p", "q"], sizes))
    frame.to_csv(folder / "a.csv", index=False)
    return {"steps": ["pca"], "data": "a.csv"}


def test_the_ellipse_of_three_rows_leaves_the_points_their_room(drawn, folder):
    data = groups_of(folder, [40, 3])
    plain, ringed = (
        drawn({"individuals": {"color": "arm", **more}}, **data).axes[0]
        for more in ({}, {"ellipses": "data"})
    )
    bottom, top = ringed.get_ylim()
    large, small = (patch.get_xy() for patch in ringed.patches)
    assert top - bottom < 2 * np.ptp(plain.get_ylim()) < np.ptp(small, axis=0).max()
    assert bottom < large[:, 1].min() < large[:, 1].max() < top


def test_a_few_points_among_thousands_are_no_specks(drawn, folder):
    (axes,) = drawn(
        {"planes": {"axes": [1, 2], "color": "arm"}}, **groups_of(folder, [4000, 2])
    ).axes
    many, few = (each.get_sizes()[0] for each in axes.collections[-2:])
    assert many < few == 7


def test_the_name_of_a_centre_does_not_cover_its_cross(drawn, folder):
    figure = drawn({"individuals": {"centres": "arm", "labels": 0}}, **groups_of(folder, [4, 4]))
    (axes,) = figure.axes
    crosses = axes.transData.transform(
        next(c for c in axes.collections if c.zorder == 4).get_offsets()
    )
    boxes = [text.get_window_extent() for text in figure.texts if text.get_text() in ("p", "q")]
    assert len(boxes) == 2
    assert not any(box.padded(6 * figure.dpi / 72).count_contains(crosses) for box in boxes)


def test_gene_identifiers_are_whole_beside_three_panels(drawn, folder):
    genes = [f"ENSG{number:08}" for number in range(100_000, 100_012)]
    values = np.random.default_rng(0).normal(size=(20, len(genes)))
    np.savetxt(folder / "a.csv", values, delimiter=",", header=",".join(genes), comments="")
    texts = drawn("top_variables", steps=["pca"], data="a.csv").texts
    assert {text.get_text() for text in texts} >= set(genes)


def test_a_chart_takes_the_index_and_names_a_few_points(drawn, folder):
    (folder / "a.csv").write_text("Year,a,b\n1990,51,54\n1995,52,53\n2020,55,51\n")
    data = {"steps": [], "data": "a.csv"}
    for kind in ("line", "scatter"):
        figure = drawn({"chart": {"result": "data", "type": kind, "x": "Year", "y": "a"}}, **data)
        assert figure.axes[0].get_xlim() == pytest.approx((1990, 2020), abs=2)
    (folder / "a.csv").write_text("Day,a,b\nMon,51,54\nTue,52,53\nWed,55,51\n")
    for options in ({"type": "line", "x": "Day"}, {"type": "bar", "x": "Day"}, {}):
        texts = drawn({"chart": {"result": "data", **options}}, **data).texts
        assert {text.get_text() for text in texts} >= {"Mon", "Tue", "Wed"}


def test_a_heat_map_far_from_zero_uses_its_whole_range_of_colour(nodes, folder):
    (folder / "a.csv").write_text("Day,a,b\nMon,51,54\nTue,52,53\nWed,55,51\n")
    (figure,) = nodes({"chart": {"result": "data", "type": "heatmap"}}, [], "a.csv")
    assert figure.draw.keywords["limits"] == (51, 55)


def test_a_table_takes_new_headings(nodes):
    table = {"result": "pca.variance", "head": 2, "rename": {"percent": "Share (%)", "PC1": "Size"}}
    (node,) = nodes({"table": table})
    assert node.header[1:] == ("Eigenvalue", "Share (%)", "Cumulative (%)")
    assert node.columns[0] == ("Size", "PC2")
    with pytest.raises(ReportError, match=r"no heading 'precent'\. Did you mean 'percent'"):
        nodes({"table": table | {"rename": {"precent": "Share"}}})


def test_a_figure_too_narrow_for_its_panels_says_so():
    side = scales.categories(["a", "b"])
    with pytest.raises(ReportError, match="no room for its panels"):
        page.panel(Canvas(14.4, 216), side, side)
