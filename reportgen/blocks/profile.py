from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from reportgen._support.formatting import significant
from reportgen.blocks.base import Captioned
from reportgen.document import Node
from reportgen.errors import ReportError, listing, located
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
            curves.Curve("Mean", x.values, mean),
            curves.Curve("Least and greatest", x.values, summary.column("min"), 3, guide=True),
            curves.Curve("", x.values, summary.column("max"), 3, guide=True),
        ]
        panels = [curves.CurvePanel(lines, "Value")]
        figure = self.figure(
            partial(curves.curves, panels=panels, x_title="Variable", names=x.names, time=x.time),
            "The individuals' values along the variables.",
            f"The mean peaks at {names[mean.argmax()]} ({significant(mean.max())}), and is lowest "
            f"at {names[mean.argmin()]} ({significant(mean.min())}).",
            height=190,
            note=f"Not shown: {listing(self.omit)}." if self.omit else "",
            data=summary,
        )
        return [figure]
