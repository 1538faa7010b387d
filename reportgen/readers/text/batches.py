"""Parses tidy delimited text with Arrow, a batch of lines at a time, so it is held only once."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from reportgen._support import parallel
from reportgen._support.arrays import Floats, Mask
from reportgen.columns import Categories
from reportgen.matrix.block_matrix import BlockMatrix, Part
from reportgen.readers.cells.frame import WordCells
from reportgen.readers.cells.numbers import GAPS, Notation
from reportgen.readers.columnar.arrow import numbers_of, texts_of_column
from reportgen.readers.text.remarks import SkippedLines, UntidyError

BATCH_BYTES = 4_000_000
_LEAST_BYTES_PER_COLUMN = 1000
_MANY_COLUMNS = 1000
_TEXT = pa.dictionary(pa.int32(), pa.string())


class _NotNumbersError(Exception):
    def __init__(self, columns: set[int]) -> None:
        self.columns = columns


@dataclass(frozen=True)
class TextShape:
    """A table of `width` columns, in rows of `cells` cells, below `skipped` lines.

    `words` may stand among numbers, and their places must be told.
    """

    separator: str
    width: int
    cells: int
    skipped: int = 0
    tidied: bool = False
    words: frozenset[str] = frozenset()
    answers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Batch:
    values: Floats
    texts: Any
    words: list[WordCells]
    remarks: SkippedLines = field(default_factory=SkippedLines)


def parse(
    source: Callable[[], AbstractContextManager[IO[bytes]]],
    shape: TextShape,
    plain: set[int],
    notation: Notation,
) -> tuple[BlockMatrix, dict[int, Categories], list[WordCells], SkippedLines]:
    """The `plain` columns as numbers, the others as text, words among numbers, and other lines.

    A column with anything but numbers further down is read again, as text.
    """
    for attempt in range(4):
        try:
            with source() as file:
                read = partial(_sifted_batch, shape, sorted(plain), notation)
                calls = (partial(read, batch) for batch in _batches(file, shape))
                parsed = list(parallel.in_threads(calls, parallel.cores()))
            break
        except _NotNumbersError as error:
            plain = plain - error.columns if attempt < 2 else set()
    pa.default_memory_pool().release_unused()
    parts = [part for batch in parsed for part in BlockMatrix.of(batch.values).parts]
    table = pa.concat_tables([batch.texts for batch in parsed])
    remarks, words, above = SkippedLines(), [], 0
    for batch in parsed:
        remarks.extend(batch.remarks)
        words += [replace(cells, rows=cells.rows + above) for cells in batch.words]
        above += len(batch.values)
    texts = {
        int(name): texts_of_column(column)
        for name, column in zip(table.column_names, table.columns, strict=True)
    }
    if not shape.tidied:
        _require_tidy(parts, texts, shape)
    texts = {at: column for at, column in texts.items() if at < shape.width}
    return BlockMatrix(tuple(parts), len(plain)), texts, words, remarks


def _batches(file: IO[bytes], shape: TextShape) -> Iterator[bytes]:
    if len(b"".join(islice(file, shape.skipped)).splitlines()) != shape.skipped:
        raise UntidyError  # Some lines end in a lone carriage return.
    size = max(BATCH_BYTES, shape.width * _LEAST_BYTES_PER_COLUMN)
    if not (batch := file.read(size)):
        raise UntidyError
    while batch:
        yield batch + file.readline()
        batch = file.read(size)


def _sifted_batch(shape: TextShape, plain: list[int], notation: Notation, data: bytes) -> _Batch:
    """Remarks are looked for only in a batch that shows signs of them."""
    read, remarks = partial(_batch, shape, plain, notation), SkippedLines(shape.answers)
    if shape.tidied:
        return read(data)
    with suppress(UntidyError, _NotNumbersError):
        batch = read(data)
        texts = (texts_of_column(batch.texts[at]) for at in batch.texts.column_names if at != "0")
        if not _has_bare_row(_has_no_value(batch.values, 0 in plain), texts):
            return batch
    return replace(read(remarks.sift(data, shape.separator, shape.width)), remarks=remarks)


def _batch(shape: TextShape, plain: list[int], notation: Notation, data: bytes) -> _Batch:
    # Arrow builds a table of the spellings for each column, which a wide file cannot afford.
    gaps = GAPS if shape.width < _MANY_COLUMNS else _spellings_in(data)
    if shape.separator == " ":  # Two spaces are alignment, not a gap.
        gaps -= {""}
    types = dict.fromkeys(plain, pa.float64())
    read = partial(_table, shape, data, types, decimal_point=notation.decimal)
    words: list[str] = []
    try:
        table = read(null_values=sorted(gaps))
    except _NotNumbersError:
        if not (words := sorted(word for word in shape.words if word.encode() in data)):
            raise
        table = read(null_values=[*sorted(gaps), *words])
    values = numbers_of(table.select(plain))
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise _NotNumbersError(set(np.array(plain)[infinite].tolist()))
    texts = table.select(sorted(set(range(shape.cells)) - set(plain)))
    return _Batch(
        values, texts, [each for word in words for each in _places(word, shape, plain, data)]
    )


def _table(shape: TextShape, data: bytes, types: dict[int, object], **conversion: object) -> Any:
    """The columns that `types` does not list are text."""
    every = {str(at): types.get(at, _TEXT) for at in range(shape.cells)}
    try:
        return csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=list(every), use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(delimiter=shape.separator),
            csv.ConvertOptions(column_types=every, **conversion),
        )
    except pa.ArrowInvalid as error:
        if column := re.match(r"In CSV column #(\d+).*conversion error to double", str(error)):
            raise _NotNumbersError({int(column[1])}) from None
        raise UntidyError from None


def _places(word: str, shape: TextShape, plain: list[int], data: bytes) -> Iterator[WordCells]:
    """Parse the batch again as text, with this word as its only gap."""
    types = dict.fromkeys(plain, pa.string())
    table = _table(shape, data, types, null_values=[word], strings_can_be_null=True)
    for at in plain:
        if (column := table.column(at)).null_count:
            is_word = numbers_of(pa.table([column.is_null().cast(pa.int8())], [""]))
            yield WordCells(at, word, np.flatnonzero(is_word))


def _spellings_in(data: bytes) -> frozenset[str]:
    others = data.translate(None, b"0123456789,;\t| ")
    return frozenset(gap for gap in GAPS if gap.encode() in others)


def _require_tidy(parts: list[Part], texts: dict[int, Categories], shape: TextShape) -> None:
    """Arrow accepts blank rows, padded remarks and stray quotes as data."""
    if not parts:
        raise UntidyError
    bare = np.concatenate([_has_no_value(part.load().dense(), 0 not in texts) for part in parts])
    for at, column in texts.items():
        levels = column.levels
        joined = "\0" + "\0".join(levels)
        if "\n" in joined or "\r" in joined or '\0"' in joined or "\0#" in joined:
            raise UntidyError
        if (at >= shape.width and any(levels)) or (shape.separator == " " and "" in levels):
            raise UntidyError
    if _has_bare_row(bare, (column for at, column in texts.items() if at > 0)):
        raise UntidyError


def _has_bare_row(bare: Mask, texts: Iterator[Categories]) -> bool:
    """Whether any of the rows with no number has none of these texts either."""
    while bare.any() and (column := next(texts, None)):
        bare = bare & (column.codes == (column.levels.index("") if "" in column.levels else -1))
    return bool(bare.any())


def _has_no_value(values: Floats, after_first: bool) -> Any:
    values = values[:, int(after_first) :]
    if values.shape[1] and not np.isnan(values[:, 0]).any():
        return np.zeros(len(values), bool)
    return np.isnan(values).all(axis=1)
