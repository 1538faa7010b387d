"""Arrow's arrays as numpy's, by routes that do not make Arrow import pandas."""

from typing import Any

import numpy as np
import pyarrow as pa

from reportgen._support.arrays import Floats, Integers
from reportgen.columns import Categories
from reportgen.readers.cells.labels import stored_categories


def numbers_of(table: Any) -> Floats:
    """A table of numeric columns as one array, with NaN for gaps."""
    if not table.num_columns or not table.num_rows:
        return np.empty((table.num_rows, table.num_columns))
    (batch,) = table.combine_chunks().to_batches()
    return np.asarray(batch.to_tensor(null_to_nan=True, row_major=False), float)


def _codes(indices: object) -> Integers:
    return np.nan_to_num(numbers_of(pa.table([indices], [""]))[:, 0], nan=-1).astype(np.int32)


def texts_of_column(column: Any) -> Categories:
    """A column of strings without the spaces around them, or a dictionary in its own order."""
    if not pa.types.is_dictionary(column.type):
        column = column.cast(pa.large_string()).dictionary_encode()
    encoded = column.combine_chunks()
    stored = list(map(str.strip, map(str, encoded.dictionary.to_pylist())))
    codes = _codes(encoded.indices)
    if len(set(stored)) == len(stored):
        return Categories(codes, tuple(stored))
    return stored_categories(codes, stored)
