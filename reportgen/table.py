"""Labelled tables whose cells are computed on demand, and the results that offer them."""

import csv
import io
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Protocol, TextIO

import numpy as np

from reportgen._support import arrays, formatting
from reportgen._support.arrays import Column, Floats, Integers, Labels, Mask, Selection, Values
from reportgen._support.messages import say
from reportgen._support.spreadsheet import Sheet, guarded
from reportgen.errors import ReportError, unknown

if TYPE_CHECKING:
    import pandas

# Takes the positions of rows and of columns, and gives a new array for each of those columns.
Fetch = Callable[[Integers, Integers], Sequence[Column] | Column]
Cells = Callable[[Integers, Integers], Floats]

MOST_SHEET_CELLS = 50_000

_CELLS_PER_WRITE = 1_000_000
_LONG_COLUMN = 500


def position(labels: Labels, name: str, what: str) -> int:
    found = np.flatnonzero(labels == name)
    if not len(found):
        raise ReportError(unknown(what, name, labels))
    return int(found[0])


@dataclass(frozen=True, eq=False)
class RowIds:
    """Which rows of one source these are, whatever steps they have been through.

    `numbers` are their places in the source, or None for all of its rows in order.
    """

    source: object = field(default_factory=object)
    numbers: Integers | None = None

    def places(self, count: int) -> Integers:
        return np.arange(count) if self.numbers is None else self.numbers

    def take(self, kept: Selection, count: int) -> "RowIds":
        return RowIds(self.source, self.places(count)[kept])


@dataclass(frozen=True, eq=False)
class Table:
    """A table of results. Make one with `of_columns`, `of_matrix` or `of_cells`.

    `labels` name the rows, `names` the columns, and `label_name` the column of labels. Gaps are
    NaN, or None among text. A page shows `title` as the caption, and `headings` in place of the
    names that it has words for.
    """

    labels: Labels
    names: Labels
    fetch: Fetch
    label_name: str = ""
    ids: RowIds = field(default_factory=RowIds)
    title: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_cells(
        cls, labels: Values, names: Values, compute: Cells, label_name: str = ""
    ) -> "Table":
        """A table of numbers that may be too large to hold.

        `compute(rows, columns)` takes positions, and gives those cells as a new matrix.
        """
        return cls(
            arrays.as_labels(labels),
            arrays.as_labels(names),
            lambda r, c: compute(r, c).T,
            label_name,
        )

    @classmethod
    def of_matrix(
        cls, labels: Values, names: Values, matrix: Floats, label_name: str = ""
    ) -> "Table":
        """A table of `matrix`, which has a row for each label and a column for each name."""
        return cls.of_cells(labels, names, partial(arrays.cells, matrix), label_name)

    @classmethod
    def of_columns(
        cls, labels: Values, columns: Mapping[str, Values], label_name: str = ""
    ) -> "Table":
        """A table of `columns`, each of which has a name, and a number or text for each label."""
        held = [np.asarray(values) for values in columns.values()]
        sides = arrays.as_labels(labels), arrays.as_labels(list(columns))
        return cls(*sides, lambda rows, wanted: [held[at][rows] for at in wanted], label_name)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.labels), len(self.names)

    @cached_property
    def columns(self) -> Sequence[Column] | Column:
        return self._whole()

    def _whole(self) -> Sequence[Column] | Column:
        return self.fetch(np.arange(len(self.labels)), np.arange(len(self.names)))

    def column(self, name: str) -> Column:
        """The values of the column `name`. Raises `ReportError` if there is none."""
        wanted = np.array([position(self.names, name, "column")])
        return np.asarray(self.fetch(np.arange(len(self.labels)), wanted)[0])

    def numeric(self) -> Mask:
        """Which columns hold numbers."""
        return np.array([each.dtype.kind in "fiu" for each in self.take(slice(1)).columns], bool)

    def label_numbers(self) -> Floats | None:
        """The labels as numbers, if they are years, wavelengths or the like."""
        try:
            numbers = self.labels.astype(float)
        except ValueError:
            return None
        return numbers if np.isfinite(numbers).all() else None

    def matrix(self) -> Floats:
        """All the cells as one array of numbers."""
        return np.asarray(self.columns, dtype=float).T

    def take(self, rows: Selection = slice(None), columns: Selection = slice(None)) -> "Table":
        """Part of the table, chosen by slices, positions or masks."""
        kept_rows = np.arange(len(self.labels))[rows]
        kept_columns = np.arange(len(self.names))[columns]
        return replace(
            self,
            labels=self.labels[rows],
            names=self.names[columns],
            fetch=lambda r, c: self.fetch(kept_rows[r], kept_columns[c]),
            ids=self.ids.take(rows, len(self.labels)),
        )

    @classmethod
    def side_by_side(cls, tables: Sequence["Table"], names: Values) -> "Table":
        """All the columns, under new `names`, and each row that any of the tables has."""
        labels = arrays.as_labels(list(dict.fromkeys(x for each in tables for x in each.labels)))
        places = [arrays.positions(each.labels, labels) for each in tables]
        sources = [(at, place) for at, each in enumerate(tables) for place in range(each.shape[1])]

        def column(rows: Integers, at: int, place: int) -> Column:
            own = places[at][rows]
            values = np.asarray(tables[at].fetch(own[own >= 0], np.array([place]))[0])
            if (own >= 0).all():
                return values
            whole = np.full(len(rows), np.nan if values.dtype.kind in "fiu" else None)
            whole[own >= 0] = values
            return whole

        def fetch(rows: Integers, columns: Integers) -> list[Column]:
            return [column(rows, *sources[each]) for each in columns]

        return cls(labels, arrays.as_labels(names), fetch, tables[0].label_name)

    def texts(self, digits: int | None = None) -> list[list[str]]:
        """The columns as a reader sees them. `digits` fixes the number of decimals."""
        columns = self.columns
        if not isinstance(columns, np.ndarray):
            return [_texts(values, digits) for values in columns]
        # The cells of a matrix, such as loadings, are of one kind. A fraction that happens to lie
        # near zero needs no more decimals than the rest of its row.
        rows = np.minimum(np.fmax.reduce(np.abs(columns), axis=0, initial=0), 1)
        return [
            formatting.column(values.tolist(), digits, np.fmax(np.abs(values), rows).tolist())
            for values in columns
        ]

    def to_frame(self) -> "pandas.DataFrame":
        """The table as a DataFrame with values of its own, which the caller may change."""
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

    def write_guarded_csv(self, file: TextIO) -> None:
        """As `write_csv`, but so that a spreadsheet takes no text for a formula."""
        labels, names = _guarded(self.labels), _guarded(self.names)
        safe = Table(labels, names, self.fetch, guarded(self.label_name))._mapped(_guarded)
        safe.write_csv(file)

    @cached_property
    def sheet(self) -> Sheet | None:
        """The whole table as CSV, or None if it is too large to go inside a page."""
        if self.shape[0] * (self.shape[1] + 1) > MOST_SHEET_CELLS:
            return None
        self._mapped(_shortened).write_guarded_csv(text := io.StringIO())
        return Sheet(text.getvalue())

    def _mapped(self, change: Callable[[Column], Column]) -> "Table":
        return replace(self, fetch=lambda r, c: list(map(change, self.fetch(r, c))))


def _texts(column: Column, digits: int | None) -> list[str]:
    if column.dtype == bool:
        return [say("yes-or-no", yes=value) for value in column.tolist()]
    return formatting.column(column.tolist(), digits)


def _guarded(column: Column) -> Column:
    return arrays.as_labels(list(map(guarded, column))) if column.dtype.kind in "OU" else column


def _shortened(column: Column) -> Column:
    """A long column of computed numbers keeps eight digits beyond those that they share."""
    numbers = column[np.isfinite(column)].tolist() if column.dtype.kind == "f" else []
    if len(numbers) < _LONG_COLUMN or all(float(f"{n:.15g}") == n for n in numbers):
        return column
    spread = max(numbers) - min(numbers)
    shared = math.log10(max(map(abs, numbers)) / spread) if 0 < spread < math.inf else 17
    form = f".{8 + max(0, math.ceil(shared))}g"
    return np.array([float(format(value, form)) for value in column.tolist()])


Tables = dict[str, Callable[[], Table]]
"""How to make each of a result's tables, by name."""


@dataclass(frozen=True)
class Record:
    """What the results file keeps of a result: some of its `tables`, and named groups of `facts`.

    `axes` names the table that holds a fit's axes, of which more cells are kept.
    """

    tables: Sequence[str]
    facts: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    axes: str | None = None


class HasTables(Protocol):
    def tables(self) -> Mapping[str, Callable[[], Table]]: ...


class Result(ABC):
    """What a step gives. It describes itself, so the engine need not know which step made it."""

    @abstractmethod
    def tables(self) -> Tables:
        """How to make each table that the step declares in `results`."""

    def table(self, name: str) -> Table:
        """The table of that name, such as `loadings`."""
        return self.tables()[name]()

    def record(self) -> Record:
        """What to keep in the results file. By default, every table."""
        return Record(list(self.tables()))

    def headline(self) -> str:
        """Its main numbers in a line of English, for a build's summary. By default, none."""
        return ""

    def rows_behind(self, table: str) -> "Result | None":
        """The dataset whose annotations describe the rows of one of its tables, if there is one."""
        return None


@dataclass(frozen=True)
class _TablesOnly(Result):
    offered: HasTables

    def tables(self) -> Tables:
        return dict(self.offered.tables())


def described(result: HasTables) -> Result:
    """A plugin's result need have only `tables`, and gets the defaults for the rest."""
    return result if isinstance(result, Result) else _TablesOnly(result)
