"""Parses prose. Raw HTML is text, and so is every value that an expression gave."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from reportgen.document import SLOT, Prose, slot
from reportgen.errors import Location, Problems, located
from reportgen.prose import tex

_REFERENCE = re.compile(r"@((?:fig|tbl|sec|ex|eq)-\w+(?:-\w+)*)")
_HEADING_ID = re.compile(r"\s*\{#([^\W\d][\w-]*)\}$")
_DISPLAY = {"math_block", "math_block_label", "math_inline_double", "amsmath"}


def _reference(state: StateInline, silent: bool) -> bool:
    found = _REFERENCE.match(state.src, state.pos, state.posMax)
    if not found or state.src[state.pos - 1 : state.pos].isalnum():
        return False
    if not silent:
        state.push("reference", "", 0).content = found[1]
    state.pos = found.end()
    return True


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True})
    markdown.enable(["table", "strikethrough", "smartquotes"]).disable("image")
    # As in Pandoc, "$5 and $10" is not a formula.
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.use(amsmath_plugin)
    markdown.inline.ruler.push("reference", _reference)
    return markdown


def parse(prose: Prose) -> list[Token]:
    tokens = parser().parse(prose.source)
    for opening, inline in pairwise(tokens):
        last = (inline.children or [inline])[-1]
        if opening.type == "heading_open" and (found := _HEADING_ID.search(last.content)):
            opening.attrSet("id", found[1])
            last.content = last.content[: found.start()]
    return tokens


def leaves(tokens: Sequence[Token], prose: Prose) -> Iterator[tuple[Token, Location | None]]:
    """Every token, with the line of the spec that it stands on."""
    line = 0
    for block in tokens:
        line = block.map[0] if block.map else line
        for token in block.children or [block]:
            yield token, prose.where and prose.where.down(line)
            line += token.content.count("\n") + token.type.endswith("break")


def formula(token: Token, prose: Prose) -> tex.Formula | None:
    if token.type != "math_inline" and token.type not in _DISPLAY:
        return None
    # Slots are numbered afresh, so that equal formulas are typeset once.
    values: list[str] = []

    def renumber(found: re.Match[str]) -> str:
        values.append(prose.values[int(found[1])])
        return slot(len(values) - 1)

    source = SLOT.sub(renumber, token.content)
    return tex.Formula(source, token.type in _DISPLAY, tuple(values))


def check(prose: Prose) -> None:
    problems = Problems()
    for token, where in leaves(parse(prose), prose):
        if found := formula(token, prose):
            with problems.gather(), located(where):
                tex.check(found)
        elif token.type == "text" and (stray := re.search(r"\\begin\{\w+\*?\}", token.content)):
            problems.add(
                f"{stray[0]} is not set as a formula. Start it on its own line, close it with "
                r"its \end, and put $$ around it.",
                where,
            )
    problems.raise_any()
