"""Tests of an annotation against columns of scores, where the rows are not independent."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.moments import ratio
from reportgen.numerics import dependence
from reportgen.numerics.dependence import FEWEST_SUBJECTS, RowLayout

# With less of its variance within subjects, an annotation describes them, as age does.
_LEAST_WITHIN = 0.2
_MOST_CONTRASTS = 24


@dataclass(frozen=True, eq=False)
class TestResult:
    """`chance` is the sum of squares that chance would give each of the annotation's contrasts."""

    method: Literal["between", "within", "waves"]
    p_values: Floats
    chance: Floats


def contrasts(codes: Integers) -> Floats:
    """Columns that tell the levels apart: all the ways, or a random few if there are very many."""
    _, first, levels, sizes = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    shape = len(sizes), min(len(sizes), _MOST_CONTRASTS)
    effects = np.random.default_rng(0).standard_normal(shape)[first.argsort().argsort()]
    return np.asarray((effects / np.sqrt(sizes)[:, None])[levels])


def against_units(
    layout: RowLayout, design: Floats, scores: Floats, variables: Floats
) -> TestResult:
    """Between subjects or within them, as the annotation varies, and by waves if they are few.

    `design` holds the annotation's numbers, or its `contrasts`.
    """
    design = dependence.basis(design - design.mean(axis=0))
    within = layout.within(design)
    if np.square(within).sum() < _LEAST_WITHIN * design.shape[1]:
        return _between_subjects(layout, design, scores)
    varying = int((layout.sums(np.square(within)).sum(axis=1) > 1e-16).sum())
    if varying >= FEWEST_SUBJECTS:
        return _within_subjects(layout, dependence.basis(within), scores, varying)
    return against_waves(layout, within, scores, variables)


def _f_tail(statistic: Floats, above: Floats | float, below: Floats | float) -> Floats:
    from scipy.special import fdtrc

    return np.asarray(fdtrc(above, np.where(below > 0, below, np.nan), statistic))


def _between_subjects(layout: RowLayout, design: Floats, scores: Floats) -> TestResult:
    """The usual F test, with each subject's means as its only row."""
    design, means = (each - each.mean(axis=0) for each in map(layout.means, (design, scores)))
    design = dependence.basis(design)
    count, left = design.shape[1], len(design) - 1 - design.shape[1]
    explained, total = np.square(design.T @ means).sum(axis=0), np.square(means).sum(axis=0)
    statistic = ratio(explained * left, (total - explained) * count, np.inf)
    p_values = np.where(total > 1e-20 * scores.var(axis=0), _f_tail(statistic, count, left), np.nan)
    return TestResult("between", p_values, total / (len(design) - 1) * layout.sizes.mean())


def _within_subjects(layout: RowLayout, design: Floats, scores: Floats, count: int) -> TestResult:
    """Whether `count` subjects agree on an effect: the F test for repeated measures.

    The degrees of freedom are Greenhouse and Geisser's. For two levels it is the paired t test.
    """
    p_values, chance = np.empty((2, scores.shape[1]))
    for axis, column in enumerate(scores.T):
        effects = layout.sums(design * column[:, None])
        total = effects.sum(axis=0)
        scatter = effects.T @ effects - np.outer(total, total) / count
        statistic = ratio(total @ total * (count - 1) / count, np.trace(scatter), np.inf)
        freedom = ratio(np.trace(scatter) ** 2, np.square(scatter).sum(), 1)
        p_values[axis] = _f_tail(statistic, freedom, freedom * (count - 1))
        chance[axis] = np.square(effects).sum() / design.shape[1]
    return TestResult(
        "within", np.where(chance > 1e-20 * scores.var(axis=0), p_values, np.nan), chance
    )


def against_waves(
    layout: RowLayout, design: Floats, scores: Floats, variables: Floats
) -> TestResult:
    """Sets what the annotation explains against what it would of a series as persistent.

    A PCA seeks out slow swings, so even unrelated series have an axis that looks like a trend.
    The annotation must therefore explain the `variables` too, which were not chosen in that way.
    """
    design, axes = dependence.basis(design - design.mean(axis=0)), scores.shape[1]
    spectra, waves = layout.spectra(scores, variables, design), layout.waves(design)
    # Waves count by the inverse of their usual variance, as in generalised least squares.
    usual = np.median(ratio(spectra, spectra[0], 1)[:, axes:], axis=1)
    weights = usual[layout.bands, None] ** -0.5
    whitened = dependence.basis(weights * waves)
    explained = (weights * whitened).T @ layout.waves(np.hstack([scores, variables]))
    leverage, relative = layout.by_band(np.square(whitened).sum(axis=1)), spectra / usual[:, None]
    expected = leverage @ relative
    excess = ratio(np.square(explained).sum(axis=0), expected, 0)
    freedom = np.maximum(ratio(expected**2, leverage @ relative**2, 1), 1)
    left = np.count_nonzero(layout.places) - design.shape[1]
    p_values = _f_tail(excess[:axes], freedom[:axes], left)
    if layout.serial:
        columns = dependence.unrelated_columns(layout.steps(dependence.without(variables, design)))
        overall = _f_tail(excess[axes:].mean(), columns * freedom[axes:].mean(), columns * left)
        p_values = np.maximum(p_values, overall)
    chance = layout.by_band(np.square(waves).sum(axis=1)) @ spectra[:, :axes] / design.shape[1]
    return TestResult("waves", p_values, chance)
