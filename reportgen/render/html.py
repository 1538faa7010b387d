"""Writes a document's content as HTML, and has its theme make a page of that."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from reportgen._support.messages import say, translated
from reportgen._support.resources import shipped
from reportgen.document import COLUMN_GAP, TEXT_WIDTH, Figure, Group, TableNode, has_role, walk
from reportgen.errors import Problems, located
from reportgen.render import fonts, pictures, printable, tables, themes
from reportgen.render.attachments import Attachments
from reportgen.render.editions import Document
from reportgen.render.outline import Outline
from reportgen.render.prose import Writer

Medium = Literal["screen", "print"]

# Text that anyone typed is escaped, so only the templates can have written these.
_SLOT = re.compile("<picture-slot ([0-9]+)>")
_ATTACHMENTS = "<attachments-slot>"


@cache
def shipped_templates() -> Environment:
    loader = FileSystemLoader(shipped("templates"))
    environment = Environment(loader=loader, undefined=StrictUndefined, **themes.JINJA_RULES)
    environment.globals |= {
        "kind": lambda node: type(node).__name__.removesuffix("Node").lower(),
        "text_width": TEXT_WIDTH,
        "column_gap": COLUMN_GAP,
        "zip": zip,
        "padding": tables.padding,
    }
    return environment


def page(document: Document, medium: Medium) -> Callable[[Callable[[Figure], bytes]], str]:
    """Write all but the figures, and give a function that puts those in.

    So prose and formulas are set while the figures are still being drawn elsewhere.
    """
    settings, printed = document.settings, medium == "print"
    problems, outline, attachments = Problems(), Outline(document), Attachments()
    write = Writer(document, outline, printed, problems)
    figures: list[Figure] = []

    def words(key: str, **arguments: object) -> str:
        return translated(say(key, **arguments), settings.lang)

    def picture(figure: Figure) -> Markup:
        figures.append(figure)
        return Markup(f"<picture-slot {len(figures) - 1}>")

    def parts(table: TableNode, room: float) -> list[tables.TablePart]:
        if not printed:
            return [tables.TablePart(range(len(table.header)))]
        return tables.parts(table, room, fonts.ruler(fonts.faces(settings)["regular"]))

    appendix = _solved(document) if printed and settings.solutions == "appendix" else []
    abstract = write.blocks(settings.abstract) if settings.abstract else Markup()
    content = (
        shipped_templates()
        .get_template("nodes.html.j2")
        .render(
            document=document,
            body=[node for node in document.nodes if not has_role(node, "provenance")],
            ending=[node for node in document.nodes if has_role(node, "provenance")],
            printed=printed,
            appendix=appendix,
            outline=outline,
            write=write,
            say=words,
            picture=picture,
            parts=parts,
            attach=attachments.add_table,
        )
    )
    held = {"solutions": appendix, "references": write.works}
    contents = _contents(outline, write, {part: words(part) for part in held if held[part]})
    for node in walk(document.nodes) if printed else ():
        if isinstance(node, Group) and node.role == "image":
            with problems.gather(), located(node.where):
                printable.require_printable(node.detail("src"))
    problems.raise_any()
    text = themes.page(document, printed, abstract, contents, Markup(content), _ATTACHMENTS)

    def finish(drawn: Callable[[Figure], bytes]) -> str:
        def put(found: re.Match[str]) -> str:
            figure = figures[number := int(found[1])]
            if printed:
                return pictures.for_print(drawn(figure))
            return pictures.for_screen(drawn(figure), figure, number, attachments, settings.lang)

        return _SLOT.sub(put, text).replace(_ATTACHMENTS, json.dumps(attachments.packed))

    return finish


def _solved(document: Document) -> list[Group]:
    return [
        node
        for node in walk(document.nodes)
        if isinstance(node, Group) and any(has_role(part, "solution") for part in node.children)
    ]


def _contents(outline: Outline, write: Writer, closing: dict[str, str]) -> list[dict[str, object]]:
    entries = [
        (heading.level, heading.target.anchor, heading.target.number, write.entry(heading))
        for heading in outline.headings
        if heading.level <= 2
    ]
    entries += [
        (1, f"part:{part}", "", escape(title)) for part, title in closing.items() if entries
    ]
    return [
        dict(zip(("level", "anchor", "number", "title"), each, strict=True)) for each in entries
    ]
