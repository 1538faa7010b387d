import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.cli.preview import watch
from reportgen.engine.sources import Sources
from reportgen.errors import ReportError

MON, TUE = "id,a,b\nx,1.5,2\ny,3,7\n", "id,a,b\nz,4,1\n"


@pytest.fixture
def days(folder):
    """Writes files into `days`, and gives the pattern for them."""

    def write(**files):
        Path("days").mkdir(exist_ok=True)
        for name, text in files.items():
            Path("days", f"{name}.csv").write_text(text)
        return Path("days/*.csv")

    return write


@pytest.mark.parametrize("seed", range(8))
def test_pieces_of_a_table_give_the_whole(seed, read, tmp_path):
    random = np.random.default_rng(seed)
    whole = pd.DataFrame(random.normal(size=(30, 3)).round(2), columns=[*"abc"])
    whole = whole.mask(random.random(whole.shape) < 0.2).assign(kind=random.choice([*"uv"], 30))
    whole.insert(0, "name", [f"s{row}" for row in range(30)])
    cuts = [0, *sorted(random.choice(range(1, 30), 11, replace=False)), 30]
    for at in range(12):
        piece = whole.iloc[cuts[at] : cuts[at + 1], random.permutation(5) if at else slice(None)]
        path = tmp_path / f"part{at}.dat"
        if (form := random.integers(3)) == 2:
            piece.to_parquet(path, index=False)
        else:
            piece.to_csv(path, index=False, sep=",;"[form], decimal=".,"[form])
    data = read(tmp_path / "part*.dat")
    np.testing.assert_array_equal(data.matrix.dense(), whole[[*"abc"]])
    assert (list(data.individuals), data.texts("kind")) == ([*whole.name], [*whole.kind])
    assert data.texts("source") == [*np.repeat([f"part{n}.dat" for n in range(12)], np.diff(cuts))]


def test_a_list_keeps_its_order_and_takes_each_file_once(days, read):
    pattern = days(mon=MON, tue=TUE, **{".hidden": "?", "~$mon": "?"})
    assert read((Path("days/tue.csv"), pattern)).texts("source") == ["tue.csv", *["mon.csv"] * 2]


def test_wildcards_in_real_names_are_plain_letters(read, tmp_path):
    (folder := tmp_path / "run [1]").mkdir()
    for name, text in {"a[1].csv": MON, "a1.csv": TUE}.items():
        (folder / name).write_text(text)
    assert read(folder / "a[1].csv").column_names == ["id", "a", "b"]
    assert len(read(folder / "*.csv").individuals) == 3


def test_low_readings_and_words_keep_their_rows(days, read):
    pattern = days(mon=MON + "v,ND,4\n", tue=TUE + "w,<1,ND\n", wed='id;a;b\nu;"<0,5";2,5\n')
    data = read(pattern, below_limit="limit")
    assert data.matrix.dense().T.tolist() == [[1.5, 3, 1.5, 4, 1, 0.5], [2, 7, 4, 1, 1, 2.5]]


@pytest.mark.parametrize(
    ("tue", "options", "message"),
    [
        ("id,a,B\nz,4,1\n", {}, "only mon.csv has 'b', and only tue.csv has 'B'.*`rename`"),
        ("id,a,b\nz,oops,1\n", {"header": True}, "line 2 of tue.csv: 'oops'"),
        ("id,a,b\nx,4,1\n", {"index": "id"}, "line 2 of mon.csv and line 2 of tue.csv: both"),
        ("id,a,b,source\nz,4,1,us\n", {}, "tue.csv has a column 'source'"),
        ("id,c\nx,1\nz,2\n", {"transpose": True}, "only mon.csv has 'y', and only tue.csv has 'z'"),
    ],
)
def test_files_that_disagree(tue, options, message, days, read):
    with pytest.raises(ReportError, match=message):
        read(days(mon=MON, tue=tue), **options)


def test_ways_to_reconcile_them(days, read):
    pattern = days(mon=MON, tue="id,a,B\nz,4,1\n")
    assert read(pattern, rename={"B": "b"}).numbers("b").tolist() == [2, 7, 1]
    np.testing.assert_array_equal(read(pattern, variables=["a", "b"]).numbers("b"), [2, 7, np.nan])
    assert "some files lack" in read.notes[0]


def test_labels_that_repeat_become_an_annotation(days, read):
    assert read(days(mon=MON, tue=MON)).texts("id") == [*"xyxy"]


def test_a_file_for_each_sample(read, tmp_path):
    rows = {"S1": "g,5,1.5,10\nh,8,2.5,0\n", "S2": "h,8,2.1,3\ng,5,1.2,7\n"}
    for name, text in rows.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "quant.sf").write_text("Name,Length,TPM,Reads\n" + text)
    data = read(tmp_path / "*" / "quant.sf", transpose=True, variables="Reads")
    assert (list(data.individuals), data.matrix.dense().tolist()) == ([*rows], [[10, 0], [7, 3]])
    assert data.texts("source") == ["S1/quant.sf", "S2/quant.sf"]
    assert (list(data.variable_annotations), "TPM" in read.notes[0]) == (["Length"], True)


def test_a_pattern_that_matches_nothing(days, cli):
    days(mon=MON)
    Path("spec.yaml").write_text("title: T\ndata:\n  path: days/*.tsv\nreport: [table: data]\n")
    told = cli("build", "spec.yaml").stderr
    assert all(part in told for part in ("spec.yaml:3", "no file matches", "days holds mon.csv"))


def test_a_build_follows_the_files(days, cli):
    Path("spec.yaml").write_text("title: T\ndata: days/*.csv\nreport: [table: data]\n")

    def page():
        done = cli("build", "spec.yaml", "--format", "html", "-o", "out", "--depfile", "deps")
        assert done.exit_code == 0, done.stderr
        return Path("out/spec.html").read_text()

    days(mon=MON)
    assert "tue.csv" not in page()
    days(tue=TUE)
    assert "days/tue.csv" in page()
    needed = Path("deps").read_text().splitlines()[0].split(": ")[1].split()
    assert needed == ["spec.yaml", "days", "days/mon.csv", "days/tue.csv"]
    days(tue=TUE.replace("z", "zebra"))
    assert "zebra" in page()
    Path("days/tue.csv").unlink()
    assert "zebra" not in page()


def test_the_preview_and_a_running_build_notice_a_new_file(days):
    pattern, sources = days(mon=MON), Sources()
    before = watch.snapshot([pattern])
    sources.files(pattern)
    Path("days/notes.txt").touch()
    assert (watch.snapshot([pattern]), sources.changed([pattern])) == (before, None)
    days(tue=TUE)
    os.utime("days/tue.csv", (0, 0))
    assert (watch.snapshot([pattern]) != before, sources.changed([pattern])) == (True, pattern)


def test_a_pattern_as_bare_data_or_in_place_of_a_spec_s(days, cli):
    pattern = days(mon=MON, tue=TUE + "w,2,9\n")
    assert cli("build", pattern, "--format", "html").stdout.split()[0] == "days.html"
    assert cli("init", pattern, "-o", "specs/own.yaml").exit_code == 0
    assert len(reportgen.run("specs/own.yaml")["data.values"]) == 4
    spec = {"data": "penguins.csv", "report": [{"table": "data"}]}
    outcomes = reportgen.build_many(spec, data=pattern, each="source", formats="html")
    assert [(each.name, each.passed) for each in outcomes] == [
        *(("report-mon.csv", True), ("report-tue.csv", True))
    ]
