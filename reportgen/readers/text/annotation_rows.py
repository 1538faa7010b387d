"""Rows that describe the columns, such as units, questions, or the species of each sample."""

import re
from collections.abc import Sequence

from reportgen.readers.cells.labels import made_unique
from reportgen.readers.cells.numbers import MISSING, POINT, is_number, split_flag
from reportgen.readers.options import ReadOptions
from reportgen.readers.text import headings

Cells = Sequence[str]

_MOST_ROWS = 40
_PROBED_COLUMNS = 300
_FEWEST_WORDS = 3
_DIGITS = re.compile("[0-9]+")
_LETTER = re.compile(r"[^\W\d_]")
_FAILURE = re.compile(r"[<>≤≥]|#[A-Z]")
_UNIT_SIGN = re.compile(r"[/%°µ]")
_LONGEST_UNIT = 12
_KEYED = re.compile(r"([^:]{1,40}): (.*)")


def count_rows(body: Sequence[Cells], numeric: Sequence[int], marks: set[str]) -> int:
    """How many of the first rows cannot be data. `marks` are words that stand for gaps.

    They have words where the numbers go. Rows of numbers among them, such as a dose, count too if
    they alone leave empty the columns that describe the rows.
    """
    if not numeric or not body:
        return 0
    between = range(1, numeric[0])
    count = 0
    for position, cells in enumerate(body[: min(_MOST_ROWS, len(body) - 1)]):
        if _has_words(cells, numeric, marks) or (
            position == 0 and len(body) > 2 and headings.continues_header(cells, numeric)
        ):
            count = position + 1
        elif between and not any(cells[1 : numeric[0]]):
            count += count == position > 0 and _are_filled(body[_MOST_ROWS:] or body[-1:], between)
        else:
            break
    return count if count and _stand_apart(body[:count], body[count:], numeric) else 0


def _are_filled(rows: Sequence[Cells], columns: range) -> bool:
    return all(any(cells[columns.start : columns.stop]) for cells in rows)


def _words(cells: Cells, numeric: Sequence[int]) -> list[str]:
    return [cells[at] for at in numeric if at < len(cells) and cells[at] not in MISSING]


def _has_words(cells: Cells, numeric: Sequence[int], marks: set[str]) -> bool:
    words = [word for word in _words(cells, numeric) if word not in marks]
    if any(is_number(split_flag(word)[0]) or POINT.limit(word) is not None for word in words):
        return False
    is_full = len(words) >= _FEWEST_WORDS and 2 * len(words) >= len(numeric)
    # Signs such as `**` stand for withheld values, and `#DIV/0!` for failed ones.
    return is_full and any(map(_LETTER.search, words)) and not any(map(_FAILURE.match, words))


def _stand_apart(rows: Sequence[Cells], data: Sequence[Cells], numeric: Sequence[int]) -> bool:
    """A spoilt individual has one word throughout, as `lost`, or cells like those of others."""
    if headings.continues_header(rows[0], numeric) and len(rows) == 1:
        return True
    if all(len(set(_words(cells, numeric))) < 2 for cells in rows):
        return False
    later = {pair for cells in data for pair in enumerate(cells[:_PROBED_COLUMNS])}
    shared = later.intersection(pair for cells in rows for pair in enumerate(cells))
    if any(cell not in MISSING and not is_number(cell) for _, cell in shared):
        return False
    forms = {_DIGITS.sub("0", cells[0]) for cells in data if _DIGITS.search(cells[0])}
    return not any(_DIGITS.sub("0", cells[0]) in forms for cells in rows)


def named(rows: Sequence[Cells], header: Cells, options: ReadOptions) -> dict[str, list[str]]:
    """Each row's cells by its name. A first cell is one only if it describes no column itself."""
    width = len(header)
    padded = [[*cells[:width], *[""] * (width - len(cells))] for cells in rows]
    names: Sequence[str]
    if isinstance(options.annotation_rows, tuple):
        names = options.annotation_rows
    else:
        has_names = options.transpose or not header[0]
        names = [_name(cells, has_names) for cells in padded]
    return dict(zip(made_unique(names)[0], padded, strict=True))


def _name(cells: Cells, has_names: bool) -> str:
    if headings.UNITS.fullmatch(cells[0]):
        return "unit"
    if has_names and cells[0]:
        return cells[0]
    are_units = any(map(_UNIT_SIGN.search, cells)) and max(map(len, cells[1:])) <= _LONGEST_UNIT
    return "unit" if are_units else "description"


def from_preamble(rows: Sequence[Cells], width: int) -> list[tuple[str, list[str]]]:
    """The lines above a marker that have a name, and then a cell for each other column.

    Those that say the same of all columns are passed over. Cells such as `tissue: liver` bring
    their own name.
    """
    found = []
    for name, *cells in (cells for cells in rows if len(cells) == width > 2):
        if len(set(cells)) < 2 or 2 * cells.count("") >= len(cells):
            continue
        pairs = [_KEYED.fullmatch(cell) for cell in cells]
        keys = {pair and pair[1] for pair, cell in zip(pairs, cells, strict=True) if cell}
        if len(keys) == 1 and (key := keys.pop()):
            name, cells = key, [pair[2] if pair else "" for pair in pairs]
        found.append((name.lstrip("!#^ ") or "description", ["", *cells]))
    return found
