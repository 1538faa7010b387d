"""Expressions over columns, in `derive` and `select`, against pandas."""

import random

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen import ReportError
from reportgen.building.inputs import run_for
from reportgen.matrix.sparse import SparseBlock

nan = np.nan


@pytest.fixture
def lab():
    return pd.DataFrame(
        {
            "sex": ["m", "f", None, "f", "m"],
            "code": ["ctrl_1", "drug_1", "drug_2", "ctrl_2", "none"],
            "taken": ["28/02/2024", "01/03/2024", "13/03/2024", None, "02/04/2025"],
            "mass": [4.0, 9.0, nan, 1.0, 2.5],
            "size": [2.0, 0.0, 3.0, 4.0, 0.5],
            "Na+ (mM)": [1.5, 2.5, 3.5, 4.5, nan],
        },
        index=pd.Index(["a", "b", "c", "d", "e"], name="tube"),
    )


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("mass / size", [2, nan, nan, 0.25, 5]),
        ("(-mass) ** 2 + 1", [17, 82, nan, 2, 7.25]),
        ("-(mass ** 2) + 1", [-15, -80, nan, 0, -5.25]),
        ("1 - mass ** 2", [-15, -80, nan, 0, -5.25]),
        ("mass // 2 + mass % 2", [2, 5, nan, 1, 1.5]),
        ("size | log2", [1, nan, np.log2(3), 2, -1]),
        ("mass | sqrt | round(1)", [2, 3, nan, 1, 1.6]),
        ("row['Na+ (mM)'] * 2", [3, 5, 7, 9, nan]),
        ("mass > 2", [1, 1, nan, 0, 1]),
        ("1 < mass <= 4", [1, 0, nan, 0, 1]),
        ("mass > 2 or size > 2", [1, 1, 1, 1, 1]),
        ("mass > 2 and size < 2", [0, 1, 0, 0, 1]),
        ("mass > 2 and size > 2", [0, 0, nan, 0, 0]),
        ("not sex == 'm'", [0, 1, nan, 1, 0]),
        ("sex in ['f', 'm']", [1, 1, nan, 1, 1]),
        ("size not in [0, 3]", [1, 0, 0, 1, 1]),
        ("'drug' in code", [0, 1, 1, 0, 0]),
        ("code | matches('*_1')", [1, 1, 0, 0, 0]),
        ("mass if sex == 'm' else -1", [4, -1, nan, -1, 2.5]),
        ("mass if mass > 3", [4, 9, nan, nan, nan]),
        ("size | log if size > 0 else 0", [np.log(2), 0, np.log(3), np.log(4), np.log(0.5)]),
        ("mass | default(size)", [4, 9, 3, 1, 2.5]),
        ("mass | missing", [0, 0, 1, 0, 0]),
        ("sex | recode(m=1, f=2)", [1, 2, nan, 2, 1]),
        ("size | recode({0: none, 0.5: 7})", [2, nan, 3, 4, 7]),
        ("mass / (mass | sum)", np.array([4, 9, nan, 1, 2.5]) / 16.5),
        ("size - size | median", [0, -2, 1, 2, -1.5]),
        ("[mass, size, 3] | max", [4, 9, 3, 4, 3]),
        ("row | mean", [2.5, 11.5 / 3, 3.25, 9.5 / 3, 1.5]),
        ("row[['mass', 'si*']] | min", [2, 0, 3, 1, 0.5]),
        ("row | length", [3, 3, 2, 3, 2]),
        ("(row > 2) | sum", [1, 2, 2, 2, 1]),
        ("row | missing | sum", [0, 0, 1, 0, 1]),
        ("taken - '2024-02-28'", [0, 2, 14, nan, 399]),
        ("taken >= '2024-03-01'", [0, 1, 1, nan, 1]),
        ("taken == '2024-03-01'", [0, 1, 0, nan, 0]),
        ("code | split('_', 1) | float", [1, 1, 2, 2, nan]),
        ("tube == 'b'", [0, 1, 0, 0, 0]),
        ("name != 'b'", [1, 0, 1, 1, 1]),
        ("2 * 3", [6] * 5),
    ],
)
def test_a_variable(expression, expected, lab, run):
    found = run(lab, {"derive": {"variables": {"new": expression}}})["derive.values"]
    assert list(found.columns) == ["mass", "size", "Na+ (mM)", "new"]
    assert list(found.new) == pytest.approx(list(expected), nan_ok=True)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("sex | recode(m='male')", "male f - f male"),
        ("sex | recode({'m': 'x', 'f': 'x'}) | upper", "X X - X X"),
        ("sex | default('unknown')", "m f unknown f m"),
        ("'big' if mass > 3 else 'mid' if mass > 2 else sex", "big big - f mid"),
        ("sex ~ '/' ~ size", "m/2 f/0 - f/4 m/0.5"),
        ("code[:4]", "ctrl drug drug ctrl none"),
        ("mass > 3", "yes yes - no no"),
        ("taken | month", "2024-02 2024-03 2024-03 - 2025-04"),
        ("taken | quarter", "2024-Q1 2024-Q1 2024-Q1 - 2025-Q2"),
        ("taken | week", "2024-02-26 2024-02-26 2024-03-11 - 2025-03-31"),
        ("taken | year", "2024 2024 2024 - 2025"),
        ("size | recode({0: 'empty'})", "2 empty 3 4 0.5"),
    ],
)
def test_an_annotation(expression, expected, lab, run):
    found = run(lab, {"derive": {"annotations": {"new": expression}}})["derive.annotations"]
    assert " ".join(found.new.fillna("-")) == expected


def test_recoding_sets_the_order_of_the_levels(lab, run):
    found = run(lab, {"derive": {"annotations": {"sex": "sex | recode(f='F', m='M')"}}})
    assert list(found["derive.levels"].index[:3]) == ["sex=F", "sex=M", "sex=(missing)"]


def test_the_methods_leave_out_a_long_code_book(lab, folder):
    book = {number: f"level {number}" for number in range(9)}
    derived = {"long": f"mass | recode({book})", "short": "sex | recode(m='M')"}
    spec = {"steps": [{"derive": {"annotations": derived}}], "report": ["methods"]}
    reportgen.build(spec, data=lab, output=folder, formats=["html"])
    (page,) = folder.glob("*.html")
    assert "long as mass | recode(…); short as sex | recode(m=" in page.read_text()


def random_expression(rng, depth):
    """Ours, and the same for pandas."""
    if not depth:
        return (leaf := rng.choice(["a", "b", "c", "2.5", "3"])), leaf
    (left, same_left), (right, same_right) = (random_expression(rng, depth - 1) for _ in "lr")
    if (sign := rng.choice("+-*/?|")) == "?":
        return f"({left} if a < b else {right})", f"np.where(a < b, {same_left}, {same_right})"
    if sign == "|":
        return f"({left} | abs | sqrt)", f"np.sqrt(np.abs({same_left}))"
    right, same_right = f"({right} | abs + 1)", f"(np.abs({same_right}) + 1)"
    return f"({left} {sign} {right})", f"({same_left} {sign} {same_right})"


@pytest.mark.parametrize("seed", range(20))
def test_random_arithmetic_equals_numpys(seed, run):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(30, 3)), columns=[*"abc"])
    ours, theirs = random_expression(random.Random(seed), 4)
    found = run(frame, {"derive": {"variables": {"new": ours}}})["derive.values"].new
    np.testing.assert_allclose(found, eval(theirs, {"np": np, **frame}), rtol=1e-12)


def test_a_column_may_use_another_new_one_whichever_comes_first(lab, run):
    step = {"annotations": {"heavy": "double > 5"}, "variables": {"double": "2 * mass"}}
    assert list(run(lab, {"derive": step})["derive.annotations"].heavy[:2]) == ["yes", "yes"]


def test_a_new_column_takes_the_place_of_an_old_one(lab, run):
    step = {"variables": {"mass": "mass * 10"}, "annotations": {"size": "size"}}
    found = run(lab, {"derive": step})
    assert list(found["derive.values"].columns) == ["mass", "Na+ (mM)"]
    assert list(found["derive.values"].mass[:2]) == [40, 90]
    assert list(found["derive.annotations"]["size"]) == list(lab["size"])


def test_only_values_that_were_lost_here_are_noted(lab, run):
    found = run(lab, {"derive": {"variables": {"ratio": "mass / size"}}})
    found["derive"]
    (said,) = (each.message for each in found.notices if "ratio" in each.message)
    assert said.endswith("in one row, as after a division by zero, and is missing there: b.")


@pytest.mark.parametrize(("value", "warns"), [("M", True), ("x", False)])
def test_a_value_that_no_row_has_is_told(value, warns, lab, run):
    found = run(lab, {"derive": {"annotations": {"is": f"sex == '{value}'"}}})
    found["derive"]
    assert [each.warning for each in found.notices if f"'{value}'" in each.message] == [warns]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("body_mas_g / 2", "no column 'body_mas_g'. Did you mean 'body_mass_g'?"),
        ("species * 2", "'Adelie' is not a number"),
        ("species", "would hold text"),
        ("body_mass_g | lg", "no filter 'lg'. Did you mean 'log'?"),
        ("body mass", "as row['Debt Interest']"),
        ("log(body_mass_g)", "as in `x | round(2)`"),
        ("row", "Combine them with `| sum`"),
        ("row / body_mass_g", "Combine them first"),
        ("row['BILL*'] | sum", "Capitals count, as in 'bill_length_mm'"),
        ("1 if body_mass_g else 2", "not true or false"),
        ("sex == none", "Test for one with `| missing`"),
        ("species | month", "needs dates"),
        ("params.k", "Write `{{ params.NAME }}`"),
        ("species = 'Adelie'", "Compare with ==."),
        ("species == Adelie", "write 'Adelie' in quotes"),
        ("year > 2008-01-01", "Put a date in quotes."),
        ("year > 1 & year < 9", "with `and` or `or`"),
        ("(-year ** 2 / 2) | exp", "Write `-(x ** 2)` or `(-x) ** 2`"),
        ("-year ** 2", "has a minus before a power"),
        ("year ^ 2", "Write a power with **."),
        ("mass (g) / 2", "as row['Debt Interest']"),
        ("year / body_mass_g | percent", "`percent` cannot take a column"),
        ("body_mass_g | top", "cannot take a column"),
        ("body_mass_g | log(10)", "takes nothing in brackets"),
    ],
)
def test_a_fault_gets_its_line_and_remedy(expression, message, cli, folder):
    lines = ["data: penguins.csv", "steps:", "- derive:", "    variables:", "      fine: 1 + 1"]
    (folder / "spec.yaml").write_text("\n".join([*lines, f"      new: {expression}"]))
    done = cli("show", "spec.yaml", "derive")
    assert done.exit_code == 2
    assert "spec.yaml:6:" in done.output
    assert message in " ".join(done.output.split())


def test_totals_over_rows_in_every_storage(counts, stored, run):
    step = {
        "variables": {"share": "100 * (row['V1*'] | sum) / (row | sum)"},
        "annotations": {"seen": "(row > 0) | sum", "middle": "row | median", "spread": "row | sd"},
    }
    found = run(stored(counts), {"derive": step})["derive.table"]
    ones = [0, *range(9, 19)]
    np.testing.assert_allclose(found.share, 100 * counts[:, ones].sum(1) / counts.sum(1))
    np.testing.assert_allclose(found.seen, (counts > 0).sum(1))
    np.testing.assert_allclose(found.middle, np.median(counts, 1))
    np.testing.assert_allclose(found.spread, counts.std(1, ddof=1))
    np.testing.assert_array_equal(found.iloc[:, 3:-1], counts)


def test_sparse_data_are_never_made_dense(counts, monkeypatch):
    from scipy.sparse import csr_array

    widths, dense = [], SparseBlock.dense
    monkeypatch.setattr(SparseBlock, "dense", lambda b: widths.append(b.shape[1]) or dense(b))
    steps = [
        {"derive": {"variables": {"part": "(row['V1*'] | sum) / (row | sum) + V2"}}},
        {"select": {"where": "(row > 0) | sum > 12", "where_variables": "(column > 0) | sum > 9"}},
        {"sample": 20},
        {"transform": {"method": "standardize", "max": 1}},
    ]
    matrix = run_for({"steps": steps}, csr_array(counts), None).result(4).matrix
    assert set(matrix.map(type)) == {SparseBlock}
    assert widths == [1]


def test_row_totals_include_the_variables_that_were_not_chosen(counts, run):
    steps = [{"variable_features": 3}, {"derive": {"variables": {"all": "row | sum"}}}]
    found = run(counts, *steps)["derive.values"]
    assert found.shape[1] == 4
    np.testing.assert_array_equal(found["all"], counts.sum(1))


def test_select_by_expression_names_the_rows_that_it_cannot_judge(lab, run):
    found = run(lab, {"select": {"where": "mass > 2 and sex != 'f'"}})
    assert list(found["select"].index) == ["a", "e"]
    assert any(each.message.endswith("undecided (1): c.") for each in found.notices)


def test_variables_are_judged_on_the_rows_that_are_kept(counts, stored, run):
    step = {"where": "V24 > 5", "where_variables": "(column > 0) | mean >= 0.5 and name != 'V24'"}
    found = run(stored(counts), {"select": step})["select.values"]
    rows = counts[counts[:, 23] > 5][:, :23]
    np.testing.assert_array_equal(found, rows[:, (rows > 0).mean(0) >= 0.5])


@pytest.mark.parametrize(
    ("condition", "kept"),
    [({"unit": "mg"}, ["iron", "zinc"]), ("unit == 'g' or name | matches('z*')", ["fat", "zinc"])],
)
def test_variables_by_their_annotations(condition, kept, run):
    long = pd.DataFrame(
        {"food": [*"aaabbb"], "what": ["fat", "iron", "zinc"] * 2, "unit": ["g", "mg", "mg"] * 2}
    ).assign(amount=[0.5, 2, 9, 4, 3, 1])
    pivot = {"pivot": {"index": "food", "columns": "what", "values": "amount"}}
    found = run(long, pivot, {"select": {"where_variables": condition}})
    assert list(found["select.variables"].index) == kept


def projected(folder, fitted, new, *steps, of_new=()):
    fitted.to_csv(folder / "fitted.csv")
    new.to_csv(folder / "new.csv")
    read = [{"read": {"name": "new", "path": "new.csv"}}, *of_new]
    rows = "own" if of_new else "new"
    spec = {"data": "fitted.csv", "steps": [*steps, "pca", *read, {"project": rows}]}
    return reportgen.run(spec)


@pytest.fixture
def penguins(folder):
    return pd.read_csv("penguins.csv").dropna().rename_axis("bird").rename(lambda n: f"p{n}")


def test_new_rows_get_the_columns_with_the_fitted_statistics(penguins, folder):
    step = {
        "variables": {
            "body_mass_g": "body_mass_g / (body_mass_g | mean)",
            "bill": "row['b*m'] | sum",
        },
        "annotations": {"heavy": "flipper_length_mm > 200", "place": "island | upper"},
    }
    new = penguins[::7].drop(columns="island")
    found = projected(folder, penguins, new, {"derive": step}, {"transform": "log1p"})
    np.testing.assert_allclose(found["project.scores"], found["pca.scores"][::7], atol=1e-10)
    annotations = found["project.annotations"]
    assert list(annotations.heavy == "yes") == list(new.flipper_length_mm > 200)
    assert "place" not in annotations


def test_a_column_is_not_derived_twice(penguins, folder):
    step = {"variables": {"body_mass_g": "body_mass_g | log"}}
    own = [{"derive": {"name": "own", "of": "new", **step}}]
    found = projected(folder, penguins, penguins[::7], {"derive": step}, of_new=own)
    np.testing.assert_allclose(found["project.scores"], found["pca.scores"][::7], atol=1e-10)


def test_new_rows_may_not_bring_statistics_of_their_own(penguins, folder):
    step = {"variables": {"body_mass_g": "body_mass_g - body_mass_g | mean"}}
    own = [{"derive": {"name": "own", "of": "new", **step}}]
    with pytest.raises(ReportError, match="on their own"):
        projected(folder, penguins, penguins[:50], {"derive": step}, of_new=own)["project"]


def test_new_rows_are_told_which_input_they_lack(penguins, folder):
    steps = [
        {"derive": {"variables": {"ratio": "bill_length_mm / bill_depth_mm"}}},
        {"select": ["ratio", "body_mass_g"]},
    ]
    lean = penguins.drop(columns="flipper_length_mm")
    assert len(projected(folder, penguins, lean, *steps)["project"]) == len(lean)
    with pytest.raises(ReportError, match="use: bill_depth_mm"):
        projected(folder, penguins, lean.drop(columns="bill_depth_mm"), *steps)["project"]


@pytest.fixture
def answers():
    return pd.DataFrame({"q1": ["never", "often", None], "q2": ["often", "often", "never"]})


def test_a_pattern_recodes_many_columns_and_later_ones_see_that(answers, run):
    step = {"q*": "each | recode(never=1, often=5)", "score": "row['q*'] | mean"}
    found = run(answers, {"derive": {"variables": step}})["derive.values"]
    np.testing.assert_array_equal(found, [[1, 5, 3], [5, 5, 5], [nan, 1, 1]])


def test_a_reversed_item_counts_as_reversed(lab, run):
    step = {"size": "6 - size", "some": "row[['mass', 's*']] | sum", "all": "row | max"}
    found = run(lab, {"derive": {"variables": step}})["derive.values"]
    assert list(found.some) == [8, 15, 3, 3, 8]
    assert list(found["all"]) == [4, 9, 3.5, 4.5, 5.5]


def test_it_must_be_clear_whether_a_column_is_the_old_or_the_new_one(lab, run):
    step = {"variables": {"size": "6 - size"}, "annotations": {"score": "row | mean"}}
    with pytest.raises(ReportError, match="'score' uses 'size', which this step also replaces"):
        run(lab, {"derive": step})["derive"]


def test_mending_one_level_keeps_the_order(lab, run):
    found = run(lab, {"derive": {"annotations": {"code": "code | recode(none='drug_2')"}}})
    assert list(found["derive.levels"].filter(like="code", axis=0)["count"]) == [1, 1, 1, 2]


def test_blanks_stay_where_a_mark_on_variables_is_excluded(folder):
    (folder / "p.csv").write_text("protein,Reverse,a,b,c\nP1,,1.5,2,3\nP2,+,4,5,6.5\nP3,,7,9,8\n")
    steps = [{"select": {"where_variables": {"Reverse": {"exclude": "+"}}}}]
    found = reportgen.run({"data": {"path": "p.csv", "transpose": True}, "steps": steps})
    assert list(found["select.values"].columns) == ["P1", "P3"]
