"""Axes whose eigenvalues are too close to tell them apart."""

import numpy as np

from reportgen._support.arrays import Integers
from reportgen._support.messages import listed, say
from reportgen.numerics.fit import Fit
from reportgen.results.analysis import Analysis

# Every report reads this many axes. Later ones often tie, which matters only if they are shown.
ALWAYS_READ = 2


def tied_with_next(fit: Fit) -> Integers:
    return np.flatnonzero(~fit.separated() & (fit.eigenvalues > 0))


def in_words(analysis: Analysis, tied: Integers) -> str:
    pairs = (f"{analysis.axis_name(axis)}/{analysis.axis_name(axis + 1)}" for axis in tied)
    return say("tied-axes", pairs=listed(pairs, 5))
