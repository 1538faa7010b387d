import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import reportgen
from reportgen._support.resources import shipped
from reportgen.cli.main import app
from reportgen.engine.run import Run


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("REPORTGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
    # Or builds that fail on purpose would annotate the workflow that runs the tests.
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture(scope="session")
def shared():
    """Reference cases and other people's data, which lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no ../shared folder")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds penguins.csv."""
    shutil.copy(shipped("data") / "penguins.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder):
    """Runs the command in this process, in `folder`."""

    def run(*arguments):
        return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)

    return run


SPEC = """\
title: Penguins
params: {kept: 3}
data: penguins.csv
steps:
  - missing: drop
  - pca: {components: "{{ params.kept }}"}
report:
  - text: PC1 has {{ pca.variance.percent.PC1 | round(2) }}% of $\\sum_j \\lambda_j$.
  - table: {result: pca.loadings, id: tbl-loadings, caption: The loadings.}
checks:
  - pca.variance.percent.PC1 > 50
"""


@pytest.fixture
def write_spec(folder):
    """Writes the usual spec, with more blocks and with each (old, new) replaced."""

    def write(*changes, blocks=(), name="spec.yaml"):
        text = SPEC.replace("checks:", "".join(f"  - {block}\n" for block in blocks) + "checks:")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        return Path(name)

    return write


@pytest.fixture
def build(folder):
    """Builds HTML in this process, and gives the contents of the files by name."""

    def run(spec="spec.yaml", **options):
        report = reportgen.build(spec, **{"output": "out", "formats": "html", "jobs": 1} | options)
        return {path.name: path.read_bytes() for path in report.files}

    return run


@pytest.fixture
def performed(monkeypatch):
    """The names of the steps that this process computes."""
    names, perform = [], Run.perform

    def spy(run, position):
        names.append(run.plan.steps[position].name)
        return perform(run, position)

    monkeypatch.setattr(Run, "perform", spy)
    return names


@pytest.fixture
def launch():
    """Starts the command in a new process, after the Python code `first`."""

    def start(*arguments, first="", env=None, **options):
        script = f"{first}\nfrom reportgen.cli.main import main\nmain()"
        source = {"PYTHONPATH": str(Path(reportgen.__file__).parents[1])}
        return subprocess.Popen(
            [sys.executable, "-c", script, *map(str, arguments)],
            env=os.environ | source | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return start


@pytest.fixture
def command(launch):
    """Runs the command in a new process, and gives its standard error."""

    def run(*arguments, status=0, **options):
        process = launch(*arguments, **options)
        _, errors = process.communicate(timeout=300)
        assert process.returncode == status, errors
        return errors

    return run


@pytest.fixture
def contents():
    return lambda folder: {p.name: p.read_bytes() for p in Path(folder).iterdir() if p.is_file()}
