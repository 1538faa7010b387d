"""Divides the individuals into clusters, the same ones whatever the order of the rows."""

from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.formatting import counted
from reportgen.errors import ReportError
from reportgen.numerics import clustering
from reportgen.numerics.associations import centres, totals
from reportgen.numerics.clustering import Tree
from reportgen.numerics.fit import Fit, canonical_order

MOST_TRIED = 10
SAMPLED_ROWS = 3000
_CLEAR_DROP = 2
_NEARLY_AS_GOOD = 0.7
_MOST_CONVERGED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters are numbered from the largest down.

    For each leaf of `tree`, `leaves` has its cluster, `members` one of its rows and `sizes` their
    number. The leaves of a k-means tree are its clusters.

    `sample` are the rows whose silhouette `widths` were measured, and `tried` has their mean for
    each number of clusters that was considered.
    """

    labels: Integers
    tree: Tree
    leaves: Integers
    members: Integers
    sizes: Integers
    sample: Integers
    widths: Floats
    tried: dict[int, float]

    @property
    def count(self) -> int:
        return int(self.leaves.max()) + 1


def _spread(order: Integers, most: int) -> Integers:
    """Evenly spaced along the order, with both of its ends."""
    places: Integers = np.linspace(0, len(order) - 1, min(most, len(order))).round().astype(int)
    return order[places]


def _grown(points: Floats, masses: Floats) -> tuple[Tree, Integers, Integers]:
    """Ward's tree, a point of each leaf, and each point's leaf. Equal neighbours share one."""
    apart = np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-10 * np.abs(points).max()
    members, leaf = np.flatnonzero(np.append(True, apart)), np.append(0, np.cumsum(apart))
    return clustering.ward(points[members], totals(leaf, masses, len(members))), members, leaf


def _best(tree: Tree, counts: Integers, silhouettes: Floats) -> int:
    """The position of the greatest silhouette, or of a finer cut that is clear and nearly as good.

    The silhouette alone stops at the widest gap, and merges groups that lie on one side of it.
    """
    gains = np.append(tree.losses[::-1], np.inf)
    clear = gains[counts - 2] >= _CLEAR_DROP * (1 + 1e-9) * gains[counts - 1]
    good = silhouettes >= _NEARLY_AS_GOOD * silhouettes.max()
    return int(np.flatnonzero(clear & good).max(initial=silhouettes.argmax()))


def partition(fit: Fit, components: int, count: int | None, exact: bool) -> Partition:
    """Ward's method if `exact`, and otherwise k-means from Ward's clusters of a sample.

    With no `count`, `_best` chooses it. Rows of no mass join the nearest centre.
    """
    scores, masses = fit.scores[:, :components], fit.masses
    order = canonical_order(fit, components)
    grown = order if exact else _spread(order, SAMPLED_ROWS)
    tree, members, leaf = _grown(scores[grown], masses[grown])
    if count and count > tree.leaves:
        raise ReportError(
            f"the scores have only {counted(tree.leaves, 'distinct position')}. Lower `clusters`.",
            option="clusters",
        )
    measured = _spread(np.arange(len(grown)), SAMPLED_ROWS // 2)
    sample, tried = grown[measured], {}
    if not count:
        counts = range(2, max(min(MOST_TRIED, tree.leaves, len(grown) // 3), 2) + 1)
        cuts = [tree.cut(each)[leaf[measured]] for each in counts]
        means = [float(each.mean()) for each in clustering.silhouettes(scores[sample], cuts)]
        count = counts[_best(tree, np.array(counts), np.round(means, 9))]
        tried = dict(zip(counts, means, strict=True))
    cut = tree.cut(count)[leaf]
    middles = centres(cut, count, scores[grown], masses[grown])
    if exact:
        labels = clustering.nearest(scores, middles)
        labels[grown], members, sizes = cut, grown[members], np.bincount(leaf)
    else:
        labels, middles = _k_means(scores, masses, middles, order)
        count = len(sizes := np.bincount(labels))
        members = _firsts(labels, count)
        tree = clustering.ward(middles, totals(labels, masses, count))
    (widths,) = clustering.silhouettes(scores[sample], [labels[sample]])
    earliest = _firsts(labels[order], count)
    labels = np.argsort(np.lexsort((earliest, -np.bincount(labels))))[labels]
    tried = tried or {count: float(widths.mean())}
    return Partition(labels, tree, labels[members], members, sizes, sample, widths, tried)


def _firsts(labels: Integers, count: int) -> Integers:
    """Where each label first comes, or past the end."""
    firsts = np.full(count, len(labels))
    np.minimum.at(firsts, labels, np.arange(len(labels)))
    return firsts


def _k_means(
    scores: Floats, masses: Floats, middles: Floats, order: Integers
) -> tuple[Integers, Floats]:
    """Converges on as many rows as is cheap, then makes a few passes over all."""
    rows = _spread(order, _MOST_CONVERGED_ROWS)
    _, found = clustering.k_means(scores.T.take(rows, axis=1).T, masses[rows], middles, 300)
    return clustering.k_means(scores, masses, found, 5)
