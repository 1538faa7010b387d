import pandas as pd
import pytest

import reportgen
from reportgen.errors import ReportError

MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def selected(options, data="penguins.csv"):
    return reportgen.run({"data": data, "steps": [{"select": options}]})["select.values"]


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({"where": {"species": "Gentoo"}}, "species == 'Gentoo'"),
        (
            {"where": {"island": ["Dream", "Biscoe"], "year": 2008}},
            "island != 'Torgersen' and year == 2008",
        ),
        ({"where": {"body_mass_g": {"min": 3500, "max": 4000}}}, "3500 <= body_mass_g <= 4000"),
        ({"where": {"sex": {"exclude": "male"}}}, "sex == 'female'"),
    ],
)
def test_rows_agree_with_pandas(options, query, folder):
    expected = pd.read_csv("penguins.csv").query(query)[MEASURES]
    found = selected(options)
    assert list(found.index) == [str(row + 1) for row in expected.index]
    pd.testing.assert_frame_equal(found.set_axis(expected.index), expected)


def test_columns(folder):
    assert list(selected({"variables": MEASURES[::-1], "drop": ["sex", MEASURES[1]]})) == [
        MEASURES[at] for at in (3, 2, 0)
    ]


def test_least_totals_apply_to_rows_and_then_to_columns(folder):
    (folder / "counts.csv").write_text("cell,a,b,c\n007,5,,1\n7,0,3,0\n07,2,2,1\n")
    found = selected({"min_row_total": 5, "min_column_total": 3}, "counts.csv")
    assert found.to_dict() == {"a": {"007": 5, "07": 2}}
    assert list(selected({"where": {"cell": "07"}}, "counts.csv").index) == ["07"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"species": "gentoo"}}, "Did you mean 'Gentoo'"),
        (
            {"where": {"specie": "Gentoo"}, "drop": "yaer"},
            "(?s)(?=.*mean 'species')(?=.*mean 'year')",
        ),
        ({"where": {"species": {"min": 1}}}, "holds text"),
        ({"where": {"year": [2000, 2020]}}, r"For a range, write \{min: 2000, max: 2020\}"),
        ({"where": {"year": {"min": 2020}}}, "no row passes `where`"),
        ({"variables": "species"}, "no variable 'species'"),
        ({"drop": MEASURES}, "leaves no variable"),
        ({}, "needs something to select by"),
    ],
)
def test_refusals(options, message, folder):
    with pytest.raises(ReportError, match=message):
        selected(options)


def test_a_bad_condition_is_blamed_on_its_own_line(folder):
    lines = ["data: penguins.csv", "steps:", "- select:", "    where:", "      year: 2008"]
    (folder / "spec.yaml").write_text("\n".join([*lines, "      specie: Gentoo"]))
    with pytest.raises(ReportError, match=r"spec\.yaml:6: .*'specie'"):
        reportgen.run("spec.yaml")["select.values"]


def test_individuals_are_left_out_by_row_number(folder):
    spec = {"data": "penguins.csv", "steps": [{"select": {"without": [1, 3]}}]}
    assert list(reportgen.run(spec)["select.values"].index[:3]) == ["2", "4", "5"]
