"""One sheet of an Excel or OpenDocument workbook, read like the text that it would be saved as."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError, listing, unknown
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import written
from reportgen.readers.cells.numbers import choose_notation, is_number
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.sheets.details import SheetDetails, column_letters, sheet_details
from reportgen.readers.text.bounds import find_bounds
from reportgen.readers.text.grid import Grid, read_grid
from reportgen.readers.text.layout import Row

MOST_CELLS = 20_000_000
FREE_MEMORY = 300_000_000
MEMORY_PER_BYTE = 100


@dataclass(frozen=True)
class _Worksheet:
    """`cells` start at the row `top` and the column `left`. Rows and columns count from 0."""

    cells: list[list[Any]]
    top: int
    left: int
    details: SheetDetails

    def row(self, at: int) -> list[Any]:
        return self.cells[at - self.top]

    def column(self, at: int) -> list[Any]:
        return [row[at - self.left] for row in self.cells]

    @property
    def width(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    @cached_property
    def hidden_rows(self) -> list[int]:
        """The hidden rows that have something in them."""
        rows = _within(self.details.hidden_rows, self.top, len(self.cells))
        return [at for at in rows if any(cell != "" for cell in self.row(at))]

    @cached_property
    def hidden_columns(self) -> list[int]:
        """The hidden columns that have something in them."""
        columns = _within(self.details.hidden_columns, self.left, self.width)
        return [at for at in columns if any(cell != "" for cell in self.column(at))]

    def columns(self, options: ReadOptions) -> list[int]:
        """The positions of the columns that are to be read."""
        skipped = set(self.hidden_columns if options.hidden == "skip" else ())
        return [at for at in range(self.left, self.left + self.width) if at not in skipped]


def _within(spans: list[range], first: int, count: int) -> list[int]:
    clipped = (range(max(span.start, first), min(span.stop, first + count)) for span in spans)
    return sorted({at for span in clipped for at in span})


def read_workbook(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    answer = _load(path, options.sheet or "")
    if "rows" not in answer:
        if options.sheet:
            message = f"in {log.name}, {unknown('sheet', options.sheet, answer['names'])}"
            raise ReportError(message, option="sheet")
        raise ReportError(f"{log.name} has no visible sheet with anything in it. Check it.")
    log.state("format", say("format-workbook"))
    name = answer["name"]
    if (others := [other for other in answer["names"] if other != name]) and not options.sheet:
        log.announce(
            "sheet", say("read-first-sheet", source=log.name, name=name, others=listed(others))
        )
    else:
        log.state("sheet", say("read-sheet", name=name))
    top, left = answer["start"]
    sheet = _Worksheet(answer["rows"], top, left, sheet_details(path, answer["position"]))
    if options.variables is None or options.transpose:
        _require_settled(sheet, set(), options, log)
        frame = _frame(sheet, options, log)
    else:
        # A column that no option names is not analysed, so it is no reason to stop.
        frame = _frame(sheet, options, log)
        read = zip(sheet.columns(options), frame.names, strict=False)
        unused = {at for at, name in read if not options.mentions(name)}
        _require_settled(sheet, unused, options, log)
    if sheet.hidden_rows or sheet.hidden_columns:
        what = _listed(sheet.hidden_rows, sheet.hidden_columns)
        if options.hidden == "skip":
            log.leave_out("left-out-hidden", hidden=what)
        else:
            log.announce("hidden", say("read-hidden", source=log.name, hidden=what))
    return frame


def _require_settled(
    sheet: _Worksheet, unused: set[int], options: ReadOptions, log: ReadLog
) -> None:
    """Stop at formulas with no result, and at hidden numbers, outside the `unused` columns."""
    rows, columns = sheet.hidden_rows, sheet.hidden_columns
    skipped_rows = set(rows if options.hidden == "skip" else ())
    used_columns = set(sheet.columns(options)) - unused
    if formulas := [
        f"{column_letters(column)}{row + 1}"
        for row, column in sheet.details.uncomputed
        if row not in skipped_rows and column in used_columns
    ]:
        raise ReportError(
            f"{log.name} has {counted(len(formulas), 'formula')} with no stored result, in "
            f"{listing(formulas, 3)}. The program that wrote it does not calculate. Open it in "
            "Excel or LibreOffice, recalculate it and save it, or write values instead."
        )
    rows = [at for at in rows if _has_number(sheet.row(at))]
    columns = [at for at in columns if at not in unused and _has_number(sheet.column(at))]
    # People hide rows to exclude them, but also filter or fold a sheet just to look at a part.
    if options.hidden is None and (rows or columns):
        raise ReportError(
            f"{log.name} has numbers that are hidden or filtered out, in "
            f"{_listed(rows, columns)}. Set `hidden` under `data` to `skip` to leave them out, or "
            "to `read` to analyse them too."
        )


def _has_number(cells: Iterable[object]) -> bool:
    return any(is_number(str(cell)) for cell in cells)


def _listed(rows: list[int], columns: list[int]) -> str:
    numbers, letters = [at + 1 for at in rows], list(map(column_letters, columns))
    parts = [
        rows and say("hidden-rows", count=len(rows), names=listed(numbers, 5)),
        columns and say("hidden-columns", count=len(columns), names=listed(letters, 5)),
    ]
    return listed(filter(None, parts))


def _frame(sheet: _Worksheet, options: ReadOptions, log: ReadLog) -> Frame:
    cells = sheet.cells
    if options.hidden == "skip":
        # A hidden row is emptied, not removed, so that the others keep their numbers.
        hidden, kept = set(sheet.hidden_rows), [at - sheet.left for at in sheet.columns(options)]
        cells = [
            [] if number in hidden else [row[at] for at in kept]
            for number, row in enumerate(cells, sheet.top)
        ]
    texts = (
        [cell for cell in column if isinstance(cell, str)]
        for column in zip(*filter(None, cells), strict=True)
    )
    decimal = choose_notation(texts, options, log.name).decimal

    def text(cell: object) -> str:
        if isinstance(cell, bool):
            return str(cell).upper()
        if isinstance(cell, int | float):
            return written(cell).replace(".", decimal)
        return str(cell).strip()

    cells = [*[[]] * sheet.top, *cells]
    bounds = find_bounds(("\t".join(map(text, row)) for row in cells), options, "row", log)

    def rows() -> Iterator[Row]:
        for number, row in enumerate(cells[bounds.above : bounds.last], bounds.above + 1):
            yield Row(number, list(map(text, row)))

    above = [list(map(text, row)) for row in cells[: bounds.above if options.begin else 0]]
    grid = Grid(rows(), rows, unit="row", preamble=above)
    return read_grid(grid, options.changed(decimal=decimal), log)


def _load(path: Path, sheet: str) -> dict[str, Any]:
    memory = FREE_MEMORY + MEMORY_PER_BYTE * path.stat().st_size
    script = Path(__file__).with_name("process.py")
    arguments = (sys.executable, "-P", script, path, sheet.replace("\0", " "), memory, MOST_CELLS)
    done = subprocess.run(list(map(str, arguments)), capture_output=True, check=False)
    complaint = done.stderr.decode(errors="replace").strip()
    answer = {"damage": complaint} if done.returncode else json.loads(done.stdout)
    if "locked" in answer:
        raise ReportError(f"{path.name} is protected by a password. Save a copy without one.")
    if "damage" not in answer:
        return answer
    if done.returncode < 0 or re.search("MemoryError|allocation|limit|is null", answer["damage"]):
        raise ReportError(
            f"{path.name} is over the limit for a workbook: {MOST_CELLS:,} cells from the first "
            f"filled one to the last, in {memory // 10**6:,} MB. Delete any stray cell far from "
            "the table, or save the table as CSV."
        )
    cause = answer["damage"].rpartition("\n")[2][:200]
    raise ReportError(f"{path.name} is damaged or is not a workbook ({cause}). Save it again.")
