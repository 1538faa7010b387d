from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from reportgen._support.formatting import fixed
from reportgen.blocks.base import Axes, Captioned, part_shown
from reportgen.document import Node, Prose
from reportgen.errors import listing
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.results.associations import Associations


class AssociationMap(Captioned["Associations"]):
    """A heat map of how much of each component each annotation explains."""

    kind = "associations"
    main = "axes"
    example = "associations: {axes: [1, 2, 3]}"
    needs = "associations"

    axes: Annotated[Axes, Field(max_length=14)] | None = None
    """By default, the first ten."""
    top: Annotated[Count, Field(le=35)] = 15
    """The most annotations to show: those that explain most variance."""

    def show(self, source: Associations, context: Context) -> Sequence[Node]:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.plots import associations
        from reportgen.results.associations import LEVEL

        if source.untested and not source.links:
            reasons = (f"{name} has {why}" for name, why in source.untested.items())
            words = "No annotation can be tested against the components: %s."
            return [Prose.of(words, listing(reasons, 5))]
        if not source.links:
            return [Prose("The data have no annotation to test against the components.")]
        rank = source.analysis.fit.rank
        axes = source.analysis.axes(self.axes or range(1, min(rank, 10) + 1))
        rows = ranked(source.explained, self.top)
        table = source.tables()["shares"]().take(rows, axes)
        values, significant = table.matrix(), source.p_values[np.ix_(rows, axes)] < LEVEL
        cells = np.argwhere(significant)[ranked(values[significant], 3)]
        strongest = listing(
            f"{table.labels[r]} on {table.names[c]} ({fixed(values[r, c], 2)})" for r, c in cells
        )
        draw = partial(
            associations.shares,
            values=values,
            significant=significant,
            rows=table.labels.tolist(),
            columns=table.names.tolist(),
        )
        figure = self.figure(
            draw,
            "The share of each component's variance that each annotation explains (r² or η²).",
            f"A heat map. The strongest links are {strongest}."
            if strongest
            else "A heat map in which no link is significant.",
            height=20 + 20 * len(rows),
            width=100 + 44 * len(axes),
            note=f"A star marks an adjusted p-value under {LEVEL}. "
            + part_shown(len(rows), len(source.links), "top annotations"),
            data=table,
        )
        return [figure]
