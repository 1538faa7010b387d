"""How far a PCA moves when its rows are resampled."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Mask, positions
from reportgen.numerics.block import Block, DenseBlock
from reportgen.numerics.bootstrap import Replicates, interval
from reportgen.numerics.pca import Fit
from reportgen.numerics.shuffling import affordable_shuffles, effective_rows
from reportgen.results.pca import Pca, component_names
from reportgen.results.retention import MOST_FILLED, axes_above, noise_of
from reportgen.table import Table

# Turned further, an axis is more like some other direction than like itself.
STABLE_WITHIN = 45.0
FEWEST_ROWS = 15


def without_predictions(pca: Pca) -> Fit:
    """The same axes, over data in which every predicted value is put back to its variable's mean.

    Predictions lie along the first axes, so they would hold those in place in every resample.
    """
    data, z = pca.dataset, pca.fit.data.z
    for measured in (each.measured for each in data.history if each.measured):
        rows = positions(measured.individuals, data.individuals)
        columns = positions(measured.variables, pca.variables)
        z = z.apply(_blanked, measured.matrix.stack(_gaps)[np.ix_(rows, columns)])
    return replace(pca.fit, data=replace(pca.fit.data, z=z))


def _gaps(block: Block) -> Mask:
    return np.asarray(np.isnan(block.dense()))


def _blanked(block: Block, gaps: Mask) -> Block:
    return DenseBlock(np.where(gaps, 0, block.dense()))


def has_few_runs(pca: Pca) -> bool:
    rows = pca.dependence
    return rows is not None and not rows.by_subject and rows.unit_count < FEWEST_ROWS


def _vouched_for(pca: Pca, count: int) -> int:
    """How many of the leading axes resampling can speak for.

    Unrelated series keep their slow swings in every resample of a few long runs, and so their
    axes. An axis must then stand out from noise as well.
    """
    if not has_few_runs(pca):
        return count
    return axes_above(pca, noise_of(pca, count, affordable_shuffles(*pca.fit.data.z.shape)))


@dataclass(frozen=True, eq=False)
class Stability:
    """`angles` and `span_angles` are those that 95% of resamples stay within.

    Only the first `vouched` axes can be stable.
    `withheld` says for each axis why it has no intervals, or is empty. Intervals have their lower
    and upper ends as a first dimension, and are NaN where withheld.
    """

    pca: Pca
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
    def of(cls, pca: Pca, replicates: Replicates, level: float) -> "Stability":
        angles = np.quantile(replicates.angles, 0.95, axis=0)
        withheld: list[str] = []
        vouched = _vouched_for(pca, len(angles))
        for axis, angle in enumerate(angles):
            reasons = {
                "unstable": angle >= STABLE_WITHIN,
                "like noise": axis >= vouched,
                "too few units": pca.dependence and pca.dependence.unit_count < FEWEST_ROWS,
                "too few rows": effective_rows(pca.fit.data) < FEWEST_ROWS,
                "filled gaps": pca.dataset.filled("mean", "pca") > MOST_FILLED,
                "not leading": any(withheld),
            }
            withheld.append(next((reason for reason, holds in reasons.items() if holds), ""))
        given = withheld.count("")
        return cls(
            pca,
            len(replicates.angles),
            level,
            angles,
            np.quantile(replicates.span_angles, 0.95, axis=0),
            vouched,
            tuple(withheld),
            interval(replicates.eigenvalues, pca.fit.eigenvalues[:given], level),
            np.minimum(interval(replicates.percent, pca.fit.percent[:given], level), 100),
            np.clip(interval(replicates.loadings, pca.fit.loadings[:, :given], level), -1, 1),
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
        if not len(last) or last[0] + 1 == self.pca.fit.data.z.width:
            return range(0)
        return range(int(closed[closed < axis].max(initial=-1)) + 1, int(last[0]) + 1)

    def tables(self) -> dict[str, Callable[[], Table]]:
        names, variables = component_names(self.count), self.pca.variables
        low, high = self.loadings
        return {
            "axes": self._axes,
            "loading_midpoints": lambda: Table.of_matrix(variables, names, (high + low) / 2),
            "loading_margins": lambda: Table.of_matrix(variables, names, (high - low) / 2),
        }

    def _axes(self) -> Table:
        columns = {
            "eigenvalue": self.pca.fit.eigenvalues[: self.count],
            "low": self.eigenvalues[0],
            "high": self.eigenvalues[1],
            "percent_low": self.percent[0],
            "percent_high": self.percent[1],
            "angle": self.angles,
            "span_angle": self.span_angles,
            "stable": self.stable,
            "withheld": np.array([reason or None for reason in self.withheld], object),
        }
        return Table.of_columns(component_names(self.count), columns)
