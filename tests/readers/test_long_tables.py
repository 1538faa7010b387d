"""Options that a table needs where its values alone are ambiguous."""

import pytest

import reportgen
from reportgen import ReportError

LONG = """sample,analyte,result,LOD
A,Cd,0.02,0.01
A,Zn,30,4
B,Cd,ND,0.01
B,Zn,ND,5
C,Cd,<0.008,0.01
C,Zn,20,4
"""


def read(folder, text, **options):
    (folder / "data.csv").write_text(text)
    return reportgen.run({"data": {"path": "data.csv", **options}})["data"]


@pytest.mark.parametrize(
    ("limits", "expected"), [("analyte", [0.01, 10]), ("LOD", [0.005, 2.5]), ([], [0.01, 0.01])]
)
def test_the_limit_of_a_reading_that_gives_none(limits, expected, folder):
    found = read(folder, LONG, below_limit="half", limits=limits).result
    assert list(found) == [0.02, 30, *expected, 0.004, 20]


def test_one_analyte_never_gets_the_limit_of_another_unasked(folder):
    with pytest.raises(ReportError, match="set `limits: analyte`"):
        read(folder, LONG, below_limit="half")
    assert read(folder, LONG, below_limit="zero").result.iloc[3] == 0


@pytest.mark.parametrize(("day_first", "third"), [(True, "2024-04-03"), (False, "2024-03-04")])
def test_day_first(day_first, third, folder):
    text = "day,due,x\n01/01/2024,03/04/2024,1.5\n02/01/2024,,7\n03/04/2024,03/04/2024,2\n"
    found = read(folder, text, day_first=day_first)
    assert (found.index[2], found.due.iloc[0]) == (third, third)
