"""How far an analysis moves when its rows are resampled."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen._support.arrays import Floats, Mask, positions
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.numerics.bootstrap import Replicates, interval
from reportgen.numerics.fit import Fit
from reportgen.numerics.shuffling import affordable_shuffles
from reportgen.results.analysis import Analysis, OfAnalysis
from reportgen.results.retention import MOST_FILLED, axes_above, noise_of
from reportgen.table import Table, Tables

# Turned further, an axis is more like some other direction than like itself.
STABLE_WITHIN = 45.0
FEWEST_ROWS = 15


def without_predictions(analysis: Analysis) -> Fit:
    """The same axes, over data in which every predicted value is put back to its variable's mean.

    Predictions lie along the first axes, so they would hold those in place in every resample.
    """
    if (unfilled := analysis.dataset.unfilled) is None:
        return analysis.fit
    cells = np.ix_(
        unfilled.find_rows(analysis.dataset), positions(unfilled.variables, analysis.variables)
    )
    return replace(
        analysis.fit, z=analysis.fit.z.apply(_blanked, unfilled.matrix.stack(_gaps)[cells])
    )


def _gaps(block: RowBlock) -> Mask:
    return np.asarray(np.isnan(block.dense()))


def _blanked(block: RowBlock, gaps: Mask) -> RowBlock:
    return DenseBlock(np.where(gaps, 0, block.dense()))


def has_few_runs(analysis: Analysis) -> bool:
    rows = analysis.dependence
    return rows is not None and not rows.by_subject and rows.unit_count < FEWEST_ROWS


def _vouched_for(analysis: Analysis, count: int) -> int:
    """How many of the leading axes resampling can speak for.

    Unrelated series keep their slow swings in every resample of a few long runs, and so their
    axes. An axis must then stand out from noise as well.
    """
    if not has_few_runs(analysis):
        return count
    return axes_above(analysis, noise_of(analysis, count, affordable_shuffles(*analysis.fit.shape)))


@dataclass(frozen=True, eq=False)
class Stability(OfAnalysis):
    """`angles` and `span_angles` are those that 95% of resamples stay within.

    Only the first `vouched` axes can be stable.
    `withheld` says for each axis why it has no intervals, or is empty. Intervals have their lower
    and upper ends as a first dimension, and are NaN where withheld.
    """

    resamples: int
    level: float
    angles: Floats
    span_angles: Floats
    vouched: int
    withheld: tuple[str, ...]
    eigenvalues: Floats
    percent: Floats
    loadings: Floats

    @classmethod
    def of(cls, analysis: Analysis, replicates: Replicates, level: float) -> "Stability":
        angles = np.quantile(replicates.angles, 0.95, axis=0)
        withheld: list[str] = []
        vouched = _vouched_for(analysis, len(angles))
        for axis, angle in enumerate(angles):
            reasons = {
                "unstable": angle >= STABLE_WITHIN,
                "like noise": axis >= vouched,
                "too few units": analysis.dependence
                and analysis.dependence.unit_count < FEWEST_ROWS,
                "too few rows": analysis.sample_size < FEWEST_ROWS,
                "filled gaps": analysis.dataset.filled("mean", "pca", "half_min") > MOST_FILLED,
                "not leading": any(withheld),
            }
            withheld.append(next((reason for reason, holds in reasons.items() if holds), ""))
        given = withheld.count("")
        return cls(
            analysis,
            len(replicates.angles),
            level,
            angles,
            np.quantile(replicates.span_angles, 0.95, axis=0),
            vouched,
            tuple(withheld),
            interval(replicates.eigenvalues, analysis.fit.eigenvalues[:given], level),
            np.minimum(interval(replicates.percent, analysis.fit.percent[:given], level), 100),
            np.clip(interval(replicates.loadings, analysis.fit.loadings[:, :given], level), -1, 1),
        )

    @property
    def count(self) -> int:
        return len(self.angles)

    @property
    def stable(self) -> Mask:
        return (self.angles < STABLE_WITHIN) & (np.arange(self.count) < self.vouched)

    def stable_span(self, axis: int) -> range:
        """The shortest run of axes around this one that is stable as a whole, or an empty one."""
        closed = np.flatnonzero(self.span_angles[: self.vouched] < STABLE_WITHIN)
        last = closed[closed >= axis]
        if not len(last) or last[0] + 1 == self.analysis.fit.geometry.dimensions:
            return range(0)
        return range(int(closed[closed < axis].max(initial=-1)) + 1, int(last[0]) + 1)

    def tables(self) -> Tables:
        names, variables = self.analysis.axis_names(self.count), self.analysis.variables
        low, high = self.loadings
        return {
            "axes": self._axes,
            "loading_midpoints": lambda: Table.of_matrix(variables, names, (high + low) / 2),
            "loading_margins": lambda: Table.of_matrix(variables, names, (high - low) / 2),
        }

    def _axes(self) -> Table:
        columns = {
            "eigenvalue": self.analysis.fit.eigenvalues[: self.count],
            "low": self.eigenvalues[0],
            "high": self.eigenvalues[1],
            "percent_low": self.percent[0],
            "percent_high": self.percent[1],
            "angle": self.angles,
            "span_angle": self.span_angles,
            "stable": self.stable,
            "withheld": np.array([reason or None for reason in self.withheld], object),
        }
        return Table.of_columns(self.analysis.axis_names(self.count), columns)
