from functools import partial
from typing import Literal

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette, Plane
from reportgen.blocks.naming import LabelRule, Naming
from reportgen.blocks.parts import annotation, extremes, part_shown, warn_of_ties
from reportgen.document import Shown
from reportgen.errors import ReportError, located
from reportgen.hints import Analysis, Arrows, Floats, Integers, Labels
from reportgen.kinds import Context
from reportgen.options import Count, Several


class CorrelationCircle(Captioned[Analysis]):
    """Each variable as an arrow to its correlations with two components, in the unit circle."""

    kind = "correlation_circle"
    main = "axes"
    example = "correlation_circle: {color: cos2}"
    needs = "correlations"
    because = "it draws the correlations of numbers"

    axes: Plane = (1, 2)
    """The two components, across and up."""
    color: Literal["cos2", "contribution"] | None = None
    """Colour the arrows by how well the plane represents them, or by what they add to it."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    top: Count = 20
    """The most variables to show: the best represented."""
    labels: Naming | None = None
    """Which arrows to name, by default all: `false`, how many of the best represented, a list of
    names, `{cos2: 0.8}` for those with at least that cos², or `{contribution: 10}` for the ten
    that contribute most. Those that are named come first among the `top`."""
    annotations: Several[str] | None = None
    """Numeric annotations to add as dashed arrows. By default, once the spec has an
    `associations` step, the best represented of them; `[]` for none."""

    def show(self, source: Analysis, context: Context) -> Shown:
        import numpy as np

        from reportgen.columns import Quantities
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps
        from reportgen.plots.points import Colouring

        fit, axes = source.fit, source.axes(self.axes)
        warn_of_ties(source, axes, context, together=True)
        if not (numbers := ~source.is_point).any():
            raise ReportError("this analysis has no column of numbers. Show its `categories`.")
        variables, tips = source.variables[numbers], fit.correlations[:, axes][numbers]
        cos2 = (tips**2).sum(axis=1)
        shares = fit.over_axes(fit.variable_contributions[:, axes], axes)[numbers]
        with located(option="labels"):
            named, naming = self._labelled(variables, {"cos2": cos2, "contribution": shares})
        best = ranked(cos2, self.top).tolist()
        top = np.array([*dict.fromkeys(named + best)][: max(self.top, len(named))])
        names = variables[top]
        names[len(named) :] = ""
        colours = Colouring(palette=self.palette)
        if self.color is None and (groups := source.variable_groups):
            colours = Colouring(say("key-group"), groups.rows(numbers).rows(top), self.palette)
        elif self.color == "cos2":
            colours = Colouring("cos²", Quantities(cos2[top]), self.palette, (0, 1))
        elif self.color:
            colours = Colouring(say("contribution-percent"), Quantities(shares[top]), self.palette)
        with located(option="annotations"):
            annotations = self._annotations(source, axes, context)
        arrows = maps.Arrows(tips[top], names, colours)
        titles = source.plane_titles(axes)
        draw = partial(maps.circle, arrows=arrows, titles=titles, annotations=annotations)
        caption = say("circle-caption", axes=listed(source.components[axes]))
        alt = say("circle-alt", variables=extremes(variables, cos2))
        width = 380 + 50 * bool(colours.by)
        note = sentences(
            part_shown(len(top), len(cos2), "best-variables")
            if {*top} == {*best}
            else say("circle-named-and-best", shown=len(top), total=len(cos2)),
            naming,
            annotations and say("circle-annotations"),
        )
        data = source.table("correlations").take(top, axes)
        return self.figure(draw, caption, alt, height=280, width=width, note=note, data=data)

    def _labelled(self, variables: Labels, measures: dict[str, Floats]) -> tuple[list[int], str]:
        """The variables to name, and a note on which they are."""
        from reportgen.numerics.describe import ranked
        from reportgen.table import position

        if isinstance(wanted := self.labels, LabelRule):
            return wanted.choose(measures.__getitem__, max(self.top, wanted.contribution or 0))
        if isinstance(wanted, tuple):
            rows = [position(variables, name, "variable") for name in dict.fromkeys(wanted)]
            return rows, say("named-by-name", names=listed(wanted)) if rows else ""
        best = ranked(measures["cos2"], self.top).tolist()
        is_part = wanted and wanted < len(best)
        return best[:wanted], say("named-best", count=wanted) if is_part else ""

    def _annotations(self, analysis: Analysis, axes: Integers, context: Context) -> Arrows | None:
        import numpy as np

        from reportgen._support.arrays import as_labels
        from reportgen.columns import Quantities
        from reportgen.numerics import associations
        from reportgen.numerics.describe import ranked
        from reportgen.plots.maps import Arrows

        names = self.annotations
        if names is None:
            is_asked = context.latest("associations")
            offered = analysis.supplementary(analysis.dataset) if is_asked else {}
            names = tuple(name for name, each in offered.items() if isinstance(each, Quantities))
        tips, scores = np.zeros((len(names), 2)), analysis.fit.scores[:, axes]
        for row, name in enumerate(names):
            if not isinstance(column := annotation(analysis.dataset, name, context), Quantities):
                raise ReportError(f"'{name}' is not numeric. Show it with `centres` on a map.")
            tips[row] = associations.correlations(column.values, scores, analysis.fit.weights)
        shown = ranked(np.hypot(*tips.T), len(self.annotations or range(6)))
        shown = shown[np.isfinite(tips[shown]).all(axis=1)]
        return Arrows(tips[shown], as_labels(names)[shown]) if len(shown) else None
