"""Finds the table among the first rows of a file: its width, its titles and its header."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from reportgen._support.column_names import is_identifier, is_label_name
from reportgen.errors import ReportError
from reportgen.readers.cells.numbers import STATUS, any_value, is_number
from reportgen.readers.options import ReadOptions
from reportgen.readers.text import headings
from reportgen.readers.text.annotation_rows import count_rows
from reportgen.readers.text.headings import numbers_are_header

_PROBED_COLUMNS = 300
_PROBED_ROWS = 60
_FEW_ROWS = 5


@dataclass(frozen=True)
class Row:
    """The cells of one record, which starts on `line`."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def reach(self) -> int:
        """Its length without the empty cells at its end."""
        reach = len(self.cells)
        while reach and not self.cells[reach - 1]:
            reach -= 1
        return reach

    def is_comment(self, width: int) -> bool:
        """A full row whose label starts with `#` is data."""
        if not self.cells or not self.cells[0].startswith(("#", "//")):
            return False
        labels = self.filled == width and " " not in self.cells[0][:3]
        fits = self.reach <= width <= len(self.cells)
        return not (fits and (labels or any(map(is_number, self.cells[1:]))))


@dataclass(frozen=True)
class TableLayout:
    """Between the header and the body lie the `skipped` rows, and then the `descriptions`."""

    width: int
    titles: list[Row]
    header: list[str] | None
    body: list[Row]
    two_rows: bool = False
    skipped: Sequence[Row] = ()
    descriptions: Sequence[Row] = ()

    @cached_property
    def answers(self) -> frozenset[str]:
        """The cells of ordinary rows. A row that has only one of them is no title or footnote."""
        rows = (row.cells[:_PROBED_COLUMNS] for row in self.body if row.filled > 1)
        return frozenset(chain.from_iterable(rows))


def usual_width(rows: Sequence[Row]) -> int:
    """The length of the rows that hold most of the cells."""
    rows = [row for row in reversed(rows) if row.filled]
    lengths = Counter(len(row.cells) for row in rows)
    cells: Counter[int] = Counter()
    for row in rows:
        # One long title, cut at its spaces, is not a table.
        weight = row.filled if lengths[len(row.cells)] > 1 else min(row.filled, 3)
        cells[len(row.cells)] += 0 if row.is_comment(-1) else weight
    return max(cells, key=cells.__getitem__, default=0)


def find_layout(rows: Sequence[Row], options: ReadOptions, name: str) -> TableLayout:
    rows = [row for row in rows if row.filled]
    if not rows:
        raise ReportError(f"{name} is empty. Check that it was saved or copied whole.")
    width = usual_width(rows)
    full = [row for row in rows if len(row.cells) == width and not row.is_comment(width)]
    skipped, declared = options.skip_after_header or 0, options.rows_under_header
    numeric = _numeric_columns(full[declared:][-_PROBED_ROWS:][1:] or full)
    marks = {mark for mark in options.na or () if isinstance(mark, str)}

    def described(below: Sequence[Row]) -> int:
        if options.annotation_rows is not None or skipped:
            return 0
        # In a table of a row or two, its headings outvote its numbers.
        columns = numeric or _numeric_columns(full[-1:] if len(full) <= _FEW_ROWS else [])
        return count_rows([row.cells for row in below], columns, marks)

    start = 0
    if options.skip is None and not options.begin:
        start = _start(rows, full, numeric)
        if start and _heads(rows[start - 1], rows[start], declared, described(rows[start:])):
            start -= 1
    first, under = rows[start], rows[start + 1 : start + 1 + declared]
    body = [row for row in rows[start + 1 + declared :] if not row.is_comment(width)]
    headed = True if declared else options.header
    if headed is None:
        headed = _is_header(first, [r for r in body if len(r.cells) == width], numeric, options)
    if headed is None:
        raise ReportError(
            f"line {first.line} of {name} ({', '.join(first.cells[:4])}…) may be a header or a "
            "row of data. Set `header` to true or false under `data`."
        )
    if not headed:
        # Above a table with no header, a row with numbers is a damaged row and not a title.
        start = next((at for at in range(start) if _has_values(rows[at], numeric)), start)
        return TableLayout(width, rows[:start], None, rows[start:])
    if body and not "".join(body[0].cells).strip("-–=_: "):  # A rule under the header.
        body = body[1:]
    if not body:
        raise ReportError(f"{name} has a header but no rows. Check that it was saved whole.")
    ambiguous = (
        f"the header of {name} is one name short, so it may be shifted to the left. "
        "Complete it, or name the columns with `columns` under `data`."
    )
    titles, upper, lower = rows[:start], None, first
    if not declared and len(body) > 2 and _completes(first, body[0], numeric):
        upper, (lower, *body) = first, body
    if count := described(body):
        under, body = body[:count], body[count:]
    if not upper and titles and titles[-1].filled > 1 and headings.has_repeats(first.cells):
        *titles, upper = titles
    if upper:
        first = Row(first.line, headings.joined(upper.cells, lower.cells))
    names = _names(first, body, width, "" if options.columns else ambiguous)
    return TableLayout(
        len(names), titles, names, body, bool(upper), under[:skipped], under[skipped:]
    )


def _completes(header: Row, below: Row, numeric: Sequence[int]) -> bool:
    is_heading = headings.continues_header(below.cells, numeric)
    is_as_long = len(header.cells) == len(below.cells)
    return is_heading and is_as_long and headings.needs_both(header.cells, below.cells)


def _heads(row: Row, below: Row, declared: int, described: int) -> bool:
    """Whether a row that looks like a title, for its empty corner, is the header after all."""
    names = row.cells[1 : below.reach]
    if row.cells[0] or len(names) < below.reach - 1 or not all(names):
        return False
    # Names do not repeat, and groups do.
    are_groups = headings.has_repeats(below.cells) and not is_identifier(below.cells[0])
    return not headings.has_repeats(names) and bool(declared or (described and are_groups))


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    numeric = []
    columns = zip(*(row.cells[:_PROBED_COLUMNS] for row in rows), strict=True)
    for position, cells in enumerate(columns):
        values = [any_value(cell) for cell in cells]
        numbers = sum(value is not None and not math.isnan(value) for value in values)
        if numbers > values.count(None):
            numeric.append(position)
    return numeric


def _values(row: Row, numeric: Sequence[int]) -> list[float | None]:
    return [any_value(row.cells[at]) for at in numeric if at < len(row.cells)]


def _has_values(row: Row, numeric: Sequence[int]) -> bool:
    numbers = [value for value in _values(row, numeric) if value is not None]
    return (
        not row.cells[0].startswith("#")
        and None not in _values(row, numeric)
        and not all(map(math.isnan, numbers))
    )


def _is_wordy(row: Row, numeric: Sequence[int]) -> bool:
    return 2 * _values(row, numeric).count(None) > len(numeric)


def _start(rows: Sequence[Row], full: Sequence[Row], numeric: Sequence[int]) -> int:
    """The position of the first row that is not a title or a comment."""
    usual = sorted(row.filled for row in full)[len(full) // 2] if full else 0
    for position, (row, below) in enumerate(pairwise(rows)):
        if row.is_comment(-1) and not _has_values(Row(0, ["", *row.cells[1:]]), numeric):
            # A header may be written as the last comment, as numpy does.
            fits = len(_uncommented(row)) == len(below.cells) and row.filled >= usual > 1
            has_own_header = not below.cells[0] or is_label_name(below.cells[0])
            if fits and not has_own_header and (not numeric or _has_values(below, numeric)):
                return position
        elif 2 * row.filled > usual:
            uneven = row.filled < below.filled or row.reach > len(below.cells)
            apart = below.line > row.line + 1
            if not ((uneven or apart) and _is_wordy(below, numeric)):
                return position
        elif row.reach >= usual and _is_wordy(row, numeric) and _has_values(below, numeric):
            return position  # A header with unnamed columns.
        elif row.reach == usual == 2 and not _is_wordy(below, numeric):
            return position  # One name, beside the unnamed labels.
    return len(rows) - 1 if len(rows) < 2 or rows[-1].filled > 1 else 0


def _uncommented(row: Row) -> list[str]:
    first, *others = row.cells
    return [first[2:], *others] if first.startswith("# ") else row.cells


def _is_header(
    first: Row, body: Sequence[Row], numeric: Sequence[int], options: ReadOptions
) -> bool | None:
    """None where the row could be either."""
    values = _values(first, numeric)
    words = values.count(None)
    if not numeric or 2 * words >= len(values):
        return bool(numeric) or options.columns is None
    if options.columns is not None or not body:
        return False
    # Flags hide the numbers by which a row of years would be told from the data.
    has_flags = any(STATUS.search(cell) for row in body[:_PROBED_ROWS] for cell in row.cells[1:9])
    if has_flags and headings.are_years([*map(any_value, first.cells[1:])]):
        return True
    if len(first.cells) < len(body[0].cells) and is_number(first.cells[0]) and 0 not in numeric:
        return True
    left = next(at for at in range(len(body[0].cells)) if any(row.cells[at] for row in body))
    corner = "".join(first.cells[left : left + 1])
    if not corner and left not in numeric and all(row.cells[left] for row in body):
        return True
    if is_label_name(corner) and all(row.cells[left] != corner for row in body):
        return True
    if words or (not corner and left in numeric):
        # Names among numbers, or a row of data with a bad cell: the numbers must tell.
        numbered = [at for at in numeric if is_number("".join(first.cells[at : at + 1]))]
        below = [_values(row, numbered) for row in body[:_PROBED_ROWS]]
        verdict = numbers_are_header(_values(first, numbered), below)
        return verdict or (None if words else verdict)
    texts = [at for at in range(min(len(first.cells), len(body[0].cells))) if at not in numeric]
    if any(first.cells[at] == row.cells[at] != "" for at in texts[:1] for row in body):
        return False
    below = [_values(row, numeric)[: len(values)] for row in body[:_PROBED_ROWS]]
    return numbers_are_header(values, below)


def on_one_line(cell: str) -> str:
    return " ".join(map(str.strip, cell.splitlines()))


def _names(header: Row, body: Sequence[Row], width: int, ambiguous: str) -> list[str]:
    """The header, cut or padded to the table. Rows that reach beyond it are refused later."""
    names = list(map(on_one_line, _uncommented(header)))
    named = Row(0, names).reach
    even = [row for row in body if len(row.cells) == width]
    labelled = len({row.cells[0] for row in even}) == len(even)
    one_more = 2 * sum(row.reach == named + 1 for row in even) > len(even)
    if names[0] and labelled and one_more:
        # R writes no name above the row labels.
        if len(names) < width:
            return ["", *names[:named]]
        # A spreadsheet pads that header at its end, where it looks like a column with no name.
        shifted = (not is_number(row.cells[0]) and is_number(row.cells[named]) for row in even[:5])
        if ambiguous and not is_label_name(names[0]) and all(shifted):
            raise ReportError(ambiguous)
    return names[: max(width, named)]
