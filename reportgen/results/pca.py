"""A fitted PCA, with the names of its rows and columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from reportgen.arrays import Floats, Integers, Labels, as_labels, cells
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.formatting import counted, fixed, significant
from reportgen.numerics.identities import SecondOpinion, second_opinion
from reportgen.numerics.pca import Fit
from reportgen.numerics.shuffling import effective_rows
from reportgen.results.dependence import Dependence
from reportgen.results.recognition import recognise
from reportgen.table import Table


def component_names(count: int) -> Labels:
    return as_labels([f"PC{number}" for number in range(1, count + 1)])


@dataclass(frozen=True, eq=False)
class Pca:
    """`active` are the positions of the dataset's variables that took part."""

    dataset: Dataset
    active: Integers
    fit: Fit

    @cached_property
    def variables(self) -> Labels:
        return self.dataset.variables[self.active]

    @cached_property
    def components(self) -> Labels:
        return component_names(self.fit.count)

    @cached_property
    def second_opinion(self) -> SecondOpinion:
        return second_opinion(self.fit)

    @cached_property
    def dependence(self) -> Dependence | None:
        """The subjects or the order in time that every test must allow for, if there are any."""
        return recognise(self.dataset, self.fit, self.variables.tolist())

    @property
    def effective_rows(self) -> float:
        """How many independent rows of equal weight would be as informative."""
        rows = effective_rows(self.fit.data)
        return min(rows, self.dependence.effective_rows) if self.dependence else rows

    def axes(self, numbers: Sequence[int], option: str = "axes") -> Integers:
        """The positions of components that the user counted from 1."""
        if max(numbers) > self.fit.count:
            raise ReportError(
                f"there is no PC{max(numbers)}: the PCA has {counted(self.fit.count, 'component')}."
                f" Lower `{option}`, or keep more components.",
                option=option,
            )
        return np.array([number - 1 for number in numbers])

    def leading_axes(self, numbers: Sequence[int] | None, usual: int) -> Integers:
        """The axes asked for or else the first few, as far as there are any."""
        return self.axes(numbers or range(1, min(self.fit.count, usual) + 1))

    def plane_titles(self, axes: Integers) -> tuple[str, str]:
        return self.axis_title(axes[0]), self.axis_title(axes[1])

    def axis_title(self, axis: int) -> str:
        percent = self.fit.percent[axis]
        return (
            f"PC{axis + 1} ({fixed(percent, 1) if percent >= 0.05 else significant(percent, 1)}%)"
        )

    def by_variable(self, values: Floats) -> Table:
        return Table.of_matrix(self.variables, self.components, values)

    def by_individual(self, fetch: Callable[[Integers, Integers], Floats]) -> Table:
        data = self.dataset
        return Table.of_cells(data.individuals, self.components, fetch, data.index_name)

    def tables(self) -> dict[str, Callable[[], Table]]:
        fit, data = self.fit, self.dataset
        return {
            "variance": self._variance,
            "loadings": lambda: self.by_variable(fit.loadings),
            "scores": lambda: self.by_individual(partial(cells, fit.scores)),
            "coordinates": lambda: self.by_variable(fit.coordinates),
            "correlations": lambda: self.by_variable(fit.correlations),
            "variable_cos2": lambda: self.by_variable(fit.correlations**2),
            "variable_contributions": lambda: self.by_variable(100 * fit.loadings**2),
            "individual_cos2": lambda: self.by_individual(fit.individual_cos2),
            "individual_contributions": lambda: self.by_individual(fit.individual_contributions),
            "standardized": lambda: Table.of_cells(
                data.individuals, self.variables, fit.data.z.cells, data.index_name
            ),
        }

    def _variance(self) -> Table:
        percent = self.fit.percent
        columns = {
            "eigenvalue": self.fit.eigenvalues,
            "percent": percent,
            "cumulative": np.cumsum(percent),
        }
        return Table.of_columns(self.components, columns)
