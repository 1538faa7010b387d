"""The option `na`: marks that stand for a gap, and the check for codes that it does not list."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.column_names import is_identifier
from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.sparse import SparseBlock
from reportgen.numerics.gap_codes import GapCode, find_gap_codes
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import stored_categories, written
from reportgen.readers.cells.numbers import GAPS, any_value
from reportgen.readers.log import ReadLog, Undeclared
from reportgen.readers.options import ReadOptions

_MOST_VALUES_FETCHED = 20_000_000
_MOST_ENTRIES_SHOWN = 12


def _is_code(mark: str) -> bool:
    """Whether a mark is matched by its value. Others, `inf` among them, are matched as text."""
    return (value := any_value(mark)) is not None and math.isfinite(value)


@dataclass
class GapMarks:
    """The marks of every column, and those of single ones. It counts the cells that it empties."""

    general: list[str]
    by_column: dict[str, list[str]]
    transposed: bool
    emptied: dict[str, Counter[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, options: ReadOptions) -> "GapMarks":
        marks = cls([], {}, options.transpose)
        for entry in options.na or ():
            if isinstance(entry, str):
                marks.general.append(entry.strip())
                continue
            for name, own in entry.items():
                marks.by_column.setdefault(name, []).extend(map(str.strip, own))
                if options.transpose and not all(map(_is_code, own)):
                    message = f"with `transpose`, only numbers can be marks of '{name}' alone."
                    raise ReportError(f"{message} List the text for all columns.", option="na")
        return marks

    @property
    def words_of_all(self) -> set[str]:
        return {mark for mark in self.general if mark not in GAPS and not _is_code(mark)}

    def words(self, column: str) -> list[str]:
        own = () if self.transposed else self.by_column.get(column, ())
        return [mark for mark in (*self.general, *own) if not _is_code(mark)]

    def numbers(self, column: str, is_label: bool = False) -> list[float]:
        """A column with an empty list has only real numbers, and so has one of identifiers."""
        own = self.by_column.get(column)
        marks = [*(() if is_label or own == [] else self.general), *(own or ())]
        values = (any_value(mark) for mark in marks if _is_code(mark))
        return [value for value in values if value is not None]

    def count(self, mark: str, column: str, cells: int) -> None:
        if cells:
            self.emptied.setdefault(mark, Counter())[column] += int(cells)

    def state(self, log: ReadLog) -> None:
        for mark, cells in self.emptied.items():
            note = say(
                "gap-mark-note",
                source=log.name,
                mark=mark,
                count=cells.total(),
                columns=listed(cells, 5),
            )
            log.announce("gaps", note)
            log.describe(say("gap-mark-method", mark=mark, count=cells.total()))


def without_marked_text(frame: Frame, marks: GapMarks) -> Frame:
    """Empty the marks among numbers. Other columns wait, since one of them may be the index."""
    texts = dict(frame.texts)
    found = {}
    for at, column in frame.texts.items():
        words = marks.words(frame.names[at])
        if present := [word for word in words if word in column.levels]:
            levels = ["" if level in present else level for level in column.levels]
            texts[at], found[at] = stored_categories(column.codes, levels), present
    emptied = FrameColumns(replace(frame, texts=dict(texts)))
    for at, present in found.items():
        column = frame.texts[at]
        if not emptied.is_numeric(at):
            texts[at] = column
            continue
        for word in present:
            marks.count(word, frame.names[at], column.sizes[column.levels.index(word)])
    unlisted = []
    for cells in frame.words:
        if cells.word in marks.words(name := frame.names[cells.column]):
            marks.count(cells.word, name, len(cells.rows))
        else:
            unlisted.append(cells)
    return replace(frame, texts=texts, words=unlisted)


def without_marks(data: Dataset, marks: GapMarks) -> Dataset:
    """Empty the marks that are numbers, and any mark in an annotation."""
    if not marks.general and not marks.by_column:
        return data
    # Each code, and for each variable whether it is a code there.
    codes: dict[float, np.ndarray] = {}
    for at, name in enumerate(data.variables):
        for code in marks.numbers(name):
            codes.setdefault(code, np.zeros(len(data.variables), bool))[at] = True
    if codes:
        for code, cells in zip(codes, data.matrix.sum(partial(_counts, codes)), strict=True):
            for at in np.flatnonzero(cells).tolist():
                marks.count(written(code), data.variables[at], cells[at])
        data = data.derive(matrix=data.matrix.apply(partial(_emptied, codes)))
    annotations = {name: _unmarked(name, each, marks) for name, each in data.annotations.items()}
    return data.derive(annotations=annotations)


def require_marked_columns(marks: GapMarks, known: Sequence[str], source: str) -> None:
    for name in sorted(marks.by_column.keys() - set(known))[:1]:
        raise ReportError(f"in {source}, {unknown('column', name, known)}", option="na")


def _holds(values: Floats, code: float) -> np.ndarray:
    """A file of single precision holds only the nearest number to a code such as -99.9."""
    with np.errstate(over="ignore"):
        nearest = code if code.is_integer() and abs(code) < 2**53 else float(np.float32(code))
    return np.asarray((values == code) | (values == nearest))


def _counts(codes: Mapping[float, np.ndarray], block: RowBlock) -> Integers:
    counts = np.zeros((len(codes), block.shape[1]), int)
    for _, values in block.pieces():
        counts += [_holds(values, code).sum(axis=0) * where for code, where in codes.items()]
    return counts


def _emptied(codes: Mapping[float, np.ndarray], block: RowBlock) -> RowBlock:
    if isinstance(block, SparseBlock) and 0 not in codes:
        stored = block.stored.copy()
        for code, where in codes.items():
            stored.data[_holds(stored.data, code) & where[stored.indices]] = np.nan
        return SparseBlock(stored)
    values = block.dense().copy(order="K")
    for code, where in codes.items():
        values[_holds(values, code) & where] = np.nan
    return DenseBlock(values)


def _unmarked(name: str, column: Annotation, marks: GapMarks) -> Annotation:
    codes = marks.numbers(name, is_identifier(name))
    if isinstance(column, Quantities):
        values = column.values.copy()
        for code in codes:
            marked = _holds(values, code)
            marks.count(written(code), name, marked.sum())
            values[marked] = np.nan
        return Quantities(values)
    unwanted = {*marks.words(name), *map(written, codes)}
    kept = np.array([level not in unwanted for level in column.levels], bool)
    for at in np.flatnonzero(~kept):
        marks.count(column.levels[at], name, column.sizes[at])
    recoded = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.int32)
    return Categories(recoded[column.codes], tuple(np.array(column.levels, object)[kept]))


def unlisted_codes(data: Dataset, marks: GapMarks, log: ReadLog) -> Iterator[Undeclared]:
    """The problem of numbers that seem to stand for gaps, with the `na` that would declare them."""
    # Sparse matrices are counts, which have no such codes, and are too large for a needless pass.
    is_dense = not isinstance(data.matrix.parts[0].load(), SparseBlock)
    variables = data.variables.tolist() if is_dense else []
    quantities = {
        name: column.values
        for name, column in data.annotations.items()
        if isinstance(column, Quantities) and not is_identifier(name)
    }
    names = [*variables, *quantities]
    ends = np.array([[np.fmin.reduce(each), np.fmax.reduce(each)] for each in quantities.values()])
    ends = ends.reshape(-1, 2).T
    if is_dense:
        moments = data.matrix.known_moments = log.remember(data.matrix.moments)
        ends = np.hstack([[moments.minimum, moments.maximum], ends])
    ends[:, [name in marks.by_column for name in names]] = np.nan

    def fetch(wanted: Integers) -> Iterator[tuple[int, Floats]]:
        stored = wanted[wanted < len(variables)]
        step = max(1, _MOST_VALUES_FETCHED // len(data.individuals))
        for start in range(0, len(stored), step):
            chosen = stored[start : start + step]
            yield from zip(chosen.tolist(), data.matrix.columns(chosen).dense().T, strict=True)
        yield from ((at, quantities[names[at]]) for at in wanted[len(stored) :].tolist())

    if codes := find_gap_codes(ends[0], ends[1], fetch):
        yield _undeclared(codes, names, data, log.name)


def _undeclared(codes: list[GapCode], names: list[str], data: Dataset, source: str) -> Undeclared:
    columns = list(dict.fromkeys(names[at] for code in codes for at in code.cells))
    cells = counted(sum(sum(code.cells.values()) for code in codes), "cell")
    values = listed(_number(code.value) for code in codes)
    entries = _entries(codes, names, data)
    example = json.dumps(entries[:_MOST_ENTRIES_SHOWN], ensure_ascii=False)
    if len(entries) > _MOST_ENTRIES_SHOWN:
        example += ", and so on"
    example_of_one = json.dumps({columns[0]: []}, ensure_ascii=False)
    problem = Undeclared(
        f"in {source}, {values} may stand for a gap, in {cells} far from the other values of "
        f"{listing(columns, 5)}. If so, set `na` under `data` to {example}. If such numbers are "
        f"real, set it to [], or list single columns in it as {example_of_one}.",
        option="na",
    )
    if not all(code.certain for code in codes):
        return problem
    reason = say("reason-gap-codes", codes=values)
    return replace(problem, settings={"na": entries}, reason=reason)


def _number(code: float) -> float:
    """A code as it was typed: 99, not 99.0, and -99.9 even if stored in single precision."""
    if code.is_integer() and abs(code) < 2**53:
        return int(code)
    with np.errstate(over="ignore"):
        return float(str(np.float32(code))) if float(np.float32(code)) == code else code


def _entries(codes: list[GapCode], names: list[str], data: Dataset) -> list[object]:
    """The value of `na` that empties each code, except in columns where it is a real value."""
    coded = {names[at] for code in codes for at in code.cells}
    entries: list[object] = []
    spared: dict[str, None] = {}
    for code in codes:
        value = _number(code.value)
        real_in = [*(names[at] for at in code.real_in), *groups_with(data, str(value))]
        if coded.isdisjoint(real_in):
            entries.append(value)
            spared |= dict.fromkeys(real_in)
        else:
            entries += [{names[at]: [value]} for at in code.cells]
    return [*entries, *({name: []} for name in spared)]


def groups_with(data: Dataset, level: str) -> list[str]:
    """The annotations in which a mark is the name of a group, as ND is of a state."""
    return [
        name
        for name, column in data.annotations.items()
        if isinstance(column, Categories) and level in column.levels
    ]
