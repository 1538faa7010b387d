"""Rows that are not independent: those of one subject, and neighbours in time.

A cosine transform of each subject's rows gives its mean, then waves from the slowest to the
fastest. These are nearly independent where the rows are not, and differ only in their variance.
docs/interpretation.md gives the methods.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.moments import ratio

# With fewer subjects, their agreement can show next to nothing.
FEWEST_SUBJECTS = 5
_BANDS_PER_OCTAVE = 6
# A spectrum is ruled out if its log-likelihood lies this far below the best.
_RULED_OUT = 3
# The most that one variable can count against a spectrum for the others, and how many can.
_MOST_LENT = 4
_MOST_LENDERS = 8


@dataclass(frozen=True, eq=False)
class RowLayout:
    """`order` lists the rows subject by subject, and `sizes` says how many each subject has.

    If `serial`, each subject's rows are in the order of time. A single series is one subject.
    Methods take and give arrays that have a row for each entry of `order`.
    """

    order: Integers
    sizes: Integers
    serial: bool = False

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def subjects(self) -> Integers:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def places(self) -> Integers:
        """Each row's place among those of its subject, from 0."""
        return np.arange(len(self.order)) - self.starts[self.subjects]

    def among(self, kept: Mask) -> "RowLayout":
        sizes = np.bincount(self.subjects[kept])
        return RowLayout(self.order[kept], sizes[sizes > 0], self.serial)

    def cut(self, before: Mask) -> "RowLayout":
        """The same rows, with a new subject starting at each marked one."""
        starts = np.flatnonzero(before | (self.places == 0))
        return RowLayout(self.order, np.diff(starts, append=len(self.order)), self.serial)

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def means(self, values: Floats) -> Floats:
        return self.sums(values) / self.sizes[:, None]

    def within(self, values: Floats) -> Floats:
        return np.asarray(values - self.means(values)[self.subjects])

    def steps(self, values: Floats | Integers) -> Floats:
        """The change from the row before, which is zero at a subject's first."""
        return np.asarray(np.diff(values, axis=0, prepend=0) * (self.places > 0)[:, None])

    @cached_property
    def trend(self) -> Floats:
        """A steady drift as a column of unit length, or zeros if the rows have no order."""
        line = self.within(self.places[:, None].astype(float))
        return ratio(line, float(np.linalg.norm(line)), 0) if self.serial else 0 * line

    def waves(self, values: Floats) -> Floats:
        """The orthonormal cosine transform of each subject's rows. Its mean comes first."""
        from scipy.fft import dct

        waves = np.empty(values.shape)
        for size in np.unique(self.sizes):
            rows = self.starts[self.sizes == size, None] + np.arange(size)
            waves[rows] = dct(values[rows], norm="ortho", axis=1)
        return waves

    @cached_property
    def bands(self) -> Integers:
        """A number for each wave, shared by those of nearly one frequency. The fastest have 0.

        A subject's mean counts as a wave of half the frequency of its slowest.
        """
        lengths = self.sizes[self.subjects] / np.maximum(self.places, 0.5)
        return np.asarray(np.rint(_BANDS_PER_OCTAVE * np.log2(lengths)), int)

    def by_band(self, values: Floats) -> Floats:
        """The sum over the waves of each band."""
        return np.asarray(np.bincount(self.bands, values), float)

    def spectra(self, scores: Floats, variables: Floats, design: Floats) -> Floats:
        """The variance of a wave in each band, for each score and then for each variable.

        The effect of `design`, whose columns are orthonormal, is not counted as noise.
        """
        residuals = without(np.hstack([scores, variables]), design)
        is_wave = self.places > 0
        counts = self.by_band(is_wave * (1 - np.square(self.waves(design)).sum(axis=1)))
        squares = (is_wave * np.square(column) for column in self.waves(residuals).T)
        energies = np.column_stack([self.by_band(each) for each in squares])
        if not self.serial:
            return np.tile(ratio(energies.sum(axis=0), counts.sum(), 0), (len(counts), 1))
        lenders = unrelated_columns(self.within(residuals[:, scores.shape[1] :]))
        return _most_persistent(counts, energies, variables.shape[1], lenders)

    def variances(self, scores: Floats, variables: Floats) -> Floats:
        """Each wave's variance, for each score and then each variable, with any drift removed.

        Those of the means are as great as the subjects' differences make them.
        """
        variances = self.spectra(scores, variables, self.trend)[self.bands]
        means, sizes = self.means(np.hstack([scores, variables])), self.sizes[:, None]
        if len(means) == 1:
            variances[0] = 0
        else:
            noise = variances[self.starts]
            between = means.var(axis=0, ddof=1) - (noise / sizes).mean(axis=0)
            variances[self.starts] = noise + sizes * np.maximum(between, 0)
        return variances


def basis(columns: Floats) -> Floats:
    """Orthonormal columns that span the same space."""
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > 1e-10 * values[-1]
    return np.asarray(columns @ (vectors[:, kept] / np.sqrt(values[kept])))


def without(values: Floats, design: Floats) -> Floats:
    """What is left of `values` by a regression on orthonormal columns."""
    return np.asarray(values - design @ (design.T @ values))


def effective_count(variances: Floats) -> Floats:
    """For each column, how many waves of equal variance would measure its variance as well."""
    return ratio(variances.sum(axis=0) ** 2, np.square(variances).sum(axis=0))


def correlations(columns: Floats) -> Floats:
    """About zero, not about the columns' means."""
    products = columns.T @ columns
    return ratio(products, np.sqrt(np.outer(np.diag(products), np.diag(products))), 0)


def unrelated_columns(columns: Floats) -> float:
    """How many uncorrelated columns these are worth, by Satterthwaite's approximation."""
    among = correlations(columns)
    return float(ratio(np.trace(among) ** 2, np.square(among).sum(), 1))


def _shapes(bands: int) -> Floats:
    """The spectra of AR(1) series, from white noise to a random walk, each under some noise."""
    frequencies = np.pi * 2 ** (-np.arange(bands) / _BANDS_PER_OCTAVE)
    persistence = 1 - np.append(np.geomspace(1, frequencies[-1] / 2, 24), 0)[:, None, None]
    noise = np.append(0, np.geomspace(0.1, frequencies[-1] ** -2, 19))[:, None]
    series = 1 / (1 + persistence**2 - 2 * persistence * np.cos(frequencies))
    return np.asarray((series + noise).reshape(-1, bands))


def _most_persistent(counts: Floats, energies: Floats, variables: int, lenders: float) -> Floats:
    """For each column, the slowest spectrum that Whittle's likelihood does not rule out.

    The best fit would often take a random walk for a series that returns to its mean. One short
    series rules out little, so the last columns, the `variables`, lend each their evidence.
    """
    shapes = _shapes(len(counts))
    scales = np.maximum((1 / shapes) @ energies / max(counts.sum(), 1), 1e-100)
    fits = -(counts.sum() * np.log(scales) + (np.log(shapes) @ counts)[:, None]) / 2
    lent = np.maximum(fits - fits.max(axis=0), -_MOST_LENT)[:, -variables:].mean(axis=1)
    fits += min(lenders - 1, _MOST_LENDERS) * lent[:, None]
    possible = fits >= fits.max(axis=0) - _RULED_OUT
    chosen = (possible * shapes[:, -1:] * scales).argmax(axis=0)
    return np.asarray(shapes[chosen].T * scales[chosen, np.arange(len(chosen))])
