"""Where a table lies in its file, and the rows that describe its columns."""

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.errors import ReportError
from reportgen.readers.text.records import are_lined_up, split

TABLE = "name,a,b,c\nx,1.5,20,7\ny,3,-5,2\nz,4,6.25,9\n"
VALUES = [[1.5, 20, 7], [3, -5, 2], [4, 6.25, 9]]
SERIES = (
    '!Series_title\t"A series"\n\n'
    '!Sample_title\t"t0"\t"t1"\t"t2"\n'
    '!Sample_contact\t"Ann"\t"Ann"\t"Ann"\n'
    '!Sample_traits\t"tissue: liver"\t"tissue: lung"\t"tissue: liver"\n'
    '!Sample_traits\t"age: 40"\t"age: 52"\t""\n'
    "!table_begin\n" + TABLE.replace(",", "\t") + "!table_end\nw\t1\t2\t3\n"
)


def under_header(*rows):
    return TABLE.replace("x,", "\n".join([*rows, "x,"]))


def texts(annotations):
    return {name: column.values.tolist() for name, column in annotations.items()}


def is_the_table(data):
    names = (list(data.individuals), list(data.variables))
    return names == (["x", "y", "z"], ["a", "b", "c"]) and data.matrix.dense().tolist() == VALUES


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('run;1;2\nan "open quote\n\n' + "1;2;3;4;5\n" * 9000 + TABLE, {"skip": 9003}),
        (under_header("w,1,2,3", "v,4,5,6"), {"skip_after_header": 2}),
        (
            "1,2,3,4\n[Data]\nagain\n" + TABLE + "[More]\n1,2",
            {"begin": "[D", "skip": 1, "end": "[M"},
        ),
        (TABLE + "__none,5,5,5\n__low,1,1,1\n", {"end": "__"}),
        (SERIES, {"begin": "!table_begin", "end": "!table_end"}),
    ],
    ids=["skip", "under", "both", "end", "markers"],
)
def test_options_say_where_the_table_lies(text, options, encoding, end, read):
    data = read(text.replace("\n", end).encode(encoding), **options)
    assert is_the_table(data)
    assert "Skipped" in dict(data.facts)


def test_a_sheet_is_skipped_by_its_own_row_numbers(read, tmp_path):
    book = openpyxl.Workbook()
    rows = [[], [], ["run", 1, 2, 3], ["name", *"abc"], *(["xyz"[i], *VALUES[i]] for i in range(3))]
    for row in [*rows, ["END"], ["w", 1, 1, 1]]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert is_the_table(read(path, skip=3, end="END"))
    assert is_the_table(read(path, begin="run", end="END"))


def test_lines_keep_their_numbers(read):
    with pytest.raises(ReportError, match="line 10: 'oops'"):
        read(SERIES.replace("-5", "oops"), begin="!table_begin", end="!table_end")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"begin": "!start"}, "no line that starts with '!start'"),
        ({"begin": "!table_begin", "end": "!Series"}, "'!Series' below the start"),
        ({"skip": 40}, "has only 13 lines"),
        ({}, "set `begin` or `end`"),
    ],
)
def test_bounds_that_do_not_fit(options, message, read):
    with pytest.raises(ReportError, match=message):
        read(SERIES, **options)


def test_lines_above_a_marker_describe_the_samples(read):
    data = read(SERIES, begin="!table_begin", end="!table_end", transpose=True)
    assert list(data.annotations) == ["Sample_title", "tissue", "age"]
    assert data.texts("tissue") == ["liver", "lung", "liver"]
    np.testing.assert_array_equal(data.annotations["age"].values, [40, 52, np.nan])


def test_a_survey_s_questions_describe_its_variables(read):
    ids = ",".join(f'"{{""ImportId"":""{key}""}}"' for key in "nabc")
    text = under_header('Your name,Tea?,"Coffee,\nblack?",Juice?', ids)
    data = read(text)
    assert is_the_table(data)
    assert texts(data.variable_annotations)["description"] == ["Tea?", "Coffee, black?", "Juice?"]
    assert "2 rows under the header" in read.notes[0]
    named = read(text, annotation_rows=["question", "key"], variable_names="question")
    assert list(named.variables) == ["Tea?", "Coffee, black?", "Juice?"]
    assert list(read(text[: text.index("y,3")]).variables) == ["a", "b", "c"]


def test_a_question_may_read_like_an_answer_to_another(read):
    rows = "".join(f"r{n},IP Address,host,{n % 3},{n % 4},{n / 2}\n" for n in range(6))
    data = read("key,Status,IP,a,b,c\nKey,Type,IP Address,Tea?,Milk?,Juice?\n" + rows)
    assert data.matrix.shape == (6, 3)


def test_units_are_kept(read):
    data = read(under_header(",mg/L,%,"))
    assert texts(data.variable_annotations) == {"unit": ["mg/L", "%", None]}


@pytest.mark.parametrize("corner", ["", "gene"])
def test_rows_of_annotations_follow_the_samples(corner, read):
    data = read(under_header("Diet,fat,lean,fat").replace("name", corner), transpose=True)
    assert (list(data.individuals), data.matrix.dense().T.tolist()) == (["a", "b", "c"], VALUES)
    assert texts(data.annotations) == {"Diet": ["fat", "lean", "fat"]}


def test_rows_of_numbers_are_annotations_if_they_alone_lack_descriptions(read):
    text = ",kind,s1,s2,s3\nDose,,1,5,1\nDiet,,fat,lean,fat\nAge,,3,4,9\n"
    data = read(text + "g1,up,1,2,4\ng2,down,5,1,2\ng3,up,7,3,1\n", transpose=True)
    assert texts(data.annotations) == {
        "Dose": [1, 5, 1],
        "Diet": ["fat", "lean", "fat"],
        "Age": [3, 4, 9],
    }
    assert texts(data.variable_annotations) == {"kind": ["up", "down", "up"]}


def test_a_row_of_numbers_needs_the_option(read):
    text = under_header("dose,1,5,10").replace("name", "")
    assert "dose" in read(text).individuals
    assert texts(read(text, annotation_rows=1, transpose=True).annotations) == {"dose": [1, 5, 10]}


@pytest.mark.parametrize(
    "rows",
    [
        ["w,lost,lost,lost"],
        ["w,lost,lost,lost", "v,broken,broken,broken"],
        ["w,**,*,**"],
        ["w,<LOD,BDL,<0.5"],
        ["w,#DIV/0!,#REF!,#VALUE!"],
        ["w,5 g,3 kg,1 t"],
        ["w,low,high,3"],
    ],
)
def test_spoilt_individuals_are_not_annotations(rows, read):
    with pytest.raises(ReportError, match="line 2"):
        read(under_header(*rows))


def test_an_individual_is_known_by_its_likeness_to_the_others(read):
    rest = "".join(f"s{n},{n / 2},{n % 3},{n % 4}\n" for n in range(2, 9))
    with pytest.raises(ReportError, match=r"line 2.*`annotation_rows`"):
        read("name,a,b,c\ns1,lost,broken,lost\n" + rest)
    with pytest.raises(ReportError, match="line 2"):
        read(under_header("Diet,fat,lean,fat"), annotation_rows=0)


@pytest.mark.parametrize(
    "text",
    [
        "name\t\ta\tb\tc\nx\t1.5\t\t20\t7\t\ny\t\t\t3\t-5\t2\nz\t4\t6.25\t9\n",
        "\ta\tb\tc\nx\t1.5\t\t20\t7\ny\t3\t-5\t2\nz\t4\t6.25\t9\n",
        "A title\n\nname\ta\tb\tc\nx\t1.5\t\t20\t7\ny\t3\t-5\t2\nz\t4\t6.25\t9\n",
    ],
)
def test_runs_of_tabs_line_up_columns(text, read):
    assert is_the_table(read(text))


def test_a_run_of_tabs_far_down(read):
    rows = "".join(f"plot {n}\t{n % 7}\t{n % 5}.5\n" for n in range(9000))
    data = read(f"name\ta\tb\n{rows}last one\t\t3\t4\n")
    assert (data.individuals[-1], data.matrix.dense()[-1].tolist()) == ("last one", [3, 4])
    assert dict(data.facts)["Separator"] == "runs of tabs"
    with pytest.raises(ReportError, match="line 9003"):
        read(f"name\ta\tb\n{rows}gappy\t\t3\nlast one\t\t3\t4\n")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=3), min_size=1, max_size=6), st.data())
def test_empty_cells_are_never_taken_for_alignment(filled, data):
    corner, trim = data.draw(st.sampled_from(["", "id"])), data.draw(st.booleans())
    lines = ["\t".join(["x", *("1" * cell for cell in row)]) for row in filled]
    lines = [f"{corner}\ta\tb\tc", *(line.rstrip("\t") if trim else line for line in lines)]
    assert not are_lined_up(split(lines, "\t"))
