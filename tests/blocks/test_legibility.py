import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from reportgen import ReportError
from reportgen.plots import matrices, names, page, scales, style


def luminance(colour):
    parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


@pytest.mark.parametrize("limits", [(0, 1), (-1, 1)])
def test_every_number_of_a_heat_map_stands_out_from_its_cell(limits):
    figure, labels = Figure((6, 4), dpi=72), list("abcdefghij")
    values = np.linspace(*limits, 100).reshape(10, 10)
    matrices.heat_map(figure, values, labels, labels, "", limits, printed=True)
    (axes,) = figure.axes
    for text, cell in zip(axes.texts, axes.collections[-1].get_facecolors(), strict=True):
        dark, light = sorted(map(luminance, (text.get_color(), cell)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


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
    with pytest.raises(ReportError, match="a table is as wide as its content"):
        nodes({"table": {"result": "pca.variance", "width": 50}})


def test_a_table_takes_new_headings(nodes):
    table = {"result": "pca.variance", "head": 2, "rename": {"percent": "Share (%)", "PC1": "Size"}}
    (node,) = nodes({"table": table})
    assert node.header[1:] == ("eigenvalue", "Share (%)", "cumulative")
    assert node.columns[0] == ("Size", "PC2")
    with pytest.raises(ReportError, match=r"no heading 'precent'\. Did you mean 'percent'"):
        nodes({"table": table | {"rename": {"precent": "Share"}}})


def test_a_figure_too_narrow_for_its_panels_says_so():
    side = scales.categories(["a", "b"])
    with pytest.raises(ReportError, match="no room for its panels"):
        page.panel(Figure((0.2, 3), dpi=72), side, side)
