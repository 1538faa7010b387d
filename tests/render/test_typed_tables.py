"""Markdown tables that are too wide for the page."""

import re
from textwrap import indent

import pytest


def table(columns, cell):
    lines = [
        ["Site", *(f"Month {n}" for n in range(columns))],
        ["---"] * (columns + 1),
        *([site, *(cell % (1000 + n) for n in range(columns))] for site in ("Oslo", "Bergen")),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


@pytest.mark.parametrize(
    ("columns", "cell", "block", "prefix"),
    [
        (11, "%d.25", "text: |", ""),
        (30, "%d.25", "text: |", ""),
        (14, "**%d.25e-05**", "text: |", "> "),
        (14, "`%d.25` $x^2+y$", "text: |", ""),
        (9, "%d.25", "columns:\n  - text: Left\n  - text: |", ""),
    ],
)
def test_no_number_is_broken_or_cut_off(build, columns, cell, block, prefix):
    built = build(f"report:\n- {block}\n" + indent(table(columns, cell), " " * 6 + prefix), "pdf")
    text = " ".join(built.pages)
    number = re.search(r"%d[\w.-]+", cell)[0]
    assert [text.count(number % (1000 + n)) for n in range(columns)] == [2] * columns
    assert text.count("Bergen") == text.count("Site")
    margin = built.pixels(1)[:, -60:]
    assert margin.min() == 255


def test_a_footnote_on_a_repeated_label_is_printed_once(build):
    typed = table(30, "%d.25").replace("Oslo", "Oslo^[The capital.]")
    text = " ".join(build("report:\n- text: |\n" + indent(typed, "    "), "pdf").pages)
    assert text.count("Oslo") > 1
    assert text.count("The capital.") == 1
