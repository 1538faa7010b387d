"""An order of the rows that depends neither on the file's order nor on the axes' signs."""

import numpy as np

from reportgen._support.arrays import Integers
from reportgen.numerics.fit import Fit, signs


def canonical_order(fit: Fit, components: int) -> Integers:
    """The rows that have a weight, along one irregular direction among the first axes.

    Only rows that coincide can tie along it, and their weights then decide.
    """
    scores = fit.scores[:, :components]
    high, low = scores.max(axis=0), scores.min(axis=0)
    # Loadings can tie, as two variables' always do, and the order of the columns then decides.
    pointing = np.sign(high + low)
    if (even := abs(high + low) <= 1e-8 * high).any():
        pointing[even] = signs(fit.loadings[:, :components], "largest")[even]
    places = scores @ (pointing / np.sqrt(np.arange(2.0, len(high) + 2)))
    places, masses = (places / abs(places).max()).round(11), fit.masses
    order = np.argsort(places) if fit.weights is None else np.lexsort((masses, places))
    return order[masses[order] > 0]
