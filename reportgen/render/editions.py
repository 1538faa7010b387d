"""A whole report, and the editions of it that students and teachers get."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from reportgen.document import Check, Figure, Group, Node, TableNode, has_role, plain, walk
from reportgen.spec.settings import Settings

# The roles of the groups that a student edition lacks.
NOT_FOR_STUDENTS = frozenset(["solution", "verification"])


@dataclass(frozen=True, eq=False)
class Document:
    settings: Settings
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
    """The nodes without solutions, and without the numbers behind them, which may be answers."""
    shown: list[Node] = []
    for node in nodes:
        if isinstance(node, Figure):
            node = replace(node, alt=plain(node.caption), data=None, is_picture_only=True)
        elif isinstance(node, TableNode):
            node = replace(node, data=None if node.data is None else node.as_shown())
        elif has_role(node, *NOT_FOR_STUDENTS):
            continue
        elif isinstance(node, Group):
            node = replace(node, children=_for_students(node.children))
        shown.append(node)
    return tuple(shown)
