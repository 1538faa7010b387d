"""What resampling says of the axes and their loadings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from reportgen._support.formatting import general
from reportgen.blocks.base import Axes, Captioned, extremes, part_shown
from reportgen.document import Node, Prose
from reportgen.errors import ReportError, listing
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen._support.arrays import Floats
    from reportgen.results.bootstrap import Stability

_BECAUSE = {
    "unstable": "the direction is unstable",
    "like noise": "unrelated series could look as steady, so stability is not established",
    "too few units": "there are too few subjects or runs of rows to resample",
    "too few rows": "there are too few rows",
    "filled gaps": "over 5% of the values were filled in, not measured",
    "not leading": "an earlier axis has none",
}


def _without_intervals(source: Stability, axes: Sequence[int]) -> str:
    sentences = []
    for reason, because in _BECAUSE.items():
        if names := [f"PC{axis + 1}" for axis in axes if source.withheld[axis] == reason]:
            sentences.append(f"No interval is given for {listing(names)}, because {because}. ")
    return "".join(sentences)


class AxisStability(Captioned["Stability"]):
    """Intervals on the components' shares of variance, and how far each axis turns."""

    kind = "stability"
    example = "stability"
    needs = "bootstrap"

    def show(self, source: Stability, context: Context) -> Sequence[Node]:
        from reportgen.plots import intervals
        from reportgen.results.bootstrap import STABLE_WITHIN

        names, level = source.analysis.components[: source.count], general(100 * source.level)
        percent = source.analysis.fit.percent[: source.count]
        heading = "Share" + f", with {level}% interval" * (not all(source.withheld))
        variance = intervals.Estimates(heading, names.tolist(), percent, source.percent)
        drawn = (
            source.analysis.dependence.units_in_words if source.analysis.dependence else "the rows"
        )
        draw = partial(
            intervals.stability,
            variance=variance,
            angles=source.angles,
            limit=STABLE_WITHIN,
            stable=source.stable,
        )
        figure = self.figure(
            draw,
            f"Stability of the axes over {source.resamples:,} resamples of {drawn}.",
            f"Stable axes: {listing(names[source.stable]) or 'none'}. "
            f"Unstable axes: {listing(names[~source.stable]) or 'none'}.",
            height=55 + 19 * source.count,
            note="A bar covers 95% of resamples, and the axis is stable if it stops short of the "
            "dashed line. " + _without_intervals(source, range(source.count)),
            data=source.tables()["axes"](),
        )
        return [figure]


class LoadingIntervals(Captioned["Stability"]):
    """The largest loadings of the stable axes, with their bootstrap intervals."""

    kind = "loading_intervals"
    main = "axes"
    example = "loading_intervals: {axes: [1, 2]}"
    needs = "bootstrap"

    axes: Axes | None = None
    """A panel for each that has intervals. By default, the first three."""
    top: Count = 15
    """The most variables to show in a panel: those whose loadings are of greatest size."""

    def show(self, source: Stability, context: Context) -> Sequence[Node]:
        from reportgen.numerics.describe import ranked
        from reportgen.plots import bars, intervals
        from reportgen.table import Table

        analysis, panels = source.analysis, []
        columns: dict[str, Floats] = {}
        asked = analysis.axes(self.axes or range(1, min(source.count, 3) + 1)).tolist()
        if max(asked) >= source.count:
            raise ReportError(
                f"the bootstrap stopped at PC{source.count}. Raise its `components`.", option="axes"
            )
        given = [axis for axis in asked if not source.withheld[axis]]
        if not given:
            return [Prose.of("%s", _without_intervals(source, asked).strip())]
        for axis in given:
            values, ends = analysis.fit.loadings[:, axis], source.loadings[..., axis]
            top = ranked(abs(values), self.top)
            top = top[ranked(values[top])]
            names = analysis.variables[top].tolist()
            panels.append(
                intervals.Estimates(analysis.axis_title(axis), names, values[top], ends[:, top])
            )
            name = f"PC{axis + 1}"
            columns |= {name: values, f"{name}_low": ends[0], f"{name}_high": ends[1]}
        longest = max(len(name) for panel in panels for name in panel.names)
        across = min(bars.panel_columns(len(panels)), 3 if longest <= 12 else 2)
        first = analysis.fit.loadings[:, given[0]]
        figure = self.figure(
            partial(intervals.loadings, panels=panels, columns=across),
            f"Loadings on {listing(analysis.components[given])}, with "
            f"{general(100 * source.level)}% bootstrap intervals.",
            f"Largest loadings on PC{given[0] + 1}: {extremes(analysis.variables, first)}.",
            height=-(-len(panels) // across) * (55 + 13 * len(top)),
            width=330 * len(panels),
            note="A hollow dot's interval includes zero. "
            + part_shown(len(top), len(first), "largest loadings")
            + _without_intervals(source, asked),
            data=Table.of_columns(analysis.variables, columns),
        )
        return [figure]
