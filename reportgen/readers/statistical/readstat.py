"""SPSS, Stata and SAS files, through the ReadStat library."""

import os
from collections.abc import Sequence
from datetime import date, time
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyreadstat

from reportgen._support.messages import say
from reportgen.columns import Categories
from reportgen.errors import ReportError
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import as_categories, stored_categories, without_midnight
from reportgen.readers.cells.value_labels import ValueLabels
from reportgen.readers.files.opening import readable
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.statistical.stored import StoredColumn, stored_frame

_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
# A transport file is made of records of this length.
_CARD = 80
_COMPLAINTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError)


def read_statistical(path: Path, kind: str, options: ReadOptions, log: ReadLog) -> Frame:
    """`kind` is the library's name for the format."""
    log.state("format", say("format-statistical", program=_PROGRAMS[kind]))
    settings: dict[str, object] = {"user_missing": True} if kind == "sav" else {}
    if options.encoding and kind != "por":
        settings["encoding"] = options.encoding
    with readable(path.name, *_COMPLAINTS), path.open("rb") as file:
        _require_whole(file, kind)
        try:
            read = getattr(pyreadstat, f"read_{kind}")
            cells, about = read(file, output_format="dict", **settings)
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if not isinstance(error, UnicodeError) and "convert string" not in str(error):
                raise
            message = f"the text in {log.name} is not in the encoding that it is taken to have."
            raise ReportError(f"{message} Set `encoding`, as to `latin1`.") from None
    return stored_frame([_column(name, cells.pop(name), about) for name in [*cells]], options, log)


def _require_whole(file: IO[bytes], kind: str) -> None:
    """The library would give the rows, or the labels, that come before a cut, without a word."""
    is_tagged = file.read(11) == b"<stata_dta>"
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _CARD, 0))
    # A line break or an end-of-file mark may have been added on the way.
    if (is_tagged and b"</stata_dta>" not in file.read()) or (kind == "xport" and size % _CARD > 2):
        raise ValueError("its end is missing")
    file.seek(0)


def _column(name: str, cells: Sequence[Any], about: Any) -> StoredColumn:
    description = (about.column_names_to_labels.get(name) or "").strip()
    spans = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, ())]
    labels = {
        code: label.strip()
        for code, label in about.variable_value_labels.get(name, {}).items()
        if not any(low <= code <= high for low, high in spans)
    }
    first = next((cell for cell in cells if cell is not None), None)
    if isinstance(first, date | time):
        times = Categories.of(None if cell is None else str(cell) for cell in cells)
        return StoredColumn(name, as_categories(without_midnight(times)))
    if isinstance(first, str):
        codes = {low for low, _ in spans}
        texts = Categories.of(None if cell in codes else (cell or "").strip() for cell in cells)
        count = int(texts.gaps.sum())
        if labels:
            texts = as_categories(texts)
            texts = stored_categories(texts.codes, [labels.get(n) or n for n in texts.levels])
        return StoredColumn(name, texts, not labels, declared_gaps=count)
    values, count = np.array(cells, float), 0
    for low, high in spans:
        count += int((declared := (low <= values) & (values <= high)).sum())
        values[declared] = np.nan
    # Stata also labels its lettered missing values, which are gaps by now.
    names = {float(code): label for code, label in labels.items() if not isinstance(code, str)}
    named = ValueLabels(names, about.variable_measure.get(name) == "nominal") if names else None
    return StoredColumn(name, values, False, description, named, count)
