"""Blocks that hold the author's words."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say
from reportgen.document import Group, Node, Prose, Shown, has_role, walk
from reportgen.errors import Notice, ReportError, located
from reportgen.kinds import Block, Blocks, Context
from reportgen.options import FilePath, Identifier, Integer, Several


class TextBlock(Block[None]):
    """Markdown, with TeX between `$` signs and computed values between `{{ ` and `}}`."""

    kind = "text"
    main = "markdown"
    example = (
        "text: PC1 carries {{ pca.variance.percent.PC1 | round(1) }}% of $\\sum_j \\lambda_j$."
    )

    markdown: Prose
    """The text."""

    def show(self, source: None, context: Context) -> Shown:
        return self.markdown


class Include(Block[None]):
    """Inserts a Markdown file, or a `.yaml` file that holds a list of blocks."""

    kind = "include"
    main = "path"
    example = "include: introduction.md"

    path: FilePath
    """The file, relative to the one that names it."""

    def show(self, source: None, context: Context) -> Shown:
        raise AssertionError("the planner replaces an include with what it names")


class Echo(Block[None]):
    """The YAML of steps. To show a block's YAML, give that block `echo: true`."""

    kind = "echo"
    main = "steps"
    example = "echo: [data, pca]"

    steps: Several[str] = ()
    """The names of the steps. By default, all of them."""

    def show(self, source: None, context: Context) -> Shown:
        raise AssertionError("the planner replaces an echo with the text that it shows")


class Image(Block[None]):
    """A PNG, JPEG or SVG file. With a caption or an id, it is numbered among the figures."""

    kind = "image"
    main = "path"
    example = "image: {path: sketch.svg, alt: A bill with its length and depth marked, width: 50}"

    path: FilePath
    """The file, relative to the one that names it."""
    alt: str | None = None
    """What it shows, for those who cannot see it. By default, the caption or the file's name."""
    caption: Prose | None = None
    """Markdown under the image."""
    width: Annotated[float, Field(ge=1, le=100)] | None = None
    """In percent of the text's width. By default, the image's own width if that fits."""
    id: Identifier | None = None
    """A name for prose to refer to: `@fig-bill` for `fig-bill`."""

    def show(self, source: None, context: Context) -> Shown:
        from reportgen._support.images import embedded

        with located(option="path"):
            address = embedded(self.path)
        caption = self.caption.filled(self.caption.source) if self.caption else ""
        details = {
            "src": address,
            "alt": self.alt or caption or self.path.stem,
            "width": f"{self.width:g}%" if self.width else "auto",
        }
        return Group("image", (), self.caption or "", self.id, details=tuple(details.items()))


class Exercise(Block[None]):
    """A numbered question. A spec that has one gives a student and a solutions edition."""

    kind = "exercise"
    main = "question"
    example = "exercise: {question: How many axes matter?, solution: [scree, text: Two.]}"

    question: Blocks
    """Markdown or a list of blocks, for both editions."""
    solution: Blocks | None = None
    """Markdown or a list of blocks, for the solutions edition only."""
    title: Prose | None = None
    """A few words after the number."""
    id: Identifier | None = None
    """A name for prose to refer to: `@ex-scree` for `ex-scree`."""
    lines: Annotated[Integer, Field(ge=0, le=200)] | None = None
    """Ruled lines to write on, in the student's PDF. By default, the spec's `answer_lines`."""

    def show(self, source: None, context: Context) -> Shown:
        parts: list[Node] = [Group("question", context.compose(self.question))]
        if self.solution:
            parts.append(Group("solution", context.compose(self.solution)))
        # One that only the solutions held would shift the numbers of all later ones.
        if inner := next((node for node in walk(parts) if has_role(node, "exercise")), None):
            raise ReportError("an exercise cannot hold another. Move it out.", inner.where)
        details = () if self.lines is None else (("lines", str(self.lines)),)
        return Group("exercise", tuple(parts), self.title or "", self.id, details=details)


class Notices(Block[None]):
    """What the steps left out or warn of. Without this block, that ends the report.

    A student edition has these notes only where this block puts them.
    """

    kind = "notices"
    example = "notices"

    def show(self, source: None, context: Context) -> Shown:
        return _listed(context.notices())


def notices_group(notices: Sequence[Notice]) -> list[Node]:
    """Notes that no block asked for. They may give an answer away, so students do not get them."""
    return [Group("verification", (group,)) for group in _listed(notices)]


def _listed(notices: Sequence[Notice]) -> list[Node]:
    entries = tuple(
        Group("warning" if notice.warning else "note", (Prose.of("%s", notice.message),))
        for notice in notices
    )
    return [Group("notices", entries, say("notices-heading"))] if entries else []
