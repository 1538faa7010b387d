"""The result of a correspondence analysis."""

from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen._support.formatting import counted, significant
from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import ratio
from reportgen.numerics import counts, identities
from reportgen.numerics.bootstrap import Replicates
from reportgen.numerics.shuffling import Noise
from reportgen.results.analysis import Analysis
from reportgen.table import Table, Tables

_MOST_CELLS_RECOUNTED = 50_000


def _fractions(values: Floats) -> Floats:
    return np.abs(values - np.round(values))


@dataclass(frozen=True, eq=False)
class Ca(Analysis):
    """`totals` are the rows', and `placed` names the supplementary columns."""

    abbreviation, has_inertia, is_of_counts = "CA", True, True

    totals: Floats
    placed: tuple[str, ...]

    @property
    def counts(self) -> BlockMatrix:
        return self.dataset.matrix.columns(self.active)

    @property
    def total(self) -> float:
        return float(self.totals.sum())

    @cached_property
    def are_counts(self) -> bool:
        """Other amounts have no natural unit, on which every test would depend."""
        fractions = self.counts.apply(methodcaller("elementwise", _fractions))
        return bool(fractions.stack(methodcaller("row_sums")).max() < 1e-6)

    @property
    def dependence(self) -> None:
        """What was observed are the things counted, not the rows."""
        return

    @property
    def used(self) -> tuple[str, ...]:
        return self.placed

    @property
    def is_point(self) -> Mask:
        return np.ones(len(self.active), bool)

    @property
    def sample_size(self) -> float:
        return self.total if self.are_counts else self.fit.effective_rows

    def gap_error(self, axis: int, other: int) -> float:
        if not self.are_counts:
            return super().gap_error(axis, other)
        return float(2 * np.sqrt(self.fit.spectrum[[axis, other]].sum() / self.total))

    def shuffled_noise(self, count: int, shuffles: int, seed: int) -> Noise:
        if not self.are_counts:
            mean = self.fit.total_variance / max(self.fit.most_axes, 1.5)
            return Noise(np.full(count, mean), mean)
        margins = self.totals, self.total * self.fit.geometry.center
        return counts.independence(self.fit, margins, count, shuffles, seed)

    def noise_method(self, shuffles: int, seed: int) -> str:
        basis = "draws" if counts.can_draw(self.total, shuffles) else "law"
        return say(
            "ca-noise-method",
            basis=basis if self.are_counts else "none",
            draws=shuffles,
            seed=str(seed),
        )

    @property
    def _is_recounted(self) -> bool:
        return self.are_counts and len(self.totals) * len(self.active) <= _MOST_CELLS_RECOUNTED

    def resample(self, count: int, resamples: int, seed: int) -> Replicates | None:
        if not self._is_recounted:
            return None
        return counts.recount(self.fit, self.counts.dense().round(), count, resamples, seed)

    @property
    def units_in_words(self) -> str:
        return say("the-counts", total=self.total) if self._is_recounted else say("the-rows")

    def decoded(self, z: Floats, rows: Integers, columns: Integers) -> Floats:
        return super().decoded(z, rows, columns) * self.totals[rows, None]

    def identities(self) -> dict[str, float]:
        return identities.transitions(self.fit, self.counts, self.totals)

    def require_supplementary_counts(self) -> None:
        for name in self.placed:
            values = self.dataset.numbers(name)
            if not ((values >= 0).all() and values.any()):
                raise ReportError(
                    f"'{name}' needs a count of zero or more in every row, and one above zero. "
                    "Correct it, or remove it here."
                )

    @property
    def supplementary_positions(self) -> Floats:
        columns = np.array([self.dataset.numbers(name) for name in self.placed])
        columns = columns.reshape(-1, len(self.totals))
        profiles = columns / columns.sum(axis=1, keepdims=True)
        return ratio(profiles @ self.fit.scores, np.sqrt(self.fit.eigenvalues), 0)

    def expected(self, rows: Integers, columns: Integers) -> Floats:
        return np.outer(self.totals[rows], self.fit.geometry.center[columns])

    def _residuals(self, rows: Integers, columns: Integers) -> Floats:
        return np.asarray(self.fit.z.cells(rows, columns) * np.sqrt(self.totals[rows, None]))

    def tables(self) -> Tables:
        return super().tables() | {
            "supplementary": lambda: Table.of_matrix(
                self.placed, self.components, self.supplementary_positions
            ),
            "independence": self._independence,
            "expected": lambda: self.dataset.table_of(self.variables, self.expected),
            "residuals": lambda: self.dataset.table_of(self.variables, self._residuals),
        }

    def _independence(self) -> Table:
        from scipy.special import chdtrc

        (rows, columns), inertia = self.fit.shape, self.fit.total_variance
        freedom, chi_squared = (rows - 1) * (columns - 1), self.total * inertia
        found = {
            "total": self.total,
            "inertia": inertia,
            "chi2": chi_squared,
            "df": freedom,
            "p_value": chdtrc(freedom, chi_squared) if self.are_counts else np.nan,
            "cramers_v": np.sqrt(inertia / self.fit.most_axes),
        }
        return Table.of_columns(["table"], {name: [value] for name, value in found.items()})

    def size_in_words(self) -> str:
        rows, columns = self.fit.shape
        inertia = significant(self.fit.total_variance)
        return (
            f"{counted(rows, 'row')} and {counted(columns, 'column')}, with an inertia of {inertia}"
        )
