"""The results of the analyses that have categories among their columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen._support.formatting import counted
from reportgen.dataset import Dataset
from reportgen.matrix.moments import ratio
from reportgen.numerics import identities, retention
from reportgen.numerics.associations import separation
from reportgen.numerics.fit import Fit
from reportgen.preprocessing.questions import Choice
from reportgen.results.analysis import Analysis
from reportgen.table import Table, Tables


@dataclass(frozen=True, eq=False)
class Mixed(Analysis):
    """Its dataset has a variable for each number and each level, and the answers as annotations."""

    choice: Choice

    @classmethod
    def of(cls, data: Dataset, fit: Fit, choice: Choice, *more: Any) -> Self:
        return cls(data, np.arange(len(data.variables)), fit, choice, *more)

    @property
    def used(self) -> tuple[str, ...]:
        return self.choice.names

    @property
    def is_point(self) -> Mask:
        return self.choice.origins >= len(self.choice.numbers)

    @property
    def categories(self) -> Floats:
        """For each variable that is a level, the mean scores of its rows."""
        return np.asarray(self.fit.coordinates * np.sqrt(self.fit.eigenvalues))

    @property
    def stretch(self) -> Floats:
        """For each axis, what a map multiplies the mean score of a level by."""
        return np.ones(self.fit.count)

    @property
    def positions(self) -> Floats:
        return self.categories * self.stretch

    @cached_property
    def links(self) -> Floats:
        """For each of the `used` columns, r² or η² with each axis. Rare levels count in it too."""
        fit, count = self.fit, len(self.choice.numbers)
        squares = np.where(self.is_point, fit.geometry.center, 1)[:, None] * fit.coordinates**2
        found = np.add.reduceat(squares, np.unique(self.choice.origins, return_index=True)[1])
        for at, question in enumerate(self.choice.questions, count):
            if question.rare:
                found[at] = self._measured_link(question.name)
        return np.asarray(found)

    def _measured_link(self, name: str) -> Floats:
        """From the scores, with a gap as a level."""
        answers = self.dataset.groups(name)
        found = separation(answers.codes + 1, len(answers.levels) + 1, self.fit.scores).share
        return np.nan_to_num(found)

    def identities(self) -> dict[str, float]:
        fit, levels = self.fit, np.flatnonzero(self.is_point)
        if not len(levels):
            return {}
        sums = self.dataset.matrix.columns(levels).transposed_times(fit.scores)
        means = sums / (len(fit.scores) * fit.geometry.center[levels, None])
        return {"levels": float(abs(means - self.categories[levels]).max() / abs(means).max())}

    def tables(self) -> Tables:
        count, levels = len(self.choice.numbers), self.is_point
        return super().tables() | {
            "correlations": lambda: self.by_variable(self.fit.correlations).take(slice(count)),
            "categories": lambda: self.by_variable(self.categories).take(levels),
            "eta2": lambda: Table.of_matrix(self.used[count:], self.components, self.links[count:]),
        }

    def size_in_words(self) -> str:
        rows, columns = len(self.fit.scores), len(self.used)
        return f"{counted(rows, 'individual')} and {counted(columns, 'column')}"


class Famd(Mixed):
    abbreviation = "FAMD"


class Mca(Mixed):
    abbreviation, has_inertia = "MCA", True

    @property
    def stretch(self) -> Floats:
        """Mean scores huddle at the centre. The coordinates spread as the individuals do."""
        return ratio(np.ones(1), np.sqrt(self.fit.eigenvalues), 0)

    @cached_property
    def adjusted_percent(self) -> dict[str, Floats]:
        """Raw shares count each question's link with itself. These two count only the others.

        Both are gaps where there are too many levels to find every eigenvalue.
        """
        fit, count = self.fit, len(self.used)
        spectrum, factor = retention.spectrum(fit), count / (count - 1)
        excess = np.square(factor * np.maximum(spectrum - (1 + 1e-9) / count, 0))
        between = factor * (spectrum @ spectrum - np.square(fit.geometry.null_spectrum).sum())
        known = np.nan if len(spectrum) < retention.sides(fit)[0] else 100
        own = np.pad(excess, (0, fit.count))[: fit.count]
        return {
            "benzecri": known * ratio(own, excess.sum(), 0),
            "greenacre": known * ratio(own, between, 0),
        }

    def identities(self) -> dict[str, float]:
        totals = np.full(len(self.fit.scores), float(len(self.used)))
        return identities.transitions(self.fit, self.dataset.matrix, totals)

    def tables(self) -> Tables:
        return super().tables() | {
            "variance": lambda: self.variance_table(**self.adjusted_percent),
            "correlations": lambda: self.by_variable(self.fit.correlations),
        }
