"""A table cut to a bounded size, in a form that can still be compared with another."""

import math
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from reportgen._support import checksums
from reportgen._support.arrays import Column, Floats, Integers
from reportgen.table import Table

FORMAT = "reportgen-results"
VERSION = 1

# docs/results.md states these. Stored files depend on `BUCKETS` and on `Sketcher`'s hash.
BUCKETS = 256
MOST_CELLS = 10_000
MOST_ROWS = 2_500
MOST_COLUMNS = 50
MOST_CELLS_READ = 4_000_000
MOST_CHARACTERS = 100
KEPT_ROWS = 200


def excerpt(table: Table, most_cells: int = MOST_CELLS) -> dict[str, Any]:
    """The whole table if it is small, and else its extreme rows and a sketch of each column."""
    height = len(table.labels)
    part = table.take(columns=slice(min(MOST_COLUMNS, max(MOST_CELLS_READ // max(height, 1), 1))))
    labels = clipped(part.labels.tolist())
    columns = dict(zip(clipped(part.names.tolist()), part.columns, strict=True))
    whole = height <= MOST_ROWS and height * len(columns) <= most_cells
    rows = np.arange(height) if whole else _extreme_rows(list(columns.values()), height)
    stored = {
        "shape": list(table.shape),
        "rows": [labels[row] for row in rows],
        "columns": {name: plain(values[rows]) for name, values in columns.items()},
    }
    if whole:
        return stored
    sketcher = Sketcher(labels)
    return stored | {
        "sketch": {name: plain(sketcher.of(values)) for name, values in columns.items()},
        "deciles": {
            name: plain(deciles(values)) for name, values in columns.items() if numeric(values)
        },
    }


def numeric(values: Column) -> bool:
    return values.dtype.kind in "fiub"


def plain(values: Column) -> list[Any]:
    """Values as JSON holds them: ten significant digits, and null for what is not finite."""
    cells = values.tolist()
    if values.dtype.kind == "f":
        return [float(f"{cell:z.10g}") if math.isfinite(cell) else None for cell in cells]
    return list(cells) if numeric(values) else [_text(cell) for cell in cells]


def _text(cell: object) -> str | None:
    return None if cell is None or cell != cell else clipped([str(cell)])[0]


def clipped(texts: list[str]) -> list[str]:
    """A text that is cut ends in a checksum of the whole, so that labels stay distinct."""
    if max(map(len, texts), default=0) <= MOST_CHARACTERS:
        return texts
    return [text if len(text) <= MOST_CHARACTERS else _cut(text) for text in texts]


def _cut(text: str) -> str:
    return f"{text[: MOST_CHARACTERS - 9]}…{checksums.short(text)}"


def deciles(values: Column) -> Floats:
    # Sorting first takes 5% off a build of 500,000 rows.
    finite = np.sort(values[np.isfinite(values)].astype(float))
    return np.quantile(finite, np.linspace(0, 1, 11)) if len(finite) else np.full(11, np.nan)


def _extreme_rows(columns: Sequence[Column], height: int) -> Integers:
    """An equal number of the values of greatest size in each numeric column."""
    sizes = [np.abs(_finite(values)) for values in columns if numeric(values)]
    if not sizes:
        return np.arange(min(height, KEPT_ROWS))
    count = min(height, KEPT_ROWS // len(sizes))
    largest = [np.flatnonzero(size >= np.partition(size, -count)[-count]) for size in sizes]
    # Among ties, the first rows: the choice must not depend on the machine's sorting routine.
    ranked = [
        rows[np.argsort(-size[rows], kind="stable")[:count]]
        for size, rows in zip(sizes, largest, strict=True)
    ]
    return np.unique(np.concatenate(ranked))


def _finite(values: Column) -> Floats:
    finite = np.isfinite(values)
    return np.asarray(values if finite.all() else np.where(finite, values, 0), float)


def _hashes(texts: Iterable[str]) -> Integers:
    """CRC-32, scrambled by SplitMix64's last stage, since similar labels have related CRCs."""
    mixed = np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


class Sketcher:
    """A count sketch: each row adds its value, with a sign, to a bucket that its label picks.

    It is linear and blind to the rows' order, and keeps distances to within about 5%.
    """

    def __init__(self, labels: Iterable[str]) -> None:
        hashes = _hashes(labels)
        self._buckets = (hashes % BUCKETS).astype(np.intp)
        self._signs = np.where(hashes >> 63, -1.0, 1.0)

    def of(self, values: Column) -> Floats:
        if numeric(values):
            numbers = _finite(values)
        else:
            cells = values.tolist()
            levels = list(dict.fromkeys(cells))
            codes = _hashes(_text(level) or "" for level in levels) / 2.0**64
            numbers = np.fromiter(map(dict(zip(levels, codes, strict=True)).get, cells), float)
        return np.bincount(self._buckets, self._signs * numbers, BUCKETS).astype(float)
