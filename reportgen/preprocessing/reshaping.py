"""Long tables as wide ones, and the reverse."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from reportgen._support.arrays import Floats, Integers, as_labels
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, with_dates
from reportgen.dataset import Dataset, Note
from reportgen.errors import ReportError, listing
from reportgen.matrix.block import require_room
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.preprocessing.grouping import Grouping, compacted, like_source

MOST_LONG_ROWS = 50_000_000
_UNITS = ("unit", "units", "uom")


@dataclass(frozen=True, eq=False)
class Cross:
    """The `rows` and `columns` of a wide table, as two groupings of a long one's rows."""

    rows: Grouping
    columns: Grouping

    @classmethod
    def of(cls, data: Dataset, rows: Sequence[str], columns: Sequence[str]) -> Self:
        cross = cls(Grouping.of(data, rows), Grouping.of(data, columns))
        require_room(*cross.shape, "Choose columns that have fewer different values.")
        if clash := [name for name in rows if name in cross.columns.labels]:
            raise ReportError(f"two columns would be named '{clash[0]}'. Recode that value first.")
        return cross

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.count, self.columns.count

    @property
    def size(self) -> int:
        return self.rows.count * self.columns.count

    @cached_property
    def _places(self) -> Integers:
        return self.rows.codes * self.columns.count + self.columns.codes

    @cached_property
    def cells(self) -> Grouping:
        return Grouping(*compacted(self._places, self.size), {})

    def first_repeat(self) -> tuple[str, str, int] | None:
        """The labels of a cell that several rows give, and how many."""
        if self.cells.count == len(self._places):
            return None
        sizes = self.cells.sizes[self.cells.codes]
        at = int(np.argmax(sizes > 1))
        labels = (side.labels[side.codes[at]] for side in (self.rows, self.columns))
        return next(labels), next(labels), int(sizes[at])

    def counts(self, weights: Floats | None) -> Floats:
        return np.bincount(self._places, weights, self.size).astype(float).reshape(self.shape)

    def dataset(self, source: Dataset, values: Floats) -> Dataset:
        wide = self.rows.dataset(source, values, self.columns.labels, {})
        return wide.derive(variable_annotations=self.columns.annotations)

    def spread(
        self, data: Dataset, name: str, statistic: str | None, fill: float | None
    ) -> Dataset:
        column = data.column(name)
        if isinstance(column, Categories) and not statistic and fill is None:
            codes = np.full(self.size, -1, np.int32)
            codes[self._places] = column.codes
            each = (Categories(part, column.levels) for part in codes.reshape(self.shape).T)
            answers = dict(zip(self.columns.labels, map(with_dates, each), strict=True))
            return self.rows.dataset(data, np.empty((self.rows.count, 0)), as_labels([]), answers)
        values = data.numbers(name)
        if statistic:
            found = self.cells.statistic(BlockMatrix.of(values[:, None]), statistic)
            values = found[self.cells.codes, 0]
        wide = np.full(self.size, np.nan if fill is None else fill)
        wide[self._places] = values
        return self.dataset(data, wide.reshape(self.shape))

    def annotated(self, wide: Dataset, long: Dataset, values: str, note: Note) -> Dataset:
        """With the other columns of the `long` table, on whichever side they describe."""
        used = (*self.rows.keys, *self.columns.keys, values)
        names = [name for name in (*long.annotations, *long.variables) if name not in used]
        others = {name: long.column(name) for name in names}
        units = [name for name in names if name.casefold() in _UNITS]
        for name in units:
            self._require_one_unit(name, others[name])
        free = [name for name in names if name not in units and not wide.has_column(name)]
        of_rows = self.rows.carried({name: others[name] for name in free})
        rest = {name: each for name, each in others.items() if name not in of_rows}
        of_variables = self.columns.carried(rest) if len(wide.variables) else {}
        if lost := [name for name in rest if name not in of_variables]:
            note(say("groups-varying", names=listed(lost)))
        return wide.derive(
            annotations={**wide.annotations, **of_rows},
            variable_annotations={**wide.variable_annotations, **of_variables},
        )

    def _require_one_unit(self, name: str, units: Annotation) -> None:
        """Values in mg/L and in µg/L must never share a column."""
        if not isinstance(units, Categories) or self.columns.shared(units):
            return
        pairs = np.unique((self.columns.codes * len(units.levels) + units.codes)[~units.gaps])
        columns, codes = np.divmod(pairs, len(units.levels))
        mixed = np.bincount(columns).argmax()
        found = listing(f"'{units.levels[code]}'" for code in codes[columns == mixed])
        raise ReportError(
            f"'{self.columns.labels[mixed]}' has more than one '{name}': {found}. Convert its "
            f"values to one with `derive`, and then drop '{name}' with `select`. If that column is "
            "no unit of measurement, rename it or add it to `index`."
        )


def stacked(data: Dataset, columns: str, values: str) -> Dataset:
    """A row for each cell. `columns` and `values` name the two new columns."""
    height, width = data.matrix.shape
    if height * width > MOST_LONG_ROWS:
        raise ReportError(
            f"this would give {height * width:,} rows, over the limit of {MOST_LONG_ROWS:,}. Keep "
            "fewer variables first, with `select`."
        )
    rows, variables = np.divmod(np.arange(height * width, dtype=np.int32), width)
    labels = Categories(rows, tuple(data.individuals.tolist()))
    annotations = {
        data.index_name or "row": with_dates(labels),
        **{name: each.rows(rows) for name, each in data.annotations.items()},
        columns: with_dates(Categories(variables, tuple(data.variables.tolist()))),
    }
    for name, each in data.variable_annotations.items():
        taken = name in annotations or name == values
        annotations[f"{columns}_{name}" if taken else name] = each.rows(variables)
    numbers = as_labels(list(map(str, range(1, len(rows) + 1))))
    matrix = BlockMatrix.of(data.matrix.dense().reshape(-1, 1))
    return like_source(Dataset(matrix, numbers, as_labels([values]), annotations), data)
