import pytest

from reportgen import formatting


def test_rows_and_columns_are_chosen_then_transposed(nodes):
    options = {"rows": ["2:3", "5"], "columns": "body_mass_g", "transpose": True, "digits": 1}
    (node,) = nodes({"table": {"result": "data", **options}})
    assert node.header[1:] == ("2", "3", "5")
    assert node.columns == (("body_mass_g",), ("3800.0",), ("3250.0",), ("3450.0",))


def test_a_long_table_is_cut_and_says_so(nodes):
    (node,) = nodes({"table": "pca.scores"})
    assert (len(node.columns[0]), node.note) == (20, "The first 20 of 342 rows are shown.")


def test_sorting_comes_before_the_head(nodes):
    (node,) = nodes({"table": {"result": "data.values", "sort": "body_mass_g", "head": 2}})
    assert node.columns[-1] == ("6300", "6050")


@pytest.mark.parametrize(
    ("values", "digits", "texts"),
    [
        ([18.0, 0.5], None, ["18.0", "0.5"]),
        ([4.972361, 4.5e-6], None, ["4.972", "4.5e-6"]),
        ([-0.0001, 0.4191], 3, ["0.000", "0.419"]),
        ([1e-16, -3e-15], 3, ["1.0e-16", "-3.0e-15"]),
        ([1e9 + 0.123456, 1e9 + 0.654321], None, ["1000000000.123", "1000000000.654"]),
        ([float("nan"), 2.0], None, ["–", "2"]),
    ],
)
def test_numbers_in_a_column(values, digits, texts):
    assert formatting.column(values, digits) == texts
