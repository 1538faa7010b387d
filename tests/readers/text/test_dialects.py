"""A table written in a random dialect reads back as the same numbers."""

import csv
import gzip
import io
import random

import numpy as np
import openpyxl
import pytest

from reportgen.errors import ReportError
from reportgen.readers.text import batches

NAMES = ["Größe µm", "length", "T °C", "mass (g)", "x1", "a, b", "depth; m", 'inch"', "3 Mo", "pH"]
LABELS = ["Zürich", "NA", "New York", "O'Hare", "a,b", "c;d", "None", "#7", 'say "x"', "Köln"]


def random_table(rng):
    height, width = rng.choice([4, 7, 10, 40, 400]), rng.randint(2, 8)
    scales = [10.0 ** rng.randint(0, 6) for _ in range(width)]
    values = np.array(
        [[round(rng.uniform(-1, 3) * scale, 2) for scale in scales] for _ in range(height)]
    )
    for _ in range(height // 7):
        values[rng.randrange(height), rng.randrange(width)] = np.nan
    labels = [*rng.sample(LABELS, len(LABELS)), *(f"s{row}" for row in range(height))][:height]
    years = rng.random() < 0.2
    return (
        labels,
        [str(2001 + at) for at in range(width)] if years else rng.sample(NAMES, width),
        values,
    )


def random_text(rng, labels, names, values):
    """The text, and whether it has a header."""
    separator = rng.choice(",;\t| ")
    decimal = rng.choice(".,")
    thousands = rng.choice(["", "", "\u00a0", "'", {".": ",", ",": "."}[decimal]])
    gap = rng.choice(["NA", "n/a", "#N/A", "NaN", "-", "?", *[""] * (separator != " ")])
    dresses = [rng.choice(["{}"] * 6 + ["{}%", "${}", "{} €"]) for _ in names]

    def cell(value, dress):
        marks = str.maketrans({".": decimal, ",": thousands})
        return gap if np.isnan(value) else dress.format(f"{value:,.2f}".translate(marks))

    rows = [[label, *map(cell, row, dresses)] for label, row in zip(labels, values, strict=True)]
    if separator != " " and rng.random() < 0.2:
        rows = [[*row, ""] for row in rows]
    header = rng.choice([["name", *names], ["", *names], names, None])
    padding = [""] * rng.choice([0, len(names) * (separator != " ")])
    if rng.random() < 0.3:
        rows.insert(rng.randrange(len(rows) + 1), padding)
    above = [["Field survey", *padding], padding] * (rng.random() < 0.3)
    below = [padding, ["Source: our own work", *padding]] * (rng.random() < 0.2)
    ending, quoting = (
        rng.choice(["\n", "\r\n", "\r", "\r\r\n"]),
        rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    text = io.StringIO(newline="")
    text.write(f"# exported, by hand{ending}" * (rng.random() < 0.2))
    quoting = csv.QUOTE_ALL if separator == " " and header and not header[0] else quoting
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*above, *[header] * bool(header), *rows, *below])
    return text.getvalue(), bool(header)


@pytest.mark.parametrize("seed", [*range(250), 680, 774])
def test_text_in_any_dialect(seed, read, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(batches, "BATCH_BYTES", rng.choice([1, 10**6]))
    labels, names, values = random_table(rng)
    text, headed = random_text(rng, labels, names, values)
    raw = text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    dataset = read(gzip.compress(raw) if rng.random() < 0.2 else raw)
    assert list(dataset.individuals) == labels
    assert list(dataset.variables) == (
        names if headed else [f"V{n + 2}" for n in range(len(names))]
    )
    np.testing.assert_array_equal(dataset.matrix.dense(), values)


@pytest.mark.parametrize("seed", range(12))
def test_a_sheet_anywhere_in_a_workbook(seed, read, tmp_path):
    rng = random.Random(seed)
    labels, names, values = random_table(rng)
    book = openpyxl.Workbook()
    top, left, as_text = rng.randint(1, 4), rng.randint(1, 3), rng.choice(".,")
    if top > 1:
        book.active.cell(1, rng.randint(1, left), "Field survey")
    rows = ([label, *row.tolist()] for label, row in zip(labels, values, strict=True))
    for down, row in enumerate([[rng.choice(["name", None]), *names], *rows]):
        for across, value in enumerate(row):
            if isinstance(value, float) and (np.isnan(value) or rng.random() < 0.1):
                value = None if np.isnan(value) else str(value).replace(".", as_text)
            book.active.cell(top + down, left + across, value)
    book.active.cell(5000, 200).number_format = "0.0"
    book.save(tmp_path / "book.xlsx")
    dataset = read(tmp_path / "book.xlsx")
    assert (list(dataset.individuals), list(dataset.variables)) == (labels, names)
    np.testing.assert_array_equal(dataset.matrix.dense(), values)


ODD = [
    "3.5",
    "1,5",
    "",
    "NA",
    "a",
    "id",
    '"',
    "#",
    "# x",
    "Total",
    "-",
    "inf",
    "$3",
    "x y",
    '"a\nb"',
    " ",
]


@pytest.mark.parametrize("seed", range(5))
def test_odd_text_reads_alike_with_and_without_tidying(seed, read, monkeypatch):
    """Arrow's reading of a file as it stands is checked against the `csv` module's."""

    def outcome(text):
        try:
            dataset = read(text)
        except ReportError:
            return None
        values = [column.values.tolist() for column in dataset.annotations.values()]
        return repr([dataset.individuals, dataset.variables, dataset.matrix.dense(), values])

    def untidy(*_):
        raise batches.UntidyError

    rng = random.Random(seed)
    for _ in range(100):
        separator, width, odds = rng.choice(",;\t "), rng.randint(1, 5), rng.random() / 3
        cells = [
            rng.choice(ODD) if rng.random() < odds else str(rng.randrange(99))
            for _ in range(width * 6)
        ]
        rows = (separator.join(cells[at : at + width]) for at in range(0, len(cells), width))
        text = rng.choice(["\n", "\r\n", "\r\r\n"]).join(rows)
        direct = outcome(text)
        with monkeypatch.context() as patch:
            patch.setattr(batches, "_require_tidy", untidy)
            assert outcome(text) == direct, repr(text)
