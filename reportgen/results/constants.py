"""New rows that move a variable which never moved in the fit, and which T² and Q cannot see.

Values are compared as they were read, since scaling by a spread of zero leaves nothing to compare.
"""

from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import Self

import numpy as np

from reportgen._support.arrays import Floats, Integers, Labels, Mask, positions
from reportgen._support.messages import listed, say
from reportgen.dataset import Dataset
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments, ratio

# Enough for a value that has been stored in single precision.
_ROUNDING = 1e-6
_CHANCE_COUNT = 5
_LEAST_RARE_VARIABLES = 20


@dataclass(frozen=True, eq=False)
class Departures:
    """`values` has a row for each new row, and a column for each of the `variables` that may have
    left its `usual` value. `allowances` is how far each row may raise one that was always zero.

    `unchecked` are the constant variables that the new rows lack.
    """

    variables: Labels
    usual: Floats
    values: BlockMatrix
    allowances: Floats
    unchecked: Labels

    def rows(self) -> Mask:
        """The new rows that move any."""
        if not len(self.variables):
            return np.zeros(len(self.allowances), bool)
        return self.values.stack(partial(_any_moved, usual=self.usual), self.allowances)

    def in_words(self, rows: Integers) -> list[str]:
        """Such as `leak is 500 (always 0 in the fit)`, for rows that move some."""
        values = self.values.cells(rows, np.arange(len(self.variables)))
        moved = _moved(values, self.usual, self.allowances[rows])
        return [
            listed(map(partial(self._change, row), np.flatnonzero(changed)), 3)
            for row, changed in zip(values, moved, strict=True)
        ]

    def _change(self, row: Floats, at: int) -> str:
        name, usual = self.variables[at], self.usual[at]
        return say("outlier-constant-change", name=name, value=row[at], usual=usual)


@dataclass(frozen=True, eq=False)
class Constants:
    """The variables that never moved in a fit, as plain data.

    `variables` are all that were read, `means` their means, and `constant` marks the still ones.
    `by_chance` is how high chance may take one that was always zero.
    """

    variables: Labels
    means: Floats
    constant: Mask
    by_chance: float

    @classmethod
    def of(cls, data: Dataset, weights: Floats | None, active: Labels) -> Self:
        fitted = _as_read(data) if weights is None else _as_read(data).rows(weights > 0)
        constant = fitted.moments.constant & (positions(active, fitted.variables) < 0)
        return cls(fitted.variables, fitted.moments.mean, constant, _by_chance(fitted.moments))

    def departures(self, given: Dataset, kept: Dataset) -> Departures:
        """How the `kept` rows depart from the constants, by their values as `given`."""
        new = _as_read(given).rows(kept.find_rows(given) >= 0)
        places = positions(new.variables, self.variables)
        watched = np.flatnonzero(self.constant & (places >= 0))
        allowances = np.full(len(new.individuals), self.by_chance)
        if len(watched):
            # Of thousands of unseen genes, only those whose range shows a departure are made dense.
            seen = new.matrix.columns(places[watched]).moments()
            ends = np.array([seen.minimum, seen.maximum])
            watched = watched[_moved(ends, self.means[watched], allowances[:1]).any(axis=0)]
        if len(watched) and allowances.any():
            shared = np.flatnonzero(~self.constant & (places >= 0))
            totals = new.matrix.columns(places[shared]).stack(methodcaller("row_sums"))
            allowances *= np.fmax(ratio(totals, self.means[shared].sum()), 1)
        values, unchecked = new.matrix.columns(places[watched]), self.constant & (places < 0)
        variables, means = self.variables[watched], self.means[watched]
        return Departures(variables, means, values, allowances, self.variables[unchecked])


def _as_read(data: Dataset) -> Dataset:
    return (data.pool or data).as_read()


def _by_chance(moments: Moments) -> float:
    """How high chance may take a variable that was always zero, as it does a rare gene."""
    if not np.nanmin(moments.minimum) >= 0:
        return 0.0
    counts = not (np.nan_to_num([moments.total.round(6), moments.maximum]) % 1).any()
    # A variable that only one fitted row has shows what that row would have brought as a new one.
    rare = moments.maximum[(moments.maximum > 0) & np.isclose(moments.total, moments.maximum)]
    usual = 2 * rare.max() if len(rare) >= _LEAST_RARE_VARIABLES else 0
    return float(max(usual, _CHANCE_COUNT if counts else 0))


def _moved(values: Floats, usual: Floats, allowances: Floats) -> Mask:
    by_chance = (usual == 0) & (values > 0) & (values <= allowances[:, None])
    return np.asarray((np.abs(values - usual) > _ROUNDING * np.abs(usual)) & ~by_chance)


def _any_moved(block: RowBlock, allowances: Floats, usual: Floats) -> Mask:
    pieces = [_moved(piece, usual, allowances[span]).any(axis=1) for span, piece in block.pieces()]
    return np.concatenate(pieces)
