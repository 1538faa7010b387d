"""Keeps some of a dataset's rows and columns."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from reportgen._support import dates
from reportgen._support.formatting import general
from reportgen._support.messages import listed, say
from reportgen.errors import Problems, ReportError, listing, located, unknown
from reportgen.hints import Dataset, Floats, Mask, RowBlock
from reportgen.kinds import Context, Step
from reportgen.options import ColumnName, Options, Several
from reportgen.prose.expressions import parse
from reportgen.steps.expressions import ColumnExpression, tell_of_absent

_LOOSEN = "Loosen it. A gap passes no comparison: to keep gaps, test for them with `| missing`."


class Condition(Options):
    """What a row must have in one column. A row with a gap there never passes."""

    values: Several[str] | None = None
    """The values to keep."""
    exclude: Several[str] = ()
    """The values to leave out."""
    min: float | None = None
    """The least value to keep."""
    max: float | None = None
    """The greatest value to keep."""

    def test(self, dataset: Dataset, name: str, of_variables: bool = False) -> Mask:
        # A mark such as `+` for a contaminant stands beside blanks, which are the ones to keep.
        keeps_gaps = of_variables and bool(self.exclude)
        kept = (keeps_gaps | ~dataset.column(name).gaps) & ~_among(dataset, name, self.exclude)
        if self.values is not None:
            kept &= _among(dataset, name, self.values)
        if self.min is not None:
            kept &= dataset.numbers(name) >= self.min
        if self.max is not None:
            kept &= dataset.numbers(name) <= self.max
        return kept

    def in_words(self, name: str) -> list[str]:
        said = [
            self.values and say("select-is", column=name, values=_any_of(self.values)),
            self.exclude and say("select-is-not", column=name, values=_any_of(self.exclude)),
            self.min is not None and say("select-at-least", column=name, value=self.min),
            self.max is not None and say("select-at-most", column=name, value=self.max),
        ]
        return [str(each) for each in said if each] or [say("select-known", column=name)]


def _among(dataset: Dataset, name: str, values: tuple[str, ...]) -> Mask:
    import numpy as np

    from reportgen.columns import Categories

    if not values:
        return np.zeros(len(dataset.individuals), bool)
    # Labels are text, even where they look like numbers: 007 is not 7.
    by_label = name == dataset.index_name
    column = Categories.of(dataset.individuals) if by_label else dataset.column(name)
    if isinstance(column, Categories):
        codes = {level: code for code, level in enumerate(column.levels)}
        for value in values:
            if value not in codes:
                raise ReportError(f"in column '{name}', {unknown('value', value, codes)}")
        return np.isin(column.codes, [codes[value] for value in values])
    try:
        numbers = list(map(float, values))
    except ValueError:
        raise ReportError(
            f"column '{name}' holds numbers. Give numbers, or a range such as {{min: 1, max: 5}}."
        ) from None
    if absent := [value for value in values if float(value) not in column.values]:
        raise ReportError(
            f"no row has {listing(absent)} in column '{name}'. For a range, write "
            f"{{min: {general(min(numbers))}, max: {general(max(numbers))}}}."
        )
    return np.isin(column.values, numbers)


def _condition(value: object) -> object:
    limits = [value.get(end) for end in ("min", "max")] if isinstance(value, dict) else []
    if any(isinstance(each, str) and dates.readings([each]) for each in limits):
        raise ValueError("takes dates in an expression, as in `where: day >= '2024-03-01'`")
    return value if isinstance(value, dict | Condition) else {"values": value or ()}


def _written(value: object) -> str:
    return "expression" if isinstance(value, str) else "columns"


Conditions = Annotated[
    Annotated[ColumnExpression, Tag("expression")]
    | Annotated[
        dict[ColumnName, Annotated[Condition, BeforeValidator(_condition)]], Tag("columns")
    ],
    Discriminator(_written),
]


class Select(Step[Dataset]):
    """Keeps the rows that meet every condition, and then the chosen columns."""

    kind = "select"
    main = "variables"
    example = "select: {where: {species: Gentoo}}"
    needs_variables = False

    where: Conditions = Field(default_factory=dict)
    """An expression such as `mass > 4 and sex == 'male'`. Or, for each column: a value, a list, a
    range `{min: 1, max: 5}`, or `{exclude: [a, b]}`."""
    where_variables: Conditions | None = None
    """The same for the variables, by their annotations or their `name`. In an expression, `column`
    is a variable's values in the rows that are kept: `(column > 0) | sum >= 3`."""
    without: Several[str] = ()
    """Individuals to leave out, by their labels or, if they have none, their row numbers."""
    variables: Several[str] | None = None
    """The variables to keep, in this order."""
    drop: Several[str] = ()
    """Variables or annotations to remove."""
    min_row_total: float | None = None
    """The least sum that a row must have, such as counts in a cell. What this step removes does
    not count."""
    min_column_total: float | None = None
    """The least sum that a variable must have over the rows that are kept."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.model_fields_set - {"name", "of"}:
            raise ValueError("needs something to select by, such as `where` or `variables`")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.table import position

        problems = Problems()
        rows = np.ones(len(source.individuals), bool)
        with problems.gather(), located(option="where"):
            rows &= _passing(self.where, source, context)
        for label in self.without:
            with problems.gather(), located(option="without"):
                position(source.individuals, label, "individual")
                rows &= source.individuals != label
        with problems.gather():
            dataset = self._columns(source)
        problems.raise_any()
        dataset = _some_rows(dataset, rows, "where" if self.where else "without")
        if self.where_variables:
            with located(option="where_variables"):
                dataset = dataset.over_whole_rows(partial(self._by_variables, context=context))
        if self.min_row_total is not None or self.min_column_total is not None:
            dataset = dataset.over_whole_rows(self._by_totals)
        if len(source.variables) and not len(dataset.variables):
            raise ReportError("this leaves no variable. Keep at least one.")
        sizes = zip(dataset.matrix.shape, source.matrix.shape, ("rows", "columns"), strict=True)
        cut = [(new, old, side) for new, old, side in sizes if new < old]
        changes = [say("select-share", kept=new, total=old, side=side) for new, old, side in cut]
        if changes:
            context.note(say("select-note", name=self.name, shares=listed(changes)))
        self._describe(context)
        return dataset

    def _by_variables(self, data: Dataset, context: Context) -> Dataset:
        passing = _passing(self.where_variables or {}, data, context, by_variable=True)
        if not passing.any():
            raise ReportError(f"no variable passes `where_variables`. {_LOOSEN}")
        return data.columns(passing.nonzero()[0])

    def _by_totals(self, data: Dataset) -> Dataset:
        import numpy as np

        if self.min_row_total is not None:
            totals = data.matrix.stack(_row_totals)
            data = _some_rows(data, totals >= self.min_row_total, "min_row_total")
        if self.min_column_total is not None:
            data = data.columns(np.flatnonzero(data.moments.total >= self.min_column_total))
        return data

    def _describe(self, context: Context) -> None:
        tests = _in_words(self.where)
        if self.min_row_total is not None:
            tests.append(say("select-row-total", value=self.min_row_total))
        if tests:
            context.describe(say("select-where", conditions=listed(tests)))
        if self.without:
            context.describe(say("select-without", names=listed(self.without, 30)))
        if self.variables:
            context.describe(say("select-variables", names=listed(self.variables)))
        if self.drop:
            context.describe(say("select-drop", names=listed(self.drop)))
        if self.where_variables:
            conditions = listed(_in_words(self.where_variables))
            context.describe(say("select-where-variables", conditions=conditions))
        if self.min_column_total is not None:
            context.describe(say("select-column-total", value=self.min_column_total))

    def _columns(self, source: Dataset) -> Dataset:
        import numpy as np

        problems = Problems()
        positions = {name: at for at, name in enumerate(source.variables)}
        for name in self.variables or ():
            if name not in positions:
                problems.add(unknown("variable", name, positions), option="variables")
        droppable = {*source.annotations, *(source.pool or source).variables}
        for name in self.drop:
            if name not in droppable:
                problems.add(
                    unknown("column", name, [*source.annotations, *positions]), option="drop"
                )
        problems.raise_any()
        if self.variables is not None:
            kept = [positions[name] for name in dict.fromkeys(self.variables)]
            source = source.columns(np.array(kept, int))
        dropped = set(self.drop)
        annotations = {key: each for key, each in source.annotations.items() if key not in dropped}
        return source.without(dropped).derive(annotations=annotations)


def _passing(
    conditions: str | Mapping[str, Condition],
    data: Dataset,
    context: Context,
    by_variable: bool = False,
) -> Mask:
    import numpy as np

    from reportgen.prose.column_values import truths
    from reportgen.prose.columnwise import ColumnScope, compute

    columns = ColumnScope(data if by_variable else data.unchosen(), by_variable)
    labels, problems = columns.side.individuals, Problems()
    if isinstance(conditions, str):
        found = compute(parse(conditions), columns)
        tell_of_absent(found.absent, context)
        if (gaps := found.column.gaps).any():
            side, names = "columns" if by_variable else "rows", listed(labels[gaps], 5)
            context.note(say("select-undecided", side=side, count=gaps.sum(), names=names))
        passing = np.asarray(truths(found.column) == 1)
        if found.absent and not passing.any():
            raise ReportError(f"nothing passes this. {next(iter(found.absent))}")
        return passing
    passing = np.ones(len(labels), bool)
    for name, condition in conditions.items():
        with problems.gather(), located(getattr(name, "where", None)):
            passing &= condition.test(columns.side, name, by_variable)
    problems.raise_any()
    return passing


def _in_words(conditions: str | Mapping[str, Condition]) -> list[str]:
    if isinstance(conditions, str):
        return [say("select-holds", condition=conditions)]
    return [clause for name, each in conditions.items() for clause in each.in_words(name)]


def _any_of(values: Sequence[str]) -> str:
    return say(
        "select-any-of", count=len(values), first=values[0], last=values[-1], all=listed(values, 30)
    )


def _some_rows(dataset: Dataset, kept: Mask, option: str) -> Dataset:
    if not kept.any():
        remedy = _LOOSEN if option == "where" else "Loosen it."
        raise ReportError(f"no row passes `{option}`. {remedy}", option=option)
    return dataset.rows(kept)


def _row_totals(block: RowBlock) -> Floats:
    """A gap counts for nothing."""
    import numpy as np

    totals = block.row_sums()
    return block.elementwise(np.nan_to_num).row_sums() if np.isnan(totals).any() else totals
