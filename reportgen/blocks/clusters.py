"""How the clusters came about, and what marks each."""

import math
from functools import partial
from typing import Annotated

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette
from reportgen.blocks.parts import extremes, heat_map, part_shown
from reportgen.document import Prose, Shown
from reportgen.hints import Clustered
from reportgen.kinds import Block, Context
from reportgen.options import Count, Integer

# A v-test that chance passes once in a thousand times, since a sentence has many to choose from.
_CLEAR = 3.3


class Dendrogram(Captioned[Clustered]):
    """The tree of Ward's merges, coloured by cluster. After k-means, the tree of its clusters."""

    kind = "dendrogram"
    main = "leaves"
    example = "dendrogram: {leaves: 20}"
    needs = "clusters"
    needs_variables = False

    leaves: Annotated[Integer, Field(ge=2, le=60)] | None = None
    """The most branches to draw. By default every individual up to 50, and otherwise 25."""
    palette: Palette = ()
    """A list of colours, or the name of a colour map."""

    def show(self, source: Clustered, context: Context) -> Shown:
        import numpy as np

        from reportgen.plots import trees

        clusters = source.clusters
        found, tree = clusters.partition, clusters.partition.tree
        count = min(max(self.leaves or (50 if tree.leaves <= 50 else 25), found.count), tree.leaves)
        tops, leaves, branch = np.unique(tree.tops(count), return_index=True, return_inverse=True)
        shown = slice(tree.leaves - count, None)
        nodes = np.append(tops, np.arange(2 * tree.leaves - count, 2 * tree.leaves - 1))
        sizes = np.bincount(branch, found.sizes).astype(int)
        named = len(found.labels) <= 200
        firsts = zip(source.individuals[found.members[leaves]], sizes.tolist(), strict=True)
        names = [
            label if size == 1 and named else say("rows", count=size) for label, size in firsts
        ]
        keys = [
            say("name-and-count", name=n, count=s)
            for n, s in zip(clusters.names, clusters.annotation.sizes, strict=True)
        ]
        draw = partial(
            trees.dendrogram,
            children=np.searchsorted(nodes, tree.children[shown]),
            heights=clusters.heights[shown],
            names=names,
            clusters=found.leaves[leaves],
            keys=keys,
            palette=self.palette,
        )
        caption = say("dendrogram-caption", ward=clusters.exact, components=clusters.components)
        alt = say("dendrogram-alt", count=found.count, sizes=listed(keys))
        height = max(45 + 10 * count, 30 + 12 * min(found.count, 20), 110)
        note = sentences(
            found.count < count and say("dendrogram-cut", count=found.count),
            count < tree.leaves and say("dendrogram-top", count=count),
        )
        data = source.table("groups")
        return self.figure(draw, caption, alt, height=height, width=420, note=note, data=data)


class ClusterList(Block[Clustered]):
    """A line for each cluster: its size, the columns that mark it, and its most typical rows."""

    kind = "clusters"
    main = "typical"
    example = "clusters"
    needs = "clusters"
    needs_variables = False

    typical: Annotated[Count, Field(le=20)] = 3
    """How many typical rows to name."""

    def show(self, source: Clustered, context: Context) -> Shown:
        groups, typical = source.table("groups"), source.clusters.typical(self.typical)
        values: list[str] = []
        of_shares = source.clusters.analysis.is_point.all()
        for at, name in enumerate(groups.labels):
            row = dict(zip(groups.names, (column[at] for column in groups.columns), strict=True))
            count, width = row["count"], row["silhouette"]
            measured = count > 1 and not math.isnan(width)
            size = say("cluster-size", count=count, measured=measured, silhouette=width)
            present = [mark for mark in ("high", "low", "mostly") if row[mark]]
            marks = [
                say("cluster-marks", mark=mark, names=row[mark], shares=of_shares)
                for mark in present
            ]
            members = typical.labels[typical.column("cluster") == name]
            names = listed(members, len(members))
            if not source.index_name and all(map(str.isdigit, members)):
                names = say("numbered-rows", count=len(members), numbers=names)
            member = say("cluster-member", count=count, names=names)
            values += [name, size, sentences(*marks, _by_annotations(source, at), member)]
        return Prose.of("\n".join(["- **%s** (%s). %s"] * len(groups.labels)), *values)


def _by_annotations(source: Clustered, cluster: int) -> str:
    """The clearest marks among the annotations, besides the categories that it mostly holds."""
    clear = [m for m in source.clusters.marks if m.cluster == cluster and abs(m.v_test) >= _CLEAR]
    numbers = [mark for mark in clear if mark.level is None]
    levels = [m for m in clear if m.level is not None and m.overall < m.own <= 50]
    means = listed(
        say("cluster-mean", name=m.name, mean=m.own, overall=m.overall) for m in numbers[:3]
    )
    shares = listed(
        say("cluster-share", name=m.name, level=m.level, percent=m.own, overall=m.overall)
        for m in levels[:2]
    )
    return sentences(
        shares and say("cluster-more-often", levels=shares),
        means and say("cluster-supplementary", means=means),
    )


class ClusterProfiles(Captioned[Clustered]):
    """A heat map of the clusters' means on the variables that mark them."""

    kind = "cluster_profiles"
    main = "top"
    example = "cluster_profiles"
    needs = "clusters"
    needs_variables = False

    top: Annotated[Count, Field(le=60)] = 30
    """The most variables to show. The clusters take turns to choose their highest."""

    def show(self, source: Clustered, context: Context) -> Shown:
        import numpy as np

        clusters = source.clusters
        turns = np.argsort(-clusters.v_tests.round(9), axis=1, kind="stable")[:, : self.top]
        chosen = np.array(list(dict.fromkeys(turns.T.ravel().tolist()))[: self.top])
        v_tests = clusters.v_tests[:, chosen]
        chosen = chosen[np.lexsort((-v_tests.max(axis=0), v_tests.argmax(axis=0)))]
        table = source.table("profiles").take(chosen)
        values = table.matrix()
        # One small, extreme cluster would otherwise bleach all the others.
        limit = float(np.clip(abs(values).max(), 0.5, 3))
        draw = heat_map(table, say("cluster-profiles-key"), (-limit, limit), printed=True)
        caption = say("cluster-profiles-caption")
        means = extremes(table.labels, values[:, 0])
        alt = say("cluster-profiles-alt", cluster=table.names[0], means=means)
        height = max(24 + (18 if len(chosen) <= 12 else 12) * len(chosen), 125)
        width = 170 + 36 * len(table.names)
        note = sentences(
            part_shown(len(chosen), len(clusters.analysis.variables), "top-variables"),
            abs(values).max() > limit and say("cluster-profiles-limit"),
        )
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=table)
