"""Long tables as wide ones, and the reverse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from reportgen._support.arrays import Floats, Integers, as_labels, positions
from reportgen._support.column_names import are_units
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, Quantities, with_dates
from reportgen.dataset import Dataset, Note, Sampling
from reportgen.errors import ReportError
from reportgen.matrix.block import require_room
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.preprocessing.grouping import Grouping, compacted, like_source

MOST_LONG_ROWS = 50_000_000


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
        self.columns.require_one_unit(long)
        units = [
            n for n, c in others.items() if isinstance(c, Categories) and are_units(n, c.levels)
        ]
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


def stacked(data: Dataset, names: Sequence[str], columns: str, values: str) -> Dataset:
    """The columns `names`, one under another. `columns` and `values` name the two new ones.

    Each row keeps the label of its individual, so labels repeat.
    """
    height, width = len(data.individuals), len(names)
    if height * width > MOST_LONG_ROWS:
        raise ReportError(
            f"this would give {height * width:,} rows, over the limit of {MOST_LONG_ROWS:,}. Keep "
            "fewer variables first, with `select`."
        )
    down, across = partial(np.tile, reps=width), partial(np.repeat, repeats=height)
    subject, taken = data.index_name or "row", set(names)
    own = with_dates(
        Categories(np.arange(height, dtype=np.int32), tuple(data.individuals.tolist()))
    )
    others = {subject: own, **data.annotations, **data.without(taken).as_columns()}
    annotations = {name: _spread(each, down) for name, each in others.items() if name not in taken}
    stack = Categories(np.arange(width, dtype=np.int32), tuple(names))
    annotations[columns] = _spread(with_dates(stack), across)
    if any(isinstance(data.annotations.get(name), Categories) for name in names):
        annotations[values] = _stacked_answers([data.groups(name) for name in names])
        cells, kept = np.empty((height * width, 0)), []
    else:
        numbers = data.as_variables(names)
        cells, kept = numbers.matrix.dense().T.reshape(-1, 1), [values]
        for name, each in numbers.variable_annotations.items():
            is_taken = name in annotations or name == values
            annotations[f"{columns}_{name}" if is_taken else name] = _spread(each, across)
    sides = down(data.individuals), as_labels(kept), annotations
    long = like_source(Dataset(BlockMatrix.of(cells), *sides, subject), data)
    if long.sampling != Sampling():
        return long
    # The rows that come from one individual are no longer independent.
    return long.derive(sampling=Sampling(subject))


def _spread(column: Annotation, lengthen: Callable[[Any], Any]) -> Annotation:
    if isinstance(column, Categories):
        return replace(column, codes=lengthen(column.codes))
    return Quantities(lengthen(column.values))


def _stacked_answers(answers: Sequence[Categories]) -> Categories:
    """The column with most levels sets their order."""
    fullest = sorted(answers, key=lambda each: -len(each.levels))
    levels = as_labels(list(dict.fromkeys(level for each in fullest for level in each.levels)))
    codes = [
        np.append(positions(levels, as_labels(each.levels)), -1)[each.codes] for each in answers
    ]
    return Categories(np.concatenate(codes), tuple(levels.tolist()))
