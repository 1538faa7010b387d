"""Divides weighted scores into clusters, the same ones whatever the order of the rows."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Integers
from reportgen.errors import ReportError
from reportgen.formatting import counted
from reportgen.numerics import clustering
from reportgen.numerics.associations import centres, totals
from reportgen.numerics.clustering import Tree

MOST_TRIED = 10
SAMPLED_ROWS = 3000
_MOST_CONVERGED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters are numbered along the first axis.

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
    """Ward's tree on the distinct points, with a point of each leaf and the leaf of each point."""
    rounded = (points / np.abs(points).max()).round(10) + 0.0
    _, members, leaf = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    leaf = leaf.ravel()
    return clustering.ward(points[members], totals(leaf, masses, len(members))), members, leaf


def _sorted_rows(scores: Floats, masses: Floats) -> Integers:
    rows = np.flatnonzero(masses > 0)
    # One irregular direction orders the rows as well as all the axes would, and in one sort.
    return rows[np.argsort((scores @ (1 / np.sqrt(np.arange(2.0, scores.shape[1] + 2))))[rows])]


def partition(scores: Floats, masses: Floats, count: int | None, exact: bool) -> Partition:
    """Ward's method if `exact`, and otherwise k-means from Ward's clusters of a sample.

    With no `count`, it is the one with the greatest mean silhouette. Rows of no mass join the
    nearest centre.
    """
    order = _sorted_rows(scores, masses)
    grown = order if exact else _spread(order, SAMPLED_ROWS)
    tree, members, leaf = _grown(scores[grown], masses[grown])
    if count and count > tree.leaves:
        raise ReportError(
            f"the scores have only {counted(tree.leaves, 'distinct position')}. Lower `clusters`.",
            option="clusters",
        )
    counts = (
        [count] if count else range(2, max(min(MOST_TRIED, tree.leaves, len(grown) // 3), 2) + 1)
    )
    cuts = [tree.cut(each)[leaf] for each in counts]
    measured = _spread(np.arange(len(grown)), SAMPLED_ROWS // 2)
    sample = grown[measured]
    widths = clustering.silhouettes(scores[sample], [cut[measured] for cut in cuts])
    means = [float(each.mean()) for each in widths]
    best = int(np.argmax(np.round(means, 9)))
    count, cut = counts[best], cuts[best]
    middles = centres(cut, count, scores[grown], masses[grown])
    if exact:
        labels = clustering.nearest(scores, middles)
        labels[grown], members, sizes = cut, grown[members], np.bincount(leaf)
    else:
        labels = _k_means(scores, masses, middles, order)
        _, members, labels = np.unique(labels, return_index=True, return_inverse=True)
        count, sizes = len(members), np.bincount(labels)
        middles = centres(labels, count, scores, masses)
        tree = clustering.ward(middles, totals(labels, masses, count))
        widths[best] = clustering.silhouettes(scores[sample], [labels[sample]])[0]
    labels = np.argsort(np.lexsort((middles / abs(middles).max()).round(9).T[::-1]))[labels]
    tried = dict(zip(counts, means, strict=True))
    return Partition(labels, tree, labels[members], members, sizes, sample, widths[best], tried)


def _k_means(scores: Floats, masses: Floats, middles: Floats, order: Integers) -> Integers:
    """Converges on as many rows as is cheap, then makes a few passes over all."""
    rows = _spread(order, _MOST_CONVERGED_ROWS)
    labels = clustering.k_means(scores[rows], masses[rows], middles, 300)
    found = centres(labels, len(middles), scores[rows], masses[rows])
    return clustering.k_means(scores, masses, found[~np.isnan(found[:, 0])], 5)
