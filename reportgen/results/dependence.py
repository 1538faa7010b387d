"""How the rows of a PCA depend on each other, and what each test needs to allow for that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen._support.messages import say, sentences
from reportgen.dataset import FILE_ORDER
from reportgen.numerics import associations, dependence, shuffling
from reportgen.numerics.dependence import FEWEST_SUBJECTS, RowLayout
from reportgen.numerics.fit import Fit

_MOST_SAMPLED_COLUMNS = 64
_MOST_SAMPLED_CELLS = 10_000_000
_FEWEST_RUNS = 8
# A run of three rows' worth keeps most of a series' memory within it.
_WORTH_OF_A_RUN = 3


@dataclass(frozen=True, eq=False)
class Dependence:
    """`subject` and `time` name columns, and at least one is given. `time` may be `FILE_ORDER`."""

    fit: Fit
    names: list[str]
    layout: RowLayout
    subject: str | None
    time: str | None

    @cached_property
    def _columns(self) -> Integers:
        """The variables by variance and then by name, so that the file's order is immaterial."""
        variances = self.fit.geometry.variances
        return np.asarray(np.lexsort((self.names, (variances / variances.max()).round(9))))

    @cached_property
    def _sampled(self) -> Integers:
        most = np.clip(_MOST_SAMPLED_CELLS // len(self.fit.scores), 4, _MOST_SAMPLED_COLUMNS)
        count = min(len(self._columns), most)
        return self._columns.take(np.linspace(0, len(self._columns) - 1, count).round().astype(int))

    @cached_property
    def variables(self) -> Floats:
        """The variables, or an even sample of them, in the layout's order."""
        return self.fit.z.columns(self._sampled).dense()[self.layout.order]

    @cached_property
    def _variances(self) -> Floats:
        """The variances of the waves of PC1, then of each of `variables`."""
        return self.layout.variances(self.fit.scores[self.layout.order, :1], self.variables)

    @cached_property
    def effective_rows(self) -> float:
        """How many independent rows would be as informative about the axes."""
        counts = dependence.effective_count(self._variances)
        return float(np.fmin(np.fmin(counts[0], np.median(counts[1:])), len(self.layout.order)))

    def noise(self, count: int, seed: int) -> shuffling.Noise:
        """The eigenvalues of unrelated variables whose rows depend on each other as these do."""
        variances = self.fit.geometry.variances[self._columns]
        return shuffling.dependent_noise(
            self.layout, self._variances[:, 1:], variances, count, seed
        )

    @cached_property
    def shared_axes(self) -> int:
        """How many leading axes also show in quick changes, or within the subjects."""
        axes = self.fit.correlations[self._sampled]
        return shuffling.shared_by_waves(self.layout, self.variables, self._variances[:, 1:], axes)

    @property
    def by_subject(self) -> bool:
        """Whether the `units` are subjects, rather than runs of consecutive rows."""
        return not self.time or len(self.layout.sizes) >= FEWEST_SUBJECTS

    @cached_property
    def units(self) -> Integers:
        """For each row of the table, the number of the nearly independent part that holds it."""
        units, rows = np.zeros(len(self.fit.scores), int), len(self.layout.order)
        runs = min(max(int(self.effective_rows / _WORTH_OF_A_RUN), _FEWEST_RUNS), rows)
        in_runs = np.arange(rows) * runs // rows
        units[self.layout.order] = self.layout.subjects if self.by_subject else in_runs
        return units

    def unit_means(self, values: Floats, rows: Mask) -> Floats:
        """The mean of `values` over these `rows`, in each unit that has any of them."""
        found = associations.centres(np.where(rows, self.units, -1), self.unit_count, values)
        return found[~np.isnan(found[:, 0])]

    @property
    def unit_count(self) -> int:
        return int(self.units.max()) + 1

    @property
    def subjects_in_words(self) -> str:
        return say("the-subjects", count=len(self.layout.sizes), time=self.time)

    @property
    def units_in_words(self) -> str:
        return self.subjects_in_words if self.by_subject else say("the-runs", count=self.unit_count)

    @property
    def allowance(self) -> str:
        """What follows a verdict on the axes."""
        return say("dependence-allowance", time=self.time, subjects=self.subjects_in_words)

    @property
    def note(self) -> str:
        count, subject = len(self.layout.sizes), self.subject
        if self.time:
            order = say("the-file") if self.time == FILE_ORDER else self.time
            rows = say("dependence-series", count=count, subject=subject, order=order)
        else:
            rows = say("dependence-subjects", count=count, subject=subject)
        return sentences(rows, say("dependence-allowed"))
