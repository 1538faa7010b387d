"""Fits the tables that an author types in Markdown to the printed page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it.token import Token

from reportgen.render import tables

# In points: the most that a list or a quote indents what it holds, for each level of its tokens.
_INDENT = 13
# In ems.
_SPACE, _LETTER_OF_CODE = 0.25, 0.52
# Such as "1 000.25", "1.2e-05" or "3.1 ± 0.2", which a browser or the PDF would wrap.
_NUMBER = re.compile(r"(?=.*\d)[\W\deE]{1,16}")


@dataclass(frozen=True)
class Ruler:
    """Measures in ems. `shown` gives the text that a token prints, or its width if it is drawn."""

    text: Callable[[str], float]
    shown: Callable[[Token], str | float]

    def words(self, cell: Token, bold: bool) -> list[float]:
        """The widths of the stretches of a cell that no line may end in."""
        widths = [0.0]
        for token in cell.children or []:
            bold |= token.type == "strong_open"
            if not isinstance(shown := self.shown(token), str):
                widths[-1] += shown
                continue
            first, *others = [
                len(word) * _LETTER_OF_CODE
                if token.type == "code_inline"
                else self.text(word) * (tables.BOLDER if bold else 1)
                for word in ([shown] if is_number(shown) else shown.split(" "))
            ]
            widths[-1] += first
            widths += others
        return widths


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def fitted(tokens: Sequence[Token], room: float, ruler: Ruler) -> Iterator[Token]:
    """The same tokens, but each table that is too wide is set more tightly, or split.

    Such a table carries the widths of its columns, in points, as `meta["widths"]`.
    """
    table: list[Token] = []
    for token in tokens:
        if table or token.type == "table_open":
            table.append(token)
        else:
            yield token
        if token.type == "table_close":
            yield from _fitted_table(table, room - _INDENT * token.level, ruler)
            table = []


def _fitted_table(table: list[Token], room: float, ruler: Ruler) -> Iterator[Token]:
    count = sum(token.type == "th_open" for token in table)
    cells = [token for token in table if token.type == "inline"]
    words = [ruler.words(cell, bold=at < count) for at, cell in enumerate(cells)]
    widest_words = [max(map(max, words[at::count])) for at in range(count)]
    if tables.fit_as_they_are(widest_words, room):
        yield from table
        return
    natural = [sum(cell) + _SPACE * (len(cell) - 1) for cell in words]
    columns = [
        tables.measured_column(max(natural[at::count]), widest_words[at]) for at in range(count)
    ]
    for number, part in enumerate(tables.fitted(columns, room)):
        # A table of one row needs no label to tell its rows apart.
        first = 1 if number and len(cells) <= 2 * count else 0
        widths = part.widths[first:]
        style = f"table-layout:fixed;width:{sum(widths):.2f}pt;font-size:{part.size}pt"
        attributes = {"class": f"padding-{part.padding:g}", "style": style}
        yield table[0].copy(attrs=attributes, meta={"widths": widths})
        yield from _only(table[1:], part.columns[first:])


def _only(tokens: list[Token], columns: Sequence[int]) -> Iterator[Token]:
    """A cell is three tokens: its opening, its content and its closing."""
    for in_row, run in groupby(tokens, lambda token: token.tag in ("th", "td", "")):
        found = list(run)
        yield from (found[3 * at + n] for at in columns for n in range(3)) if in_row else found
