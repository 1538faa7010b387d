"""What blocks that show a figure or a table have in common."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from reportgen import document
from reportgen.document import TEXT_WIDTH, Figure, Prose, Words
from reportgen.errors import listing
from reportgen.hints import Table
from reportgen.kinds import Block, Source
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


def _axis(value: object) -> object:
    return value.removeprefix("PC").removeprefix("Dim") if isinstance(value, str) else value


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
        """The node for `data`, with `digits` decimals. `note` follows even the user's caption."""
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
        """The node for `draw`, which is called with a matplotlib figure of this size in points.

        `alt` says in words what it shows, and `data` holds its numbers. The user's caption replaces
        `caption`, and `note` follows either.
        """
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
