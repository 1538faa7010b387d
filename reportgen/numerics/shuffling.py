"""The eigenvalues that unrelated variables would give: parallel analysis."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.moments import ratio
from reportgen.numerics.dependence import RowLayout, correlations, effective_count, without
from reportgen.numerics.fit import Fit
from reportgen.numerics.replicates import replicated

FEWEST_FOR_A_PERCENTILE = 19
MOST_SHUFFLED_CELLS = 50_000_000
_MOST_DRAWN_WAVES = 300
_FEWEST_WAVES = 6
# The 90th and 99th percentiles of the Tracy–Widom law for real matrices.
TRACY_WIDOM = {0.9: 0.4501, 0.99: 2.0234}


@dataclass(frozen=True, eq=False)
class Noise:
    """The level that each eigenvalue must exceed, and one that noise's first all but never does."""

    levels: Floats
    ceiling: float

    @classmethod
    def of_draws(cls, spectra: Floats) -> "Noise":
        """`spectra` has the draws of each eigenvalue in a column, in rising order."""
        first = spectra[:, 0]
        ceiling = max(first[-1], first.mean() + 3.5 * first.std(ddof=1))
        return cls(_95th_percentile(spectra), float(ceiling))


def gram_eigenvalues(tables: Floats) -> Floats:
    """The squared singular values of a table, or of each in a stack, greatest first."""
    wide = tables if tables.shape[-2] <= tables.shape[-1] else tables.mT
    return np.asarray(np.maximum(np.linalg.eigvalsh(wide @ wide.mT)[..., ::-1], 0))


def noise_edge(variances: Floats, rows: float, level: float = 0.99) -> float:
    """A percentile of the largest eigenvalue of independent normal variables (El Karoui, 2007)."""
    largest, freedom = float(variances.max()), max(rows - 1, 1)
    relative, low, high = variances / largest, 0.0, 1.0
    for _ in range(40):
        root = (low + high) / 2
        terms = relative * root / (1 - relative * root)
        low, high = (root, high) if terms @ terms < freedom else (low, root)
    centre = 1 + terms.sum() / freedom
    spread = np.cbrt((1 + (terms**3).sum() / freedom) / freedom**2)
    return float(largest * (centre + TRACY_WIDOM[level] * spread) / root)


def affordable_shuffles(rows: int, columns: int, effort: float = 1) -> int:
    """How many shuffles to make: up to 199, by the table's size alone, so that machines agree."""
    cells, side = rows * columns, min(rows, columns)
    work = (15 * cells + 0.03 * cells * side + 0.1 * side**3) / (1e9 * effort)
    if cells > 5_000_000:
        return 0
    if FEWEST_FOR_A_PERCENTILE * work > 1:
        return int(1 / work) if work <= 0.5 else 0
    return max(20 * min(int(0.01 / work), 10) - 1, FEWEST_FOR_A_PERCENTILE)


Shuffle = Callable[[int, np.random.Generator], Floats]


def _by_column(columns: Floats) -> Shuffle:
    ordered = np.sort(columns, axis=1)
    return lambda height, random: random.permuted(np.tile(ordered, (height, 1, 1)), axis=2)


def _by_source(columns: Floats, sources: Integers) -> Shuffle:
    """The levels of one question move together, so that each row still gives one answer."""
    numbers = {source: at for at, source in enumerate(dict.fromkeys(sources.tolist()))}
    owners = np.array([numbers[source] for source in sources.tolist()])
    rows = np.array([np.lexsort(columns[owners == at]) for at in range(len(numbers))])

    def shuffled(height: int, random: np.random.Generator) -> Floats:
        orders = random.permuted(np.tile(rows, (height, 1, 1)), axis=2)
        return np.take_along_axis(columns[None], orders[:, owners], axis=2)

    return shuffled


def _shuffled_spectra(fit: Fit, order: Integers, shuffles: int, seed: int) -> Floats:
    """Sorting the values, and the columns into `order`, makes the file's order immaterial."""
    counted = fit.masses > 0
    masses = np.sort(fit.masses[counted])
    masses[: min(fit.lost_rows, len(masses) - 2)] = 0
    columns, sources = fit.z.rows(counted).dense().T[order], fit.geometry.sources
    shuffled = _by_column(columns) if sources is None else _by_source(columns, sources[order])

    def spectra(height: int, random: np.random.Generator) -> Floats:
        tables = shuffled(height, random)
        if fit.weights is None and not fit.lost_rows:
            return np.asarray(masses[0] * gram_eigenvalues(tables))
        tables = (tables - (tables @ masses / masses.sum())[..., None]) * np.sqrt(masses)
        factors = np.sqrt(ratio(fit.geometry.variances[order], (tables**2).sum(axis=2), 0))
        return gram_eigenvalues(tables * factors[..., None])

    return np.vstack(list(replicated(spectra, shuffles, columns.size, seed, "shuffle")))


def _95th_percentile(ascending: Floats) -> Floats:
    return np.asarray(ascending[-(-19 * (len(ascending) + 1) // 20) - 1])


def _lone_rows(fit: Fit) -> Floats:
    """How much more of each eigenvalue than usual is rows' own length, which no other row shares.

    In sparse or heavy-tailed noise, that is what lifts eigenvalues above the normal theory's edge.
    """
    masses = fit.masses
    lengths = masses * fit.row_squares
    own = np.array([(masses * lengths) @ np.square(axis) for axis in fit.scores.T])
    return np.maximum(ratio(own, fit.eigenvalues, 0) - float(lengths @ masses / masses.sum()), 0)


def noise(fit: Fit, count: int, order: Integers, shuffles: int, seed: int = 0) -> Noise:
    """The 95th percentile of each of the first `count` eigenvalues over shuffled tables.

    Too few shuffles have no such percentile. The level is then the normal theory's, raised for
    heavy tails by what the shuffles show or, with none, by the lengths of the rows.
    """
    if shuffles > 1:
        spectra = np.sort(_shuffled_spectra(fit, order, shuffles, seed)[:, :count], axis=0)
    if shuffles >= FEWEST_FOR_A_PERCENTILE:
        return Noise.of_draws(spectra)
    variances, rows = np.sort(fit.geometry.null_spectrum)[::-1], fit.effective_rows
    levels = np.array([noise_edge(variances[axis:], rows) for axis in range(count)])
    if shuffles > 1:
        levels = np.maximum(levels, 3 * spectra[-1] - 2 * spectra[0])
    else:
        # Chance gives a row the variance of a few columns at most: more is a true outlier.
        lone = np.pad(_lone_rows(fit), (0, count), "edge")[:count]
        levels += np.minimum(lone, 2 * levels)
    return Noise(levels, float(levels[0]))


def dependent_noise(
    layout: RowLayout, waves: Floats, variances: Floats, count: int, seed: int
) -> Noise:
    """As `noise`, over simulated tables of unrelated variables whose rows are not independent.

    `waves` has the variance of each wave, for an even sample of the variables. Only the strongest
    waves are drawn. The others add the normal theory's edge, which errs on the side of caution.
    """
    waves = ratio(waves, waves.sum(axis=0), 1 / len(waves))
    order = np.argsort(-waves.mean(axis=1).round(14), kind="stable")
    drawn, others = order[:_MOST_DRAWN_WAVES], waves[order[_MOST_DRAWN_WAVES:]]
    columns = np.linspace(0, waves.shape[1] - 1, len(variances)).round().astype(int)
    spreads, left = np.sqrt(waves[drawn][:, columns]), others.sum(axis=0)[columns]
    # The table is centred, which takes this direction out of the subjects' means.
    centre = np.sqrt(layout.sizes[layout.subjects[drawn]] / len(waves)) * (
        layout.places[drawn] == 0
    )

    def spectra(height: int, random: np.random.Generator) -> Floats:
        tables = spreads * random.standard_normal((height, *spreads.shape))
        tables -= centre[:, None] * (centre @ tables)[:, None]
        factors = ratio(variances, np.square(tables).sum(axis=1) + left, 0)
        found = gram_eigenvalues(tables * np.sqrt(factors)[:, None])
        return np.pad(found, ((0, 0), (0, count)))[:, :count]

    draws = max(affordable_shuffles(*spreads.shape), FEWEST_FOR_A_PERCENTILE)
    found = np.sort(
        np.vstack(list(replicated(spectra, draws, spreads.size, seed, "table"))), axis=0
    )
    if left.any():
        found += noise_edge(variances * left, float(np.nanmedian(effective_count(others))))
    first = found[:, 0]
    return Noise(_95th_percentile(found), float(max(first[-1], first.mean() + 2.5 * first.std())))


def shared_by_waves(layout: RowLayout, variables: Floats, variances: Floats, axes: Floats) -> int:
    """How many `axes` still lead, and exceed noise, when every wave is given the same weight.

    A few slow waves make most of a PCA of series, and prove little. The others are many. The
    quickest may be mere noise, so the slowest quarter is tried too, and so on.
    """
    waves = layout.waves(without(variables, layout.trend))
    slowest_first = np.argsort(-layout.bands, kind="stable")
    waves = ratio(waves, np.sqrt(variances), 0)[slowest_first[layout.places[slowest_first] > 0]]
    # At one length, no few waves can make a correlation alone.
    waves = ratio(waves, np.linalg.norm(waves, axis=1, keepdims=True), 0)
    axes, most = ratio(axes, np.linalg.norm(axes, axis=0), 0), 0
    while len(waves) >= _FEWEST_WAVES:
        values, vectors = np.linalg.eigh(correlations(waves))
        real = values > noise_edge(np.ones(len(values)), len(waves))
        mostly_within = np.square(vectors[:, real].T @ axes).sum(axis=0) > 0.5
        most = max(most, min(int(np.argmin([*mostly_within, False])), int(real.sum())))
        waves = waves[: len(waves) // 4 if layout.serial else 0]
    return most
