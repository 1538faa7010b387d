"""Numbers the sections, figures, tables, equations and exercises of one edition."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from reportgen._support.messages import say, translated
from reportgen.document import Check, Figure, Group, Node, Prose, TableNode, Words, has_role
from reportgen.errors import Location, Problems
from reportgen.prose import markdown
from reportgen.prose.macros import Macros
from reportgen.prose.tags import Tag
from reportgen.render.editions import NOT_FOR_STUDENTS, Document

# A heading inside one of these is neither numbered nor in the contents.
_ASIDES = frozenset(["exercise", "callout", "tabs", "columns"])


@dataclass(frozen=True)
class Target:
    """Something that can be linked to. `label` reads as in `Figure 2`.

    An equation with a `tag` has that in place of a number.
    """

    anchor: str
    label: str
    number: str
    tag: Tag | None = None


@dataclass(frozen=True)
class Heading:
    """`level` is 1 for the outermost headings of the document, however many # they have."""

    target: Target
    level: int
    title: Token
    prose: Prose


@dataclass(frozen=True)
class _Counted:
    subject: object
    noun: str
    name: str | None
    in_solution: bool
    where: Location | None


class Outline:
    def __init__(self, document: Document) -> None:
        self.headings: list[Heading] = []
        self.named: dict[str, Target] = {}
        self._numbered: dict[int, Target] = {}
        self._tokens: dict[int, list[Token]] = {}
        self._anchors: Counter[str] = Counter()
        self._problems = Problems()
        self._language = document.settings.lang
        self._depths: list[int] = []
        self._counters: list[int] = []
        counted: list[_Counted] = []
        nodes = (*filter(None, [document.settings.abstract]), *document.nodes)
        macros = Macros()
        for node, roles in _with_roles(nodes, frozenset()):
            hidden = "solution" in roles
            if isinstance(words := _words(node), Prose):
                private = bool(roles & NOT_FOR_STUDENTS)
                self._tokens[id(words)] = markdown.parse_with_macros(words, macros, private)
            if isinstance(node, Prose):
                self._add_headings(node, self.tokens(node), roles)
                counted += self._equations(node, hidden)
            elif (noun := _noun(node)) and "provenance" not in roles:
                counted.append(_Counted(node, noun, getattr(node, "id", None), hidden, node.where))
        for noun in dict.fromkeys(each.noun for each in counted):
            self._number([each for each in counted if each.noun == noun])
        self._problems.raise_any()

    def target(self, subject: Node | Token) -> Target | None:
        return self._numbered.get(id(subject))

    def tokens(self, prose: Prose) -> list[Token]:
        """Parsed prose, in which headings carry their numbers, and formulas their macros."""
        return self._tokens.get(id(prose)) or markdown.parse(prose)

    def _equations(self, prose: Prose, hidden: bool) -> Iterator[_Counted]:
        """The equations that take a number. One with a tag can be referred to, but takes none."""
        for token, where in markdown.leaves(self.tokens(prose), prose):
            if token.type == "heading_open" or not (name := markdown.defined(token)):
                continue
            if tag := markdown.tag(token, prose):
                self._numbered[id(token)] = self._add(name, "Equation", "", name, where, tag)
            else:
                yield _Counted(token, "Equation", name, hidden, where)

    def _number(self, alike: list[_Counted]) -> None:
        """Solutions count apart, as S1, S2, where they would shift a number that students see."""
        hidden = [each.in_solution for each in alike]
        apart = hidden != sorted(hidden)
        counts: Counter[str] = Counter()
        for each in alike:
            series = "S" if apart and each.in_solution else ""
            counts[series] += 1
            number = f"{series}{counts[series]}"
            target = self._add(each.name, each.noun, number, f"{each.noun}-{number}", each.where)
            self._numbered[id(each.subject)] = target

    def _add_headings(self, prose: Prose, tokens: list[Token], roles: frozenset[str]) -> None:
        for at, opening in enumerate(tokens):
            if opening.type != "heading_open":
                continue
            title, closing = tokens[at + 1 : at + 3]
            text = prose.filled("".join(part.content for part in title.children or []))
            slug = "section-" + re.sub(r"\W+", "-", text).strip("-")
            if roles & _ASIDES:
                level = len(self._counters) + 1
                target = self._add(
                    markdown.defined(opening), say("quoted", text=text), "", slug, prose.where
                )
                opening.attrSet("class", "aside")
            else:
                level = self._advance(int(opening.tag[1]))
                number = "" if "provenance" in roles else ".".join(map(str, self._counters))
                target = self._add(markdown.defined(opening), "Section", number, slug, prose.where)
                opening.meta["number"] = number if level <= 3 else ""
                opening.attrSet("data-title", f"{number} {text}".strip())
                self.headings.append(Heading(target, level, title, prose))
            opening.tag = closing.tag = f"h{min(level + 1, 6)}"
            opening.attrSet("id", target.anchor)

    def _advance(self, depth: int) -> int:
        """A heading is one level below the nearest earlier one that has fewer # signs."""
        self._depths = [*(earlier for earlier in self._depths if earlier < depth), depth]
        self._counters = [*self._counters, 0][: len(self._depths)]
        self._counters[-1] += 1
        return len(self._depths)

    def _add(
        self,
        name: str | None,
        noun: str,
        number: str,
        slug: str,
        where: Location | None,
        tag: Tag | None = None,
    ) -> Target:
        anchor = name or slug.lower()
        self._anchors[anchor] += 1
        repeats = self._anchors[anchor]
        label = translated(say("label", noun=noun, number=number), self._language)
        target = Target(anchor if repeats == 1 else f"{anchor}.{repeats}", label, number, tag)
        if name in self.named:
            self._problems.add(f"the id '{name}' is used twice. Change one.", where)
        elif name:
            self.named[name] = target
        return target


def _with_roles(
    nodes: Iterable[Node], roles: frozenset[str]
) -> Iterator[tuple[Node, frozenset[str]]]:
    """Every node, with the roles of the groups around it."""
    for node in nodes:
        yield node, roles
        if isinstance(node, Group):
            yield from _with_roles(node.children, roles | {node.role})


def _words(node: Node) -> Words:
    if isinstance(node, Figure | TableNode):
        return node.caption
    if isinstance(node, Group):
        return node.title
    return node.claim if isinstance(node, Check) else node


def _noun(node: Node) -> str | None:
    if isinstance(node, Figure | TableNode):
        return type(node).__name__.removesuffix("Node")
    if isinstance(node, Group) and node.role == "image" and (node.title or node.id):
        return "Figure"
    return "Exercise" if has_role(node, "exercise") else None
