from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from reportgen._support.messages import listed, say
from reportgen.errors import ReportError, located
from reportgen.hints import Dataset
from reportgen.kinds import DATASET_RESULTS, Annotating, Context
from reportgen.options import Several


class Bin(Annotating[Dataset]):
    """Cuts a numeric column into groups, which become a new annotation."""

    kind = "bin"
    example = "bin: {column: body_mass_g, breaks: [3500, 4500], into: size}"
    needs_variables = False
    results = {"groups": "For each group: its `count` and `percent` of rows.", **DATASET_RESULTS}

    column: str
    """A variable, a numeric annotation or the index."""
    breaks: Annotated[Several[float], Field(min_length=1)]
    """Rising values at which a new group starts: each group includes its lower end."""
    into: str | None = None
    """The name of the new annotation. By default, the column's name followed by `_group`."""
    labels: Several[str] | None = None
    """A name for each group, so one more than there are breaks. By default, the intervals."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(low >= high for low, high in pairwise(self.breaks)):
            raise ValueError("`breaks` must rise. Sort them, and remove repeats.")
        if self.labels and not len(self.labels) == len(set(self.labels)) == len(self.breaks) + 1:
            raise ValueError(f"these breaks need {len(self.breaks) + 1} different `labels`.")
        return self

    @property
    def annotation(self) -> str:
        return self.into or f"{self.column}_group"

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.binning import Binning
        from reportgen.table import Table

        into = self.annotation
        if into in source.column_names:
            raise ReportError(f"a column is already named '{into}'. Change `into`.", option="into")
        labels = self.labels or self._intervals()
        binning = Binning(source.variables, self.column, into, self.breaks, labels)
        with located(option="column"):
            groups = binning.groups(source)
        sizes = {"count": groups.sizes, "percent": 100 * groups.sizes / len(groups.codes)}
        breaks = listed(say("number", value=value) for value in self.breaks)
        count = len(groups.levels)
        context.describe(
            say("bin-method", column=self.column, breaks=breaks, count=count, into=into)
        )
        extras = {"groups": Table.of_columns(groups.levels, sizes, into)}
        annotations, history = {**source.annotations, into: groups}, (*source.history, binning)
        return source.derive(annotations=annotations, history=history, extras=extras)

    def _intervals(self) -> tuple[str, ...]:
        ends = [f"{value:.15g}" for value in self.breaks]
        return (f"< {ends[0]}", *(f"[{a}, {b})" for a, b in pairwise(ends)), f"≥ {ends[-1]}")
