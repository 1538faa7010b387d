import datetime
import zipfile

import openpyxl
import pytest

from reportgen.errors import ReportError


@pytest.fixture
def book(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    sheets = {
        "Days": [
            ["day", "a\n(mm)", 2020, "ok"],
            [datetime.datetime(2024, 1, 2), 1.234, "#N/A", True],
            [datetime.datetime(2024, 1, 3), 2.345, 7, True],
        ],
        "Broken": [[], ["name", "a"], ["x", 1], ["y", "#DIV/0!"], ["z", 4]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_the_first_sheet_is_read_and_the_others_are_named(book, read):
    dataset = read(book.read_bytes(), "misnamed.csv")
    assert list(dataset.individuals) == ["2024-01-02", "2024-01-03"]
    assert list(dataset.variables) == ["a (mm)", "2020"]
    assert dataset.matrix.dense()[1].tolist() == [2.345, 7]
    assert list(dataset.moments.missing) == [0, 1]
    assert read.notes == ["Of misnamed.csv, sheet 'Days' was read, not Empty and Broken."]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("Broken", "book.xlsx, row 4: '#DIV/0!' in row 'y', column 'a'"),
        ("3", "row 4: '#DIV/0!'"),
        ("Dais", "Did you mean 'Days'"),
        ("Empty", "is empty"),
    ],
)
def test_a_chosen_sheet(sheet, message, book, read):
    with pytest.raises(ReportError, match=message):
        read(book, sheet=sheet)


def test_a_workbook_cut_short_and_a_zip_of_one(book, read, tmp_path):
    with pytest.raises(ReportError, match=r"cut\.xlsx is damaged"):
        read(book.read_bytes()[:2000], "cut.xlsx")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(book, "results/book.xlsx")
        archive.writestr("__MACOSX/results/._book.xlsx", "")
    assert read(tmp_path / "all.zip").matrix.shape == (2, 2)
