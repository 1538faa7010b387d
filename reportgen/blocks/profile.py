from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from reportgen._support.messages import listed, say
from reportgen.blocks.base import Captioned
from reportgen.document import Node
from reportgen.errors import ReportError, located
from reportgen.kinds import Context
from reportgen.options import Several

if TYPE_CHECKING:
    from reportgen.dataset import Dataset


class Profile(Captioned["Dataset"]):
    """The mean, least and greatest value along the variables, as suits spectra."""

    kind = "profile"
    example = "profile: {omit: body_mass_g}"
    needs = "dataset"

    omit: Several[str] = ()
    """Variables that are no part of the curve."""

    def show(self, source: Dataset, context: Context) -> Sequence[Node]:
        import numpy as np

        from reportgen.plots import curves
        from reportgen.results.positions import Positions
        from reportgen.table import position

        kept = ~np.isnan(source.moments.mean)
        with located(option="omit"):
            kept[[position(source.variables, name, "variable") for name in self.omit]] = False
        if kept.sum() < 2:
            raise ReportError("a curve needs two variables that have values. Remove this block.")
        summary = source.tables()["summary"]().take(kept)
        names, mean = summary.labels, summary.column("mean")
        x = Positions.of(names)
        lines = [
            curves.Curve(say("profile-mean"), x.values, mean),
            curves.Curve(say("profile-range"), x.values, summary.column("min"), 3, guide=True),
            curves.Curve("", x.values, summary.column("max"), 3, guide=True),
        ]
        panels = [curves.CurvePanel(lines, say("value"))]
        figure = self.figure(
            partial(
                curves.curves, panels=panels, x_title=say("variable"), names=x.names, time=x.time
            ),
            say("profile-caption"),
            say(
                "profile-alt",
                peak=names[mean.argmax()],
                high=mean.max(),
                trough=names[mean.argmin()],
                low=mean.min(),
            ),
            height=190,
            note=say("profile-omitted", names=listed(self.omit)) if self.omit else "",
            data=summary,
        )
        return [figure]
