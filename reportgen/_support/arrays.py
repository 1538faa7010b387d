"""Names for the kinds of array that the package passes around."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.object_]
Column: TypeAlias = NDArray[Any]
Values: TypeAlias = Sequence[object] | Column
Selection: TypeAlias = slice | Sequence[int] | Integers | Mask
"""Some rows or columns: a slice, their positions, or a mask."""


def is_everything(positions: Integers, count: int) -> bool:
    """Whether these are all `count` positions, in order."""
    return len(positions) == count and not np.count_nonzero(positions != np.arange(count))


def cells(matrix: Floats, rows: Integers, columns: Integers) -> Floats:
    """A copy of these cells. Whole columns are copied several times quicker than picked."""
    whole = is_everything(rows, len(matrix))
    return matrix.T[columns].T if whole else matrix[np.ix_(rows, columns)]


def as_labels(names: Values) -> Labels:
    """An array of Python strings, which keeps each label's length and spelling."""
    return np.asarray(names, dtype=object)


def positions(names: Labels, wanted: Labels) -> Integers:
    """Where each of `wanted` is among `names`, or −1 if it is absent."""
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(name, -1) for name in wanted], int)


def counting(start: int, stop: int) -> Labels:
    """Whole numbers as labels. Joining ready-made digits is twice as quick as writing each."""
    first = as_labels([str(number) for number in range(min(stop, 1000))])
    thousands = as_labels([str(number) for number in range(1, -(-stop // 1000))])
    ends = as_labels([f"{number:03}" for number in range(1000 if len(thousands) else 0)])
    return np.append(first, np.add.outer(thousands, ends))[start:stop]


def gap_marks(values: Floats) -> Floats:
    """1 for each gap and 0 for each value, so that sums count the gaps."""
    return np.isnan(values).astype(float)
