import h5py
import numpy as np


def test_a_file_that_the_caller_has_open(read, tmp_path):
    arrays = {"data": [3, 4], "indices": [1, 0], "indptr": [0, 1, 2]}
    labels = {"barcodes": [b"x", b"y"], "gene_names": [b"A", b"B"]}
    with h5py.File(tmp_path / "cells.h5", "w") as file:
        for name, values in (arrays | labels).items():
            file[f"genome/{name}"] = np.array(values)
    with h5py.File(tmp_path / "cells.h5"):
        assert read(tmp_path / "cells.h5").matrix.dense().tolist() == [[0, 3], [4, 0]]
