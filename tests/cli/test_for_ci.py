"""Exit codes, and the files that other programs read."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import reportgen

HTML = ["--format", "html", "-j", "1"]
FAILING = ("> 50", "> 50\n  - {that: pca.variance.percent.PC2 > 90, name: 'PC2 <is> *100%*'}")
AWKWARD = ["my notes #1 $a.md", "a;b.md", "n=3.md", "Ann's 5%.md", "a|b [1]: c.md"]
WARNING = ("  - pca: {", "  - transform: pareto\n  - pca: {scale: true, ")


def test_a_failed_check_shows_its_values_marks_the_report_and_exits_1(write_spec, cli):
    write_spec(FAILING)
    for _ in ("computed", "from the cache"):
        outcome = cli("build", "spec.yaml", *HTML)
        assert outcome.exit_code == 1
        assert re.search(r"spec.yaml:12: check failed: PC2 .* \(19\.3\d* > 90\)", outcome.stderr)
        assert "1 of 2 checks failed" in Path("spec.html").read_text()


def test_strict_fails_on_a_warning_even_from_the_cache_and_not_on_a_note(write_spec, cli):
    assert cli("build", write_spec(), *HTML, "--strict").exit_code == 0
    assert cli("build", write_spec(WARNING), *HTML).exit_code == 0
    outcome = cli("build", "spec.yaml", *HTML, "--strict")
    assert outcome.exit_code == 1
    assert "spec.yaml:7: warning: The PCA scales" in outcome.stderr


def test_junit_has_each_check_warning_and_broken_spec(write_spec, cli):
    write_spec(FAILING, WARNING)
    write_spec(("penguins.csv", '"absent\\x01.csv"'), name="broken.yaml")
    outcome = cli("build", "spec.yaml", "broken.yaml", *HTML, "--strict", "--junit", "ci/out.xml")
    assert outcome.exit_code == 2
    root = ElementTree.parse("ci/out.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["5", "2", "1"]
    failed = root.find("testsuite[@name='spec']/testcase[@name='PC2 <is> *100%*']")
    assert (failed.get("file"), failed.get("line")) == ("spec.yaml", "13")
    assert failed.find("failure").text.endswith("> 90")
    assert "absent" in root.find("testsuite[@name='broken']/testcase/error").text


def test_a_refused_command_replaces_the_junit_file_and_keeps_the_depfile(write_spec, cli):
    arguments = ["build", write_spec(), *HTML, "--junit", "out.xml", "--depfile", "out.d"]
    cli(*arguments)
    rules = Path("out.d").read_text()
    assert cli(*arguments, "--edition", "teacher").exit_code == 2
    assert "no edition 'teacher'" in ElementTree.parse("out.xml").find(".//error").text
    assert Path("out.d").read_text() == rules


def test_github_gets_annotations_and_a_summary(write_spec, cli, monkeypatch, folder):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder.parent))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("Earlier.\n")
    said = cli("build", write_spec(FAILING, WARNING, name="a,b.yaml"), *HTML).stderr
    warning, error = [line for line in said.splitlines() if line.startswith("::")]
    assert warning.startswith(f"::warning file={folder.name}/a%2Cb.yaml,line=7,")
    assert re.match(r"::error file=[^,]*,line=13,title=[^:]*::PC2 <is> \*100%25\* ", error)
    summary = Path("summary.md").read_text()
    assert summary.startswith("Earlier.\n### a,b: failed\n")
    assert "342 individuals and 4 variables. Variance: PC1 68.8%" in summary
    assert r"PC2 \<is\> \*100%\*" in summary


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
@pytest.mark.parametrize("notes", AWKWARD)
def test_make_reads_the_depfile(write_spec, cli, notes):
    Path(notes).write_text("Hello.")
    spec = write_spec(blocks=[f'include: "{notes}"'], name=f"{notes}.yaml")
    cli("build", spec, *HTML, "--depfile", "spec.d")
    Path("Makefile").write_text("%.html:\n\ttrue\ninclude spec.d\n")

    # Make has no way to name a goal with `=`, and takes none with `%` by default.
    command = ["make", "-q", *([f"{notes}.html"] if "%" in notes else [])]

    def is_current():
        return {0: True, 1: False}[subprocess.run(command).returncode]

    for name in (notes, "penguins.csv", spec):
        assert is_current()
        os.utime(name, (4e9, 4e9))
        assert not is_current()
        os.utime(name, (1e9, 1e9))
    Path(notes).unlink()
    assert not is_current()


@pytest.mark.parametrize("notes", AWKWARD)
def test_the_manuals_snakemake_recipe_reads_the_depfile(write_spec, cli, notes):
    Path(notes).write_text("Hello.")
    cli("build", write_spec(blocks=[f'include: "{notes}"']), *HTML, "--depfile", "site/spec.d")
    manual = (Path(__file__).parents[2] / "docs" / "ci.md").read_text(encoding="utf-8")
    exec(re.search("### Snakemake\n+```python\n(.*?)\nrule ", manual, re.DOTALL)[1], names := {})
    found = names["read_last_time"](SimpleNamespace(name="spec"))
    assert set(found) == {"spec.yaml", notes, "penguins.csv"}


def test_checks_with_one_name_are_separate_junit_cases(write_spec, cli):
    names = enumerate(["A", "A (2)", "A"])
    checks = "".join(f"\n  - {{that: {n} < 2, name: {name}}}" for n, name in names)
    cli("build", write_spec(("> 50", f"> 50{checks}")), *HTML, "--junit", "out.xml")
    cases = {case.get("name"): len(case) for case in ElementTree.parse("out.xml").iter("testcase")}
    assert list(cases.items())[2:] == [("A", 0), ("A (2)", 0), ("A (3)", 1)]


def test_github_gets_no_more_than_it_keeps_and_the_gravest_first(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("x" * (2**20 - 12_000) + "\n")
    Path("specs").mkdir()
    for number in range(5):
        checks = [{"that": "1 > 2", "name": "Long. " * 150}] * 4
        Path(f"specs/{number}.yaml").write_text(json.dumps({"checks": checks}))
    Path("specs/last.yaml").write_text("report: [absent]")
    said = cli("build", "specs", *HTML).stderr
    first, *_, last = errors = [line for line in said.splitlines() if line.startswith("::error")]
    assert len(errors) == 10
    assert "absent" in first
    assert "12 more, in 2, 3 and 4." in last
    summary = Path("summary.md").read_text()
    assert len(summary.encode()) <= 2**20
    assert "x\n### last: not built" in summary
    assert "no room here for 3 more reports, of which 3 failed" in summary


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [("explain pca", "≥"), ("show λ.csv data.values", "Ж"), ("init λ.csv", "λ.yaml")],
)
def test_output_into_a_windows_pipe_keeps_every_letter(folder, launch, arguments, printed):
    Path("λ.csv").write_text("a,Ж\n1,2\n2,5\n4,3\n", encoding="utf-8")
    process = launch(*arguments.split(), env={"PYTHONIOENCODING": "cp1252"}, encoding="utf-8")
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert printed in output


def test_tables_and_figures_are_exported_for_each_edition(write_spec, build):
    data = Path("penguins.csv")
    data.write_text(data.read_text().replace("body_mass_g", "=1+1"))
    write_spec(blocks=["exercise: {question: 'Why?', solution: [scree]}"])
    plain = build()
    assert plain.items() <= build(export="csv,svg,png").items()
    assert os.listdir("out/spec_files") == ["tbl-loadings.csv"]  # noqa: PTH208
    folder = Path("out/spec-solutions_files")
    _, *rows = csv.reader((folder / "tbl-loadings.csv").read_text().splitlines())
    assert rows[-1][0] == "'=1+1"
    loadings = reportgen.run("spec.yaml")["pca.loadings"].to_numpy()
    np.testing.assert_array_equal(np.array(rows)[:, 1:].astype(float), loadings)
    assert ElementTree.parse(folder / "figure-1.svg").getroot().tag.endswith("svg")
    with Image.open(folder / "figure-1.png") as image:
        assert image.getpixel((0, 0)) == (255, 255, 255, 255)
        assert len(image.getcolors(10**6)) > 10


def test_a_report_shows_itself_in_a_notebook_and_lists_its_inputs(write_spec):
    Path("theme").mkdir()
    Path("theme/main.html.j2").write_text("{% extends theme %}")
    write_spec(("title", "templates: theme\ntitle"))
    for _ in ("computed", "from the cache"):
        report = reportgen.build("spec.yaml", formats="html", jobs=1)
        names = {"spec.yaml", "penguins.csv", "theme/main.html.j2"}
        assert set(map(str, report.inputs)) == names
        assert report.results.pca.scores.shape == (342, 3)
    framed = re.fullmatch('<iframe [^<>]* srcdoc="([^"]*)"></iframe>', report._repr_html_())
    assert re.sub("<base [^>]*>", "", html.unescape(framed[1])) == Path("spec.html").read_text()


def test_the_manuals_python_example_runs(folder):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert names["loadings"].shape == (4, 4)
    assert [outcome.files[0].name for outcome in names["by_island"]] == [
        f"report-{island}.html" for island in ("Biscoe", "Dream", "Torgersen")
    ]
