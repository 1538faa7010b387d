"""Rules for how many components to keep. `spectrum` is every eigenvalue that is known."""

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.matrix.gram import gram
from reportgen.numerics.fit import Fit
from reportgen.numerics.shuffling import gram_eigenvalues

ELBOW_AMONG = 50
_WIDEST_WHOLE_SPECTRUM = 2500
_MOST_GRAM_WORK = 20_000_000_000


def sides(fit: Fit) -> tuple[int, int]:
    """The shorter and the longer side of the table, counting the row that centring uses up."""
    rows = max(int(np.count_nonzero(fit.masses)) - 1 - fit.lost_rows, 1)
    short, long = sorted((rows, fit.geometry.dimensions))
    return short, long


def spectrum(fit: Fit) -> Floats:
    """All the eigenvalues where that is cheap, and otherwise those that the fit found."""
    short, long = sides(fit)
    if len(fit.spectrum) >= short or short > _WIDEST_WHOLE_SPECTRUM:
        return fit.spectrum[:short]
    matrix, constant = fit.weighted
    if fit.covariance is not None:
        values = np.linalg.eigvalsh(fit.covariance)[::-1]
    elif short * short * long > _MOST_GRAM_WORK or short * long > 50_000_000:
        return fit.spectrum
    elif fit.geometry.dimensions == short:
        values = constant * np.linalg.eigvalsh(gram(matrix))[::-1]
    else:
        values = constant * gram_eigenvalues(matrix.dense())
    return np.append(fit.spectrum, np.maximum(values[len(fit.spectrum) : short], 0))


def leading(values: Floats, levels: Floats) -> int:
    """How many values exceed their level, by more than rounding, before the first that does not."""
    count = min(len(values), len(levels))
    return int(np.argmin(np.append(values[:count] > levels[:count] * (1 + 1e-9), False)))


def broken_stick(total: float, pieces: int) -> Floats:
    """The expected lengths, longest first, of a stick that is broken at random."""
    return total / pieces * np.cumsum(1 / np.arange(pieces, 0, -1))[::-1]


def elbow(spectrum: Floats) -> int:
    """The number of components before the point that lies furthest below the scree's chord."""
    values = spectrum[:ELBOW_AMONG]
    depth = np.linspace(values[0], values[-1], len(values)) - values
    return int(np.argmax(depth >= depth.max() - 1e-9 * values[0]))


def marchenko_pastur_median(aspect: float) -> float:
    """Integrated over an angle, in which the density is smooth at both ends."""
    edges = np.linspace(0, np.pi, 4001)
    middles = (edges[1:] + edges[:-1]) / 2
    density = np.sin(middles) ** 2 / (1 + aspect - 2 * np.sqrt(aspect) * np.cos(middles))
    angle = np.interp(0.5, np.append(0, np.cumsum(density)) / density.sum(), edges)
    return float(1 + aspect - 2 * np.sqrt(aspect) * np.cos(angle))


def gavish_donoho(spectrum: Floats, total: float, short: int, long: int) -> float:
    """The optimal hard threshold, as an eigenvalue.

    The noise is measured by the median eigenvalue or, if not all are known, by the others' mean.
    """
    aspect = short / long
    factor = 2 * (aspect + 1) + 8 * aspect / (aspect + 1 + np.sqrt(aspect**2 + 14 * aspect + 1))
    if len(spectrum) >= short:
        return float(factor * np.median(spectrum) / marchenko_pastur_median(aspect))
    return float(factor * max(total - spectrum.sum(), 0) / (short - len(spectrum)))
