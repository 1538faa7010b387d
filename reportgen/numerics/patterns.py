"""Recognises kinds of table by their values. All but `twins` need only a sample of the rows."""

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import ratio
from reportgen.numerics import associations
from reportgen.numerics.clustering import k_means
from reportgen.numerics.fit import Fit

_SAMPLED_CELLS = 400_000
_SAMPLED_ROWS = (20, 1000)
_FEWEST_ON_A_CURVE = 5
_MOST_OFF_A_CURVE = 0.35
_LEAST_WITHIN_CLUMPS = 0.05
_LEAST_ALONG_A_CURVE = 0.5


def some_blocks(matrix: BlockMatrix) -> list[RowBlock]:
    """The first, middle and last, so that no pass is needed."""
    count = len(matrix.parts)
    return [matrix.parts[at].load() for at in sorted({0, count // 2, count - 1})]


def sample(blocks: list[RowBlock]) -> Floats:
    """Evenly spaced rows."""
    wanted = _rows_from_each(blocks)
    spaced = (block.rows(slice(0, None, -(-block.shape[0] // wanted))) for block in blocks)
    return np.vstack([block.dense() for block in spaced])


def fullest(blocks: list[RowBlock]) -> Floats:
    """The rows of greatest total: most rows of a sparse matrix may hold next to nothing."""
    wanted = _rows_from_each(blocks)
    chosen = (block.rows(np.argsort(-block.row_sums(), kind="stable")[:wanted]) for block in blocks)
    return np.vstack([block.dense() for block in chosen])


def _rows_from_each(blocks: list[RowBlock]) -> int:
    return int(np.clip(_SAMPLED_CELLS // blocks[0].shape[1], *_SAMPLED_ROWS)) // len(blocks)


def are_whole(values: Floats) -> bool:
    """Whether every value that is present is 0, 1, 2, …"""
    present = values[~np.isnan(values)]
    return bool(len(present) and present.min() >= 0 and (present == np.rint(present)).all())


def have_ceiling(values: Floats) -> bool:
    """Whether many columns top out at one value, as pixels, ratings and genotypes do."""
    tops = np.fmax.reduce(values, axis=0)
    tops = tops[tops > 0]
    return bool(len(tops) and (tops == tops.max()).sum() > max(len(tops) / 10, 3))


def are_uneven(values: Floats) -> bool:
    """Whether a tenth of the columns holds much of the total, as the commonest genes do."""
    totals = np.sort(np.nansum(values, axis=0))
    return bool(totals[-len(totals) // 10 :].sum() > 0.3 * totals.sum())


def are_smooth(values: Floats) -> bool:
    """Whether rows are curves: a column is far nearer its neighbour than one further along."""
    complete = values[~np.isnan(values).any(axis=1)]
    if len(complete) < 2:
        return False
    near = np.abs(np.diff(complete, axis=1)).mean()
    far = np.abs(complete - np.roll(complete, complete.shape[1] // 3, axis=1)).mean()
    return bool(near < 0.25 * far)


def rows_differ_in_scale(values: Floats) -> bool:
    """Whether a value's order of magnitude goes with its row, where one expects its column."""
    sizes = np.abs(values[:, :: -(-values.shape[1] // 200)])
    logs = np.log10(sizes[(sizes > 0).all(axis=1)])
    if min(logs.shape) < 3:
        return False
    by_row, by_column = logs.mean(axis=1), logs.mean(axis=0)
    low, high = np.percentile(by_row, [2, 98])
    total = logs.var()
    return bool(high - low > 1 and by_row.var() > 0.8 * total and by_column.var() < 0.05 * total)


def sum_is_constant(fit: Fit) -> bool:
    """Whether the rows' sums vary by no more than rounding in the file would explain."""
    scale = fit.geometry.units / fit.geometry.units.max()
    variance = float(scale @ fit.covariance_times(scale[:, None])[:, 0])
    return bool(variance < 0.02**2 * (scale**2 @ fit.geometry.variances))


def twins(fit: Fit) -> list[tuple[int, int]]:
    """Pairs of columns, the earlier one first, whose correlation is 1 or −1.

    Such columns have the same correlations with every axis, up to sign. Only those that do are
    compared in the data.
    """
    keys = np.abs(fit.correlations @ np.random.default_rng(0).uniform(1, 2, fit.count))
    order = np.argsort(keys, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(keys[order]) > 1e-9) + 1)
    pairs = [(int(run.min()), int(at)) for run in runs if len(run) > 1 for at in np.sort(run)[1:]]
    if not pairs:
        return []
    first, second = np.array(pairs).T
    found = np.abs(_correlations(fit, first, second)) > 1 - 1e-12
    return sorted(pair for pair, is_twin in zip(pairs, found, strict=True) if is_twin)


def _correlations(fit: Fit, first: Integers, second: Integers) -> Floats:
    both, count = fit.z.columns(np.concatenate([first, second])), len(first)

    def products(block: RowBlock) -> Floats:
        sums = np.zeros((3, count))
        for _, rows in block.pieces():
            left, right = rows[:, :count], rows[:, count:]
            sums += [(left * right).sum(axis=0), (left**2).sum(axis=0), (right**2).sum(axis=0)]
        return sums

    mixed, left, right = both.sum(products)
    return ratio(mixed, np.sqrt(left * right), 0)


def chance_of_an_arch(x: Floats, y: Floats, weights: Floats) -> float:
    """The p-value of a parabola in x that explains most of y and turns among the points, or 1."""
    from scipy.special import fdtrc

    if (distinct := len(np.unique(x.round(9)))) < _FEWEST_ON_A_CURVE:
        return 1
    weights, x, y = weights / weights.sum(), x / abs(x).max(), y / abs(x).max()
    roots, powers = np.sqrt(weights), np.vander(x, 3)
    terms = np.linalg.lstsq(roots[:, None] * powers, roots * y)[0]
    left = max(weights @ (y - powers @ terms) ** 2 / (weights @ (y - weights @ y) ** 2), 1e-12)
    slopes = 2 * terms[0] * x + terms[1]
    if left > _MOST_OFF_A_CURVE or slopes.min() * slopes.max() >= 0:
        return 1
    if _are_three_clumps(np.column_stack([x, y, powers @ terms]), weights, np.sign(terms[0])):
        return 1
    # A few heavy points would always lie on some parabola.
    freedom = max(min(float(1 / (weights @ weights)), distinct) - 3, 1)
    return float(fdtrc(1, freedom, freedom * (1 / left - 1)))


def _are_three_clumps(points: Floats, weights: Floats, opening: float) -> bool:
    """Any three clumps lie on a parabola. On a gradient, the points of each follow it too.

    `points` have an x, a y, and the y of the parabola, whose `opening` is 1 if it is upwards.
    """
    plane, (x, y, _) = points[:, :2], points.T
    start = plane[[x.argmin(), x.argmax(), (opening * y).argmin()]]
    clumps, _ = k_means(plane, weights, start, 10)
    within = points - associations.centres(clumps, 3, points, weights)[clumps]
    if weights @ np.square(within[:, :2]).sum(axis=1) < _LEAST_WITHIN_CLUMPS * weights @ (
        x**2 + y**2
    ):
        return True
    along = associations.correlations(within[:, 2], within[:, 1:2], weights)[0]
    return not along >= _LEAST_ALONG_A_CURVE


def bend_of(path: Floats) -> int:
    """1 for ordered points that cross the map in a U, −1 for an arch, and otherwise 0."""
    x, y = path.T
    if abs(np.sign(np.diff(x)).sum()) < len(x) - 1:
        return 0
    ends, middle = y[[0, -1]], y[1:-1].mean()
    return int((ends > middle).all()) - int((ends < middle).all())
