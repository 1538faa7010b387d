"""What any map of individuals can show: colours, shapes, sizes, names, groups and new rows."""

from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Annotated, Literal

from pydantic import Field

from reportgen._support.formatting import significant
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette
from reportgen.blocks.naming import LabelRule, Naming
from reportgen.blocks.parts import annotation, colouring
from reportgen.errors import ReportError, located, unknown
from reportgen.hints import Analysis, Colouring, Floats, Integers, Map, Points, Shaping, SizeKey
from reportgen.kinds import Context
from reportgen.options import Refers

_MOST_PLAINLY_NAMED = 50
_MOST_NAMED_NEW_ROWS = 20
_MOST_GROUPS = 40
_FEW_FOR_AN_ELLIPSE = 8


class MapOfIndividuals(Captioned[Analysis]):
    needs = "analysis"
    main = "axes"

    color: str | None = None
    """An annotation, the index, a variable, `cos2` or `contribution`."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    shape: str | None = None
    """A second annotation, of up to 11 groups, that gives the points their shapes."""
    size: str | None = None
    """`cos2`, `contribution` or a numeric column."""
    labels: Naming | None = None
    """Which individuals to name: `true`, `false`, how many of the furthest from the centre, a list
    of names, `{cos2: 0.8}` for those with at least that cos², or `{contribution: 10}` for the ten
    that contribute most. By default `individuals` names all of them if there are at most 50."""
    ellipses: Literal["data", "mean"] | None = None
    """For each group of `color`, an ellipse that holds a new row of it, or its true mean."""
    level: Annotated[float, Field(gt=0, lt=1)] = 0.95
    """The probability with which an ellipse does so."""
    centres: str | None = None
    """A categorical annotation whose groups' mean positions are marked and named."""
    projected: Annotated[str | None, Refers("projection")] = None
    """The `project` step whose rows are added, hollow. By default, the main line's, if any."""

    def plane(
        self, analysis: Analysis, axes: Integers, context: Context, named: bool
    ) -> tuple[Map, SizeKey | None, str]:
        """One map, the key to its sizes, and what its caption must add."""
        import numpy as np

        from reportgen.columns import Categories, Quantities
        from reportgen.plots import maps, points

        names, scores = analysis.dataset.individuals, analysis.fit.scores[:, axes]
        if self.color and _is_measure(analysis, self.color):
            measured = Quantities(_measure(analysis, axes, self.color))
            colours = points.Colouring(title_of(analysis, self.color), measured, self.palette)
        else:
            colours = colouring(analysis.dataset, self.color, self.palette, context)
        with located(option="shape"):
            shaping = self._shaping(analysis, context)
        with located(option="size"):
            sizes, size_key = self._sizes(analysis, axes, context)
        with located(option="ellipses"):
            ellipses, note = self._ellipses(analysis, scores, colours)
        with located(option="centres"):
            centres = self._centres(analysis, scores, context)
        with located(option="projected"):
            projected = self._projected(analysis, axes, colours, shaping, context)
        if projected and isinstance(projected.colouring.by, Categories):
            # A colour map is shared out among all the groups, new ones included.
            colours = projected.colouring.applied_to(colours.by)
        with located(option="labels"):
            labelled, labelled_new, naming = self._labelled(analysis, axes, projected, named)
        note = sentences(
            note,
            centres and say("map-centres", name=self.centres),
            naming,
            projected and say("map-projected", count=len(projected.x)),
        )
        x, y = np.ascontiguousarray(scores.T)
        cloud = points.Points(x, y, names, colours, sizes, shaping)
        titles = analysis.plane_titles(axes)
        plane = maps.Map(cloud, titles, labelled, None, ellipses, centres, projected, labelled_new)
        # The furthest points stand clear, but a name amid a crowd could be any point's.
        is_picked = isinstance(self.labels, tuple | LabelRule)
        return replace(plane, ringed=is_picked and len(x) > _MOST_PLAINLY_NAMED), size_key, note

    def _labelled(
        self, analysis: Analysis, axes: Integers, new: Points | None, named: bool
    ) -> tuple[list[int], list[int], str]:
        """The rows to name, those among the projected, and a note on which they are."""
        import numpy as np

        from reportgen.numerics.describe import ranked

        names, wanted = analysis.dataset.individuals, self.labels
        new_names = names[:0] if new is None or new.names is None else new.names
        if isinstance(wanted, LabelRule):
            rows, note = wanted.choose(partial(_measure, analysis, axes))
            return rows, [], note
        if isinstance(wanted, tuple):
            listing = set(wanted)
            rows, new_rows = (
                [at for at, name in enumerate(each) if name in listing]
                for each in (names, new_names)
            )
            found = {*names[rows], *new_names[new_rows]}
            if absent := [name for name in wanted if name not in found]:
                raise ReportError(unknown("individual", absent[0], [*names, *new_names]))
            return rows, new_rows, say("named-by-name", names=listed(wanted)) if wanted else ""
        if wanted is None:
            wanted = len(names) if len(names) <= _MOST_PLAINLY_NAMED and named else 0
        if not wanted:
            return [], [], ""
        rows = ranked(np.hypot(*analysis.fit.scores[:, axes].T), wanted).tolist()
        new_rows = list(range(len(new_names))) if len(new_names) <= _MOST_NAMED_NEW_ROWS else []
        return rows, new_rows, say("map-named", count=wanted) if wanted < len(names) else ""

    def _shaping(self, analysis: Analysis, context: Context) -> Shaping | None:
        from reportgen.plots import points, style

        if self.shape is None:
            return None
        groups = annotation(analysis.dataset, self.shape, context).as_groups()
        _require_few(groups.sizes, self.shape, len(style.MARKERS))
        if self.shape == self.color and groups is annotation(analysis.dataset, self.shape, context):
            return None  # Groups of colour differ in shape already.
        if len(groups.codes) > points.MOST_MARKERS:
            context.warn(say("map-too-many-for-shapes", name=self.shape, most=points.MOST_MARKERS))
            return None
        if len(groups.levels) > len(style.MARKERS):
            # Levels whose rows have gone would make two of the others share a shape.
            groups = points.recoded(groups, [*compress(groups.levels, groups.sizes)])
        return points.Shaping(self.shape, groups)

    def _sizes(
        self, analysis: Analysis, axes: Integers, context: Context
    ) -> tuple[Floats | None, SizeKey | None]:
        import numpy as np

        from reportgen.columns import Quantities
        from reportgen.matrix.moments import ratio
        from reportgen.plots import points

        if self.size is None:
            return None, None
        if _is_measure(analysis, self.size):
            values = _measure(analysis, axes, self.size)
        else:
            if not isinstance(
                column := annotation(analysis.dataset, self.size, context), Quantities
            ):
                raise ReportError(f"'{self.size}' is not numeric. Use it for `color` instead.")
            values = column.values
        low, high = (0, 1) if self.size == "cos2" else (np.nanmin(values), np.nanmax(values))
        samples = tuple((significant(low + at * (high - low), 2), at) for at in (0.2, 0.6, 1.0))
        key = points.SizeKey(title_of(analysis, self.size), samples)
        return ratio(values - low, high - low, 0.5), key

    def _ellipses(
        self, analysis: Analysis, scores: Floats, colours: Colouring
    ) -> tuple[dict[str, Floats], str]:
        import numpy as np

        from reportgen.columns import Categories
        from reportgen.numerics import describe

        if self.ellipses is None:
            return {}, ""
        groups = {"": np.ones(len(scores), bool)}
        if isinstance(by := colours.by, Categories):
            _require_few(by.sizes, colours.title)
            groups = {name: by.codes == code for code, name in enumerate(by.levels)}
        members = {name: scores[rows] for name, rows in groups.items()}
        # A subject's own mean is known by its rows, unless those follow each other in time.
        dependence = analysis.dependence if self.ellipses == "mean" else None
        if dependence and colours.title == dependence.subject and not dependence.time:
            dependence = None
        if dependence:
            members = {name: dependence.unit_means(scores, rows) for name, rows in groups.items()}
        outlines = {
            name: describe.ellipse(rows, self.ellipses, self.level)
            for name, rows in members.items()
            if len(rows) >= describe.LEAST_FOR_AN_ELLIPSE
        }
        is_small = any(len(members[name]) < _FEW_FOR_AN_ELLIPSE for name in outlines)
        few = [name for name, rows in members.items() if len(rows) and name not in outlines]
        return outlines, sentences(
            say("ellipses", kind=self.ellipses, level=100 * self.level),
            dependence and say("ellipses-of-means", units=dependence.units_in_words),
            is_small and say("ellipses-wide"),
            few and say("ellipses-lacking", dependent=bool(dependence), groups=listed(few)),
        )

    def _centres(self, analysis: Analysis, scores: Floats, context: Context) -> dict[str, Floats]:
        from reportgen.columns import Categories
        from reportgen.numerics import associations

        if self.centres is None:
            return {}
        if not isinstance(by := annotation(analysis.dataset, self.centres, context), Categories):
            raise ReportError(f"'{self.centres}' is numeric. List it under `categorical`.")
        _require_few(by.sizes, self.centres)
        centres = associations.centres(by.codes, len(by.levels), scores, analysis.fit.weights)
        return {name: centres[code] for code, name in enumerate(by.levels) if by.sizes[code]}

    def _projected(
        self,
        analysis: Analysis,
        axes: Integers,
        colours: Colouring,
        shaping: Shaping | None,
        context: Context,
    ) -> Points | None:
        from reportgen.columns import Categories
        from reportgen.plots.points import Points, recoded

        if (new := analysis.own(context.latest("projection", self.projected))) is None:
            if self.projected:
                raise ReportError(
                    f"'{self.projected}' projects onto another analysis. Set `of` to it."
                )
            return None
        # Where all of the data are projected, the fitted rows are on the map already.
        data, scores = new.dataset, new.scores
        if data.ids.source is analysis.dataset.ids.source:
            is_new = analysis.dataset.find_rows(data) < 0
            data, scores = (data.rows(is_new), scores[is_new]) if is_new.any() else (data, scores)
        own = data.annotations.get(colours.title)
        x, y = scores[:, axes].T
        if shaping:
            column = data.annotations.get(shaping.title) or Categories.of([None] * len(x))
            shaping = replace(shaping, by=recoded(column.as_groups(), shaping.by.levels))
        return Points(x, y, data.individuals, colours.applied_to(own), shaping=shaping)


def _require_few(sizes: Integers, name: str, most: int = _MOST_GROUPS) -> None:
    if (count := int((sizes > 0).sum())) > most:
        raise ReportError(
            f"'{name}' has {count} groups, and a map can mark {most}. Choose another column."
        )


def _is_measure(analysis: Analysis, name: str | None) -> bool:
    """Whether `name` means `cos2` or `contribution`, which it does unless a column has it."""
    return name in ("cos2", "contribution") and name not in analysis.dataset.annotations


def title_of(analysis: Analysis, name: str) -> str:
    if not _is_measure(analysis, name):
        return name
    return say("map-cos2") if name == "cos2" else say("map-contribution")


def _measure(analysis: Analysis, axes: Integers, name: str) -> Floats:
    """Each individual's `cos2` or `contribution` on this plane."""
    if name == "cos2":
        cos2 = analysis.table("individual_cos2").take(columns=axes).matrix()
        return cos2[:, 0] + cos2[:, 1]
    shares = analysis.table("individual_contributions").take(columns=axes).matrix()
    return analysis.fit.over_axes(shares, axes)
