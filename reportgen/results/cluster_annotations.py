"""What marks each cluster among the columns that took no part in the analysis."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.columns import Categories, Quantities
from reportgen.dataset import Annotations
from reportgen.matrix.moments import ratio
from reportgen.numerics.associations import separation, shares, totals, v_tests

MARKS_FROM = 1.96
# A smaller group cannot be told from chance by a v-test, which is a normal approximation.
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Mark:
    """An annotation's mean, or a `level`'s percentage, in one cluster and `overall`."""

    cluster: int
    name: str
    level: str | None
    v_test: float
    own: float
    overall: float


def marks(annotations: Annotations, labels: Integers, count: int, weights: Floats) -> list[Mark]:
    """Those that stand out, by cluster and then from the clearest down. Gaps are passed over."""
    found: list[Mark] = []
    for name, column in annotations.items():
        if isinstance(column, Quantities):
            found += _of_numbers(name, column, labels, count, weights)
        elif column.sizes.max(initial=0) >= _FEWEST_ROWS:
            found += _of_levels(name, column, labels, count, weights)
    return sorted(found, key=lambda mark: (mark.cluster, -round(abs(mark.v_test), 9), -mark.v_test))


def _of_numbers(
    name: str, column: Quantities, labels: Integers, count: int, weights: Floats
) -> Iterator[Mark]:
    if (rows := ~column.gaps).sum() >= _FEWEST_ROWS:
        values = column.values[rows]
        link = separation(labels[rows], count, values[:, None], weights[rows])
        overall = float(shares(rows, weights)[rows] @ values)
        for at in np.flatnonzero(abs(link.v_tests[:, 0]) >= MARKS_FROM).tolist():
            yield Mark(at, name, None, link.v_tests[at, 0], link.centres[at, 0], overall)


def _of_levels(
    name: str, column: Categories, labels: Integers, count: int, weights: Floats
) -> Iterator[Mark]:
    weights, width = shares(~column.gaps, weights), len(column.levels)
    cells = totals(labels * np.int64(width) + np.maximum(column.codes, 0), weights, count * width)
    cells = cells.reshape(count, width)
    mass, overall = cells.sum(axis=1), cells.sum(axis=0)
    own = ratio(cells, mass[:, None])
    v = v_tests(own - overall, overall * (1 - overall), mass, totals(labels, weights**2, count))
    for at, level in np.argwhere((abs(v) >= MARKS_FROM) & (column.sizes >= _FEWEST_ROWS)).tolist():
        percents = 100 * own[at, level], 100 * overall[level]
        yield Mark(at, name, column.levels[level], v[at, level], *percents)
