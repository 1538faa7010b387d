"""A report as a tree of five kinds of node, which templates turn into pages.

Wherever a node takes `Words`, a plain string is literal text, and `Prose` is Markdown.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from reportgen.errors import Location
from reportgen.formatting import MISSING
from reportgen.spreadsheet import Sheet

if TYPE_CHECKING:
    from reportgen.settings import Settings
    from reportgen.table import Table as Numbers

# Figures and tables are measured in points, against this width of a line of text.
TEXT_WIDTH = 468.0
COLUMN_GAP = 16.0

# The roles of the groups that a student edition lacks.
NOT_FOR_STUDENTS = frozenset(["solution", "verification"])

# Private-use characters, which Markdown and TeX both pass through untouched.
SLOT = re.compile("\ue000([0-9]+)\ue001")


def slot(number: int) -> str:
    return f"\ue000{number}\ue001"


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
    data: "Numbers | None" = None
    id: str | None = None
    where: Location | None = None
    is_picture_only: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Formatted cells, column by column. The first column holds the rows' labels."""

    header: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]
    caption: Words
    note: str = ""
    data: "Numbers | Sheet | None" = None
    id: str | None = None
    where: Location | None = None

    def as_shown(self) -> Sheet:
        """The cells as CSV, with the digits that a reader sees."""
        rows = zip(*self.columns, strict=True)
        cells = (["" if cell == MISSING else cell for cell in row] for row in rows)
        return Sheet.of_rows([self.header, *cells])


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


Node: TypeAlias = Prose | Figure | Table | Check | Group


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Group):
            yield from walk(node.children)


def has_role(node: Node, *roles: str) -> bool:
    return isinstance(node, Group) and node.role in roles


@dataclass(frozen=True, eq=False)
class Document:
    settings: "Settings"
    nodes: tuple[Node, ...]
    edition: str | None = None

    @property
    def checks(self) -> list[Check]:
        return [node for node in walk(self.nodes) if isinstance(node, Check)]

    def editions(self) -> list["Document"]:
        """The document itself or, if it has exercises, its student and solutions editions."""
        if not any(has_role(node, "exercise") for node in walk(self.nodes)):
            return [self]
        shown = _for_students(self.nodes)
        return [replace(self, nodes=shown, edition="student"), replace(self, edition="solutions")]


def _for_students(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Without the solutions, and without the numbers behind what is shown: they may be answers."""
    shown: list[Node] = []
    for node in nodes:
        if isinstance(node, Figure):
            node = replace(node, alt=plain(node.caption), data=None, is_picture_only=True)
        elif isinstance(node, Table):
            node = replace(node, data=None if node.data is None else node.as_shown())
        elif has_role(node, *NOT_FOR_STUDENTS):
            continue
        elif isinstance(node, Group):
            node = replace(node, children=_for_students(node.children))
        shown.append(node)
    return tuple(shown)
