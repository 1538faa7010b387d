"""The means of groups with their confidence intervals, and a line by least squares.

`groups` numbers each value's group from 0, and every group has a value.
"""

from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.moments import ratio

_MOST_PERSISTENCE = 0.999
_MOST_RUNS = 20


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """Each group's mean, its standard error, and how many `units` that rests on.

    `freedom` is the error's degrees of freedom. Below 1 there is no interval.
    """

    means: Floats
    errors: Floats
    units: Integers
    freedom: Floats

    def intervals(self, level: float) -> Floats:
        """A row for each group, with its lower and its upper end."""
        from scipy.special import stdtrit

        distinct, which = np.unique(self.freedom, return_inverse=True)
        quantiles = stdtrit(np.where(distinct >= 1, distinct, np.nan), (1 + level) / 2)
        return np.asarray(self.means[:, None] + np.outer(quantiles[which] * self.errors, [-1, 1]))


@dataclass(frozen=True, eq=False)
class UnitSums:
    """The values' deviations from their group's mean, added up within each unit of each group.

    A unit is a row, a subject or a time. Those of a group follow each other, in rising order.
    """

    means: Floats
    groups: Integers
    sizes: Floats
    deviations: Floats

    @classmethod
    def of(cls, groups: Integers, values: Floats, units: Integers | None = None) -> "UnitSums":
        means = np.bincount(groups, values) / np.bincount(groups)
        deviations = values - means[groups]
        if units is None:
            return cls(means, groups, np.ones(len(groups)), deviations)
        span = int(units.max()) + 1
        keys, which = np.unique(groups.astype(np.int64) * span + units, return_inverse=True)
        sums = np.bincount(which, deviations).astype(float)
        return cls(means, keys // span, np.bincount(which).astype(float), sums)

    def in_runs(self, most: int) -> "UnitSums":
        """With each group's units joined into at most `most` runs of neighbours."""
        counts = np.bincount(self.groups)
        places = np.arange(len(self.groups)) - (np.cumsum(counts) - counts)[self.groups]
        runs = places * most // np.maximum(counts, most)[self.groups]
        starts = np.flatnonzero(np.diff(self.groups * most + runs, prepend=-1))
        sizes, deviations = (
            np.add.reduceat(each, starts) for each in (self.sizes, self.deviations)
        )
        return UnitSums(self.means, self.groups[starts], sizes, deviations)

    def independent(self) -> GroupMeans:
        """By the jackknife over units. For units of one size, it is Student's t on their means."""
        counts, totals = np.bincount(self.groups), np.bincount(self.groups, self.sizes)
        shifts = ratio(self.deviations, totals[self.groups] - self.sizes, 0)
        errors = np.sqrt(np.bincount(self.groups, shifts**2) * (counts - 1) / counts)
        return GroupMeans(self.means, errors, counts, counts.astype(float) - 1)

    def persistence(self) -> tuple[float, float]:
        """The correlation of neighbouring units, pooled over the groups, and its z-score."""
        counts, own = np.bincount(self.groups), self.deviations / self.sizes
        own = own - (np.bincount(self.groups, own) / counts)[self.groups]
        squares = np.bincount(self.groups, own**2)
        pairs = own[1:] * own[:-1] * (np.diff(self.groups) == 0)
        products = np.bincount(self.groups[1:], pairs, minlength=len(counts))
        if not (useful := (counts > 2) & (squares > 0)).any():
            return 0, 0
        counts, weights = counts[useful], counts[useful] - 2
        raw = np.average(products[useful] / squares[useful], weights=weights)
        # A group's own mean takes up part of the likeness, by about (1 + 4r) / n.
        length = 1 / np.average(1 / counts, weights=weights)
        corrected = (raw * length + 1) / max(length - 4, length / 3)
        z = (raw + 1 / length) * np.sqrt(counts.sum())
        return float(np.clip(corrected, 0, _MOST_PERSISTENCE)), float(z)

    def serial(self) -> GroupMeans:
        """For units that follow each other in time. The means of runs are taken for AR(1).

        Single units would not do: a daily cycle makes hours alike, yet leaves a week's mean steady.
        """
        runs = self.in_runs(_MOST_RUNS)
        plain, (r, _) = runs.independent(), runs.persistence()
        n = plain.units
        inflation = (1 + r) / (1 - r) - 2 * r * (1 - r**n) / (n * (1 - r) ** 2)
        widening = np.sqrt(np.maximum(ratio(inflation * (n - 1), n - inflation, 1), 1))
        return GroupMeans(self.means, plain.errors * widening, n, n / inflation - 1)


@dataclass(frozen=True)
class StraightLine:
    """It passes through the means `x` and `y`. `r` is NaN if the values of y are all equal."""

    x: float
    y: float
    slope: float
    r: float

    @classmethod
    def fit(cls, x: Floats, y: Floats) -> "StraightLine | None":
        """None for fewer than three points, or if they all have one x."""
        if len(x) < 3 or not np.ptp(x):
            return None
        if not np.ptp(y):
            return cls(x.mean(), y[0], 0.0, np.nan)
        across, up = x - x.mean(), y - y.mean()
        # Scaled, so that neither seconds nor tiny concentrations leave the range of a float.
        wide, high = np.abs(across).max(), np.abs(up).max()
        across, up = across / wide, up / high
        products, squares = across @ up, across @ across
        r = np.clip(products / np.sqrt(squares * (up @ up)), -1, 1)
        return cls(x.mean(), y.mean(), products / squares * high / wide, r)

    def __call__(self, x: Floats) -> Floats:
        return self.y + self.slope * (x - self.x)
