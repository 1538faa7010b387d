"""Parses prose. Raw HTML is text, and so is every value that an expression gave."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from reportgen.document import SLOT, Prose, slot
from reportgen.errors import Location, Problems, located
from reportgen.prose import cells, delimiters, references, tex

_HEADING_ID = re.compile(r"\s*\{#([^\W\d][\w-]*)\}$")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_PART = re.compile(r"\(?([a-z]|[ivx]+)\) ")
# Not the backslashes of a Windows path.
_COMMAND = re.compile(r"\\[A-Za-z]+(?=\{)|(?<![\w:.\\])\\[A-Za-z]{2,}")
_INSTEAD = {
    "cite": "Write @key or [@key]",
    "ref": "Write @ and the id, as in @eq-scores",
    "section": "Start the line with #",
    "textbf": "Write **bold**",
    "textit|emph": "Write *italic*",
}


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True})
    markdown.enable(["table", "strikethrough", "smartquotes"])
    markdown.inline.ruler.push("comment", _comment)
    for plugin in (delimiters.plugin, cells.plugin, footnote_plugin, references.plugin):
        markdown.use(plugin)
    return markdown


def _comment(state: StateInline, silent: bool) -> bool:
    """Comments are removed before parsing, so one that is left would print by mistake."""
    if not state.src.startswith("<!--", state.pos):
        return False
    if not silent:
        state.push("comment", "", 0).meta["fault"] = (
            "this comment has no clear end. Close it with -->, and any ` before it with another; "
            "or show it as `code`."
        )
    state.pos += len("<!--")
    return True


def indented_code_lines(source: str) -> set[int]:
    """The lines, counted from 0, that are code because they are indented."""
    blocks: list[Token] = []
    parser().block.parse(source, parser(), {}, blocks)
    spans = (block.map for block in blocks if block.type == "code_block" and block.map)
    return {line for span in spans for line in range(*span)}


def parse(prose: Prose) -> list[Token]:
    """A heading carries its `id`, and a footnote's mark carries the note as `meta["note"]`."""
    tokens = parser().parse(prose.source)
    for opening, inline in pairwise(tokens):
        last = (inline.children or [inline])[-1]
        if opening.type == "heading_open" and (found := _HEADING_ID.search(last.content)):
            opening.attrSet("id", found[1])
            last.content = last.content[: found.start()]
        _keep_parts_apart(inline.children or [])
    return _with_notes_attached(tokens)


def _keep_parts_apart(paragraph: list[Token]) -> None:
    """Lines that start with `a)`, `b)` or `(i)`, `(ii)` stay lines. CommonMark would join them."""
    listing = False
    for before, token in pairwise([None, *paragraph]):
        starts_line = before is None or before.type.endswith("break")
        if token and token.type == "text" and starts_line and (part := _PART.match(token.content)):
            listing |= part[1] in ("a", "i")
            if listing and before:
                before.type = "hardbreak"


def _with_notes_attached(tokens: list[Token]) -> list[Token]:
    kinds = [token.type for token in tokens]
    end = kinds.index("footnote_block_open") if "footnote_block_open" in kinds else len(tokens)
    notes: list[list[Token]] = []
    for token in tokens[end:]:
        if token.type == "footnote_open":
            notes.append([])
        elif token.content:
            notes[-1].append(token)
    for block in tokens[:end] if notes else []:
        for token in block.children or []:
            if token.type == "footnote_ref":
                token.meta["note"] = notes[token.meta["id"]]
    return tokens[:end]


def leaves(tokens: Sequence[Token], prose: Prose) -> Iterator[tuple[Token, Location | None]]:
    """Every token, with the line of the spec that it stands on."""
    line = 0
    for block in tokens:
        line = block.map[0] if block.map else line
        for token in [block] if block.children is None else block.children:
            yield token, prose.place(line)
            line += token.content.count("\n") + token.type.endswith("break")


def everything(prose: Prose) -> Iterator[tuple[Token, Location | None]]:
    """The leaves of the text and of its footnotes."""
    for token, where in leaves(parse(prose), prose):
        yield token, where
        yield from ((inner, where) for inner, _ in leaves(token.meta.get("note", []), prose))


def defined(token: Token) -> str | None:
    """The id that a heading or a displayed formula gives itself."""
    if token.type == "math_display" and (found := _LABEL.search(token.content)):
        return found[1].strip()
    return str(token.attrs["id"]) if "id" in token.attrs else None


def formula(token: Token, prose: Prose) -> tex.Formula | None:
    if token.type not in ("math_inline", "math_display"):
        return None
    # Slots are numbered afresh, so that equal formulas are typeset once.
    values: list[str] = []

    def renumber(found: re.Match[str]) -> str:
        values.append(prose.values[int(found[1])])
        return slot(len(values) - 1)

    display = token.type == "math_display"
    source = _LABEL.sub("", token.content, count=1) if display else token.content
    return tex.Formula(SLOT.sub(renumber, source), display, tuple(values))


def check(prose: Prose) -> None:
    problems = Problems()
    for token, where in everything(prose):
        if found := formula(token, prose):
            with problems.gather(), located(where):
                tex.check(found)
        elif fault := token.meta.get("fault") or _fault(token):
            problems.add(fault, where)
    problems.raise_any()


def _fault(token: Token) -> str | None:
    text = token.content if token.type == "text" else ""
    if stray := re.search(r"\\begin\{\w+\*?\}", text):
        return f"{stray[0]} is not set as a formula. Close it with its \\end, and put $$ around it."
    if command := _COMMAND.search(text):
        remedy = next(
            (advice for name, advice in _INSTEAD.items() if re.search(name, command[0])),
            "Put the formula between $ signs, with no space just inside them",
        )
        return f"{command[0]} is TeX outside a formula. {remedy}; or show it as `code`."
    if cells.RULE.fullmatch(text):
        return "this line and the table's header differ in their number of cells. Make them agree."
    if mark := re.search(r"\[\^[\w-]+\]", text):
        return f"the footnote {mark[0]} has no text. Add `{mark[0]}: …` to the same block."
    if token.type == "footnote_ref" and "note" not in token.meta:
        return "a footnote cannot hold another. Join the two."
    if token.type == "image":
        return "an image needs a block of its own. Write `- image: FILE` between two texts."
    if token.type == "link_open" and "%EE%80%80" in str(token.attrs["href"]):
        return "a link's address cannot hold an expression. Type it out."
    return None
