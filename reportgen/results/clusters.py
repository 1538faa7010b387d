"""Clusters of individuals, and what marks each."""

from dataclasses import dataclass, fields
from functools import cached_property, partial
from itertools import groupby, islice
from operator import attrgetter

import numpy as np

from reportgen._support.arrays import Floats, Integers, Labels, as_labels
from reportgen._support.messages import say, series
from reportgen.columns import Annotation, Categories
from reportgen.dataset import Annotations, Dataset
from reportgen.matrix.block import RowBlock
from reportgen.matrix.moments import ratio
from reportgen.numerics import associations
from reportgen.numerics.describe import ranked
from reportgen.numerics.partition import Partition
from reportgen.results.analysis import Analysis, OfAnalysis
from reportgen.results.cluster_annotations import MARKS_FROM, Mark, marks
from reportgen.table import Table, Tables

_MOST_MARKERS = 10
_MOST_TYPICAL = 5
_WEAK_SILHOUETTE = 0.25


def _cluster_sums(block: RowBlock, labels: Integers, weights: Floats, count: int) -> Floats:
    members = np.zeros((len(labels), count))
    members[np.arange(len(labels)), labels] = weights
    return block.transposed_times(members).T


@dataclass(frozen=True, eq=False)
class Clusters(OfAnalysis):
    """Found on the first `components` axes, and stored in the annotation `into`.

    `annotations` are those by which they are described.
    """

    partition: Partition
    components: int
    exact: bool
    into: str
    annotations: Annotations

    @property
    def names(self) -> Labels:
        return as_labels([f"C{number + 1}" for number in range(self.partition.count)])

    @property
    def annotation(self) -> Categories:
        return Categories(self.partition.labels, tuple(self.names))

    @property
    def weak(self) -> bool:
        return bool(self.partition.widths.mean() < _WEAK_SILHOUETTE)

    @property
    def heights(self) -> Floats:
        """The merges' heights, as in R's `ward.D2`: two single rows merge at their distance."""
        masses = self.analysis.fit.masses
        return np.sqrt(2 * self.partition.tree.losses / float(masses[masses > 0].mean()))

    def _totals(self, values: Floats) -> Floats:
        return associations.totals(self.partition.labels, values, self.partition.count)

    @cached_property
    def profiles(self) -> Floats:
        """Each cluster's means, in standard deviations from the overall mean: a row for each."""
        fit, sums = self.analysis.fit, partial(_cluster_sums, count=self.partition.count)
        means = fit.z.sum(sums, self.partition.labels, self.analysis.fit.shares)
        in_spreads = ratio(means, np.sqrt(fit.geometry.variances), 0)
        return ratio(in_spreads, self._totals(fit.shares)[:, None])

    @cached_property
    def v_tests(self) -> Floats:
        variance = np.full(self.profiles.shape[1], 1 / self.analysis.fit.geometry.total_mass)
        mass = self._totals(self.analysis.fit.shares)
        squares = self._totals(self.analysis.fit.shares**2)
        return associations.v_tests(self.profiles, variance, mass, squares)

    @cached_property
    def centres(self) -> Floats:
        found = self.partition
        return associations.centres(
            found.labels, found.count, self.analysis.fit.scores, self.analysis.fit.shares
        )

    def markers(self, cluster: int, sign: int, most: int) -> Integers:
        """The variables that are most clearly high, or low, in a cluster."""
        v_tests = sign * self.v_tests[cluster]
        marked = np.flatnonzero(v_tests >= MARKS_FROM)
        return marked[ranked(v_tests[marked].round(9), most)]

    def tables(self) -> Tables:
        analysis, geometry, tried = self.analysis, self.analysis.fit.geometry, self.partition.tried

        def by_variable(values: Floats) -> Table:
            return Table.of_matrix(analysis.variables, self.names, values.T)

        return {
            "groups": self._groups,
            "markers": self._markers,
            "categories": partial(self._marked, are_levels=True),
            "supplementary": partial(self._marked, are_levels=False),
            "typical": partial(self.typical, _MOST_TYPICAL),
            "means": lambda: by_variable(
                geometry.decode(self.profiles * np.sqrt(geometry.variances))
            ),
            "profiles": lambda: by_variable(self.profiles),
            "v_tests": lambda: by_variable(self.v_tests),
            "centres": lambda: Table.of_matrix(
                self.names, analysis.components, self.centres, self.into
            ),
            "silhouettes": lambda: Table.of_columns(
                list(map(str, tried)), {"silhouette": list(tried.values())}, "clusters"
            ),
        }

    def typical(self, most: int) -> Table:
        """The members that lie nearest to each centre."""
        labels, scores = self.partition.labels, self.analysis.fit.scores
        squares = np.zeros(len(labels))
        for axis in range(self.components):
            squares += np.square(scores[:, axis] - self.centres[labels, axis])
        data, rounded = self.analysis.dataset, (squares / (squares.max() or 1)).round(12)
        chosen: list[int] = []
        for cluster in range(self.partition.count):
            members = np.flatnonzero(labels == cluster)
            near = members[rounded[members] <= np.sort(rounded[members])[:most][-1]]
            chosen += sorted(near, key=lambda row: (rounded[row], data.individuals[row]))[:most]
        columns = {"cluster": self.names[labels], "distance": np.sqrt(squares)}
        return data.as_own(Table.of_columns(data.individuals, columns)).take(chosen)

    @cached_property
    def marks(self) -> list[Mark]:
        found = self.partition
        return marks(self.annotations, found.labels, found.count, self.analysis.fit.shares)

    def _marked(self, are_levels: bool) -> Table:
        """`categories`, or else `supplementary`."""
        fitting = (mark for mark in self.marks if (mark.level is not None) == are_levels)
        found = [
            mark
            for _, of_cluster in groupby(fitting, attrgetter("cluster"))
            for mark in islice(of_cluster, _MOST_MARKERS)
        ]
        labels = [
            self._label(mark.cluster, say("level-label", name=mark.name, level=mark.level))
            if are_levels
            else self._label(mark.cluster, mark.name)
            for mark in found
        ]
        columns = {
            "v_test": [mark.v_test for mark in found],
            "percent" if are_levels else "mean": [mark.own for mark in found],
            "overall": [mark.overall for mark in found],
        }
        return Table.of_columns(labels, columns)

    def _label(self, cluster: int, name: str) -> str:
        return say("cluster-label", cluster=f"C{cluster + 1}", name=name)

    def _mostly(self, sizes: Integers) -> Labels:
        """The categories that hold most of a cluster, and clearly more of it than of the rest."""
        found: list[list[tuple[float, str]]] = [[] for _ in sizes]
        for name, annotation in self.analysis.supplementary(self.analysis.dataset).items():
            if not isinstance(annotation, Categories):
                continue
            width = len(annotation.levels) + 1  # Level 0 holds the gaps.
            pairs = self.partition.labels * width + annotation.codes + 1
            cells, counts = np.unique(pairs, return_counts=True)
            clusters, levels = np.divmod(cells, width)
            present = associations.totals(clusters, counts * (levels > 0), len(sizes))
            every, rows = associations.totals(levels, counts, width), present.sum()
            for at in np.flatnonzero((2 * counts > sizes[clusters]) & (levels > 0)):
                own, usual = present[clusters[at]], every[levels[at]] / rows
                share, error = counts[at] / own, usual * (1 - usual) * (1 / own - 1 / rows)
                if share - usual > max(MARKS_FROM * np.sqrt(error), 0.1):
                    level = annotation.levels[levels[at] - 1]
                    group = say(
                        "clusters-mostly-level", name=name, level=level, percent=100 * share
                    )
                    found[clusters[at]].append((-share, group))
        return as_labels([series(text for _, text in sorted(each)[:2]) or None for each in found])

    def _groups(self) -> Table:
        found, clusters = self.partition, range(self.partition.count)
        sizes = self.annotation.sizes
        widths = associations.centres(
            found.labels[found.sample], found.count, found.widths[:, None]
        )

        def named(sign: int) -> Labels:
            chosen = [self.analysis.variables[self.markers(at, sign, 3)] for at in clusters]
            return as_labels(
                [series(say("brief", name=n) for n in names) or None for names in chosen]
            )

        columns = {
            "count": sizes,
            "percent": 100 * sizes / sizes.sum(),
            "silhouette": widths[:, 0],
            "high": named(1),
            "low": named(-1),
            "mostly": self._mostly(sizes),
        }
        return Table.of_columns(self.names, columns, self.into)

    def _markers(self) -> Table:
        cells = [
            (cluster, variable)
            for cluster in range(self.partition.count)
            for variable in ranked(abs(self.v_tests[cluster]).round(9), _MOST_MARKERS)
            if abs(self.v_tests[cluster, variable]) >= MARKS_FROM
        ]
        clusters, variables = np.array(cells, int).reshape(-1, 2).T
        columns = {
            "v_test": self.v_tests[clusters, variables],
            "mean": self.table("means").matrix()[variables, clusters],
            "overall": self.analysis.fit.geometry.center[variables],
        }
        labels = map(self._label, clusters, self.analysis.variables[variables])
        return Table.of_columns(list(labels), columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustered(Dataset):
    """A dataset with its latest `clusters`. `found` names all the annotations that hold any."""

    clusters: Clusters
    found: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, clusters: Clusters) -> "Clustered":
        found = (*found_in(data), clusters.into)
        data = data.derive(annotations={**data.annotations, clusters.into: clusters.annotation})
        parts = {each.name: getattr(data, each.name) for each in fields(Dataset)}
        return cls(**parts, clusters=clusters, found=found)

    def tables(self) -> Tables:
        return {**self.clusters.tables(), **super().tables()}


def not_from_scores(analysis: Analysis, data: Dataset) -> dict[str, Annotation]:
    """The columns of `data` that made no axis, and were not made from any."""
    return {n: each for n, each in analysis.supplementary(data).items() if n not in found_in(data)}


def found_in(data: Dataset) -> tuple[str, ...]:
    """The annotations that were made from scores, and so cannot be tested against them."""
    return data.found if isinstance(data, Clustered) else ()
