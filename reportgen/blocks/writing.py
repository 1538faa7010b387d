"""Blocks that hold the author's words."""

from collections.abc import Sequence

from reportgen.document import Group, Node, Prose
from reportgen.errors import Notice
from reportgen.kinds import Block, Blocks, Context
from reportgen.options import FilePath, Identifier


class Text(Block):
    """Markdown, with TeX between `$` signs and computed values between `{{ ` and `}}`."""

    kind = "text"
    main = "markdown"
    example = (
        "text: PC1 carries {{ pca.variance.percent.PC1 | round(1) }}% of $\\sum_j \\lambda_j$."
    )

    markdown: Prose
    """The text."""

    def show(self, source: None, context: Context) -> Sequence[Node]:
        return [self.markdown]


class Include(Block):
    """Inserts a Markdown file, or a `.yaml` file that holds a list of blocks."""

    kind = "include"
    main = "path"
    example = "include: introduction.md"

    path: FilePath
    """The file, relative to the one that names it."""

    def show(self, source: None, context: Context) -> Sequence[Node]:
        raise AssertionError("the planner replaces an include with what it names")


class Exercise(Block):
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

    def show(self, source: None, context: Context) -> Sequence[Node]:
        parts: list[Node] = [Group("question", context.compose(self.question))]
        if self.solution:
            parts.append(Group("solution", context.compose(self.solution)))
        return [Group("exercise", tuple(parts), self.title or "", self.id)]


class Notices(Block):
    """What the steps left out or warn of. Without this block, that ends the report."""

    kind = "notices"
    example = "notices"

    def show(self, source: None, context: Context) -> Sequence[Node]:
        return notices_group(context.notices())


def notices_group(notices: Sequence[Notice]) -> list[Node]:
    entries = tuple(
        Group("warning" if notice.warning else "note", (Prose.of("%s", notice.message),))
        for notice in notices
    )
    return [Group("notices", entries, "Notes on the data")] if entries else []
