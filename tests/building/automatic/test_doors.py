"""Bare data through `build`, `show`, `init` and Python."""

import json
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen.building.automatic.draft import Draft
from reportgen.building.automatic.lines import value
from reportgen.building.compose import compose
from reportgen.document import Prose
from reportgen.errors import Problems
from reportgen.readers import dataset
from reportgen.spec import tree
from reportgen.spec.load import load

NAMES = ["{{ x }}", "a: b", "$x$", "NO", "null", "*a #b", "it's \\beta", "{{{ '", "<b>", "1e3"]


def test_init_writes_the_spec_of_the_automatic_report(cli, folder):
    assert cli("build", "penguins.csv", "-o", "bare", "--format", "html").exit_code == 0
    assert cli("init", "penguins.csv", "-o", "specs/deep/penguins.yaml").exit_code == 0
    spec = folder / "specs/deep/penguins.yaml"
    assert "  path: ../../penguins.csv\n" in spec.read_text()
    assert cli("build", spec, "-o", "written", "--format", "html").exit_code == 0
    page = (folder / "bare/penguins.html").read_text()
    # Only the provenance tells them apart, since it names the spec. The stamp digests it.
    provenance = re.compile('class="provenance".*?</main>|<!-- reportgen-stamp .*? -->', re.DOTALL)
    written = (folder / "written/penguins.html").read_text()
    assert provenance.sub("", page) == provenance.sub("", written)
    assert page.index("What was read") < page.index("Findings")


def test_init_points_editors_to_the_schema(cli, folder):
    assert cli("init", "penguins.csv", "-o", "specs/a.yaml").exit_code == 0
    first = (folder / "specs/a.yaml").read_text().splitlines()[0]
    schema = folder / "specs" / first.removeprefix("# yaml-language-server: $schema=")
    assert json.loads(schema.read_text()) == json.loads(cli("schema").stdout)
    schema.write_text("mine")
    assert cli("init", "penguins.csv", "-o", "specs/b.yaml").exit_code == 0
    assert schema.read_text() == "mine"


def test_init_never_overwrites(cli, folder):
    (folder / "penguins.yaml").write_text("mine")
    outcome = cli("init", "penguins.csv")
    assert outcome.exit_code == 2
    assert "penguins.yaml exists" in outcome.stderr
    assert (folder / "penguins.yaml").read_text() == "mine"


def test_init_finds_the_data_from_a_linked_folder(cli, folder):
    (folder / "a/b").mkdir(parents=True)
    (folder / "link").symlink_to("a/b")
    assert cli("init", "penguins.csv", "-o", "link/spec.yaml").exit_code == 0
    assert cli("show", "link/spec.yaml", "data.summary").exit_code == 0


def test_init_fits_the_data_as_its_options_read_them(cli, folder, counts):
    genes = pd.DataFrame(counts.T).add_prefix("c").add_prefix("g", axis=0)
    genes.to_csv(folder / "genes.csv")
    pd.DataFrame({"kind": ["a"] * 100 + ["b"] * 100}, genes.columns).to_csv(
        folder / "cells.csv", index_label="cell"
    )
    options = ["--set", "transpose=true", "--set", "metadata=cells.csv"]
    assert cli("init", "genes.csv", "-o", "in/spec.yaml", *options).exit_code == 0
    spec = (folder / "in/spec.yaml").read_text()
    for line in ("  transpose: true", "  metadata: ../cells.csv", "- normalize", "color: kind"):
        assert line in spec


def test_a_build_reads_once(folder, monkeypatch):
    calls, read = [], dataset.read_dataset
    monkeypatch.setattr(dataset, "read_dataset", lambda *a: calls.append(a) or read(*a))
    report = reportgen.build("penguins.csv", formats="html")
    assert len(calls) == 1
    assert len([each for each in report.results.notices if "4 and 272" in each.message]) == 1


def test_showing_the_data_needs_no_pca(cli, folder):
    (folder / "flat.csv").write_text("a,b\n1.5,2\n1.5,2\n1.5,2\n")
    assert cli("show", "flat.csv", "data.summary").exit_code == 0
    outcome = cli("build", "flat.csv")
    assert outcome.exit_code == 2
    assert outcome.stderr.startswith("flat.csv: no variable varies")


def test_a_message_names_the_file_and_how_to_set_an_option(cli, folder, table):
    table.astype(object).replace(table.a.s9, "1.2.3").to_csv(folder / "my table.csv")
    outcome = cli("build", "my table.csv")
    assert outcome.exit_code == 2
    assert outcome.stderr.startswith("my table.csv, line 11: '1.2.3'")
    assert "reportgen init 'my table.csv' --set" in outcome.stderr
    assert cli("init", "my table.csv", "--set", "annotations=a").exit_code == 0


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(name, folder, table, spec_of):
    path = folder / f"{name}.csv"
    table[name] = ["high" if a > 20 else "low" for a in table.a]
    table[f"{name}!"] = [1.5, 2.5] + [None] * 58
    table.to_csv(path)
    (folder / "spec.yaml").write_text(spec_of(path), "utf-8")
    said = [node for node in compose(Draft(path).for_report()).nodes if isinstance(node, Prose)]
    assert any(f"{name}!" in node.values and "mostly gaps" in node.source for node in said)
    results = reportgen.run("spec.yaml")
    assert list(results.pca.loadings.index) == list("abcdef")
    assert list(results.associations.summary.index) == [name]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("{} '\"\\$#:,-\n\t\x07\x85\u2028aé1~", min_size=1, max_size=12))
def test_any_text_comes_back_from_the_loader(text):
    problems = Problems()
    keys = tree.parse(f"author: {value([text, 'NO'])}", "", problems)
    assert not problems.found
    declared = load(keys).settings.declare(lambda expression: expression.value(None))
    assert declared.author == (text, "NO")


def test_a_data_frame_builds_and_is_left_unchanged(folder, table):
    before = table.copy()
    report = reportgen.build(table, formats="html")
    assert report.passed
    assert report.files[0].name == "report.html"
    pd.testing.assert_frame_equal(table, before)
