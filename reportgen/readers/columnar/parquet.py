"""Parquet, in one file or a folder of parts, whose numbers are read a block at a time."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.errors import ReportError, listing
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import VALUES_PER_BLOCK, BlockMatrix, Part, row_spans
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import as_categories
from reportgen.readers.columnar import parts
from reportgen.readers.columnar.arrow_table import ArrowTable, block_of, frame_of
from reportgen.readers.files.opening import readable
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_LEAST_ROWS = 256
_MOST_SKIPPED_BLOCKS = 8


@dataclass(frozen=True)
class _RowGroup:
    path: Path
    number: int
    height: int


@dataclass(frozen=True)
class _File:
    path: Path
    schema: Any
    groups: list[_RowGroup]

    @property
    def height(self) -> int:
        return sum(group.height for group in self.groups)


def _open(path: Path) -> Any:
    return parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    with readable(path.name, pa.ArrowException, ValueError), _open(path) as file:
        yield file


def read_parquet(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    groups = {}
    if path.is_dir():
        parts.require_plain_folder(path)
        files = list(map(_described, parts.parts_in(path)))
        log.state("format", say("format-parquet-parts", count=len(files)))
        if others := parts.other_tables_in(path):
            log.leave_out("left-out-other-files", names=listed(others))
        # An empty part may have been written before the types of the columns were known.
        files = [file for file in files if file.height] or files[:1]
        _require_one_table(files, path)
        groups = _partitions(files, path)
    else:
        files = [_described(path)]
        log.state("format", "Parquet")
    with readable(log.name, pa.ArrowException, ValueError):
        table = ArrowTable(
            _common_schema(files, log.name),
            partial(_column, files),
            partial(_streamed, [group for file in files for group in file.groups]),
            [(file.schema, file.height) for file in files],
            groups,
        )
        return frame_of(table, options, log)


def _described(path: Path) -> _File:
    with _reading(path) as file:
        heights = (file.metadata.row_group(at).num_rows for at in range(file.num_row_groups))
        groups = [_RowGroup(path.resolve(), at, height) for at, height in enumerate(heights)]
        schema = file.schema_arrow
        # Categories of numbers come back as plain numbers, but the writer's schema is kept too.
        if noted := (file.metadata.metadata or {}).get(b"ARROW:schema"):
            written = pa.ipc.read_schema(pa.py_buffer(b64decode(noted)))
            coded = {each.name: each for each in written if pa.types.is_dictionary(each.type)}
            schema = pa.schema([coded.get(each.name, each) for each in schema], schema.metadata)
    return _File(path, schema, groups)


def _require_one_table(files: Sequence[_File], folder: Path) -> None:
    def columns(file: _File) -> set[str]:
        return {*file.schema.names, *parts.partition_of(file.path, folder)}

    for file in files[1:]:
        if unshared := columns(files[0]) ^ columns(file):
            pair = listing(each.path.relative_to(folder).as_posix() for each in (files[0], file))
            raise ReportError(
                f"in {folder.name}, {pair} are not parts of one table, since only one of them has "
                f"{listing(sorted(unshared), 5)}. Give the path of one file, or move the other."
            )


def _common_schema(files: Sequence[_File], source: str) -> Any:
    """A column may be of whole numbers in one part, and of fractions or only gaps in another."""
    if len(files) == 1:
        return files[0].schema
    try:
        return pa.unify_schemas([file.schema for file in files], promote_options="permissive")
    except pa.ArrowException as error:
        raise ReportError(
            f"the parts of {source} disagree on the type of a column ({error}). Write them again "
            "with one schema."
        ) from None


def _partitions(files: Sequence[_File], folder: Path) -> dict[str, Categories]:
    values = [parts.partition_of(file.path, folder) for file in files]
    file_of_row = np.repeat(np.arange(len(files)), [file.height for file in files])
    return {
        name: as_categories(Categories.of(each.get(name) for each in values)).rows(file_of_row)
        for name in values[0]
        if name not in files[0].schema.names
    }


def _column(files: Sequence[_File], name: str) -> Any:
    tables = []
    for file in files:
        with _reading(file.path) as opened:
            tables.append(opened.read([name]))
    return pa.concat_tables(tables, promote_options="permissive").column(0)


def _streamed(groups: Sequence[_RowGroup], names: list[str]) -> BlockMatrix:
    """Small row groups are joined into a block, and a large one is cut into several."""
    blocks = []
    width = max(len(names), 1)
    step = max(VALUES_PER_BLOCK // width, _LEAST_ROWS)
    for start, stop in row_spans(np.cumsum([0, *(group.height for group in groups)]) * width):
        small = [group for group in groups[start:stop] if group.height <= 2 * step]
        if height := sum(group.height for group in small):
            blocks.append(Part(partial(_joined, small, names), height))
        # Only the last group of a span can be large.
        if (last := groups[stop - 1]).height > 2 * step:
            cursor = _Cursor(last.path, last.number, names, step)
            for at, first in enumerate(range(0, last.height, step)):
                blocks.append(Part(partial(cursor.block, at), min(step, last.height - first)))
    return BlockMatrix(tuple(blocks), len(names))


def _joined(groups: Sequence[_RowGroup], names: list[str]) -> RowBlock:
    blocks = []
    for path, own in groupby(groups, attrgetter("path")):
        with _reading(path) as file:
            numbers = [group.number for group in own]
            blocks.append(block_of(file.read_row_groups(numbers, names, use_threads=False)))
    if len(blocks) == 1:
        return blocks[0]
    return DenseBlock(np.concatenate([block.dense() for block in blocks]))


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

    def block(self, at: int) -> RowBlock:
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
        return block_of(pa.Table.from_batches([batch]))
