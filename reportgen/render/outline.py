"""Numbers the sections, figures, tables and exercises of one edition."""

import re
from collections import Counter
from dataclasses import dataclass

from markdown_it.token import Token

from reportgen.document import Document, Figure, Node, Prose, Table, has_role, walk
from reportgen.errors import Location, Problems
from reportgen.prose import markdown


@dataclass(frozen=True)
class Target:
    """Something that can be linked to. `label` reads as in `Figure 2`."""

    anchor: str
    noun: str
    number: str

    @property
    def label(self) -> str:
        return f"{self.noun}\u00a0{self.number}"


@dataclass(frozen=True)
class Heading:
    """`level` is 1 for the outermost headings of the document, however many # they have."""

    target: Target
    level: int
    title: Token
    prose: Prose


class Outline:
    def __init__(self, document: Document) -> None:
        self.headings: list[Heading] = []
        self.named: dict[str, Target] = {}
        self._numbered: dict[int, Target] = {}
        self._tokens: dict[int, list[Token]] = {}
        self._anchors: Counter[str] = Counter()
        self._problems = Problems()
        counts: Counter[str] = Counter()
        for node in walk(document.nodes):
            if isinstance(node, Prose):
                self._tokens[id(node)] = markdown.parse(node)
            elif noun := _noun(node):
                counts[noun] += 1
                number, name = str(counts[noun]), getattr(node, "id", None)
                self._numbered[id(node)] = self._add(name, noun, number, number, node.where)
        self._number_headings([node for node in walk(document.nodes) if isinstance(node, Prose)])
        self._problems.raise_any()

    def target(self, node: Node) -> Target:
        return self._numbered[id(node)]

    def tokens(self, prose: Prose) -> list[Token]:
        """Parsed prose, in which headings carry their level, number and anchor."""
        return self._tokens.get(id(prose)) or markdown.parse(prose)

    def _number_headings(self, texts: list[Prose]) -> None:
        found = [
            (prose, self._tokens[id(prose)][at : at + 3])
            for prose in texts
            for at, token in enumerate(self._tokens[id(prose)])
            if token.type == "heading_open"
        ]
        depths: list[int] = []
        counters: list[int] = []
        for prose, (opening, title, closing) in found:
            # A heading is one level below the nearest earlier one that has fewer # signs.
            depths = [
                *(depth for depth in depths if depth < int(opening.tag[1])),
                int(opening.tag[1]),
            ]
            level = len(depths)
            counters = [*counters, 0][:level]
            counters[-1] += 1
            number = ".".join(map(str, counters))
            name = str(opening.attrs.get("id", ""))
            slug = re.sub(r"\W+", "-", prose.filled(title.content).lower()).strip("-")
            target = self._add(name, "Section", number, slug, prose.where)
            opening.tag = closing.tag = f"h{min(level + 1, 6)}"
            opening.attrSet("id", target.anchor)
            opening.meta["number"] = number if level <= 3 else ""
            self.headings.append(Heading(target, level, title, prose))

    def _add(
        self, name: str | None, noun: str, number: str, slug: str, where: Location | None
    ) -> Target:
        anchor = name or f"{noun.lower()}-{slug}"
        self._anchors[anchor] += 1
        repeats = self._anchors[anchor]
        target = Target(anchor if repeats == 1 else f"{anchor}.{repeats}", noun, number)
        if name in self.named:
            self._problems.add(f"the id '{name}' is used twice. Change one.", where)
        elif name:
            self.named[name] = target
        return target


def _noun(node: Node) -> str | None:
    if isinstance(node, Figure | Table):
        return type(node).__name__
    return "Exercise" if has_role(node, "exercise") else None
