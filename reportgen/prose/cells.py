"""Decides which bars in a Markdown table end a cell, and finds the rows that would lose text."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from reportgen.prose.delimiters import SPAN

# Stands for a bar that ends no cell, while the blocks are parsed. No author's text holds it.
_KEPT_BAR = "\ue002"
_BAR = re.compile(r"(?<!\\)\|")
# The line under a table's header.
RULE = re.compile(r"(?=.*\|)[ \t>]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*")
_MARKERS = re.compile(r"(?:[ \t>]|[-+*] |\d+[.)] )*")


def plugin(markdown: MarkdownIt) -> None:
    """A row that has too many cells carries the message as `meta["fault"]`."""
    markdown.core.ruler.before("block", "keep_bars", _keep_bars)
    markdown.core.ruler.after("block", "check_rows", _check_rows)


def _cells(line: str) -> list[str]:
    row = _MARKERS.sub("", line, count=1).strip()
    cells = _BAR.split(row.removeprefix("|"))
    return cells if cells[-1] else cells[:-1]


def _rows(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The position of each line that may be a row, and the number of columns of its table."""
    columns = 0
    for at, line in enumerate(lines):
        if at and RULE.fullmatch(line):
            columns = len(_cells(line))
            yield at - 1, columns
        elif not line.strip(" \t>"):
            columns = 0
        elif columns:
            yield at, columns


def _keep_bars(state: StateCore) -> None:
    lines = state.src.split("\n")
    for at, columns in _rows(lines):
        lines[at] = _with_bars_kept(lines[at], crowded=len(_cells(lines[at])) > columns)
    state.src = "\n".join(lines)


def _with_bars_kept(row: str, crowded: bool) -> str:
    """`|US$|CA$|` looks like a formula, so one is believed if the row has bars to spare."""

    def kept(found: re.Match[str]) -> str:
        if found["code"] and crowded:
            return _BAR.sub(_KEPT_BAR, found[0])
        stands_apart = found["inline"] and row.startswith(f" {found[0]} ", found.start() - 1)
        if found["formula"] and (crowded or stands_apart or not _BAR.search(found[0])):
            return found[0].replace("|", _KEPT_BAR)
        return found[0]

    return SPAN.sub(kept, row)


def _check_rows(state: StateCore) -> None:
    lines, columns = state.src.split("\n"), 0
    for token in state.tokens:
        token.content = token.content.replace(_KEPT_BAR, "|")
        if token.type == "table_open":
            columns = len(_cells(lines[_first_line(token) + 1]))
        elif token.type == "tr_open":
            lost = "|".join(_cells(lines[_first_line(token)])[columns:])
            if lost.strip("| \t"):
                token.meta["fault"] = (
                    f"this row has more cells than the table's {columns}. Add a column to the "
                    r"header, or write \| for a bar that is text."
                )


def _first_line(token: Token) -> int:
    assert token.map
    return token.map[0]
