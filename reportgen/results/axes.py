"""What can be said of each axis of a PCA, and on what evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Integers
from reportgen.numerics import retention, shuffling
from reportgen.numerics.describe import ranked
from reportgen.results.associations import LEVEL, Associations
from reportgen.results.pca import Pca

# A link that explains less of an axis is not worth a sentence, however small its p-value.
_LEAST_SHARE = 0.1
_LEVEL_FOR_A_WEAK_AXIS = 0.001


@dataclass(frozen=True, eq=False)
class Evidence:
    """`noise` has the level that each kept eigenvalue must exceed."""

    pca: Pca
    noise: Floats
    associations: Associations

    @cached_property
    def real(self) -> int:
        """The number of leading axes that exceed noise."""
        return retention.leading(self.pca.fit.eigenvalues, self.noise)

    @cached_property
    def retained(self) -> int:
        """Those above noise, then the next if other evidence speaks for them.

        A strong first axis leaves the others less variance than shuffled data have, so parallel
        analysis alone would drop axes that are plainly real.
        """
        count, rank = self.real, int(np.count_nonzero(self.pca.fit.eigenvalues))
        while 0 < count < rank and self.pca.fit.percent[count] >= 5:
            if not (self.vouched_for(count) or (count == 1 and self.stands_out(count))):
                break
            count += 1
        return count

    def links(self, axis: int, level: float = LEVEL) -> list[str]:
        """The annotations that go with an axis, strongest first."""
        shares = self.associations.shares[:, axis]
        passed = (self.associations.p_values[:, axis] < level) & (shares >= _LEAST_SHARE)
        names = list(self.associations.links)
        return [names[row] for row in ranked(shares) if passed[row]]

    def vouched_for(self, axis: int) -> list[str]:
        return self.links(axis, _LEVEL_FOR_A_WEAK_AXIS)

    def stands_out(self, axis: int) -> bool:
        """Whether it exceeds what an even spread of the remaining variance would give."""
        fit = self.pca.fit
        columns, rows = fit.data.z.width - axis, shuffling.effective_rows(fit.data) - axis
        even = np.full(columns, fit.remaining_variance[axis] / columns)
        return bool(fit.eigenvalues[axis] > shuffling.noise_edge(even, rows, 0.95))

    def variables(self, axis: int, sign: int) -> Integers:
        """Those that build one end of an axis, by falling loading."""
        fit = self.pca.fit
        loadings, r = sign * fit.loadings[:, axis], sign * fit.correlations[:, axis]
        chance = min(2 / np.sqrt(shuffling.effective_rows(fit.data)), 0.7 * abs(r).max())
        strong = np.flatnonzero((loadings >= 0.5 * abs(loadings).max()) & (r >= chance))
        return strong[ranked(loadings[strong].round(10))]

    def individuals(self, axis: int, sign: int, most: int) -> Integers:
        """The furthest out at one end, among the rows that have a weight."""
        fit = self.pca.fit
        scores = sign * fit.scores[:, axis] * (fit.data.masses > 0)
        far = np.flatnonzero(scores >= 0.5 * scores.max())
        return far[ranked(scores[far], most)]

    def dominant(self, axis: int) -> tuple[Integers, float]:
        """The rows that give half of an axis, if they are very few, and their percentage."""
        rows = len(self.pca.fit.scores)
        parts = self.pca.fit.individual_contributions(np.arange(rows), np.array([axis]))[:, 0]
        most = max(rows // 100, 1 if rows < 40 else 2)
        top = np.argpartition(-parts, most - 1)[:most]
        top = top[ranked(parts[top])]
        sums = np.cumsum(parts[top])
        if rows < 8 or not sums[-1] >= 50:
            return top[:0], 0.0
        count = int(np.argmax(sums >= 50)) + 1
        return top[:count], float(sums[count - 1])

    def neighbours(self, axis: int) -> list[int]:
        """The adjacent axes whose eigenvalues are within two standard errors of this one."""
        fit = self.pca.fit
        error = 2 / np.sqrt(shuffling.effective_rows(fit.data))
        value = fit.spectrum[axis]
        return [
            other
            for other in (axis - 1, axis + 1)
            if 0 <= other < len(fit.spectrum)
            and fit.spectrum[other] > 0
            and abs(value - fit.spectrum[other]) < 2 * error * np.sqrt(value * fit.spectrum[other])
        ]
