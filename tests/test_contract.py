"""What every step and block promises, and what each command may load."""

import json
import os
import pickle
import subprocess
import sys
from operator import itemgetter
from pathlib import Path

import pytest
from kind_examples import example_files

import reportgen
from reportgen.building.compose import compose
from reportgen.building.inputs import run_for
from reportgen.document import Figure, walk
from reportgen.reference.fields import about, options_of
from reportgen.registry import block_kinds, step_kinds
from reportgen.results_file.diff import stored
from reportgen.results_file.diff.compare import compare
from reportgen.results_file.writing import results_json
from reportgen.spec.settings import Settings

STEPS, BLOCKS = list(step_kinds().values()), list(block_kinds().values())


def each(models):
    ids = [f"{'step' if model in STEPS else 'block'}-{model.kind}" for model in models]
    return pytest.mark.parametrize("model", models, ids=ids)


@pytest.fixture
def spec_for(folder):
    """Writes a spec around a kind's example, and gives its path."""

    def write(model):
        for name, text in example_files(model).items():
            (folder / name).write_text(text, encoding="utf-8")
        return Path("spec.yaml")

    return write


@each([*STEPS, *BLOCKS])
def test_it_is_documented(model):
    assert about(model).endswith(".")
    assert [option.name for option in options_of(model) if not option.about] == []
    assert all(text.endswith((".", "…")) for text in getattr(model, "results", {}).values())
    assert model.example.partition(":")[0] == model.kind
    assert model.main is None or model.main in model.model_fields


def test_the_settings_are_documented():
    assert [option.name for option in options_of(Settings) if not option.about] == []


@each(STEPS)
def test_a_step_gives_the_tables_that_it_declares(model, spec_for):
    run = run_for(spec_for(model), None, None)
    assert run.plan.steps[-1].item.model is model
    tables = run.result(len(run.plan.steps) - 1).tables()
    assert set(tables) == set(model.results)
    for make in tables.values():
        table = make()
        assert table.to_frame().shape == table.shape
        assert all(isinstance(label, str) for label in (*table.labels, *table.names))


@each(STEPS)
def test_a_step_stores_the_same_results_each_time(model, spec_for, folder, monkeypatch):
    file = folder / "spec.results.json"
    file.write_bytes(results_json(run_for(spec_for(model), None, None)))
    monkeypatch.setenv("REPORTGEN_CACHE", str(folder / "empty"))
    assert results_json(run_for(spec_for(model), None, None)) == file.read_bytes()
    assert compare(stored.read(file), stored.read(file), 1e-8) == {}


@each([step for step in STEPS if step.needs not in (None, "dataset")])
@pytest.mark.parametrize("change", ["flip", "reorder"])
def test_diff_sees_no_change_in_a_step(model, change, spec_for, folder):
    spec, files = spec_for(model), [folder / "old.json", folder / "new.json"]
    files[0].write_bytes(results_json(run_for(spec, None, None)))
    if change == "flip":
        flipped = "- pca: {orient: {PC1: bill_depth_mm, PC3: body_mass_g}}\n"
        spec.write_text(spec.read_text().replace("- pca\n", flipped))
    else:
        header, *rows = Path("penguins.csv").read_text().splitlines()
        lines = [",".join(line.split(",")[::-1]) + "\n" for line in (header, *rows[::-1])]
        Path("penguins.csv").write_text("".join(lines))
    files[1].write_bytes(results_json(run_for(spec, None, None)))
    found = compare(*map(stored.read, files), 1e-4)
    assert found
    assert [each.text for findings in found.values() for each in findings if each.real] == []


@each(BLOCKS)
def test_a_block_builds(model, spec_for):
    spec = spec_for(model)
    reportgen.validate(spec)
    for node in walk(compose(run_for(spec, None, None)).nodes):
        if isinstance(node, Figure):
            assert pickle.loads(pickle.dumps(node.draw)).func is node.draw.func
            assert node.alt.strip()
            assert "nan" not in node.alt.split()
    report = reportgen.build(spec, formats="html", jobs=1)
    assert report.passed
    assert "spec.html" in [file.name for file in report.files]


def loaded_by(*arguments):
    """The packages in the main process after a command has run."""
    script = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr))
from reportgen.cli.main import main
main()
"""
    environment = os.environ | {"PYTHONPATH": str(Path(reportgen.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stderr.splitlines()[-1]))


ANALYSIS = str(Path(__file__).parents[1] / "analyses" / "penguins.yaml")


@pytest.mark.parametrize(
    "command",
    [["--help"], ["validate", ANALYSIS], ["schema"], ["explain", "pca"]],
    ids=itemgetter(0),
)
def test_a_command_that_needs_no_data_loads_no_numpy(command):
    assert {"typer", "numpy"} & loaded_by(*command) == {"typer"}


def test_an_html_build_loads_neither_weasyprint_nor_pandas(folder):
    loaded = loaded_by("build", ANALYSIS, "--format", "html")
    assert {"numpy", "weasyprint", "pandas", "scipy.stats"} & loaded == {"numpy"}
