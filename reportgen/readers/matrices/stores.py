"""Arrays in HDF5 files and Zarr folders, and matrices read from them a block at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import numpy as np
from isal import isal_zlib

from reportgen._support.arrays import Integers
from reportgen.errors import ReportError
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import VALUES_PER_BLOCK, BlockMatrix, Part, row_spans
from reportgen.matrix.sparse import as_block
from reportgen.readers.files.opening import readable

_MOST_BLOCKS_PER_CHUNK = 16
_COMPLAINTS = (LookupError, ValueError, TypeError, AttributeError, RuntimeError)


@contextmanager
def store(path: Path) -> Iterator[Any]:
    """The root group. h5py and Zarr have the same interface, as far as it is used here."""
    with readable(path.name, *_COMPLAINTS, cast(type[Exception], isal_zlib.error)):
        if path.is_dir():
            yield _zarr(path)
        else:
            import h5py
            import hdf5plugin  # noqa: F401  Importing it teaches HDF5 zstd, Blosc, LZ4 and others.

            # Each read takes a long run of values once, so a cache of chunks only adds a copy.
            with h5py.File(path, "r", rdcc_nbytes=0) as file:
                yield file


def _zarr(path: Path) -> Any:
    try:
        import zarr
    except ImportError:
        raise ReportError(
            f"{path.name} is a Zarr folder. To read it, run `pip install zarr`."
        ) from None
    return zarr.open_group(path, mode="r")


def require_known_filters(path: Path, name: str, node: Any) -> None:
    """HDF5's own complaint about a filter that it lacks reads as if the file were damaged."""
    from h5py import h5z

    if not is_array(node):
        return
    settings = node.id.get_create_plist()
    for number, *_ in map(settings.get_filter, range(settings.get_nfilters())):
        if not h5z.filter_avail(number):
            raise ReportError(
                f"in {path.name}, '{name}' is compressed with HDF5 filter {number}, which cannot "
                "be read. Save it again with gzip or zstd."
            )


def is_array(node: object) -> bool:
    return hasattr(node, "dtype")


def text_of(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def strings(values: Any) -> list[str]:
    items = values[...].tolist()
    if items and isinstance(items[0], bytes):
        return b"\0".join(items).decode(errors="replace").split("\0")
    return list(map(str, items))


def dense_matrix(path: Path, key: str, node: Any) -> BlockMatrix:
    height, width = node.shape
    spans = row_spans(np.arange(height + 1) * width)
    # A block that cut through compressed chunks would unpack each of them several times.
    tall = node.chunks[0] if node.chunks else 1
    if tall * width <= _MOST_BLOCKS_PER_CHUNK * VALUES_PER_BLOCK:
        spans = list(pairwise(sorted({start - start % tall for start, _ in spans} | {height})))
    parts = (Part(partial(_dense_rows, path.resolve(), key, a, b), b - a) for a, b in spans)
    return BlockMatrix(tuple(parts), width)


def _dense_rows(path: Path, key: str, start: int, stop: int) -> RowBlock:
    with store(path) as root:
        values = root[key][start:stop]
    return DenseBlock(np.asarray(values, float))


def _pointers(node: Any, count: int) -> Integers:
    pointers: Integers = node["indptr"][...].astype(np.int64)
    stored = min(node["data"].shape[0], node["indices"].shape[0])
    ordered = len(pointers) == count + 1 and (np.diff(pointers) >= 0).all()
    if not ordered or pointers[0] != 0 or pointers[-1] > stored:
        raise ValueError("the sparse matrix does not match its labels or its own values")
    return pointers


def csr_matrix(path: Path, key: str, node: object, height: int, width: int) -> BlockMatrix:
    pointers, path = _pointers(node, height), path.resolve()
    parts = (
        Part(partial(_sparse_rows, path, key, pointers[a : b + 1], width), b - a)
        for a, b in row_spans(pointers)
    )
    return BlockMatrix(tuple(parts), width)


def csc_matrix(node: Any, height: int, width: int) -> BlockMatrix:
    """Stored by column, it has no run of rows to read, so it is held in memory."""
    pointers = _pointers(node, width)
    data, indices = node["data"][: pointers[-1]], node["indices"][: pointers[-1]]
    return BlockMatrix.of(_compressed(data, indices, pointers, height).T)


def _sparse_rows(path: Path, key: str, pointers: Integers, width: int) -> RowBlock:
    span = slice(int(pointers[0]), int(pointers[-1]))
    with store(path) as root:
        data, indices = (_run(root[f"{key}/{name}"], span) for name in ("data", "indices"))
        rows = _compressed(data, indices, pointers - pointers[0], width)
    return as_block(rows)


def _run(node: Any, span: slice) -> Any:
    """`node[span]`. h5py unpacks gzip under a lock, so that is done here, where threads can."""
    filters = node.id.get_create_plist().get_nfilters() if hasattr(node, "id") else 0
    if not filters or node.compression != "gzip" or filters > 1 + node.shuffle:
        return node[span]
    (length,), width = node.chunks, node.dtype.itemsize
    first = span.start - span.start % length
    starts = range(first, span.stop, length)
    unpacked = np.empty((len(starts), length, width), np.uint8)
    for chunk, start in zip(unpacked, starts, strict=True):
        try:
            skipped_filters, packed = node.id.read_direct_chunk((start,))
        except RuntimeError:  # A chunk that was never written.
            return node[span]
        if skipped_filters:
            return node[span]
        raw = np.frombuffer(isal_zlib.decompressobj().decompress(packed, chunk.size + 1), np.uint8)
        chunk[:] = raw.reshape(width, length).T if node.shuffle else raw.reshape(length, width)
    return unpacked.reshape(-1).view(node.dtype)[span.start - first : span.stop - first]


def _compressed(data: Any, indices: Integers, pointers: Integers, width: int) -> Any:
    from scipy.sparse import csr_array

    # SciPy does not check this, and would read and write outside its arrays.
    if len(indices) and indices.view(indices.dtype.str.replace("i", "u")).max() >= width:
        raise ValueError("the sparse matrix has an entry outside its shape")
    kind = np.int32 if max(width, len(indices)) < 2**31 else np.int64
    # SciPy holds neither half floats nor bytes in another order.
    if data.dtype == np.float16 or not data.dtype.isnative:
        data = data.astype(float)
    arrays = (data, indices.astype(kind, copy=False), pointers.astype(kind))
    return csr_array(arrays, (len(pointers) - 1, width))
