"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.object_]
Column: TypeAlias = NDArray[Any]


def cells(matrix: Floats, rows: Integers, columns: Integers) -> Floats:
    """Whole columns are copied several times quicker than cells are picked."""
    whole = np.array_equal(rows, np.arange(len(matrix)))
    return matrix.T[columns].T if whole else matrix[np.ix_(rows, columns)]


def as_labels(names: Any) -> Labels:
    """An array of Python strings, which keeps each label's length and spelling."""
    return np.asarray(names, dtype=object)
