from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned, extremes, warn_of_ties
from reportgen.document import Node
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.results.analysis import Analysis

_LIMIT = 2.5


class TopVariables(Captioned["Analysis"]):
    """For each component, a heat map of its leading variables over the individuals in its order."""

    kind = "top_variables"
    main = "axes"
    example = "top_variables: {axes: [1, 2]}"
    needs = "pca"

    axes: Annotated[Axes, Field(max_length=9)] | None = None
    """A panel for each. By default, the first three."""
    top: Annotated[Count, Field(le=60)] = 12
    """How many variables: those whose loadings are of greatest size."""
    individuals: Annotated[Count, Field(ge=2, le=2000)] = 200
    """The most individuals to show: half from each end of the component."""

    def show(self, source: Analysis, context: Context) -> Sequence[Node]:
        import numpy as np

        from reportgen.numerics.describe import ranked, strongest
        from reportgen.plots import bars, matrices

        fit, axes = source.fit, source.leading_axes(self.axes, 3)
        warn_of_ties(source, axes, context)
        total = len(fit.scores)
        half = min(self.individuals, total) // 2
        ends = np.r_[:half, total - min(self.individuals, total) + half : total]
        rows = np.array([ranked(-fit.scores[:, axis])[ends] for axis in axes])
        columns = np.array([strongest(fit.loadings[:, axis], self.top) for axis in axes])
        # One pass over the data serves every panel.
        values = fit.z.cells(rows.ravel(), columns.ravel())
        values /= np.sqrt(fit.geometry.variances[columns.ravel()])
        blocks = values.reshape(*rows.shape, *columns.shape)
        panels = [
            matrices.Strip(
                source.axis_title(axis), source.variables[top].tolist(), blocks[at, :, at].T
            )
            for at, (axis, top) in enumerate(zip(axes, columns, strict=True))
        ]
        across = bars.panel_columns(len(axes))
        note = sentences(
            say("top-variables-order"),
            len(ends) < total
            and say("top-variables-ends", low=half, high=len(ends) - half, total=total),
            say("top-variables-colours", limit=_LIMIT),
        )
        figure = self.figure(
            partial(matrices.strips, panels=panels, limit=_LIMIT, columns=across),
            say("top-variables-caption", axes=listed(source.components[axes])),
            say(
                "top-variables-alt",
                axis=source.axis_name(axes[0]),
                loadings=extremes(source.variables, fit.loadings[:, axes[0]]),
            ),
            height=max(-(-len(axes) // across) * (26 + 11 * columns.shape[1]), 125),
            note=note,
            data=source.tables()["loadings"]().take(np.unique(columns), axes),
        )
        return [figure]
