"""Groups and uncertainties, as people lay them out for the eye."""

import openpyxl
import pytest

from reportgen.errors import ReportError

SECTIONS = "site,a,b\nNorth{0}\nx,1,2\ny,3,5\n\nThe far South{0}\nz,4,4\nw,7,1\n"


@pytest.mark.parametrize("padding", [",,", ""])
def test_titles_of_sections_become_groups(read, padding):
    data = read(SECTIONS.format(padding))
    assert list(data.individuals) == ["x", "y", "z", "w"]
    assert data.matrix.dense().tolist() == [[1, 2], [3, 5], [4, 4], [7, 1]]
    assert list(data.texts("section")) == ["North"] * 2 + ["The far South"] * 2
    assert "'section': North and The far South" in read.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\ns1,,\ns2,1,2\ns3,,\ns4,3,5\ns5,4,4\n",
        "id,a,b\nAnn,1,2\nBo,,\nCy,3,5\nDi,,\nEd,4,4\n",
        "id,a,b\nAnn,NA,NA\nBo,1,2\nCy,NA,NA\nDi,3,5\nEd,4,4\n",
    ],
)
def test_individuals_without_values_are_not_titles(read, text):
    data = read(text)
    assert (len(data.individuals), dict(data.annotations)) == (5, {})


def test_merged_cells_hold_for_each_row_of_data(read, tmp_path):
    book = openpyxl.Workbook()
    rows = [
        [],
        [None, "name", "region", "Before", None, "After", None],
        [None, None, None, "Ca", "Mg", "Ca", "Mg"],
        [None, "x", "North", 1, 2, 3, 4.5],
        [None, "y", None, 3, 5, 1, 2],
        [None, "z", None, 4, 4, 2, 7],
        [None, "v", "South", 7, 1, 8, 3],
        [None, "w", None, 2, 6, 5, 1],
    ]
    for row in rows:
        book.active.append(row)
    for cells in ("B2:B3", "C2:C3", "D2:E2", "F2:G2", "C4:C5", "C7:C8"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "book.xlsx")
    data = read(tmp_path / "book.xlsx")
    assert list(data.variables) == ["Before Ca", "Before Mg", "After Ca", "After Mg"]
    assert data.annotations["region"].codes.tolist() == [0, 0, -1, 1, 1]


@pytest.mark.parametrize("form", ["{}±0.1", "{}.5 ± 0.1", "{} +/- 1", "{}.2 (0.3)", "{}.2*"])
def test_numbers_with_their_uncertainty_are_refused(read, form):
    text = "a,b,mass\n" + "".join(f"{n * n},{n % 3},{form.format(n)}\n" for n in range(1, 6))
    with pytest.raises(ReportError, match="column 'mass', is not a number"):
        read(text)
    assert list(read(text, annotations=("mass",)).variables) == ["a", "b"]


def test_measurements_with_units_are_noted_and_doses_are_not(read):
    rows = (f"s{n},{n * n},{n}.5 kg,{n % 2 * 5} mg\n" for n in range(8))
    read("id,a,mass,dose\n" + "".join(rows))
    (note,) = read.notes
    assert "'mass' is not analysed, since cells such as '0.5 kg'" in note
