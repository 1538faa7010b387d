"""Maps of the levels of categories, of their columns, and of groups of columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from reportgen._support import scales
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Palette, Plane
from reportgen.blocks.naming import MOST_LABELS
from reportgen.blocks.parts import annotation, extremes, warn_of_ties
from reportgen.document import Figure, Shown
from reportgen.errors import ReportError, located, unknown
from reportgen.hints import Floats, Integers, Landmarks, Mfa, Mixed, Points
from reportgen.kinds import Context
from reportgen.options import Count, Several

_MOST_COLOURS = 8
_MOST_NAMED = 25
_FEW = 10
_MOST_SUPPLEMENTARY = 40
LabelCount = Annotated[Count, Field(le=MOST_LABELS)]


def level_landmarks(
    analysis: Mixed,
    axes: Integers,
    top: int | None,
    palette: tuple[str, ...] = (),
    ordered: Collection[str] = (),
) -> tuple[Landmarks, str]:
    """The levels, coloured by the columns that matter most here, and a note for the caption.

    With no `top`, a few levels are all named, and of many only those that contribute more than
    the average.
    """
    import numpy as np

    from reportgen.columns import Categories
    from reportgen.numerics.associations import totals
    from reportgen.numerics.describe import ranked
    from reportgen.plots import maps, points

    fit, choice, is_level = analysis.fit, analysis.choice, analysis.is_point
    shares = fit.over_axes(fit.variable_contributions[:, axes], axes)[is_level]
    owners = choice.origins[is_level] - len(choice.numbers)
    coloured = np.sort(
        ranked(totals(owners, shares, len(choice.questions)).round(9), _MOST_COLOURS)
    )
    codes = np.where(np.isin(owners, coloured), np.searchsorted(coloured, owners), -1)
    by = Categories(codes, tuple(choice.questions[at].name for at in coloured))
    labels = analysis.variables[is_level]
    answers = [level for question in choice.questions for level in question.levels]
    uses = Counter(answers)

    def text(at: int) -> str:
        """The key names a coloured column, so a level of its own needs no more."""
        answer = answers[at]
        is_own = answer and uses[answer] == 1 and any(map(str.isalpha, answer))
        is_clear = is_own and (codes[at] >= 0 or choice.questions[owners[at]].name in str(answer))
        return str(answer if is_clear else labels[at])

    usual = len(shares) if len(shares) <= _MOST_NAMED else (shares >= shares.mean()).sum()
    named = ranked(shares.round(9), top or min(usual, _MOST_NAMED)).tolist()
    paths = [
        np.flatnonzero(owners == at)[order].tolist()
        for at in coloured
        if (order := _order(choice.questions[at].levels, choice.questions[at].name in ordered))
    ]
    x, y = analysis.positions[:, axes][is_level].T
    cloud = points.Points(x, y, labels, points.Colouring("", by, palette))
    note = sentences(
        len(named) < len(labels) and say("levels-named", count=len(named), total=len(labels)),
        paths and say("levels-joined"),
    )
    return maps.Landmarks(cloud, {at: text(at) for at in named}, paths), note


def _order(levels: Sequence[str | None], is_declared: bool) -> list[int]:
    """A gap lies on no scale. The order of the alphabet gives way to any that the words tell."""
    found = scales.order_of(levels)
    if not is_declared or (found and _is_alphabetical(levels)):
        return found
    return [at for at, level in enumerate(levels) if level is not None]


def _is_alphabetical(levels: Sequence[str | None]) -> bool:
    known = [level for level in levels if level is not None]
    return known in (sorted(known), sorted(known, key=str.casefold))


def map_height(x: Floats, y: Floats) -> float:
    """One that fills a map of equal scales."""
    across, up = x.max() - x.min(), y.max() - y.min()
    return float(min(max(45 + 350 * up / (across or 1), 220), 400))


class LevelMap(Captioned[Mixed]):
    """The levels of the categories on two components, coloured by their column."""

    kind = "categories"
    main = "axes"
    example = "categories"
    needs = "levels"
    because = "it shows columns of categories"

    axes: Plane = (1, 2)
    """The two components, across and up."""
    top: LabelCount | None = None
    """How many levels to name: those that contribute most to the plane. By default all of up to
    25, and otherwise up to 25 that contribute more than the average."""
    ordered: Several[str] = ()
    """Columns whose levels to join by a line, in their own order, which `recode` sets. Numbers,
    intervals and usual scales such as never to always are joined without it."""
    supplementary: Several[str] = ()
    """Annotations that took no part, whose levels are added, hollow."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2`."""

    def show(self, source: Mixed, context: Context) -> Shown:
        from reportgen.plots import maps

        axes, questions = source.axes(self.axes), [each.name for each in source.choice.questions]
        if not questions:
            raise ReportError("this analysis has no categories. Show its `correlation_circle`.")
        if stray := [name for name in self.ordered if name not in questions]:
            raise ReportError(unknown("analysed column", stray[0], questions), option="ordered")
        for each in source.choice.questions:
            is_guess = _is_alphabetical(each.levels) and not scales.order_of(each.levels)
            if each.name in self.ordered and is_guess:
                context.warn(say("levels-alphabetical", name=each.name))
        warn_of_ties(source, axes, context, together=True)
        marked, note = level_landmarks(source, axes, self.top, self.palette, self.ordered)
        with located(option="supplementary"):
            marked = replace(marked, hollow=self._placed(source, axes, context))
        cloud, pair = marked.points, listed(source.components[axes])
        draw = partial(maps.landmarks, marked=marked, titles=source.plane_titles(axes))
        ends = extremes(source.variables[source.is_point], cloud.x)
        alt = say("levels-alt", axis=source.axis_name(axes[0]), levels=ends)
        note = sentences(say("levels-reading"), note)
        data = source.by_variable(source.positions).take(source.is_point, axes)
        caption, height = say("levels-caption", axes=pair), map_height(cloud.x, cloud.y)
        return self.figure(draw, caption, alt, height=height, note=note, data=data)

    def _placed(self, analysis: Mixed, axes: Integers, context: Context) -> Points | None:
        import numpy as np

        from reportgen._support.arrays import as_labels
        from reportgen.numerics.associations import centres
        from reportgen.plots.points import Points

        labels, places = [], []
        for name in self.supplementary:
            by = annotation(analysis.dataset, name, context).as_groups()
            if len(present := np.flatnonzero(by.sizes)) > _MOST_SUPPLEMENTARY:
                raise ReportError(f"'{name}' has {len(present):,} values. Make groups with `bin`.")
            labels += [say("level-label", name=name, level=by.levels[at]) for at in present]
            places += list(centres(by.codes, len(by.levels), analysis.fit.scores)[present])
        if not labels:
            return None
        x, y = (np.array(places) * analysis.stretch)[:, axes].T
        return Points(x, y, as_labels(labels))


class SharesMap(Captioned[Any]):
    main = "axes"

    axes: Plane = (1, 2)
    """The two components, across and up."""
    top: LabelCount | None = None
    """How many to name: those that are tied most closely to one of the two."""

    def square(self, analysis: Mixed, names: Sequence[str], shares: Floats, subject: str) -> Figure:
        import numpy as np

        from reportgen._support.arrays import as_labels
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points
        from reportgen.table import Table

        axes, labels = analysis.axes(self.axes), as_labels(names)
        x, y = shares[:, axes].T
        # Those that huddle in the corner have no tie to speak of.
        clear = len(x) if len(x) <= _FEW else (np.maximum(x, y) >= max(x.max(), y.max()) / 6).sum()
        named = ranked(np.maximum(x, y).round(9), self.top or min(clear, _MOST_NAMED)).tolist()
        cloud = points.Points(x, y, labels)
        marked = maps.Landmarks(cloud, {at: names[at] for at in named}, marker="s")
        titles = analysis.plane_titles(axes)
        draw = partial(maps.landmarks, marked=marked, titles=titles, from_zero=True)
        caption = say("ties-caption", subject=subject, axes=listed(analysis.components[axes]))
        alt = say("ties-alt", axis=analysis.axis_name(axes[0]), names=extremes(labels, x))
        note = len(named) < len(names) and say("ties-named", count=len(named), total=len(names))
        data = Table.of_matrix(labels, analysis.components[axes], np.column_stack([x, y]))
        return self.figure(draw, caption, alt, height=280, width=340, note=note or "", data=data)


class QuestionMap(SharesMap):
    """How closely each column is tied to two components: η² for categories, and r² for numbers."""

    kind = "questions"
    example = "questions"
    needs = "levels"
    because = "it shows columns of categories"

    def show(self, source: Mixed, context: Context) -> Shown:
        subject = "mixed" if source.choice.numbers else "categories"
        return self.square(source, source.used, source.links, subject)


class GroupMap(SharesMap):
    """How closely each group of an MFA is tied to two components."""

    kind = "groups"
    example = "groups"
    needs = "mfa"
    because = "it shows groups of columns"

    def show(self, source: Mfa, context: Context) -> Shown:
        return self.square(source, source.groups, source.ties, "groups")


class PartialMap(Captioned[Mfa]):
    """Individuals of an MFA, each with a line to where each group alone would put it."""

    kind = "partial_individuals"
    main = "axes"
    example = "partial_individuals: {top: 5}"
    needs = "mfa"
    because = "it shows groups of columns"

    axes: Plane = (1, 2)
    """The two components, across and up."""
    top: Annotated[Count, Field(le=50)] = 10
    """The most individuals to draw lines for: those on which the groups differ most."""
    individuals: Several[str] = ()
    """The individuals to draw lines for, by label, in place of those."""
    palette: Palette = ()
    """A list of colours for the groups, or the name of one such as `Dark2`."""

    def show(self, source: Mfa, context: Context) -> Shown:
        import numpy as np

        from reportgen.columns import Categories
        from reportgen.numerics.describe import ranked
        from reportgen.plots import maps, points, style
        from reportgen.table import position

        axes, names, count = source.axes(self.axes), source.dataset.individuals, len(source.groups)
        warn_of_ties(source, axes, context, together=True)
        views = source.partial(np.arange(len(names)), axes)
        with located(option="individuals"):
            rows = np.array([position(names, name, "individual") for name in self.individuals], int)
        if not len(rows):
            rows = ranked(views.var(axis=1).sum(axis=1).round(9), self.top)
        data = source.table("partial").take(
            (count * rows[:, None] + np.arange(count)).ravel(), axes
        )
        by = Categories(np.tile(np.arange(count), len(rows)), source.groups)
        x, y = views[rows].reshape(-1, 2).T
        ends = points.Points(
            x, y, data.labels, points.Colouring(say("key-group"), by, self.palette)
        )
        plain = points.Colouring(palette=(style.INK if len(rows) == len(names) else style.GAP,))
        across, up = source.fit.scores[:, axes].T
        cloud, marked = points.Points(across, up, names, plain), maps.Landmarks(ends, {})
        titles, labelled = source.plane_titles(axes), rows.tolist()
        plane = maps.Map(cloud, titles, labelled, landmarks=marked, spokes=True)
        caption = say("partial-caption", axes=listed(source.components[axes]))
        alt = say("partial-alt", names=listed(names[rows], 3))
        is_part = len(rows) < len(names) and not self.individuals
        note = sentences(say("partial-reading"), is_part and say("partial-top", count=len(rows)))
        draw = partial(maps.individuals, maps=[plane])
        return self.figure(draw, caption, alt, height=map_height(x, y), note=note, data=data)
