"""Ward's method and k-means, on weighted points."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Integers
from reportgen.numerics import scheduling
from reportgen.numerics.associations import totals
from reportgen.numerics.moments import ratio

_CELLS_PER_PIECE = 100_000
_PIECES_PER_RUN = 5


@dataclass(frozen=True, eq=False)
class Tree:
    """Merge m joins the nodes `children[m]` into node `leaves + m`, in order of rising `losses`.

    A loss is the variance that a merge moves from between the clusters to within them.
    """

    children: Integers
    losses: Floats

    @property
    def leaves(self) -> int:
        return len(self.losses) + 1

    def tops(self, count: int) -> Integers:
        """For each leaf, the node that holds it once only `count` clusters are left."""
        made = self.leaves - count
        parents = np.arange(self.leaves + made)
        parents[self.children[:made]] = self.leaves + np.arange(made)[:, None]
        while not np.array_equal(above := parents[parents], parents):
            parents = above
        return parents[: self.leaves]

    def cut(self, count: int) -> Integers:
        return np.unique(self.tops(count), return_inverse=True)[1]


def _pieces(count: int, width: int) -> list[slice]:
    step = max(1, _CELLS_PER_PIECE // width)
    return [slice(start, start + step) for start in range(0, count, step)]


def _first_least(costs: Floats) -> Integers:
    """In each row. Answers on a scale tie often, and rounding must not be what decides."""
    least = np.minimum.reduce(costs, axis=1, keepdims=True)
    return np.asarray((costs <= least + 1e-9 * abs(least)).argmax(axis=1))


def _lifted(points: Floats) -> tuple[Floats, Floats]:
    """Two matrices whose product is the squared distance between each two points."""
    left, right = np.empty((2, points.shape[1] + 2, len(points)))
    left[2:], right[2:] = -2 * points.T, points.T
    left[0] = right[1] = np.einsum("ij,ij->i", points, points)
    left[1] = right[0] = 1
    return left.T, right


def _cheapest(centres: Floats, masses: Floats, asked: Integers) -> tuple[Integers, Floats]:
    """The partner whose merge with each of `asked` loses least, and that loss."""
    (left, right), inverse = _lifted(centres), 1 / masses
    partners = np.empty(len(asked), int)

    def search(pieces: list[slice]) -> None:
        for piece in pieces:
            rows = asked[piece]
            costs = left[rows] @ right
            costs /= inverse[rows, None] + inverse
            costs[np.arange(len(rows)), rows] = np.inf
            partners[piece] = _first_least(costs)

    pieces = _pieces(len(asked), len(centres))
    runs = [pieces[at : at + _PIECES_PER_RUN] for at in range(0, len(pieces), _PIECES_PER_RUN)]
    list(scheduling.here([partial(search, run) for run in runs]))
    distances = np.square(centres[asked] - centres[partners]).sum(axis=1)
    return partners, distances / (inverse[asked] + inverse[partners])


def ward(points: Floats, masses: Floats) -> Tree:
    """Merges all mutually nearest pairs at once, in memory that grows with the points alone.

    A merge brings no cluster nearer to another, so only those that lost their partner look again.
    """
    centres, masses, count = points.copy(), masses.copy(), len(points)
    nodes, floors, stale = np.arange(count), np.zeros(count), np.ones(count, bool)
    partners, costs = np.zeros(count, int), np.zeros(count)
    children, losses, made = np.empty((count - 1, 2), int), np.empty(count - 1), 0
    while len(nodes) > 1:
        found = _cheapest(centres, masses, stale.nonzero()[0])
        partners[stale], costs[stale] = found
        own = np.arange(len(nodes))
        mutual = ((partners[partners] == own) & (own < partners)).nonzero()[0]
        # Among equal costs, partners can form a ring with no mutual pair.
        first = mutual if len(mutual) else _first_least(costs[None])
        second, new = partners[first], slice(made, made := made + len(first))
        children[new, 0], children[new, 1] = nodes[first], nodes[second]
        floor = np.maximum(floors[first], floors[second])
        losses[new] = floors[first] = np.maximum(costs[first], floor)
        masses[first] += masses[second]
        pull = (masses[second] / masses[first])[:, None]
        centres[first] += pull * (centres[second] - centres[first])
        nodes[first] = np.arange(count + new.start, count + new.stop)
        changed, gone = np.zeros((2, len(nodes)), bool)
        changed[first] = changed[second] = gone[second] = True
        kept = own[~gone]
        stale, partners = (changed | changed[partners])[kept], kept.searchsorted(partners[kept])
        centres, masses, nodes = centres.take(kept, axis=0), masses[kept], nodes[kept]
        floors, costs = floors[kept], costs[kept]
    order = np.argsort((losses / (losses.max(initial=0) or 1)).astype(np.float32), kind="stable")
    renamed = np.append(np.arange(count), count + np.argsort(order))
    return Tree(renamed[children[order]], losses[order])


def nearest(points: Floats, centres: Floats) -> Integers:
    """The first of the nearest centres. `argmax` is several times slower along so short an axis."""
    halves, labels = np.square(centres).sum(axis=1)[:, None] / 2, np.empty(len(points), np.intp)
    countdown = np.arange(len(centres), 0, -1, dtype=np.min_scalar_type(len(centres)))[:, None]
    for piece in _pieces(len(points), len(centres)):
        nearness = centres @ points[piece].T
        nearness -= halves
        labels[piece] = len(centres) - ((nearness == nearness.max(axis=0)) * countdown).max(axis=0)
    return labels


def _sums(points: Floats, masses: Floats, labels: Integers, count: int) -> Floats:
    """For each cluster: the weighted sum of its points, its mass, and how many points have any."""
    columns = [*(masses * column for column in points.T), masses, np.sign(masses)]
    return np.column_stack([totals(labels, column, count) for column in columns])


def k_means(points: Floats, masses: Floats, centres: Floats, passes: int) -> Integers:
    """Lloyd's iteration, until no point moves. It stops short of emptying a cluster."""
    count, labels = len(centres), nearest(points, centres)
    sums = _sums(points, masses, labels, count)
    for _ in range(passes):
        centres = np.where(sums[:, -1:] > 0, ratio(sums[:, :-2], sums[:, -2:-1]), centres)
        moved = np.flatnonzero((new := nearest(points, centres)) != labels)
        sums += _sums(points[moved], masses[moved], new[moved], count)
        sums -= _sums(points[moved], masses[moved], labels[moved], count)
        if not len(moved) or not sums[:, -1].all():
            break
        labels = new
    return labels


def silhouettes(points: Floats, partitions: list[Integers]) -> list[Floats]:
    """Rousseeuw's width of each point under each partition; 0 for a point that is alone."""
    memberships = [labels[:, None] == np.unique(labels) for labels in partitions]
    (left, right), indicators = _lifted(points), np.hstack(memberships, dtype=float)
    sums, widths = np.empty(indicators.shape), []
    for piece in _pieces(len(points), len(points)):
        squares = left[piece] @ right
        np.fill_diagonal(squares[:, piece], 0)
        sums[piece] = np.sqrt(np.abs(squares, out=squares), out=squares) @ indicators
    for members in memberships:
        own, sums = np.hsplit(sums, [members.shape[1]])
        means = ratio(own, members.sum(axis=0) - members)
        inside, outside = means[members], np.where(members, np.inf, means).min(axis=1)
        outside = np.where(np.isinf(outside), inside, outside)
        widths.append(ratio(outside - inside, np.maximum(inside, outside), 0))
    return widths
