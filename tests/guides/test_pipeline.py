import json
import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse


def write_cells(path, differing):
    """Counts of 200 cells, in which the groups of one annotation differ."""
    rng, rows = np.random.default_rng(0), np.arange(200)
    codes = {"cell_type": rows // 100, "batch": rows % 2}
    levels = rng.lognormal(0, 1, 150) * rng.lognormal(0, 0.7, (2, 150))
    levels /= levels.mean(axis=1, keepdims=True)
    counts = sparse.csr_array(rng.poisson(levels[codes[differing]]).astype("f4"))
    with h5py.File(path, "w") as file:
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(counts, part)
        file["X"].attrs.update({"encoding-type": "csr_matrix", "shape": counts.shape})
        for frame, count, columns in (("obs", 200, [*codes]), ("var", 150, [])):
            file[f"{frame}/_index"] = [f"{frame}{at}" for at in range(count)]
            file[frame].attrs.update({"_index": "_index", "column-order": columns})
        for name, values in codes.items():
            file[f"obs/{name}/codes"], file[f"obs/{name}/categories"] = values, ["a", "b"]


def test_the_guide(follow, folder, shared, cli):
    for name in ("airway_rawcounts.csv", "airway_metadata.csv"):
        shutil.copy(shared / "data" / "tables" / name, folder)
    counts = pd.read_csv("airway_rawcounts.csv", index_col=0)
    counts.iloc[1::3, :2] *= 8
    counts.to_csv("rerun.csv")
    write_cells("cells.h5ad", "cell_type")
    follow("pipeline.md")

    results = json.loads((folder / "accepted" / "gate.results.json").read_text("utf-8"))
    shares = results["steps"]["associations"]["tables"]["shares"]
    assert shares["rows"] == ["dex", "celltype"]
    assert shares["columns"]["PC1"] == pytest.approx([0.94, 0.05], abs=0.005)
    checks = ElementTree.parse("checks.xml")
    assert any("under a quarter" in case.get("name") for case in checks.iter("testcase"))
    assert not list(checks.iter("failure"))
    assert (folder / "rerun" / "gate.html").exists()

    changes = cli("diff", "accepted", "rerun").stdout
    assert "with its input: eta2, p_values" in changes
    assert "normalize\n  changed  with its input: summary\n" in changes
    assert "random draws" not in changes

    assert "coloured by cell_type" in (folder / "cells-gate.html").read_text("utf-8")
    write_cells("cells.h5ad", "batch")
    assert cli("build", "cells-gate.yaml", "--format", "html").exit_code == 1
