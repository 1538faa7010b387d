"""The power method with deflation, and two better methods to set beside it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen._support import progress
from reportgen._support.arrays import Floats
from reportgen.numerics.solvers import Basis

Multiply = Callable[[Floats], Floats]

_ITERATES_KEPT = 30
_MOST_LANCZOS_STEPS = 400


@dataclass(frozen=True, eq=False)
class Trace:
    """One component. Arrays have an entry for the start and one for each iteration.

    Angles are in radians, to the true axis whatever its sign. `inherited` is the least angle that
    a vector orthogonal to those found before can have. `iterates` has the first few and the last.
    """

    quotients: Floats
    residuals: Floats
    angles: Floats
    inherited: float
    iterates: dict[int, Floats]


def angle(vector: Floats, axis: Floats) -> float:
    """Between unit vectors. The arc cosine would give nothing below 1e-8."""
    along = float(vector @ axis)
    return float(np.arctan2(np.linalg.norm(vector - along * axis), abs(along)))


def power_method(multiply: Multiply, axes: Floats, iterations: int, seed: int) -> list[Trace]:
    """`axes` are only measured against: deflation uses the vectors that this method found."""
    random = np.random.default_rng(seed)
    found = Basis(len(axes), random)
    traces = []
    for axis in axes.T:
        vector = random.standard_normal(len(axis))
        vector /= np.linalg.norm(vector)
        records, iterates = [], {}
        for iteration in progress.track(range(iterations + 1), iterations + 1, "iteration"):
            product = multiply(vector)
            quotient = float(vector @ product)
            residual = np.linalg.norm(product - quotient * vector) / quotient
            records.append((quotient, residual, angle(vector, axis)))
            if iteration <= _ITERATES_KEPT or iteration == iterations:
                iterates[iteration] = vector
            if iteration < iterations:
                vector = found.beyond(product)
        inherited = float(np.arcsin(min(float(np.linalg.norm(found.rows @ axis)), 1)))
        quotients, residuals, angles = np.array(records).T
        traces.append(Trace(quotients, residuals, angles, inherited, iterates))
        found.add(vector)
    return traces


def subspace_iteration(multiply: Multiply, axes: Floats, iterations: int, seed: int) -> Floats:
    """The angle to each axis (columns) after each iteration (rows) on as many vectors at once."""
    basis = np.linalg.qr(np.random.default_rng(seed).standard_normal(axes.shape[::-1]).T).Q
    angles = []
    for _ in range(iterations):
        products = multiply(basis)
        angles.append(_ritz_angles(basis.T, products.T, axes))
        basis = np.linalg.qr(products).Q
    return np.array(angles)


def lanczos(multiply: Multiply, axes: Floats, iterations: int, seed: int) -> Floats:
    """The same for Lanczos, given as many products per row as there are axes."""
    size, count = axes.shape
    random = np.random.default_rng(seed)
    basis, products = Basis(size, random), []
    direction: Floats = random.standard_normal(int(size))
    steps = min(size, max(_MOST_LANCZOS_STEPS, count), iterations * count)
    angles = []
    for step in range(1, steps + 1):
        direction = multiply(basis.add(direction))
        products.append(direction)
        if step % count == 0 or step == steps:
            angles.append(_ritz_angles(basis.rows, np.array(products), axes))
            if max(angles[-1]) < 1e-13:
                break
    # Once it has converged or filled the space, further products change nothing.
    return np.array(angles + angles[-1:] * (iterations - len(angles)))


def _ritz_angles(basis: Floats, products: Floats, axes: Floats) -> list[float]:
    """How near the best vectors in a basis come to the axes. Both inputs hold rows."""
    _, rotation = np.linalg.eigh(basis @ products.T)
    vectors = rotation[:, ::-1][:, : axes.shape[1]].T @ basis
    return [angle(vector, axis) for vector, axis in zip(vectors, axes.T, strict=True)]
