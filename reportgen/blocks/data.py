"""Figures of a dataset's variables."""

from functools import partial
from typing import ClassVar, Literal

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette
from reportgen.blocks.parts import along_variables, colouring, extremes, heat_map, part_shown
from reportgen.document import Shown
from reportgen.errors import ReportError, located
from reportgen.hints import Dataset, Floats, Integers, Labels
from reportgen.kinds import Context
from reportgen.options import Several

_MOST_POINTS = 20_000


class OfVariables(Captioned[Dataset]):
    needs = "dataset"
    most: ClassVar[int]

    variables: Several[str] | None = None
    """Which to show. By default all, or as many of the first as the figure can hold."""

    def chosen(self, data: Dataset, least: int = 1) -> tuple[Dataset, str]:
        """The variables to show, and a note if some are left out unasked."""
        import numpy as np

        from reportgen.table import position

        total = len(data.variables)
        with located(option="variables"):
            named = [position(data.variables, name, "variable") for name in self.variables or ()]
            if not least <= (len(named) or min(total, self.most)) <= 2 * self.most:
                raise ReportError(f"{self.kind} shows {least} to {2 * self.most} variables.")
        kept = np.array(named or range(min(total, self.most)))
        note = "" if named else part_shown(len(kept), total, "first-variables")
        return data.columns(kept), note


def _sample(count: int, most: int) -> tuple[Integers, str]:
    """Rows to draw as points where there are too many. Statistics still use them all."""
    import numpy as np

    if count <= most:
        return np.arange(count), ""
    rows = np.sort(np.random.default_rng(0).choice(count, most, replace=False))
    return rows, say("points-sampled", shown=most, total=count)


def _strongest(names: Labels, correlations: Floats) -> str:
    import numpy as np

    from reportgen.numerics.describe import ranked

    rows, columns = np.triu_indices(len(names), 1)
    top = ranked(abs(correlations[rows, columns]), 3)
    rows, columns = rows[top], columns[top]
    pairs = [
        say("pair", first=a, second=b) for a, b in zip(names[rows], names[columns], strict=True)
    ]
    return say("correlations-strongest", pairs=extremes(pairs, correlations[rows, columns]))


class Boxplot(OfVariables):
    """The distribution of each variable: a box between the quartiles, with the points."""

    kind = "boxplot"
    main = "variables"
    example = "boxplot: {standardize: true, color: species}"
    most = 30

    points: bool = True
    """Whether to draw every value, or only those beyond the whiskers."""
    standardize: bool = False
    """Whether to put variables in different units on one scale, of standard deviations."""
    color: str | None = None
    """An annotation that colours the points."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    label: str | None = None
    """The title of the axis of values."""

    def show(self, source: Dataset, context: Context) -> Shown:
        import numpy as np

        from reportgen.matrix.moments import ratio
        from reportgen.numerics.describe import BoxSummary
        from reportgen.plots import bars
        from reportgen.plots.points import Points
        from reportgen.table import Table

        data, note = self.chosen(source)
        values = data.matrix.dense()
        if self.standardize:
            values = ratio(values - data.moments.mean, np.sqrt(data.moments.variance), 0)
        summaries = [vars(BoxSummary.of(column)) for column in values.T]
        boxes = np.array([list(summary.values()) for summary in summaries])
        sample, sampled = _sample(len(values), _MOST_POINTS // values.shape[1])
        drawn = np.zeros(values.shape, bool)
        drawn[sample] = self.points
        drawn |= (values < boxes[:, 0]) | (values > boxes[:, -1])
        rows, columns = np.nonzero(drawn)
        jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(rows))
        colours = colouring(source, self.color, self.palette, context).rows(rows)
        cloud = Points(values[drawn], columns + jitter, data.individuals[rows], colours)
        label = self.label or (say("boxplot-standardized") if self.standardize else say("value"))
        names = data.variables.tolist()
        draw = partial(bars.boxes, names=names, summaries=boxes, cloud=cloud, title=label)
        caption = say("boxplot-caption", colour=self.color)
        note = sentences(note, self.points and sampled)
        alt = say("boxplot-alt", count=len(names), low=boxes[:, 2].min(), high=boxes[:, 2].max())
        height = max(40 + len(names) * (36 if len(names) < 7 else 20), 100)
        table = Table.of_matrix(names, list(summaries[0]), boxes)
        return self.figure(draw, caption, alt, height=height, note=note, data=table)


class Pairs(OfVariables):
    """Each variable against each other, with their correlations in the upper half."""

    kind = "pairs"
    main = "color"
    example = "pairs: {color: species}"
    most = 12

    color: str | None = None
    """An annotation that colours the points."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""

    def show(self, source: Dataset, context: Context) -> Shown:
        import numpy as np

        from reportgen.columns import Categories
        from reportgen.matrix.moments import ratio
        from reportgen.numerics import describe
        from reportgen.plots import matrices
        from reportgen.table import Table

        data, note = self.chosen(source, least=2)
        count, moments = len(data.variables), data.moments
        rows, sampled = _sample(len(data.individuals), 4 * _MOST_POINTS // (count * (count - 1)))
        values = data.matrix.cells(rows, np.arange(count))
        unit = ratio(values - moments.minimum, moments.maximum - moments.minimum, 0.5)
        colours = colouring(source, self.color, self.palette, context).rows(rows)
        groups = Categories(np.zeros(len(rows), int), ("",))
        if isinstance(colours.by, Categories) and len(colours.by.levels) <= 12:
            groups = colours.by
        curves = [describe.densities(each, groups.codes, len(groups.levels)) for each in unit.T]
        correlations = describe.correlations(data.matrix, moments)
        draw = partial(
            matrices.pairs,
            unit_values=unit,
            names=data.variables.tolist(),
            correlations=correlations,
            densities=np.array(curves),
            colouring=colours,
        )
        side = min(110 + 62 * count, 400 if self.color else 450)
        caption = say("pairs-caption", colour=self.color)
        note = sentences(say("pairs-note"), note, sampled)
        alt = sentences(say("pairs-alt", count=count), _strongest(data.variables, correlations))
        table = Table.of_matrix(data.variables, data.variables, correlations)
        width = side + (80 if self.color else 0)
        return self.figure(draw, caption, alt, height=side - 20, width=width, note=note, data=table)


class CorrelationMatrix(OfVariables):
    """The correlation of each variable with each other."""

    kind = "correlation_matrix"
    main = "style"
    example = "correlation_matrix: {style: color, order: cluster}"
    most = 100

    style: Literal["circles", "color"] = "circles"
    """Circles whose area is the size of the correlation, or cells of colour. Over 30 variables
    are always drawn as cells."""
    order: Literal["given", "cluster"] = "given"
    """`cluster` puts similar variables together, by complete linkage on 1 − r."""

    def show(self, source: Dataset, context: Context) -> Shown:
        from reportgen.numerics import describe
        from reportgen.table import Table

        data, note = self.chosen(source, least=2)
        names, correlations = data.variables, describe.correlations(data.matrix, data.moments)
        if self.order == "cluster":
            order = describe.clustered_order(correlations)
            names, correlations = names[order], correlations[order][:, order]
        table, circles = Table.of_matrix(names, names, correlations), self.style == "circles"
        draw = heat_map(table, "r", (-1, 1), circles=circles, square=True, printed=len(names) <= 8)
        side = min(max(90 + 17 * len(names), 200), 400)
        caption = say("correlations-caption", ordered=self.order == "cluster")
        alt = sentences(say("correlations-alt", count=len(names)), _strongest(names, correlations))
        return self.figure(draw, caption, alt, height=side, width=side + 70, note=note, data=table)


class Profile(Captioned[Dataset]):
    """The mean, least and greatest value along the variables, as suits spectra."""

    kind = "profile"
    example = "profile: {omit: body_mass_g}"
    needs = "dataset"

    omit: Several[str] = ()
    """Variables that are no part of the curve."""

    def show(self, source: Dataset, context: Context) -> Shown:
        import numpy as np

        from reportgen.plots import curves
        from reportgen.results.positions import Positions
        from reportgen.table import position

        kept = ~np.isnan(source.moments.mean)
        with located(option="omit"):
            kept[[position(source.variables, name, "variable") for name in self.omit]] = False
        if kept.sum() < 2:
            raise ReportError("a curve needs two variables that have values. Remove this block.")
        summary = source.table("summary").take(kept)
        names, mean = summary.labels, summary.column("mean")
        x = Positions.of(names)
        lines = [
            curves.Curve(say("profile-mean"), x.values, mean),
            curves.Curve(say("profile-range"), x.values, summary.column("min"), 3, guide=True),
            curves.Curve("", x.values, summary.column("max"), 3, guide=True),
        ]
        panels = [curves.CurvePanel(lines, say("value"))]
        draw = along_variables(panels, x)
        peak, trough = names[mean.argmax()], names[mean.argmin()]
        alt = say("profile-alt", peak=peak, high=mean.max(), trough=trough, low=mean.min())
        note = say("profile-omitted", names=listed(self.omit)) if self.omit else ""
        return self.figure(draw, say("profile-caption"), alt, height=190, note=note, data=summary)
