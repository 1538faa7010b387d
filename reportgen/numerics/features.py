"""Scores by which to choose variables."""

import re
from functools import partial

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.errors import ReportError
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments, ratio
from reportgen.matrix.sparse import SparseBlock
from reportgen.numerics.associations import totals
from reportgen.numerics.describe import ranked

_SPAN = 0.3
_BINS = 20
_FEWEST_FOR_A_TREND = 20


def best(scores: Floats, count: int) -> Integers:
    """The highest scores' positions. Scores that differ by rounding alone count as tied."""
    mantissas, exponents = np.frexp(scores)
    return ranked(np.ldexp(np.rint(mantissas * 2.0**40), exponents - 40), count)


def binned_dispersion(moments: Moments) -> Floats:
    """scanpy's `seurat` flavour: log dispersions, standardised among columns of like mean.

    A column that is alone in its bin gets 1, and a constant one NaN.
    """
    means = np.log1p(moments.mean)
    edges = np.linspace(means.min(), means.max(), _BINS + 1)
    varying = np.flatnonzero(~moments.constant)
    bins = np.searchsorted(edges[1:-1], means[varying])
    values = np.log(moments.variance[varying] / moments.mean[varying])
    sizes = totals(bins, np.ones(len(bins)), _BINS)[bins]
    deviations = values - totals(bins, values, _BINS)[bins] / sizes
    spreads = np.sqrt(ratio(totals(bins, deviations**2, _BINS)[bins], sizes - 1))
    scores = np.full(len(means), np.nan)
    scores[varying] = np.where(sizes > 1, ratio(deviations, spreads, 0), 1)
    return scores


def standardized_variance(matrix: BlockMatrix, moments: Moments) -> tuple[Floats, bool]:
    """Seurat's vst score of each column, 0 if constant, and whether the trend is Seurat's too."""
    rows = matrix.shape[0]
    varying = np.flatnonzero(~moments.constant)
    of = moments.columns(varying)
    if len(varying) < _FEWEST_FOR_A_TREND:
        raise ReportError(
            f"vst fits a trend across at least {_FEWEST_FOR_A_TREND} varying variables, and there "
            f"are {len(varying)}. Choose the method `dispersion` or `variance`.",
            option="method",
        )
    trend, usual = _trend(np.log10(of.mean), np.log10(of.variance))
    expected = 10**trend
    reach = np.sqrt(rows * expected)
    squares = of.squares.copy()
    if len(capped := np.flatnonzero(of.maximum > of.mean + reach)):
        excess = partial(_excess, mean=of.mean[capped], reach=reach[capped])
        squares[capped] -= matrix.columns(varying[capped]).sum(excess)
    scores = np.zeros(matrix.width)
    scores[varying] = squares / expected / (rows - 1)
    return scores, usual


def _trend(x: Floats, y: Floats) -> tuple[Floats, bool]:
    """The fitted values, and whether one loess curve gave them all.

    A mean so common that it fills a neighbourhood is its own neighbourhood, where the local fit is
    the average. The others get a curve of their own or, if they are too few, one parabola.
    """
    _, shared, sizes = np.unique(x, return_inverse=True, return_counts=True)
    crowded = sizes[shared] >= int(_SPAN * len(x))
    if not crowded.any() and (curve := _loess(x, y)) is not None:
        return curve, True
    powers = np.vander(x - x.mean(), 3)
    fitted = powers @ np.linalg.lstsq(powers, y, rcond=None)[0]
    fitted[crowded] = (np.bincount(shared, y) / sizes)[shared[crowded]]
    if _FEWEST_FOR_A_TREND <= (~crowded).sum() < len(x):
        fitted[~crowded] = _trend(x[~crowded], y[~crowded])[0]
    return fitted, False


def _loess(x: Floats, y: Floats) -> Floats | None:
    from skmisc.loess import loess

    model = loess(x, y, span=_SPAN, degree=2, statistics="approximate", trace_hat="approximate")
    try:
        model.fit()
    except ValueError as error:
        # Rare genes share few means. R only warns of that, and this fit is complete and equal.
        if not re.search("singularities|reciprocal condition", str(error)):
            return None
    return np.array(model.outputs.fitted_values)


def _excess(block: RowBlock, mean: Floats, reach: Floats) -> Floats:
    """What each column's sum of squares loses when no value may lie above `mean + reach`."""
    if isinstance(block, SparseBlock) and block.shift is None:
        columns = block.stored.indices
        lost = np.maximum(block.stored.data - mean[columns], 0) ** 2 - reach[columns] ** 2
        return np.bincount(columns, np.maximum(lost, 0), len(mean)).astype(float)
    lost = np.maximum(block.dense() - mean, 0) ** 2 - reach**2
    return np.asarray(np.maximum(lost, 0).sum(axis=0))
