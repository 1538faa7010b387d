"""10x data, AnnData, Parquet and Python objects."""

import datetime
import gzip
import pickle
from decimal import Decimal
from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import zarr
from pyarrow import parquet
from scipy import sparse

from reportgen.errors import ReportError
from reportgen.matrix import block_matrix
from reportgen.readers.columnar import parquet as parquet_reader

COUNTS = np.random.default_rng(1).poisson(0.7, (40, 6)).astype(np.float32)
CELLS, GENES = [f"c{row}" for row in range(40)], [f"g{column}" for column in range(6)]
MTX = "%%MatrixMarket matrix coordinate integer general\n%\n3 2 3\n1 1 1e+05\n2 2 7\n3 2 2\n"


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 25)
    monkeypatch.setattr(parquet_reader, "VALUES_PER_BLOCK", 25)
    monkeypatch.setattr(parquet_reader, "_LEAST_ROWS", 1)


def tenx(folder, prefix="", features="features.tsv", mtx=MTX, packed=False):
    folder.mkdir(parents=True)
    rows = "1\tA\tGene Expression\n2\tA\tGene Expression\n3\tCD3\tAntibody Capture\n"
    for name, text in {
        "matrix.mtx": mtx,
        "barcodes.tsv": "x\r\ny\r\n",
        features: rows,
    }.items():
        raw = gzip.compress(text.encode()) if packed else text.encode()
        (folder / f"{prefix}{name}{'.gz' * packed}").write_bytes(raw)
    return folder


@pytest.mark.parametrize(
    "naming",
    [
        {},
        {"features": "genes.tsv"},
        {"prefix": "GSM1_a_", "packed": True},
        {"prefix": "a.", "mtx": MTX[:-1] + " "},
    ],
)
def test_10x_folders(naming, read, tmp_path):
    folder = tenx(tmp_path / "outs" / "filtered", **naming)
    for path in (folder, folder.parent, next(folder.glob("*mtx*"))):
        dataset = read(path)
        assert (list(dataset.individuals), list(dataset.variables)) == (["x", "y"], ["A", "A.1"])
        assert list(dataset.variable_annotations["id"].values) == ["1", "2"]
        assert dataset.matrix.dense().tolist() == [[100000, 0], [0, 7]]
        assert "Antibody Capture" in read.notes[0]
    assert read(folder, feature_type="Antibody Capture").matrix.dense().tolist() == [[0], [2]]


@pytest.mark.parametrize(
    ("mtx", "message"),
    [
        (MTX[:-6], "matrix.mtx is damaged"),
        (MTX.replace("3 2 2\n", "4 2 2\n"), "matrix.mtx is damaged"),
        (MTX.replace("3 2 3", "3 5 3"), "3 features and 2 barcodes"),
        (MTX.replace("3 2 3", "3 2 99999999999"), "cannot hold"),
        (MTX.replace(" 7", " inf"), "row 'y', column 'A.1', is infinite"),
        (MTX.replace(" 7", " 7,5"), "it holds commas"),
        (MTX[:-1] + "\0\0", "null bytes"),
        ("", "matrix.mtx is damaged"),
    ],
)
def test_damaged_10x_folders(mtx, message, read, tmp_path):
    with pytest.raises(ReportError, match=message):
        read(tenx(tmp_path / "cells", mtx=mtx)).matrix.dense()


def write_anndata(root, layout, values=COUNTS):
    def put(name, data):
        if isinstance(root, h5py.File):
            text = isinstance(data, list)
            root.create_dataset(name, data=data, compression="gzip", chunks=None if text else True)
        else:
            root.create_array(name, data=np.array(data, "T" if isinstance(data, list) else None))

    put("obs/_index", CELLS)
    put("obs/kind/codes", np.arange(40, dtype="i1") % 3 - 1)
    put("obs/kind/categories", ["T", "B"])
    put("obs/age/values", np.arange(40))
    put("obs/age/mask", np.arange(40) == 1)
    put("var/_index/values", GENES)
    root["obs"].attrs.update({"_index": "_index", "column-order": ["kind", "age"]})
    root["var"].attrs["_index"] = "_index"
    put("layers/twice", 2 * values)
    if layout == "dense":
        return put("X", values)
    stored = sparse.coo_array(values).asformat(layout)
    for name in ("data", "indices", "indptr"):
        put(f"X/{name}", getattr(stored, name))
    return root["X"].attrs.update({"encoding-type": f"{layout}_matrix", "shape": [40, 6]})


@pytest.mark.filterwarnings("ignore::UserWarning:zarr")
@pytest.mark.parametrize("layout", ["dense", "csr", "csc"])
@pytest.mark.parametrize("store", ["h5ad", "zarr"])
def test_anndata(layout, store, read, tmp_path):
    path = tmp_path / f"cells.{store}"
    if store == "zarr":
        write_anndata(zarr.open_group(path, mode="w"), layout)
    else:
        with h5py.File(path, "w") as file:
            write_anndata(file, layout)
    dataset = read(path)
    assert (list(dataset.individuals), list(dataset.variables)) == (CELLS, GENES)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(dataset.matrix)).dense(), COUNTS)
    assert list(dataset.annotations["kind"].values[:3]) == [None, "T", "B"]
    np.testing.assert_array_equal(dataset.annotations["age"].values[:3], [0, np.nan, 2])
    chosen = read(path, layer="twice", variables=("g3", "g1"), annotations=("g0",))
    np.testing.assert_array_equal(chosen.matrix.dense(), 2 * COUNTS[:, [3, 1]])
    np.testing.assert_array_equal(chosen.annotations["g0"].values, 2 * COUNTS[:, 0])
    np.testing.assert_array_equal(read(path, transpose=True).matrix.dense(), COUNTS.T)


def test_a_block_of_anndata_reads_only_its_own_rows(read, tmp_path):
    with h5py.File(path := tmp_path / "cells.h5ad", "w") as file:
        write_anndata(file, "csr")
        file["X/indices"][-1] = -1
    blocks = read(path).matrix
    np.testing.assert_array_equal(blocks.cells(np.arange(3), np.arange(6)), COUNTS[:3])
    with pytest.raises(ReportError, match=r"cells\.h5ad is damaged.*outside its shape"):
        blocks.dense()


def test_anndata_that_is_packed_cut_short_or_asked_for_too_much(read, tmp_path):
    with h5py.File(path := tmp_path / "cells.h5ad", "w") as file:
        write_anndata(file, "csr")
    packed = read(gzip.compress(path.read_bytes()), "cells.h5ad.gz")
    np.testing.assert_array_equal(packed.matrix.dense(), COUNTS)
    with pytest.raises(ReportError, match="Did you mean 'twice'"):
        read(path, layer="twise")
    with pytest.raises(ReportError, match=r"cut\.h5ad is damaged, cut short"):
        read(path.read_bytes()[:3000], "cut.h5ad")
    with pytest.raises(ReportError, match="not in the HDF5 format"):
        read("a,b\n1,2\n", "text.h5ad")


@pytest.mark.parametrize("group", [1, 3, 17, 40])
def test_parquet_in_row_groups_of_any_size(group, read, tmp_path):
    table = pd.DataFrame(COUNTS, CELLS, GENES).astype({"g1": "Int64", "g2": "uint8"})
    table.loc["c3", "g1"] = None
    table["kind"] = pd.Categorical(["low", "high"] * 20, ["low", "high"])
    table.to_parquet(tmp_path / "table.parquet", row_group_size=group)
    dataset = read(tmp_path / "table.parquet")
    expected = table[GENES].to_numpy(float, na_value=np.nan)
    assert list(dataset.individuals) == CELLS
    assert dataset.annotations["kind"].levels == ("low", "high")
    assert max(part.height for part in dataset.matrix.parts) <= 12
    for blocks in (dataset.matrix, dataset.matrix, pickle.loads(pickle.dumps(dataset.matrix))):
        np.testing.assert_array_equal(blocks.dense(), expected)
    backwards = [part.load().dense() for part in reversed(dataset.matrix.parts)]
    np.testing.assert_array_equal(np.concatenate(backwards[::-1]), expected)


def test_parquet_types(read, tmp_path):
    table = pa.table(
        {
            "day": [datetime.datetime(2024, 1, day) for day in (2, 1)],
            "price": [Decimal("1.10"), Decimal("2.25")],
            "big": [2**24 + 1, 2**60],
            "half": pa.array([0.5, 1.5], pa.float32()),
            "ok": [True, False],
            "tags": [[1], [2]],
        }
    )
    parquet.write_table(table, path := tmp_path / "table.parquet")
    for dataset in (read(path), read(table)):
        assert list(dataset.individuals) == ["2024-01-02", "2024-01-01"]
        assert dataset.matrix.dense().tolist() == [[1.1, 2**24 + 1, 0.5], [2.25, 2**60, 1.5]]
        assert dataset.annotations["ok"].levels == ("false", "true")
        assert "tags" in read.notes[0]
    with pytest.raises(ReportError, match=r"cut\.parquet is damaged"):
        read(path.read_bytes()[:-20], "cut.parquet")


def test_a_data_frame(read):
    table = pd.DataFrame(
        {
            "a": [1, 2, 9],
            2020: pd.array([1.5, None, 2], "Float64"),
            "kind": ["q", None, "p"],
            "year": 2001,
        }
    )
    before = table.copy()
    dataset = read(table)
    assert (list(dataset.individuals), list(dataset.variables)) == (["1", "2", "3"], ["a", "2020"])
    np.testing.assert_array_equal(dataset.matrix.dense(), [[1, 1.5], [2, np.nan], [9, 2]])
    assert list(dataset.annotations["kind"].values) == ["q", None, "p"]
    assert list(read(table.set_axis(["007", "NA", "x"])).individuals) == ["007", "NA", "x"]
    assert list(read(table.iloc[[2, 0]]).individuals) == ["2", "0"]
    assert list(read(table.set_index(["year", "a"])).individuals) == ["2001 1", "2001 2", "2001 9"]
    with pytest.raises(ReportError, match="'oops' in row '2', column 'a'"):
        read(table.assign(a=[1, "oops", 2.5]))
    with pytest.raises(ReportError, match="row '3', column 'a', is infinite"):
        read(table.assign(a=[1, 2, np.inf])).matrix.dense()
    pd.testing.assert_frame_equal(table, before)


def test_arrays_are_left_as_they_were(read):
    repeated = sparse.csr_array(([1.0, 2.0, 4.0], [1, 1, 0], [0, 3, 3]), (2, 2))
    assert read(repeated).matrix.dense().tolist() == [[4, 3], [0, 0]]
    assert repeated.indices.tolist() == [1, 1, 0]
    masked = read(np.ma.masked_equal([[1, 2], [3, 9]], 9), columns=("a", "b"))
    np.testing.assert_array_equal(masked.column("b").values, [2, np.nan])
    for wrong in (np.arange(3), np.array([["a"]]), np.ones((2, 2), complex), {"a": 1}):
        with pytest.raises(ReportError, match="not a table of real numbers"):
            read(wrong)


def test_several_10x_folders(read, tmp_path):
    tenx(tmp_path / "runs" / "a")
    tenx(tmp_path / "runs" / "b", mtx=MTX.replace("2 2 7", "2 2 9"))
    data = read(tmp_path / "runs" / "*")
    assert (list(data.individuals), data.texts("source")) == (["x", "y", "x.1", "y.1"], [*"aabb"])
    assert data.matrix.dense().tolist() == [[1e5, 0], [0, 7], [1e5, 0], [0, 9]]


def test_an_object_with_the_attributes_of_anndata(read):
    obs = pd.DataFrame({"kind": pd.Categorical(["T", "B"] * 20, ["T", "B"])}, CELLS)
    raw = SimpleNamespace(X=COUNTS[:, :2], var_names=GENES[:2])
    cells = SimpleNamespace(
        X=sparse.csr_matrix(COUNTS),
        obs=obs,
        obs_names=obs.index,
        var_names=GENES,
        var=pd.DataFrame({"symbol": [*"UVWXYZ"]}, GENES),
        raw=raw,
        layers={"twice": 2 * COUNTS},
    )
    for layer, expected in {None: COUNTS, "raw": raw.X, "twice": 2 * COUNTS}.items():
        np.testing.assert_array_equal(read(cells, layer=layer).matrix.dense(), expected)
    assert read(cells).annotations["kind"].levels == ("T", "B")
    assert list(read(cells, variable_names="symbol").variables) == [*"UVWXYZ"]


@pytest.mark.parametrize(
    ("name", "column", "stored"),
    [
        ("pbmc-small.h5ad", "vst.mean", "var/vst.mean"),
        ("anndata_v0.7.0.h5ad", "float64", "var/float64"),
        ("10x_v3_chr21.h5", "id", "matrix/features/id"),
        ("10x_v2_chr21.h5", "id", "hg19_chr21/genes"),
    ],
)
def test_what_describes_the_genes_is_kept(name, column, stored, read, shared):
    with h5py.File(path := shared / "data" / "single_cell" / name) as file:
        expected = file[stored].asstr()[...] if column == "id" else file[stored][...]
    assert read(path).variable_annotations[column].values.tolist() == expected.tolist()


@pytest.mark.parametrize("filters", [{}, {"shuffle": True}, {"shuffle": True, "fletcher32": True}])
def test_10x_hdf5_in_compressed_chunks(filters, read, tmp_path):
    stored = sparse.csr_array(COUNTS.astype(int))
    with h5py.File(path := tmp_path / "cells.h5", "w") as file:
        for name in ("data", "indices", "indptr"):
            values = getattr(stored, name)
            file.create_dataset(
                f"matrix/{name}", data=values, chunks=(7,), compression="gzip", **filters
            )
        file["matrix/barcodes"], file["matrix/features/name"] = CELLS, GENES
        file["matrix/features/feature_type"] = ["Gene Expression"] * 6
        file["matrix/features/genome"] = ["human"] * 4 + ["mouse"] * 2
    np.testing.assert_array_equal(read(path).matrix.dense(), COUNTS)
    np.testing.assert_array_equal(read(path, genome="mouse").matrix.dense(), COUNTS[:, 4:])


@pytest.mark.parametrize("way", ["link", "virtual", "storage"])
def test_values_in_another_file_are_refused(read, tmp_path, way):
    with h5py.File(tmp_path / "other.h5", "w") as other:
        other["X"] = COUNTS
    with h5py.File(tmp_path / "cells.h5ad", "w") as file:
        for name, labels in (("obs", CELLS), ("var", GENES)):
            file[f"{name}/_index"] = labels
            file[name].attrs.update({"_index": "_index", "column-order": []})
        if way == "link":
            file["X"] = h5py.ExternalLink(tmp_path / "other.h5", "X")
        elif way == "virtual":
            layout = h5py.VirtualLayout(COUNTS.shape, COUNTS.dtype)
            layout[:] = h5py.VirtualSource(tmp_path / "other.h5", "X", COUNTS.shape)
            file.create_virtual_dataset("X", layout)
        else:
            file.create_dataset("X", data=COUNTS, external=str(tmp_path / "values.bin"))
    with pytest.raises(ReportError, match="'X' refers to values that are stored elsewhere"):
        read(tmp_path / "cells.h5ad")
