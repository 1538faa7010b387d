"""A fit with the names of its rows, columns and axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, TypeVar

import numpy as np

from reportgen._support.arrays import Floats, Integers, Labels, Mask, as_labels, cells
from reportgen._support.formatting import counted, fixed
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.numerics import shuffling
from reportgen.numerics.bootstrap import Replicates
from reportgen.numerics.distortion import Distortion
from reportgen.numerics.fit import Fit
from reportgen.numerics.identities import SecondOpinion, second_opinion
from reportgen.preprocessing.filling import DeferredFilling, PcaFilling
from reportgen.results.dependence import Dependence
from reportgen.results.model import Model
from reportgen.results.projection import Projection
from reportgen.results.recognition import recognise
from reportgen.table import Record, Result, Table, Tables

T = TypeVar("T", bound="OfAnalysis | Projection")


@dataclass(frozen=True, eq=False)
class Analysis(Result):
    """What a step such as `pca` gives, and a block that needs one gets as its `source`.

    `fit` has the numbers, such as `fit.scores`, `fit.loadings` and `fit.percent`, each with a
    column for each axis. `active` are the positions of the dataset's variables that took part.
    """

    abbreviation: ClassVar[str]
    axis_prefix: ClassVar[str] = "Dim"
    has_inertia: ClassVar[bool] = False
    """Whether its total variance is called inertia."""
    is_of_counts: ClassVar[bool] = False
    """Whether its rows and columns play the same part, as the two sides of a table of counts."""

    dataset: Dataset
    active: Integers
    fit: Fit

    @cached_property
    def variables(self) -> Labels:
        """The names of the variables that took part."""
        return self.dataset.variables[self.active]

    @cached_property
    def components(self) -> Labels:
        """The names of the axes that were kept."""
        return self.axis_names(self.fit.count)

    @cached_property
    def model(self) -> Model:
        history = tuple(
            PcaFilling(each.variables, each.fit()) if isinstance(each, DeferredFilling) else each
            for each in self.dataset.history
        )
        return Model(history, self.variables, self.fit.without_rows(), self.components)

    def own(self, result: T | None) -> T | None:
        """`result` if it was computed from this analysis, and otherwise None."""
        if isinstance(result, Projection):
            return result if result.model.decomposition.loadings is self.fit.loadings else None
        return result if isinstance(result, OfAnalysis) and result.analysis is self else None

    @cached_property
    def second_opinion(self) -> SecondOpinion:
        return second_opinion(self.fit)

    @cached_property
    def dependence(self) -> Dependence | None:
        """The subjects or the order in time that every test must allow for, if there are any."""
        data = self.dataset.derive(annotations=self.supplementary(self.dataset))
        return recognise(data, self.fit, self.variables.tolist())

    @property
    def used(self) -> tuple[str, ...]:
        """The annotations that made the axes, and so cannot be tested against them."""
        return ()

    def supplementary(self, data: Dataset) -> dict[str, Annotation]:
        """The columns of `data`, which has the same rows, that took no part."""
        own = self.dataset.annotations
        spare = {name: own[name] for name in data.variables if name in own} if own else {}
        return {n: each for n, each in {**data.annotations, **spare}.items() if n not in self.used}

    @property
    def is_point(self) -> Mask:
        """Which variables a map shows as points, as it does categories. Others are arrows."""
        return np.zeros(len(self.active), bool)

    @property
    def positions(self) -> Floats:
        """Where those points lie among the individuals, with a row for every variable."""
        return self.fit.coordinates

    @property
    def variable_groups(self) -> Categories | None:
        """The group of each variable, if they come in groups."""
        return None

    def shuffled_noise(self, count: int, shuffles: int, seed: int) -> shuffling.Noise:
        """The first eigenvalues that chance would give, if the rows are independent."""
        return shuffling.noise(self.fit, count, np.argsort(self.variables), shuffles, seed)

    def noise_method(self, shuffles: int, seed: int) -> str:
        """What `shuffled_noise` does, for the methods."""
        basis = "percentile" if shuffles >= shuffling.FEWEST_FOR_A_PERCENTILE else "law"
        return say("noise-method", basis=basis, shuffles=shuffles * (shuffles > 1), seed=str(seed))

    def resample(self, count: int, resamples: int, seed: int) -> Replicates | None:
        """The bootstrap, where it draws something other than the rows."""
        return None

    @property
    def sample_size(self) -> float:
        """The number of things that were observed, which are usually the rows."""
        return self.fit.effective_rows

    def gap_error(self, axis: int, other: int) -> float:
        """The standard error of a gap between eigenvalues. Heavy tails can only raise it."""
        fit = self.fit
        normal = 2 * np.sqrt(fit.spectrum[axis] * fit.spectrum[other] / self.effective_rows)
        squares = fit.scores[:, axis] ** 2 - fit.spectrum[axis]
        if other < fit.count:
            squares -= fit.scores[:, other] ** 2 - fit.spectrum[other]
        return float(max(normal, np.linalg.norm(fit.masses * squares)))

    def decoded(self, z: Floats, rows: Integers, columns: Integers) -> Floats:
        """The values of the data that some cells of Z stand for."""
        return self.fit.geometry.decode(z, columns)

    def identities(self) -> dict[str, float]:
        """The residuals of what holds of this analysis alone, by the names of the catalogue."""
        return {}

    def distortion(self, rows: Mask | None = None) -> Distortion | None:
        """What `regress` has done to the noise in these rows, if it was used."""
        if not (designs := self.dataset.regressors):
            return None
        regressed = [each.variables for each in self.dataset.history if each.kind == "regress"]
        chosen = len(self.dataset.variables) / len(regressed[-1])
        return Distortion.of(designs if rows is None else [d.rows(rows) for d in designs], chosen)

    @cached_property
    def gains(self) -> Floats:
        """For each axis, the factor by which `regress` can have raised the variance of noise."""
        found = self.distortion()
        return found.gains(self.fit.scores) if found else np.ones(self.fit.count)

    @property
    def effective_rows(self) -> float:
        """How many independent rows of equal weight would be as informative."""
        rows = self.sample_size
        return min(rows, self.dependence.effective_rows) if self.dependence else rows

    @property
    def units_in_words(self) -> str:
        """What a resample draws."""
        return self.dependence.units_in_words if self.dependence else say("the-rows")

    def axes(self, numbers: Sequence[int], option: str = "axes") -> Integers:
        """The positions, from 0, of the axes that a user gave as `numbers`, from 1.

        Raises `ReportError`, which points at `option`, for an axis that was not kept.
        """
        if max(numbers) > self.fit.count:
            is_all = not self.fit.spectrum[self.fit.count]
            remedy = "remove this: the data allow no more." if is_all else "keep more components."
            remedy = f"Lower `{option}`, or {remedy}"
            if self.is_of_counts and is_all and self.fit.count == 1:
                remedy = "Such a table has no map. Show its `departures`, which tell all of it."
            raise ReportError(
                f"there is no {self.axis_name(max(numbers) - 1)}: the {self.abbreviation} has "
                f"{counted(self.fit.count, 'component')}. {remedy}",
                option=option,
            )
        return np.array([number - 1 for number in numbers])

    def leading_axes(self, numbers: Sequence[int] | None, usual: int) -> Integers:
        """The positions of the axes `numbers` or, with none given, of up to `usual` first ones."""
        return self.axes(numbers or range(1, min(self.fit.count, usual) + 1))

    def axis_name(self, axis: int) -> str:
        """Such as `PC1`, for the position 0."""
        return f"{self.axis_prefix}{axis + 1}"

    def axis_names(self, count: int) -> Labels:
        return as_labels([self.axis_name(axis) for axis in range(count)])

    def axis_title(self, axis: int) -> str:
        """Such as `PC1 (68.8%)`, for the position 0."""
        percent = self.fit.percent[axis]
        return say("axis-title", axis=self.axis_name(axis), percent=percent, tiny=percent < 0.05)

    def plane_titles(self, axes: Integers) -> tuple[str, str]:
        return self.axis_title(axes[0]), self.axis_title(axes[1])

    def by_variable(self, values: Floats) -> Table:
        return Table.of_matrix(self.variables, self.components, values)

    def tables(self) -> Tables:
        fit, by_individual = self.fit, partial(self.dataset.table_of, self.components)
        return {
            "variance": self.variance_table,
            "loadings": lambda: self.by_variable(fit.loadings),
            "scores": lambda: by_individual(partial(cells, fit.scores)),
            "coordinates": lambda: self.by_variable(fit.coordinates),
            "correlations": lambda: self.by_variable(fit.correlations),
            "variable_cos2": lambda: self.by_variable(fit.correlations**2),
            "variable_contributions": lambda: self.by_variable(fit.variable_contributions),
            "individual_cos2": lambda: by_individual(fit.individual_cos2),
            "individual_contributions": lambda: by_individual(fit.individual_contributions),
            "standardized": lambda: self.dataset.table_of(self.variables, fit.z.cells),
        }

    def variance_table(self, **more: Floats) -> Table:
        percent = self.fit.percent
        columns = {
            "eigenvalue": self.fit.eigenvalues,
            "percent": percent,
            "cumulative": np.cumsum(percent),
        }
        return Table.of_columns(self.components, columns | more)

    def record(self) -> Record:
        """The other tables follow from these. The file's format fixes the name of the facts."""
        following = float(self.fit.spectrum[self.fit.count])
        facts = {"total_variance": self.fit.total_variance, "next_eigenvalue": following}
        return Record(["variance", "loadings", "scores"], {"pca": facts}, axes="loadings")

    def size_in_words(self) -> str:
        rows, columns = self.fit.shape
        return f"{counted(rows, 'individual')} and {counted(columns, 'variable')}"

    def headline(self) -> str:
        first = zip(self.components, self.fit.percent[:3], strict=False)
        shares = ", ".join(f"{name} {fixed(share, 1)}%" for name, share in first)
        return f"{self.size_in_words()}. {'Inertia' if self.has_inertia else 'Variance'}: {shares}."

    def rows_behind(self, table: str) -> Dataset:
        return self.dataset


class Pca(Analysis):
    abbreviation, axis_prefix = "PCA", "PC"


@dataclass(frozen=True, eq=False)
class OfAnalysis(Result):
    """A result that was computed from an analysis."""

    analysis: Analysis

    def rows_behind(self, table: str) -> Dataset:
        return self.analysis.dataset
