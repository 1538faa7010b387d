"""Axes whose eigenvalues are too close to tell them apart."""

import numpy as np

from reportgen.arrays import Integers
from reportgen.errors import listing
from reportgen.numerics.pca import Fit

# Every report reads this many axes. Later ones often tie, which matters only if they are shown.
ALWAYS_READ = 2


def tied_with_next(fit: Fit) -> Integers:
    return np.flatnonzero(~fit.separated() & (fit.eigenvalues > 0))


def in_words(tied: Integers) -> str:
    pairs = listing((f"PC{axis + 1}/PC{axis + 2}" for axis in tied), 5)
    return (
        f"The eigenvalues of {pairs} are equal or nearly so. Such axes are not defined one by "
        "one: read the plane that they span, not each direction in it."
    )
