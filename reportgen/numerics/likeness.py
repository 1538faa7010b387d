"""Whether rows resemble those of their subject, or their neighbours, more than chance allows.

`scores` are the first few, with a row for each entry of the layout's order. `stretches` are the
same rows, cut wherever a subject or a known group ends.
"""

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.matrix.moments import ratio
from reportgen.numerics.dependence import RowLayout, basis, correlations, without

_SUBJECT_LEVEL = 0.005
# In standard errors. A short series cannot show much.
_MARGIN_IF_SHORT = 1.1
_MARGIN_IN_TIME = 2.5
_SHORT = 20
# The least autocorrelations that count. Samples that were merely taken in turn have a little.
_LEAST_IN_TIME = 0.1
# These three are in log-likelihood, and were set by simulation. A jump's cost is multiplied by the
# number of factors plus the log of the number of rows.
_MARGIN_IN_FILE = 9
_COST_OF_A_DRIFT = 3.5
_COST_OF_A_JUMP = 0.85
# Of a random walk, in units of the variance of the noise that hides it.
_STEP_VARIANCES = np.append(0, np.geomspace(1e-6, 100, 25))
_NEARLY_SORTED = 0.97


def subjects_differ(layout: RowLayout, scores: Floats) -> bool:
    """By the F test of any one axis, or of all together."""
    from scipy.special import fdtrc

    above, below = len(layout.sizes) - 1, len(scores) - len(layout.sizes)
    within = np.square(layout.within(scores)).sum(axis=0)
    between = len(scores) * scores.var(axis=0) - within
    statistics, axes = ratio(between * below, within * above, np.inf), scores.shape[1]
    alone = axes * fdtrc(above, below, statistics.max())
    return bool(min(alone, fdtrc(axes * above, axes * below, statistics.mean())) < _SUBJECT_LEVEL)


def memory_in_time(layout: RowLayout, stretches: RowLayout, scores: Floats) -> float:
    """The mean autocorrelation, by von Neumann's ratio and beyond a drift, or 0 if it is chance."""
    factors = _factors(stretches, without(scores, layout.trend))
    found = 1 - np.square(stretches.steps(factors)).sum(axis=0) / 2
    return float(np.maximum(found, 0).mean()) if _beyond_chance(found, stretches) else 0.0


def wanders(stretches: RowLayout, scores: Floats) -> bool:
    """Whether random walks under noise fit the rows far better than a sorted table would.

    Sorting by group makes flat runs with jumps between them. Sorting by a quantity makes one
    direction drift. Each fit is a log-likelihood, less that of independent rows.
    """
    factors = _unsorted_factors(stretches, scores)
    if not factors.size:
        return False
    sorted_fit = max(_fit_of_groups(stretches, factors), _fit_of_drift(stretches, factors[:, 0]))
    return _fit_of_walks(stretches, factors) > sorted_fit + min(_MARGIN_IN_FILE, len(scores) / 5)


def _fit_of_walks(stretches: RowLayout, factors: Floats) -> float:
    """By Whittle's likelihood, with the share of noise that suits each factor best."""
    is_wave = stretches.places > 0
    energies = np.square(stretches.waves(factors))[is_wave]
    frequencies = (np.pi * stretches.places / stretches.sizes[stretches.subjects])[is_wave]
    spectra = 1 + _STEP_VARIANCES[:, None] / (2 - 2 * np.cos(frequencies))
    fits = -len(energies) * np.log((1 / spectra) @ energies) - np.log(spectra).sum(axis=1)[:, None]
    return float(fits.max(axis=0).sum() / 2)


def _fit_of_groups(stretches: RowLayout, factors: Floats) -> float:
    """The best on the way, as runs are split at their greatest jumps and each split has a cost."""
    cost = _COST_OF_A_JUMP * (np.log(len(factors)) + factors.shape[1])
    runs, best = stretches, 0.0
    while len(runs.sizes) < len(factors) / 2:
        centred = runs.within(factors)
        left = np.square(centred).sum(axis=0)
        best = max(best, _gain(runs, left) - cost * (len(runs.sizes) - len(stretches.sizes)))
        before, sizes = np.cumsum(centred, axis=0) - centred, runs.sizes[runs.subjects]
        gains = np.square(before) @ ratio(np.ones_like(left), left, 0)
        gains = ratio(gains * sizes, runs.places * (sizes - runs.places), 0)
        greatest = np.maximum.reduceat(gains, runs.starts)[runs.subjects]
        if gains.max() * len(factors) < cost:
            break
        runs = runs.cut((gains == greatest) & (gains > gains.max() / 2))
    return best


def _fit_of_drift(stretches: RowLayout, factor: Floats) -> float:
    """By cubics, over all and in each stretch, since sorted values change fastest at the ends."""
    along = [np.linspace(0, 1, len(factor)), stretches.places / stretches.sizes[stretches.subjects]]
    curves = np.column_stack([each**power for each in along for power in (1, 2, 3)])
    left = np.square(without(factor, basis(stretches.within(curves)))).sum()
    return _gain(stretches, left) - _COST_OF_A_DRIFT


def _gain(runs: RowLayout, left: Floats) -> float:
    """The gain in log-likelihood, if these shares of the factors' variance are `left`."""
    return float(-np.count_nonzero(runs.places) * np.log(np.maximum(left, 1e-12)).sum() / 2)


def _factors(stretches: RowLayout, scores: Floats) -> Floats:
    """The scores turned to run from the smoothest direction to the roughest, each of length 1."""
    spread = basis(stretches.within(scores))
    steps = stretches.steps(spread)
    return np.asarray(spread @ np.linalg.eigh(steps.T @ steps).eigenvectors)


def _unsorted_factors(stretches: RowLayout, scores: Floats) -> Floats:
    """The factors, except those that rise or fall nearly all the way through each stretch."""
    factors = _factors(stretches, scores)
    ranks = stretches.within(factors.argsort(axis=0).argsort(axis=0).astype(float))
    along = stretches.trend / stretches.sizes[stretches.subjects, None]
    return factors[:, abs(correlations(np.hstack([along, ranks]))[0, 1:]) < _NEARLY_SORTED]


def _beyond_chance(found: Floats, stretches: RowLayout) -> bool:
    """Whether the mean of the greatest few autocorrelations is beyond chance, and counts."""
    sizes = stretches.sizes
    if sizes.max() < 3:
        return False
    error = np.sqrt(((sizes - 1) * (sizes - 2) / (sizes + 1)).sum()) / (sizes - 1).sum()
    counts = np.arange(1, len(found) + 1)
    leading = np.cumsum(np.sort(found)[::-1]) / counts
    # Even in noise, the smoothest directions lie this many standard errors out.
    choosing = np.sqrt(2 * len(found)) * (1 - counts / max(len(found), 1))
    margin = _MARGIN_IF_SHORT if sizes.sum() < _SHORT else _MARGIN_IN_TIME
    chance = error * (choosing + margin / np.sqrt(counts))
    return bool((leading > np.maximum(chance, _LEAST_IN_TIME)).any())
