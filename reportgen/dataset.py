"""Individuals in rows, variables in columns, and annotations beside them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from reportgen import formatting
from reportgen.arrays import Column, Floats, Integers, Labels, Mask, as_labels, positions
from reportgen.errors import ReportError, unknown
from reportgen.numerics.block import Block
from reportgen.numerics.matrix import BlockMatrix
from reportgen.numerics.moments import Floor, Moments
from reportgen.table import Table

# As a spec's `time`, it stands for the order in which the rows were read.
FILE_ORDER = "rows"

_ADD_MISSING = "Add the line `- missing: drop` before this step."
# Beyond this, or below its inverse, sums of squares leave the range of float64.
_WIDEST_SPREAD = 1e140


@dataclass(frozen=True, eq=False)
class Categories:
    """Each row's position among `levels`, or −1 for a gap.

    Levels outlive the removal of their rows, so that a group keeps its colour.
    """

    codes: Integers
    levels: tuple[str, ...]

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> "Categories":
        """Levels in the order in which they first appear."""
        found: dict[str, int] = {}
        codes = [-1 if text is None else found.setdefault(text, len(found)) for text in texts]
        return cls(np.array(codes, np.int32), tuple(found))

    @property
    def values(self) -> Labels:
        return as_labels([*self.levels, None])[self.codes]

    @property
    def gaps(self) -> Mask:
        return self.codes < 0

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))

    def rows(self, kept: Any) -> "Categories":
        return Categories(self.codes[kept], self.levels)

    def extended(self, texts: Iterable[str | None]) -> "Categories":
        """With more rows at the end. Levels keep their positions, and new ones follow them."""
        more = Categories.of([*self.levels, *texts])
        return Categories(np.append(self.codes, more.codes[len(self.levels) :]), more.levels)


@dataclass(frozen=True, eq=False)
class Quantities:
    """A number for each row, or NaN for a gap."""

    values: Floats

    @property
    def gaps(self) -> Mask:
        return np.isnan(self.values)

    def rows(self, kept: Any) -> "Quantities":
        return Quantities(self.values[kept])


Annotation = Categories | Quantities
Note = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Treatment:
    """A change of values, kept so that it can be made again on other rows.

    `change` takes a dataset with `variables`, a `Note` for rows that it leaves out, and `fitted`,
    which has a value for each variable. `name` spells out the options, or is empty if nothing
    tells two such changes apart. A `separable` change treats each variable on its own, and one
    that `fills` touches only gaps, which were the `share` of the values that it was fitted on.
    One that predicts them keeps those values, gaps included, as `measured`.
    """

    name: str
    variables: Labels
    change: Callable[..., "Dataset"]
    fitted: Mapping[str, Floats] = field(default_factory=dict)
    separable: bool = False
    fills: bool = False
    share: float = 0
    measured: "Dataset | None" = None


@dataclass(frozen=True)
class Sampling:
    """What a spec says of how the rows depend on each other. `read` documents each field."""

    subject: str | None = None
    time: str | None = None
    independent: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Steps never change a dataset: they give a new one.

    `facts` say what was read and decided, as (subject, statement). `extras` are the tables that
    the step which made this dataset adds to the usual ones. `history` is what has been done to
    the values since they were read, so a step must change them through `treat` or `apply`.

    `untreated` has the same cells before any such change but the filling of gaps. `pool` has the
    same rows with all the variables that `choose` chose these from.
    """

    matrix: BlockMatrix
    individuals: Labels
    variables: Labels
    annotations: Mapping[str, Annotation] = field(default_factory=dict)
    index_name: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    extras: Mapping[str, Table] = field(default_factory=dict)
    history: tuple[Treatment, ...] = ()
    sampling: Sampling = Sampling()
    untreated: BlockMatrix | None = None
    pool: "Dataset | None" = None

    @cached_property
    def moments(self) -> Moments:
        return self.matrix.moments()

    @cached_property
    def floor(self) -> Floor:
        return self.moments.floor if "moments" in vars(self) else self.matrix.floor()

    def screened(self, remember: Callable[[Callable[[], Floor]], Floor]) -> "Dataset":
        """Itself, with `floor` from an earlier build if `remember`, a step's, has it."""
        vars(self)["floor"] = remember(lambda: self.floor)
        return self

    def measured(
        self,
        remember: Callable[[Callable[[], Moments]], Moments],
        measure: Callable[[], Moments] | None = None,
    ) -> "Dataset":
        """Itself, with `moments` from an earlier build if `remember`, a step's, has them."""
        vars(self)["moments"] = remember(measure or (lambda: self.moments))
        return self

    def derive(self, **changes: Any) -> "Dataset":
        if "matrix" in changes:
            return replace(self, **{"extras": {}, "untreated": None, "pool": None, **changes})
        return self._passing_on(replace(self, **{"extras": {}, **changes}))

    def _passing_on(self, derived: "Dataset") -> "Dataset":
        """Spare a dataset with the same values the passes that this one has made already."""
        for measure in vars(self).keys() & {"moments", "floor"}:
            vars(derived)[measure] = vars(self)[measure]
        return derived

    def held(self) -> "Dataset":
        """The same data, for work that makes several passes over them."""
        return self._passing_on(replace(self, matrix=self.matrix.held(), extras={}))

    def rows(self, kept: Mask) -> "Dataset":
        return self.derive(
            matrix=self.matrix.rows(kept),
            individuals=self.individuals[kept],
            annotations={name: values.rows(kept) for name, values in self.annotations.items()},
            untreated=self.untreated and self.untreated.rows(kept),
            pool=self.pool and self.pool.rows(kept),
        )

    def columns(self, kept: Integers) -> "Dataset":
        """These variables alone, as if the others had never been read."""
        chosen = self.derive(
            matrix=self.matrix.columns(kept),
            variables=self.variables[kept],
            untreated=self.untreated and self.untreated.columns(kept),
        )
        if "moments" in vars(self):
            vars(chosen)["moments"] = self.moments.columns(kept)
        return chosen

    def without(self, names: Collection[str]) -> "Dataset":
        kept = np.flatnonzero([name not in names for name in self.variables])
        return self.columns(kept).derive(pool=self.pool and self.pool.without(names))

    def choose(self, kept: Integers) -> "Dataset":
        """These variables for the analysis. The others still count in whatever spans a row."""
        return self.columns(kept).derive(pool=self.pool or self)

    def unchosen(self) -> "Dataset":
        """What this dataset would be if `choose` had kept every variable."""
        if (pool := self.pool) is None:
            return self
        data = self.derive(
            matrix=pool.matrix,
            variables=pool.variables,
            history=pool.history,
            untreated=pool.untreated,
        )
        for treatment in self.history[len(pool.history) :]:
            if not treatment.fills:
                data = data.treat(replace(treatment, variables=data.variables), lambda _: None)
        return data

    def over_whole_rows(self, change: Callable[["Dataset"], "Dataset"]) -> "Dataset":
        """Make a change that depends on all of a row's values, such as dividing by its total."""
        changed = change(self.unchosen())
        if self.pool is None:
            return changed
        kept = positions(changed.variables, self.variables)
        return changed.choose(kept[kept >= 0])

    def as_read(self) -> "Dataset":
        return self.derive(matrix=self.untreated, history=()) if self.untreated else self

    def apply(self, function: Callable[[Block], Block]) -> "Dataset":
        """Change each row by a function of its block, which `project` will repeat on new rows."""
        change = partial(_applied, function=function)
        return self.treat(Treatment("", self.variables, change), lambda _: None)

    def treat(self, treatment: Treatment, note: Note) -> "Dataset":
        changed = treatment.change(self, note, **treatment.fitted)
        untreated = self.untreated or (None if treatment.fills else self.matrix)
        if untreated and len(changed.individuals) < len(self.individuals):
            untreated = untreated.rows(positions(changed.individuals, self.individuals) >= 0)
        same_rows = len(changed.individuals) == len(self.individuals)
        # What needs no fitting can be done to the rest of the pool later, if that is ever needed.
        can_wait = treatment.fills or (treatment.separable and not treatment.fitted)
        return changed.derive(
            history=(*self.history, treatment),
            untreated=untreated if untreated and untreated.shape == changed.matrix.shape else None,
            pool=self.pool if can_wait and same_rows else None,
        )

    def filled(self, *methods: str) -> float:
        """The share of the values that were gaps until one of these methods filled them."""
        return sum(treatment.share for treatment in self.history if treatment.name in methods)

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
                return Categories.of(self.individuals)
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
        if self.floor.gaps:
            missing = self.moments.missing
            column = int(np.argmax(missing > 0))
            row, _ = self.first_cell(column, np.isnan)
            raise ReportError(
                f"the data have {formatting.counted(int(missing.sum()), 'missing value')}, such "
                f"as row '{row}', column '{self.variables[column]}'. {remedy}"
            )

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

    def tables(self) -> dict[str, Callable[[], Table]]:
        return {
            "table": self._whole,
            "values": self._values,
            "annotations": self._annotations,
            "summary": self._summary,
            "types": self._types,
            **{name: table.take for name, table in self.extras.items()},
        }

    def _values(self) -> Table:
        return Table.of_cells(self.individuals, self.variables, self.matrix.cells, self.index_name)

    def _annotations(self) -> Table:
        columns = {name: annotation.values for name, annotation in self.annotations.items()}
        return Table.of_columns(self.individuals, columns, self.index_name)

    def _whole(self) -> Table:
        annotations = [annotation.values for annotation in self.annotations.values()]
        count = len(annotations)

        def fetch(rows: Integers, columns: Integers) -> list[Column]:
            values = iter(self.matrix.cells(rows, columns[columns >= count] - count).T)
            return [annotations[c][rows] if c < count else next(values) for c in columns]

        names = as_labels([*self.annotations, *self.variables])
        return Table(self.individuals, names, fetch, self.index_name)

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


def _applied(data: Dataset, note: Note, function: Callable[[Block], Block]) -> Dataset:
    return data.derive(matrix=data.matrix.apply(function))
