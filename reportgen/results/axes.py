"""What can be said of each axis, and on what evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Integers
from reportgen.numerics import retention, shuffling
from reportgen.numerics.associations import Separation
from reportgen.numerics.describe import ranked
from reportgen.results.analysis import Analysis
from reportgen.results.associations import LEVEL, Associations
from reportgen.results.bootstrap import Stability
from reportgen.results.clusters import Clusters
from reportgen.results.retention import axes_above

# A link that explains less of an axis is not worth a sentence, however small its p-value.
_LEAST_SHARE = 0.1
_STRIKING_SHARE = 0.25
_LEVEL_FOR_A_WEAK_AXIS = 0.001
_LEVEL_FOR_A_FIRST_AXIS = 0.01
# In equal shares of an axis: a score of about 2.6 standard deviations.
_EXTREME_SHARES = 7


@dataclass(frozen=True, eq=False)
class Evidence:
    analysis: Analysis
    noise: shuffling.Noise
    associations: Associations
    stability: Stability | None = None
    clusters: Clusters | None = None

    @cached_property
    def real(self) -> int:
        """The number of leading axes that are more than noise.

        Few subjects, slow series or a regression make noise so loud that a link may be all that
        shows of PC1.
        """
        is_loud = self.analysis.dependence or self.analysis.gains[0] > 1.01
        linked = is_loud and self.links(0, _LEVEL_FOR_A_FIRST_AXIS)
        return max(axes_above(self.analysis, self.noise), 1 if linked else 0)

    @cached_property
    def retained(self) -> int:
        """How many axes to read: those above noise, then the next if other evidence backs them.

        A strong first axis leaves the others less variance than shuffled data have, so parallel
        analysis alone would drop axes that are plainly real.
        """
        count, rank = self.real, self.analysis.fit.rank
        while 0 < count < rank and self.analysis.fit.percent[count] >= 5:
            if not (self.vouched_for(count) or (count == 1 and self.stands_out(count))):
                break
            count += 1
        return count

    def links(self, axis: int, level: float = LEVEL) -> list[str]:
        """The annotations that go with an axis, strongest first. Subjects differ on any axis."""
        shares = self.associations.shares[:, axis]
        passed = (self.associations.p_values[:, axis] < level) & (shares >= _LEAST_SHARE)
        names = list(self.associations.links)
        subject = self.associations.subject
        return [names[row] for row in ranked(shares) if passed[row] and names[row] != subject]

    def unproven(self, axis: int) -> str | None:
        """The annotation that a reader would most wonder about: strong, and yet within chance."""
        tests = self.associations
        strong = (tests.shares[:, axis] >= _STRIKING_SHARE) & (tests.p_values[:, axis] >= LEVEL)
        names = [list(tests.links)[row] for row in ranked(tests.shares[:, axis]) if strong[row]]
        return next((name for name in names if name != tests.subject), None)

    def vouched_for(self, axis: int) -> list[str]:
        return self.links(axis, _LEVEL_FOR_A_WEAK_AXIS)

    def stands_out(self, axis: int) -> bool:
        """Whether it tops an even spread of what is left, and nears noise or dwarfs the next."""
        fit = self.analysis.fit
        columns, rows = fit.geometry.dimensions - axis, self.analysis.effective_rows - axis
        even = np.full(columns, fit.remaining_variance[axis] / columns)
        mean = fit.total_variance / retention.sides(fit)[0]
        nearly = mean + 0.8 * (self.noise.levels[axis] - mean)
        dwarfing = max(2 * fit.spectrum[axis + 1], 0.15 * fit.total_variance)
        gain = self.analysis.gains[axis]
        level = max(gain * shuffling.noise_edge(even, rows, 0.9), min(nearly, gain * dwarfing))
        return bool(fit.eigenvalues[axis] > level)

    @property
    def loudest(self) -> str | None:
        """The variable that holds most of the variance, as one can if they are not scaled."""
        variances = self.analysis.fit.geometry.variances
        loud = len(variances) > 1 and variances.max() > 0.6 * variances.sum()
        return str(self.analysis.variables[variances.argmax()]) if loud else None

    def variables(self, axis: int, sign: int) -> Integers:
        """The variables that build one end of an axis, by falling loading."""
        fit = self.analysis.fit
        loadings, r = sign * fit.loadings[:, axis], sign * fit.correlations[:, axis]
        chance = min(2 / np.sqrt(fit.effective_rows), 0.7 * abs(r).max())
        strong = np.flatnonzero((loadings >= 0.5 * abs(loadings).max()) & (r >= chance))
        return strong[ranked(loadings[strong].round(10))]

    def individuals(self, axis: int, sign: int, most: int) -> Integers:
        """The furthest out at one end, among the rows that have a weight."""
        fit = self.analysis.fit
        scores = sign * fit.scores[:, axis] * (fit.masses > 0)
        far = np.flatnonzero(scores >= 0.5 * scores.max())
        far = far[ranked(scores[far], 50 * most)]
        reach = (scores[far] / scores.max()).round(9)
        return far[np.lexsort((self.analysis.dataset.individuals[far], -reach))[:most]]

    def groups(self, link: Separation, axis: int, sign: int) -> Integers:
        """The levels that pull one end of an axis, furthest out first. None has a single row."""
        v_tests = np.where(link.sizes > 1, np.nan_to_num(link.v_tests[:, axis]), 0)
        least = max(1.96, 0.5 * (sign * v_tests).max(), 0.25 * abs(v_tests).max())
        chosen = np.flatnonzero(sign * v_tests >= least)
        return chosen[ranked(sign * link.centres[chosen, axis])]

    def dominant(self, axis: int) -> tuple[Integers, float]:
        """The extreme rows of an axis, if they make much of it, and their percentage."""
        rows = len(self.analysis.fit.scores)
        parts = self.analysis.fit.individual_contributions(np.arange(rows), np.array([axis]))[:, 0]
        extreme = np.flatnonzero(parts >= min(_EXTREME_SHARES * 100 / rows, 50))
        share = float(parts[extreme].sum())
        # A smaller part needs a row that is further out than normal tails would put one.
        if rows < 8 or (share < 50 and parts.max() < np.clip(1200 / rows, 25, 50)):
            return extreme[:0], 0.0
        if len(extreme) > 4 and parts.max() >= 50:
            return ranked(parts, 1), float(parts.max())
        return extreme[ranked(parts[extreme])], share

    def neighbours(self, axis: int) -> list[int]:
        """The adjacent axes whose eigenvalues are within two standard errors of this one."""
        fit, error = self.analysis.fit, self.analysis.gap_error
        return [
            other
            for other in (axis - 1, axis + 1)
            if 0 <= other < len(fit.spectrum)
            and fit.spectrum[other] > 0
            and abs(fit.spectrum[axis] - fit.spectrum[other]) < 2 * error(axis, other)
        ]
