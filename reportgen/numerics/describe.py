"""Descriptive statistics for the blocks that show data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.gram import gram
from reportgen.matrix.moments import Moments, ratio

Coverage = Literal["data", "mean"]

LEAST_FOR_AN_ELLIPSE = 3


def ranked(scores: Floats, most: int | None = None) -> Integers:
    """Positions from the greatest score down. Ties go to the earlier one, and gaps come last."""
    if most is not None and len(scores) > 20 * most:
        least = -np.partition(-scores, most - 1)[most - 1]
        contenders = np.flatnonzero(~(scores < least))
        return contenders[ranked(scores[contenders])[:most]]
    return np.argsort(-scores, kind="stable")[:most]


def strongest(values: Floats, most: int) -> Integers:
    """The positions of the values of greatest size, from the most positive to the most negative."""
    top = ranked(np.abs(values), most)
    return top[ranked(values[top])]


def correlations(matrix: BlockMatrix, moments: Moments) -> Floats:
    """Pearson's r between columns, each pair over the rows where both are present."""
    scale = np.where(moments.constant, np.inf, np.sqrt(moments.variance))
    z = matrix.standardize(np.nan_to_num(moments.mean), scale)
    if moments.missing.any():
        values = z.dense()
        present = (~np.isnan(values)).astype(float)
        values = np.nan_to_num(values)
        counts, sums = present.T @ present, values.T @ present
        products = values.T @ values - ratio(sums * sums.T, counts)
        squares = (values**2).T @ present - ratio(sums**2, counts)
        spreads = squares * squares.T
    else:
        products = gram(z)
        spreads = np.outer(np.diag(products), np.diag(products))
    return np.clip(ratio(products, np.sqrt(np.maximum(spreads, 0))), -1, 1)


def correlation(first: Floats, second: Floats) -> float:
    pair = BlockMatrix.of(np.column_stack([first, second]))
    return float(correlations(pair, pair.moments())[0, 1])


def clustered_order(correlation: Floats) -> Integers:
    """The leaves of complete linkage on 1 − r.

    Importing SciPy's clustering takes longer than this does on any matrix that fits a page.
    """
    distance = 1 - np.nan_to_num(correlation)
    np.fill_diagonal(distance, np.inf)
    branches = {leaf: [leaf] for leaf in range(len(distance))}
    while len(branches) > 1:
        first, second = sorted(divmod(int(np.argmin(distance)), len(distance)))
        branches[first] += branches.pop(second)
        distance[first] = distance[:, first] = np.maximum(distance[first], distance[second])
        distance[second] = distance[:, second] = np.inf
    return np.array(branches[0])


@dataclass(frozen=True)
class BoxSummary:
    """Tukey's summary: the whiskers reach the furthest values within 1.5 box lengths."""

    low: float
    first_quartile: float
    median: float
    third_quartile: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> "BoxSummary":
        values = values[~np.isnan(values)]
        if not len(values):
            return cls(*[np.nan] * 5)
        first, median, third = np.percentile(values, [25, 50, 75])
        reach = 1.5 * (third - first)
        inside = values[(values >= first - reach) & (values <= third + reach)]
        return cls(inside.min(), first, median, third, inside.max())


def densities(values: Floats, groups: Integers, count: int, points: int = 48) -> Floats:
    """A smoothed histogram of values between 0 and 1 for each group, with a peak of 1 overall."""
    grid = np.linspace(0, 1, points)
    curves = np.zeros((count, points))
    for group in range(count):
        members = values[(groups == group) & ~np.isnan(values)]
        if len(members):
            bandwidth = max(1.06 * members.std() * len(members) ** -0.2, 0.04)
            counts = np.bincount(np.rint(members * (points - 1)).astype(int), minlength=points)
            kernel = np.exp(-0.5 * (np.subtract.outer(grid, grid) / bandwidth) ** 2)
            curves[group] = kernel @ counts / bandwidth
    return ratio(curves, curves.max(), 0)


def squared_radius(count: int, kind: Coverage, level: float) -> float:
    """An ellipse's size in Mahalanobis units. Chi-square covers too little of a small group."""
    # The F distribution with 2 and m − 2 degrees of freedom has a closed form.
    quantile = (count - 2) / 2 * np.expm1(-2 / (count - 2) * np.log1p(-level))
    of_mean = 2 * (count - 1) / (count * (count - 2)) * float(quantile)
    return of_mean * (count + 1) if kind == "data" else of_mean


def ellipse(points: Floats, kind: Coverage, level: float) -> Floats:
    """A closed curve that holds a new point of the group (`data`), or its true `mean`."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    radii = np.sqrt(np.maximum(variances, 0) * squared_radius(len(points), kind, level))
    turn = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    return np.asarray(points.mean(axis=0) + (circle * radii) @ directions.T)
