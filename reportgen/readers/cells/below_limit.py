"""The option `below_limit`: readings such as `<0.5`, `<LOD` and `ND`, which are low, not absent."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.messages import listed, say, sentences
from reportgen.columns import Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.readers.cells.frame import Frame, WordCells
from reportgen.readers.cells.gaps import groups_with
from reportgen.readers.cells.limits import limits_of
from reportgen.readers.cells.numbers import ND
from reportgen.readers.log import ReadLog, Undeclared
from reportgen.readers.options import ReadOptions

_SHARES = {"half": 0.5, "limit": 1.0, "zero": 0.0, "missing": np.nan}
_REPLACEMENTS = {"half": "half the limit", "zero": "0"}
_CHOICES = "`half`, `limit`, `zero` or `missing`"
# A line of the file that explains ND, such as `ND = not detected`.
_EXPLAINS = r"\bN[./]?D\b\.?['\"”’]?[\s=:,–—(-]*(?:(?:means|indicates|denotes) )?"
_NOT_DETECTED = re.compile(
    rf"{_EXPLAINS}(?:no[nt]?e?[ -]?d[ée]tect|below (?:the )?(?:detection|limit|LOD)|nicht nachw)",
    re.IGNORECASE,
)
_NO_DATA = re.compile(
    rf"{_EXPLAINS}(?:no data|no[nt]?[ -](?:d[ée]termin|done|disponible|measured|available))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LowReadings:
    """The rows of a column that hold one text, such as `<0.5`. `limit` is NaN if it gives none.

    `first_in_file` is the row of the first of them, before any transposing.
    """

    column: str
    rows: Integers
    text: str
    limit: float
    first_in_file: int


def low_readings(frame: Frame, data: Dataset) -> list[LowReadings]:
    """The readings such as `<0.5` in a table's numeric columns, where they are gaps so far."""
    numeric = _numeric_columns(data)
    names = [name or f"V{at + 1}" for at, name in enumerate(frame.names)]
    words = [cells for cells in frame.words if names[cells.column] in numeric]
    for at in frame.texts:
        if names[at] in numeric:
            words += _low_words(frame, at)
    found = []
    for cells in sorted(words, key=attrgetter("column")):
        # Rows of totals at the foot of the table may have been left out since it was parsed.
        rows, limit = cells.rows[cells.rows < frame.height], frame.notation.limit(cells.word)
        if len(rows) and limit is not None:
            found.append(LowReadings(names[cells.column], rows, cells.word, limit, int(rows[0])))
    return found


def _low_words(frame: Frame, at: int) -> Iterator[WordCells]:
    column = frame.texts[at]
    is_low = np.array(
        [frame.notation.limit(level) is not None for level in column.levels] + [False]
    )
    rows = np.flatnonzero(is_low[column.codes])
    rows = rows[np.argsort(column.codes[rows], kind="stable")]
    codes, starts = np.unique(column.codes[rows], return_index=True)
    for code, own in zip(codes.tolist(), np.split(rows, starts)[1:], strict=True):
        yield WordCells(at, column.levels[code], own)


def _numeric_columns(data: Dataset) -> set[str]:
    quantities = (name for name, each in data.annotations.items() if isinstance(each, Quantities))
    return {*data.variables, *quantities}


def transposed(readings: Sequence[LowReadings], before: Dataset) -> list[LowReadings]:
    positions = {name: np.array([at]) for at, name in enumerate(before.variables)}
    return [
        replace(
            each, column=before.individuals[row], rows=positions[each.column], first_in_file=row
        )
        for each in readings
        if each.column in positions
        for row in each.rows.tolist()
    ]


def undeclared_readings(
    readings: Sequence[LowReadings], data: Dataset, frame: Frame, log: ReadLog
) -> Iterator[Undeclared]:
    """The problems of low readings with no `below_limit`."""
    variables, numeric = set(data.variables), _numeric_columns(data)
    if aside := [each for each in readings if each.column in numeric - variables]:
        log.announce("gaps", say("low-readings-in-annotations", cells=_summary(aside)))
    readings = [each for each in readings if each.column in variables]
    if low := [each for each in readings if each.text not in ND]:
        yield Undeclared(
            f"{_first(low, data, frame, log)} is below a limit of detection. This concerns "
            f"{_summary(low)}. Set `below_limit` under `data` to {_CHOICES}.",
            option="below_limit",
            settings={"below_limit": "half"},
            reason=say("reason-low-readings"),
        )
    if unclear := [each for each in readings if each.text in ND]:
        marks = list(dict.fromkeys(each.text for each in unclear))
        problem = Undeclared(
            f"{_first(unclear, data, frame, log)} may mean 'not detected' or 'no data'. This "
            f"concerns {_summary(unclear)}. For 'not detected', set `below_limit` under `data` to "
            f"{_CHOICES}. For 'no data', set `na` to [{', '.join(marks)}].",
            option="below_limit",
        )
        is_low, is_gap = (
            any(map(means.search, frame.remarks)) for means in (_NOT_DETECTED, _NO_DATA)
        )
        if is_low and not is_gap:
            reason = say("reason-nd-is-low")
            problem = replace(problem, settings={"below_limit": "half"}, reason=reason)
        elif is_gap and not is_low:
            names_group = any(groups_with(data, mark) for mark in marks)
            entries = [{each.column: [each.text]} for each in unclear] if names_group else marks
            reason = say("reason-nd-is-gap")
            problem = replace(problem, settings={"na": entries}, reason=reason)
        yield problem


def _first(readings: Sequence[LowReadings], data: Dataset, frame: Frame, log: ReadLog) -> str:
    first = min(readings, key=lambda each: each.first_in_file)
    where = ", ".join(filter(None, [log.name, frame.place(first.first_in_file)]))
    row = data.individuals[first.rows[0]]
    return f"{where}: '{first.text}' in row '{row}', column '{first.column}',"


def _summary(readings: Sequence[LowReadings]) -> str:
    count = sum(len(each.rows) for each in readings)
    texts = listed(dict.fromkeys(each.text for each in readings), 3)
    columns = listed(dict.fromkeys(each.column for each in readings), 5)
    return say("low-readings", count=count, texts=texts, columns=columns)


def with_low_readings(
    data: Dataset, readings: Sequence[LowReadings], options: ReadOptions, log: ReadLog
) -> Dataset:
    """Put a value in the place of each reading, as `below_limit` says."""
    numeric, method = _numeric_columns(data), str(options.below_limit)
    if not (readings := [each for each in readings if each.column in numeric]):
        return data
    by_column: dict[str, list[LowReadings]] = {}
    for each in readings:
        by_column.setdefault(each.column, []).append(each)
    positions = np.array([at for at, name in enumerate(data.variables) if name in by_column], int)
    values, annotations = data.matrix.columns(positions).dense(), dict(data.annotations)
    for name, column in zip(data.variables[positions], values.T, strict=True):
        _fill(column, by_column[name], method, partial(limits_of, data, options.limits))
    for name in by_column.keys() & annotations.keys():
        annotations[name] = Quantities(column := data.numbers(name).copy())
        _fill(column, by_column[name], method, partial(limits_of, data, options.limits))
    _state(readings, method, options.limits or (), log)
    matrix = data.matrix.apply(_WithColumns(positions), values)
    return data.derive(matrix=matrix, annotations=annotations)


def _fill(
    column: Floats, readings: Sequence[LowReadings], method: str, find: Callable[..., Floats]
) -> None:
    limits = np.full(len(column), np.nan)
    for each in readings:
        limits[each.rows] = each.limit
    rows = np.concatenate([each.rows for each in readings])
    if method in ("half", "limit") and len(unknown := rows[np.isnan(limits[rows])]):
        limits[unknown] = find(readings[0].column, column, limits, unknown)
    elif method == "zero":
        limits[rows] = np.where(np.isnan(limits[rows]), np.fmin.reduce(column), limits[rows])
    for each in readings:
        if (limit := np.fmin.reduce(limits[each.rows])) < 0 and method in ("half", "zero"):
            raise ReportError(
                f"'{each.text}' in column '{each.column}' stands for less than {limit:g}, so it "
                f"cannot be {_REPLACEMENTS[method]}. Set `below_limit` to `limit` or `missing`, or "
                "list it under `na` if it marks a gap.",
                option="below_limit",
            )
    column[rows] = 0 if method == "zero" else _SHARES[method] * limits[rows]


def _state(readings: Sequence[LowReadings], method: str, by: Sequence[str], log: ReadLog) -> None:
    guessed = method in ("half", "limit") and any(np.isnan(each.limit) for each in readings)
    remark = guessed and say("low-readings-no-limit", columns=listed(by))
    note = say("low-readings-note", source=log.name, method=method, cells=_summary(readings))
    log.announce("detection-limits", sentences(note, remark))
    count = sum(len(each.rows) for each in readings)
    log.describe(sentences(say("low-readings-method", method=method, count=count), remark))


@dataclass(frozen=True)
class _WithColumns:
    positions: Integers

    def __call__(self, block: RowBlock, columns: Floats) -> RowBlock:
        values = block.dense().copy(order="K")
        values[:, self.positions] = columns
        return DenseBlock(values)
