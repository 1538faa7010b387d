from dataclasses import replace
from functools import partial
from typing import Self

from pydantic import Field, model_validator

from reportgen._support.messages import clauses, say
from reportgen.errors import ReportError, listing, located
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.options import ColumnName
from reportgen.prose.expressions import parse
from reportgen.steps.expressions import ColumnExpression, tell_of_absent


class Derive(Step[Dataset]):
    """Computes columns from others. One that has the name of an old column replaces it."""

    kind = "derive"
    example = "derive: {variables: {bill_ratio: bill_length_mm / bill_depth_mm}}"
    needs_variables = False

    variables: dict[ColumnName, ColumnExpression] = Field(default_factory=dict)
    """For each new variable, an expression such as `mass / length` or `mass | log`."""
    annotations: dict[ColumnName, ColumnExpression] = Field(default_factory=dict)
    """The same, for columns that stay out of the analysis: `sex | recode(m='male')`, or
    `row['MT-*'] | sum`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.variables and not self.annotations:
            raise ValueError("needs `variables` or `annotations`, as in `{variables: {c: a / b}}`")
        if twice := [name for name in self.variables if name in self.annotations]:
            raise ValueError(f"has {listing(twice)} as a variable and as an annotation. Keep one.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        return source.over_whole_rows(partial(self._derive, context=context))

    def _derive(self, data: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.derivation import Derivation, NewColumn, with_columns
        from reportgen.prose.columnwise import ColumnScope, names_in

        columns, formulas = ColumnScope(data.held()), []
        waiting = {**self.annotations, **self.variables}
        needs = {name: names_in(parse(source)) for name, source in waiting.items()}
        columns.prefetch(used for names in needs.values() for used in names)

        def is_ready(name: str) -> bool:
            return all(columns.has(used) or used not in waiting for used in needs[name])

        while waiting:
            name = next(filter(is_ready, waiting), next(iter(waiting)))
            formula = NewColumn(str(name), waiting.pop(name), name in self.variables)
            with located(getattr(name, "where", None)):
                if name == data.index_name:
                    raise ReportError(f"'{name}' labels the rows. Choose another name.")
                found = formula.add_to(columns, context.note)
            tell_of_absent(found.absent, context)
            formulas.append(replace(formula, uses=tuple(found.uses), statistics=found.statistics))
        said = clauses(say("derive-formula", name=f.name, formula=f.source) for f in formulas)
        context.describe(say("derive-method", count=len(formulas), formulas=said))
        derivation = Derivation(data.variables, tuple(formulas))
        return data.record_change(derivation, with_columns(columns, formulas))
