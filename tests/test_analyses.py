"""The shipped analyses, built whole. The figures quoted are those that the originals print."""

import html
import os
import re
import subprocess
import sys

import pytest

import reportgen
from reportgen._support.resources import shipped


def words(path):
    page = re.sub(r"<(style|script)\b.*?</\1>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def build(cli, name, *options):
    result = cli("build", shipped("analyses") / f"{name}.yaml", "--format", "html", *options)
    assert result.exit_code == 0, result.stderr


def test_the_budget_tutorial(cli, folder, shared):
    build(cli, "budget", "--data", shared / "data/budget.csv")
    solutions, student = words(folder / "budget-solutions.html"), words(folder / "budget.html")
    for printed in ["45.2%", "Welfare 0.419", "Debt Interest -0.889", "PC1 -2.839", "[1920, 1947)"]:
        assert printed in solutions
        assert printed not in student
    assert "Exercise 13" in student


def test_the_single_cell_lecture(cli, folder, shared):
    build(cli, "pbmc3k", "--data", shared / "data/pbmc3k")
    lecture = words(folder / "pbmc3k.html")
    assert "The top gene is PPBP" in lecture
    assert "94450, 50384 and 41570" in lecture
    assert "PC3 did not converge" in lecture


def test_the_offline_analyses(cli, folder):
    build(cli, "penguins")
    build(cli, "pbmc700")
    assert "PC1 carries 68.8%" in words(folder / "penguins-solutions.html")
    assert "765 genes" in words(folder / "pbmc700.html")


def test_the_tutorial_on_categories(cli, folder):
    """The shares are those of FactoMineR 2.13."""
    build(cli, "voters")
    solutions, student = words(folder / "voters-solutions.html"), words(folder / "voters.html")
    for printed in ["Dim1 (77.4%)", "Dim2 (16.7%)", "Dim1 (11.9%)", "Dim2 (8.7%)"]:
        assert printed in student
    assert "is a horseshoe" in solutions
    assert "horseshoe" not in student


def test_a_failed_check_is_shown_and_exits_1(cli, folder):
    (folder / "spec.yaml").write_text("data: penguins.csv\nchecks:\n  - data.values.shape[0] < 9")
    result = cli("build", "spec.yaml", "--format", "html")
    assert result.exit_code == 1
    assert "spec.yaml:3: check failed" in result.stderr
    assert "344 < 9" in words(folder / "spec.html")


WITHOUT_PANGO = """
import cffi
real = cffi.FFI.dlopen
def dlopen(self, name, *flags):
    if "pango" in str(name):
        raise OSError("cannot load library")
    return real(self, name, *flags)
cffi.FFI.dlopen = dlopen
from reportgen.cli.main import main
main()
"""


@pytest.mark.parametrize(("formats", "code"), [("html", 0), ("html,pdf", 2)])
def test_without_pango(folder, formats, code):
    (folder / "spec.yaml").write_text("report:\n  - text: $x^2$")
    command = [sys.executable, "-c", WITHOUT_PANGO, "build", "spec.yaml", "--format", formats]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == code
    assert (folder / "spec.html").exists() == (code == 0)
    assert ("apt-get install libpango" in result.stderr) == (code == 2)
    assert result.stdout.split() == (["spec.html", "spec.results.json"] if code == 0 else [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_only(folder):
    import pty

    (folder / "spec.yaml").write_text("data: penguins.csv\nsteps: [missing, pca]")
    command = [sys.executable, "-m", "reportgen", "show", "spec.yaml", "pca.variance"]
    assert b"Step" not in subprocess.run(command, capture_output=True).stderr
    screen, terminal = pty.openpty()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"Step 3 of 3, pca" in os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf_8(folder):
    name = (folder / "penguins.csv").rename(folder / "caf\udce9.csv")
    report = reportgen.build(name, formats="html")
    assert "caf\ufffd.csv" in words(report.files[0])
