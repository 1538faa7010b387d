"""Other tables that the same counting could have given: under independence, or as observed."""

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.matrix.moments import ratio
from reportgen.numerics.bootstrap import SPARE_AXES, Replicates, aligned
from reportgen.numerics.fit import Fit
from reportgen.numerics.replicates import replicated
from reportgen.numerics.shuffling import (
    FEWEST_FOR_A_PERCENTILE,
    Noise,
    gram_eigenvalues,
    noise_edge,
)

# NumPy draws hypergeometric counts up to this total.
_GREATEST_TOTAL = 10**9


def _residuals(tables: Floats) -> Floats:
    """For each table of a stack, the matrix whose squares add up to χ² over its total."""
    shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
    expected = shares.sum(axis=-1, keepdims=True) * shares.sum(axis=-2, keepdims=True)
    return ratio(shares - expected, np.sqrt(expected), 0)


def can_draw(total: float, draws: int) -> bool:
    return draws >= FEWEST_FOR_A_PERCENTILE and total < _GREATEST_TOTAL


def independence(
    fit: Fit, margins: tuple[Floats, Floats], count: int, draws: int, seed: int
) -> Noise:
    """The eigenvalues of tables that have these margins, and no link between rows and columns.

    If the axes before it are real, an eigenvalue is the first of a table with fewer rows and
    columns. The normal theory gives that level, and draws give what small counts add to it.
    """
    short, long = sorted((np.sort(each).round().astype(np.int64) for each in margins), key=len)
    sides = [(max(len(short) - 1 - axis, 1), len(long) - axis) for axis in range(count)]
    levels = np.array([noise_edge(np.ones(p), n) * max(n - 1, 1) for p, n in sides]) / long.sum()
    if not can_draw(long.sum(), draws):
        # A rare column and a small row that meet by chance make an axis of their own.
        inertias = fit.masses * fit.row_squares, fit.geometry.variances
        lone = max(
            own[totals <= np.median(totals)].max() - (len(other) - 1) / long.sum()
            for own, totals, other in zip(inertias, margins, margins[::-1], strict=True)
        )
        levels += np.clip(1.1 * lone, 0, 8 / (float(short[0]) * float(long[0])))
        return Noise(levels, float(levels[0]))

    def spectra(height: int, random: np.random.Generator) -> Floats:
        tables = np.empty((height, len(short), len(long)))
        for table in tables:
            left = long.copy()
            for row, total in zip(table, short.tolist(), strict=True):
                row[:] = drawn = random.multivariate_hypergeometric(left, total)
                left -= drawn
        return gram_eigenvalues(_residuals(tables))[:, :count]

    batches = replicated(spectra, draws, len(short) * len(long), seed, "table")
    found = Noise.of_draws(np.sort(np.vstack(list(batches)), axis=0))
    return Noise(np.maximum(found.levels, np.append(0, levels[1:])), found.ceiling)


def recount(fit: Fit, counts: Floats, components: int, resamples: int, seed: int) -> Replicates:
    """The bootstrap of a table of counts, which draws again the things that were counted."""
    count, total = min(components + SPARE_AXES, *counts.shape), int(counts.sum())

    def batch(height: int, random: np.random.Generator) -> list[Floats]:
        tables = random.multinomial(total, counts.ravel() / total, height).astype(float)
        _, roots, axes = np.linalg.svd(_residuals(tables.reshape(-1, *counts.shape)), False)
        refitted = roots[:, :count] ** 2, axes[:, :count].mT, (roots**2).sum(axis=1)
        return aligned(fit.loadings[:, :components], *refitted)

    return Replicates.joined(replicated(batch, resamples, counts.size, seed, "resample"))
