"""Individuals in rows, variables in columns, and annotations beside them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np

from reportgen._support import arrays, formatting, wildcards
from reportgen._support.arrays import Column, Floats, Integers, Labels, Mask
from reportgen._support.column_names import are_units
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Dates, Quantities, with_dates
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.design import Design
from reportgen.matrix.moments import Moments, quantiles
from reportgen.table import Cells, Result, RowIds, Table, Tables

# As a spec's `time`, it stands for the order in which the rows were read.
FILE_ORDER = "rows"

_ADD_MISSING = "Add the line `- missing: drop` before this step."
# Beyond this, or below its inverse, sums of squares leave the range of float64.
_WIDEST_SPREAD = 1e140
_QUARTILES = ("count", "min", "q1", "median", "q3", "max")
_TYPES = {Categories: "category", Dates: "date", Quantities: "number"}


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
    annotates: ClassVar[bool] = False
    """Whether it only adds an annotation."""
    makes_gaps: ClassVar[bool] = False
    keeps_units: ClassVar[bool] = False

    variables: Labels
    share: float = field(default=0, kw_only=True)

    @abstractmethod
    def change(self, data: "Dataset", note: Note) -> "Dataset":
        """Give `data` with its values changed, and tell `note` of any row that is left out."""

    @property
    def rescales(self) -> bool:
        """Whether rows that got it cannot be compared with rows that did not."""
        return not (self.fills or self.annotates)

    @property
    def options(self) -> dict[str, float]:
        return {name: each for name, each in self._own() if isinstance(each, int | float)}

    @property
    def fitted(self) -> dict[str, Floats]:
        return {name: each for name, each in self._own() if isinstance(each, np.ndarray)}

    def _own(self) -> list[tuple[str, object]]:
        return [(each.name, getattr(self, each.name)) for each in fields(self)[2:]]

    @property
    def label(self) -> str:
        """What an error calls it."""
        settings = listing(f"{name} {value:.15g}" for name, value in self.options.items())
        return f"{self.kind} with {settings}" if settings else self.kind

    def only(self, variables: Labels, present: Container[str] = ()) -> Self:
        """The part of it that bears on these variables, for new rows that have those `present`."""
        if not self.separable:
            return self
        kept = arrays.positions(self.variables, variables)
        fitted: dict[str, Any] = {name: values[kept] for name, values in self.fitted.items()}
        return replace(self, variables=variables, **fitted)

    def same_as(self, other: "Treatment") -> bool:
        """Whether the two do the same to the variables that they share."""
        shared = self.variables[arrays.positions(other.variables, self.variables) >= 0]
        is_whole = len(shared) == len(self.variables) == len(other.variables)
        if self.label != other.label or not (self.separable or is_whole):
            return False
        mine, theirs = self.only(shared).fitted, other.only(shared).fitted
        return all(np.array_equal(mine[name], theirs[name], equal_nan=True) for name in mine)


@dataclass(frozen=True, eq=False)
class AppliedFunction(Treatment):
    """What a plugin passed to `Dataset.apply`. It is code, so a model with it cannot be stored."""

    kind = "a change of values"

    function: Callable[[RowBlock], RowBlock]

    def same_as(self, other: Treatment) -> bool:
        return self is other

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
    regressors: tuple[Design, ...] = ()
    """What `regress` fitted the values on. Later tests must allow for it."""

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
            outdated |= {"ids": RowIds(), "regressors": ()}
        if "variables" in changes:
            outdated["variable_annotations"] = {}
        return replace(self, **(outdated | changes))

    def held(self) -> "Dataset":
        """The same data, kept in memory for work that makes several passes over them."""
        return replace(self, matrix=self.matrix.held(), extras={})

    def rows(self, kept: Mask) -> "Dataset":
        """The rows for which `kept`, a boolean array, is true."""
        places = np.flatnonzero(kept)  # Several times quicker to take by than a mask.
        return self.derive(
            matrix=self.matrix.rows(kept),
            individuals=self.individuals[places],
            ids=self.ids.take(places, len(self.individuals)),
            annotations={name: values.rows(places) for name, values in self.annotations.items()},
            untreated=self.untreated and self.untreated.rows(kept),
            pool=self.pool and self.pool.rows(kept),
            regressors=tuple(design.rows(kept) for design in self.regressors),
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

    @cached_property
    def variable_side(self) -> "Dataset":
        """A row for each variable, with its annotations and none of its values."""
        empty = BlockMatrix.of(np.empty((len(self.variables), 0)))
        index = "" if "name" in self.variable_annotations else "name"
        return Dataset(empty, self.variables, self.variables[:0], self.variable_annotations, index)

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
            if treatment.rescales:
                data = data.treat(replace(treatment, variables=data.variables), lambda _: None)
        return data

    def over_whole_rows(self, change: Callable[["Dataset"], "Dataset"]) -> "Dataset":
        """Make a change that depends on all of a row's values, such as dividing by its total."""
        changed = change(self.unchosen())
        if self.pool is None:
            return changed
        added = changed.variables[arrays.positions(self.pool.variables, changed.variables) < 0]
        kept = arrays.positions(changed.variables, np.append(self.variables, added))
        return changed.choose(kept[kept >= 0]).derive(extras=changed.extras)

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
        return self.record_change(treatment, treatment.change(self, note))

    def record_change(self, treatment: Treatment, changed: "Dataset") -> "Dataset":
        """As `treat`, where fitting the treatment has made the change already."""
        same_rows = len(changed.individuals) == len(self.individuals)
        untreated = self.untreated or (self.matrix if treatment.rescales else None)
        if untreated and not same_rows:
            untreated = untreated.rows(changed.find_rows(self) >= 0)
        # What needs no fitting can be done to the rest of the pool later, if that is ever needed.
        can_wait = treatment.fills or (treatment.separable and not treatment.fitted)
        return changed.derive(
            history=(*self.history, treatment),
            extras=changed.extras,
            untreated=untreated if untreated and untreated.shape == changed.matrix.shape else None,
            unfilled=self if treatment.share else self.unfilled,
            pool=self.pool if can_wait and same_rows else None,
        )

    @property
    def rescalings(self) -> list[str]:
        """The kinds of the treatments that changed the values' units, in order."""
        return [each.kind for each in self.history if each.rescales and not each.keeps_units]

    @property
    def is_logged(self) -> bool:
        return not {"log1p", "log2", "clr"}.isdisjoint(self.rescalings)

    def filled(self, *kinds: str) -> float:
        """The share of the values that were gaps until a treatment of these kinds filled them."""
        return sum(treatment.share for treatment in self.history if treatment.kind in kinds)

    @property
    def column_names(self) -> list[str]:
        return [*self.annotations, *filter(None, [self.index_name]), *self.variables.tolist()]

    @property
    def units(self) -> dict[str, str]:
        """The variables' units, if an annotation of theirs gives any."""
        for name, each in self.variable_annotations.items():
            if isinstance(each, Categories) and are_units(name, each.levels):
                return {
                    n: unit for n, unit in zip(self.variables, each.values, strict=True) if unit
                }
        return {}

    @property
    def is_numbered(self) -> bool:
        """Whether the rows' labels only count them, and so change when the file is sorted."""
        return not self.index_name and all(map(str.isdigit, self.individuals.tolist()))

    def has_column(self, name: str) -> bool:
        return (
            name in self.annotations
            or bool(name == self.index_name != "")
            or name in self.variables
        )

    def names_fitting(self, patterns: Sequence[str]) -> list[str]:
        """The annotations and variables that these names, or patterns such as `Q*`, choose."""
        return wildcards.chosen([*self.annotations, *self.variables], patterns, "column")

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

    def as_variables(self, names: Sequence[str]) -> "Dataset":
        """With exactly these columns of numbers as its variables, even if some were annotations."""
        labels = arrays.as_labels(names)
        if ((found := arrays.positions(self.variables, labels)) >= 0).all():
            return self.columns(found)
        values = np.array([self.numbers(name) for name in names]).T
        return self.derive(matrix=BlockMatrix.of(values), variables=labels)

    def as_columns(self) -> dict[str, Quantities]:
        """Every variable as an annotation."""
        values = np.asfortranarray(self.matrix.dense()).T if len(self.variables) else ()
        return dict(zip(self.variables, map(Quantities, values), strict=True))

    def groups(self, name: str) -> Categories:
        """A column as groups, even if it was read as numbers, which then come in rising order."""
        return self.column(name).as_groups()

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

    def titled(self, title: str, headings: Mapping[str, str] | None = None) -> "Dataset":
        """With a caption for its values, which holds until another step changes them."""
        titled = partial(replace, title=title, headings=headings or {})
        return self.derive(extras={name: titled(self.table(name)) for name in ("table", "values")})

    def rows_behind(self, table: str) -> "Dataset":
        return self

    def tables(self) -> Tables:
        return {
            "table": self._whole,
            "values": lambda: self.table_of(self.variables, self.matrix.cells),
            "annotations": self._annotations,
            "summary": self._summary,
            "quartiles": lambda: Table.of_cells(self.variables, _QUARTILES, self._quartiles),
            "levels": self._levels,
            "variables": self.variable_side._annotations,
            "types": self._types,
            **{name: table.take for name, table in self.extras.items()},
        }

    def _annotations(self) -> Table:
        columns = {name: annotation.values for name, annotation in self.annotations.items()}
        return self.as_own(Table.of_columns(self.individuals, columns))

    def _whole(self) -> Table:
        shown = [name for name in self.annotations if name != self.index_name]
        annotations, count = [self.annotations[name].values for name in shown], len(shown)

        def fetch(rows: Integers, columns: Integers) -> list[Column]:
            values = iter(self.matrix.cells(rows, columns[columns >= count] - count).T)
            return [annotations[c][rows] if c < count else next(values) for c in columns]

        names = arrays.as_labels([*shown, *self.variables])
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

    def _quartiles(self, variables: Integers, statistics: Integers) -> Floats:
        values = self.matrix.columns(variables).dense()
        found = np.vstack([(values == values).sum(axis=0), quantiles(values, np.arange(5) / 4)])
        return found.T[:, statistics]

    def _levels(self) -> Table:
        rows = [
            (say("level-label", name=name, level=level), size)
            for name, column in self.annotations.items()
            if type(column) is Categories
            for level, size in zip(
                (*column.levels, say("level-gap")),
                (*column.sizes, column.gaps.sum()),
                strict=True,
            )
            if size
        ]
        counts = np.array([size for _, size in rows], int)
        columns = {"count": counts, "percent": 100 * counts / max(len(self.individuals), 1)}
        return Table.of_columns([label for label, _ in rows], columns)

    def _types(self) -> Table:
        head = self._whole().take(slice(4))
        count = len(self.variables)
        types = [_TYPES[type(self.annotations[name])] for name in head.names[: -count or None]]
        columns = {
            "role": ["annotation"] * len(types) + ["variable"] * count,
            "type": types + ["number"] * count,
            "first_values": [", ".join(map(formatting.cell, c.tolist())) for c in head.columns],
        }
        return Table.of_columns(head.names, columns)


def _level(cell: object) -> str | None:
    return None if cell is None else formatting.cell(cell)
