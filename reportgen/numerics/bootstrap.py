"""Refits an analysis on resampled rows. A resample is a weight for each row, never a copy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.block_matrix import HELD_FOR_MANY_PASSES, VALUES_PER_BLOCK
from reportgen.matrix.moments import ratio
from reportgen.numerics.fit import Fit, canonical_order
from reportgen.numerics.replicates import replicated

_MOST_DENSE_CELLS = 25_000_000
# Up to this many rows or columns, a whole decomposition beats iterating from the original axes.
_WIDEST_DIRECT = 120
SPARE_AXES = 3
_MOST_PRODUCTS = 12
_TOLERANCE = 2e-3


@dataclass(frozen=True, eq=False)
class Replicates:
    """Each array has a row for each resample, and a last dimension over the original axes.

    `eigenvalues`, `percent` and `loadings` follow the refitted axis that is most like each
    original. `angles` compare the axes of the same rank, and `span_angles` the spaces spanned by
    the axes up to that rank. Both are in degrees.
    """

    eigenvalues: Floats
    percent: Floats
    loadings: Floats
    angles: Floats
    span_angles: Floats

    @classmethod
    def joined(cls, batches: Iterable[list[Floats]]) -> "Replicates":
        return cls(*(np.concatenate(arrays) for arrays in zip(*batches, strict=True)))


def affordable_resamples(rows: int, columns: int) -> int:
    """How many resamples to draw: from 1,000 down to 200, by the size of the table alone."""
    work = rows * columns + 20 * min(rows, columns) ** 2
    return 1000 if work <= 5_000 else 500 if work <= 20_000 else 200


def interval(samples: Floats, estimates: Floats, level: float) -> Floats:
    """Percentiles for as many axes as have `estimates`, and NaN for the others.

    Sampling inflates eigenvalues and shrinks loadings, and resampling does so a second time. The
    ends are divided by that factor twice, without which small tables are covered far too rarely.
    """
    ends, given = np.full((2, *samples.shape[1:]), np.nan), estimates.shape[-1]
    if given:
        samples, exact = samples[..., :given], np.atleast_2d(estimates)
        factor = (samples.mean(axis=0, dtype=float) * exact).sum(axis=0) / (exact**2).sum(axis=0)
        tails = [(1 - level) / 2, (1 + level) / 2]
        ends[..., :given] = np.quantile(samples, tails, axis=0, method="weibull") / factor**2
    return ends


def _resamples(masses: Floats, units: Integers, count: int, random: np.random.Generator) -> Floats:
    """Each as weights that sum to 1. Rows that share a number in `units` are drawn together."""
    size = units.max() + 1
    drawn = random.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
    times_drawn = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(count, size)
    weights = times_drawn.take(units, axis=1) * masses
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _rescaling(fit: Fit, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Each column's factor in the refitted geometry, and the total variance that results."""
    factors = fit.geometry.refit(means, variances)
    return factors, (variances * factors**2).sum(axis=-1)


def _direct(fit: Fit, z: Floats, weights: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """Eigenvalues, eigenvectors and total variance for a batch, through the shorter side."""
    means = weights @ z
    tables = z - means[:, None]
    tables *= np.sqrt(fit.geometry.total_mass * weights)[..., None]
    tall = z.shape[0] >= z.shape[1]
    factors, total = _rescaling(fit, means, np.einsum("bij,bij->bj", tables, tables))
    if tall:
        gram = tables.mT @ tables * factors[:, None] * factors[..., None]
    else:
        tables *= factors[:, None]
        gram = tables @ tables.mT
    values, vectors = np.linalg.eigh(gram)
    values, vectors = np.maximum(values[:, ::-1][:, :count], 0), vectors[..., ::-1][..., :count]
    if not tall:
        real = np.where(values > 1e-12 * values[:, :1], values, 0)
        vectors = tables.mT @ (vectors * ratio(np.ones(1), np.sqrt(real), 0)[:, None])
    return values, vectors, total


class _Iterated:
    """Block Lanczos from the original axes, which keeps sparse data sparse."""

    def __init__(self, fit: Fit, count: int, wanted: int) -> None:
        self.fit, self.count, self.wanted = fit, count, wanted
        self.parts = fit.z.held(HELD_FOR_MANY_PASSES).parts
        self.cuts = np.cumsum([part.height for part in self.parts])[:-1]
        spare = np.random.default_rng(0).standard_normal((fit.z.width, count))
        self.start = np.linalg.qr(np.hstack([fit.loadings, spare])[:, :count]).Q

    def __call__(self, batch: Floats) -> tuple[Floats, Floats, Floats]:
        values, vectors, totals = map(np.array, zip(*map(self._refit, batch), strict=True))
        return values, vectors, totals

    def _refit(self, resample: Floats) -> tuple[Floats, Floats, Floats]:
        pieces = list(zip(self.parts, np.split(resample, self.cuts), strict=True))
        first, *others = (part.load().moments(weights) for part, weights in pieces)
        moments, constant = sum(others, first), self.fit.geometry.total_mass
        factors, total = _rescaling(self.fit, moments.mean, constant * moments.squares)

        def times(vectors: Floats) -> Floats:
            vectors = vectors * factors[:, None]
            product = -np.outer(moments.mean, moments.mean @ vectors)
            for part, weights in pieces:
                block = part.load()
                product += block.transposed_times(weights[:, None] * block.times(vectors))
            return np.asarray(constant * factors[:, None] * product)

        basis, images = self.start, times(self.start)
        for _ in range(_MOST_PRODUCTS):
            values, rotation = np.linalg.eigh(basis.T @ images)
            values, rotation = values[::-1][: self.count], rotation[:, ::-1][:, : self.count]
            vectors = basis @ rotation
            residuals = images @ rotation - vectors * values
            errors = np.linalg.norm(residuals, axis=0) - _TOLERANCE * values
            if errors[: self.wanted].max() <= 0 or basis.shape[1] + self.count > len(basis):
                break
            for _ in range(2):
                residuals = np.linalg.qr(residuals - basis @ (basis.T @ residuals)).Q
            basis, images = np.hstack([basis, residuals]), np.hstack([images, times(residuals)])
        return np.maximum(values, 0), vectors, total


def _degrees(cosines: Floats) -> Floats:
    """A cosine that is 1 but for rounding would give a millionth of a degree."""
    return np.asarray(np.degrees(np.arccos(np.where(cosines > 1 - 1e-13, 1, cosines))))


def aligned(original: Floats, values: Floats, vectors: Floats, total: Floats) -> list[Floats]:
    """Each original axis in turn takes the most similar refitted one that is still free."""
    cosines = original.T @ vectors
    resamples, count = np.arange(len(vectors)), original.shape[1]
    free, chosen = np.abs(cosines), np.empty((len(vectors), count), int)
    for axis in range(count):
        chosen[:, axis] = free[:, axis].argmax(axis=1)
        free[resamples, :, chosen[:, axis]] = -1
    signs = np.where(cosines[resamples[:, None], np.arange(count), chosen] < 0, -1, 1)
    matched = np.take_along_axis(values, chosen, axis=1)
    loadings = np.take_along_axis(vectors, chosen[:, None], axis=2) * signs[:, None]
    same_rank = np.abs(np.diagonal(cosines, axis1=1, axis2=2))
    corners = [cosines[:, :rank, :rank] for rank in range(1, count + 1)]
    spans = np.column_stack([np.linalg.eigvalsh(each @ each.mT)[:, 0] for each in corners])
    angles = [_degrees(each) for each in (same_rank, np.sqrt(abs(spans)))]
    percent = 100 * ratio(matched, total[:, None], 0)
    return [matched, percent, loadings.astype(np.float32), *angles]


def resample(
    fit: Fit, components: int, resamples: int, seed: int, units: Integers | None = None
) -> Replicates:
    """The geometry is fitted again to each resample, so its columns are centred and scaled anew.

    `units` numbers the rows that must be drawn together. By default each is drawn alone.
    """
    rows, columns = fit.shape
    count = min(components + SPARE_AXES, rows, columns)
    if units is None:
        order, units = canonical_order(fit, fit.count), np.zeros(rows, int)
        units[order] = np.arange(len(order))
    refit: Callable[[Floats], tuple[Floats, Floats, Floats]]
    if min(rows, columns) <= max(_WIDEST_DIRECT, 4 * count) and rows * columns <= _MOST_DENSE_CELLS:
        refit, cells = partial(_direct, fit, fit.z.dense(), count=count), rows * columns
    else:
        refit, cells = _Iterated(fit, count, components), VALUES_PER_BLOCK

    def batch(height: int, random: np.random.Generator) -> list[Floats]:
        refitted = refit(_resamples(fit.masses, units, height, random))
        return aligned(fit.loadings[:, :components], *refitted)

    return Replicates.joined(replicated(batch, resamples, cells, seed, "resample"))
