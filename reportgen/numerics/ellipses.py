"""Ellipses around a group of points that is taken to be Gaussian."""

from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats

Coverage = Literal["data", "mean"]

LEAST_POINTS = 3


def squared_radius(count: int, kind: Coverage, level: float) -> float:
    """In Mahalanobis units. The usual chi-square would cover far too little in a small group."""
    # The F distribution with 2 and m − 2 degrees of freedom has a closed form.
    quantile = (count - 2) / 2 * np.expm1(-2 / (count - 2) * np.log1p(-level))
    of_mean = 2 * (count - 1) / (count * (count - 2)) * float(quantile)
    return of_mean * (count + 1) if kind == "data" else of_mean


def outline(points: Floats, kind: Coverage, level: float) -> Floats:
    """A closed curve that holds a new point of the group (`data`), or its true `mean`."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    radii = np.sqrt(np.maximum(variances, 0) * squared_radius(len(points), kind, level))
    turn = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    return np.asarray(points.mean(axis=0) + (circle * radii) @ directions.T)
