"""Parses prose. Raw HTML is text, and so is every value that an expression gave."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from reportgen.document import Prose
from reportgen.errors import Location, Problems, located
from reportgen.prose import cells, delimiters, macros, references, tags, tex

_HEADING_ID = re.compile(r"\s*\{#([^\W\d][\w-]*)\}$")
_FORMULAS = ("math_inline", "math_display")
_PART = re.compile(r"\(?([a-z]|[ivx]+)\) ")
# Not the backslashes of a Windows path.
_COMMAND = re.compile(r"\\[A-Za-z]+(?=\{)|(?<![\w:.\\])\\[A-Za-z]{2,}")
_INSTEAD = {
    "newcommand|providecommand|Declare": r"Define as in \newcommand{\R}{…}, with each { closed",
    "usepackage": "Remove it, since formulas need no package",
    "newpage|clearpage|pagebreak": "Write `- page_break` between two texts",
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
    _hide_paragraphs_of_definitions(tokens)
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


def _hide_paragraphs_of_definitions(tokens: list[Token]) -> None:
    def prints(token: Token) -> bool:
        if token.type in _FORMULAS:
            return bool(macros.without_definitions(macros.without_comments(token.content)).strip())
        return token.type not in ("text", "softbreak") or bool(token.content.strip())

    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if opening.type == "paragraph_open" and not any(map(prints, inline.children or [])):
            opening.hidden = closing.hidden = True


def _with_notes_attached(tokens: list[Token]) -> list[Token]:
    kinds = [token.type for token in tokens]
    end = kinds.index("footnote_block_open") if "footnote_block_open" in kinds else len(tokens)
    notes: list[list[Token]] = []
    for token in tokens[end:]:
        if token.type == "footnote_open":
            notes.append([])
        elif token.content or "fault" in token.meta:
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


def everything(
    prose: Prose, tokens: Sequence[Token] | None = None
) -> Iterator[tuple[Token, Location | None]]:
    """The leaves of the text and of its footnotes. Give its `tokens` if it is parsed already."""
    for token, where in leaves(tokens or parse(prose), prose):
        yield token, where
        yield from ((inner, where) for inner, _ in leaves(token.meta.get("note", []), prose))


def parse_with_macros(prose: Prose, known: macros.Macros, hidden: bool) -> list[Token]:
    """Each formula carries the definitions that it needs. Its own are added to those `known`.

    `hidden` says that students do not get this prose.
    """
    tokens = parse(prose)
    for token, _ in everything(prose, tokens):
        if token.type in _FORMULAS:
            token.meta["definitions"] = known.needed_by(token.content, hidden)
            known.add(tex.Formula(_source(token), False, prose.values).filled, hidden)
    return tokens


def defined(token: Token) -> str | None:
    """The id that a heading or a displayed formula gives itself."""
    if token.type == "math_display" and (found := tags.LABEL.search(token.content)):
        return found[1].strip()
    return str(token.attrs["id"]) if "id" in token.attrs else None


def _source(token: Token) -> str:
    return macros.without_comments(token.content)


def formula(token: Token, prose: Prose) -> tex.Formula | None:
    if token.type not in _FORMULAS:
        return None
    display = token.type == "math_display"
    source = tags.removed(_source(token)) if display else _source(token)
    return tex.Formula.of(source, display, prose.values, token.meta.get("definitions", ()))


def tag(token: Token, prose: Prose) -> tags.Tag | None:
    r"""What \tag calls a display, in place of a number."""
    if token.type != "math_display":
        return None
    return tags.of(_source(token), prose.values, token.meta.get("definitions", ()))


def check(prose: Prose, known: macros.Macros | None = None, hidden: bool = False) -> None:
    problems = Problems()
    tokens = parse_with_macros(prose, known or macros.Macros(), hidden)
    for token, where in everything(prose, tokens):
        if found := formula(token, prose):
            with problems.gather(), located(where):
                tex.typeset(found)
                if (named := tag(token, prose)) and isinstance(named.text, tex.Formula):
                    tex.typeset(named.text)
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
