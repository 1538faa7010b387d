"""An order of the rows that depends neither on the file's order nor on the axes' signs."""

import numpy as np

from reportgen.arrays import Integers
from reportgen.numerics.pca import Fit, signs


def canonical_order(fit: Fit, components: int) -> Integers:
    """The rows that have a weight, along one irregular direction among the first axes.

    Only rows that coincide can tie along it, and their weights then decide.
    """
    direction = signs(fit.loadings, "largest") / np.sqrt(np.arange(2.0, fit.count + 2))
    places = fit.scores[:, :components] @ direction[:components]
    places, masses = (places / abs(places).max()).round(11), fit.data.masses
    order = np.argsort(places) if fit.data.weights is None else np.lexsort((masses, places))
    return order[masses[order] > 0]
