"""What blocks that show a figure or a table have in common."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from reportgen import document
from reportgen._support.messages import listed, say, sentences
from reportgen.document import TEXT_WIDTH, Figure, Prose, Words
from reportgen.errors import ReportError, listing, located
from reportgen.hints import (
    Analysis,
    Annotation,
    Colouring,
    CurvePanel,
    Dataset,
    Floats,
    Integers,
    Labels,
    Positions,
    Table,
)
from reportgen.kinds import Block, Context, Source
from reportgen.options import Count, Identifier, Several, colour

_TALLEST = 580
# Any lower, and rows of names would no longer all have room.
_LEAST_HEIGHT_SHARE = 0.75
_COLOUR_MAPS = ("Dark2", "Set1", "Set2", "Paired", "tab10", "tab20", "viridis", "cividis", "magma")


def _palette(entries: tuple[str, ...]) -> tuple[str, ...]:
    named = {name.lower(): name for name in _COLOUR_MAPS}
    if len(entries) == 1 and entries[0].lower() in named:
        return (named[entries[0].lower()],)
    try:
        return tuple(map(colour, entries))
    except ValueError as error:
        raise ValueError(f"{error}; or one of {listing(_COLOUR_MAPS, 20)}") from None


def _different(axes: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(axes)) < len(axes):
        raise ValueError("names an axis twice. Remove one")
    return axes


def _axis(value: Any) -> Any:
    return value.removeprefix("PC") if isinstance(value, str) else value


Axis = Annotated[Count, BeforeValidator(_axis)]
Axes = Annotated[Several[Axis], Field(min_length=1), AfterValidator(_different)]
Plane = Annotated[Axes, Field(min_length=2, max_length=2)]
Palette = Annotated[Several[str], AfterValidator(_palette)]


class Numbered(Block[Source]):
    """A block that shows a table."""

    id: Identifier | None = None
    """A name for prose to refer to: `@fig-map` for `fig-map`, `@tbl-scores` for `tbl-scores`."""
    caption: Prose | None = None
    """Markdown that replaces the automatic caption."""

    def table(
        self, data: Table, caption: Words, *, digits: int | None = None, note: str = ""
    ) -> document.TableNode:
        return table_node(data, self.caption or caption, digits=digits, note=note, id=self.id)


class Captioned(Numbered[Source]):
    """A block that shows a figure."""

    width: Annotated[float, Field(ge=40, le=100)] | None = None
    """Of a figure, in percent of the text's width. Its lettering keeps its size."""

    def figure(
        self,
        draw: partial[None],
        caption: Words,
        alt: str,
        *,
        height: float,
        width: float = TEXT_WIDTH,
        note: str = "",
        data: Table | None = None,
    ) -> Figure:
        """Sizes are in points, and a figure is never taller than a page can hold."""
        width, height = min(width, TEXT_WIDTH), min(height, _TALLEST)
        scale = self.width / 100 * TEXT_WIDTH / width if self.width else 1
        size = (width * scale, min(height * max(scale, _LEAST_HEIGHT_SHARE), _TALLEST))
        return Figure(draw, *size, self.caption or caption, alt, note, data, self.id)


def table_node(
    data: Table, caption: Words, *, digits: int | None = None, note: str = "", id: str | None = None
) -> document.TableNode:
    columns = (tuple(data.labels), *map(tuple, data.texts(digits)))
    numeric = (False, *(values.dtype.kind in "fiu" for values in data.columns))
    header = (data.label_name, *data.names)
    return document.TableNode(header, columns, numeric, caption, note, data, id)


def heat_map(table: Table, title: str, limits: tuple[float, float], **looks: Any) -> partial[None]:
    """The drawing of a table of numbers. `looks` are the switches of `plots.matrices.heat_map`."""
    from reportgen.plots import matrices

    draw = partial(matrices.heat_map, rows=table.labels.tolist(), columns=table.names.tolist())
    return partial(draw, values=table.matrix(), title=title, limits=limits, **looks)


def along_variables(panels: list[CurvePanel], x: Positions, **options: Any) -> partial[None]:
    """The drawing of curves over the variables, which lie at `x`."""
    from reportgen.plots.curves import curves

    side: dict[str, Any] = {"x_title": say("variable"), "names": x.names, "time": x.time}
    return partial(curves, panels=panels, **side, **options)


def annotation(data: Dataset, name: str, context: Context) -> Annotation:
    """A column of `data`, or one that a later step added for the same rows."""
    holder = context.holder(name, data)
    if holder is not data and not holder.has_rows_of(data):
        raise ReportError(f"'{name}' was made for other rows. Move its step earlier.")
    return holder.column(name)


def colouring(
    data: Dataset, name: str | None, palette: tuple[str, ...], context: Context
) -> Colouring:
    from reportgen.plots.points import Colouring

    with located(option="color"):
        return Colouring(name or "", annotation(data, name, context) if name else None, palette)


def warn_of_ties(
    analysis: Analysis, axes: Integers, context: Context, *, together: bool = False
) -> None:
    """For the later axes, which the PCA does not warn of itself.

    A tie does no harm between two axes that are shown `together`, as on a map.
    """
    import numpy as np

    from reportgen.results import ties

    tied = ties.tied_with_next(analysis.fit)
    tied = tied[tied >= ties.ALWAYS_READ]
    first, second = np.isin(tied, axes), np.isin(tied + 1, axes)
    if len(shown := tied[first ^ second if together else first | second]):
        context.warn(sentences(ties.in_words(analysis, shown), say("tied-axes-remedy")))


def part_shown(shown: int, total: int, part: str) -> str:
    """A caption's note, such as `The first 30 of 1,000 rows are shown.` for `first-rows`."""
    return say("part-shown", part=part, shown=shown, total=total) if shown < total else ""


def extremes(names: Sequence[str] | Labels, values: Floats, most: int = 3) -> str:
    """`a (1.2), b (0.9) and c (−0.8)`: the values of greatest size, for alt text."""
    from reportgen.numerics.describe import ranked

    top: Integers = ranked(abs(values), most)
    return listed(say("name-and-value", name=names[at], value=values[at]) for at in top)
