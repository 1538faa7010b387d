"""Finds formulas and code in prose, and keeps Markdown from reading the signs inside them.

Markdown settles lists, headings and table cells before it looks for formulas. So a line of a
formula that starts with `+` would start a list, and the bar in `$|x|$` would end a cell.
"""

import re
from bisect import bisect_left

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from reportgen.prose import macros

# A run of backticks, up to the same run. It ends with its paragraph, list item or table row.
CODE = (
    r"(?<!`)(?P<ticks>`++)"
    r"(?:(?!\n[ \t>]*(?:\n|[-+*#]+ |\d+[.)] |\||<!--|```|~~~)).)*?"
    r"(?<!`)(?P=ticks)(?!`)"
)
_ENVIRONMENT = (
    r"(?:equation|displaymath|multline|gather|align|flalign|eqnarray|split|cases|array"
    r"|[pbBvV]?matrix)(?:ed|at)?\*?"
)
# A group in braces, with up to four more inside. A $ in one, as in \text{if $x$}, ends no formula.
_GROUP = r"\{(?:\\.|[^\\{}]|" * 4 + r"\{(?:\\.|[^\\{}])*+\}" + r")*+\}" * 4
# A formula that starts so may touch a digit, as in 2$\times$2, 10$^3$ and $p<$0.05.
_PLAINLY_TEX = r"\w*\\[A-Za-z%]|[\^_][\w{\\]|[A-Za-z]?[<=>]\$"
# No formula starts so: "$ 5", "($)", and the price in "$5 ($x$ each)".
_CURRENCY = r"[\s)]|\d[^$]*\(\$"
_FORMULA = "|".join(
    [
        r"\$\$(?P<display>(?:\\.|[^\\$]|\$(?!\$))++)\$\$",
        # As in Pandoc, "$5 and $10" is not a formula.
        rf"(?:\$(?P<no_price>(?={_PLAINLY_TEX}))|(?<!\d)\$(?!{_CURRENCY}))"
        rf"(?P<inline>(?:{_GROUP}|\\.|[^\\$])++)(?<!\s)\$(?(no_price)|(?!\d))",
        r"\\\((?P<inline_bracketed>(?:(?!\\\().)+?)\\\)",
        # Markdown has a use of its own for \[1\], so a display needs a space or a sign of TeX.
        r"\\\[(?=\s|[^\[\]]*(?:[=^_]|\\[A-Za-z]|\n[ >]*[-+]))"
        r"(?P<display_bracketed>(?:(?!(?<!\\)\\\[).)+?)\\\]",
        rf"(?P<display_environment>\\begin\{{(?P<name>{_ENVIRONMENT})\}}"
        r"(?:(?!\\begin\{(?P=name)\}).)*?\\end\{(?P=name)\})",
    ]
)
FORMULA = re.compile(rf"(?:{_FORMULA})(?:[ \t]*\{{#(?P<id>[^\W\d][\w-]*)\}})?", re.DOTALL)
# Code and escapes are matched too, so that no formula is seen to start inside one.
SPAN = re.compile(rf"(?P<code>{CODE})|(?P<formula>{FORMULA.pattern})|\\[^\n]", re.DOTALL)

_DISPLAYS = ("display", "display_bracketed", "display_environment")
_CLOSING_DOLLAR = re.compile(r"\s*\$")
_OPENING = re.compile(r"`+|\$+|\\")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t>]*(?:\n|```|~~~|#+ )")


def plugin(markdown: MarkdownIt) -> None:
    """Gives the tokens `math_inline` and `math_display`."""
    markdown.inline.ruler.before("escape", "formula", _formula)
    markdown.inline.ruler.before("escape", "definitions", _definitions)
    # A table ends where one of the rules that can end a quote applies.
    markdown.block.ruler.before("lheading", "formula", _paragraph, {"alt": ["blockquote"]})


def _display(found: re.Match[str]) -> str | None:
    return next(filter(None, found.group(*_DISPLAYS)), None)


def _formula(state: StateInline, silent: bool) -> bool:
    if not (found := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if display := _display(found):
        kind, tex = "math_display", display + (rf" \label{{{found['id']}}}" if found["id"] else "")
        state.pos = found.end()
    else:
        kind, tex = "math_inline", found["inline"] or found["inline_bracketed"]
        # Only a display has an id, so after this one it is text, as in a heading.
        state.pos = found.start() + len(tex) + (2 if found["inline"] else 4)
    if not silent:
        state.push(kind, "math", 0).content = tex
    return True


def _definitions(state: StateInline, silent: bool) -> bool:
    r"""\newcommand and its like need no $ signs, and allow spaces just inside them."""
    text, start = state.src[: state.posMax], state.pos
    before = text[start - 1] if start else "\n"
    if not (before == "\n" if text[start] == "%" else before.isspace()):
        return False
    in_dollars = text[start] == "$"
    start += in_dollars
    end = macros.preamble_end(text, start)
    closing = _CLOSING_DOLLAR.match(text, end) if in_dollars else None
    if end == start or (in_dollars and not closing):
        return False
    state.pos = closing.end() if closing else end
    if not silent:
        state.push("math_inline", "math", 0).content = text[start : state.pos - in_dollars]
    return True


def _paragraph(state: StateBlock, start: int, _: int, silent: bool) -> bool:
    """A paragraph that nothing ends while a formula or a run of definitions is open."""
    if silent:
        return state.parentType == "table" and _lone_display_end(state, start) is not None
    ends = (find(state, start) for find in (_preamble_end, _lone_display_end, _paragraph_end))
    if (end := next(filter(None, ends), None)) is None:
        return False
    state.line = end
    state.push("paragraph_open", "p", 1).map = [start, end]
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(start, end, state.blkIndent, False).strip(" \t\n")
    inline.map, inline.children = [start, end], []
    state.push("paragraph_close", "p", -1)
    return True


def _line_start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _preamble_end(state: StateBlock, line: int) -> int | None:
    """The line after the definitions and % comments that start at `line`, blank lines and all."""
    start = _line_start(state, line)
    end = macros.preamble_end(state.src, start)
    return _line_after(state, end) if end > start else None


def _lone_display_end(state: StateBlock, line: int) -> int | None:
    """The line after a display that starts at `line` and shares none of its lines with text."""
    found = FORMULA.match(state.src, _line_start(state, line))
    return _line_after(state, found.end()) if found and _display(found) else None


def _line_after(state: StateBlock, position: int) -> int | None:
    """The next line, or None if text follows `position` on its own."""
    line = bisect_left(state.eMarks, position)
    return None if state.src[position : state.eMarks[line]].strip() else line + 1


def _paragraph_end(state: StateBlock, start: int) -> int | None:
    """The line after the paragraph, or None if no formula in it runs over a line's end."""
    outer, state.parentType = state.parentType, "paragraph"
    line, runs_on = start, False
    while line == start or not _ends_paragraph(state, line):
        position = _line_start(state, line)
        while found := _running_on(state, line, position):
            line, position, runs_on = bisect_left(state.eMarks, found.end()), found.end(), True
        line += 1
    state.parentType = outer
    return line if runs_on else None


def _ends_paragraph(state: StateBlock, line: int) -> bool:
    if line >= state.lineMax or state.isEmpty(line):
        return True
    if state.sCount[line] < 0 or state.is_code_block(line):
        return False
    rules = state.md.block.ruler.getRules("paragraph")
    return any(rule(state, line, state.lineMax, True) for rule in rules)


def _running_on(state: StateBlock, line: int, position: int) -> re.Match[str] | None:
    """The formula or code that opens on `line`, from `position` on, and closes on a later one."""
    line_end = state.eMarks[line]
    while opening := _OPENING.search(state.src, position, line_end):
        found = SPAN.match(state.src, opening.start())
        if found and found.end() <= line_end:
            position = found.end()
        elif found and _is_meant(state, line, found):
            return found
        else:
            position = opening.end()
    return None


def _is_meant(state: StateBlock, line: int, found: re.Match[str]) -> bool:
    """Whether signs on different lines are a pair, unlike the prices in "- a $$" and "- b $$"."""
    if _display(found) and found.start() == _line_start(state, line):
        return True
    later = range(line + 1, bisect_left(state.eMarks, found.end()) + 1)
    leaves_item = any(
        state.sCount[each] < state.blkIndent and _ends_paragraph(state, each) for each in later
    )
    return not leaves_item and not _PARAGRAPH_BREAK.search(found[0])
