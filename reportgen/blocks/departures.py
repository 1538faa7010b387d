from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say, sentences
from reportgen.blocks.base import Captioned
from reportgen.blocks.parts import heat_map, part_shown
from reportgen.document import Shown
from reportgen.hints import Ca
from reportgen.kinds import Context
from reportgen.options import Count

# Beyond this, a few cells would bleach all the others.
_LIMIT = 8.0


class DepartureMap(Captioned[Ca]):
    """A heat map of how far each count lies from independence, in the order of the first axis."""

    kind = "departures"
    example = "departures: {rows: 12}"
    needs = "ca"
    because = "it compares a table of counts with independence"

    rows: Annotated[Count, Field(le=50)] = 25
    """The most rows to show: those that hold most of the inertia."""
    columns: Annotated[Count, Field(le=40)] = 15
    """The most columns to show, likewise."""

    def show(self, source: Ca, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import ranked

        fit = source.fit
        rows = ranked((fit.masses * fit.row_squares).round(12), self.rows)
        columns = ranked(fit.geometry.variances.round(12), self.columns)
        rows, columns = (
            rows[ranked(fit.scores[rows, 0])],
            columns[ranked(fit.coordinates[columns, 0])],
        )
        table = source.table("residuals").take(rows, columns)
        values = table.matrix()
        reach = float(np.quantile(abs(values), 0.97))
        limit = min(float(abs(values).max()), max(reach, _LIMIT))
        draw = heat_map(table, say("departures-key"), (-limit, limit), printed=limit < 100)
        row, column = np.unravel_index(values.argmax(), values.shape)
        alt = say("departures-alt", row=table.labels[row], column=table.names[column])
        note = sentences(
            say("departures-reading", tested=source.are_counts),
            part_shown(len(rows), fit.shape[0], "top-rows"),
            part_shown(len(columns), fit.shape[1], "top-columns"),
        )
        size = {"height": max(70 + 15 * len(rows), 140), "width": 190 + 40 * len(columns)}
        return self.figure(draw, say("departures-caption"), alt, note=note, data=table, **size)
