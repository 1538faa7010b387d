"""What each component is made of."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned, Palette
from reportgen.blocks.parts import (
    along_variables,
    colouring,
    extremes,
    heat_map,
    keys_height,
    part_shown,
    warn_of_ties,
)
from reportgen.document import Figure, Shown
from reportgen.hints import Analysis, Floats, Integers, Table
from reportgen.kinds import Context
from reportgen.options import Count

_LIMIT = 2.5


class Ranked(Captioned[Analysis]):
    needs = "analysis"
    main = "axes"

    elements: Literal["variables", "individuals"] = "variables"
    """What is ranked."""
    top: Count = 25
    """The most to show."""

    def on_axes(self, analysis: Analysis, quantity: str, axes: Integers) -> Table:
        return analysis.table(f"{self.elements.removesuffix('s')}_{quantity}").take(columns=axes)

    def bars(
        self, table: Table, values: Floats, title: str, caption: str, reference: float | None = None
    ) -> Figure:
        from reportgen.numerics.describe import ranked
        from reportgen.plots import bars
        from reportgen.table import Table

        top = ranked(values, self.top)
        rankings = [bars.Ranking("", table.labels[top].tolist(), values[top])]
        equal = reference is not None and say("ranking-equal-share")
        draw = partial(bars.ranked, rankings=rankings, title=title, reference=reference)
        alt = sentences(caption, say("ranking-highest", values=extremes(table.labels, values)))
        height = 40 + len(top) * (13 if len(top) > 6 else 18)
        note = sentences(equal, part_shown(len(top), len(values), f"top-{self.elements}"))
        data = Table.of_columns(table.labels[top], {title: values[top]})
        return self.figure(draw, caption, alt, height=height, width=380, note=note, data=data)


class Contributions(Ranked):
    """What builds one axis, or several together, against the line of equal shares."""

    kind = "contributions"
    example = "contributions: {axes: [1, 2]}"

    axes: Axes = (1,)
    """Over several axes, contributions are averaged with the eigenvalues as weights."""

    def show(self, source: Analysis, context: Context) -> Shown:
        axes = source.axes(self.axes)
        warn_of_ties(source, axes, context, together=True)
        table = self.on_axes(source, "contributions", axes)
        values = source.fit.over_axes(table.matrix(), axes)
        caption = say("contributions-caption", elements=self.elements, axes=listed(table.names))
        return self.bars(table, values, say("contribution-percent"), caption, 100 / len(values))


class Cos2(Ranked):
    """How well axes represent each variable or individual, from 0 to 1."""

    kind = "cos2"
    example = "cos2: {style: heatmap}"

    axes: Axes | None = None
    """By default the first two for bars, which add them up, and up to 12 for a heat map."""
    style: Literal["bars", "heatmap"] = "bars"
    """One bar for all the axes together, or a cell for each."""

    def show(self, source: Analysis, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import ranked

        axes = source.leading_axes(self.axes, 2 if self.style == "bars" else 12)
        table = self.on_axes(source, "cos2", axes)
        totals = table.matrix().sum(axis=1)
        if self.style == "bars":
            caption = say("cos2-caption", elements=self.elements, axes=listed(table.names))
            return self.bars(table, totals, "cos²", caption)
        shown = table.take(np.sort(ranked(totals, self.top)))
        draw = heat_map(shown, "cos²", (0, 1), printed=True)
        return self.figure(
            draw,
            say("cos2-map-caption", elements=self.elements),
            say(
                "cos2-map-alt",
                elements=self.elements,
                axis=table.names[0],
                values=extremes(table.labels, table.columns[0]),
            ),
            height=max(24 + 16 * len(shown.labels), 125),
            width=170 + 30 * len(shown.names),
            note=part_shown(len(shown.labels), len(totals), f"top-{self.elements}"),
            data=shown,
        )


class Loadings(Captioned[Analysis]):
    """The weight of each variable in each component."""

    kind = "loadings"
    main = "axes"
    example = "loadings: {axes: [1, 2]}"
    needs = "analysis"

    axes: Axes | None = None
    """A panel for each. By default, the first three."""
    top: Count = 15
    """The most variables to show in a panel: those whose loadings are of greatest size."""
    style: Literal["bars", "curves"] = "bars"
    """`curves` draws every loading in the variables' order, as suits spectra."""

    def show(self, source: Analysis, context: Context) -> Shown:
        axes = source.leading_axes(self.axes, 3)
        warn_of_ties(source, axes, context)
        table = source.table("loadings").take(columns=axes)
        headings = [source.axis_title(axis) for axis in axes]
        draw, height, note = (self._bars if self.style == "bars" else self._curves)(table, headings)
        caption = say("loadings-caption", axes=listed(table.names))
        loadings = extremes(table.labels, table.columns[0])
        alt = say("loadings-alt", axis=table.names[0], loadings=loadings)
        width = 330 * len(axes) if self.style == "bars" else 468
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=table)

    def _bars(self, table: Table, headings: list[str]) -> tuple[partial[None], float, str]:
        from reportgen.numerics.describe import strongest
        from reportgen.plots import bars

        rankings = []
        for heading, values in zip(headings, table.columns, strict=True):
            top = strongest(values, self.top)
            rankings.append(bars.Ranking(heading, table.labels[top].tolist(), values[top]))
        rows = -(-len(headings) // bars.panel_columns(len(headings)))
        return (
            partial(bars.ranked, rankings=rankings, title=say("loading")),
            rows * (55 + 12 * len(top)),
            part_shown(len(top), len(table.labels), "largest-loadings"),
        )

    def _curves(self, table: Table, headings: list[str]) -> tuple[partial[None], float, str]:
        from reportgen.plots import curves
        from reportgen.results.positions import Positions

        x = Positions.of(table.labels)
        lines = [
            curves.Curve(heading, x.values, values, look)
            for look, (heading, values) in enumerate(zip(headings, table.columns, strict=True))
        ]
        panels = [curves.CurvePanel(lines, say("loading"))]
        draw = along_variables(panels, x, zero=True)
        return draw, 220, ""


class TopVariables(Captioned[Analysis]):
    """For each component, a heat map of its leading variables over the individuals in its order."""

    kind = "top_variables"
    main = "axes"
    example = "top_variables: {axes: [1, 2]}"
    needs = "analysis"

    axes: Annotated[Axes, Field(max_length=9)] | None = None
    """A panel for each. By default, the first three."""
    top: Annotated[Count, Field(le=60)] = 12
    """How many variables: those whose loadings are of greatest size."""
    individuals: Annotated[Count, Field(ge=2, le=2000)] = 200
    """The most individuals to show: half from each end of the component. They are named if there
    is room."""
    color: str | None = None
    """An annotation to show as a bar of colours over the individuals."""
    palette: Palette = ()
    """For that bar: a list of colours, or the name of one such as `Dark2` or `viridis`."""

    def show(self, source: Analysis, context: Context) -> Shown:
        import numpy as np

        from reportgen.matrix.moments import ratio
        from reportgen.numerics.describe import ranked, strongest
        from reportgen.plots import matrices

        fit, axes = source.fit, source.leading_axes(self.axes, 3)
        warn_of_ties(source, axes, context)
        total = len(fit.scores)
        half = min(self.individuals, total) // 2
        ends = np.r_[:half, total - min(self.individuals, total) + half : total]
        rows = np.array([ranked(-fit.scores[:, axis])[ends] for axis in axes])
        columns = np.array([strongest(fit.loadings[:, axis], self.top) for axis in axes])
        # One pass over the data serves every panel.
        values = fit.z.cells(rows.ravel(), columns.ravel())
        values = ratio(values, np.sqrt(fit.geometry.variances[columns.ravel()]), 0)
        blocks = values.reshape(*rows.shape, *columns.shape)
        titles, names = map(source.axis_title, axes), source.variables[columns].tolist()
        shown = np.unique(rows)
        panels = [
            matrices.Strip(each, names[at], blocks[at, :, at].T, np.searchsorted(shown, rows[at]))
            for at, each in enumerate(titles)
        ]
        groups = colouring(source.dataset, self.color, self.palette, context).rows(shown)
        labels = source.dataset.individuals[shown].tolist()
        across, panel_height, is_named = self._room(names, labels, len(ends))
        note = sentences(
            say("top-variables-order"),
            len(ends) < total
            and say("top-variables-ends", low=half, high=len(ends) - half, total=total),
            say("top-variables-colours", limit=_LIMIT),
        )
        draw = partial(
            matrices.strips,
            panels=panels,
            limit=_LIMIT,
            columns=across,
            individuals=labels if is_named else (),
            groups=groups if self.color else None,
        )
        caption = say("top-variables-caption", axes=listed(source.components[axes]), by=self.color)
        loadings = extremes(source.variables, fit.loadings[:, axes[0]])
        alt = say("top-variables-alt", axis=source.axis_name(axes[0]), loadings=loadings)
        height = max(-(-len(axes) // across) * panel_height, 125 + keys_height(groups))
        data = source.table("loadings").take(np.unique(columns), axes)
        return self.figure(draw, caption, alt, height=height, note=note, data=data)

    def _room(
        self, variables: list[list[str]], individuals: list[str], count: int
    ) -> tuple[int, float, bool]:
        """How many panels stand abreast, the height of each, and whether their columns are named.

        Fewer stand abreast than usual if that makes room for the names of `count` individuals.
        """
        from reportgen.plots.bars import panel_columns
        from reportgen.plots.style import LETTER

        usual = panel_columns(len(variables))
        plain = 26 + 11 * len(variables[0]) + 9 * bool(self.color)
        named = plain + min(LETTER * max(map(len, individuals)), 70) + 4
        beside = 20 + min(LETTER * max(len(name) for own in variables for name in own), 130)
        for across in range(usual, 0, -1):
            width = (370 if self.color else 425) / across - beside
            if 7 * count <= width and -(-len(variables) // across) * named <= 580:
                return across, named, True
        return usual, plain, False
