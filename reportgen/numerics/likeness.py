"""Whether rows resemble those of their subject, or their neighbours, more than chance allows.

`scores` are the first few, with a row for each entry of the layout's order. `stretches` are the
same rows, cut wherever a subject or a known group ends.
"""

import numpy as np

from reportgen.arrays import Floats
from reportgen.numerics.dependence import Layout, basis, correlations, without
from reportgen.numerics.moments import ratio

_SUBJECT_LEVEL = 0.005
# In standard errors. A short series cannot show much, and the order of a file must show more.
_MARGIN_IF_SHORT = 1.1
_MARGIN_IN_TIME = 2.5
_MARGIN_IN_FILE = 3
_SHORT = 20
# The least autocorrelations that count. Samples that were merely taken in turn have a little.
_LEAST_IN_TIME = 0.1
# In a file's order: for one direction alone, and for the mean of all. Jumps suggest a sorted table.
_LEAST_IN_FILE = (0.5, 0.22)
_LEAST_AMONG_JUMPS = (0.7, 0.35)
# A step of so many times the usual one, over all the axes.
_JUMP = 3.3
_NEARLY_SORTED = 0.97


def subjects_differ(layout: Layout, scores: Floats) -> bool:
    """By the F test of any one axis, or of all together."""
    from scipy.special import fdtrc

    above, below = len(layout.sizes) - 1, len(scores) - len(layout.sizes)
    within = np.square(layout.within(scores)).sum(axis=0)
    between = len(scores) * scores.var(axis=0) - within
    statistics, axes = ratio(between * below, within * above, np.inf), scores.shape[1]
    alone = axes * fdtrc(above, below, statistics.max())
    return bool(min(alone, fdtrc(axes * above, axes * below, statistics.mean())) < _SUBJECT_LEVEL)


def memory_in_time(layout: Layout, stretches: Layout, scores: Floats) -> float:
    """The mean autocorrelation, by von Neumann's ratio and beyond a drift, or 0 if it is chance."""
    factors = _factors(stretches, without(scores, layout.trend))
    found = 1 - np.square(stretches.steps(factors)).sum(axis=0) / 2
    margin = _MARGIN_IF_SHORT if len(scores) < _SHORT else _MARGIN_IN_TIME
    if not _beyond_chance(found, stretches, margin, _LEAST_IN_TIME):
        return 0.0
    return float(np.maximum(found, 0).mean())


def wanders(stretches: Layout, scores: Floats) -> bool:
    """Whether rows follow on from each other nearly everywhere, as those of a sorted table do not.

    Sorting by group makes a few jumps. The rows are cut at those that show, and the median over
    short windows ignores the others. Sorting by a variable orders one direction, which is left out.
    """
    strides = abs(stretches.steps(scores))
    strides = np.square(ratio(strides, np.median(strides, axis=0), 0)).mean(axis=1)
    factors = _unsorted_factors(stretches, scores)
    stretches = stretches.cut(jumps := strides > _JUMP**2)
    windows = stretches.cut(stretches.places % np.clip(len(scores) // 6, 12, 50) == 0)
    long = windows.sizes > max(windows.sizes.max() // 2, 3)
    if not long.any() or not factors.size:
        return False
    factors = _unsorted_factors(stretches, factors)
    steps, spread = (windows.sums(part(factors) ** 2) for part in (windows.steps, windows.within))
    found = np.median(1 - ratio(steps / 2, spread, 1)[long], axis=0)
    least = np.linspace(*(_LEAST_AMONG_JUMPS if jumps.any() else _LEAST_IN_FILE), len(found))
    return _beyond_chance(found, windows.among(long[windows.subjects]), _MARGIN_IN_FILE, least)


def _factors(stretches: Layout, scores: Floats) -> Floats:
    """The scores turned to run from the smoothest direction to the roughest, each of length 1."""
    spread = basis(stretches.within(scores))
    steps = stretches.steps(spread)
    return np.asarray(spread @ np.linalg.eigh(steps.T @ steps).eigenvectors)


def _unsorted_factors(stretches: Layout, scores: Floats) -> Floats:
    """Without those that rise or fall nearly all the way through each stretch."""
    factors = _factors(stretches, scores)
    ranks = stretches.within(factors.argsort(axis=0).argsort(axis=0).astype(float))
    along = stretches.trend / stretches.sizes[stretches.subjects, None]
    return factors[:, abs(correlations(np.hstack([along, ranks]))[0, 1:]) < _NEARLY_SORTED]


def _beyond_chance(found: Floats, stretches: Layout, margin: float, least: Floats | float) -> bool:
    """Whether the mean of the greatest few autocorrelations exceeds both chance and `least`."""
    sizes = stretches.sizes
    if sizes.max() < 3:
        return False
    error = np.sqrt(((sizes - 1) * (sizes - 2) / (sizes + 1)).sum()) / (sizes - 1).sum()
    counts = np.arange(1, len(found) + 1)
    leading = np.cumsum(np.sort(found)[::-1]) / counts
    # Even in noise, the smoothest directions lie this many standard errors out.
    choosing = np.sqrt(2 * len(found)) * (1 - counts / max(len(found), 1))
    chance = error * (choosing + margin / np.sqrt(counts))
    return bool((leading > np.maximum(chance, least)).any())
