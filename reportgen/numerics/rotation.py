"""Varimax: turns axes within their span until each variable leans on few of them."""

from itertools import combinations

import numpy as np

from reportgen.arrays import Floats
from reportgen.numerics.moments import ratio
from reportgen.numerics.pca import signs

_MOST_SWEEPS = 2000
_TOLERANCE = 1e-11


def varimax(coordinates: Floats, *, normalize: bool = True) -> tuple[Floats, bool]:
    """The orthogonal matrix that rotates `coordinates`, and whether it came to rest.

    Its columns are ordered by the variance that they give, with the largest coordinate positive.
    """
    lengths = np.linalg.norm(coordinates, axis=1, keepdims=True)
    # Kaiser's normalisation must not blow up the rounding errors of a variable outside the span.
    divisors = np.where(lengths > 1e-10 * lengths.max(), lengths, 0) if normalize else lengths.max()
    rotation, converged = _turned(ratio(coordinates, divisors, 0))
    variances = ((coordinates @ rotation) ** 2).sum(axis=0)
    rotation = rotation[:, np.argsort(-variances, kind="stable")]
    return rotation * signs(coordinates @ rotation, "largest"), converged


def _turned(values: Floats) -> tuple[Floats, bool]:
    """Kaiser's sweeps, which give each pair of axes in turn its best angle.

    The usual iteration by SVD stands still where it starts on a minimum, as with two variables.
    """
    count, width = values.shape
    axes = np.vstack([values, np.eye(width)]).T.copy()
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for first, second in combinations(range(width), 2):
            plane = axes[first] + 1j * axes[second]
            squares = plane[:count] ** 2
            pull = squares @ squares - squares.sum() ** 2 / count
            if abs(pull) > 1e-12 * np.vdot(squares, squares).real:
                angle = float(np.angle(pull)) / 4
                plane *= np.exp(-1j * angle)
                axes[first], axes[second] = plane.real, plane.imag
                largest = max(largest, abs(angle))
        if largest < _TOLERANCE:
            return axes[:, count:].T, True
    return axes[:, count:].T, False
