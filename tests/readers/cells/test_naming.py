"""`rename`, patterns, and the annotations of variables."""

import re
from fnmatch import fnmatchcase

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.errors import ReportError
from reportgen.readers.options import fits

PROTEINS = (
    "Protein,Gene,Peptides,LFQ A,LFQ B,LFQ count A,Reverse,Contaminant,id\n"
    "P1,LYZ,4;2,10.5,20,1,,,1\n"
    "P2,,5,30,45,7,+,,2\n"
    "P3,LYZ,3,52,61,2,,,3\n"
)
WIDE = "id,Q1,Q2,pre_x,pre_y,post_x,x_sd,y_sd\nr1,1,5,2,8,3,1.5,4\nr2,4,2,7,1,9,2.5,3\n"


@settings(derandomize=True, max_examples=500)
@given(st.text("ab.", max_size=6), st.text("ab.*", max_size=6))
def test_a_pattern_fits_as_in_a_shell(name, pattern):
    assert fits(name, pattern) == fnmatchcase(name, pattern)


@pytest.mark.parametrize(
    ("variables", "names"),
    [
        ("pre_*", ["x", "y"]),
        ("*_sd", ["x", "y"]),
        ("Q*", ["Q1", "Q2"]),
        ("pre*", ["pre_x", "pre_y"]),
        (["pre_*", "post_*"], ["pre_x", "pre_y", "post_x"]),
        (["pre_y", "pre_*"], ["pre_y", "x"]),
    ],
)
def test_whole_words_are_stripped_unless_names_would_clash(variables, names, read):
    assert list(read(WIDE, variables=variables).variables) == names


def test_an_exact_name_wins_over_a_pattern(read):
    text = "id,a*,ab,c [%],d?\nr1,1.5,2,3,4\nr2,4,3,8,1\n"
    assert list(read(text, variables="a*").variables) == ["a*"]
    assert list(read(text, variables="*", annotations="ab", index="id").variables) == [
        *("a*", "c [%]", "d?")
    ]
    assert list(read(text, variables="*[%]").variables) == ["c"]


def test_samples_are_chosen_and_the_rest_describes_the_variables(read, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("sample,diet\nB,fat\ncontrol,lean\n")
    options = {"variables": "LFQ *", "annotations": "LFQ count*", "rename": {"A": "control"}}
    data = read(PROTEINS, transpose=True, metadata=sheet, **options)
    assert (list(data.individuals), data.texts("diet")) == (["control", "B"], ["lean", "fat"])
    assert data.matrix.dense().tolist() == [[10.5, 30, 52], [20, 45, 61]]
    described = {name: each.values.tolist() for name, each in data.variable_annotations.items()}
    assert described["Reverse"] == [None, "+", None]
    assert described["Contaminant"] == [None] * 3
    assert (described["Peptides"], described["LFQ count A"]) == (["4;2", "5", "3"], [1, 7, 2])


def test_a_variable_seen_in_no_chosen_sample_is_left_out_and_stated(read):
    data = read(
        PROTEINS.replace("30,45", "0,0"), transpose=True, variables=["LFQ A", "LFQ B"], na="0"
    )
    assert (list(data.variables), "P2" in read.notes[-1]) == (["P1", "P3"], True)


def test_numbered_channels_are_not_taken_for_numbered_rows(read):
    data = read("id,TMT 1,TMT 2\n1,5,6\n2,7,9\n3,1,4\n", transpose=True, variables="TMT *")
    assert (list(data.individuals), list(data.variables)) == (["1", "2"], ["1", "2", "3"])


def test_with_transpose_variables_still_picks_rows(read):
    data = read(PROTEINS, transpose=True, variables=["LFQ A", "LFQ B", "P3", "P1"])
    assert data.matrix.dense().tolist() == [[52, 10.5], [61, 20]]
    square = read(",a,b\na,1,2\nb,3,4\n", transpose=True, variables="b")
    assert square.matrix.dense().tolist() == [[3], [4]]


def test_variables_are_named_by_an_annotation(read):
    data = read(PROTEINS, transpose=True, variables=["LFQ A", "LFQ B"], variable_names="Gene")
    assert list(data.variables) == ["LYZ", "P2", "LYZ.1"]
    assert list(data.variable_annotations["name"].values) == ["P1", "P2", "P3"]
    assert re.search("1 repeated.*1 variable has no", dict(data.facts)["Variables"])


def test_other_options_use_the_new_names(read):
    text = "k,t,w,g\n007,1.5,<2,1\n010,-9,4,2\n011,3,6,1\n"
    renamed = {"k": "key", "t": "w", "w": "t", "g": "cage"}
    options = {"index": "key", "categorical": "cage", "na": {"w": "-9"}, "below_limit": "half"}
    data = read(text, rename=renamed, **options)
    assert (list(data.individuals), list(data.variables)) == (["007", "010", "011"], ["w", "t"])
    assert (data.moments.total.tolist(), data.texts("cage")) == ([4.5, 11], ["1", "2", "1"])


def test_rename_reaches_matrices_sheets_and_transposed_rows(read, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("sample,D\ns1,fat\ns2,lean\n")
    options = {"transpose": True, "metadata": sheet, "below_limit": "limit"}
    data = read("gene,s1,s2\ng,<1,2\nh,3,5\n", rename={"D": "diet", "g": "LYZ"}, **options)
    assert (data.column_names, data.numbers("LYZ").tolist()) == (["diet", "LYZ", "h"], [1, 2])
    assert list(read(pd.DataFrame({"a": [1.5, 2]}), rename={"a": "b"}).variables) == ["b"]
    assert list(read(pd.DataFrame({"a": [1.5, 2]}).values, rename={"V1": "b"}).variables) == ["b"]


@pytest.mark.parametrize(
    ("options", "message", "option"),
    [
        ({"rename": {"Q11": "a"}}, "no column 'Q11'. Did you mean 'Q1'", "rename"),
        ({"rename": {"Q1": "Q2"}}, "two columns named 'Q2'", "rename"),
        ({"variables": "Pre_*"}, r"no column fits the pattern 'Pre_\*'. Did you", "variables"),
        ({"variable_names": "gene"}, "no annotation of the variables 'gene'", "variable_names"),
        ({"variable_names": "Q1", "annotations": "Q1"}, "`transpose`", "variable_names"),
        ({"table": "a"}, "`table` does not apply", "table"),
    ],
)
def test_a_wrong_name_is_told_at_its_option(options, message, option, read):
    with pytest.raises(ReportError, match=message) as caught:
        read(WIDE, **options)
    assert caught.value.problems[0].option == option
