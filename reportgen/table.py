"""A labelled table whose cells are computed when they are asked for."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

from reportgen import formatting
from reportgen.arrays import Column, Floats, Integers, Labels, as_labels, cells
from reportgen.errors import ReportError, unknown

if TYPE_CHECKING:
    import pandas

# Takes the positions of rows and of columns, and gives a new array for each of those columns.
Fetch = Callable[[Integers, Integers], Sequence[Column] | Column]

_CELLS_PER_WRITE = 1_000_000


def position(labels: Labels, name: str, what: str) -> int:
    found = np.flatnonzero(labels == name)
    if not len(found):
        raise ReportError(unknown(what, name, labels))
    return int(found[0])


@dataclass(frozen=True, eq=False)
class Table:
    """`labels` name the rows and `names` the columns. Gaps are NaN, or None among text."""

    labels: Labels
    names: Labels
    fetch: Fetch
    label_name: str = ""

    @classmethod
    def of_cells(
        cls,
        labels: Any,
        names: Any,
        compute: Callable[[Integers, Integers], Floats],
        label_name: str = "",
    ) -> "Table":
        """A numeric table that may be too large to hold."""
        return cls(as_labels(labels), as_labels(names), lambda r, c: compute(r, c).T, label_name)

    @classmethod
    def of_matrix(cls, labels: Any, names: Any, matrix: Floats, label_name: str = "") -> "Table":
        return cls.of_cells(labels, names, partial(cells, matrix), label_name)

    @classmethod
    def of_columns(cls, labels: Any, columns: Mapping[str, Any], label_name: str = "") -> "Table":
        arrays = [np.asarray(values) for values in columns.values()]
        return cls(
            as_labels(labels),
            as_labels(list(columns)),
            lambda rows, wanted: [arrays[index][rows] for index in wanted],
            label_name,
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.labels), len(self.names)

    @cached_property
    def columns(self) -> Sequence[Column] | Column:
        return self._whole()

    def _whole(self) -> Sequence[Column] | Column:
        return self.fetch(np.arange(len(self.labels)), np.arange(len(self.names)))

    def column(self, name: str) -> Column:
        wanted = np.array([position(self.names, name, "column")])
        return np.asarray(self.fetch(np.arange(len(self.labels)), wanted)[0])

    def label_numbers(self) -> Floats | None:
        """The labels as numbers, if they are years, wavelengths or the like."""
        try:
            numbers = self.labels.astype(float)
        except ValueError:
            return None
        return numbers if np.isfinite(numbers).all() else None

    def matrix(self) -> Floats:
        return np.asarray(self.columns, dtype=float).T

    def take(self, rows: Any = slice(None), columns: Any = slice(None)) -> "Table":
        """Part of the table, chosen by slices, positions or masks."""
        kept_rows = np.arange(len(self.labels))[rows]
        kept_columns = np.arange(len(self.names))[columns]
        return Table(
            self.labels[rows],
            self.names[columns],
            lambda r, c: self.fetch(kept_rows[r], kept_columns[c]),
            self.label_name,
        )

    def texts(self, digits: int | None = None) -> list[list[str]]:
        """The columns as a reader sees them. `digits` fixes the number of decimals."""
        columns = self.columns
        if not isinstance(columns, np.ndarray):
            return [formatting.column(values.tolist(), digits) for values in columns]
        # The cells of a matrix, such as loadings, are of one kind. A fraction that happens to lie
        # near zero needs no more decimals than the rest of its row.
        rows = np.minimum(np.fmax.reduce(np.abs(columns), axis=0, initial=0), 1)
        return [
            formatting.column(values.tolist(), digits, np.fmax(np.abs(values), rows).tolist())
            for values in columns
        ]

    def to_frame(self) -> "pandas.DataFrame":
        """With values of its own, which the caller may change."""
        import pandas

        index = pandas.Index(self.labels, dtype=str, name=self.label_name or None)
        columns = self._whole()
        if isinstance(columns, np.ndarray):
            names = pandas.Index(self.names, dtype=str)
            return pandas.DataFrame(columns.T, index, names, copy=False)
        return pandas.DataFrame(dict(zip(self.names, columns, strict=True)), index, copy=False)

    def write_csv(self, file: TextIO) -> None:
        """Every row at full precision, labels first, with gaps left empty."""
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([self.label_name, *self.names])
        step = max(1, _CELLS_PER_WRITE // max(1, len(self.names)))
        for start in range(0, len(self.labels), step):
            part = self.take(slice(start, start + step))
            cells = [[cell if cell == cell else None for cell in c.tolist()] for c in part.columns]
            writer.writerows(zip(part.labels, *cells, strict=True))
