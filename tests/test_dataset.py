from dataclasses import replace

import numpy as np
import pytest

import reportgen
from reportgen.building.inputs import run_for
from reportgen.columns import Categories, Dates
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.table import Table


@pytest.fixture
def data():
    columns = {
        "mass": [1.0, 2.0, 3.0, 4.0],
        "site": ["Oslo", "Rome", "Oslo", "Lyon"],
        "day": ["2024-03-01", "2024-03-02", "2024-03-04", "2024-03-04"],
        "count": [5, 6, 7, 8],
    }
    return Dataset.of_table(Table.of_columns(["a", "b", "a", "c"], columns, "id"))


def test_a_table_becomes_a_dataset(data):
    assert data.variables.tolist() == ["mass", "count"]
    assert data.matrix.dense().tolist() == [[1, 5], [2, 6], [3, 7], [4, 8]]
    assert data.texts("site") == ["Oslo", "Rome", "Oslo", "Lyon"]
    assert data.texts("id") == ["a", "b", "a", "c"]


def test_dates_are_a_type_and_stay_one(data):
    day = data.rows(np.array([False, True, True, False])).column("day")
    (seconds,) = day.readings
    assert np.diff(seconds.values).tolist() == [2 * 86_400]
    assert not isinstance(data.column("site"), Dates)


def test_a_row_keeps_its_identity_even_if_its_label_repeats(data):
    later = data.rows(np.array([False, True, True, True])).rows(np.array([False, True, True]))
    assert data.find_rows(later).tolist() == [2, 3]
    assert later.find_rows(data).tolist() == [-1, -1, 0, 1]
    assert data.find_rows(Dataset.of_table(later.table("values"))).tolist() == [2, 3]
    assert data.has_rows_of(data.columns(np.array([1])).table("table"))
    assert not data.has_rows_of(later)


def test_rows_of_another_source_are_found_by_label(data):
    other = Table.of_columns(["c", "z", "b"], {"x": [1, 2, 3]})
    assert data.find_rows(other).tolist() == [3, -1, 1]


def test_transposing_swaps_the_annotations_of_both_sides(data):
    data = replace(data, variable_annotations={"unit": Categories.of(["g", "birds"])})
    turned = data.transposed().columns(np.array([3, 1]))
    assert turned.matrix.dense().tolist() == [[4, 2], [8, 6]]
    assert turned.texts("unit") == ["g", "birds"]
    assert turned.variable_annotations["site"].values.tolist() == ["Lyon", "Rome"]


def test_every_table_of_a_pca_can_become_a_dataset(folder):
    run = run_for({"steps": [{"missing": "drop"}, "pca"]}, "penguins.csv", None, report=False)
    for name in run.plan.result_names():
        table = run.table(name)
        made = Dataset.of_table(table)
        assert sorted([*made.annotations, *made.variables]) == sorted(table.names), name
        assert made.matrix.shape[0] == table.shape[0]
    assert run.result(2).dataset.has_rows_of(Dataset.of_table(run.table("pca.scores")))


def test_a_dataset_may_have_no_number_until_a_step_needs_one(folder, build):
    (folder / "answers.csv").write_text("colour,pet\nred,cat\nblue,dog\nred,dog\nred,cat\n")
    spec = {"data": "answers.csv", "steps": [{"select": {"where": {"colour": "red"}}}]}
    assert reportgen.run(spec)["select.table"]["pet"].tolist() == ["cat", "dog", "cat"]
    (page, *_) = build(spec | {"report": [{"table": "data.table"}]}).values()
    assert b"blue" in page
    with pytest.raises(ReportError, match=r"answers\.csv has no column of numbers, only colour"):
        reportgen.run(spec | {"steps": ["pca"]})["pca.scores"]
