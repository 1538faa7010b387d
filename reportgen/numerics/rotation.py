"""Varimax: turns axes within their span until each variable leans on few of them."""

import math
from functools import partial
from itertools import combinations

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.matrix.moments import ratio
from reportgen.numerics.fit import signs
from reportgen.numerics.fixed_point import fixed_point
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
    climbed, _ = fixed_point(partial(_climb, values), start, _TOLERANCE / 10, _MOST_STEPS)
    rested, converged = fixed_point(partial(_sweep, values), climbed, _TOLERANCE, _MOST_STEPS)
    return nearest_orthogonal(rested), converged


def _climb(values: Floats, rotation: Floats) -> Floats:
    turned = values @ rotation
    squares = turned * turned
    squares -= np.add.reduce(squares) / len(values)
    return nearest_orthogonal(values.T @ (turned * squares))


def _sweep(values: Floats, rotation: Floats) -> Floats:
    """Kaiser's method: each pair of axes in turn gets its best angle."""
    rotation, flat = nearest_orthogonal(rotation), 1e-12 * np.vdot(values, values)
    for pair in map(list, combinations(range(values.shape[1]), 2)):
        x, y = (values @ rotation[:, pair]).T
        u, v = x * x - y * y, 2 * x * y
        u, v = u - u.mean(), v - v.mean()
        across, up = u @ u - v @ v, 2 * u @ v
        if math.hypot(across, up) > flat:
            angle = math.atan2(up, across) / 4
            cos, sin = math.cos(angle), math.sin(angle)
            rotation[:, pair] = rotation[:, pair] @ [[cos, -sin], [sin, cos]]
    return rotation
