"""Individuals and variables on a plane of two components."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from reportgen.blocks.base import (
    Captioned,
    Palette,
    Plane,
    annotation,
    coloured_by,
    colouring,
    extremes,
    part_shown,
)
from reportgen.document import Figure, Node
from reportgen.errors import ReportError, located
from reportgen.formatting import significant
from reportgen.kinds import Context
from reportgen.options import Count, Integer

if TYPE_CHECKING:
    from reportgen.arrays import Floats, Integers
    from reportgen.plots.legend import Samples
    from reportgen.plots.maps import Arrows
    from reportgen.results.pca import Pca

MOST_LABELS = 200
_TITLES = {"cos2": "cos²", "contribution": "Contribution (%)"}


def _label_count(value: Any) -> Any:
    switch = {"true": MOST_LABELS, "yes": MOST_LABELS, "false": 0, "no": 0}
    return switch.get(value.lower(), value) if isinstance(value, str) else value


LabelCount = Annotated[Integer, Field(ge=0, le=MOST_LABELS), BeforeValidator(_label_count)]


class OnPlane(Captioned):
    needs = "pca"
    main = "axes"

    axes: Plane = (1, 2)
    """The two components, across and up."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""

    def titles(self, pca: Pca) -> tuple[str, str]:
        across, up = pca.axes(self.axes)
        return pca.axis_title(across), pca.axis_title(up)

    @property
    def plane(self) -> str:
        return f"PC{self.axes[0]} and PC{self.axes[1]}"


class CorrelationCircle(OnPlane):
    """Each variable as an arrow to its correlations with two components, in the unit circle."""

    kind = "correlation_circle"
    example = "correlation_circle: {color: cos2}"

    color: Literal["cos2", "contribution"] | None = None
    """Colour the arrows by how well the plane represents them, or by what they add to it."""
    top: Count = 20
    """The most variables to show: the best represented."""

    def show(self, source: Pca, context: Context) -> Sequence[Node]:
        from reportgen.dataset import Quantities
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps
        from reportgen.plots.points import Colouring

        fit, axes = source.fit, source.axes(self.axes)
        tips = fit.correlations[:, axes]
        cos2 = (tips**2).sum(axis=1)
        top = ranked(cos2, self.top)
        colours = Colouring(palette=self.palette)
        if self.color == "cos2":
            colours = Colouring(_TITLES["cos2"], Quantities(cos2[top]), self.palette, (0, 1))
        elif self.color:
            shares = fit.over_axes(100 * fit.loadings[:, axes] ** 2, axes)
            colours = Colouring(_TITLES[self.color], Quantities(shares[top]), self.palette)
        arrows = maps.Arrows(tips[top], source.variables[top], colours)
        figure = self.figure(
            partial(maps.circle, arrows=arrows, titles=self.titles(source)),
            f"Correlations of the variables with {self.plane}.",
            f"A correlation circle. Best represented: {extremes(source.variables, cos2)}.",
            height=290,
            note=part_shown(len(top), len(cos2), "best-represented variables"),
            data=source.tables()["correlations"]().take(top, axes),
        )
        return [figure]


class MapOfIndividuals(OnPlane):
    color: str | None = None
    """An annotation, the index, a variable, `cos2` or `contribution`."""
    size: str | None = None
    """`cos2`, `contribution` or a numeric column."""
    labels: LabelCount | None = None
    """`true`, `false`, or how many of the individuals furthest from the centre to name. By
    default all are named if there are at most 50, except on a biplot."""

    def map(self, pca: Pca, context: Context, caption: str, arrows: Arrows | None = None) -> Figure:
        import numpy as np

        from reportgen.dataset import Quantities
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points

        axes, names = pca.axes(self.axes), pca.dataset.individuals
        x, y = pca.fit.scores[:, axes].T
        if (measured := self._measure(pca, self.color, axes)) is not None:
            colours = points.Colouring(_TITLES[str(self.color)], Quantities(measured), self.palette)
        else:
            colours = colouring(pca.dataset, self.color, self.palette, context)
        with located(option="size"):
            sizes, size_key = self._sizes(pca, axes, context)
        usual = len(names) if len(names) <= 50 and arrows is None else 0
        wanted = usual if self.labels is None else self.labels
        labelled = ranked(np.hypot(x, y), wanted) if wanted else np.arange(0)
        draw = partial(
            maps.individuals,
            cloud=points.Points(x, y, names, colours, sizes),
            titles=self.titles(pca),
            labelled=labelled,
            size_key=size_key,
            arrows=arrows,
        )
        sized = f", sized by {_TITLES.get(self.size, self.size)}" if self.size else ""
        shape = np.ptp(y) / np.ptp(x) if np.ptp(x) else 1
        note = f"The {wanted} furthest from the centre are named. " * (0 < wanted < len(names))
        if arrows is not None:
            note += "All arrows are scaled by one factor. "
            note += part_shown(len(arrows.names), len(pca.variables), "longest arrows")
        return self.figure(
            draw,
            f"{caption} on {self.plane}{coloured_by(_TITLES.get(str(self.color), self.color))}"
            f"{sized}.",
            f"A map of {len(names):,} individuals. PC{self.axes[0]} runs from {names[x.argmin()]} "
            f"({significant(x.min())}) to {names[x.argmax()]} ({significant(x.max())}).",
            height=float(np.clip(45 + 350 * shape, 220, 310)),
            note=note,
            data=pca.tables()["scores"]().take(columns=axes),
        )

    def _measure(self, pca: Pca, name: str | None, axes: Integers) -> Floats | None:
        """`cos2` or `contribution` on this plane, unless a column has that name."""
        if name not in _TITLES or name in pca.dataset.annotations:
            return None
        if name == "cos2":
            cos2 = pca.tables()["individual_cos2"]().take(columns=axes).matrix()
            return cos2[:, 0] + cos2[:, 1]
        shares = pca.tables()["individual_contributions"]().take(columns=axes).matrix()
        return pca.fit.over_axes(shares, axes)

    def _sizes(
        self, pca: Pca, axes: Integers, context: Context
    ) -> tuple[Floats | None, Samples | None]:
        import numpy as np

        from reportgen.dataset import Quantities
        from reportgen.numerics.moments import ratio
        from reportgen.plots import points

        if self.size is None:
            return None, None
        if (values := self._measure(pca, self.size, axes)) is None:
            if not isinstance(column := annotation(pca.dataset, self.size, context), Quantities):
                raise ReportError(f"'{self.size}' is not numeric. Use it for `color` instead.")
            values = column.values
        low, high = (0, 1) if self.size == "cos2" else (np.nanmin(values), np.nanmax(values))
        samples = tuple((significant(low + at * (high - low), 2), at) for at in (0.2, 0.6, 1.0))
        key = points.size_key(_TITLES.get(self.size, self.size), len(values), samples)
        return ratio(values - low, high - low, 0.5), key


class Individuals(MapOfIndividuals):
    """The individuals' scores on two components, on equal axes."""

    kind = "individuals"
    example = "individuals: {axes: [1, 2], color: species, size: cos2}"

    def show(self, source: Pca, context: Context) -> Sequence[Node]:
        return [self.map(source, context, "The individuals")]


class Biplot(MapOfIndividuals):
    """The individuals as points and the variables' coordinates as arrows, on one plane."""

    kind = "biplot"
    example = "biplot: {color: species}"

    top: Count = 15
    """The most variables to show: those with the longest arrows."""

    def show(self, source: Pca, context: Context) -> Sequence[Node]:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.numerics.moments import ratio
        from reportgen.plots.maps import Arrows

        axes = source.axes(self.axes)
        tips = source.fit.coordinates[:, axes]
        top = ranked(np.hypot(*tips.T), self.top)
        reach = np.abs(source.fit.scores[:, axes]).max(axis=0)
        factor = 0.85 * np.nan_to_num(np.fmin.reduce(ratio(reach, np.abs(tips).max(axis=0))))
        arrows = Arrows(factor * tips[top], source.variables[top])
        return [self.map(source, context, "Individuals and variables", arrows)]
