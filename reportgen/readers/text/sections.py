"""Titles such as `North,,,` that divide a table's rows into groups."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from reportgen.columns import Categories
from reportgen.readers.cells.numbers import any_value
from reportgen.readers.text.layout import Row, TableLayout

_DIGITS = re.compile("[0-9]+")


def find_titles(layout: TableLayout, whole: Callable[[], Iterable[Row]]) -> dict[int, str]:
    """The titles by line. A row with a label alone may also be an individual with no values, so
    there are titles only if one opens the table, and others follow.
    """
    first = layout.body[0]
    if first.filled > 1 or layout.width < 3 or any_value(first.cells[first.reach - 1]) is not None:
        return {}
    column = first.reach - 1
    rows = (
        row
        for row in whole()
        if row.line >= first.line and row.filled and not row.is_comment(layout.width)
    )
    forms = {
        _form(row.cells[column]) for row in layout.body if row.filled > 1 and row.reach > column
    }
    titles = {
        row.line: row.cells[column]
        for row, below in pairwise(rows)
        if row.filled == 1 < below.filled
        and row.reach == column + 1
        and row.cells[column] not in layout.answers
        and any_value(row.cells[column]) is None
        and not (_DIGITS.search(row.cells[column]) and _form(row.cells[column]) in forms)
    }
    return titles if first.line in titles and len(titles) > 1 else {}


def _form(label: str) -> str:
    """`s7`, among `s6` and `s8`, is one of them."""
    return _DIGITS.sub("0", label)


def as_groups(titles: dict[int, str], rows: Iterable[Row]) -> Categories:
    """For each row, the title above it."""
    above = np.searchsorted(list(titles), [row.line for row in rows]) - 1
    return Categories.of(np.array(list(titles.values()), object)[above].tolist())


def free_name(taken: Sequence[str]) -> str:
    numbered = (f"section.{at}" for at in range(1, len(taken) + 1))
    return next(name for name in chain(["section"], numbered) if name not in taken)
