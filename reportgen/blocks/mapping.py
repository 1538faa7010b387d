"""What any map of individuals can show: colours, sizes, names, groups and projected rows."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen._support.formatting import significant
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette
from reportgen.blocks.parts import annotation, colouring
from reportgen.errors import ReportError, located
from reportgen.hints import Analysis, Colouring, Floats, Integers, Map, Points, Samples
from reportgen.kinds import Context
from reportgen.options import Integer, Refers

MOST_LABELS = 200
_MEASURES = ("cos2", "contribution")
_MOST_GROUPS = 40
_FEW_FOR_AN_ELLIPSE = 8


def _label_count(value: object) -> object:
    switch = {"true": MOST_LABELS, "yes": MOST_LABELS, "false": 0, "no": 0}
    return switch.get(value.lower(), value) if isinstance(value, str) else value


LabelCount = Annotated[Integer, Field(ge=0, le=MOST_LABELS), BeforeValidator(_label_count)]


class MapOfIndividuals(Captioned[Analysis]):
    needs = "pca"
    main = "axes"

    color: str | None = None
    """An annotation, the index, a variable, `cos2` or `contribution`."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    size: str | None = None
    """`cos2`, `contribution` or a numeric column."""
    labels: LabelCount | None = None
    """`true`, `false`, or how many of the individuals furthest from the centre to name. By
    default `individuals` names all of them if there are at most 50."""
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
    ) -> tuple[Map, Samples | None, str]:
        """One map, the key to its sizes, and what its caption must add."""
        import numpy as np

        from reportgen.columns import Categories, Quantities
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points

        names, scores = analysis.dataset.individuals, analysis.fit.scores[:, axes]
        if (measured := _measure(analysis, self.color, axes)) is not None:
            colours = points.Colouring(
                measure_title(str(self.color)), Quantities(measured), self.palette
            )
        else:
            colours = colouring(analysis.dataset, self.color, self.palette, context)
        with located(option="size"):
            sizes, size_key = self._sizes(analysis, axes, context)
        with located(option="ellipses"):
            ellipses, note = self._ellipses(analysis, scores, colours)
        with located(option="centres"):
            centres = self._centres(analysis, scores, context)
        with located(option="projected"):
            projected = self._projected(analysis, axes, colours, context)
        if projected and isinstance(projected.colouring.by, Categories):
            # A colour map is shared out among all the groups, new ones included.
            colours = projected.colouring.applied_to(colours.by)
        usual = len(names) if len(names) <= 50 and named else 0
        wanted = usual if self.labels is None else self.labels
        labelled = ranked(np.hypot(*scores.T), wanted).tolist() if wanted else []
        note = sentences(
            note,
            centres and say("map-centres", name=self.centres),
            0 < wanted < len(names) and say("map-named", count=wanted),
            projected and say("map-projected", count=len(projected.x)),
        )
        x, y = np.ascontiguousarray(scores.T)
        cloud = points.Points(x, y, names, colours, sizes)
        titles = analysis.plane_titles(axes)
        return maps.Map(cloud, titles, labelled, None, ellipses, centres, projected), size_key, note

    def _sizes(
        self, analysis: Analysis, axes: Integers, context: Context
    ) -> tuple[Floats | None, Samples | None]:
        import numpy as np

        from reportgen.columns import Quantities
        from reportgen.matrix.moments import ratio
        from reportgen.plots import points

        if self.size is None:
            return None, None
        if (values := _measure(analysis, self.size, axes)) is None:
            if not isinstance(
                column := annotation(analysis.dataset, self.size, context), Quantities
            ):
                raise ReportError(f"'{self.size}' is not numeric. Use it for `color` instead.")
            values = column.values
        low, high = (0, 1) if self.size == "cos2" else (np.nanmin(values), np.nanmax(values))
        samples = tuple((significant(low + at * (high - low), 2), at) for at in (0.2, 0.6, 1.0))
        key = points.size_key(measure_title(self.size), len(values), samples)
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
        self, analysis: Analysis, axes: Integers, colours: Colouring, context: Context
    ) -> Points | None:
        from reportgen.plots.points import Points

        if (new := analysis.own(context.latest("projection", self.projected))) is None:
            if self.projected:
                raise ReportError(f"'{self.projected}' projects onto another PCA. Set `of` to it.")
            return None
        own = new.dataset.annotations.get(colours.title)
        x, y = new.scores[:, axes].T
        return Points(x, y, new.dataset.individuals, colours.applied_to(own))


def measure_title(name: str) -> str:
    return say("map-measure", name=name)


def _require_few(sizes: Integers, name: str) -> None:
    if (count := int((sizes > 0).sum())) > _MOST_GROUPS:
        raise ReportError(f"'{name}' has {count} groups, and a map can mark {_MOST_GROUPS}.")


def _measure(analysis: Analysis, name: str | None, axes: Integers) -> Floats | None:
    """`cos2` or `contribution` on this plane, unless a column has that name."""
    if name not in _MEASURES or name in analysis.dataset.annotations:
        return None
    if name == "cos2":
        cos2 = analysis.table("individual_cos2").take(columns=axes).matrix()
        return cos2[:, 0] + cos2[:, 1]
    shares = analysis.table("individual_contributions").take(columns=axes).matrix()
    return analysis.fit.over_axes(shares, axes)
