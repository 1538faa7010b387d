"""Splits delimited text into rows of cells, and finds the separator that does it best."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from reportgen.readers.cells.numbers import is_number, without_status
from reportgen.readers.options import TABS
from reportgen.readers.text.layout import Row, usual_width

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
_LONG_LINE = 20_000
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)')
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        for number, line in enumerate(lines, 1):
            cells = [quoted.replace('""', '"') or bare for quoted, bare in _WORD.findall(line)]
            yield Row(number, [f"# {cells[1]}", *cells[2:]] if cells[:-1][:1] == ["#"] else cells)
        return
    if separator == TABS:
        yield from (Row(row.line, [*filter(None, row.cells)]) for row in split(lines, "\t"))
        return
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    for cells in reader:
        yield Row(start, list(map(str.strip, cells)))
        start = reader.line_num + 1


def choose_separator(lines: Sequence[str]) -> str:
    """The one that leaves most digits inside whole numbers, on rows of one length.

    Counting fields alone would take the decimal commas of `1901;1,5;2,5` for separators.
    """
    if lines and (hint := _HINT.fullmatch(lines[0])):
        return hint[1]
    cut = any(len(line) > _LONG_LINE for line in lines)
    lines = [line[: _LONG_LINE // 10].replace('"', "") if cut else line for line in lines]

    def merit(separator: str) -> tuple[float, float]:
        rows = [row for row in islice(split(lines, separator), 150) if row.filled]
        if (width := usual_width(rows)) < 2:
            return 0, 1.5 if separator == "," else 0
        even = [row for row in rows if len(row.cells) == width or cut]
        numbers = (cell for row in even for cell in row.cells if is_number(without_status(cell)))
        digits = sum(sum(map(str.isdigit, cell)) for cell in numbers)
        # Anything may stand above a table, but little within or below it.
        evenness = len(even) / sum(row.line >= even[0].line for row in rows)
        # Spaces also stand inside labels, so they must win clearly.
        weight = 0.5 if separator == " " else 1
        # A few digits among words, as in `item 3`, are no table of numbers.
        digits *= separator != " " or 2 * digits >= len(rows)
        return weight * digits * evenness**2, weight * len(even)

    present = [mark for mark in SEPARATORS if mark in ", " or any(mark in line for line in lines)]
    if "\t" in present and not cut and are_lined_up(split(lines, "\t")):
        present[0] = TABS
    return max(present, key=merit)


def are_lined_up(rows: Iterable[Row]) -> bool:
    """Whether runs of tabs only line up the columns, rather than enclose empty cells.

    Rows with empty cells are of one length, and differ in how many they fill. Here it is the
    other way round.
    """
    rows = [row for row in rows if row.filled > 1 and not row.is_comment(-1)]
    if len(rows) < 2:
        return False
    counts = [row.filled for row in rows]
    # A header may leave the labels without a name.
    counts[0] += not rows[0].cells[0] and bool(rows[1].cells[0])
    table = rows[counts.index(max(counts)) :]
    if set(counts[-len(table) :]) != {max(counts)} or 2 * len(table) <= len(rows):
        return False
    return len({len(row.cells) for row in table}) > 1 and len({row.reach for row in table}) > 1
