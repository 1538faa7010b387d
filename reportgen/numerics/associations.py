"""How an annotation relates to columns of scores, and to another annotation.

A gap is NaN among numbers and −1 among codes; its row is left out. Weights are relative, and the
tests allow for their unevenness: with equal weights they are the usual t and F tests.
"""

from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.moments import ratio


@dataclass(frozen=True, eq=False)
class Link:
    """For each column: the share of its variance that is explained, and the unadjusted p-value."""

    share: Floats
    p_values: Floats


@dataclass(frozen=True, eq=False)
class Trend(Link):
    correlations: Floats


@dataclass(frozen=True, eq=False)
class Separation(Link):
    """`sizes`, `centres` and `v_tests` have a row for each level. Empty ones hold NaN."""

    sizes: Integers
    centres: Floats
    v_tests: Floats


def shares(present: Mask, weights: Floats | None) -> Floats:
    """Weights that sum to 1 over the rows that are present, and are 0 elsewhere."""
    kept = present.astype(float) if weights is None else present * weights
    return ratio(kept, kept.sum(), 0)


def totals(groups: Integers, values: Floats | Integers, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), dtype=float)


def _mean_and_variance(scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    mean = weights @ scores
    squares = np.array([weights @ np.square(c - m) for c, m in zip(scores.T, mean, strict=True)])
    return mean, np.where(squares > 1e-24 * mean**2, squares, 0)


def _standard(values: Floats, weights: Floats) -> Floats:
    values = np.where(weights > 0, values, 0)
    mean, variance = _mean_and_variance(values[:, None], weights)
    return ratio(values - mean, np.sqrt(variance))


def correlations(values: Floats, scores: Floats, weights: Floats | None = None) -> Floats:
    """Pearson's r between a numeric annotation and each column; NaN if either is constant."""
    weights = shares(np.isfinite(values), weights)
    _, variance = _mean_and_variance(scores, weights)
    covariance = (weights * _standard(values, weights)) @ scores
    return np.clip(ratio(covariance, np.sqrt(variance)), -1, 1)


def centres(codes: Integers, count: int, scores: Floats, weights: Floats | None = None) -> Floats:
    """The mean scores of each of `count` levels, a row for each; NaN for an empty level."""
    weights, bins = shares(codes >= 0, weights), np.maximum(codes, 0).astype(np.intp)
    sums = [totals(bins, weights * column, count) for column in scores.T]
    return ratio(np.column_stack(sums), totals(bins, weights, count)[:, None])


def _f_test(share: Floats, expected: tuple[float, float], freedom: tuple[float, float]) -> Floats:
    """`expected` are the explained and the residual variance of unit noise."""
    from scipy.special import fdtrc

    if min(*expected, *freedom) <= 1e-9:
        return np.full(len(share), np.nan)
    statistic = ratio(share * expected[1], (1 - share) * expected[0], np.inf)
    return np.where(np.isnan(share), np.nan, fdtrc(*freedom, statistic))


def trend(values: Floats, scores: Floats, weights: Floats | None = None) -> Trend:
    r = correlations(values, scores, weights)
    weights = shares(np.isfinite(values), weights)
    evenness = float(weights @ weights)
    if np.isnan(r).all():
        return Trend(r, r, r)
    explained = float(np.square(weights * _standard(values, weights)).sum())
    p_values = _f_test(r**2, (explained, 1 - evenness - explained), (1, 1 / evenness - 2))
    return Trend(r**2, p_values, r)


def v_tests(gaps: Floats, variance: Floats, mass: Floats, squares: Floats) -> Floats:
    """Each group's distance from the overall mean, in standard errors of a random group's mean.

    `mass` and `squares` are the sums, by group, of the rows' weights and of their squares.
    """
    evenness = squares.sum()
    error = ratio(squares, mass**2) - 2 * ratio(squares, mass) + evenness
    noise = np.outer(np.maximum(error, 0), ratio(variance, 1 - evenness))
    return ratio(gaps, np.sqrt(noise))


def separation(
    codes: Integers, count: int, scores: Floats, weights: Floats | None = None
) -> Separation:
    """η², its F test with Satterthwaite's degrees of freedom, and each level's v-test."""
    means = centres(codes, count, scores, weights)
    weights, bins = shares(codes >= 0, weights), np.maximum(codes, 0).astype(np.intp)
    mass, squares, cubes = (totals(bins, weights**power, count) for power in (1, 2, 3))
    mean, variance = _mean_and_variance(scores, weights)
    share = np.minimum(ratio(mass @ np.nan_to_num(means - mean) ** 2, variance), 1)
    noise = ratio(squares, mass, 0)
    between, within = noise @ (1 - mass), 1 - noise.sum()
    freedom = (
        ratio(between**2, noise**2 @ (1 - 2 * mass) + (noise @ mass) ** 2, 0),
        ratio(within**2, (squares - 2 * ratio(cubes, mass, 0) + noise**2).sum(), 0),
    )
    return Separation(
        share,
        _f_test(share, (float(between), float(within)), (float(freedom[0]), float(freedom[1]))),
        np.bincount(bins[weights > 0], minlength=count),
        means,
        v_tests(means - mean, variance, mass, squares),
    )


def contingency(first: Integers, second: Integers) -> Link:
    """The square of Cramér's V between two sets of codes, and its chi-square test."""
    from scipy.special import chdtrc

    present = (first >= 0) & (second >= 0)
    first, second = first[present].astype(np.int64), second[present].astype(np.int64)
    down, across = np.bincount(first), np.bincount(second)
    freedom = np.count_nonzero(down) - 1, np.count_nonzero(across) - 1
    if min(freedom) < 1:
        return Link(np.full(1, np.nan), np.full(1, np.nan))
    cells, counts = np.unique(first * len(across) + second, return_counts=True)
    rows, columns = np.divmod(cells, len(across))
    inertia = np.maximum((counts**2 / (down[rows] * across[columns])).sum(keepdims=True) - 1, 0)
    p_value = chdtrc(freedom[0] * freedom[1], len(first) * inertia)
    return Link(np.minimum(inertia / min(freedom), 1), p_value)


def adjusted(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment, over all the values that are not gaps."""
    flat = p_values.ravel()
    order = np.argsort(flat)[: np.count_nonzero(~np.isnan(flat))]
    scaled = flat[order] * len(order) / np.arange(1, len(order) + 1)
    result = np.full(len(flat), np.nan)
    result[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return result.reshape(p_values.shape)
