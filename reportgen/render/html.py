"""Fills the templates with a document."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reportgen.document import TEXT_WIDTH, Document, Figure
from reportgen.errors import Problems
from reportgen.render import tables
from reportgen.render.embedding import data_uri
from reportgen.render.outline import Outline
from reportgen.render.prose import Writer
from reportgen.resources import shipped

Medium = Literal["screen", "print"]


@cache
def _font(name: str, medium: Medium) -> Markup:
    """A browser gets the smaller file, and the PDF the one that is quicker to read."""
    suffix = "woff2" if medium == "screen" else "ttf"
    content = (shipped("templates") / "fonts" / f"{name}.{suffix}").read_bytes()
    return data_uri(content, f"font/{suffix}")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(shipped("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "font": _font,
        "kind": lambda node: type(node).__name__.lower(),
        "column_blocks": tables.column_blocks,
        "text_width": TEXT_WIDTH,
        "zip": zip,
    }
    return environment


def page(document: Document, medium: Medium) -> Callable[[Callable[[Figure], bytes]], str]:
    """Write all but the figures, and give a function that puts those in.

    So prose and formulas are set while the figures are still being drawn elsewhere.
    """
    problems, outline = Problems(), Outline(document)
    figures: list[Figure] = []

    def picture(figure: Figure) -> Markup:
        figures.append(figure)
        return Markup("<picture-slot>")

    text = (
        _environment()
        .get_template("report.html.j2")
        .render(
            document=document,
            settings=document.settings,
            medium=medium,
            outline=outline,
            write=Writer(outline, document.edition, problems),
            picture=picture,
        )
    )
    problems.raise_any()

    def finish(drawn: Callable[[Figure], bytes]) -> str:
        first, *rest = text.split("<picture-slot>")
        pairs = zip(figures, rest, strict=True)
        return first + "".join(f"{data_uri(drawn(figure))}{after}" for figure, after in pairs)

    return finish
