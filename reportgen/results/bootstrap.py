"""How far a PCA moves when its rows are resampled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.numerics.bootstrap import Replicates, interval
from reportgen.numerics.shuffling import effective_rows
from reportgen.results.pca import Pca, component_names
from reportgen.table import Table

# Turned further, an axis is more like some other direction than like itself.
STABLE_WITHIN = 45.0
FEWEST_ROWS = 15
# Filled values are resampled as if measured. With 10% of them, 95% intervals cover about 80%.
_MOST_FILLED = 0.05


@dataclass(frozen=True, eq=False)
class Stability:
    """`angles` and `span_angles` are those that 95% of resamples stay within.

    `withheld` says for each axis why it has no intervals, or is empty. Intervals have their lower
    and upper ends as a first dimension, and are NaN where withheld.
    """

    pca: Pca
    resamples: int
    level: float
    angles: Floats
    span_angles: Floats
    withheld: tuple[str, ...]
    eigenvalues: Floats
    percent: Floats
    loadings: Floats

    @classmethod
    def of(cls, pca: Pca, replicates: Replicates, level: float) -> "Stability":
        angles = np.quantile(replicates.angles, 0.95, axis=0)
        withheld: list[str] = []
        for angle in angles:
            reasons = {
                "unstable": angle >= STABLE_WITHIN,
                "too few rows": effective_rows(pca.fit.data) < FEWEST_ROWS,
                "filled gaps": pca.dataset.filled("mean", "pca") > _MOST_FILLED,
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
        return self.angles < STABLE_WITHIN

    def stable_span(self, axis: int) -> range:
        """The shortest run of axes around this one that is stable as a whole, or an empty one."""
        closed = np.flatnonzero(self.span_angles < STABLE_WITHIN)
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
