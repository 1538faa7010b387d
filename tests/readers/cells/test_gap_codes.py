"""Numbers and words that stand for a gap, and real values that only look like them."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets

import reportgen
from reportgen.errors import ReportError


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.fixture
def answers(rng):
    return pd.DataFrame(rng.integers(1, 6, (60, 4)), columns=["q1", "q2", "q3", "q4"])


@pytest.fixture
def measured(rng):
    return pd.DataFrame(rng.normal(20, 2, (40, 3)).round(2), columns=["a", "b", "c"])


def planted(table, value, *cells):
    table = table.astype(object if isinstance(value, str) else float)
    for cell in cells:
        table.iloc[cell] = value
    return table


def gaps_of(dataset):
    return list(map(tuple, np.argwhere(np.isnan(dataset.matrix.dense())).tolist()))


@pytest.fixture(params=["csv", "french", "xlsx", "parquet", "float32", "frame", "array"])
def saved(request, tmp_path):
    def saved(table):
        path = tmp_path / f"table.{request.param}"
        match request.param:
            case "csv":
                table.to_csv(path, index=False)
            case "french":
                table.to_csv(path, index=False, sep=";", decimal=",")
            case "xlsx":
                table.to_excel(path, index=False)
            case "parquet" | "float32":
                table.astype(float if request.param == "parquet" else "float32").to_parquet(path)
            case other:
                return table if other == "frame" else table.to_numpy()
        return path

    return saved


@pytest.mark.parametrize("code", ["-999", "-99.9"])
def test_a_code_stops_the_reading_until_it_is_declared(code, measured, saved, read):
    source = saved(planted(measured, float(code), (3, 0), (7, 2)))
    with pytest.raises(ReportError, match=rf"{code} may stand for a gap, in 2 cells.*\[{code}\]"):
        read(source)
    assert gaps_of(read(source, na=(code,))) == [(3, 0), (7, 2)]
    assert f"{code} was read as a gap: 2 values of" in read.notes[0]
    assert read(source, na=()).matrix.dense()[3, 0] == pytest.approx(float(code))


@pytest.mark.parametrize("codes", [[99], [98, 99], [9], [-1], [-9, -8], [-200], [-99, 999], [1e36]])
def test_codes_among_answers(codes, answers, read):
    for at, code in enumerate(codes):
        answers = planted(answers, code, (at, 0), (at + 5, 0), (at + 9, 2))
    with pytest.raises(ReportError) as raised:
        read(answers)
    assert str(codes) in str(raised.value)


def test_one_code_in_one_cell_of_a_long_file(rng, read):
    values = rng.normal(size=(400_000, 8))
    values[150_001, 5] = -999
    with pytest.raises(ReportError, match="in 1 cell far from the other values of V6"):
        read(values)


def test_declaring_one_code_does_not_excuse_another(measured, read):
    with pytest.raises(ReportError, match="-9999 may stand"):
        read(planted(planted(measured, -999, (0, 0)), -9999, (1, 1)), na=("-999",))


def test_real_values_are_not_taken_for_codes(rng, read):
    table = pd.DataFrame(
        {
            "score": [99, 99, 99, *rng.integers(35, 96, 57)],
            "best": [99, *rng.integers(55, 75, 59)],
            "visits": [999, *np.rint(rng.lognormal(2.5, 1.2, 59))],
            "balance": [-99, *rng.integers(-90, 400, 59)],
            "rating": rng.integers(1, 10, 60),
            "cylinders": rng.choice([3, 4, 5, 6, 8], 60, p=[0.1, 0.3, 0.1, 0.2, 0.3]),
            "change": rng.integers(-1, 4, 60),
        }
    )
    np.testing.assert_array_equal(read(table).matrix.dense(), table)


@pytest.mark.parametrize("shape", [(12, 8), (100, 10), (8, 3000)])
def test_false_alarms_are_rare_in_heavy_tails(shape, rng, read):
    alarms, tries = 0, 3 if shape[1] > 100 else 100
    for _ in range(tries):
        size = rng.lognormal(2, 1.5, shape[1])
        for values in (rng.pareto(1, shape), rng.standard_cauchy(shape), rng.gamma(0.3, 3, shape)):
            try:
                read(np.rint(values * size))
            except ReportError:
                alarms += 1
    assert alarms <= 0.01 * 3 * tries


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes", "digits"])
def test_no_false_alarm_in_well_known_data(name, read):
    values = getattr(datasets, f"load_{name}")().data
    assert read(values).matrix.shape == values.shape


def test_marks_of_one_column(answers, read):
    table = planted(answers.assign(score=range(40, 100), id=range(60, 120)), 99, (2, 0), (4, 1))
    with pytest.raises(ReportError, match=r'\[99, \{"score": \[\]\}\]'):
        read(table)
    for na in (("99", {"score": ()}), ({"q1": ("99",), "q2": ("99",)},)):
        dataset = read(table, na=na)
        assert gaps_of(dataset) == [(2, 0), (4, 1)]
        assert dataset.numbers("id")[39] == 99
    with pytest.raises(ReportError, match="Did you mean 'score'"):
        read(table, na=({"scores": ()},))


def test_words_as_marks_leave_the_labels_alone(read):
    text = "name,a,b,mood\nskip,skip,1,skip\ny,skip,***,glad\nz,2.5,3,glad\n"
    dataset = read(text, na=("skip",))
    assert (list(dataset.individuals), list(dataset.variables)) == (["skip", "y", "z"], ["a", "b"])
    assert gaps_of(dataset) == [(0, 0), (1, 0), (1, 1)]
    assert dataset.texts("mood") == [None, "glad", "glad"]


def test_an_infinity_may_be_declared_a_gap(read):
    assert gaps_of(read("name,a,b\nx,Inf,1\ny,2,5\nz,3,4\n", na=("Inf",))) == [(0, 0)]


def test_codes_in_annotations_and_sample_sheets(measured, read, tmp_path):
    measured = measured.rename("s{}".format)
    planted(measured.add_prefix("x"), -999, (5, 0)).to_csv(sheet := tmp_path / "sheet.csv")
    with pytest.raises(ReportError, match="other values of xa"):
        read(measured, metadata=sheet)
    assert read(measured, metadata=sheet, na=("-999",)).column("xa").gaps.nonzero()[0] == [5]


def test_a_transposed_table_and_a_column_of_nothing_but_codes(measured, read):
    table = planted(measured, -999, (3, 0), (slice(None), 1)).rename("s{}".format).T.to_csv()
    with pytest.raises(ReportError, match="-999 may stand"):
        read(table, transpose=True)
    dataset = read(table, transpose=True, na=("-999",))
    assert (list(dataset.variables), gaps_of(dataset)) == (["a", "c"], [(3, 0)])
    assert "1 empty column: b" in read.notes[-1]


def test_marks_in_a_sparse_matrix(read):
    counts = sparse.csr_array([[0, -1.0], [2, 0], [1, 3]])
    assert gaps_of(read(counts, na=("-1",))) == [(0, 1)]
    assert gaps_of(read(counts, na=("0",))) == [(0, 0), (1, 1)]
    assert counts[0, 1] == -1


@pytest.mark.parametrize("na", ["-999", "[-999]", "{a: -999}", "[x, {a: [-999]}]"])
def test_a_spec_states_its_marks_in_the_methods(na, measured, cli, folder):
    planted(measured, -999, (3, 0), (4, 0)).to_csv("t.csv", index=False)
    (folder / "s.yaml").write_text(f"data: {{path: t.csv, na: {na}}}\nreport: [methods]\n")
    for _ in range(2):
        assert "-999 was read as a gap" in cli("build", "s.yaml", "--format", "html").stderr
        page = (folder / "s.html").read_text()
        assert "Values written as -999 were treated as missing (2 values)" in page


def test_the_automatic_report_declares_a_certain_code(answers, cli, folder):
    table = planted(answers.assign(score=range(40, 100)), 99, (2, 0), (4, 1))
    table.to_csv("t.csv", index=False)
    assert cli("init", "t.csv").exit_code == 0
    spec = (folder / "t.yaml").read_text()
    assert "na: [99, {score: []}]" in spec
    assert "Gaps were taken to be written as 99" in spec
    expected = planted(table, np.nan, (2, 0), (4, 1))
    for source in ("t.yaml", table):
        np.testing.assert_allclose(reportgen.run(source).data.summary["mean"], expected.mean())


def test_the_automatic_report_stops_at_a_doubtful_code(answers, cli):
    planted(answers, 9, (2, 0), (4, 0), (4, 1)).to_csv("t.csv", index=False)
    refusal = cli("build", "t.csv")
    assert refusal.exit_code == 2
    assert all(part in refusal.stderr for part in ("9 may stand", "init t.csv --set"))
    assert cli("init", "t.csv", "--set", "na=[9]").exit_code == 0
    assert cli("init", "t.csv", "--set", "na=[]", "-o", "real.yaml").exit_code == 0
    assert reportgen.run("t.yaml").data.summary["max"].max() == 5
    assert reportgen.run("real.yaml").data.summary["max"].max() == 9


def test_a_real_export(shared):
    path = shared / "data" / "exports" / "AirQualityUCI.csv"
    expected = pd.read_csv(path, na_values=[-200]).mean()
    np.testing.assert_allclose(reportgen.run(path).data.summary["mean"], expected)


@pytest.mark.parametrize("code", [9, -9])
def test_a_single_digit_far_from_a_scale_is_a_code(code, answers, read):
    with pytest.raises(ReportError, match=f"{code} may stand for a gap, in 1 cell"):
        read(planted(answers, code, (4, 1)))


def test_a_single_round_code_among_large_positive_values(measured, read):
    with pytest.raises(ReportError, match="-200 may stand for a gap, in 1 cell"):
        read(planted(measured * 50, -200, (4, 1)))


def test_a_few_frosty_days_are_no_codes(rng, read):
    for _ in range(150):
        degrees = rng.normal(8, 5, (30, 6)).round()
        np.testing.assert_array_equal(read(degrees).matrix.dense(), degrees)
