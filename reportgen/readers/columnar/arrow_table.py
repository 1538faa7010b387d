"""Tables with an Arrow schema: which columns are numbers, and what pandas has noted of them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.frame import Frame, typed_frame, with_own_index
from reportgen.readers.cells.labels import as_categories, without_midnight
from reportgen.readers.columnar.arrow import numbers_of, texts_of_column
from reportgen.readers.files.opening import readable
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

# The names that pandas and Dask give to an index that has none.
_UNNAMED = ("__index_level_", "__null_dask_index__")
_PERIOD, _INTERVAL = "pandas.period", "pandas.interval"
_BRACKETS = {"left": "[)", "right": "(]", "both": "[]", "neither": "()"}


@dataclass(frozen=True)
class ArrowTable:
    """`column` reads one column whole, and `numbers` gives several as a matrix.

    `pieces` has the schema and the height of each file of the table. `groups` are columns that
    are stored outside the files, in the names of their folders.
    """

    schema: Any
    column: Callable[[str], Any]
    numbers: Callable[[list[str]], BlockMatrix]
    pieces: Sequence[tuple[Any, int]]
    groups: Mapping[str, Categories] = field(default_factory=dict)


def read_feather(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    from pyarrow import feather

    log.state("format", say("format-arrow"))
    with readable(path.name, pa.ArrowException, ValueError, TypeError), path.open("rb") as file:
        return read_arrow(feather.read_table(file), options, log)


def read_arrow(source: object, options: ReadOptions, log: ReadLog) -> Frame:
    table = pa.RecordBatchReader.from_stream(source).read_all()

    def numbers(names: list[str]) -> BlockMatrix:
        return BlockMatrix.of(block_of(table.select(names)).dense())

    whole = ArrowTable(table.schema, table.column, numbers, [(table.schema, table.num_rows)])
    return frame_of(whole, options, log)


def block_of(table: Any) -> RowBlock:
    if any(kind != pa.float64() for kind in table.schema.types):
        floats = pa.schema((name, pa.float64()) for name in table.column_names)
        table = table.cast(floats, safe=False)
    return DenseBlock(numbers_of(table))


def frame_of(table: ArrowTable, options: ReadOptions, log: ReadLog) -> Frame:
    pandas = table.schema.pandas_metadata or {}
    levels = [name for name in pandas.get("index_columns", []) if isinstance(name, str)]
    categorical = {
        column.get("field_name")
        for column in pandas.get("columns", [])
        if column.get("pandas_type") == "categorical"
    }
    fields = {each.name: each for each in table.schema if _is_readable(each)}
    if others := [name for name in table.schema.names if name not in fields]:
        log.leave_out("left-out-nested-columns", names=listed(others))
    stored = [each for each in table.schema if each.name in fields and each.name not in levels]
    numeric: list[str] = []
    texts: dict[int, Categories] = {}
    typed: dict[int, Annotation] = {}
    for at, each in enumerate(stored):
        # As text, an identifier keeps the digits that a float would lose.
        labels = pa.types.is_integer(each.type) and options.is_label(each.name)
        if each.name in categorical or _is_never_a_number(each):
            typed[at] = _categories(each, table.column(each.name))
        elif _is_number(each.type) and not labels:
            numeric.append(each.name)
        else:
            texts[at] = texts_of_column(table.column(each.name))
    groups = {name: column for name, column in table.groups.items() if name not in levels}
    typed |= dict(enumerate(groups.values(), len(stored)))
    names = [*(_name(each.name) for each in stored), *groups]
    frame = typed_frame(names, table.numbers(numeric), texts, typed, options, log)
    index = [
        (_name(name), table.groups.get(name) or _texts(fields[name], table.column(name)))
        for name in levels
        if name in fields or name in table.groups
    ]
    # Dask numbers the rows of each part from 0, and stores those numbers as an unnamed index.
    if len(table.pieces) > 1 and len(index) == 1 and _are_repeated_row_numbers(*index[0]):
        return frame
    return with_own_index(frame, index or _range_index(table.pieces, log))


def _are_repeated_row_numbers(name: str, labels: Categories) -> bool:
    return not name and all(map(str.isdigit, labels.levels)) and labels.sizes.max(initial=0) > 1


def _name(stored: str) -> str:
    return "" if stored.startswith(_UNNAMED) else stored


def _range_index(pieces: Sequence[tuple[Any, int]], log: ReadLog) -> list[tuple[str, Categories]]:
    """pandas stores evenly spaced labels, such as years, as a start and a step and not a column."""
    ranges = []
    for schema, _ in pieces:
        match (schema.pandas_metadata or {}).get("index_columns"):
            case [{"kind": "range", "name": name, "start": start, "stop": stop, "step": step}]:
                ranges.append(range(start, stop, step))
            case _:
                return []
    if name is None and all(each == range(len(each)) for each in ranges):
        return []
    # A table that was filtered or partitioned still describes the range of the whole.
    if list(map(len, ranges)) != [height for _, height in pieces]:
        log.leave_out("left-out-stored-labels")
        return []
    labels = np.concatenate([np.arange(each.start, each.stop, each.step) for each in ranges])
    if name is None and np.array_equal(labels, np.arange(len(labels))):
        return []
    return [("" if name is None else str(name), Categories.of(map(str, labels.tolist())))]


def _extension(each: Any) -> tuple[str, bytes]:
    """An extension type's name and settings. Arrow shows them only if pandas is loaded."""
    kind = each.type.value_type if pa.types.is_dictionary(each.type) else each.type
    if isinstance(kind, pa.ExtensionType):
        return kind.extension_name, kind.__arrow_ext_serialize__()
    noted = each.metadata or {}
    name = noted.get(b"ARROW:extension:name", b"").decode()
    return name, noted.get(b"ARROW:extension:metadata", b"")


def _is_number(kind: object) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def _is_never_a_number(each: Any) -> bool:
    """Categories and times, although they are stored as whole numbers."""
    by_type = pa.types.is_dictionary(each.type) or pa.types.is_temporal(each.type)
    return by_type or _extension(each)[0] in (_PERIOD, _INTERVAL)


def _is_readable(each: Any) -> bool:
    kind = each.type
    is_text = "string" in str(kind) or pa.types.is_boolean(kind) or pa.types.is_null(kind)
    is_plain = _is_number(kind) or (is_text and not pa.types.is_nested(kind))
    return is_plain or _is_never_a_number(each)


def _categories(each: Any, column: Any) -> Categories:
    """A column as categories. Only a dictionary column has an order of its own."""
    texts = _texts(each, column)
    return texts if pa.types.is_dictionary(column.type) else as_categories(texts)


def _texts(each: Any, column: Any) -> Categories:
    """A column's values, written as a DataFrame shows them."""
    name, settings = _extension(each)
    if name not in (_PERIOD, _INTERVAL) and not pa.types.is_duration(column.type):
        texts = texts_of_column(column)
        return without_midnight(texts) if _is_never_a_number(each) else texts
    write = _writer(name, json.loads(settings or "{}"), column.type)
    whole = column.combine_chunks()
    is_coded = pa.types.is_dictionary(whole.type)
    values = whole.dictionary if is_coded else whole
    values = getattr(values, "storage", values)
    stored = (values if name == _INTERVAL else values.cast(pa.int64())).to_pylist()
    written = pa.array([None if value is None else write(value) for value in stored], pa.string())
    coded = pa.DictionaryArray.from_arrays(whole.indices, written) if is_coded else written
    return texts_of_column(pa.chunked_array([coded]))


def _writer(extension: str, settings: Mapping[str, str], kind: Any) -> Callable[[Any], str]:
    """What turns a stored interval, period or duration into text."""
    if extension == _INTERVAL:
        opening, closing = tuple(_BRACKETS[settings["closed"]])
        return lambda ends: f"{opening}{ends['left']}, {ends['right']}{closing}"
    import pandas as pd

    if extension == _PERIOD:
        return cache(lambda count: str(pd.Period(ordinal=count, freq=settings["freq"])))
    return cache(lambda count: str(pd.Timedelta(count, kind.unit)))
