"""Brings a slowly converging iteration to rest in fewer steps."""

from collections.abc import Callable

import numpy as np

from reportgen._support.arrays import Floats

_STEPS_REMEMBERED = 6
# Further out, a leap could land on another resting point than the one that the steps lead to.
_NEAR = 1e-2


def fixed_point(
    step: Callable[[Floats], Floats], start: Floats, tolerance: float, most_steps: int
) -> tuple[Floats, bool]:
    """The point that `step` leaves in place, and whether it was reached. Its parts are about 1.

    Anderson's method leaps to the mix of the last few points whose own step would be shortest.
    A leap that turns out no better is taken back.
    """
    points, moves = np.empty((2, _STEPS_REMEMBERED, start.size))
    position, last_point, last_length, seen = start, start, np.inf, 0
    for _ in range(most_steps):
        point = step(position)
        move = (point - position).ravel()
        if (furthest := np.abs(move).max()) < tolerance:
            return point, True
        length = move.dot(move)
        if length < last_length and furthest < _NEAR:
            position = _leap(point, move, points[:seen], moves[:seen]) if seen else point
            points[seen % len(points)], moves[seen % len(moves)] = point.ravel(), move
            last_point, last_length, seen = point, length, seen + 1
        elif seen > 1:
            position, seen = last_point, 0
        else:
            position, last_length, seen = point, length, 0
    return position, False


def _leap(point: Floats, move: Floats, points: Floats, moves: Floats) -> Floats:
    changes = move - moves
    products = changes.dot(changes.T)
    # Steps that all point one way would leave this singular.
    products.flat[:: len(products) + 1] *= 1 + 1e-12
    mix = np.linalg.solve(products, changes.dot(move))
    back = mix.dot(point.ravel() - points)
    # A leap against the steps' direction leads to a point that they flee, such as a saddle.
    return point if back.dot(move) > 0 else np.asarray(point - back.reshape(point.shape))
