"""Scores by which to choose variables."""

import re
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Integers
from reportgen.errors import ReportError
from reportgen.numerics.block import Block, SparseBlock
from reportgen.numerics.describe import ranked
from reportgen.numerics.matrix import BlockMatrix
from reportgen.numerics.moments import Moments

_SPAN = 0.3
_FEWEST_FOR_A_TREND = 20


def best(scores: Floats, count: int) -> Integers:
    """The highest scores' positions. Scores that differ by rounding alone count as tied."""
    mantissas, exponents = np.frexp(scores)
    return ranked(np.ldexp(np.rint(mantissas * 2.0**40), exponents - 40), count)


def standardized_variance(matrix: BlockMatrix, moments: Moments) -> Floats:
    """Seurat's vst score for each column of counts, and 0 for a constant one."""
    rows = matrix.shape[0]
    varying = np.flatnonzero(~moments.constant)
    of = moments.columns(varying)
    expected = 10 ** _trend(np.log10(of.mean), np.log10(of.variance))
    reach = np.sqrt(rows * expected)
    squares = of.squares.copy()
    if len(capped := np.flatnonzero(of.maximum > of.mean + reach)):
        excess = partial(_excess, mean=of.mean[capped], reach=reach[capped])
        squares[capped] -= matrix.columns(varying[capped]).sum(excess)
    scores = np.zeros(matrix.width)
    scores[varying] = squares / expected / (rows - 1)
    return scores


def _trend(x: Floats, y: Floats) -> Floats:
    from skmisc.loess import loess

    if len(x) < _FEWEST_FOR_A_TREND:
        raise ReportError(
            f"vst fits a trend across at least {_FEWEST_FOR_A_TREND} varying variables, and there "
            f"are {len(x)}. Choose the method `dispersion` or `variance`.",
            option="method",
        )
    too_alike = ReportError(
        "too many variables have the same mean for vst to fit a trend. Leave out the rarest "
        "first, with `select: {min_column_total: 3}`, or choose the method `dispersion`.",
        option="method",
    )
    # A neighbourhood that holds one mean only has no width.
    if np.unique(x, return_counts=True)[1].max() >= int(_SPAN * len(x)):
        raise too_alike
    model = loess(x, y, span=_SPAN, degree=2, statistics="approximate", trace_hat="approximate")
    try:
        model.fit()
    except ValueError as error:
        # Rare genes share few means. R only warns of that, and this fit is complete and equal.
        if not re.search("singularities|reciprocal condition", str(error)):
            raise too_alike from None
    return np.array(model.outputs.fitted_values)


def _excess(block: Block, mean: Floats, reach: Floats) -> Floats:
    """What each column's sum of squares loses when no value may lie above `mean + reach`."""
    if isinstance(block, SparseBlock) and block.shift is None:
        columns = block.stored.indices
        lost = np.maximum(block.stored.data - mean[columns], 0) ** 2 - reach[columns] ** 2
        return np.bincount(columns, np.maximum(lost, 0), len(mean)).astype(float)
    lost = np.maximum(block.dense() - mean, 0) ** 2 - reach**2
    return np.asarray(np.maximum(lost, 0).sum(axis=0))
