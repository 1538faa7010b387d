"""Parquet files, whose numbers are read a block at a time, and Arrow tables in memory."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from reportgen.dataset import Annotation, Categories
from reportgen.errors import listing
from reportgen.numerics.block import Block, DenseBlock
from reportgen.numerics.matrix import VALUES_PER_BLOCK, BlockMatrix, Part, row_spans
from reportgen.readers.arrow import numbers_of, texts_of_column
from reportgen.readers.files import readable
from reportgen.readers.frame import Frame, typed_frame
from reportgen.readers.labels import as_categories, without_midnight
from reportgen.readers.names import is_label_name
from reportgen.readers.request import Account, ReadOptions

_LEAST_ROWS = 256
_MOST_SKIPPED_BLOCKS = 8


def _open(path: Path) -> Any:
    return parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)


def read_parquet(path: Path, options: ReadOptions, account: Account) -> Frame:
    account.state("Format", "Parquet")
    with readable(path.name, pa.ArrowException, ValueError), _open(path) as file:
        heights = [file.metadata.row_group(at).num_rows for at in range(file.num_row_groups)]
        streamed = partial(_streamed, path.resolve(), heights)
        return _frame(file.schema_arrow, file.read, streamed, options, account)


def read_arrow(source: object, options: ReadOptions, account: Account) -> Frame:
    table = pa.RecordBatchReader.from_stream(source).read_all()

    def numbers(names: list[str]) -> BlockMatrix:
        return BlockMatrix.of(_block(table.select(names)).dense())

    return _frame(table.schema, table.select, numbers, options, account)


def _frame(
    schema: Any,
    read: Callable[[list[str]], Any],
    numbers: Callable[[list[str]], BlockMatrix],
    options: ReadOptions,
    account: Account,
) -> Frame:
    pandas = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
    marked = [name for name in pandas.get("index_columns", []) if isinstance(name, str)]
    fields = [field for field in schema if _is_number(field.type) or _is_text(field.type)]
    if len(fields) < len(schema):
        others = listing(name for name in schema.names if name not in {f.name for f in fields})
        account.leave_out(f"columns of lists or bytes: {others}")
    names = ["" if field.name.startswith("__index_level_") else field.name for field in fields]
    numeric: list[str] = []
    texts: dict[int, Categories] = {}
    typed: dict[int, Annotation] = {}
    for at, field in enumerate(fields):
        # As text, an identifier keeps the digits that a float would lose.
        labels = field.name in (options.index, *marked) or is_label_name(field.name)
        if _is_number(field.type) and not (labels and pa.types.is_integer(field.type)):
            numeric.append(field.name)
            continue
        column = texts_of_column(read([field.name]).column(0))
        if pa.types.is_dictionary(field.type):
            typed[at] = column
        elif pa.types.is_temporal(field.type):
            typed[at] = as_categories(without_midnight(column))
        else:
            texts[at] = column
    frame = typed_frame(names, numbers(numeric), texts, typed, options, account)
    index = [at for at, field in enumerate(fields) if [field.name] == marked]
    return replace(frame, index=index[0] if index else None)


def _is_number(kind: Any) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def _is_text(kind: Any) -> bool:
    tests = (pa.types.is_dictionary, pa.types.is_temporal, pa.types.is_boolean, pa.types.is_null)
    return not pa.types.is_nested(kind) and ("string" in str(kind) or any(t(kind) for t in tests))


def _streamed(path: Path, heights: list[int], names: list[str]) -> BlockMatrix:
    """Small row groups are joined into a block, and a large one is cut into several."""
    parts = []
    step = max(VALUES_PER_BLOCK // max(len(names), 1), _LEAST_ROWS)
    for start, stop in row_spans(np.cumsum([0, *heights]) * max(len(names), 1)):
        small = [at for at in range(start, stop) if heights[at] <= 2 * step]
        if height := sum(heights[at] for at in small):
            parts.append(Part(partial(_groups, path, small, names), height))
        # Only the last group of a span can be large.
        if (height := heights[stop - 1]) > 2 * step:
            cursor = _Cursor(path, stop - 1, names, step)
            for at, first in enumerate(range(0, height, step)):
                parts.append(Part(partial(cursor.block, at), min(step, height - first)))
    return BlockMatrix(tuple(parts), len(names))


def _block(table: Any) -> Block:
    if any(kind != pa.float64() for kind in table.schema.types):
        floats = pa.schema((name, pa.float64()) for name in table.column_names)
        table = table.cast(floats, safe=False)
    return DenseBlock(numbers_of(table))


def _groups(path: Path, groups: list[int], names: list[str]) -> Block:
    with readable(path.name, pa.ArrowException, ValueError), _open(path) as file:
        return _block(file.read_row_groups(groups, names, use_threads=False))


class _Cursor:
    """A row group can only be decoded from its start, so this keeps its place between blocks."""

    def __init__(self, path: Path, group: int, names: list[str], step: int) -> None:
        self._arguments = (path, group, names, step)
        self._lock = Lock()
        self._batches: Iterator[Any] = iter(())
        self._next = 0
        self._skipped: dict[int, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Cursor, self._arguments

    def block(self, at: int) -> Block:
        path, group, names, step = self._arguments
        with self._lock, readable(path.name, pa.ArrowException, ValueError):
            if at not in self._skipped and (at < self._next or not self._next):
                file = _open(path)
                self._count = -(-file.metadata.row_group(group).num_rows // step)
                self._batches, self._next = file.iter_batches(step, [group], names), 0
            # Threads ask slightly out of order.
            while at not in self._skipped:
                self._skipped[self._next] = next(self._batches)
                self._skipped.pop(self._next - _MOST_SKIPPED_BLOCKS, None)
                self._next += 1
            if self._next == self._count:
                self._batches = iter(())
            batch = self._skipped.pop(at)
        return _block(pa.Table.from_batches([batch]))
