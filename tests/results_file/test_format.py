import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reportgen.results_file.excerpt import Sketcher, excerpt
from reportgen.table import Table

# Users keep files like this one. Never regenerate it: add a sample for each new version.
VERSION_1 = Path(__file__).with_name("version-1.results.json")
PENGUINS = {
    "data": "penguins.csv",
    "steps": [{"missing": "drop"}, "pca", {"reconstruct": 2}],
    "checks": ["pca.variance.cumulative.PC2 > 85"],
}


def with_wide_branch():
    """The sample's spec. The branch has enough variables for its loadings to be sketched."""
    rows, columns = np.ogrid[1:7, 1:2601]
    values = (rows**2 * columns + rows * (columns // 7) ** 2) % 101
    pd.DataFrame(values, list("abcdef")).add_prefix("g").to_csv("wide.csv")
    branch = [
        {"read": {"name": "wide", "path": "wide.csv"}},
        {"pca": {"name": "wide_pca", "of": "wide", "components": 2}},
    ]
    return PENGUINS | {"steps": PENGUINS["steps"] + branch}


def test_a_version_1_file_opens_and_agrees_with_a_new_build(stored, cli):
    assert "sketch" in json.loads(VERSION_1.read_text())["steps"]["wide_pca"]["tables"]["loadings"]
    result = cli("diff", VERSION_1, stored("new", with_wide_branch()))
    assert result.exit_code == 0, result.output


def test_it_holds_the_results(stored):
    content = json.loads(stored("penguins", PENGUINS).read_text())
    data = pd.read_csv("penguins.csv").filter(regex="_mm|_g").dropna()
    variance = content["steps"]["pca"]["tables"]["variance"]
    assert (content["format"], content["version"]) == ("reportgen-results", 1)
    assert variance["rows"] == ["PC1", "PC2", "PC3", "PC4"]
    assert variance["columns"]["eigenvalue"] == pytest.approx(
        np.linalg.eigvalsh(data.corr())[::-1], rel=1e-9
    )
    assert content["checks"] == [{"name": "pca.variance.cumulative.PC2 > 85", "passed": True}]


def test_the_folder_leaves_no_trace(stored, folder):
    (folder / "elsewhere").mkdir()
    moved = shutil.copy("penguins.csv", folder / "elsewhere")
    first, second = stored("a", PENGUINS), stored("b", PENGUINS | {"data": str(moved)})
    assert first.read_bytes() == second.read_bytes()


def test_an_annotation_that_names_individuals_stays_out(stored):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), list("abcdefgh"))
    data = data.add_prefix("v").assign(patient=[f"Name {n}" for n in range(8)], arm=["x", "y"] * 4)
    text = stored("trial", {"data": {}, "steps": ["pca"]}, data).read_text()
    assert "arm=x" in text
    assert "Name" not in text


@pytest.mark.parametrize("shape", [(200_000, 3), (12, 30_000)])
def test_large_data_give_a_small_file(stored, shape):
    data = np.random.default_rng(0).normal(size=shape)
    assert stored("large", {"data": {}, "steps": ["pca"]}, data).stat().st_size < 120_000


def test_long_labels_are_cut_and_stay_distinct():
    labels = ["x" * 5000 + end for end in "ab"]
    rows = excerpt(Table.of_columns(labels, {"value": [np.inf, np.nan]}))
    assert [len(label) for label in set(rows["rows"])] == [100, 100]
    assert rows["columns"] == {"value": [None, None]}


def test_an_excerpt_keeps_the_extreme_rows():
    values = np.random.default_rng(0).normal(size=5000)
    kept = excerpt(Table.of_columns(list(map(str, range(5000))), {"x": values}))
    assert set(map(int, kept["rows"])) == set(np.argsort(-abs(values))[:200])
    assert kept["deciles"]["x"][5] == pytest.approx(np.median(values))


def test_the_sketch_is_the_one_that_the_manual_defines():
    labels, expected = ["CD3D", "é", "17"], np.zeros(256)
    for label, value in zip(labels, [1, 2, 4], strict=True):
        h = zlib.crc32(label.encode())
        h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        h = (h ^ h >> 27) * 0x94D049BB133111EB % 2**64
        h ^= h >> 31
        expected[h % 256] += -value if h >> 63 else value
    assert Sketcher(labels).of(np.array([1.0, 2, 4])).tolist() == expected.tolist()


def test_the_sketch_keeps_lengths_to_about_five_percent():
    sketcher = Sketcher(f"cell-{number}" for number in range(20_000))
    vectors = np.random.default_rng(0).normal(1, 1, (100, 20_000))
    errors = [np.linalg.norm(sketcher.of(each)) / np.linalg.norm(each) - 1 for each in vectors]
    assert np.sqrt(np.mean(np.square(errors))) < 0.06
