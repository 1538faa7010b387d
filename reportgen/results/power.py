"""What the power method did on the covariance matrix of a PCA."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Labels, Values
from reportgen.numerics import power
from reportgen.results.analysis import OfAnalysis
from reportgen.table import Table, Tables


@dataclass(frozen=True, eq=False)
class PowerRun(OfAnalysis):
    """Angles are in degrees."""

    traces: list[power.Trace]
    tolerance: float
    seed: int

    @property
    def components(self) -> Labels:
        return self.analysis.components[: len(self.traces)]

    @property
    def iterations(self) -> int:
        return len(self.traces[0].angles) - 1

    @property
    def rates(self) -> Floats:
        """The factor by which theory says that each iteration shrinks the error."""
        spectrum, count = self.analysis.fit.spectrum, len(self.traces)
        return spectrum[1 : count + 1] / spectrum[:count]

    def decay(self, axis: int) -> Floats:
        return np.asarray(self.rates[axis] ** np.arange(self.iterations + 1))

    def predicted_angles(self, axis: int) -> Floats:
        """The predicted decay, of the angle's tangent, through the last point that it governs.

        Theory gives the slope that the error settles on, until it meets what it inherited.
        """
        trace, decay = self.traces[axis], self.decay(axis)
        governed = (trace.angles > max(3 * trace.inherited, 1e-12)) & (decay > 1e-100)
        last = max(np.flatnonzero(governed), default=0)
        return np.asarray(np.degrees(np.arctan(np.tan(trace.angles[last]) * decay / decay[last])))

    def converged(self, axis: int) -> bool:
        return bool(self.traces[axis].residuals[-1] <= self.tolerance)

    @cached_property
    def rivals(self) -> dict[str, Floats]:
        """The angles that two better methods reach with the same number of products."""
        fit = self.analysis.fit
        work = (fit.covariance_times, fit.loadings[:, : len(self.traces)], self.iterations)
        return {
            "subspace": np.degrees(power.subspace_iteration(*work, self.seed)),
            "lanczos": np.degrees(power.lanczos(*work, self.seed)),
        }

    def tables(self) -> Tables:
        return {
            "summary": self._summary,
            "iterations": self._iterations,
            "comparison": self._comparison,
        }

    def _summary(self) -> Table:
        traces, axes = self.traces, range(len(self.traces))
        columns: dict[str, Values] = {
            "eigenvalue": [trace.quotients[-1] for trace in traces],
            "exact": self.analysis.fit.eigenvalues[: len(traces)],
            "rate": self.rates,
            "angle": np.degrees([trace.angles[-1] for trace in traces]),
            "inherited": np.degrees([trace.inherited for trace in traces]),
            "residual": [trace.residuals[-1] for trace in traces],
            "converged": [self.converged(axis) for axis in axes],
        }
        return Table.of_columns(self.components, columns)

    def _iterations(self) -> Table:
        traces, steps = self.traces, np.arange(1, self.iterations + 1)
        columns = {
            "component": np.repeat(self.components, len(steps)),
            "iteration": np.tile(steps, len(traces)),
            "eigenvalue": np.concatenate([trace.quotients[1:] for trace in traces]),
            "residual": np.concatenate([trace.residuals[1:] for trace in traces]),
            "angle": np.degrees(np.concatenate([trace.angles[1:] for trace in traces])),
            "decay": np.concatenate([self.decay(axis)[1:] for axis in range(len(traces))]),
        }
        labels = [f"{name}:{step}" for name in self.components for step in steps]
        return Table.of_columns(labels, columns)

    def _comparison(self) -> Table:
        columns: dict[str, Values] = {
            "power": np.degrees([trace.angles[-1] for trace in self.traces])
        }
        columns |= {name: angles[-1] for name, angles in self.rivals.items()}
        return Table.of_columns(self.components, columns)
