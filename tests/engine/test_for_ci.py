"""Exit codes, and the files that other programs read."""

import csv
import html
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import reportgen

HTML = ["--format", "html", "-j", "1"]
FAILING = ("> 50", "> 50\n  - {that: pca.variance.percent.PC2 > 90, name: 'PC2 <is> *100%*'}")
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
def test_make_reads_the_depfile(write_spec, cli):
    Path("my notes #1 $a.md").write_text("Hello.")
    write_spec(blocks=["include: 'my notes #1 $a.md'"])
    cli("build", "spec.yaml", *HTML, "--depfile", "spec.d")
    Path("Makefile").write_text("spec.html:\n\ttrue\n-include spec.d\n")

    def is_current():
        return {0: True, 1: False}[subprocess.run(["make", "-q"]).returncode]

    for name in ("my notes #1 $a.md", "penguins.csv", "spec.yaml"):
        assert is_current()
        os.utime(name, (4e9, 4e9))
        assert not is_current()
        os.utime(name, (1e9, 1e9))
    Path("my notes #1 $a.md").unlink()
    assert not is_current()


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
