"""What kind of data these are, from a sample of their rows and at most two passes."""

from dataclasses import dataclass
from operator import methodcaller
from typing import Literal

import numpy as np

from reportgen.arrays import Floats, Labels
from reportgen.dataset import Dataset
from reportgen.numerics import patterns
from reportgen.numerics.block import SparseBlock

Nature = Literal["table", "counts", "spectra"]

_LEAST_FEATURES = 100
_LEAST_CHANNELS = 30
_MOST_DROPPED = 2000


@dataclass(frozen=True)
class Survey:
    """`gappy` variables are mostly gaps. `incomplete` rows have a gap in some other variable."""

    nature: Nature
    rows: int
    columns: int
    sparse: bool
    gappy: tuple[str, ...] = ()
    incomplete: int = 0


def survey(data: Dataset) -> Survey:
    rows, columns = data.matrix.shape
    sparse = isinstance(data.matrix.parts[0].load(), SparseBlock)
    sample = patterns.sample(data.matrix)
    nature = _nature(sample, data.variables, sparse)
    # Sparse counts have no gaps in practice, and are the largest inputs: spare them a pass.
    if (sparse and nature == "counts") or not (missing := data.moments.missing).any():
        return Survey(nature, rows, columns, sparse)
    gappy = missing > rows / 2
    if (missing < rows).any() and ((~gappy).sum() < 2 or gappy.sum() > _MOST_DROPPED):
        gappy = missing == rows
    kept = data.matrix.columns(np.flatnonzero(~gappy))
    incomplete = int(np.isnan(kept.stack(methodcaller("row_sums"))).sum())
    return Survey(nature, rows, kept.width, sparse, tuple(data.variables[gappy]), incomplete)


def _nature(sample: Floats, names: Labels, sparse: bool) -> Nature:
    mostly_zeros = (sample == 0).mean() > 0.5
    curves = len(names) >= _LEAST_CHANNELS and not mostly_zeros
    if curves and (_are_a_scale(names) or patterns.are_smooth(sample)):
        return "spectra"
    features = sparse or (len(names) >= _LEAST_FEATURES and patterns.are_uneven(sample))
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
