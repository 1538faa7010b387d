"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.object_]
Column: TypeAlias = NDArray[Any]


def as_labels(names: Any) -> Labels:
    """An array of Python strings, which keeps each label's length and spelling."""
    return np.asarray(names, dtype=object)
