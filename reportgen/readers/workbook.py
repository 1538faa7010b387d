"""One sheet of an Excel or OpenDocument workbook, read like the text that it would be saved as."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from reportgen.errors import ReportError, listing, unknown
from reportgen.readers.frame import Frame
from reportgen.readers.grid import Grid, read_grid
from reportgen.readers.labels import written
from reportgen.readers.layout import Row
from reportgen.readers.numbers import choose_notation
from reportgen.readers.request import Account, ReadOptions

MOST_CELLS = 20_000_000
FREE_MEMORY = 300_000_000
MEMORY_PER_BYTE = 100


def read_workbook(path: Path, options: ReadOptions, account: Account) -> Frame:
    sheet = _load(path, options.sheet or "")
    if "rows" not in sheet:
        if options.sheet:
            message = f"in {account.name}, {unknown('sheet', options.sheet, sheet['names'])}"
            raise ReportError(message, option="sheet")
        raise ReportError(f"{account.name} has no visible sheet with anything in it. Check it.")
    account.state("Format", "workbook")
    if (others := [name for name in sheet["names"] if name != sheet["name"]]) and not options.sheet:
        account.announce(
            "Sheet", f"Of {account.name}, sheet '{sheet['name']}' was read, not {listing(others)}."
        )
    else:
        account.state("Sheet", f"Sheet '{sheet['name']}' was read.")
    texts = (
        [cell for cell in column if isinstance(cell, str)]
        for column in zip(*sheet["rows"], strict=True)
    )
    decimal = choose_notation(texts, options, account.name).decimal

    def text(cell: object) -> str:
        if isinstance(cell, bool):
            return str(cell).upper()
        if isinstance(cell, int | float):
            return written(cell).replace(".", decimal)
        return str(cell).strip()

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(sheet["rows"], sheet["top"] + 1):
            yield Row(number, list(map(text, cells)))

    return read_grid(Grid(rows(), rows, unit="row"), replace(options, decimal=decimal), account)


def _load(path: Path, sheet: str) -> dict[str, Any]:
    memory = FREE_MEMORY + MEMORY_PER_BYTE * path.stat().st_size
    script = Path(__file__).with_name("sheet_process.py")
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
