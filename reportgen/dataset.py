"""Individuals in rows, variables in columns, and annotations beside them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from reportgen._support import arrays, formatting
from reportgen._support.arrays import Column, Floats, Integers, Labels, Mask
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Quantities, with_dates
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments
from reportgen.table import Cells, Result, RowIds, Table, Tables

# As a spec's `time`, it stands for the order in which the rows were read.
FILE_ORDER = "rows"

_ADD_MISSING = "Add the line `- missing: drop` before this step."
# Beyond this, or below its inverse, sums of squares leave the range of float64.
_WIDEST_SPREAD = 1e140


Note = Callable[[str], None]
Annotations = Mapping[str, Annotation]


@dataclass(frozen=True, eq=False)
class Treatment(ABC):
    """A change of values to `variables`, as plain data, so that other rows can get it too.

    A subclass declares its options as fields of numbers, and what it fitted as fields of arrays.
    For one that fills gaps, `share` is how much of the fitted values were gaps.
    """

    kind: ClassVar[str]
    separable: ClassVar[bool] = False
    """Whether it treats each variable on its own. Its arrays then have a value for each."""
    fills: ClassVar[bool] = False
    """Whether it touches only gaps."""

    variables: Labels
    share: float = field(default=0, kw_only=True)

    @abstractmethod
    def change(self, data: "Dataset", note: Note) -> "Dataset":
        """Give `data` with its values changed, and tell `note` of any row that is left out."""

    @property
    def options(self) -> dict[str, float]:
        return {name: each for name, each in self._own() if isinstance(each, int | float)}

    @property
    def fitted(self) -> dict[str, Floats]:
        return {name: each for name, each in self._own() if isinstance(each, np.ndarray)}

    def _own(self) -> list[tuple[str, object]]:
        return [(each.name, getattr(self, each.name)) for each in fields(self)[2:]]

    def only(self, variables: Labels) -> Self:
        """A separable treatment, for some of its variables."""
        kept = arrays.positions(self.variables, variables)
        fitted: dict[str, Any] = {name: values[kept] for name, values in self.fitted.items()}
        return replace(self, variables=variables, **fitted)


@dataclass(frozen=True, eq=False)
class AppliedFunction(Treatment):
    """What a plugin passed to `Dataset.apply`. It is code, so a model with it cannot be stored."""

    kind = "a change of values"

    function: Callable[[RowBlock], RowBlock]

    def change(self, data: "Dataset", note: Note) -> "Dataset":
        return data.derive(matrix=data.matrix.apply(self.function))


@dataclass(frozen=True)
class Sampling:
    """What a spec says of how the rows depend on each other. `read` documents each field."""

    subject: str | None = None
    time: str | None = None
    independent: bool = False


@dataclass(frozen=True, eq=False)
class Dataset(Result):
    """A matrix of numbers, perhaps with no column, and annotations of both its sides.

    Steps never change a dataset: they give a new one. They change its values through `apply` or
    `treat`, so that `history` can be repeated on other rows.
    """

    matrix: BlockMatrix
    individuals: Labels
    variables: Labels
    annotations: Annotations = field(default_factory=dict)
    index_name: str = ""
    variable_annotations: Annotations = field(default_factory=dict)
    ids: RowIds = field(default_factory=RowIds)
    source_name: str = "the data"
    facts: tuple[tuple[str, str], ...] = ()
    """What was read and decided, as (subject, statement)."""
    sampling: Sampling = Sampling()
    extras: Mapping[str, Table] = field(default_factory=dict)
    """Tables that the step which made this dataset adds to the usual ones."""
    history: tuple[Treatment, ...] = ()
    untreated: BlockMatrix | None = None
    """The same cells before any treatment but the filling of gaps."""
    unfilled: "Dataset | None" = None
    """The dataset as it was before its gaps were filled."""
    pool: "Dataset | None" = None
    """The same rows, with all the variables from which `choose` took these."""

    @classmethod
    def of_table(cls, table: Table) -> "Dataset":
        """Any table as a dataset of the same rows: its numbers become the variables."""
        numeric = table.numeric()
        numbers, others = table.take(columns=numeric), table.take(columns=~numeric)
        annotations = {
            name: with_dates(Categories.of(map(_level, column.tolist())))
            for name, column in zip(others.names, others.columns, strict=True)
        }
        matrix = BlockMatrix.of(numbers.matrix().reshape(numbers.shape))
        return cls(
            matrix, table.labels, numbers.names, annotations, table.label_name, ids=table.ids
        )

    @property
    def moments(self) -> Moments:
        """For each variable: `mean`, `variance`, `minimum`, `maximum`, `total` and `missing`."""
        return self.matrix.moments()

    def derive(self, **changes: Any) -> "Dataset":
        """A copy with other values for some fields, and without what no longer fits those."""
        outdated: dict[str, Any] = {"extras": {}}
        if "matrix" in changes:
            outdated |= {"untreated": None, "pool": None}
        if "individuals" in changes:
            outdated["ids"] = RowIds()
        if "variables" in changes:
            outdated["variable_annotations"] = {}
        return replace(self, **(outdated | changes))

    def held(self) -> "Dataset":
        """The same data, kept in memory for work that makes several passes over them."""
        return replace(self, matrix=self.matrix.held(), extras={})

    def rows(self, kept: Mask) -> "Dataset":
        """The rows for which `kept`, a boolean array, is true."""
        return self.derive(
            matrix=self.matrix.rows(kept),
            individuals=self.individuals[kept],
            ids=self.ids.take(kept, len(self.individuals)),
            annotations={name: values.rows(kept) for name, values in self.annotations.items()},
            untreated=self.untreated and self.untreated.rows(kept),
            pool=self.pool and self.pool.rows(kept),
        )

    def columns(self, kept: Integers) -> "Dataset":
        """The variables at the positions `kept`, as if the others had never been read."""
        described = self.variable_annotations.items()
        return self.derive(
            matrix=self.matrix.columns(kept),
            variables=self.variables[kept],
            variable_annotations={name: each.rows(kept) for name, each in described},
            untreated=self.untreated and self.untreated.columns(kept),
        )

    def transposed(self) -> "Dataset":
        """The variables as individuals and the reverse, each with their annotations."""
        sides = (self.variables, self.individuals, self.variable_annotations)
        return Dataset(self.matrix.transposed(), *sides, variable_annotations=self.annotations)

    def find_rows(self, other: "Dataset | Table") -> Integers:
        """The position here of each row of `other`, or −1 for one that is not here.

        Rows of one source are known by their ids. Only those of two sources are matched by label.
        """
        labels = other.individuals if isinstance(other, Dataset) else other.labels
        if other.ids.source is not self.ids.source:
            return arrays.positions(self.individuals, labels)
        own, wanted = self.ids.places(len(self.individuals)), other.ids.places(len(labels))
        found = np.full(max(own.max(initial=0), wanted.max(initial=0)) + 1, -1)
        found[own] = np.arange(len(own))
        return found[wanted]

    def has_rows_of(self, other: "Dataset | Table") -> bool:
        """Whether `other` has exactly these rows, in this order."""
        count = len(other.individuals if isinstance(other, Dataset) else other.labels)
        return count == len(self.individuals) and arrays.is_everything(self.find_rows(other), count)

    def without(self, names: Collection[str]) -> "Dataset":
        """Without the variables of these names."""
        kept = np.flatnonzero([name not in names for name in self.variables])
        return self.columns(kept).derive(pool=self.pool and self.pool.without(names))

    def choose(self, kept: Integers) -> "Dataset":
        """Like `columns`, but the others still count in a row's total and the like."""
        return self.columns(kept).derive(pool=self.pool or self)

    def unchosen(self) -> "Dataset":
        """What this dataset would be if `choose` had kept every variable."""
        if (pool := self.pool) is None:
            return self
        parts = ("matrix", "variables", "variable_annotations", "history", "untreated")
        data = self.derive(**{name: getattr(pool, name) for name in parts})
        for treatment in self.history[len(pool.history) :]:
            if not treatment.fills:
                data = data.treat(replace(treatment, variables=data.variables), lambda _: None)
        return data

    def over_whole_rows(self, change: Callable[["Dataset"], "Dataset"]) -> "Dataset":
        """Make a change that depends on all of a row's values, such as dividing by its total."""
        changed = change(self.unchosen())
        if self.pool is None:
            return changed
        kept = arrays.positions(changed.variables, self.variables)
        return changed.choose(kept[kept >= 0])

    def as_read(self) -> "Dataset":
        """The same cells, with the values that they were read with."""
        return self.derive(matrix=self.untreated, history=()) if self.untreated else self

    def apply(self, function: Callable[[RowBlock], RowBlock]) -> "Dataset":
        """Change the values by `function`, which `project` will repeat on new rows.

        It takes a block of rows and gives another: `lambda block: block.elementwise(np.exp)`.
        """
        return self.treat(AppliedFunction(self.variables, function), lambda _: None)

    def treat(self, treatment: Treatment, note: Note) -> "Dataset":
        """Change the values by `treatment`, and record it. `note` hears of any row left out."""
        changed = treatment.change(self, note)
        same_rows = len(changed.individuals) == len(self.individuals)
        untreated = self.untreated or (None if treatment.fills else self.matrix)
        if untreated and not same_rows:
            untreated = untreated.rows(changed.find_rows(self) >= 0)
        # What needs no fitting can be done to the rest of the pool later, if that is ever needed.
        can_wait = treatment.fills or (treatment.separable and not treatment.fitted)
        return changed.derive(
            history=(*self.history, treatment),
            untreated=untreated if untreated and untreated.shape == changed.matrix.shape else None,
            unfilled=self if treatment.share else self.unfilled,
            pool=self.pool if can_wait and same_rows else None,
        )

    def filled(self, *kinds: str) -> float:
        """The share of the values that were gaps until a treatment of these kinds filled them."""
        return sum(treatment.share for treatment in self.history if treatment.kind in kinds)

    @property
    def column_names(self) -> list[str]:
        return [*self.annotations, *filter(None, [self.index_name]), *self.variables.tolist()]

    def column(self, name: str) -> Annotation:
        """An annotation, the index or a variable, by name."""
        if name in self.annotations:
            return self.annotations[name]
        if name and name == self.index_name:
            try:
                return Quantities(self.individuals.astype(float))
            except ValueError:
                return with_dates(Categories.of(self.individuals))
        if len(found := np.flatnonzero(self.variables == name)):
            return Quantities(self.matrix.columns(found[:1]).dense()[:, 0])
        raise ReportError(unknown("column", name, self.column_names))

    def numbers(self, name: str) -> Floats:
        """A column that must hold numbers, even if they were read as categories."""
        column = self.column(name)
        if isinstance(column, Quantities):
            return column.values
        try:
            return np.array([*map(float, column.levels), np.nan])[column.codes]
        except ValueError:
            raise ReportError(f"'{name}' holds text. Choose a column of numbers.") from None

    def texts(self, name: str) -> list[str | None]:
        """A column as the names of groups, even if it was read as numbers."""
        column = self.column(name)
        if isinstance(column, Categories):
            return list(column.values)
        return [None if value != value else f"{value:.15g}" for value in column.values.tolist()]

    def first_cell(self, column: int, test: Callable[[Floats], Mask]) -> tuple[str, float]:
        """The label and value of the first row that passes `test` in a column, for messages."""
        values = self.matrix.columns(np.array([column])).dense()[:, 0]
        row = int(np.argmax(test(values)))
        return self.individuals[row], float(values[row])

    def require_complete(self, remedy: str = _ADD_MISSING) -> None:
        """Raise `ReportError` if any variable has a gap."""
        if (missing := self.moments.missing).any():
            column = int(np.argmax(missing > 0))
            row, _ = self.first_cell(column, np.isnan)
            raise ReportError(
                f"the data have {formatting.counted(int(missing.sum()), 'missing value')}, such "
                f"as row '{row}', column '{self.variables[column]}'. {remedy}"
            )

    def require_variables(self) -> None:
        """Raise `ReportError` if there is no column of numbers."""
        if len(self.variables):
            return
        found = listing(self.column_names, 5) or "nothing"
        remedy = "Set `variables`, or check `separator` and `decimal`, under `data`."
        if sheet := dict(self.facts).get(say("fact", subject="sheet")):
            remedy = f"Choose another `sheet` under `data`. {sheet}"
        raise ReportError(f"{self.source_name} has no column of numbers, only {found}. {remedy}")

    def require_variances(self, moments: Moments) -> None:
        """Solvers can loop for ever on the infinities that lost variances lead to."""
        spread = moments.maximum - moments.minimum
        lost = ((spread > _WIDEST_SPREAD) | (spread < 1 / _WIDEST_SPREAD)) & ~moments.constant
        if lost.any():
            at = int(lost.argmax())
            raise ReportError(
                f"column '{self.variables[at]}' runs from {moments.minimum[at]:.3g} to "
                f"{moments.maximum[at]:.3g}, too {'wide' if spread[at] > 1 else 'narrow'} a range "
                "for its variance to be computed. Change its units or take its logarithm, or empty "
                "the cells where such a number stands for a gap."
            )

    def table_of(self, names: Labels, compute: Cells) -> Table:
        """A table with a row for each individual. See `Table.of_cells` for `compute`."""
        return self.as_own(Table.of_cells(self.individuals, names, compute))

    def as_own(self, table: Table) -> Table:
        """Mark a table that has a row for each individual as having these very rows."""
        return replace(table, label_name=self.index_name, ids=self.ids)

    def rows_behind(self, table: str) -> "Dataset":
        return self

    def tables(self) -> Tables:
        return {
            "table": self._whole,
            "values": lambda: self.table_of(self.variables, self.matrix.cells),
            "annotations": self._annotations,
            "summary": self._summary,
            "types": self._types,
            **{name: table.take for name, table in self.extras.items()},
        }

    def _annotations(self) -> Table:
        columns = {name: annotation.values for name, annotation in self.annotations.items()}
        return self.as_own(Table.of_columns(self.individuals, columns))

    def _whole(self) -> Table:
        annotations = [annotation.values for annotation in self.annotations.values()]
        count = len(annotations)

        def fetch(rows: Integers, columns: Integers) -> list[Column]:
            values = iter(self.matrix.cells(rows, columns[columns >= count] - count).T)
            return [annotations[c][rows] if c < count else next(values) for c in columns]

        names = arrays.as_labels([*self.annotations, *self.variables])
        return self.as_own(Table(self.individuals, names, fetch))

    def _summary(self) -> Table:
        moments = self.moments
        columns = {
            "mean": moments.mean,
            "sd": np.sqrt(moments.variance),
            "min": moments.minimum,
            "max": moments.maximum,
            "missing": moments.missing,
        }
        return Table.of_columns(self.variables, columns)

    def _types(self) -> Table:
        head = self._whole().take(slice(4))
        count = len(self.variables)
        types = [
            "category" if isinstance(annotation, Categories) else "number"
            for annotation in self.annotations.values()
        ]
        columns = {
            "role": ["annotation"] * len(types) + ["variable"] * count,
            "type": types + ["number"] * count,
            "first_values": [", ".join(map(formatting.cell, c.tolist())) for c in head.columns],
        }
        return Table.of_columns(head.names, columns)


def _level(cell: object) -> str | None:
    return None if cell is None else formatting.cell(cell)
