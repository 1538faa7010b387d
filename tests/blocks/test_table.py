import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from reportgen._support import formatting


def test_rows_and_columns_are_chosen_then_transposed(nodes):
    options = {"rows": ["2:3", "5"], "columns": "body_mass_g", "transpose": True, "digits": 1}
    (node,) = nodes({"table": {"result": "data", **options}})
    assert node.header[1:] == ("2", "3", "5")
    assert node.columns == (("body_mass_g",), ("3800.0",), ("3250.0",), ("3450.0",))


def test_a_long_table_is_cut_and_says_so(nodes):
    (node,) = nodes({"table": "pca.scores"})
    assert (len(node.columns[0]), node.note) == (20, "The first 20 of 342 rows are shown.")


def test_sorting_comes_before_the_head(nodes):
    (node,) = nodes({"table": {"result": "data.values", "sort": "body_mass_g", "head": 2}})
    assert node.columns[-1] == ("6300", "6050")


@pytest.mark.parametrize(
    ("values", "digits", "texts"),
    [
        ([18.0, 0.5], None, ["18.0", "0.5"]),
        ([4.972361, 4.5e-6], None, ["4.972", "4.5e-6"]),
        ([-0.0001, 0.4191], 3, ["0.000", "0.419"]),
        ([1e-16, -3e-15], 3, ["1.0e-16", "-3.0e-15"]),
        ([1e9 + 0.123456, 1e9 + 0.654321], None, ["1000000000.123", "1000000000.654"]),
        ([14100.3312, 1.1934], None, ["14100.33", "1.19"]),
        ([14100.3312, 0.00001193], None, ["14100", "1.19e-5"]),
        ([float("nan"), 2.0], None, ["–", "2"]),
    ],
)
def test_numbers_in_a_column(values, digits, texts):
    assert formatting.column(values, digits) == texts


@pytest.mark.parametrize("result", ["data.summary", "data.values", "cluster.means", "pca.variance"])
@pytest.mark.parametrize("small", [30, 1, 0.02, 1e-6])
def test_rows_on_different_scales_all_keep_three_digits(nodes, result, small):
    values = np.random.default_rng(0).uniform(1, 3, (12, 3)) * [25_000, 400, small]
    pd.DataFrame(values, columns=[*"abc"]).to_csv("scales.csv", index=False)
    steps = [{"pca": {"scale": False}}, {"cluster": 2}]
    (node,) = nodes({"table": result}, steps, "scales.csv")
    for texts, exact in zip(node.columns[1:], node.data.columns, strict=True):
        np.testing.assert_allclose(np.array(texts, float), exact, rtol=5e-3)
        if np.abs(exact).min() >= 1:
            assert len({len(text.partition(".")[2]) for text in texts}) == 1


def test_a_loading_near_zero_does_not_widen_its_column(nodes):
    (node,) = nodes({"table": "pca.loadings"})
    assert abs(node.data.matrix()).min() < 0.01
    assert {len(text.partition(".")[2]) for texts in node.columns[1:] for text in texts} == {3}


def test_decimal_points_stand_in_line_in_the_pdf(cli, folder):
    (folder / "t.csv").write_text("s,tonnes,rate,trace\na,15200,0.37,0.0011\nb,48100,2.5,0.0032\n")
    (folder / "t.yaml").write_text("data: t.csv\nreport: [table: data.summary]\n")
    assert cli("build", "t.yaml", "--format", "pdf").exit_code == 0
    page = subprocess.check_output(["pdftotext", "-bbox", "t.pdf", "-"], text=True)
    starts = {word: float(x) for x, word in re.findall(r'xMin="([\d.]+)".*>(.*)</word>', page)}
    assert starts["1.51"] == pytest.approx(starts["0.00148"], abs=0.1)
