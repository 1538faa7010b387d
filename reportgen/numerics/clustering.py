"""Ward's method and k-means, on weighted points."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen._support import parallel
from reportgen._support.arrays import Floats, Integers
from reportgen.matrix.moments import ratio
from reportgen.numerics import associations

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
    """The position of each row's least cost. Costs that differ only by rounding are tied."""
    least = np.minimum.reduce(costs, axis=1, keepdims=True)
    return np.asarray((costs <= least + 1e-9 * abs(least)).argmax(axis=1))


def _lifted(points: Floats) -> tuple[Floats, Floats]:
    """Two matrices whose product is the squared distance between each two points."""
    left, right = np.empty((2, points.shape[1] + 2, len(points)))
    right[2:] = points.T
    np.multiply(right[2:], -2, out=left[2:])
    left[0] = right[1] = np.vecdot(points, points)
    left[1] = right[0] = 1
    return left.T, right


def _cheapest(centres: Floats, inverse: Floats, asked: Integers) -> Integers:
    """The partner whose merge with each of `asked` loses least. `inverse` is 1 over the masses."""
    (left, right), step = _lifted(centres), max(1, _CELLS_PER_PIECE // len(centres))
    uneven = np.count_nonzero(inverse != inverse[0])

    def search(rows: Integers) -> Integers:
        costs = left.take(rows, axis=0).dot(right)
        if uneven:
            costs /= inverse[rows, None] + inverse
        costs[np.arange(len(rows)), rows] = np.inf
        return _first_least(costs)

    def search_run(rows: Integers) -> Integers:
        return np.concatenate([search(rows[at : at + step]) for at in range(0, len(rows), step)])

    if len(asked) <= step:
        return search(asked)
    run = _PIECES_PER_RUN * step
    calls = [partial(search_run, asked[at : at + run]) for at in range(0, len(asked), run)]
    return np.concatenate(list(parallel.here(calls)))


def ward(points: Floats, masses: Floats) -> Tree:
    """Merges all mutually nearest pairs at once, in memory that grows with the points alone.

    A merge brings no cluster nearer to another, so only those that lost their partner look again.
    """
    centres, inverse, count = points.copy(), 1 / masses, len(points)
    nodes, partners, stale = np.arange(count), np.zeros(count, int), np.arange(count)
    children, losses, made = np.empty((count - 1, 2), int), np.zeros(2 * count - 1), 0
    while len(nodes) > 1:
        partners[stale] = _cheapest(centres, inverse, stale)
        own = np.arange(len(nodes))
        first = ((partners[partners] == own) & (own < partners)).nonzero()[0]
        if not len(first):  # Among equal costs, partners can form a ring with no mutual pair.
            squares = np.square(centres[partners] - centres).sum(axis=1)
            first = _first_least((squares / (inverse + inverse[partners]))[None])
        second, new = partners[first], np.arange(count + made, count + made + len(first))
        middles, light, other = centres.take(first, axis=0), inverse[first], inverse[second]
        apart, both = centres.take(second, axis=0) - middles, light + other
        left, right, span = nodes[first], nodes[second], slice(made, made := made + len(first))
        children[span, 0], children[span, 1] = left, right
        # Rounding must not put a merge below those that it is made of.
        floor = np.maximum(losses[left], losses[right])
        losses[new] = np.maximum(np.vecdot(apart, apart) / both, floor)
        pull = light / both
        centres[first] = middles + pull[:, None] * apart
        nodes[first], inverse[first] = new, pull * other
        changed, nodes[second] = np.zeros(len(nodes), bool), -1
        changed[first] = changed[second] = True
        kept = (nodes >= 0).nonzero()[0]
        partners = partners[kept]
        stale = (changed[kept] | changed[partners]).nonzero()[0]
        partners = kept.searchsorted(partners)
        centres, inverse, nodes = centres.take(kept, axis=0), inverse[kept], nodes[kept]
    losses = losses[count:]
    order = np.argsort((losses / (losses.max(initial=0) or 1)).astype(np.float32), kind="stable")
    renamed = np.append(np.arange(count), count + np.argsort(order))
    return Tree(renamed[children[order]], losses[order])


def nearest(points: Floats, centres: Floats) -> Integers:
    """For each point, the first of the nearest centres."""
    halves, pieces = np.square(centres).sum(axis=1) / 2, _pieces(len(points), len(centres))
    return np.concatenate([(points[piece] @ centres.T - halves).argmax(axis=1) for piece in pieces])


def _centres(points: Floats, masses: Floats, labels: Integers, count: int) -> Floats:
    clusters, pieces = np.arange(count)[:, None], _pieces(len(points), count)
    sums = sum((labels[piece] == clusters) * masses[piece] @ points[piece] for piece in pieces)
    return sums / associations.totals(labels, masses, count)[:, None]


def k_means(points: Floats, masses: Floats, start: Floats, passes: int) -> tuple[Integers, Floats]:
    """Lloyd's iteration, until no point moves. It stops short of emptying a cluster.

    Gives each point's cluster and their centres, without any that was empty from the start.
    """
    count, labels = len(start), nearest(points, start)
    if not (filled := associations.totals(labels, masses, count) > 0).all():
        return k_means(points, masses, start[filled], passes)
    for _ in range(passes):
        new = nearest(points, _centres(points, masses, labels, count))
        if np.array_equal(new, labels) or not associations.totals(new, masses, count).all():
            break
        labels = new
    return labels, _centres(points, masses, labels, count)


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
