"""A report as a tree of five kinds of node, which templates turn into pages.

Wherever a node takes `Words`, a plain string is literal text, and `Prose` is Markdown.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from reportgen.errors import Location

if TYPE_CHECKING:
    from reportgen.settings import Settings
    from reportgen.table import Table as Numbers

# Figures and tables are measured in points, against this width of a line of text.
TEXT_WIDTH = 468.0
COLUMN_GAP = 16.0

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


@dataclass(frozen=True, eq=False)
class Figure:
    """`draw` is a function from `plots` with plain arguments; it is given a matplotlib figure.

    `alt` says in words what the numbers show, and `data` holds them. `note` follows the caption,
    whoever wrote that, and tells what was left out or how to read the figure.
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


@dataclass(frozen=True, eq=False)
class Table:
    """Formatted cells, column by column. The first column holds the rows' labels."""

    header: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]
    caption: Words
    note: str = ""
    data: "Numbers | None" = None
    id: str | None = None
    where: Location | None = None


@dataclass(frozen=True)
class Check:
    """A claim, whether it holds, and the values that decided it."""

    claim: Words
    passed: bool
    evidence: str
    where: Location | None = None

    @property
    def plain_claim(self) -> str:
        return self.claim if isinstance(self.claim, str) else self.claim.filled(self.claim.source)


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


def prune(nodes: Iterable[Node], unwanted: Callable[[Node], bool]) -> tuple[Node, ...]:
    return tuple(
        replace(node, children=prune(node.children, unwanted)) if isinstance(node, Group) else node
        for node in nodes
        if not unwanted(node)
    )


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
        shared = prune(self.nodes, lambda node: has_role(node, "solution", "verification"))
        return [replace(self, nodes=shared, edition="student"), replace(self, edition="solutions")]
