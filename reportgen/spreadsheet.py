"""Writes CSV in which a spreadsheet takes no text for a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TextIO
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from reportgen.arrays import Column
    from reportgen.table import Table

MOST_SHEET_CELLS = 50_000
_LONG_COLUMN = 500

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


def _as_text(cell: Any) -> Any:
    is_risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def _guarded(column: "Column") -> "Column":
    from reportgen.arrays import as_labels

    return as_labels(list(map(_as_text, column))) if column.dtype.kind in "OU" else column


def write_table(table: "Table", file: TextIO) -> None:
    replace(
        table,
        labels=_guarded(table.labels),
        names=_guarded(table.names),
        label_name=_as_text(table.label_name),
        fetch=lambda rows, columns: list(map(_guarded, table.fetch(rows, columns))),
    ).write_csv(file)


@dataclass(frozen=True)
class Sheet:
    """A table's CSV. A node for students, or from the cache, has this in place of its numbers."""

    text: str

    @classmethod
    def of_rows(cls, rows: Iterable[Iterable[str]]) -> "Sheet":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
        return cls(text.getvalue())


_sheets: "WeakKeyDictionary[Table, Sheet]" = WeakKeyDictionary()


def _shortened(column: "Column") -> "Column":
    """A long column of computed numbers keeps eight digits beyond those that they share."""
    import numpy as np

    numbers = column[np.isfinite(column)].tolist() if column.dtype.kind == "f" else []
    if len(numbers) < _LONG_COLUMN or all(float(f"{n:.15g}") == n for n in numbers):
        return column
    spread = max(numbers) - min(numbers)
    shared = math.log10(max(map(abs, numbers)) / spread) if 0 < spread < math.inf else 17
    form = f".{8 + max(0, math.ceil(shared))}g"
    return np.array([float(format(value, form)) for value in column.tolist()])


def sheet(data: "Table | Sheet | None") -> Sheet | None:
    """The whole table, or None if it is too large to go inside a page."""
    if data is None or isinstance(data, Sheet):
        return data
    if data.shape[0] * (data.shape[1] + 1) > MOST_SHEET_CELLS:
        return None
    if data not in _sheets:
        short = replace(data, fetch=lambda r, c: list(map(_shortened, data.fetch(r, c))))
        write_table(short, text := io.StringIO())
        _sheets[data] = Sheet(text.getvalue())
    return _sheets[data]
