"""What kind of data these are, from a sample of their rows and at most two passes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import Literal

import numpy as np

from reportgen._support.arrays import Floats, Labels
from reportgen.dataset import Dataset
from reportgen.matrix.sparse import SparseBlock
from reportgen.numerics import patterns

Nature = Literal["table", "counts", "spectra"]

LEAST_FEATURES = 100
_LEAST_CHANNELS = 30
_LEAST_BAND = 10
_MOST_DROPPED = 2000


@dataclass(frozen=True)
class Survey:
    """`gappy` variables are mostly gaps, and `columns` counts the others.

    `incomplete` rows have a gap in one of those. For counts, `depth` is the total of a usual row,
    and `mostly_empty` tells that most rows fall far short of it, as in a raw matrix of droplets.
    For spectra, `strays` are the columns that are not named like the channels. `reasons` are
    sentences on why options of the reader, such as `na`, were set.
    """

    nature: Nature
    rows: int
    columns: int
    varying: int
    annotated: bool
    gappy: tuple[str, ...] = ()
    incomplete: int = 0
    depth: float = 0
    mostly_empty: bool = False
    strays: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def survey(data: Dataset) -> Survey:
    data.require_variables()
    rows, columns = data.matrix.shape
    blocks = patterns.some_blocks(data.matrix)
    sparse = isinstance(blocks[0], SparseBlock)
    sample = patterns.fullest(blocks) if sparse else patterns.sample(blocks)
    nature = _nature(sample, data.variables, sparse)
    found = Survey(nature, rows, columns, columns, bool(data.annotations or data.index_name))
    if nature == "spectra":
        found = replace(found, strays=_strays(data.variables))
    if nature == "counts":
        totals = np.concatenate([block.row_sums() for block in blocks])
        found = _with_depth(found, totals[totals > 0], sparse)
        # Sparse counts have no gaps in practice, and are the largest inputs: spare them a pass.
        if sparse and not np.isnan(totals).any():
            return found
    return _with_gaps(found, data)


def _nature(sample: Floats, names: Labels, sparse: bool) -> Nature:
    mostly_zeros = (sample == 0).mean() > 0.5
    curves = len(names) >= _LEAST_CHANNELS and not mostly_zeros
    if curves and (_are_a_scale(names) or patterns.are_smooth(sample)):
        return "spectra"
    features = sparse or (len(names) >= LEAST_FEATURES and patterns.are_uneven(sample))
    counted = features and patterns.are_whole(sample) and not patterns.have_ceiling(sample)
    return "counts" if counted else "table"


def _are_a_scale(names: Labels) -> bool:
    """Wavelengths or the like: numbers in even order, other than the columns' own positions."""
    try:
        numbers = names.astype(float)
    except ValueError:
        return False
    if not np.isfinite(numbers).all() or numbers[0] in (0, 1):
        return False
    gaps = np.diff(numbers) * np.sign(numbers[1] - numbers[0])
    return bool(gaps.min() > 0 and np.percentile(gaps, 90) < 5 * np.percentile(gaps, 10))


def _strays(names: Labels) -> tuple[str, ...]:
    forms = [re.sub(r"-?[\d.,]+(e[-+]?\d+)?", "0", name.lower()) for name in names]
    counts = Counter(forms)
    if max(counts.values()) <= 0.9 * len(names):
        return ()
    # A second detector's channels have names of their own, but there are many of them.
    return tuple(n for n, form in zip(names, forms, strict=True) if counts[form] < _LEAST_BAND)


def _with_depth(found: Survey, totals: Floats, sparse: bool) -> Survey:
    if not len(totals):
        return replace(found, depth=1e4)
    usual = float(np.median(totals))
    # The row that holds the median count is a cell, however many empty droplets there are.
    filled = float(np.quantile(totals, 0.5, weights=totals, method="inverted_cdf"))
    empty = sparse and usual < filled / 50 and (totals > filled / 10).sum() >= 20
    return replace(found, depth=filled if empty else usual, mostly_empty=bool(empty))


def _with_gaps(found: Survey, data: Dataset) -> Survey:
    missing, constant = data.moments.missing, data.moments.constant
    gappy = missing > found.rows / 2
    if (~gappy & ~constant).sum() < 2 or gappy.sum() > _MOST_DROPPED:
        gappy = missing == found.rows
    kept, incomplete = np.flatnonzero(~gappy), 0
    if missing[kept].any():
        incomplete = int(np.isnan(data.matrix.columns(kept).stack(methodcaller("row_sums"))).sum())
    return replace(
        found,
        columns=len(kept),
        varying=int((~constant[kept]).sum()),
        gappy=tuple(data.variables[gappy]),
        incomplete=incomplete,
    )
