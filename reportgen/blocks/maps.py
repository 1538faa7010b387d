"""Maps of the individuals on planes of two components."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Annotated

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Plane
from reportgen.blocks.mapping import MapOfIndividuals, title_of
from reportgen.blocks.parts import part_shown, warn_of_ties
from reportgen.document import Figure, Shown
from reportgen.hints import Analysis, Arrows
from reportgen.kinds import Context
from reportgen.options import Count


class OnePlane(MapOfIndividuals):
    axes: Plane = (1, 2)
    """The two components, across and up."""

    def map(self, analysis: Analysis, context: Context, arrows: Arrows | None = None) -> Figure:
        import numpy as np

        from reportgen.plots import maps

        axes, names = analysis.axes(self.axes), analysis.dataset.individuals
        warn_of_ties(analysis, axes, context, together=True)
        plane, size_key, note = self.plane(analysis, axes, context, named=arrows is None)
        x, y = plane.cloud.x, plane.cloud.y
        if arrows is not None:
            shown = part_shown(len(arrows.names), len(analysis.variables), "longest-arrows")
            note = sentences(note, say("biplot-scaled"), shown)
        colour, size = plane.cloud.colouring.title, self.size and title_of(analysis, self.size)
        pair = listed(analysis.components[axes])
        shape = plane.cloud.shaping and self.shape
        caption = say(
            "map-caption", biplot=bool(arrows), axes=pair, colour=colour, shape=shape, size=size
        )
        low, high = (
            say("name-and-value", name=names[at], value=x[at]) for at in (x.argmin(), x.argmax())
        )
        draw = partial(maps.individuals, maps=[replace(plane, arrows=arrows)], size_key=size_key)
        alt = say("map-alt", count=len(names), axis=analysis.axis_name(axes[0]), low=low, high=high)
        height = float(np.clip(45 + 350 * np.ptp(y) / (np.ptp(x) or 1), 220, 290))
        data = analysis.table("scores").take(columns=axes)
        return self.figure(draw, caption, alt, height=height, note=note, data=data)


class Individuals(OnePlane):
    """The individuals' scores on two components, on equal axes."""

    kind = "individuals"
    example = "individuals: {color: species, size: cos2, ellipses: data}"

    def show(self, source: Analysis, context: Context) -> Shown:
        return self.map(source, context)


class Biplot(OnePlane):
    """The individuals as points and the variables' coordinates as arrows, on one plane."""

    kind = "biplot"
    example = "biplot: {color: species}"

    top: Count = 15
    """The most variables to show: those with the longest arrows."""

    def show(self, source: Analysis, context: Context) -> Shown:
        import numpy as np

        from reportgen.matrix.moments import ratio
        from reportgen.numerics.describe import ranked
        from reportgen.plots.maps import Arrows

        axes = source.axes(self.axes)
        tips = source.fit.coordinates[:, axes]
        top = ranked(np.hypot(*tips.T), self.top)
        reach = np.abs(source.fit.scores[:, axes]).max(axis=0)
        factor = 0.85 * np.nan_to_num(np.fmin.reduce(ratio(reach, np.abs(tips).max(axis=0))))
        arrows = Arrows(factor * tips[top], source.variables[top])
        return self.map(source, context, arrows)


class Planes(MapOfIndividuals):
    """A grid of maps: one for each pair among several components."""

    kind = "planes"
    example = "planes: {axes: [1, 2, 3], color: species}"

    axes: Annotated[Axes, Field(min_length=2, max_length=5)] | None = None
    """Two to five components. By default, the first three."""

    def show(self, source: Analysis, context: Context) -> Shown:
        from reportgen.plots import maps

        axes = source.axes(self.axes or range(1, max(min(source.fit.count, 3), 2) + 1))
        warn_of_ties(source, axes, context, together=True)
        drawn = [
            self.plane(source, axes[list(pair)], context, named=False)
            for pair in combinations(range(len(axes)), 2)
        ]
        first, size_key, note = drawn[0]
        columns = 1 if len(drawn) == 1 else 2 if len(drawn) <= 6 else 3
        planes = [plane for plane, _, _ in drawn]
        titles = listed(source.axis_title(axis) for axis in axes)
        draw = partial(maps.individuals, maps=planes, size_key=size_key, columns=columns)
        colour, shape = first.cloud.colouring.title, first.cloud.shaping and self.shape
        caption = say(
            "planes-caption", axes=listed(source.components[axes]), colour=colour, shape=shape
        )
        alt = say("planes-alt", count=len(first.cloud.x), axes=titles)
        height = -(-len(drawn) // columns) * (260, 165, 130)[columns - 1]
        data = source.table("scores").take(columns=axes)
        return self.figure(draw, caption, alt, height=height, note=note, data=data)
