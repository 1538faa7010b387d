"""Turns a document's editions into the contents of their files."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, Protocol, TypeVar

from reportgen._support import progress
from reportgen.document import Figure, walk
from reportgen.errors import Problems
from reportgen.render import figures, html
from reportgen.render.editions import Document
from reportgen.render.pdf import pdf

T = TypeVar("T")
Format = Literal["html", "pdf"]

_MEDIA: dict[Format, html.Medium] = {"html": "screen", "pdf": "print"}


class Runner(Protocol):
    def start(self, jobs: Sequence[Callable[[], T]]) -> Callable[[], list[T]]:
        """Start the jobs, and give a function that waits for their results."""


def file_stem(stem: str, edition: Document) -> str:
    return f"{stem}-solutions" if edition.edition == "solutions" else stem


def _picture(figure: Figure) -> object:
    """Equal for a figure in both editions, so that it is drawn once."""
    return figure.draw, figure.width, figure.height


def render(
    editions: Sequence[Document],
    stem: str,
    formats: Sequence[Format],
    painters: Runner,
    printers: Runner,
    meanwhile: Callable[[], object] = lambda: None,
) -> dict[str, bytes]:
    """The contents of each file, by its name. `meanwhile` runs while the figures are drawn."""
    nodes = [node for edition in editions for node in walk(edition.nodes)]
    shown = {_picture(node): node for node in nodes if isinstance(node, Figure)}
    drawings = painters.start([figures.job(each, editions[0].settings) for each in shown.values()])
    problems, pages = Problems(), {}
    with progress.stage("Drawing figures and formulas"):
        for edition in editions:
            for kind in formats:
                with problems.gather():
                    pages[f"{file_stem(stem, edition)}.{kind}"] = html.page(edition, _MEDIA[kind])
        problems.raise_any()
        meanwhile()
        drawn = dict(zip(shown, drawings(), strict=True))
    texts = {name: finish(lambda node: drawn[_picture(node)]) for name, finish in pages.items()}
    printed = [name for name in texts if name.endswith(".pdf")]
    files = {name: text.encode() for name, text in texts.items()}
    if printed:
        with progress.stage("Laying out the PDF"):
            contents = printers.start([partial(pdf, texts[name]) for name in printed])()
        files |= zip(printed, contents, strict=True)
    return files
