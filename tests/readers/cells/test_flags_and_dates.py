import numpy as np
import pandas as pd
import pytest

from reportgen.columns import Categories, Dates, Quantities
from reportgen.errors import ReportError


def column(*cells, name="v"):
    rows = (f"r{at}\t{cell}\t{at % 3}.5\n" for at, cell in enumerate(cells))
    return f"geo\t{name}\tw\n" + "".join(rows)


@pytest.mark.parametrize(
    ("cells", "name", "values"),
    [
        (["12 ", ": ", "7 bp", "9 e"], "v", [12, np.nan, 7, 9]),
        (["12 p", ": c", "7 p", ": @C"], "v", [12, np.nan, 7, np.nan]),
        (["12 p", "4 p", "7 p"], "2022", [12, 4, 7]),
        (["12 p", "4 p", "7 p"], "2022-Q1", [12, 4, 7]),
        (["12.5", "14.1", "13.2 p"], "v", [12.5, 14.1, 13.2]),
    ],
)
def test_flags_are_taken_off_and_stated(cells, name, values, read):
    np.testing.assert_array_equal(read(column(*cells, name=name)).numbers(name), values)
    assert "read as flags" in read.notes[0]


def test_the_note_counts_each_flag(read):
    read(column("1 p", "2 p", "1 p", "3 e", ":", "4"))
    assert "p (3 cells) and e (1 cell), in v" in read.notes[0]


@pytest.mark.parametrize(
    "cells",
    [["12 a", "3 b", "7 c"], ["12 b", "3 b", "7 c"], ["5 g", "7 g", "2 g"], ["5 s", "9 s", "2 s"]],
)
def test_codes_and_units_stay_text(cells, read):
    data = read(column(*cells).replace("r0", "r1"))
    assert cells in (list(data.individuals), data.texts("v"))


@pytest.mark.parametrize(
    "cells",
    [
        ["500", "700", "10 k"],
        ["500", ":", "700", "5 g"],
        ["12", "14", "3 b"],
        ["900000000", "800000000", "1.5 b"],
        ["1.5", "2.5", "2.1 ppb"],
    ],
)
def test_doubtful_letters_stop_the_build(cells, read):
    with pytest.raises(ReportError, match="set `flags` to true"):
        read(column(*cells))


def test_the_option_settles_it(read):
    assert read(column("5A", "7 (x)", "2"), flags=True).numbers("v").tolist() == [5, 7, 2]
    kept = read(column("5 a", "5 b", "5 a"), flags=True, categorical="v")
    assert kept.texts("v") == ["5 a", "5 b", "5 a"]
    with pytest.raises(ReportError, match="'7 p'"):
        read(column("5", ":", "6", "7 p"), flags=False)


def test_flagged_numbers_show_the_decimal_mark(read):
    data = read("geo;2020;2021\nAT;1,5 p;3\nBE;2,25 e;4\n")
    assert data.numbers("2020").tolist() == [1.5, 2.25]


@pytest.mark.parametrize(
    ("days", "form", "name"),
    [
        (pd.date_range("1926-07", periods=9, freq="MS"), "%Y%m", "X1"),
        (pd.date_range("2001-06-27", periods=7), "%Y%m%d", "x"),
        (pd.date_range("2001-06-30", periods=2), "%Y%m%d", "date"),
        (pd.date_range("2020-02-28", periods=8, freq="7h"), "%Y%m%d%H%M", "stamp"),
    ],
)
def test_numbers_that_are_clearly_dates(days, form, name, read):
    data = read(column(*days.strftime(form), "", name=name))
    (reading,) = data.annotations[name].readings
    assert reading.values[:-1].tolist() == [day.timestamp() for day in days]
    assert data.texts(name) == [*days.strftime(form), None]


MONTHS = [str(201901 + month) for month in range(8)]


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (MONTHS[:3], {}),
        ([*MONTHS, "201913"], {}),
        ([*MONTHS, "201909.5"], {}),
        ([f"201902{day}" for day in range(22, 30)], {}),
        (MONTHS, {"dates": []}),
        (MONTHS, {"variables": ["v", "w"]}),
    ],
)
def test_other_numbers_stay_variables(cells, options, read):
    assert "v" in read(column(*cells), **options).variables


def test_identifiers_and_years_are_not_dates_unasked(read):
    assert type(read(column(*MONTHS, name="id")).annotations["id"]) in (Quantities, Categories)
    years = column("2019", "2021", "2020", name="year")
    assert type(read(years).annotations["year"]) is Quantities
    assert type(read(years, dates="year").annotations["year"]) is Dates


def test_declared_dates_are_checked(read):
    text = column("201901", "999999", "201902")
    with pytest.raises(ReportError, match="'999999' in row 'r1' is not a date"):
        read(text, dates="v", na=[])
    (reading,) = read(text, dates="v", na="999999").annotations["v"].readings
    assert reading.values[2] - reading.values[0] == 31 * 86400
