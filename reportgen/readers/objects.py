"""Data passed from Python, which are only ever read."""

from typing import Any

import numpy as np

from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells import labels
from reportgen.readers.cells.frame import Frame, column_names, typed_frame, with_own_index
from reportgen.readers.log import ReadLog, choose_layer
from reportgen.readers.options import ReadOptions


def read_object(source: Any, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    log.state("format", say("format-python", type=type(source).__name__))
    if hasattr(source, "obs_names"):
        options.allow("AnnData", "layer")
        return _anndata(source, options, log)
    options.allow(f"a {type(source).__name__}", "columns")
    if hasattr(source, "iloc") and source.ndim == 2:
        return _data_frame(source, options, log)
    if hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):
        from reportgen.readers.columnar.arrow_table import read_arrow

        return read_arrow(source, options, log)
    matrix = _matrix(source)
    names = column_names(None, [True] * matrix.width, options, log.name)
    return Dataset(matrix, labels.numbered(matrix.shape[0]), np.array(names, object))


def _matrix(source: Any) -> BlockMatrix:
    values = source.to_memory() if hasattr(source, "to_memory") else source
    try:
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        elif not hasattr(values, "tocsr"):
            values = np.asarray(values)
            values = values.astype(float) if values.dtype == object else values
        if values.ndim == 2 and values.dtype.kind in "biuf":
            return BlockMatrix.of(values)
    except (TypeError, ValueError):
        pass
    raise ReportError(
        f"this {type(source).__name__} is not a table of real numbers in two dimensions. Pass a "
        "path, a DataFrame, a two-dimensional array, a sparse matrix or an AnnData."
    )


def _label(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_label, value)).strip()
    return labels.written(float(value)) if isinstance(value, float) else str(value).strip()


def _texts(column: Any) -> Categories:
    codes, levels = column.factorize()
    texts = labels.stored_categories(codes, list(map(_label, levels.tolist())))
    return labels.without_midnight(texts) if column.dtype.kind == "M" else texts


def _annotation(column: Any) -> Annotation:
    if column.dtype == "category":
        levels = list(map(_label, column.cat.categories.tolist()))
        return labels.stored_categories(column.cat.codes.to_numpy(), levels)
    if column.dtype.kind in "iuf":
        return Quantities(column.to_numpy(float, na_value=np.nan))
    return labels.as_categories(_texts(column))


def _data_frame(table: Any, options: ReadOptions, log: ReadLog) -> Frame:
    names = list(map(_label, table.columns))
    numeric, texts, typed = [], {}, {}
    for at, (name, kind) in enumerate(zip(names, table.dtypes, strict=True)):
        # As text, an identifier keeps the digits that a float would lose.
        are_labels = kind.kind in "iu" and options.is_label(name)
        if kind.kind in "iuf" and not are_labels:
            numeric.append(at)
        elif kind.kind in "bMm" or kind.name.startswith(("category", "period", "dictionary")):
            typed[at] = _annotation(table.iloc[:, at])
        else:
            texts[at] = _texts(table.iloc[:, at])
    numbers = BlockMatrix.of(table.iloc[:, numeric].to_numpy(float, na_value=np.nan))
    frame = typed_frame(names, numbers, texts, typed, options, log)
    index = table.index
    if index.name is None and index.dtype.kind == "i" and (index == np.arange(len(index))).all():
        return frame
    levels = [
        ("" if name is None else _label(name), _texts(index.get_level_values(at)))
        for at, name in enumerate(index.names)
    ]
    return with_own_index(frame, levels)


def _anndata(source: Any, options: ReadOptions, log: ReadLog) -> Dataset:
    layers = [*["raw"] * (source.raw is not None), *filter(None, source.layers)]
    layer = choose_layer(source.X is not None, list(dict.fromkeys(layers)), options, log)
    holder = source.raw if layer == "raw" and layer not in source.layers else source
    return Dataset(
        _matrix(holder.X if layer == "X" or holder is not source else source.layers[layer]),
        labels.unique_labels(list(map(str, source.obs_names)), "label", log),
        labels.unique_labels(list(map(str, holder.var_names)), "name", log),
        {str(name): _annotation(column) for name, column in source.obs.items()},
        source.obs_names.name or "",
        {str(name): _annotation(column) for name, column in getattr(holder, "var", {}).items()},
    )
