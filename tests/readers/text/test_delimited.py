import bz2
import lzma
import subprocess
import sys

import numpy as np
import pytest

import reportgen
from reportgen.columns import Categories, Quantities
from reportgen.errors import ReportError

CLEAN = "name,a,b\nx,1.5,20\ny,3,-5\nz,4,6.25\n"
VALUES = [[1.5, 20], [3, -5], [4, 6.25]]


def long(last, cell="1"):
    return "name,a,b\n" + "".join(f"s{row},{cell},{row % 7}\n" for row in range(9000)) + last


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nname;a;b\nx;1,5;20\ny;3;-5\nz;4;6,25",
        "name, a, b\nx, 1.5, 20\n y , 3 , -5\nz, 4, 6.25\n\n\n",
        'name, "a", "b"\n"x", "1.5", "20"\n"y", "3", "-5"\n"z", "4", "6.25"\n',
        "name   a     b\n----   ---   ---\n x     1.5   20\n y     3     -5\n z \t 4     6.25\n",
        "# made today\n# name a b\nx 1.5 20\ny 3 -5\n# checked\nz 4 6.25\n",
        "Survey, spring, north, 2024\n\nname,a,b\nx,1.5,20\ny,3,-5\nz,4,6.25\n",
        "Exported:,today\nname,a,b\nx,1.5,20\ny,3,-5\nz,4,6.25\n",
        ",,,,\n,name,a,b,\n,x,1.5,20,\n,y,3,-5,\n,z,4,6.25,\n,,,,\n",
        "name,a,b,\nx,1.5,20\ny,3,-5\nz,4,6.25\n",
        "name,a,b\r\r\nx,1.5,20\r\r\ny,3,-5\r\r\nz,4,6.25\r\r\n\x1a",
        "name,a,b\nx,$1.50,+2e1\ny,3,−5\nz,4.,6.25\n",
        "name,a,b\nx,1.5,20\ny,3,(5)\nz,4,6.25\nTotal,8.5,21.25\nMean,2.83,7.08\n",
        bz2.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
    ],
)
def test_the_same_table_typed_otherwise(text, read):
    dataset = read(text)
    assert (list(dataset.individuals), list(dataset.variables)) == (["x", "y", "z"], ["a", "b"])
    assert dataset.matrix.dense().tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "table.csv is empty"),
        ("\n \n", "table.csv is empty"),
        ("name,a,b\n", "a header but no rows"),
        ("name,a,a\nx,1,2\n", "columns 2 and 3 are both named 'a'"),
        (CLEAN + "w,7", "line 5: row 'w' has 2 cells"),
        (CLEAN + "w,7,1,2\n", "line 5: row 'w' has 4 cells"),
        ("name,a,b\nx,1,2,\ny,3,4,9\nz,5,7,\n", "line 3: row 'y' has 4 cells"),
        (CLEAN + "\nw,1.2.3,4\n", r"line 6: '1\.2\.3' in row 'w', column 'a', is not a number"),
        (CLEAN + "w,1e999,4\n", "line 5: '1e999' in row 'w', column 'a', is infinite"),
        (CLEAN + 'w,"1,5",4\n', "not a number with a decimal point"),
        ("name,a,b\nx,<0.5,1\ny,<0.5,3\nz,0.7,2\n", "'<0.5' in row 'x'"),
        ("name,a,b\nx,12%,1\ny,0.3,3\nz,7%,2\n", "column 'a' mixes units"),
        ("name,a,b\nx,$12,1\ny,€3,3\nz,$7,2\n", "column 'a' mixes units"),
        ('a,b,c\n1,2,x\n3,5,"y\n4,6,z\n7,1,w\n', "line 3: a quotation mark"),
        ("name;a;b\nx;1,234;5\ny;2,345;7\n", r"may be 1234 or 1\.234.*`decimal`"),
        ("name\ta\tb\nx\t1.200\t5\ny\t950\t7\n", r"may be 1\.2 or 1200.*`decimal`"),
        ("1.5,oops,3.5\n2.5,1,2\n3.5,4,1\n1.5,2,2\n", "may be a header or a row of data"),
        ("a,b,\nx,1,2\ny,3,5\n", "one name short"),
        (",a,b\nx,1,2\n,3,5\nz,1,1\nw,1,4\n", "line 3: the index"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"<html><table>", "a web page"),
        (bytes(range(256)), "not a table"),
        (bz2.compress(CLEAN.encode())[:-9], "damaged, cut short"),
        pytest.param(long("w,oops,1\n"), "line 9002: 'oops' in row 'w'", id="late text"),
        pytest.param(long("w,-inf,1\n"), "line 9002: '-inf' in row 'w'", id="late infinity"),
    ],
)
def test_refusals(text, message, read):
    with pytest.raises(ReportError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "first"),
    [
        ("name;a;b\nx;1,234;5\ny;2,345;7\n", {"decimal": ","}, 1.234),
        ("name;a;b\nx;1,234;5\ny;2,345;7\n", {"thousands": ","}, 1234),
        ("name;a;b\nx;1.234;5\ny;2.345;7\n", {"thousands": "."}, 1234),
        ("name;a;b\nx;1.234;5\ny;2.345;7,5\n", {}, 1234),
        ('name,a,b\nx,"1,200",5\ny,950,7\n', {}, 1200),
        ('name,a,b\nx,"1,23,456.5",5\ny,950,7\n', {}, 123456.5),
        ("name:a:b\nx:8:5\ny:9:7\n", {"separator": ":"}, 8),
        ("名前,a,b\n東京,8,5\n大阪,9,7\n".encode("shift_jis"), {"encoding": "shift_jis"}, 8),
        ("10,30,20\n8,5,1\n2,7,3\n", {"header": True}, 8),
    ],
)
def test_what_settles_a_doubt(text, options, first, read):
    assert read(text, **options).matrix.dense()[0, 0] == first


def test_what_first_appears_far_down_a_file(read):
    dataset = read(long("Zürich,2,3\n").encode("cp1252"))
    assert (dataset.individuals[-1], dict(dataset.facts)["Encoding"]) == ("Zürich", "Windows-1252")
    assert read(long('w,"2,5",3\n')).matrix.dense()[-1].tolist() == [2.5, 3]
    assert read(long('w,"1,200.5",3\n', "1.5")).matrix.dense()[-1].tolist() == [1200.5, 3]


def test_a_header_of_wavelengths_and_spectra_with_none(read):
    spectra = np.sort(np.random.default_rng(0).uniform(size=(12, 30)).round(4))
    rows = "\n".join(",".join(map(str, row)) for row in spectra)
    wavelengths = [str(400 + 2.5 * step) for step in range(30)]
    assert list(read(",".join(wavelengths) + "\n" + rows).variables) == wavelengths
    np.testing.assert_array_equal(read(rows).matrix.dense(), spectra)


def test_roles(read):
    dataset = read(
        "n,Year,Batch,zip,site,city,lines of code,Ten Year,blank\n"
        "1,2001,10,01234,s10,Oslo,50,1.5,\n2,2001,2,20000,s2,Rome,20,2.5,\n3,2002,2,30000,s2,Bern,70,2,\n"
    )
    kinds = {name: type(column) for name, column in dataset.annotations.items()}
    assert kinds == {
        "n": Quantities,
        "Year": Quantities,
        "Batch": Categories,
        "site": Categories,
        "city": Categories,
    }
    assert list(dataset.individuals) == ["01234", "20000", "30000"]
    assert list(dataset.variables) == ["lines of code", "Ten Year"]
    assert dataset.annotations["Batch"].levels == ("2", "10")
    assert dataset.annotations["site"].levels == ("s2", "s10")
    assert read.notes == ["Left out of table.csv, 1 empty column: blank."]


def test_roles_as_asked(read):
    text = "7;1,5;2;3;4\n07;2,5;1;1;4\n1e3;0,5;2;8;5\n"
    options = {"columns": tuple("kabcd"), "index": "k", "categorical": ("b",)}
    dataset = read(text, variables=("c", "a"), **options)
    assert list(dataset.individuals) == ["7", "07", "1e3"]
    assert dataset.matrix.dense().tolist() == [[3, 1.5], [1, 2.5], [8, 0.5]]
    assert list(dataset.annotations["b"].values) == ["2", "1", "2"]
    assert list(dataset.annotations["d"].values) == [4, 4, 5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"index": "nme"}, "Did you mean 'name'"),
        ({"index": "b"}, "line 2 and line 4: both have the label '2'"),
        ({"columns": ("a",)}, "1 names, but table.csv has 3 columns"),
        ({"variables": ("a",), "annotations": ("a",)}, "cannot be both"),
        ({"sheet": "2"}, "`sheet` does not apply to delimited text"),
        ({"member": "x"}, "not a zip or tar archive"),
        ({"encoding": "klingon"}, "cannot read table.csv as klingon"),
    ],
)
def test_options_that_do_not_fit(options, message, read):
    with pytest.raises(ReportError, match=message):
        read("name,a,b\nx,1,2\ny,3,5\nz,9,2\n", **options)


def test_no_row_goes_silently(read):
    assert len(read(CLEAN + "w,,\n").individuals) == 4
    assert len(read(CLEAN + "Total,1,2\n").individuals) == 4
    read(CLEAN + "Total,8.5,21.25\n\nSee the notes\n")
    assert ["See the notes" in read.notes[0], "Total" in read.notes[1]] == [True, True]


def test_na_is_a_gap_except_among_codes(read):
    dataset = read("sex,continent,a\nmale,EU,1\nNA,NA,5\nmale,AS,2\nfemale,EU,2\n")
    assert list(dataset.annotations["sex"].values) == ["male", None, "male", "female"]
    assert dataset.annotations["continent"].levels == ("AS", "EU", "NA")


def test_transposing_and_a_sample_sheet(read, tmp_path):
    counts = "gene,Length,s1,s2\nA,900,1,2\nB,50,3,4\nA,70,5,6\n"
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("dose;sample;kind\n2,5;s2;b\n1;s9;b\n0,5;s1;a\n")
    options = {"transpose": True, "metadata": sheet, "annotations": ("Length",)}
    dataset = read(counts, categorical=("dose",), **options)
    assert (list(dataset.individuals), list(dataset.variables)) == (["s1", "s2"], ["A", "B", "A.1"])
    assert dataset.matrix.dense().tolist() == [[1, 3, 5], [2, 4, 6]]
    assert list(dataset.annotations["kind"].values) == ["a", "b"]
    assert list(dataset.annotations["dose"].values) == ["0,5", "2,5"]
    assert read.notes[-1] == "sheet.csv has 1 row with no data: s9."
    assert str(tmp_path) not in str(dataset.facts)
    sheet.write_text("sample,kind\ns1,a\nS2,b\n")
    with pytest.raises(ReportError, match=r"lacks 1 row of table\.csv: s2\. .* are S2"):
        read(counts, **options)
    sheet.write_text("sample,kind\ns1,a\ns2,b\ns1,b\n")
    with pytest.raises(ReportError, match="line 2 and line 4: both describe 's1'"):
        read(counts, **options)


def test_a_sample_sheet_is_never_joined_by_row_number(read, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("id,kind\n1,a\n2,b\n3,c\n")
    dataset = read("id,a\n3,0.5\n1,0.7\n2,0.1\n", metadata=sheet)
    assert list(dataset.annotations["kind"].values) == ["c", "a", "b"]
    with pytest.raises(ReportError, match="no labels by which to join"):
        read("a,b\n3,0.5\n1,0.7\n2,0.1\n", metadata=sheet)


def test_reading_files_does_not_load_pandas(tmp_path):
    import pyarrow as pa
    from pyarrow import parquet

    (tmp_path / "a.csv").write_text("name,kind,a\nx,p,1%\ny,p,\n")
    parquet.write_table(
        pa.table({"id": [1, 5], "k": ["a", None], "a": [0.5, None]}), tmp_path / "b"
    )
    code = (
        "import sys; from reportgen.readers.dataset import read_dataset\n"
        "for path in sys.argv[1:]: read_dataset(path).moments\n"
        "sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv", tmp_path / "b"], check=True)


def test_a_wide_table_with_gaps(read):
    values = np.random.default_rng(0).normal(size=(4, 3000)).round(3)
    values[1, 5] = values[3, 2999] = np.nan
    rows = (f"s{row}," + ",".join(map(str, cells)) for row, cells in enumerate(values))
    header = ",".join(f"g{column}" for column in range(3000))
    dataset = read("\n".join([header, *rows]).replace("nan", "n/a"))
    np.testing.assert_array_equal(dataset.matrix.dense(), values)


def test_years_above_counts_that_grow_and_span_them(read):
    rows = "".join(f"c{n},{n**4},{n**4 + n},{n**4 + 3 * n}\n" for n in range(1, 20))
    assert list(read("Country,2019,2020,2021\n" + rows).variables) == ["2019", "2020", "2021"]
    assert len(read(rows).individuals) == 19
    with pytest.raises(ReportError, match="Set `header`"):
        read("probe,1023,877,2045\n" + "".join(f"p{n},{n}.5,1.5,2.{n}\n" for n in range(1, 20)))


def test_a_preamble_longer_than_its_table(read):
    preamble = "".join(f"Setting {n},{n}\n" for n in range(12))
    dataset = read(
        preamble + "\nname,a,b,c,d,e,f\n" + "".join(f"s{n},{n},2,3,5,1,9\n" for n in (7, 2, 4))
    )
    assert dataset.matrix.shape == (3, 6)


def test_the_output_of_featurecounts(read):
    text = (
        '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\tb.bam\n"
        "G1\t1;1\t11;50\t20;90\t+;+\t51\t0\t4\nG2\t1\t200\t300\t-\t101\t7\t1\n"
        "G3\tX\t10\t40\t-\t31\t2\t2\n"
    )
    assert read(text, transpose=True).matrix.dense().tolist() == [[0, 7, 2], [4, 1, 2]]


def test_row_numbers_written_by_r_are_not_a_key(read, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(",sample,kind\n1,y,b\n2,x,a\n")
    dataset = read(",sample,a\n1,x,0.5\n2,y,0.7\n", metadata=sheet)
    assert list(dataset.annotations["kind"].values) == ["a", "b"]
    with pytest.raises(ReportError, match="no labels by which to join"):
        read(",a,b\n1,3,0.5\n2,1,0.7\n", metadata=sheet)


def test_utf_8_is_not_taken_for_windows_1252(read):
    dataset = read("name,a,b\nÎle de France,1,−0.25\ns2,2,−2.5\n")
    assert (dataset.individuals[0], dataset.matrix.dense()[0, 1]) == ("Île de France", -0.25)


@pytest.mark.parametrize("sheet", [",kind\nx,a\ny,b\nz,a\n", "Kinds\n,kind\nx,a\ny,b\nz,a\n"])
def test_a_sheet_of_text_with_unnamed_labels(sheet, read, tmp_path):
    (tmp_path / "sheet.csv").write_text(sheet)
    assert list(read(CLEAN, metadata=tmp_path / "sheet.csv").texts("kind")) == ["a", "b", "a"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_stated_legibly(read):
    facts = dict(read(CLEAN + "Source: us\n", name="caf\udce9.csv").facts)
    assert all("caf\ufffd.csv" in text for text in (facts["File"], facts["Skipped"], *read.notes))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "note", ["Source: us", "Made by us,,", '"Made by us, today",,', "* twice, at least", "\nEnd"]
)
def test_remarks_need_no_rewriting_of_the_file(note, end, read, monkeypatch):
    monkeypatch.setattr("reportgen.readers.text.batches.BATCH_BYTES", 20_000)
    monkeypatch.delattr("reportgen.readers.text.grid._rewritten")
    text = "A title\n" + long(note + "\n").replace("s4000,", ",,\n\n# checked\n,,\ns4000,")
    dataset = read(text.replace("\n", end))
    assert dataset.matrix.dense().tolist() == [[1, row % 7] for row in range(9000)]
    assert dict(dataset.facts)["Empty rows"] == "2 skipped"
    assert ["1 comment" in read.notes[0], "1 footnote" in read.notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("name,a,b\n,mg/L,%", ["a", "b"]),
        ("name,a,b\nUnit,cm,", ["a", "b"]),
        ("name,Before,\n,Ca,Mg", ["Before Ca", "Before Mg"]),
        (",Before,After\nname,Ca,Ca", ["Before Ca", "After Ca"]),
        ("name,Ca,Ca\n,before,after", ["Ca before", "Ca after"]),
    ],
)
def test_headers_of_two_rows(header, names, read):
    dataset = read(CLEAN.replace("name,a,b", header))
    assert (list(dataset.variables), dataset.matrix.dense().tolist()) == (names, VALUES)
    assert list(dataset.individuals) == ["x", "y", "z"]


@pytest.mark.parametrize("row", ["w,lost,lost", ",<LOD,<LOD", "sample 1,lost,lost"])
def test_a_first_row_of_bad_cells_is_not_taken_for_units(row, read):
    with pytest.raises(ReportError, match="line 2"):
        read(CLEAN.replace("x,", f"{row}\nx,"))


@pytest.mark.parametrize("cell", ["<5", "<LOD", "BDL"])
def test_a_column_mostly_below_a_limit_is_still_a_variable(cell, read):
    with pytest.raises(ReportError, match=f"'{cell}' in row 'x'"):
        read(f"name,a,b\nx,{cell},1\ny,{cell},3\nz,7.5,2\n")


def test_notes_may_hold_a_number(read):
    assert list(read("name,a,Notes\nx,1.5,\ny,3,rerun\nz,7,2\n").annotations) == ["Notes"]


@pytest.mark.parametrize("seed", range(60))
def test_a_survey_in_words_alone_keeps_every_row(seed, folder):
    random = np.random.default_rng(seed)
    answers = ["strongly agree", "agree", "neither agree nor disagree", "over 3 times a day", ""]
    width, separator = random.integers(2, 5), ",;\t"[seed % 3]
    header = [f"How much do you like item {at}" if seed % 2 else f"q{at}" for at in range(width)]
    rows = [row for row in random.choice(answers, (40, width)).tolist() if any(row)]
    lone = [answers[2], *[""] * (width - 1)]
    rows = [lone, *rows[:9], lone, *rows[9:], lone]
    (folder / "survey.csv").write_text("\n".join(map(separator.join, [header, *rows])))
    found = reportgen.run({"data": "survey.csv"})["data"]
    assert [list(found.columns), *found.fillna("").to_numpy().tolist()] == [header, *rows]
