"""The treatment of `derive`: new columns from expressions."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reportgen._support.arrays import Floats, Labels, as_labels
from reportgen._support.column_names import are_units
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError, listing
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.sparse import SparseBlock
from reportgen.prose.column_values import Truths, numbers
from reportgen.prose.columnwise import ColumnScope, Computed, compute
from reportgen.prose.expressions import parse
from reportgen.prose.values import typed


@dataclass(frozen=True)
class NewColumn:
    """`uses` are the columns that it read, and `statistics` what it measured of whole columns."""

    name: str
    source: str
    is_variable: bool
    uses: tuple[str, ...] = ()
    statistics: tuple[float, ...] = ()

    def add_to(self, columns: ColumnScope, note: Note) -> Computed:
        columns.each = self.name if columns.has(self.name) else None
        found = compute(parse(self.source), columns, self.statistics)
        column = found.column
        if isinstance(column, Quantities) and (lost := found.lost()).any():
            names = listed(columns.data.individuals[lost], 5)
            note(say("derive-gaps", name=self.name, count=lost.sum(), names=names))
        if self.is_variable:
            column = Quantities(self._as_numbers(column))
        columns.made[self.name] = column.as_categories() if isinstance(column, Truths) else column
        return found

    def _as_numbers(self, column: Annotation) -> Floats:
        levels = column.levels if isinstance(column, Categories) else ()
        if texts := [f"'{level}'" for level in levels if isinstance(typed(level), str)]:
            raise ReportError(
                f"'{self.name}' would hold text: {listing(texts, 3)}. Move it under `annotations`, "
                "or `recode` every value to a number."
            )
        return np.asarray(numbers(column))


@dataclass(frozen=True, eq=False)
class Derivation(Treatment):
    kind, makes_gaps = "derive", True

    formulas: tuple[NewColumn, ...]

    @property
    def rescales(self) -> bool:
        return False

    @property
    def label(self) -> str:
        return "derive: " + ", ".join(f"{each.name} = {each.source}" for each in self.formulas)

    def same_as(self, other: Treatment) -> bool:
        return isinstance(other, Derivation) and self.formulas == other.formulas

    def only(self, variables: Labels, present: Container[str] = ()) -> Self:
        """The formulas that these variables need, and the annotations that `present` ones allow."""
        needed, read, kept = dict.fromkeys(variables), set(self.variables), []
        for formula in reversed(self.formulas):
            inputs = (name for name in formula.uses if name in read)
            possible = all(name in present or name in needed for name in inputs)
            if formula.name in needed or (possible and not formula.is_variable):
                needed.pop(formula.name, None)
                needed |= dict.fromkeys(formula.uses)
                kept.append(formula)
        inputs = (name for name in self.variables if name in needed)
        return replace(self, variables=as_labels(list(inputs)), formulas=tuple(kept[::-1]))

    def change(self, data: Dataset, note: Note) -> Dataset:
        """New rows may lack what an annotation needs. If that matters, a later use says so."""
        columns = ColumnScope(data)
        for formula in self.formulas:
            known = {*data.column_names, *columns.made}
            if formula.is_variable or known.issuperset(formula.uses):
                formula.add_to(columns, note)
        return with_columns(columns, self.formulas)


def with_columns(columns: ColumnScope, formulas: Sequence[NewColumn]) -> Dataset:
    """New columns come last. One that has the name of an old one takes its place."""
    data = columns.data
    variables = [each.name for each in formulas if each.is_variable]
    annotations = {**data.annotations, **columns.made}
    annotations = {name: each for name, each in annotations.items() if name not in variables}
    if moved := [name for name in columns.made if name in annotations and name in data.variables]:
        data = data.without(moved)
    if not variables:
        return data.derive(annotations=annotations)
    values = np.array([numbers(columns.made[name]) for name in variables]).T
    names = [*data.variables.tolist(), *variables]
    places = {name: place for place, name in enumerate(names)}
    matrix = data.matrix.apply(_appended, values, width=len(names))
    added = [None] * (len(places) - len(data.variables))
    described = {name: _extended(each, added) for name, each in data.variable_annotations.items()}
    for name, each in described.items():
        if isinstance(each, Categories) and are_units(name, each.levels):
            # A variable that was computed again may be in any unit.
            is_new = np.isin(as_labels(list(places)), variables)
            described[name] = replace(each, codes=np.where(is_new, -1, each.codes))
    return data.derive(
        matrix=matrix.columns(np.array(list(places.values()))),
        variables=as_labels(list(places)),
        annotations=annotations,
        variable_annotations=described,
    )


def _extended(column: Annotation, gaps: list[None]) -> Annotation:
    if isinstance(column, Categories):
        return column.extended(gaps)
    return Quantities(np.append(column.values, np.full(len(gaps), np.nan)))


def _appended(block: RowBlock, values: Floats) -> RowBlock:
    if not isinstance(block, SparseBlock):
        return DenseBlock(np.hstack([block.dense(), values]))
    from scipy.sparse import csr_array, hstack

    shift = None if block.shift is None else np.append(block.shift, np.zeros(values.shape[1]))
    return SparseBlock(hstack([block.stored, csr_array(values)], format="csr"), shift)
