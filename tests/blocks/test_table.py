import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from reportgen import ReportError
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


@pytest.fixture
def plants():
    columns = {
        "plant": ["Évry", "s10", "S2", "east", None],
        "opened": ["02/03/2021", "14/01/2022", "30/12/2020", None, "15/06/2021"],
        "shift": ["day", "night", "day", "night", "day"],
        "tonnes": [3.5, np.nan, 9, 1, 4],
    }
    return pd.DataFrame(columns, pd.Index([*"abcde"], name="id"))


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({"sort": "tonnes"}, "ceadb"),
        ({"sort": "tonnes", "order": "ascending"}, "daecb"),
        ({"sort": "plant"}, "dacbe"),
        ({"sort": "opened"}, "caebd"),
        ({"sort": "opened", "order": "descending"}, "beacd"),
        ({"sort": "id", "order": "descending"}, "edcba"),
        ({"sort": ["shift", "tonnes"]}, "ceadb"),
        ({"sort": ["shift", "tonnes"], "order": ["descending", "ascending"]}, "dbaec"),
    ],
)
def test_sorting_either_way_leaves_gaps_last(options, order, plants, nodes):
    (node,) = nodes({"table": {"result": "data", **options}}, steps=[], data=plants)
    assert "".join(node.columns[0]) == order


def test_results_side_by_side(nodes, results):
    both = ["pca.correlations", "pca.variable_cos2", "data.summary"]
    (node,) = nodes({"table": {"result": both, "columns": ["PC2", "sd"], "sort": "sd"}})
    assert node.header == ("", "PC2, correlation", "PC2, cos²", "SD")
    expected = pd.concat(
        [results[both[0]].PC2, results[both[1]].PC2, results[both[2]].sd], axis=1
    ).sort_values("sd", ascending=False)
    assert list(node.columns[0]) == list(expected.index)
    np.testing.assert_array_equal(node.data.matrix(), expected)


def test_a_row_that_one_result_lacks_has_gaps_there(nodes):
    steps = [
        {"select": {"name": "dream", "where": {"island": "Dream"}}},
        {"summarize": {"name": "Dream", "of": "dream", "by": "species"}},
        {"summarize": {"name": "Everywhere", "by": "species"}},
    ]
    block = {"table": {"result": ["Dream", "Everywhere"], "columns": "body_mass_g", "digits": 0}}
    (node,) = nodes(block, steps=steps)
    assert node.header == ("species", "body_mass_g, Dream", "body_mass_g, Everywhere")
    assert node.columns[1:] == (("3688", "3733", "–"), ("3701", "3733", "5076"))


def test_results_with_no_row_in_common_are_refused(nodes):
    with pytest.raises(ReportError, match=r"pca\.variance has no row of pca\.loadings"):
        nodes({"table": ["pca.loadings", "pca.variance"]})


def test_groups_of_two_columns_have_no_third_for_their_labels(nodes):
    step = {"by": ["species", "sex"], "statistic": {"body_mass_g": ["mean", "sd"]}}
    (node,) = nodes({"table": "summarize"}, steps=[{"summarize": step}])
    assert node.header == ("species", "sex", "body_mass_g, mean", "body_mass_g, standard deviation")
    assert node.caption == (
        "The mean and standard deviation of body_mass_g, by species and sex. 11 rows are left "
        "out, since their group is not known."
    )


def test_quartiles_and_levels(results):
    penguins = pd.read_csv("penguins.csv")
    found = results["data.quartiles"]
    described = penguins[list(found.index)].describe().drop(["mean", "std"])
    np.testing.assert_allclose(found, described.T)
    levels = results["data.levels"].filter(like="sex=", axis=0)
    assert levels["count"].to_dict() == {"sex=female": 165, "sex=male": 168, "sex=(missing)": 11}
    assert levels.percent.sum() == pytest.approx(100)


def test_digits_by_column_and_thousands(nodes):
    frame = pd.DataFrame({"sales": [1234567.25, -4200.5], "rate": [0.12345, 2.5], "n": [2007, 9]})
    block = {"result": "data", "digits": {"sales": 0, "rate": 1}, "thousands": True}
    (node,) = nodes({"table": block}, steps=[], data=frame)
    assert node.columns[1:] == (("1,234,567", "-4,200"), ("0.1", "2.5"), ("2007", "9"))


def test_units_from_a_long_file_follow_their_variables(nodes):
    frame = pd.DataFrame({"tube": [*"aabb"], "what": ["Na", "K"] * 2, "unit": ["mM", "µM"] * 2})
    steps = [{"pivot": {"index": "tube", "columns": "what", "values": "x"}}]
    data = frame.assign(x=[1.5, 9, 2, 7])
    assert nodes({"table": "pivot"}, steps, data)[0].header == ("tube", "K (µM)", "Na (mM)")
    steps += [{"derive": {"variables": {"K": "K / 1000"}}}]
    assert nodes({"table": "derive"}, steps, data)[0].header == ("tube", "K", "Na (mM)")
