from functools import partial
from typing import Annotated

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned
from reportgen.blocks.parts import part_shown
from reportgen.document import Prose, Shown
from reportgen.hints import Associations
from reportgen.kinds import Context
from reportgen.options import Count


class AssociationMap(Captioned[Associations]):
    """A heat map of how much of each component each annotation explains."""

    kind = "associations"
    main = "axes"
    example = "associations: {axes: [1, 2, 3]}"
    needs = "associations"

    axes: Annotated[Axes, Field(max_length=14)] | None = None
    """By default, the first ten."""
    top: Annotated[Count, Field(le=35)] = 15
    """The most annotations to show: those that explain most variance."""

    def show(self, source: Associations, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.plots import matrices
        from reportgen.results.associations import LEVEL

        if source.untested and not source.links:
            reasons = (
                say("has-obstacle", name=name, obstacle=why)
                for name, why in source.untested.items()
            )
            return Prose.of("%s", say("associations-none-testable", reasons=listed(reasons, 5)))
        if not source.links:
            return Prose(say("associations-none"))
        rank = source.analysis.fit.rank
        axes = source.analysis.axes(self.axes or range(1, min(rank, 10) + 1))
        rows = ranked(source.explained, self.top)
        table = source.table("shares").take(rows, axes)
        values, significant = table.matrix(), source.p_values[np.ix_(rows, axes)] < LEVEL
        cells = np.argwhere(significant)[ranked(values[significant], 3)]
        strongest = listed(
            say("associations-link", name=table.labels[r], axis=table.names[c], share=values[r, c])
            for r, c in cells
        )
        draw = partial(matrices.shares, rows=table.labels.tolist(), columns=table.names.tolist())
        draw = partial(draw, values=values, significant=significant)
        caption, alt = say("associations-caption"), say("associations-alt", links=strongest)
        cut = part_shown(len(rows), len(source.links), "top-annotations")
        note = sentences(say("associations-stars", level=LEVEL), cut)
        height, width = 20 + 20 * len(rows), 100 + 44 * len(axes)
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=table)
