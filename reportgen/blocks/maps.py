"""Maps of the individuals on planes of two components."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Annotated, cast

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Plane
from reportgen.blocks.levels import level_landmarks, map_height
from reportgen.blocks.mapping import MapOfIndividuals, title_of
from reportgen.blocks.naming import LabelRule
from reportgen.blocks.parts import part_shown, warn_of_ties
from reportgen.document import Figure, Shown
from reportgen.hints import Analysis, Arrows, Ca, Integers, Landmarks, Map, Mixed, SizeKey
from reportgen.kinds import Context
from reportgen.options import Count

_MOST_ALL_NAMED = 30
_MOST_COLUMNS = 200


class OnePlane(MapOfIndividuals):
    axes: Plane = (1, 2)
    """The two components, across and up."""

    def map(
        self, analysis: Analysis, plane: Map, size_key: SizeKey | None, subject: str, note: str
    ) -> Figure:
        """`subject` is what the caption says that it shows."""
        import numpy as np

        from reportgen.plots import maps

        axes, names = analysis.axes(self.axes), analysis.dataset.individuals
        x, y = plane.cloud.x, plane.cloud.y
        size = self.size and title_of(analysis, self.size)
        colour, shape = (
            self.color and plane.cloud.colouring.title,
            plane.cloud.shaping and self.shape,
        )
        looks = {"colour": colour, "shape": shape, "size": size}
        caption = say(
            "map-caption", subject=subject, axes=listed(analysis.components[axes]), **looks
        )
        low, high = (
            say("name-and-value", name=names[at], value=x[at]) for at in (x.argmin(), x.argmax())
        )
        draw = partial(maps.individuals, maps=[plane], size_key=size_key)
        alt = say("map-alt", count=len(names), axis=analysis.axis_name(axes[0]), low=low, high=high)
        height = float(np.clip(45 + 350 * np.ptp(y) / (np.ptp(x) or 1), 220, 290))
        if marked := plane.landmarks:
            height = map_height(np.append(x, marked.points.x), np.append(y, marked.points.y))
        data = analysis.table("scores").take(columns=axes)
        return self.figure(draw, caption, alt, height=height, note=note, data=data)


class Individuals(OnePlane):
    """The individuals' scores on two components, on equal axes."""

    kind = "individuals"
    example = "individuals: {color: species, size: cos2, ellipses: data}"

    def show(self, source: Analysis, context: Context) -> Shown:
        warn_of_ties(source, axes := source.axes(self.axes), context, together=True)
        plane, size_key, note = self.plane(source, axes, context, named=True)
        return self.map(
            source, plane, size_key, "rows" if source.is_of_counts else "individuals", note
        )


class Biplot(OnePlane):
    """The individuals and the variables on one plane. Numbers are arrows, and levels are points.

    For a CA, this is the map of its rows and columns.
    """

    kind = "biplot"
    example = "biplot: {color: species}"

    top: Count = 15
    """The most arrows to show, which are the longest, and the most levels or columns to name,
    which are those that contribute most."""

    def show(self, source: Analysis, context: Context) -> Shown:
        warn_of_ties(source, axes := source.axes(self.axes), context, together=True)
        if source.is_of_counts:
            return self._rows_and_columns(cast("Ca", source), axes, context)
        plane, size_key, note = self.plane(source, axes, context, named=False)
        notes, subject = [note], "variables"
        if (numbers := ~source.is_point).any():
            plane = replace(plane, arrows=(arrows := self._arrows(source, axes)))
            plane = _in_grey(plane) if arrows.colouring.by else plane
            shown = part_shown(len(arrows.names), numbers.sum(), "longest-arrows")
            notes += [say("biplot-scaled"), shown]
        if source.is_point.any():
            mixed, subject = cast("Mixed", source), "mixed" if numbers.any() else "levels"
            marked, named = level_landmarks(mixed, axes, self.top)
            plane = _with_landmarks(plane, marked)
            notes += [say("biplot-levels", stretched=(mixed.stretch != 1).any()), named]
        return self.map(source, plane, size_key, subject, sentences(*notes))

    def _arrows(self, analysis: Analysis, axes: Integers) -> Arrows:
        import numpy as np

        from reportgen.matrix.moments import ratio
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points

        numbers = np.flatnonzero(~analysis.is_point)
        tips = analysis.fit.coordinates[:, axes][numbers]
        top = ranked(np.hypot(*tips.T), self.top)
        reach = np.abs(analysis.fit.scores[:, axes]).max(axis=0)
        factor = 0.85 * np.nan_to_num(np.fmin.reduce(ratio(reach, np.abs(tips).max(axis=0))))
        # Groups of columns get colours only where nothing else has any.
        groups = None if self.color or analysis.is_point.any() else analysis.variable_groups
        colours = points.Colouring(say("key-group"), groups and groups.rows(numbers[top]))
        return maps.Arrows(factor * tips[top], analysis.variables[numbers[top]], colours)

    def _rows_and_columns(self, ca: Ca, axes: Integers, context: Context) -> Figure:
        import numpy as np

        from reportgen._support.arrays import as_labels
        from reportgen.columns import Categories
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points

        fit, (rows, columns) = ca.fit, ca.fit.shape
        rule = LabelRule(contribution=self.top)
        is_crowded = self.labels is None and rows > _MOST_ALL_NAMED
        block = self.model_copy(update={"labels": rule}) if is_crowded else self
        plane, size_key, note = block.plane(ca, axes, context, named=True)
        shares = fit.over_axes(fit.variable_contributions[:, axes], axes).round(9)
        # A cloud of thousands of columns would hide the rows.
        drawn = ranked(shares, max(_MOST_COLUMNS, self.top))
        named = drawn[: None if columns <= _MOST_ALL_NAMED else self.top]
        # Two levels of one key, so that the rows and the columns get the theme's first two colours.
        sides = (say("key-rows"), say("key-columns"))
        by = Categories(np.ones(len(drawn), int), sides)
        x, y = fit.coordinates[:, axes][drawn].T
        cloud = points.Points(x, y, ca.variables[drawn], points.Colouring("", by, self.palette))
        x, y = ca.supplementary_positions[:, axes].T
        hollow = points.Points(x, y, as_labels(ca.placed)) if ca.placed else None
        marked = maps.Landmarks(cloud, dict(enumerate(ca.variables[named])), hollow=hollow)
        if self.color:
            plane = _with_landmarks(plane, marked)
        else:
            own = points.Colouring("", Categories(np.zeros(rows, int), sides), self.palette)
            plane = replace(plane, cloud=replace(plane.cloud, colouring=own), landmarks=marked)
        cut = len(named) < columns and say(
            "columns-named",
            count=len(named),
            total=columns,
            drawn=len(drawn) * (len(drawn) < columns),
        )
        return self.map(ca, plane, size_key, "counts", sentences(say("ca-map-reading"), note, cut))


def _in_grey(plane: Map) -> Map:
    from reportgen.plots import points, style

    return replace(
        plane, cloud=replace(plane.cloud, colouring=points.Colouring(palette=(style.GAP,)))
    )


def _with_landmarks(plane: Map, marked: Landmarks) -> Map:
    """One set of points has colours: the individuals if they are in groups, or else the others."""
    from reportgen.plots import points, style

    if plane.cloud.colouring.by is None:
        return replace(_in_grey(plane), landmarks=marked)
    inked = replace(marked.points, colouring=points.Colouring(palette=(style.INK,)))
    names = marked.points.names
    texts = marked.texts if names is None else {at: names[at] for at in marked.texts}
    return replace(plane, landmarks=replace(marked, points=inked, texts=texts))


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
