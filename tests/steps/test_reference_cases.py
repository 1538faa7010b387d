"""Results of prcomp, varimax, FactoMineR, missMDA and Seurat."""

import tomllib

import pandas as pd
import pytest

import reportgen

CASES = [
    "budget-outliers",
    "budget-varimax",
    "decathlon-projection",
    "decathlon-weights",
    "ozone-imputation",
    "pbmc3k-vst",
]


@pytest.mark.parametrize("name", CASES)
def test_case(shared, name):
    folder = shared / "cases/analysis" / name
    case = tomllib.loads((folder / "case.toml").read_text("utf-8"))
    results = reportgen.run(folder / case["input"])
    paths = sorted(folder.glob("*.expected.csv"))
    assert paths
    for path in paths:
        expected = pd.read_csv(path, index_col=0, converters={0: str}).rename(index=str)
        found = results[path.name.removesuffix(".expected.csv")]
        assert sorted(found.index) == sorted(expected.index)
        errors = (found[expected.columns] - expected).abs()
        assert (errors <= case["tolerance"] * expected.abs().max()).all(axis=None)
