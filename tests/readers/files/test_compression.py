"""Ordinary files that differ only in how they are packed."""

import bz2
import gzip
import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np
import pytest
from scipy import io, sparse

from reportgen.errors import ReportError

COUNTS = np.random.default_rng(2).poisson(1, (60, 4)).astype(np.float32)
CELLS = [f"c{row}" for row in range(60)]


def write_frame(parent, name, index, **columns):
    group = parent.create_group(name)
    group.attrs.update({"_index": "_index", "column-order": np.array(list(columns), "S")})
    for key, values in {"_index": index, **columns}.items():
        group[key] = np.array(values, "S")


def write_anndata(root, values=COUNTS, cells=CELLS, **packing):
    write_frame(root, "obs", cells)
    write_frame(root, "var", list("ABCD"))
    stored, group = sparse.csr_array(values), root.create_group("X")
    group.attrs.update({"encoding-type": "csr_matrix", "shape": values.shape})
    for name in ("data", "indices", "indptr"):
        group.create_dataset(name, data=getattr(stored, name), **packing)


@pytest.mark.parametrize("level", range(1, 10))
def test_bzip2_at_any_level(level, read):
    dataset = read(bz2.compress(b"name,a,b\nx,1,2\ny,3,5\n", level))
    assert dataset.matrix.dense().tolist() == [[1, 2], [3, 5]]


@pytest.mark.parametrize("kind", ["Zstd", "Blosc", "Blosc2", "LZ4", "BZip2", "Bitshuffle"])
def test_hdf5_filters(kind, folder):
    with h5py.File(folder / "cells.h5ad", "w") as file:
        write_anndata(file, **getattr(hdf5plugin, kind)())
    (folder / "s.yaml").write_text("data: cells.h5ad\nreport: [table: data]\n")
    # In this process, writing the file has already loaded the filters.
    command = [sys.executable, "-m", "reportgen", "show", "s.yaml", "data.values", "--csv"]
    rows = subprocess.check_output(command, text=True).splitlines()
    np.testing.assert_array_equal(np.loadtxt(rows[1:], delimiter=",", usecols=range(1, 5)), COUNTS)


def test_an_unknown_filter_is_not_called_damage(read, tmp_path):
    with h5py.File(tmp_path / "cells.h5ad", "w") as file:
        write_anndata(file, compression=300, allow_unknown_filter=True)
    with pytest.raises(ReportError, match="HDF5 filter 300"):
        read(tmp_path / "cells.h5ad")


@pytest.mark.parametrize("size", [512, 4096])
def test_hdf5_with_a_user_block(size, read, tmp_path):
    with h5py.File(path := tmp_path / "cells.h5ad", "w", userblock_size=size) as file:
        write_anndata(file, compression="gzip")
    for source in (path, gzip.compress(path.read_bytes())):
        np.testing.assert_array_equal(read(source).matrix.dense(), COUNTS)


def test_mudata(read, tmp_path):
    with h5py.File(path := tmp_path / "cells.h5mu", "w", userblock_size=512) as file:
        write_frame(file, "obs", CELLS, donor=[cell.upper() for cell in CELLS])
        write_frame(file, "var", list("ABCD"))
        write_anndata(file.create_group("mod/rna"))
        write_anndata(file.create_group("mod/prot"), 2 * COUNTS[:2], ["c3", "c1"])
        file["obsmap/prot"] = [0, 2, 0, 1, *[0] * 56]
    with pytest.raises(ReportError, match=r"MuData, and holds prot and rna.*`modality`"):
        read(path)
    dataset = read(path, modality="prot")
    np.testing.assert_array_equal(dataset.matrix.dense(), 2 * COUNTS[:2])
    assert dataset.texts("donor") == ["C3", "C1"]


def test_matrix_market_of_unsigned_integers(read, tmp_path):
    (folder := tmp_path / "counts").mkdir()
    io.mmwrite(folder / "matrix.mtx", sparse.coo_array(COUNTS.T.astype(np.uint32)))
    assert "unsigned-integer" in (folder / "matrix.mtx").read_text()
    (folder / "barcodes.tsv").write_text("\n".join(CELLS))
    (folder / "genes.tsv").write_text("\n".join("ABCD"))
    np.testing.assert_array_equal(read(folder).matrix.dense(), COUNTS)
