"""The result of a multiple factor analysis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers, as_labels, positions
from reportgen._support.formatting import counted
from reportgen.columns import Categories
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.gram import gram
from reportgen.numerics import solvers
from reportgen.preprocessing.questions import Choice
from reportgen.results.mixed import Mixed
from reportgen.table import Table, Tables


def balancing_weights(matrix: BlockMatrix, choice: Choice) -> Floats:
    """For each encoded column, 1 over the first eigenvalue of its own group."""
    z, owners = choice.geometry(1).encode(matrix), as_labels(choice.groups)[choice.origins]
    weights = np.empty(z.width)
    for group in set(choice.groups):
        columns = np.flatnonzero(owners == group)
        weights[columns] = z.shape[0] / solvers.solve(z.columns(columns), 1).values[0]
    return weights


@dataclass(frozen=True, eq=False)
class Mfa(Mixed):
    abbreviation = "MFA"

    groups: tuple[str, ...]

    @cached_property
    def owners(self) -> Integers:
        """Each variable's place among the `groups`."""
        return positions(as_labels(self.groups), as_labels(self.choice.groups)[self.choice.origins])

    @property
    def variable_groups(self) -> Categories:
        return Categories(self.owners, self.groups)

    @property
    def _members(self) -> Floats:
        return np.eye(len(self.groups))[:, self.owners]

    @property
    def ties(self) -> Floats:
        """For each group and axis, from 0 to 1. It is 1 if the axis is the group's own first."""
        return np.asarray(self._members @ self.fit.weighted_coordinates**2)

    def partial(self, rows: Integers, axes: Integers) -> Floats:
        """Scores by row, group and axis. A row's own score is their mean over the groups."""
        kept = np.zeros(len(self.fit.scores), bool)
        kept[rows] = True
        each = len(self.groups) * self._members.T[:, :, None] * self.fit.loadings[:, None, axes]
        found = self.fit.z.rows(kept).times(each.reshape(len(each), -1))
        return np.reshape(found[np.cumsum(kept)[rows] - 1], (len(rows), -1, len(axes)))

    @cached_property
    def rv(self) -> Floats:
        """Through the products of the columns, or of the rows if there are fewer of those."""
        z, members = self.fit.z, self._members
        if z.width <= z.shape[0]:
            products = members @ np.square(gram(z)) @ members.T
        else:
            parts = (z.columns(np.flatnonzero(each)).dense() for each in members)
            flat = np.array([(part @ part.T).ravel() for part in parts])
            products = flat @ flat.T
        return np.asarray(products / np.sqrt(np.outer(np.diag(products), np.diag(products))))

    def identities(self) -> dict[str, float]:
        fit = self.fit
        means = self.partial(np.arange(len(fit.scores)), np.arange(fit.count)).mean(axis=1)
        parts = (fit.z.columns(np.flatnonzero(each)) for each in self._members)
        firsts = np.array([solvers.solve(part, 1).values[0] for part in parts]) / len(means)
        return super().identities() | {
            "partial": float(abs(means - fit.scores).max() / abs(fit.scores).max()),
            "balance": float(abs(firsts - 1).max()),
        }

    def tables(self) -> Tables:
        return super().tables() | {
            "groups": lambda: Table.of_matrix(self.groups, self.components, self.ties),
            "partial": self._partial,
            "rv": lambda: Table.of_matrix(self.groups, self.groups, self.rv),
        }

    def _partial(self) -> Table:
        def cells(places: Integers, axes: Integers) -> Floats:
            rows, groups = np.divmod(places, len(self.groups))
            distinct, at = np.unique(rows, return_inverse=True)
            return self.partial(distinct, axes)[at, groups]

        labels = self.dataset.individuals[:, None] + ":" + as_labels(self.groups)
        return Table.of_cells(labels.ravel(), self.components, cells)

    def size_in_words(self) -> str:
        return f"{super().size_in_words()} in {counted(len(self.groups), 'group')}"
