"""Parquet and Feather files give what the DataFrame that they were saved from gives."""

import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

from reportgen.errors import ReportError

VALUES = [[1.5, 7.0], [2.5, 4.0], [0.5, 9.0], [3.5, 2.0]]
HOURS = ["0 days 01:00:00", "0 days 02:00:00", "0 days 03:00:00", "1 days 00:00:00"]


def table(**more):
    return pd.DataFrame(VALUES, columns=["a", "b"]).assign(**more)


@pytest.fixture(params=["parquet", "feather", "arrow", "frame"])
def through(request, read, tmp_path):
    def through(frame, **options):
        source = tmp_path / "table"
        if request.param == "parquet":
            frame.to_parquet(source)
        elif request.param == "feather":
            feather.write_feather(frame, source)
        else:
            source = pa.table(frame) if request.param == "arrow" else frame
        dataset = read(source, **options)
        assert (list(dataset.variables), dataset.matrix.dense().tolist()) == (["a", "b"], VALUES)
        return dataset

    return through


@pytest.mark.parametrize(
    ("index", "labels"),
    [
        (pd.RangeIndex(4), ["1", "2", "3", "4"]),
        (pd.RangeIndex(1990, 1994), ["1990", "1991", "1992", "1993"]),
        (pd.RangeIndex(0, 40, 10, name="depth"), ["0", "10", "20", "30"]),
        (pd.period_range("1990", periods=4, freq="Y"), ["1990", "1991", "1992", "1993"]),
        (pd.period_range("2020Q3", periods=4, freq="Q"), ["2020Q3", "2020Q4", "2021Q1", "2021Q2"]),
        (pd.to_timedelta([1, 2, 3, 24], "h"), HOURS),
        (pd.interval_range(0, 4), ["(0, 1]", "(1, 2]", "(2, 3]", "(3, 4]"]),
        (pd.Index([0.5, 1, 2, 4]), ["0.5", "1", "2", "4"]),
    ],
)
def test_an_index_keeps_its_labels(index, labels, through):
    assert list(through(table().set_axis(index)).individuals) == labels


def test_levels_of_an_index_label_the_rows_and_are_annotations(through):
    frame = table(town=["Oslo", "Oslo", "Bern", "Bern"], visit=[10, 2, 10, 2])
    dataset = through(frame.set_index(["town", "visit"]))
    assert list(dataset.individuals) == ["Oslo 10", "Oslo 2", "Bern 10", "Bern 2"]
    assert dataset.annotations["visit"].levels == ("2", "10")
    assert dataset.texts("town") == ["Oslo", "Oslo", "Bern", "Bern"]


def test_an_index_is_no_variable_when_another_is_chosen(through):
    frame = table(depth=[5, 9, 2, 7], name=list("wxyz")).set_index("depth")
    assert list(through(frame, index="name").individuals) == list("wxyz")


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        (pd.Categorical([10, 2, None, 2]), ["10", "2", None, "2"]),
        (pd.PeriodIndex(["1990", None, "1990", "2001"], freq="Y"), ["1990", None, "1990", "2001"]),
        (pd.to_timedelta([1, 2, 3, 24], "h"), HOURS),
    ],
)
def test_categories_periods_and_durations_are_annotations(column, texts, through):
    assert through(table(name=list("wxyz"), dose=column)).texts("dose") == texts


def test_periods_where_pandas_has_not_been_imported(tmp_path):
    table().set_axis(pd.period_range("2020-11", periods=4, freq="M")).to_parquet(tmp_path / "t")
    script = "import sys, reportgen.readers.dataset as d; print(*d.read_dataset(sys.argv[1]).individuals)"  # noqa: E501
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "t"], text=True)
    assert printed.split() == ["2020-11", "2020-12", "2021-01", "2021-02"]


def test_categories_of_numbers_written_without_pandas(read, tmp_path):
    columns = {"a": [1.5, 2.5, 1], "dose": pa.array([10, 2, 2]).dictionary_encode()}
    parquet.write_table(pa.table(columns), tmp_path / "t")
    assert read(tmp_path / "t").annotations["dose"].levels == ("2", "10")


def test_a_range_that_no_longer_fits_the_rows_is_not_used(read, tmp_path):
    whole = pa.table(table().set_axis(pd.RangeIndex(1990, 1994)))
    parquet.write_table(whole.slice(2), tmp_path / "t")
    assert list(read(tmp_path / "t").individuals) == ["1", "2"]
    assert "no longer match" in read.notes[0]


@pytest.fixture
def parts(tmp_path):
    (folder := tmp_path / "parts").mkdir()
    for name in ("_SUCCESS", ".part.0.parquet.crc", "_metadata"):
        (folder / name).write_bytes(b"PAR1")
    return folder


def test_a_folder_of_parts_in_the_order_of_their_numbers(parts, read):
    whole = pd.DataFrame({"a": np.arange(24) ** 2, "kind": pd.Categorical(list("pqr") * 8)})
    whole = whole.set_axis(pd.RangeIndex(2000, 2024))
    for at in range(12):
        piece = whole.iloc[2 * at : 2 * at + 2]
        piece = piece.assign(kind=piece["kind"].cat.remove_unused_categories())
        piece.astype({"a": float if at % 2 else int}).to_parquet(parts / f"part.{at}.parquet")
    whole.iloc[:0].astype(object).to_parquet(parts / "part.12.parquet")
    dataset = read(parts)
    assert list(dataset.individuals) == list(map(str, whole.index))
    assert dataset.texts("kind") == list(whole["kind"])
    assert pickle.loads(pickle.dumps(dataset.matrix)).dense()[:, 0].tolist() == list(whole["a"])


def test_parts_that_each_number_their_rows_from_0(parts, read):
    for at in range(2):
        table().to_parquet(parts / f"part.{at}.parquet", index=True)
    (parts / "other.csv").write_text("a,b\n1,2\n")
    assert list(read(parts).individuals) == list("12345678")
    assert read.notes == ["Left out of parts, what is not Parquet: other.csv."]


def test_partitions_become_annotations(parts, read):
    frame = table(name=list("wxyz"), town=["São/Paulo", None, "Oslo", "Oslo"], dose=[1, 1, 10, 2])
    frame.to_parquet(parts, partition_cols=["town", "dose"])
    dataset = read(parts)
    found = zip(dataset.texts("town"), dataset.texts("dose"), dataset.numbers("b"), strict=True)
    assert list(dataset.variables) == ["a", "b"]
    assert dict(zip(dataset.individuals, found, strict=True)) == {
        "w": ("São/Paulo", "1", 7),
        "x": (None, "1", 4),
        "y": ("Oslo", "10", 9),
        "z": ("Oslo", "2", 2),
    }


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: table(c=1).to_parquet(path), "only one of them has c"),
        (lambda path: table(b="x").to_parquet(path), "disagree on the type"),
        (lambda path: path.write_bytes(b""), "part-1.parquet is damaged"),
        (lambda path: path.with_name("_delta_log").mkdir(), "deleted rows"),
    ],
)
def test_a_folder_that_is_not_one_table(spoil, message, parts, read):
    table().to_parquet(parts / "part-0.parquet")
    spoil(parts / "part-1.parquet")
    with pytest.raises(ReportError, match=message):
        read(parts)


def test_the_cache_and_the_provenance_see_every_part(parts, cli, folder):
    for at in range(8):
        (parts / f"site={at}").mkdir()
        table().to_parquet(parts / f"site={at}" / "part-0.parquet")
    text = "{{ data.summary['max'].a }} {{ data.annotations.site['32'] }}"
    (folder / "s.yaml").write_text(f'data: parts\nreport:\n  - text: "Found {text}."\n')

    def built():
        assert cli("build", "s.yaml", "--format", "html").exit_code == 0
        page = (folder / "s.html").read_text()
        return re.search(r"Found (.*?)\.<", page)[1], re.search(r"\b[0-9a-f]{64}\b", page)[0]

    first = built()
    table(a=8.25).to_parquet(parts / "site=3" / "part-0.parquet")
    edited = built()
    (parts / "site=7").rename(parts / "site=9")
    renamed = built()
    assert [each[0] for each in (first, edited, renamed)] == ["3.5 7", "8.25 7", "8.25 9"]
    assert len({each[1] for each in (first, edited, renamed)}) == 3
