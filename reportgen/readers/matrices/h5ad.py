"""AnnData, in HDF5 or Zarr, in every layout since its first."""

from pathlib import Path
from typing import Any

import numpy as np

from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.labels import as_categories, stored_categories, unique_labels, written
from reportgen.readers.log import ReadLog, choose_layer
from reportgen.readers.matrices import stores
from reportgen.readers.matrices.stores import is_array, strings, text_of
from reportgen.readers.options import ReadOptions


def read_anndata(path: Path, root: Any, options: ReadOptions, log: ReadLog) -> Dataset:
    log.state("format", "AnnData")
    keys = {name: f"layers/{name}" for name in (sorted(root["layers"]) if "layers" in root else ())}
    raw = [key for key in ("raw/X", "raw.X") if _holds_matrix(root, key)]
    keys = {"raw": raw[0], **keys} if raw else keys
    layer = choose_layer(_holds_matrix(root, "X"), list(keys), options, log)
    key = keys.get(layer, "X")
    var = root[key[:-1] + "var" if key in raw else "var"]
    index_name, cells = _index(root["obs"])
    genes = _index(var)[1]
    return Dataset(
        _matrix(path, root[key].name, root[key], (len(cells), len(genes))),
        unique_labels(cells, "label", log),
        unique_labels(genes, "name", log),
        _annotations(root["obs"], root),
        "" if index_name in ("_index", "index") else index_name,
        _annotations(var, root),
    )


def with_shared_annotations(dataset: Dataset, root: Any, modality: str) -> Dataset:
    """Add MuData's annotations of all cells. Those named like `rna:batch` repeat a modality's."""
    # For each of all the cells, this has its position in the modality from 1, or 0 if it is absent.
    positions = root[f"obsmap/{modality}"][...].ravel()
    present = np.flatnonzero(positions)
    rows = present[np.argsort(positions[present])]
    if len(rows) != len(dataset.individuals):
        raise ValueError(f"its list of cells does not match that of {modality}")
    shared = {
        name: column.rows(rows)
        for name, column in _annotations(root["obs"], root).items()
        if not name.startswith(f"{modality}:")
    }
    return dataset.derive(annotations={**shared, **dataset.annotations})


def _holds_matrix(root: Any, key: str) -> bool:
    if key.partition("/")[0] not in root or ("/" in key and is_array(root[key.partition("/")[0]])):
        return False
    return key in root and (not is_array(root[key]) or len(root[key].shape or ()) == 2)


def _matrix(path: Path, key: str, node: Any, shape: tuple[int, int]) -> BlockMatrix:
    attributes = node.attrs
    stored = (
        node.shape if is_array(node) else attributes.get("shape", attributes.get("h5sparse_shape"))
    )
    if tuple(stored) != shape:
        raise ValueError(f"{key[1:]} is not {shape[0]:,} by {shape[1]:,}, as its labels are")
    if (node if is_array(node) else node["data"]).dtype.kind not in "biuf":
        raise ValueError(f"{key[1:]} does not hold real numbers")
    if is_array(node):
        return stores.dense_matrix(path, key, node)
    if text_of(attributes.get("encoding-type", attributes.get("h5sparse_format"))).startswith(
        "csc"
    ):
        return stores.csc_matrix(node, *shape)
    return stores.csr_matrix(path, key, node, *shape)


def _index(frame: Any) -> tuple[str, list[str]]:
    if is_array(frame):
        return frame.dtype.names[0], strings(frame[frame.dtype.names[0]])
    name = text_of(frame.attrs["_index"])
    if is_array(node := frame[name]):
        return name, strings(node)
    if "values" in node:
        return name, strings(node["values"])
    levels = strings(node["categories"])
    return name, [levels[code] for code in node["codes"][...].tolist()]


def _annotations(frame: Any, root: Any) -> dict[str, Annotation]:
    """The columns of `obs` or `var`."""
    if is_array(frame):
        records = frame[...]
        return {
            name: _column(records[name], root.get(f"uns/{name}_categories"))
            for name in records.dtype.names[1:]
        }
    annotations = {}
    for name in map(text_of, frame.attrs.get("column-order", ())):
        if is_array(node := frame[name]):
            annotations[name] = _column(node[...], frame.get(f"__categories/{name}"))
        elif "codes" in node:
            annotations[name] = _column(node["codes"][...], node["categories"])
        else:
            annotations[name] = _masked(_column(node["values"][...], None), node["mask"][...])
    return annotations


def _column(values: Any, levels: Any) -> Annotation:
    if levels is not None:
        levels = np.atleast_1d((levels if is_array(levels) else levels["values"])[...])
        if len(values) and values.max() >= len(levels):
            raise ValueError("a category's code has no name")
        names = map(written, levels.tolist()) if levels.dtype.kind == "f" else strings(levels)
        return stored_categories(values, list(names))
    if values.dtype.kind in "iuf":
        return Quantities(values.astype(float))
    return as_categories(Categories.of(strings(values)))


def _masked(column: Annotation, gaps: Any) -> Annotation:
    if isinstance(column, Quantities):
        return Quantities(np.where(gaps, np.nan, column.values))
    return Categories(np.where(gaps, -1, column.codes), column.levels)
