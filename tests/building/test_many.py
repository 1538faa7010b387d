"""Folders of specs, and a report for each value."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.registry import load_plugins

HTML = ["--format", "html", "-o", "out"]
COUNTS = """
import os
from reportgen.kinds import Step

class Count(Step):
    kind = "count"
    then: str = ""

    def run(self, source, context):
        with open("runs", "a") as file:
            file.write("x")
        if self.then == "die":
            os.kill(os.getpid(), 9)
        return 1 / 0 if self.then == "fail" else source
"""


@pytest.fixture
def plugin(folder):
    Path("count.py").write_text(COUNTS)
    yield ["--plugin", "count.py"]
    load_plugins([])


def results(name):
    return json.loads(Path(f"out/{name}.results.json").read_text())["steps"]


def links():
    return re.findall(r'href="\./([^"]*)">HTML', Path("out/index.html").read_text())


def test_a_folder_is_built_whole_whatever_fails_in_it(write_spec, command, plugin):
    data = ("penguins.csv", "../penguins.csv")
    write_spec(data, ("Penguins", "A <b>"), name="specs/a #1.yaml")
    write_spec(data, ("> 50", "> 99"), name="specs/b.yml")
    write_spec(data, blocks=["exercise: {question: Why, solution: Because.}"], name="specs/c.yaml")
    write_spec(data, ("missing", "misspelt"), name="specs/d.yaml")
    for then in ("die", "fail"):
        write_spec(
            data, ("report:", f"  - count: {{then: {then}}}\nreport:"), name=f"specs/{then}.yaml"
        )
    Path("specs/_base.yaml").write_text("steps: [nonsense]")
    Path("specs/blocks.yaml").write_text("# To include.\n- scree")
    said = command("build", "specs", *HTML, "-j", "2", *plugin, status=2)
    assert "4 of 6 reports failed: b, d, die and fail." in said
    assert "was killed" in said
    assert "ZeroDivisionError" in said
    assert links() == ["a%20%231.html", "b.html", "c.html"]
    page = Path("out/index.html").read_text()
    assert "A &lt;b&gt;" in page
    assert (page.count("Not built"), page.count("A check failed")) == (3, 1)


@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_shared_steps_run_once_and_change_no_report(write_spec, cli, plugin, contents, cache):
    write_spec(("  - pca:", "  - count\n  - pca:"))
    outcome = cli("build", "spec.yaml", *HTML, "--each", "kept=1,2,3", *plugin, *cache)
    assert outcome.exit_code == 0, outcome.stderr
    assert Path("runs").read_text() == "x"
    assert [results(f"spec-{n}")["pca"]["options"]["components"] for n in (1, 2, 3)] == [1, 2, 3]
    together = contents("out")
    cli("build", "spec.yaml", *HTML, "--each", "kept=2", "--no-index", "--no-cache", *plugin)
    assert contents("out") == together


def test_each_level_gets_the_analysis_of_its_own_rows(write_spec):
    write_spec(("> 50", "> 30"))
    outcomes = reportgen.build_many("spec.yaml", each="species", output="out", formats="html")
    groups = pd.read_csv("penguins.csv").groupby("species")
    assert sorted(links()) == [f"spec-{species}.html" for species, _ in groups]
    assert all(outcome.passed for outcome in outcomes)
    for species, rows in groups:
        alone = reportgen.run("spec.yaml", data=rows)["pca.variance"].percent.PC1
        page = Path(f"out/spec-{species}.html").read_text()
        assert f"PC1 has {alone:.2f}%" in page
        assert f"species = {species}" in page


def test_awkward_values_get_files_of_their_own_inside_the_folder(folder):
    values = ["../up", "a/b", "a b", "A B", "solutions", "日本", ""]
    spec = {"params": {"who": "x"}, "report": [{"text": "For {{ params.who }}."}]}
    outcomes = reportgen.build_many([spec], each={"who": values}, output="out", formats="html")
    pages = [outcome.files[0] for outcome in outcomes]
    assert {page.parent for page in pages} == {Path("out")}
    assert len({page.name.casefold() for page in pages}) == len(values)
    assert all(f"For {v}." in page.read_text() for v, page in zip(values, pages, strict=True))


@pytest.mark.parametrize(
    ("each", "message"),
    [
        ("specie", "no parameter or annotation 'specie'. Did you mean 'species'?"),
        ("species=Emperor", "there is no species 'Emperor'"),
        ("kept", "give the values of 'kept'"),
        ("kept=", "would give 0 reports"),
    ],
)
def test_a_bad_each_is_explained(write_spec, cli, each, message):
    outcome = cli("build", write_spec(), *HTML, "--each", each)
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert not Path("out").exists()


def test_somebody_elses_index_is_kept(write_spec, cli):
    Path("out").mkdir()
    Path("out/index.html").write_text("Mine.")
    outcome = cli("build", write_spec(), *HTML, "--each", "kept=2")
    assert outcome.exit_code == 2
    assert "--no-index" in outcome.stderr
    assert Path("out/index.html").read_text() == "Mine."


SITES = "id,site,x,y\nA,{0},1,2\nB,{0},2,5\nC,{0},4,3\nA,{1},11,2\nB,{1},12,7\nD,{1},14,3\n"


@pytest.mark.parametrize(
    ("header", "oslo", "lyon", "respelt"),
    [
        ("site", "Oslo", "Lyon", "Oslo"),
        ("Site", "Oslo", "Lyon", "OSLO"),
        ("site", "01", "2", "1"),
        ("site", "1", "2", "1.0"),
        ("site", "a", "A", "a"),
    ],
)
@pytest.mark.parametrize("unique", [False, True])
def test_each_filters_every_table_that_is_read(cli, header, oslo, lyon, respelt, unique):
    Path("a.csv").write_text(SITES.format(oslo, lyon) + "E,Rome,1,1\n")
    rows = [("Ola", respelt), ("Lea", lyon), ("Odd", respelt)][: 3 - unique]
    Path("b.csv").write_text(f"{header},who,n\n" + "".join(f"{s},{w},{len(w)}\n" for w, s in rows))
    Path("c.csv").write_text("unit,factor\ngram,1\ntonne,2\n")
    Path("spec.yaml").write_text(
        "data: {path: a.csv, categorical: site}\n"
        "steps: [read: {name: staff, path: b.csv}, read: {name: units, path: c.csv}]\n"
        "report: [table: staff, table: units, table: staff.summary]"
    )
    for _ in ("computed", "from the cache"):
        outcome = cli("build", "spec.yaml", *HTML, "--each", "site", "-j", 1)
        assert outcome.exit_code == 0, outcome.stderr
        pages = [Path("out", link).read_text() for link in links()]
        for site, names in ((oslo, ["Ola"]), (lyon, ["Lea"]), ("Rome", [])):
            (page,) = (page for page in pages if f"site = {site}<" in page)
            assert re.findall(">(Ola|Lea|tonne)<", page) == [*names, "tonne"]


@pytest.mark.parametrize("each", ["site", "site=Lyon"])
def test_an_index_need_only_be_unique_within_each_level(cli, each):
    Path("a.csv").write_text(SITES.format("Oslo", "Lyon"))
    Path("spec.yaml").write_text("data: {path: a.csv, index: id}\nsteps: [pca]")
    assert cli("build", "spec.yaml", *HTML, "--each", each).exit_code == 0
    assert results("spec-Lyon")["pca"]["tables"]["scores"]["rows"] == ["A", "B", "D"]
    assert "both have the label 'A'" in cli("build", "spec.yaml", *HTML).stderr
    Path("a.csv").write_text(SITES.format("Oslo", "Lyon") + "B,Lyon,1,1\n")
    assert "line 6 and line 8: both" in cli("build", "spec.yaml", *HTML, "--each", each).stderr


@pytest.mark.parametrize(
    "use",
    [
        "pca: {of: new, name: other}]\nreport: [scree",
        "project: new]\nreport: [individuals",
        "]\nreport: [chart: {result: new, type: scatter, x: x, y: y}",
    ],
)
def test_nothing_is_computed_from_a_table_with_no_row_of_the_level(cli, use):
    Path("a.csv").write_text(SITES.format("Oslo", "Lyon"))
    Path("b.csv").write_text(SITES.format("Oslo", "Oslo"))
    steps = "pca, read: {name: new, path: b.csv}"
    Path("spec.yaml").write_text(f"data: a.csv\nsteps: [{steps}, {use}]")
    said = cli("build", "spec.yaml", *HTML, "--each", "site").stderr
    assert re.search("for site = Lyon, .* has no (row|numbers)", said), said
    assert links() == ["spec-Oslo.html"]
