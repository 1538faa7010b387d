"""Files that other libraries wrote, and R files as R itself wrote them."""

import datetime
import gzip
import io
import pickle
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from scipy.io import arff, savemat

from reportgen.columns import Dates
from reportgen.errors import ReportError
from reportgen.matrix.sparse import SparseBlock

SURVEY = pd.DataFrame(
    {
        "name": ["Zoé", "Bob", "Cy", "Di"],
        "age": [31.0, 99, 45, 27],
        "size": [3.0, 1, 2, 9],
        "born": [datetime.date(1990, 1, day) for day in (5, 2, 2, 9)],
    }
)
SIZES = {1: "small", 2: "medium", 3: "large", 9: "refused"}
AGREEMENT = dict(enumerate(["no", "rather not", "rather", "yes"], 1))


@pytest.fixture(params=[{}, {"compress": True}], ids=["sav", "zsav"])
def survey(request, tmp_path):
    pyreadstat.write_sav(
        SURVEY,
        path := tmp_path / "survey",
        column_labels={"age": "Age in years"},
        variable_value_labels={"size": SIZES, "age": {99: "refused"}},
        missing_ranges={"size": [9], "age": [{"lo": 98, "hi": 99}]},
        **request.param,
    )
    return path


def test_spss(survey, read):
    data = read(survey)
    assert (list(data.individuals), list(data.variables)) == ([*SURVEY.name], ["age"])
    np.testing.assert_array_equal(data.numbers("age"), [31, np.nan, 45, 27])
    assert data.annotations["size"].levels == ("small", "medium", "large")
    assert data.texts("size") == ["large", "small", "medium", None]
    assert (type(data.annotations["born"]), data.texts("born")[0]) == (Dates, "1990-01-05")
    assert list(data.variable_annotations["description"].values) == ["Age in years"]
    assert "2 values of age and size" in read.notes[0]


def test_labelled_codes_are_numbers_if_listed(survey, read):
    data = read(gzip.compress(survey.read_bytes()), variables=["size", "age"])
    np.testing.assert_array_equal(data.matrix.dense()[:, 0], [3, 1, 2, np.nan])


def test_a_file_cut_short(survey, read):
    with pytest.raises(ReportError, match="damaged, cut short"):
        read(survey.read_bytes()[:-30])


@pytest.mark.parametrize(
    ("items", "measure", "count"), [(3, "ordinal", 3), (3, "nominal", 0), (2, "ordinal", 0)]
)
def test_items_on_one_scale_are_variables(items, measure, count, read, tmp_path):
    answers = pd.DataFrame({f"q{at}": np.roll([1.0, 4, 2, 3], at) for at in range(items)})
    pyreadstat.write_sav(
        answers,
        path := tmp_path / "items.sav",
        variable_value_labels=dict.fromkeys(answers, AGREEMENT),
        variable_measure=dict.fromkeys(answers, measure),
    )
    assert len(read(path).variables) == count
    assert read(path, categorical="q*").annotations["q0"].levels == tuple(AGREEMENT.values())


def test_labels_for_the_ends_of_a_scale_leave_it_numbers(read, tmp_path):
    labels = {"q": {1: "never", 5: "always"}}
    table = pd.DataFrame({"q": [1.0, 5, 2, 3, 4]})
    pyreadstat.write_sav(table, path := tmp_path / "q.sav", variable_value_labels=labels)
    assert read(path).matrix.dense()[:, 0].tolist() == [*table.q]


def test_waves_of_a_survey_must_be_coded_alike(read, tmp_path):
    def write(name, labels):
        table = SURVEY[["age", "size"]][:3]
        pyreadstat.write_sav(table, tmp_path / name, variable_value_labels={"size": labels})

    write("1.sav", SIZES)
    write("2.sav", SIZES)
    assert read(tmp_path / "*.sav", na=[]).texts("size") == ["large", "small", "medium"] * 2
    write("2.sav", SIZES | {1: "huge"})
    with pytest.raises(ReportError, match=r"code 1 of 'size' in 2\.sav means 'huge'"):
        read(tmp_path / "*.sav")


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata(version, read, tmp_path):
    sizes = pd.Categorical(["large", "small", None, "small"], ["small", "large"])
    table = SURVEY.assign(size=sizes, born=pd.to_datetime(SURVEY.born), age=[31, np.nan, 45, 27])
    options = {"write_index": False, "convert_dates": {"born": "td"}, "version": version}
    table.to_stata(path := tmp_path / "survey.dta", **options)
    data = read(path)
    assert (data.individuals[0], data.texts("born")[0]) == ("Zoé", "1990-01-05")
    assert data.annotations["size"].codes.tolist() == [1, 0, -1, 0]
    np.testing.assert_array_equal(data.numbers("age"), table.age)


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_por])
def test_transport_files(write, read, tmp_path):
    table = pd.DataFrame({"A": [1.5, np.nan, -3], "B": [2.0, 8, 4]})
    write(table, path := tmp_path / "table")
    np.testing.assert_array_equal(read(path).matrix.dense(), table)


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_dta])
def test_files_that_do_not_say_that_they_are_cut_short(write, read, tmp_path):
    write(pd.DataFrame({"A": np.arange(50) / 2}), path := tmp_path / "table")
    with pytest.raises(ReportError, match="cut short"):
        read(path.read_bytes()[:-40])


def from_r(items):
    """R's own text form of an object, with spaces for its line breaks."""
    return "\n".join(["A", *items.split(), ""])


# From R's serialize(x, NULL, ascii = TRUE): a data frame with a column of each type, a list of one
# matrix in two forms, and the call print(1).
FRAME = """
2 263427 131840 787 8 13 3 5 NA 2 781 3 1 NA 2 1026 1 262153 6 levels 16 2 262153 2 lo 262153 2 hi
1026 1 262153 5 class 16 1 262153 6 factor 254 782 3 18263 NA -29157 1026 767 16 1 262153 4 Date 254
782 3 1591005600 1577835000 NA 1026 767 16 2 262153 7 POSIXct 262153 6 POSIXt 1026 1 262153 5 tzone
16 1 262153 12 Europe/Paris 254 10 3 1 NA 0 782 3 2 9 1 1026 1 262153 6 labels 526 3 1 2 9 1026 1
262153 5 names 16 3 262153 2 No 262153 3 Yes 262153 2 DK 254 1026 1 262153 9 na_values 14 1 9 1026
767 16 4 262153 19 haven_labelled_spss 262153 14 haven_labelled 262153 10 vctrs_vctr 262153 6 double
254 526 6 1 4 2 8 3 1 1026 1 262153 3 dim 13 2 3 2 254 19 3 14 1 1 14 1 2 14 1 3 1026 1535 16 8
262153 1 n 262153 1 f 262153 3 day 262153 2 at 262153 2 ok 262153 1 q 262153 1 m 262153 1 l 1026 1
262153 9 row.names 16 3 262153 1 a 262153 1 b 262153 1 c 1026 767 16 1 262153 10 data.frame 254
"""
MATRICES = """
2 263427 131840 531 2 526 6 1 0 2 0 3 0 1026 1 262153 3 dim 13 2 3 2 1026 1 262153 8 dimnames 19 2
16 3 262153 2 g1 262153 2 g2 262153 2 g3 16 2 262153 2 c1 262153 2 c2 254 66329 1026 1 262153 1 i 13
3 0 2 1 1026 1 262153 1 p 13 3 0 2 3 1026 1 262153 3 Dim 13 2 3 2 1026 1 262153 8 Dimnames 19 2 16 3
262153 2 g1 262153 2 g2 262153 2 g3 16 2 262153 2 c1 262153 2 c2 1026 1 262153 1 x 14 3 1 2 3 1026 1
262153 5 class 528 1 262153 9 dgCMatrix 1026 1 262153 7 package 16 1 262153 10 .GlobalEnv 254 254
1026 1 262153 5 names 16 2 262153 5 dense 262153 6 sparse 254
"""
CALL = """
2 263427 131840 6 1 262153 5 print 2 14 1 1 254
"""


def test_an_r_data_frame(read):
    data = read(from_r(FRAME))
    assert (list(data.individuals), list(data.variables)) == (["a", "b", "c"], ["n", "m.1", "m.2"])
    np.testing.assert_array_equal(data.matrix.dense(), [[5, 1, 8], [np.nan, 4, 3], [2, 2, 1]])
    assert {name: data.texts(name) for name in data.annotations} == {
        "f": ["lo", None, "hi"],
        "day": ["2020-01-02", None, "1890-03-04"],
        "at": ["2020-06-01 12:00:00", "2020-01-01 00:30:00", None],
        "ok": ["TRUE", None, "FALSE"],
        "q": ["Yes", None, "No"],
    }
    assert [data.annotations[name].levels for name in "fq"] == [("lo", "hi"), ("No", "Yes")]
    assert "lists or bytes: l" in read.notes[0]


@pytest.mark.parametrize("table", ["dense", "sparse"])
def test_r_matrices(table, read):
    data = read(from_r(MATRICES), table=table, transpose=True)
    assert (list(data.individuals), list(data.variables)) == (["c1", "c2"], ["g1", "g2", "g3"])
    assert data.matrix.dense().tolist() == [[1, 0, 2], [0, 3, 0]]
    assert isinstance(data.matrix.parts[0].load(), SparseBlock) == (table == "sparse")


@pytest.mark.parametrize("compression", ["gzip", "xz", "bzip2", None])
def test_an_r_workspace(compression, read, tmp_path):
    tables = {"first": pd.DataFrame({"a": [1.5, 2]}), "second": pd.DataFrame({"b": [7.5, 3]})}
    rdata.write_rda(path := tmp_path / "all.RData", tables, compression=compression)
    assert read(path, table="second").numbers("b").tolist() == [7.5, 3]
    with pytest.raises(ReportError, match=r"holds first and second\. Choose one with `table`"):
        read(path)
    with pytest.raises(ReportError, match="Did you mean 'second'"):
        read(path, table="secnd")


def test_r_code_is_not_a_table(read):
    with pytest.raises(ReportError, match="no data frame or matrix"):
        read(from_r(CALL))
    with pytest.raises(ReportError, match="damaged"):
        read(from_r(FRAME)[:300])


HEADER = """% A comment
@RELATION weather
@attribute 'air temp' NUMERIC % degrees
@attribute wind real
@attribute sky {sunny, 'light rain',
   fog}

@data
"""
DENSE = "1.5,0,'light rain'\n% more\n?, 3, sunny\n0,2e1,?\n"
SPARSE = "{0 1.5, 2 'light rain'}\n{0 ?,1 3}\n0,20,?\n"


@pytest.mark.parametrize("rows", [DENSE, SPARSE, DENSE.replace("sunny", "sunny,{2}")])
def test_arff(rows, read):
    plain = HEADER.replace(" % degrees", "").replace("\n   fog", "fog") + DENSE.replace(", ", ",")
    expected, _ = arff.loadarff(io.StringIO(plain))
    data = read(HEADER + rows)
    for name in ("air temp", "wind"):
        np.testing.assert_array_equal(data.numbers(name), expected[name])
    assert data.texts("sky") == ["light rain", "sunny", None]
    assert data.annotations["sky"].levels == ("sunny", "light rain", "fog")
    assert isinstance(data.matrix.parts[0].load(), SparseBlock) == (rows == SPARSE)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,2\n", "line 9: this row has 2 values"),
        ("1,2,fog\n1,x,fog\n", "line 10: 'x' in 'wind' is not a number"),
        ("1,2,snow\n", "line 9: 'snow' in 'sky' is not among"),
        ("{3 1}\n", "line 9: this is not a sparse row"),
        ("{-1 1}\n", "line 9: this is not a sparse row"),
        ("", "has no rows"),
    ],
)
def test_bad_arff(rows, message, read):
    with pytest.raises(ReportError, match=message):
        read(HEADER + rows)


GCT = {
    "1.2": "#1.2\n2\t3\nName\tDescription\ta\tb\tc\ng\t7\t1\t2\t3.5\nh\t9\t4\t6\t5\n",
    "1.3": "#1.3\n2\t3\t1\t1\nid\tDescription\ta\tb\tc\ndose\tna\t10\t-666\t5\n"
    "g\t7\t1\t2\t3.5\nh\t9\t4\t6\t5\n",
}


@pytest.mark.parametrize("version", GCT)
def test_gct(version, read):
    data = read(GCT[version], transpose=True)
    assert (list(data.individuals), list(data.variables)) == ([*"abc"], ["g", "h"])
    assert data.matrix.dense().T.tolist() == [[1, 2, 3.5], [4, 6, 5]]
    assert data.variable_annotations["Description"].values.tolist() == [7, 9]
    if version == "1.3":
        np.testing.assert_array_equal(data.numbers("dose"), [10, np.nan, 5])
    with pytest.raises(ReportError, match="declares 3 rows"):
        read(GCT[version].replace("\n2\t", "\n3\t"))


VCF = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\n1\t100\t.\tA\tG\t20\n"


def written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    return connection.serialize()


def word(file):
    with zipfile.ZipFile(file, "w") as archive:
        for name in ("[Content_Types].xml", "word/document.xml"):
            archive.writestr(name, "")


FOREIGN = {
    "VCF": VCF,
    "BAM": gzip.compress(b"BAM\1\0\0\0\0"),
    "FASTQ": "@read1 1:N:0\nACGTN\n+\nIIII#\n",
    "FASTA": ">chr1\nACGTACGTACGT\n",
    "mzML": '<?xml version="1.0"?>\n<indexedmzML xmlns="">',
    "MATLAB": written(lambda file: savemat(file, {"a": 1})),
    "SQLite": database(),
    "pickle": pickle.dumps([1]),
    "NumPy": written(lambda file: np.save(file, [1])),
    "JSON": '[{"a": 1}]',
    "Word": written(word),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_format_that_is_not_read_is_named(name, read):
    with pytest.raises(ReportError, match=f"table.csv is .*{name}.*cannot be read"):
        read(FOREIGN[name])


def test_a_spec_may_insist_on_reading_such_text(read):
    assert read(VCF, skip=1, variables="QUAL").matrix.dense().tolist() == [[20]]
