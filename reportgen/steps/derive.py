import re
from dataclasses import replace
from difflib import get_close_matches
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

# A whole code book would swamp the methods, and the spec has it.
LONG_RECODING = re.compile(r"recode\([^()]{60,}\)")


class Derive(Step[Dataset]):
    """Computes columns from others. One that has the name of an old column replaces it."""

    kind = "derive"
    example = "derive: {variables: {bill_ratio: bill_length_mm / bill_depth_mm}}"
    needs_variables = False

    variables: dict[ColumnName, ColumnExpression] = Field(default_factory=dict)
    """For each new variable, an expression such as `mass / length` or `mass | log`. A pattern
    replaces every column that fits it, for which `each` stands: `'Q*': 6 - each`."""
    annotations: dict[ColumnName, ColumnExpression] = Field(default_factory=dict)
    """The same, for columns that stay out of the analysis: `sex | recode(m='male')`, or
    `row['MT-*'] | sum`."""

    @model_validator(mode="before")
    @classmethod
    def _in_a_section(cls, given: object) -> object:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields and not get_close_matches(name, cls.model_fields):
                raise ValueError(f"'{name}' must stand under `variables` or `annotations`.")
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.variables and not self.annotations:
            raise ValueError("needs `variables` or `annotations`, as in `{variables: {c: a / b}}`")
        if twice := [name for name in self.variables if name in self.annotations]:
            raise ValueError(f"has {listing(twice)} as a variable and as an annotation. Keep one.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        written = {**self.annotations, **self.variables}
        said = clauses(
            say("derive-formula", name=str(name), formula=LONG_RECODING.sub("recode(…)", formula))
            for name, formula in written.items()
        )
        context.describe(say("derive-method", count=len(written), formulas=said))
        return source.over_whole_rows(partial(self._derive, context=context))

    def _derive(self, data: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.derivation import Derivation, NewColumn, with_columns
        from reportgen.prose.columnwise import ColumnScope, names_in

        columns, formulas, written = (
            ColumnScope(data.held()),
            [],
            {**self.annotations, **self.variables},
        )
        waiting = self._keys(data)
        needs = {name: names_in(parse(written[key])) for name, key in waiting.items()}
        columns.prefetch(used for names in needs.values() for used in names)
        # The two sections have no order between them, so neither may use what the other replaces.
        replaced = {
            n: key in self.variables
            for n, key in waiting.items()
            if columns.has(n) and written[key] != n
        }

        def is_ready(name: str) -> bool:
            return all(columns.has(used) or used not in waiting for used in needs[name])

        while waiting:
            name = next(filter(is_ready, waiting), next(iter(waiting)))
            key = waiting.pop(name)
            formula = NewColumn(name, written[key], key in self.variables)
            with located(getattr(key, "where", None)):
                if name == data.index_name:
                    raise ReportError(f"'{name}' labels the rows. Choose another name.")
                found = formula.add_to(columns, context.note)
                if unclear := [
                    n for n in found.uses if replaced.get(n) == (not formula.is_variable)
                ]:
                    raise ReportError(
                        f"'{name}' uses '{unclear[0]}', which this step also replaces. Move one of "
                        "the two to a `derive` step of its own, before or after this one."
                    )
            tell_of_absent(found.absent, context)
            formulas.append(replace(formula, uses=tuple(found.uses), statistics=found.statistics))
        derivation = Derivation(data.variables, tuple(formulas))
        return data.record_change(derivation, with_columns(columns, formulas))

    def _keys(self, data: Dataset) -> dict[str, str]:
        """For each column to compute, the name or pattern under which its expression stands."""
        written = [*self.annotations, *self.variables]
        found: dict[str, str] = {}
        for key in written:
            with located(getattr(key, "where", None)):
                names = data.names_fitting([key]) if "*" in key else [str(key)]
            found |= {name: key for name in names if name == key or name not in written}
        return found
