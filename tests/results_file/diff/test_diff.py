"""Simulations: data are changed in a known way, and `diff` must say so, or stay silent."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from reportgen.results_file import excerpt, writing

SPECTRUM = [16, 9, 5, 3, 2, 1]


def axes(seed, width=6):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(width, 6)))[0]


def simulated(vectors, spectrum=SPECTRUM, rows=60):
    """Data whose sample covariance has exactly these eigenvectors and eigenvalues."""
    noise = np.random.default_rng(99).normal(size=(rows, len(spectrum)))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt((rows - 1) * np.array(spectrum))
    names = [f"v{at}" for at in range(len(vectors))]
    return pd.DataFrame(scores @ vectors.T + 3, [f"r{at}" for at in range(rows)], names)


def turned(vectors, first, second, degrees):
    rotation = np.eye(6)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rotation[np.ix_([first, second], [first, second])] = [[cos, -sin], [sin, cos]]
    return vectors @ rotation


def spec(*later, **options):
    return {"data": {}, "steps": [{"pca": {"scale": False, **options}}, *later]}


LATER = ({"reconstruct": 2}, {"power_method": {"components": 2, "iterations": 300}})


@pytest.fixture
def diff(stored, cli):
    def run(old, new, old_spec=None, new_spec=None, options=()):
        old_spec = old_spec or spec()
        files = stored("old", old_spec, old), stored("new", new_spec or old_spec, new)
        result = cli("diff", *files, *options)
        assert result.exit_code == ("changed  " in result.stdout), result.output
        return result

    return run


@pytest.fixture(params=["whole", "sketched"])
def width(request, monkeypatch):
    """The number of variables, with limits lowered so that the larger tables are sketched."""
    if request.param == "whole":
        return 6
    monkeypatch.setattr(excerpt, "MOST_ROWS", 50)
    monkeypatch.setattr(writing, "_MOST_CELLS_SUMMARISED", 0)
    return 700


def test_the_same_results_agree(diff):
    data = simulated(axes(0))
    assert diff(data, data, spec(*LATER)).stdout == "The results agree.\n"


@pytest.mark.parametrize("seed", range(3))
def test_a_flip_is_no_change(diff, seed, width):
    vectors = axes(seed, width)
    data = simulated(vectors)
    ends = [data.columns[at] for at in (vectors[:, 1].argmax(), vectors[:, 1].argmin())]
    result = diff(data, data, *(spec(*LATER, orient={"PC2": name}) for name in ends))
    assert result.exit_code == 0
    assert "the sign of PC2 flipped" in result.stdout


@pytest.mark.parametrize("seed", range(3))
def test_rounding_is_no_change(diff, seed, width):
    data = simulated(axes(seed, width))
    plan = spec(LATER[0], components=6)
    assert diff(data, data.astype("float32").astype(float), plan).exit_code == 0
    assert diff(data, data.round(6), plan).exit_code == 0


def test_means_of_zero_are_not_compared_by_their_rounding_errors(diff):
    data = simulated(axes(0, 2600), rows=8)
    plan = {"data": {}, "steps": [{"transform": "center"}, "pca"]}
    assert diff(data, data.iloc[::-1].round(9), plan).exit_code == 0


def test_rounding_is_no_change_along_a_faint_axis(diff):
    data = simulated(axes(0), [16, 9, 5, 3, 2, 1e-7])
    assert diff(data, data.round(6), spec({"cluster": 3})).exit_code == 0


def test_rounding_that_raises_the_rank_is_no_change(diff):
    data = simulated(axes(0), [16, 9, 5, 3, 0, 0])
    assert diff(data, data.round(5)).exit_code == 0


@pytest.mark.parametrize("labelled", [True, False])
def test_reordering_is_no_change(diff, width, labelled):
    data = simulated(axes(1, width))
    shuffled = data.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
    if not labelled:
        data, shuffled = data.reset_index(drop=True), shuffled.reset_index(drop=True)
    result = diff(data, shuffled, spec(*LATER), spec(*LATER, sign="sum"))
    assert result.exit_code == 0
    assert "another order" in result.stdout


@pytest.mark.parametrize("kept", [2, 6])
@pytest.mark.parametrize("degrees", [0.5, 30, 90])
def test_a_turn_among_tied_components_is_no_change(stored, cli, width, kept, degrees):
    """With two components kept, the tie is with one that the file does not hold."""
    vectors, spectrum = axes(2, width), [16, 9.004, 9, 3, 2, 1]
    files = [
        stored(name, spec(components=kept), simulated(each, spectrum))
        for name, each in (("old", vectors), ("new", turned(vectors, 1, 2, degrees)))
    ]
    for file in files:
        # The simulation turns the rows too, which a solver's choice of axes would not.
        content = json.loads(file.read_text())
        del content["steps"]["data"]
        content["steps"]["pca"]["tables"]["scores"] |= {"columns": {}, "sketch": None}
        file.write_text(json.dumps(content))
    result = cli("diff", *files)
    assert result.exit_code == 0, result.stdout
    assert ("turned among tied components" in result.stdout) == (degrees > 1)


def test_exactly_tied_axes_may_fall_anywhere(diff):
    data = simulated(axes(3), [16, 9, 9, 9, 2, 1])
    result = diff(data, data.round(9).iloc[::-1, ::-1], spec({"reconstruct": 4}, LATER[1]))
    assert result.exit_code == 0
    assert "turned among tied components" in result.stdout


@pytest.mark.parametrize("degrees", [0.1, 2, 20])
@pytest.mark.parametrize("seed", range(2))
def test_a_turn_is_measured(diff, width, seed, degrees):
    vectors = axes(seed, width)
    text = diff(simulated(vectors), simulated(turned(vectors, 0, 3, degrees))).stdout
    found = dict(re.findall(r"(PC\d): turned by (?:about )?([\d.]+)°", text))
    assert found.keys() == {"PC1", "PC4"}
    assert float(found["PC1"]) == pytest.approx(degrees, rel=1e-2 if width == 6 else 0.2)
    assert "eigenvalue" not in text


def test_the_variable_that_moved_most_is_named_first(diff):
    vectors = axes(4)
    after = turned(vectors, 0, 5, 5)
    text = diff(simulated(vectors), simulated(after)).stdout
    most = abs(after[:, 0] - vectors[:, 0]).argmax()
    assert f"PC1: turned by 5.00°; moved most: v{most} (" in text
    assert "the plane of PC1 and PC2 turned by 5.00°" in text


def test_an_eigenvalue_alone(diff):
    text = diff(simulated(axes(0)), simulated(axes(0), [16, 9, 5.01, 3, 2, 1])).stdout
    assert re.findall("PC.: .*", text) == ["PC3: eigenvalue 5.000 → 5.010 (13.9% → 13.9%)"]


def test_axes_that_trade_places(diff):
    text = diff(simulated(axes(0)), simulated(axes(0), [16, 9, 3, 5, 2, 1])).stdout
    assert "PC3: turned by 90.0°, to 0° from the old PC4" in text


def test_two_swapped_samples_are_a_change(diff, width):
    data = simulated(axes(0, width), rows=900)
    result = diff(data, data.rename(index={"r3": "r7", "r7": "r3"}))
    assert result.exit_code == 1
    assert "scores:" in result.stdout
    assert "turned" not in result.stdout


def test_one_mistyped_value_is_a_change_in_any_unit(diff):
    data = simulated(axes(0)) * [1e9, 1, 1, 1, 1, 1e-9]
    wrong = data.copy()
    wrong.iloc[5, 5] *= 1.05
    text = diff(data, wrong, spec(scale=True)).stdout
    assert "mean of v5" in text
    assert "eigenvalue" in text


def test_lost_rows_variables_and_steps(diff):
    data = simulated(axes(0))
    text = diff(data, data.drop(index="r3", columns="v2"), spec({"reconstruct": 2}), spec()).stdout
    for line in ("loses 1 step: reconstruct", "individuals: 60 → 59", "loses 1 variable: v2"):
        assert line in text


def test_a_later_step_and_its_option(diff):
    data = simulated(axes(0))
    text = diff(data, data, spec({"reconstruct": 2}), spec({"reconstruct": 3})).stdout
    assert text == ("reconstruct\n  changed  option components: 2 → 3\nThe results differ.\n")
    text = diff(data, data, *(spec({"power_method": {"iterations": n}}) for n in (2, 3))).stdout
    assert "note     option iterations: 2 → 3" in text
    assert "changed  iterations: gains 3 rows: PC1:3, PC2:3 and PC3:3" in text


def test_a_check_that_starts_to_fail(diff):
    plan = spec() | {"checks": ["pca.variance.eigenvalue.PC1 < 17"]}
    text = diff(simulated(axes(0)), simulated(axes(0), [18, 9, 5, 3, 2, 1]), plan).stdout
    assert "now fails: pca.variance.eigenvalue.PC1 < 17" in text


def test_tolerance(diff):
    data = simulated(axes(0))
    assert diff(data, data.round(2)).exit_code == 1
    assert diff(data, data.round(2), options=["--tolerance", "0.05"]).exit_code == 0


def test_folders_and_reports_stand_for_their_results(stored, cli, folder):
    data = simulated(axes(0))
    for name in ("a/one", "a/two", "b/one"):
        stored(name, spec(), data)
    assert cli("diff", "a/one.html", "b/one.pdf").exit_code == 0
    assert cli("diff", "a", "b/one.html").exit_code == 0
    assert cli("diff", "a", "b").stdout == "two\n  changed  only in a\nThe results differ.\n"
    shutil.copy("a/two.results.json", "b")
    assert cli("diff", "a", "b").exit_code == 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "not complete JSON"),
        (lambda text: "[1]", "not a results file"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade reportgen"),
        (lambda text: text.replace('"eigenvalue"', '"other"'), "damaged at steps.pca"),
        (lambda text: text.replace('"rows": ["r0",', '"rows": ['), "damaged at steps.pca.tables"),
    ],
)
def test_a_bad_file_gets_a_message(stored, cli, folder, damage, message):
    good = stored("good", spec(), simulated(axes(0)))
    (folder / "bad.json").write_text(damage(good.read_text()))
    result = cli("diff", good, "bad.json")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_missing_file_gets_a_message(cli):
    assert "there is no .results.json file in ." in cli("diff", ".", ".").stderr
    assert "cannot read no.json" in cli("diff", "no.json", "no.json").stderr


def test_clusters_are_matched_whatever_their_numbers(diff):
    """They are numbered by size, so two that trade ranks trade names."""
    centres = np.repeat([[9, 0, 0], [0, 9, 0], [0, 0, 9]], [30, 21, 20], axis=0)
    values = centres + np.random.default_rng(0).normal(size=centres.shape)
    data = pd.DataFrame(values, [f"r{at}" for at in range(71)], ["x", "y", "z"])
    text = diff(data, data.drop(index=["r30", "r31"]), spec({"cluster": 3})).stdout
    assert "C2 was C3 and C3 was C2" in text
    assert "levels: 1 value changed: count of cluster=C2 (21 → 19)" in text
