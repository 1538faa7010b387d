"""Five answers to how many components to keep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.messages import say
from reportgen.numerics import retention
from reportgen.numerics.shuffling import Noise
from reportgen.results.analysis import Analysis, OfAnalysis
from reportgen.table import Table, Tables

RULES = ("parallel", "broken_stick", "mean", "elbow", "gavish_donoho")
_MOST_TESTED = 100
# With 10% of the values filled, 95% intervals cover about 80%.
MOST_FILLED = 0.05


def gain_from_filling(analysis: Analysis) -> float:
    """Gaps that were filled along the first axes strengthen them, even in noise.

    With a share g filled, simulated noise passed the ceiling by up to (1 − g) to the −1.3.
    """
    return float((1 - analysis.dataset.filled("pca")) ** -1.5)


def rests_on_predictions(analysis: Analysis) -> bool:
    return analysis.dataset.filled("pca") > MOST_FILLED


def noise_of(analysis: Analysis, count: int, shuffles: int, seed: int = 0) -> Noise:
    shuffled = analysis.shuffled_noise(count, shuffles, seed)
    levels, ceiling = shuffled.levels, shuffled.ceiling
    if analysis.dependence:
        # Shuffles keep their say, since they alone know of heavy tails and of weights.
        drawn = analysis.dependence.noise(count, seed)
        levels = np.maximum(levels, drawn.levels[: len(levels)])
        ceiling = max(ceiling, drawn.ceiling)
    gain = gain_from_filling(analysis)
    gains = np.pad(analysis.gains, (0, len(levels)), constant_values=1)[: len(levels)]
    return Noise(gain * gains * levels, gain * analysis.gains[0] * ceiling)


def axes_above(analysis: Analysis, noise: Noise) -> int:
    """The number of leading axes that are more than noise.

    A test at 5% would find a story in one table of noise in twenty, so the first must do more.
    """
    eigenvalues = analysis.fit.eigenvalues
    clear = retention.leading(eigenvalues, np.array([noise.ceiling]))
    count = clear and retention.leading(eigenvalues, noise.levels)
    # Predicted values follow the axes in every change, so they would vouch for any. So would the
    # error of a regression.
    if analysis.dependence and not rests_on_predictions(analysis) and analysis.gains.max() < 1.01:
        return max(count, analysis.dependence.shared_axes)
    return count


@dataclass(frozen=True, eq=False)
class Retention(OfAnalysis):
    spectrum: Floats
    noise: Noise

    @classmethod
    def of(cls, analysis: Analysis, shuffles: int, seed: int) -> "Retention":
        spectrum = retention.spectrum(analysis.fit)
        count = min(len(spectrum), max(analysis.fit.count + 1, _MOST_TESTED))
        return cls(analysis, spectrum, noise_of(analysis, count, shuffles, seed))

    @cached_property
    def levels(self) -> dict[str, Floats]:
        """What each eigenvalue must exceed, for the rules that set a level."""
        total, known = self.analysis.fit.total_variance, len(self.spectrum)
        short, long = retention.sides(self.analysis.fit)
        threshold = retention.gavish_donoho(self.spectrum, total, short, long)
        return {
            "parallel": self.noise.levels,
            "broken_stick": retention.broken_stick(total, short)[:known],
            "mean": np.full(known, total / short),
            "gavish_donoho": np.full(known, threshold),
        }

    @cached_property
    def counts(self) -> dict[str, int]:
        found = {rule: retention.leading(self.spectrum, at) for rule, at in self.levels.items()}
        found["elbow"] = retention.elbow(self.spectrum)
        return {rule: found[rule] for rule in RULES}

    def at_least(self, rule: str) -> bool:
        """Whether every eigenvalue that was tested passed, with others left untested."""
        tested = len(self.levels.get(rule, self.spectrum))
        return self.counts[rule] == tested < retention.sides(self.analysis.fit)[0]

    def answer(self, rule: str) -> str:
        return say("rule-answer", count=self.counts[rule], or_more=self.at_least(rule))

    def tables(self) -> Tables:
        return {"rules": self._rules, "thresholds": self._thresholds}

    def _rules(self) -> Table:
        counts = list(self.counts.values())
        carried = 100 * np.cumsum(np.append(0, self.spectrum)) / self.analysis.fit.total_variance
        columns = {
            "components": counts,
            "cumulative": carried[counts],
            "at_least": [self.at_least(rule) for rule in RULES],
        }
        return Table.of_columns(list(RULES), columns, "rule")

    def _thresholds(self) -> Table:
        count = len(self.noise.levels)
        columns = {"eigenvalue": self.spectrum, **self.levels}
        return Table.of_columns(
            self.analysis.axis_names(count), {n: v[:count] for n, v in columns.items()}
        )
