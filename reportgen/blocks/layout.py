"""Blocks that arrange other blocks."""

from dataclasses import replace
from typing import Literal

from reportgen._support.messages import say
from reportgen.document import COLUMN_GAP, TEXT_WIDTH, Figure, Group, Node, Prose, Shown, has_role
from reportgen.errors import ReportError
from reportgen.kinds import Block, Blocks, Context

MOST_COLUMNS = 3
# A figure in a column is drawn this much wider and then scaled, which keeps its text legible.
_OVERSIZE = 1.25


class Callout(Block[None]):
    """A note, tip or warning, set apart in a box."""

    kind = "callout"
    main = "content"
    example = "callout: {type: tip, content: Standardise variables that differ in their units.}"

    content: Blocks
    """Markdown or a list of blocks."""
    type: Literal["note", "tip", "warning", "important"] = "note"
    """Decides the colour, and the title if there is none."""
    title: Prose | None = None
    """A few words above the content."""

    def show(self, source: None, context: Context) -> Shown:
        content = context.compose(self.content)
        title = self.title or say("callout-title", type=self.type)
        return Group("callout", content, title, details=(("type", self.type),))


class Panel(Block[None]):
    """Several blocks as one: a column of `columns`, or a tab of `tabs`."""

    kind = "panel"
    main = "content"
    example = "panel: {title: Variance, content: [scree, text: Two axes stand out.]}"

    content: Blocks
    """Markdown or a list of blocks."""
    title: Prose | None = None
    """A few words above the content, or on the tab."""

    def show(self, source: None, context: Context) -> Shown:
        return Group("panel", context.compose(self.content), self.title or "")


class Columns(Block[None]):
    """Two or three blocks side by side. On a phone they are stacked."""

    kind = "columns"
    main = "content"
    example = "columns: [scree, correlation_circle]"

    content: Blocks
    """A block for each column. A `panel` puts several in one."""

    def show(self, source: None, context: Context) -> Shown:
        if not 1 <= (count := len(self.content)) <= MOST_COLUMNS:
            raise ReportError(
                f"a page has room for 1 to {MOST_COLUMNS} columns, and this has {count}. Put the "
                "blocks of one column in a `panel`."
            )
        room = (TEXT_WIDTH - COLUMN_GAP * (count - 1)) / count
        columns = [Group("column", context.compose(Blocks([each]))) for each in self.content]
        return Group("columns", tuple(_narrowed(column, room * _OVERSIZE) for column in columns))


def _narrowed(node: Node, width: float) -> Node:
    if isinstance(node, Group):
        return replace(node, children=tuple(_narrowed(child, width) for child in node.children))
    if isinstance(node, Figure) and node.width > width:
        return replace(node, width=width, height=node.height * (width / node.width) ** 0.3)
    return node


class Tabs(Block[None]):
    """Panels of which a browser shows one at a time. In print they are stacked."""

    kind = "tabs"
    main = "content"
    example = (
        "tabs: [panel: {title: Figure, content: [scree]}, "
        "panel: {title: Table, content: [table: pca.variance]}]"
    )

    content: Blocks
    """A `panel` with a `title` for each tab."""

    def show(self, source: None, context: Context) -> Shown:
        panels = context.compose(self.content)
        for panel in panels:
            if not (isinstance(panel, Group) and has_role(panel, "panel") and panel.title):
                raise ReportError(
                    "a tab needs a title. Write it as `- panel: {title: …, content: […]}`.",
                    panel.where,
                )
        return [Group("tabs", panels)] if panels else []


class PageBreak(Block[None]):
    """Starts a new page in print."""

    kind = "page_break"
    example = "page_break"

    def show(self, source: None, context: Context) -> Shown:
        return Group("page-break", ())
