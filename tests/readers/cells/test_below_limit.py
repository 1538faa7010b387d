"""Readings below a limit of detection."""

import io

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.errors import ReportError

LAB = "name,lead,zinc\nw,<0.5,8\nx,2.5,ND\ny,<LOD,6\nz,1.5,7\n"
UNSURE = "name,lead,zinc\nv,3.5,5\nw,ND,8\nx,2.5,n.d.\ny,4.5,6\nz,1.5,7\n"
HALVED = [[0.25, 8], [2.5, 3], [0.75, 6], [1.5, 7]]


@pytest.mark.parametrize(
    ("method", "values"),
    [
        ("half", HALVED),
        ("limit", [[0.5, 8], [2.5, 6], [1.5, 6], [1.5, 7]]),
        ("zero", [[0, 8], [2.5, 0], [0, 6], [1.5, 7]]),
        ("missing", [[np.nan, 8], [2.5, np.nan], [np.nan, 6], [1.5, 7]]),
    ],
)
def test_each_method(method, values, read):
    np.testing.assert_array_equal(read(LAB, below_limit=method).matrix.dense(), values)
    assert "3 cells (<0.5, <LOD and ND) of lead and zinc" in read.notes[0]


def test_every_format_gives_the_same(read, tmp_path):
    table = pd.read_csv(io.StringIO(LAB), dtype=str)
    table.to_excel(tmp_path / "lab.xlsx", index=False)
    table.to_parquet(tmp_path / "lab.parquet")
    french = LAB.replace(",", ";").replace(".", ",").replace("<0", "< 0")
    for source in (table, tmp_path / "lab.xlsx", tmp_path / "lab.parquet", french):
        with pytest.raises(ReportError, match="`below_limit`"):
            read(source)
        assert read(source, below_limit="half").matrix.dense().tolist() == HALVED


def test_a_transposed_table_takes_each_variables_own_least_value(read):
    turned = pd.read_csv(io.StringIO(LAB), dtype=str, index_col=0).T.to_csv()
    assert read(turned, transpose=True, below_limit="half").matrix.dense().tolist() == HALVED


def test_a_gap_code_is_not_the_least_measured_value(read):
    dataset = read(LAB + "q,-999,-999\n", na=("-999",), below_limit="half")
    assert dataset.matrix.dense()[:4].tolist() == HALVED


def test_nd_is_found_far_down_a_file(read, monkeypatch):
    monkeypatch.setattr("reportgen.readers.text.batches.BATCH_BYTES", 50_000)
    rows = "".join(f"s{row},{row % 7 + 2},1.5\n" for row in range(30_000))
    with pytest.raises(ReportError, match="'ND' in row 'last', column 'a'"):
        read(f"name,a,b\n{rows}last,ND,2.5\n")
    dataset = read(f"name,a,b\nfirst,3,nd\n{rows}last,ND,lost\n", below_limit="half", na=("lost",))
    np.testing.assert_array_equal(dataset.matrix.dense()[[0, -1]], [[3, 0.75], [1, np.nan]])
    assert "lost was read as a gap: 1 value of b" in read.notes[0]


def test_nd_may_be_declared_as_no_data(read):
    with pytest.raises(ReportError, match=r"`below_limit`.*`na` to \[ND, n\.d\.\]"):
        read(UNSURE)
    assert read(UNSURE, na=("ND", "n.d.")).moments.missing.tolist() == [1, 1]
    mixed = read(UNSURE, na=({"lead": ("ND",)},), below_limit="half").matrix.dense()
    np.testing.assert_array_equal(mixed[1:3], [[np.nan, 8], [2.5, 2.5]])


def test_text_that_is_no_reading(read):
    dataset = read("name,a,state,age\nND,1.5,ND,<18\nSD,2.5,SD,30\nNY,4,SD,41\n", variables=("a",))
    assert (dataset.texts("state"), dataset.texts("age")[0]) == (["ND", "SD", "SD"], "<18")


def test_nd_among_negative_values_cannot_be_halved(read):
    with pytest.raises(ReportError, match="less than -2"):
        read("name,a\nx,-2\ny,ND\nz,3\n", below_limit="half")


def test_the_automatic_report_halves_a_stated_limit_and_says_so(cli, folder):
    (folder / "lab.csv").write_text(LAB.replace("ND", "<6"))
    assert reportgen.run("lab.csv").data.values.to_numpy().tolist() == HALVED
    assert cli("init", "lab.csv").exit_code == 0
    assert "below_limit: half" in (folder / "lab.yaml").read_text()
    assert cli("build", "lab.csv", "--format", "html").exit_code == 0
    page = (folder / "lab.html").read_text()
    assert "Readings below the limit of detection were replaced with half the limit" in page


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (UNSURE + "Note: ND = not detected\n", 0.75),
        ("# n.d.: below the detection limit\n" + UNSURE, 0.75),
        (UNSURE + "\nND: not determined\n", np.nan),
    ],
)
def test_the_automatic_report_follows_the_files_own_legend(text, value, folder):
    (folder / "lab.csv").write_text(text)
    np.testing.assert_equal(reportgen.run("lab.csv").data.values.loc["w", "lead"], value)
    with pytest.raises(ReportError, match="'ND' in row 'w'"):
        reportgen.run({"data": "lab.csv"}).data.values  # noqa: B018


@pytest.mark.parametrize("text", [UNSURE, LAB])
def test_the_automatic_report_does_not_guess_what_nd_means(text, cli, folder):
    (folder / "lab.csv").write_text(text)
    refusal = cli("build", "lab.csv")
    assert refusal.exit_code == 2
    assert all(part in refusal.stderr for part in ("ND", "`below_limit`", "init lab.csv --set"))
