"""What resampling says of the axes and their loadings."""

from collections.abc import Sequence
from functools import partial

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned
from reportgen.blocks.parts import extremes, part_shown
from reportgen.document import Prose, Shown
from reportgen.errors import ReportError
from reportgen.hints import Floats, Stability
from reportgen.kinds import Context
from reportgen.options import Count

_REASONS = ("unstable", "like noise", "too few units", "too few rows", "filled gaps", "not leading")


def _without_intervals(source: Stability, axes: Sequence[int]) -> str:
    said = []
    for reason in _REASONS:
        if names := [source.analysis.axis_name(at) for at in axes if source.withheld[at] == reason]:
            said.append(say("no-interval", axes=listed(names), reason=reason.replace(" ", "-")))
    return sentences(*said)


class AxisStability(Captioned[Stability]):
    """Intervals on the components' shares of variance, and how far each axis turns."""

    kind = "stability"
    example = "stability"
    needs = "bootstrap"

    def show(self, source: Stability, context: Context) -> Shown:
        from reportgen.plots import intervals
        from reportgen.results.bootstrap import STABLE_WITHIN

        names = source.analysis.components[: source.count]
        percent = source.analysis.fit.percent[: source.count]
        heading = say("stability-share", level=None if all(source.withheld) else 100 * source.level)
        variance = intervals.Estimates(heading, names.tolist(), percent, source.percent)
        draw = partial(
            intervals.stability,
            variance=variance,
            title=say("inertia-percent" if source.analysis.has_inertia else "variance-percent"),
            angles=source.angles,
            limit=STABLE_WITHIN,
            stable=source.stable,
        )
        drawn = source.analysis.units_in_words
        caption = say("stability-caption", resamples=source.resamples, drawn=drawn)
        unstable = listed(names[~source.stable])
        alt = say("stability-alt", stable=listed(names[source.stable]), unstable=unstable)
        height = 55 + 19 * source.count
        note = sentences(say("stability-note"), _without_intervals(source, range(source.count)))
        return self.figure(draw, caption, alt, height=height, note=note, data=source.table("axes"))


class LoadingIntervals(Captioned[Stability]):
    """The largest loadings of the stable axes, with their bootstrap intervals."""

    kind = "loading_intervals"
    main = "axes"
    example = "loading_intervals: {axes: [1, 2]}"
    needs = "bootstrap"

    axes: Axes | None = None
    """A panel for each that has intervals. By default, the first three."""
    top: Count = 15
    """The most variables to show in a panel: those whose loadings are of greatest size."""

    def show(self, source: Stability, context: Context) -> Shown:
        from reportgen.numerics.describe import ranked
        from reportgen.plots import bars, intervals
        from reportgen.table import Table

        analysis, panels = source.analysis, []
        columns: dict[str, Floats] = {}
        asked = analysis.axes(self.axes or range(1, min(source.count, 3) + 1)).tolist()
        if max(asked) >= source.count:
            raise ReportError(
                f"the bootstrap stopped at {analysis.axis_name(source.count - 1)}. Raise its "
                "`components`.",
                option="axes",
            )
        given = [axis for axis in asked if not source.withheld[axis]]
        if not given:
            return Prose.of("%s", _without_intervals(source, asked))
        for axis in given:
            values, ends = analysis.fit.loadings[:, axis], source.loadings[..., axis]
            top = ranked(abs(values), self.top)
            top = top[ranked(values[top])]
            names = analysis.variables[top].tolist()
            panels.append(
                intervals.Estimates(analysis.axis_title(axis), names, values[top], ends[:, top])
            )
            name = analysis.axis_name(axis)
            columns |= {name: values, f"{name}_low": ends[0], f"{name}_high": ends[1]}
        longest = max(len(name) for panel in panels for name in panel.names)
        across = min(bars.panel_columns(len(panels)), 3 if longest <= 12 else 2)
        first = analysis.fit.loadings[:, given[0]]
        return self.figure(
            partial(intervals.loadings, panels=panels, columns=across),
            say(
                "loading-intervals-caption",
                axes=listed(analysis.components[given]),
                level=100 * source.level,
            ),
            say(
                "loadings-alt",
                axis=analysis.axis_name(given[0]),
                loadings=extremes(analysis.variables, first),
            ),
            height=-(-len(panels) // across) * (55 + 13 * len(top)),
            width=330 * len(panels),
            note=sentences(
                say("loading-intervals-note"),
                part_shown(len(top), len(first), "largest-loadings"),
                _without_intervals(source, asked),
            ),
            data=Table.of_columns(analysis.variables, columns),
        )
