"""A report as a tree of five kinds of node, which templates turn into pages.

Wherever a node takes `Words`, a plain string is literal text, and `Prose` is Markdown.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from reportgen._support.formatting import MISSING
from reportgen._support.spreadsheet import Sheet
from reportgen.errors import Location

if TYPE_CHECKING:
    from reportgen import table

# Figures and tables are measured in points, against this width of a line of text.
TEXT_WIDTH = 468.0
COLUMN_GAP = 16.0


# Private-use characters, which Markdown and TeX both pass through untouched.
SLOT = re.compile("\ue000([0-9]+)\ue001")


def slot(number: int) -> str:
    return f"\ue000{number}\ue001"


class Slots(list[str]):
    """Gathers the `values` of a `Prose`, for Markdown that comes from the catalogue."""

    def hold(self, text: str) -> str:
        """The slot that `text` will fill."""
        self.append(text)
        return slot(len(self) - 1)


@dataclass(frozen=True)
class Prose:
    """Markdown with TeX. `values` fill its slots after parsing, so that they stay text.

    Where lines were taken out, `lines` tells how far below `where` each of the others stood.
    """

    source: str
    values: tuple[str, ...] = ()
    where: Location | None = None
    lines: tuple[int, ...] = ()

    @classmethod
    def of(cls, source: str, *values: object) -> "Prose":
        """Markdown in which `%s` stands for each of `values`."""
        slots = iter(range(len(values)))
        return cls(re.sub("%s", lambda _: slot(next(slots)), source), tuple(map(str, values)))

    def place(self, line: int) -> Location | None:
        """Where the author typed a line of `source`, which counts from 0."""
        return self.where and self.where.down(self.lines[line] if line < len(self.lines) else line)

    def filled(self, text: str) -> str:
        return SLOT.sub(lambda found: self.values[int(found[1])], text)


Words: TypeAlias = str | Prose


def plain(words: Words) -> str:
    return words if isinstance(words, str) else words.filled(words.source)


@dataclass(frozen=True, eq=False)
class Figure:
    """`draw` is a function from `plots` with plain arguments; it is given a matplotlib figure.

    `alt` says in words what the numbers show, and `data` holds them. `note` follows the caption,
    whoever wrote that, and tells what was left out or how to read the figure. Of a figure that
    `is_picture_only`, a page gives nothing that cannot be seen, such as the names of its points.
    """

    draw: partial[None]
    width: float
    height: float
    caption: Words
    alt: str
    note: str = ""
    data: "table.Table | Sheet | None" = None
    id: str | None = None
    where: Location | None = None
    is_picture_only: bool = False


@dataclass(frozen=True, eq=False)
class TableNode:
    """Formatted cells, column by column, with the rows' labels first. `data` has the numbers."""

    header: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]
    caption: Words
    note: str = ""
    data: "table.Table | Sheet | None" = None
    id: str | None = None
    where: Location | None = None

    def as_shown(self) -> Sheet:
        """The cells as CSV, with the digits that a reader sees."""
        rows = zip(*self.columns, strict=True)
        cells = (["" if cell == MISSING else cell for cell in row] for row in rows)
        return Sheet.of_rows([self.header, *cells])


Table = TableNode  # Its name for plugins, to match the other nodes.


@dataclass(frozen=True)
class Check:
    """A claim, whether it holds, and the values that decided it."""

    claim: Words
    passed: bool
    evidence: str
    where: Location | None = None

    @property
    def plain_claim(self) -> str:
        return plain(self.claim)


@dataclass(frozen=True, eq=False)
class Group:
    """Nodes that belong together. The theme has a look for each `role`.

    `details` are the names and values of what else that look needs, such as a callout's type.
    """

    role: str
    children: tuple["Node", ...]
    title: Words = ""
    id: str | None = None
    where: Location | None = None
    details: tuple[tuple[str, str], ...] = ()

    def detail(self, name: str) -> str:
        return dict(self.details).get(name, "")


Node: TypeAlias = Prose | Figure | TableNode | Check | Group
Shown: TypeAlias = Node | Sequence[Node]
"""What a block gives."""


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Group):
            yield from walk(node.children)


def has_role(node: Node, *roles: str) -> bool:
    return isinstance(node, Group) and node.role in roles
