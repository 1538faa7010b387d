"""Parses tidy delimited text with Arrow, a batch of lines at a time, so it is held only once."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from reportgen import parallel
from reportgen.arrays import Floats
from reportgen.dataset import Categories
from reportgen.numerics.matrix import BlockMatrix, Part
from reportgen.readers.arrow import numbers_of, texts_of_column
from reportgen.readers.numbers import GAPS, Notation
from reportgen.readers.remarks import Remarks, UntidyError

BATCH_BYTES = 4_000_000
_LEAST_BYTES_PER_COLUMN = 1000
_MANY_COLUMNS = 1000
_TEXT = pa.dictionary(pa.int32(), pa.string())


class _NotNumbersError(Exception):
    def __init__(self, columns: set[int]) -> None:
        self.columns = columns


@dataclass(frozen=True)
class Shape:
    """A table of `width` columns, in rows of `cells` cells, below `skipped` lines."""

    separator: str
    width: int
    cells: int
    skipped: int = 0
    tidied: bool = False


def parse(
    source: Callable[[], AbstractContextManager[IO[bytes]]],
    shape: Shape,
    plain: set[int],
    notation: Notation,
) -> tuple[BlockMatrix, dict[int, Categories], Remarks]:
    """The `plain` columns as numbers, the others as text, and the lines that are not data.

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
    parts = [part for values, _, _ in parsed for part in BlockMatrix.of(values).parts]
    table = pa.concat_tables([texts for _, texts, _ in parsed])
    remarks = Remarks()
    for _, _, later in parsed:
        remarks.extend(later)
    texts = {
        int(name): texts_of_column(column)
        for name, column in zip(table.column_names, table.columns, strict=True)
    }
    if not shape.tidied:
        _require_tidy(parts, texts, shape)
    texts = {at: column for at, column in texts.items() if at < shape.width}
    return BlockMatrix(tuple(parts), len(plain)), texts, remarks


def _batches(file: IO[bytes], shape: Shape) -> Iterator[bytes]:
    if len(b"".join(islice(file, shape.skipped)).splitlines()) != shape.skipped:
        raise UntidyError  # Some lines end in a lone carriage return.
    size = max(BATCH_BYTES, shape.width * _LEAST_BYTES_PER_COLUMN)
    if not (batch := file.read(size)):
        raise UntidyError
    while batch:
        yield batch + file.readline()
        batch = file.read(size)


def _sifted_batch(
    shape: Shape, plain: list[int], notation: Notation, data: bytes
) -> tuple[Floats, Any, Remarks]:
    """Remarks are looked for only in a batch that shows signs of them."""
    read, remarks = partial(_batch, shape, plain, notation), Remarks()
    if shape.tidied:
        return *read(data), remarks
    with suppress(UntidyError, _NotNumbersError):
        values, texts = read(data)
        if not _has_no_value(values, 0 in plain).any():
            return values, texts, remarks
    return *read(remarks.sift(data, shape.separator, shape.width)), remarks


def _batch(shape: Shape, plain: list[int], notation: Notation, data: bytes) -> tuple[Floats, Any]:
    names = list(map(str, range(shape.cells)))
    numeric = [names[at] for at in plain]
    types = dict.fromkeys(names, _TEXT) | dict.fromkeys(numeric, pa.float64())
    # Arrow builds a table of the spellings for each column, which a wide file cannot afford.
    gaps = GAPS if shape.width < _MANY_COLUMNS else _spellings_in(data)
    if shape.separator == " ":  # Two spaces are alignment, not a gap.
        gaps -= {""}
    try:
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(delimiter=shape.separator),
            csv.ConvertOptions(
                column_types=types, null_values=sorted(gaps), decimal_point=notation.decimal
            ),
        )
    except pa.ArrowInvalid as error:
        if column := re.match(r"In CSV column #(\d+).*conversion error to double", str(error)):
            raise _NotNumbersError({int(column[1])}) from None
        raise UntidyError from None
    values = numbers_of(table.select(plain))
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise _NotNumbersError(set(np.array(plain)[infinite].tolist()))
    return values, table.select(sorted(set(range(shape.cells)) - set(plain)))


def _spellings_in(data: bytes) -> frozenset[str]:
    others = data.translate(None, b"0123456789,;\t| ")
    return frozenset(gap for gap in GAPS if gap.encode() in others)


def _require_tidy(parts: list[Part], texts: dict[int, Categories], shape: Shape) -> None:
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
        if at > 0 and bare.any():
            bare &= column.codes == (levels.index("") if "" in levels else -1)
    if bare.any():
        raise UntidyError


def _has_no_value(values: Floats, after_first: bool) -> Any:
    values = values[:, int(after_first) :]
    if values.shape[1] and not np.isnan(values[:, 0]).any():
        return np.zeros(len(values), bool)
    return np.isnan(values).all(axis=1)
