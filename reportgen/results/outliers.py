"""Rows set against the limits of T² and Q, and the variables behind those that pass one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np

from reportgen._support.arrays import Column, Floats, Integers, Labels, Mask, Values, as_labels
from reportgen._support.messages import listed, say, series
from reportgen.dataset import Dataset
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import ratio
from reportgen.numerics import outliers
from reportgen.numerics.describe import ranked
from reportgen.numerics.outliers import Subspace
from reportgen.results.analysis import Analysis, OfAnalysis
from reportgen.results.constants import Constants, Departures
from reportgen.results.model import Limits
from reportgen.results.projection import Projection
from reportgen.table import Record, Table, Tables

Statistic = Literal["t2", "q"]

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Distances:
    """The `fitted` rows or the `new` ones. Only new ones have `departures`."""

    dataset: Dataset
    z: BlockMatrix
    t2: Floats
    q: Floats
    t2_limit: float
    q_limit: float
    departures: Departures | None = None

    @classmethod
    def of(cls, new: Projection) -> Self:
        """The distances of rows that were projected by a model with limits."""
        limits = new.model.limits
        assert limits is not None
        t2 = limits.subspace.t2(new.scores)
        q = limits.subspace.q(new.z, new.scores, new.row_squares)
        departures = limits.constants.departures(new.given, new.dataset)
        return cls(new.dataset, new.z, t2, q, limits.t2, limits.q, departures)

    @property
    def name(self) -> str:
        return say("outlier-set", new=bool(self.departures))

    @cached_property
    def moved(self) -> Mask:
        """The rows that change a variable which was constant in the fit."""
        return self.departures.rows() if self.departures else np.zeros(len(self.q), bool)

    @cached_property
    def flagged(self) -> Mask:
        return (self.t2 > self.t2_limit) | (self.q > self.q_limit) | self.moved

    @cached_property
    def t2_ratio(self) -> Floats:
        return self.t2 / self.t2_limit

    @cached_property
    def q_ratio(self) -> Floats:
        """Where the fitted rows have no residual, any at all is infinitely far beyond theirs."""
        return self.q / self.q_limit if self.q_limit else np.where(self.q > 0, np.inf, 0)

    @cached_property
    def severity(self) -> Floats:
        return np.where(self.moved, np.inf, np.maximum(self.t2_ratio, self.q_ratio))

    @property
    def beyond(self) -> Labels:
        codes = (self.t2 > self.t2_limit) + 2 * (self.q > self.q_limit)
        limits = ("neither", "t2", "q", "both", "constant")
        names = [say("outlier-beyond", limit=limit) for limit in limits]
        return as_labels(names)[np.where(self.moved, 4, codes)]

    def table(self) -> Table:
        names = ("t2", "q", "t2_ratio", "q_ratio", "flagged", "beyond")
        columns = {name: getattr(self, name) for name in names}
        return self.dataset.as_own(Table.of_columns(self.dataset.individuals, columns))


def limits_for_new_rows(analysis: Analysis, subspace: Subspace, q: Floats, level: float) -> Limits:
    fit, count = analysis.fit, subspace.count
    units = analysis.dependence.units if analysis.dependence else None
    return Limits(
        subspace,
        outliers.t2_limit(int(np.count_nonzero(fit.masses)), count, level, new=True),
        0.0 if subspace.exact else outliers.new_q_limit(fit, count, q, level, units),
        Constants.of(analysis.dataset, fit.weights, analysis.variables),
    )


@dataclass(frozen=True, eq=False)
class Outliers(OfAnalysis):
    """`sets` holds the fitted rows, then any new ones. Positions count through both.

    `gross` is the number of fitted rows that lie too far out to count towards the limit of Q.
    """

    subspace: Subspace
    level: float
    sets: tuple[Distances, ...]
    gross: int

    @classmethod
    def of(cls, analysis: Analysis, count: int, level: float, new: Projection | None) -> Self:
        fit, subspace = analysis.fit, Subspace.of(analysis.fit, count)
        counted = fit.masses > 0
        rows = int(counted.sum())
        q = np.zeros(len(counted))
        if not (subspace.exact and counted.all()):
            q = subspace.q(fit.z, fit.scores, fit.row_squares)
        usual = outliers.without_gross(q[counted])
        limits = outliers.t2_limit(rows, count, level, new=False), outliers.box_limit(usual, level)
        sets = [Distances(analysis.dataset, fit.z, subspace.t2(fit.scores), q, *limits)]
        if new is not None:
            model = replace(new.model, limits=limits_for_new_rows(analysis, subspace, q, level))
            sets.append(Distances.of(replace(new, model=model)))
        return cls(analysis, subspace, level, tuple(sets), rows - len(usual))

    @property
    def departures(self) -> Departures | None:
        return self.sets[-1].departures

    def record(self) -> Record:
        """The other tables follow from these, and cost passes over the data."""
        return Record(["individuals", "projected", "limits"])

    def rows_behind(self, table: str) -> Dataset:
        return self.sets[-1 if table == "projected" else 0].dataset

    @property
    def chance(self) -> float:
        """The share of ordinary rows that lie beyond one limit or the other."""
        return 1 - self.level ** (1 if self.subspace.exact else 2)

    @cached_property
    def misfit(self) -> str:
        """What to say where far more of the fitted rows are flagged than the level allows."""
        flagged, rows = int(self.sets[0].flagged.sum()), len(self.sets[0].q)
        if not outliers.far_too_many(flagged, rows, self.chance):
            return ""
        percent, chance = 100 * flagged / rows, 100 * self.chance
        return say("outliers-misfit", count=flagged, total=rows, percent=percent, chance=chance)

    @cached_property
    def moved_in_words(self) -> str:
        """What to say where new rows change a variable that was constant in the fit."""
        if not len(rows := np.flatnonzero(self.joined("moved"))):
            return ""
        changes = self._in_words(rows[:1])[0]
        return say(
            "outliers-constant-moved", count=len(rows), name=self.labels[rows[0]], changes=changes
        )

    @property
    def tally(self) -> str:
        """Such as `3 of 40 fitted rows and 1 of 5 new rows`."""
        sets = zip(self.sets, ("fitted", "new"), strict=False)
        return listed(
            say("outliers-tally", count=each.flagged.sum(), total=len(each.q), set=name)
            for each, name in sets
        )

    def joined(self, attribute: str) -> Column:
        return np.concatenate([getattr(each, attribute) for each in self.sets])

    @cached_property
    def labels(self) -> Labels:
        """Two files may both number their rows from 1."""
        fitted, *new = (each.dataset.individuals for each in self.sets)
        if new and not set(new[0]).isdisjoint(fitted):
            new = [as_labels([f"{label} (new)" for label in new[0]])]
        return np.concatenate([fitted, *new])

    @cached_property
    def flagged(self) -> Integers:
        """The positions of the rows beyond a limit, furthest first."""
        found = np.flatnonzero(self.joined("flagged"))
        return found[ranked(self.joined("severity")[found])]

    @cached_property
    def by_q(self) -> Mask:
        """For each row, whether Q stands higher against its limit than T² does."""
        return np.asarray(self.joined("q_ratio") > self.joined("t2_ratio"))

    def shares(self, rows: Integers, statistic: Statistic) -> tuple[Floats, Floats]:
        """Each variable's percent of a statistic, and its departure: from the fit, or the mean."""
        z = self._standardized(rows)
        departures = self.subspace.residuals(z) if statistic == "q" else z
        terms = departures**2 if statistic == "q" else self.subspace.t2_terms(z)
        return 100 * ratio(terms, self.joined(statistic)[rows, None], 0), departures

    def causes(self, rows: Integers) -> tuple[Floats, Floats]:
        """The `shares` of whichever statistic stands higher, for each row."""
        shares, departures = np.where(
            self.by_q[rows, None], self.shares(rows, "q"), self.shares(rows, "t2")
        )
        return shares, departures

    def _standardized(self, rows: Integers) -> Floats:
        z = np.empty((len(rows), len(self.analysis.active)))
        start = 0
        for each in self.sets:
            if (own := (start <= rows) & (rows < start + len(each.q))).any():
                z[own] = each.z.cells(rows[own] - start, np.arange(z.shape[1]))
            start += len(each.q)
        return z

    def _in_batches(self, rows: Integers) -> list[Integers]:
        return np.array_split(rows, 1 + len(rows) * len(self.analysis.active) // _CELLS_AT_ONCE)

    def tables(self) -> Tables:
        fitted, last = self.sets[0], self.sets[-1]
        return {
            "individuals": fitted.table,
            "projected": lambda: last.table().take(slice(0 if last is fitted else None)),
            "limits": self._limits,
            "flagged": self._flagged,
            "t2_contributions": partial(self._contributions, "t2"),
            "q_contributions": partial(self._contributions, "q"),
        }

    def _limits(self) -> Table:
        columns: dict[str, Values] = {
            "t2": [each.t2_limit for each in self.sets],
            "q": [each.q_limit for each in self.sets],
            "rows": [len(each.q) for each in self.sets],
            "flagged": [int(each.flagged.sum()) for each in self.sets],
            "components": [self.subspace.count] * len(self.sets),
        }
        return Table.of_columns([each.name for each in self.sets], columns)

    def _flagged(self) -> Table:
        sets = np.repeat(as_labels([s.name for s in self.sets]), [len(s.q) for s in self.sets])
        makers: dict[str, Callable[[Integers], Column]] = {
            "set": sets.take,
            "t2": self.joined("t2").take,
            "q": self.joined("q").take,
            "beyond": self.joined("beyond").take,
            "ratio": self.joined("severity").take,
            "variables": self._in_words,
        }
        names = as_labels(list(makers))
        return Table(
            self.labels[self.flagged],
            names,
            lambda rows, columns: [makers[name](self.flagged[rows]) for name in names[columns]],
            self.analysis.dataset.index_name,
        )

    def _in_words(self, rows: Integers) -> Labels:
        names = self.analysis.variables

        def causes(shares: Floats, departures: Floats) -> str:
            top, high = outliers.leading(shares), departures > 0
            return series(
                say("outlier-cause", name=names[at], high=high[at], percent=shares[at])
                for at in top
            )

        batches = self._in_batches(rows)
        words = as_labels([text for batch in batches for text in map(causes, *self.causes(batch))])
        if self.departures and (moved := self.joined("moved")[rows]).any():
            words[moved] = self.departures.in_words(rows[moved] - len(self.sets[0].q))
        return words

    def _contributions(self, statistic: Statistic) -> Table:
        def cells(rows: Integers, columns: Integers) -> Floats:
            batches = self._in_batches(self.flagged[rows])
            return np.vstack([self.shares(batch, statistic)[0][:, columns] for batch in batches])

        labels = self.labels[self.flagged]
        return Table.of_cells(
            labels, self.analysis.variables, cells, self.analysis.dataset.index_name
        )
