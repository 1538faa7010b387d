"""Prints one sheet of a workbook as JSON: `python process.py FILE SHEET MEMORY CELLS`.

It is a process of its own, under a cap on memory, because a small workbook can ask for
gigabytes and the library ends its process when it does not get them.
"""

import contextlib
import datetime
import json
import sys
from pathlib import Path
from typing import Any

import python_calamine as calamine

Cell = tuple[int, int]


def _text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)


def _has_number(row: list[object]) -> bool:
    return any(isinstance(cell, int | float) or str(cell)[:1].isdigit() for cell in row)


def _fill_down(rows: list[list[Any]], merged: list[tuple[Cell, Cell]], start: Cell) -> None:
    """A cell that is merged down several rows of data holds for each. One in a header does not."""
    ends: dict[int, int] = {}
    for (top, left), (bottom, right) in sorted(merged):
        top, bottom, column = top - start[0], bottom - start[0], left - start[1]
        inside = ends.get(column, -1) < top < len(rows) and 0 <= column < len(rows[top])
        if left != right or not inside:
            continue
        ends[column], spanned = bottom, rows[top : bottom + 1]
        if sum(map(_has_number, spanned)) > 1:
            for row in spanned[1:]:
                if row[column] == "" and any(cell != "" for cell in row):
                    row[column] = rows[top][column]


def _sheet(path: Path, wanted: str, most_cells: int) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:  # Only when it goes by the file's name does it give the cause.
        book = calamine.CalamineWorkbook.from_path(path)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    candidates = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    if wanted:
        by_position = {str(position): name for position, name in enumerate(names, 1)}
        candidates = [wanted if wanted in names else by_position.get(wanted, "")]
    for name in filter(None, candidates):
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
        if sheet.height * sheet.width > most_cells:
            raise MemoryError
        if sheet.start or wanted:
            rows = sheet.to_python(preserve_errors=True)
            _fill_down(rows, merged, sheet.start or (0, 0))
            place = {"position": book.sheet_names.index(name), "start": sheet.start or (0, 0)}
            return {"names": names, "name": name, "rows": rows, **place}
    return {"names": names}


def main(path: str, wanted: str, memory: str, most_cells: str) -> None:
    with contextlib.suppress(ImportError, ValueError):  # Not every system has or allows a cap.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    try:
        answer = _sheet(Path(path), wanted, int(most_cells))
    except calamine.PasswordError:
        answer = {"locked": True}
    except calamine.CalamineError as error:
        answer = {"damage": str(error)}
    print(json.dumps(answer, default=_text))


if __name__ == "__main__":
    main(*sys.argv[1:])
