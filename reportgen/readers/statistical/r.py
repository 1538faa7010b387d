"""Data frames and matrices in R's files. They are parsed as data, and nothing in them is run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RObjectType, parse_data

from reportgen._support import text
from reportgen._support.arrays import Floats
from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells import labels
from reportgen.readers.cells.frame import Frame, with_own_index
from reportgen.readers.cells.value_labels import ValueLabels
from reportgen.readers.files.opening import opened, readable
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.statistical.stored import StoredColumn, stored_frame

_NUMBERS = (RObjectType.INT, RObjectType.REAL, RObjectType.LGL)
_COMPLAINTS = (ValueError, LookupError, TypeError, AssertionError, RuntimeError, MemoryError)


@dataclass(frozen=True)
class _RValue:
    """A node of the parser's tree. The library's own converter drops a column's attributes."""

    node: Any
    encoding: str | None

    @property
    def type(self) -> Any:
        return self.node.info.type

    def _of(self, node: Any) -> "_RValue":
        return _RValue(node.referenced_object or node, self.encoding)

    def _pairs(self, node: Any) -> Iterator[tuple[str, "_RValue"]]:
        while node is not None and node.info.type is RObjectType.LIST:
            name = node.tag and self._text(self._of(node.tag).node.value)
            yield name or "", self._of(node.value[0])
            node = node.value[1]

    @cached_property
    def attributes(self) -> dict[str, "_RValue"]:
        return dict(self._pairs(self.node.attributes))

    def texts_of(self, attribute: str) -> list[str]:
        found = self.attributes.get(attribute)
        return [each or "" for each in found.texts()] if found else []

    def parts(self) -> list[tuple[str, "_RValue"]]:
        """The objects of a saved workspace, the columns of a data frame, or the items of a list."""
        if self.type is not RObjectType.VEC:
            return list(self._pairs(self.node))
        names = self.texts_of("names") or [""] * len(self.node.value)
        return list(zip(names, map(self._of, self.node.value), strict=True))

    def texts(self) -> list[str | None]:
        if self.type in _NUMBERS:
            return list(labels.texts_of(self.numbers()).values)
        return list(map(self._text, self.node.value)) if self.type is RObjectType.STR else []

    def _text(self, node: Any) -> str | None:
        if (raw := node.value) is None:
            return None
        if raw.isascii() or node.info.gp & CharFlags.UTF8:
            return str(raw.decode(errors="replace").strip())
        if encoding := "cp1252" if node.info.gp & CharFlags.LATIN1 else self.encoding:
            return str(raw.decode(encoding, "replace").strip())
        return (text.decode(raw) or [str(raw.decode("latin-1"))])[0].strip()

    def numbers(self) -> Floats:
        values = self.node.value
        if "integer64" in self.texts_of("class"):
            values = np.ma.masked_equal(np.asarray(values, float).view(np.int64), -(2**63))
        filled = np.ma.filled(np.ma.asarray(values).astype(float), np.nan)
        # R's NA is a signalling NaN, which would make numpy warn.
        return np.where(np.isnan(filled), np.nan, filled)

    @property
    def is_table(self) -> bool:
        if {"data.frame", "dgCMatrix"}.intersection(self.texts_of("class")):
            return True
        return self.type in _NUMBERS and len(self.texts_of("dim")) == 2


def read_r(path: Path, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    log.state("format", say("format-statistical", program="R"))
    with opened(path) as file:
        content = file.read()
    with readable(path.name, *_COMPLAINTS):
        parsed = parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
        root = _RValue(parsed.object, options.encoding or parsed.extra.encoding)
        table = _chosen(root, options, log)
        if "data.frame" in table.texts_of("class"):
            return _data_frame(table, options, log)
        return _matrix(table, options, log)


def _tables(name: str, value: _RValue) -> Iterator[tuple[str, _RValue]]:
    """Those in a list are named as R reaches them: `wine$train`."""
    if value.is_table:
        yield name, value
        return
    for position, (key, part) in enumerate(value.parts(), 1):
        yield from _tables("$".join(filter(None, [name, key or str(position)])), part)


def _chosen(root: _RValue, options: ReadOptions, log: ReadLog) -> _RValue:
    if not (tables := dict(_tables("", root))):
        classes = [n for _, part in [("", root), *root.parts()] for n in part.texts_of("class")[:1]]
        found = f", but an object of the class {listing(dict.fromkeys(classes), 3)}" * bool(classes)
        raise ReportError(
            f"{log.name} holds no data frame or matrix{found}. In R, take the table out and save "
            "it with saveRDS()."
        )
    if options.table and options.table not in tables:
        message = unknown("table", options.table, filter(None, tables))
        raise ReportError(f"in {log.name}, {message}", option="table")
    if not options.table and len(tables) > 1:
        raise ReportError(f"{log.name} holds {listing(tables)}. Choose one with `table`.")
    if name := options.table or next(iter(tables)):
        log.state("table", name)
    return tables[name]


def _data_frame(table: _RValue, options: ReadOptions, log: ReadLog) -> Frame:
    columns: list[StoredColumn] = []
    nested = []
    for name, value in table.parts():
        if value.is_table and value.type in _NUMBERS:
            # A matrix as one column, as spectra often are.
            values, (_, names) = _values(value), _sides(value)
            keys = names or labels.numbered(values.shape[1])
            columns += map(StoredColumn, (f"{name}.{key}" for key in keys), values.T)
        elif value.type in (*_NUMBERS, RObjectType.STR) and len(value.texts_of("dim")) < 2:
            columns.append(_column(name, value))
        else:
            nested.append(name)
    if nested:
        log.leave_out("left-out-nested-columns", names=listed(nested))
    frame = stored_frame(columns, options, log)
    rows = table.attributes.get("row.names")
    # Whole numbers there are only the rows' positions, in this table or the one it was cut from.
    if rows is None or rows.type is not RObjectType.STR:
        return frame
    return with_own_index(frame, [("", Categories.of(rows.texts()))])


def _column(name: str, value: _RValue) -> StoredColumn:
    classes = value.texts_of("class")
    if value.type is RObjectType.STR:
        return StoredColumn(name, Categories.of(value.texts()), free_text=True)
    values = value.numbers()
    if "factor" in classes:
        codes = np.nan_to_num(values).astype(np.int32) - 1
        return StoredColumn(name, labels.stored_categories(codes, value.texts_of("levels")))
    if value.type is RObjectType.LGL:
        return StoredColumn(name, ValueLabels({0: "FALSE", 1: "TRUE"}).levels(values))
    if "Date" in classes or "POSIXct" in classes:
        zone = "".join(value.texts_of("tzone")[:1]) or "UTC"
        return StoredColumn(name, _times(values * (86400 if "Date" in classes else 1), zone))
    return _labelled(StoredColumn(name, values, False, " ".join(value.texts_of("label"))), value)


def _times(seconds: Floats, zone: str) -> Categories:
    numbers = labels.texts_of(np.where(np.isinf(seconds), np.nan, seconds.round()))
    times = pd.DatetimeIndex(np.array(numbers.levels, float).astype("datetime64[s]"), tz="UTC")
    written = [str(time) for time in times.tz_convert(zone).tz_localize(None)]
    return labels.without_midnight(labels.stored_categories(numbers.codes, written))


def _labelled(column: StoredColumn, value: _RValue) -> StoredColumn:
    """The attributes by which R keeps the labels and missing values of SPSS and Stata."""

    def numbers(attribute: str) -> Floats:
        found = value.attributes.get(attribute)
        return found.numbers() if found and found.type in _NUMBERS else np.empty(0)

    def are_declared(codes: Floats) -> Any:
        low, high = [*numbers("na_range"), np.nan, np.nan][:2]
        return np.isin(codes, numbers("na_values")) | ((low <= codes) & (codes <= high))

    values, codes, names = value.numbers(), numbers("labels"), {}
    if len(codes):
        kept = ~are_declared(codes) & ~np.isnan(codes)
        pairs = zip(
            codes.tolist(), value.attributes["labels"].texts_of("names"), kept, strict=False
        )
        names = {code: name for code, name, is_kept in pairs if is_kept}
    gaps = are_declared(values)
    return replace(
        column,
        values=np.where(gaps, np.nan, values),
        labels=ValueLabels(names) if names else None,
        declared_gaps=int(gaps.sum()),
    )


def _values(matrix: _RValue) -> Floats:
    return matrix.numbers().reshape([*map(int, matrix.texts_of("dim"))], order="F")


def _sides(matrix: _RValue) -> list[list[str]]:
    """The names of the rows and of the columns. Either list may be empty."""
    names = matrix.attributes.get("dimnames") or matrix.attributes.get("Dimnames")
    return (
        [[each or "" for each in side.texts()] for _, side in names.parts()] if names else [[], []]
    )


def _matrix(table: _RValue, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    rows, names = _sides(table)
    if table.type in _NUMBERS:
        values = _values(table)
        keys = labels.unique_labels(names, "name", log) if names else None
        columns = labels.numbered(values.shape[1], "V") if keys is None else keys
        frame = stored_frame([*map(StoredColumn, columns, values.T)], options, log)
        return with_own_index(frame, [("", Categories.of(rows))] if rows else [])
    from scipy.sparse import csc_array

    options.allow("a sparse matrix", "table")
    height, width = map(int, table.texts_of("Dim"))
    indices, pointers = (np.asarray(table.attributes[slot].node.value) for slot in "ip")
    stored = csc_array((table.attributes["x"].numbers(), indices, pointers), (height, width))
    stored.check_format()
    return Dataset(
        BlockMatrix.of(stored),
        labels.unique_labels(rows, "label", log) if rows else labels.numbered(height),
        labels.unique_labels(names, "name", log) if names else labels.numbered(width, "V"),
    )
