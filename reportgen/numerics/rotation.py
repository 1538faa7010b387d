"""Varimax: turns axes within their span until each variable leans on few of them."""

import cmath
from functools import partial
from itertools import combinations

import numpy as np

from reportgen.arrays import Floats
from reportgen.numerics.moments import ratio
from reportgen.numerics.pca import signs
from reportgen.numerics.settling import settle
from reportgen.numerics.solvers import nearest_orthogonal

_MOST_STEPS = 1000
_TOLERANCE = 1e-10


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
    """The criterion may have several peaks, and climbing as R does finds the one that R finds.

    That climb stands still where it starts on a minimum, as with two variables. Sweeps do not.
    """
    start = np.eye(values.shape[1])
    climbed, _ = settle(partial(_climb, values), start, _TOLERANCE / 10, _MOST_STEPS)
    rested, converged = settle(partial(_sweep, values), climbed, _TOLERANCE, _MOST_STEPS)
    return nearest_orthogonal(rested), converged


def _climb(values: Floats, rotation: Floats) -> Floats:
    turned = values @ rotation
    squares = turned * turned
    squares -= np.add.reduce(squares) / len(values)
    return nearest_orthogonal(values.T @ (turned * squares))


def _sweep(values: Floats, rotation: Floats) -> Floats:
    """Kaiser's method: each pair of axes in turn gets its best angle."""
    (count, width), rotation = values.shape, nearest_orthogonal(rotation)
    axes = np.concatenate([values @ rotation, rotation]).T.copy()
    plane, flat = np.empty(count + width, complex), 1e-12 * np.vdot(values, values)
    points, parts = plane[:count], plane.view(float).reshape(-1, 2).T
    for first, second in combinations(range(width), 2):
        parts[:] = pair = axes[first : second + 1 : second - first]
        squares = points * points
        if abs(pull := squares.dot(squares) - points.dot(points) ** 2 / count) > flat:
            plane *= cmath.rect(1, -cmath.phase(pull) / 4)
            pair[:] = parts
    return axes[:, count:].T
