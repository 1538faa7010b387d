"""What a reader sees in place of the names that a spec uses."""

import html
import re

import pandas as pd
import pytest
from kind_examples import example_files

from reportgen.building.compose import compose
from reportgen.building.inputs import run_for
from reportgen.document import TableNode, walk
from reportgen.registry import block_kinds, step_kinds

NAMES = """
columns:
  body_mass_g: {name: Weight, unit: g}
  bill_length_mm: {name: Beak, unit: mm}
  bill_depth_mm: Depth
  flipper_length_mm: Wing
  species: Kind
"""


def words(page):
    """All that is seen or read aloud. Data for downloads keep the spec's names."""
    page = re.sub(r"<(script|style|pre)\b.*?</\1>", "", page.decode(), flags=re.DOTALL)
    spoken = re.findall(r'(?:alt|aria-label)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub("<[^>]*>", " ", page), *spoken]))


@pytest.fixture
def page(folder, build):
    def built(spec):
        (folder / "spec.yaml").write_text(spec, "utf-8")
        return words(build()["spec.html"])

    return built


@pytest.mark.parametrize("model", block_kinds().values(), ids=lambda model: model.kind)
def test_every_block_uses_them(model, folder, page):
    for name, text in (files := example_files(model)).items():
        (folder / name).write_text(text, "utf-8")
    assert re.findall(r"\w+_(?:mm|g)\b|species", page(NAMES + files["spec.yaml"])) == []


@pytest.mark.parametrize("model", step_kinds().values(), ids=lambda model: model.kind)
def test_no_table_shows_a_name_of_ours(model, folder):
    pd.read_csv("penguins.csv").rename(columns=lambda name: name.replace("_", "")).to_csv(
        "penguins.csv", index=False
    )
    spec = re.sub(
        r"bill_\w*|flipper_\w+|body_mass_g",
        lambda n: n[0].replace("_", ""),
        example_files(model)["spec.yaml"],
    )
    name = "by_year" if model.kind == "read" else model.kind
    tables = "".join(f"- table: {name}.{table}\n" for table in model.results)
    (folder / "spec.yaml").write_text(spec + tables)
    nodes = walk(compose(run_for(folder / "spec.yaml", None, None)).nodes)
    shown = [node for node in nodes if isinstance(node, TableNode)][: len(model.results)]
    for table, node in zip(model.results, shown, strict=True):
        assert len(node.caption.split()) > 2, table
        assert "_" not in " ".join([node.caption, *node.header, *node.columns[0]]), table


def test_a_unit_follows_the_name_beside_numbers_and_only_while_it_holds(page):
    blocks = "report: [table: {result: data, head: 1}, table: transform.summary]"
    text = page(f"{NAMES}data: penguins.csv\nsteps: [transform: log1p]\n{blocks}")
    raw, _, logged = text.partition("spread and range")
    assert "Weight (g)" in raw
    assert "Weight" in logged
    assert "(g)" not in logged


def test_names_that_an_expression_gives(page):
    block = (
        "text: 'Mostly {{ pca.loadings.PC1 | top(2) | words }}; {{ pca.loadings.PC1 | top(2) }}'"
    )
    text = page(f"{NAMES}data: penguins.csv\nsteps: [missing, pca]\nreport:\n- {block}")
    assert "Mostly Wing and Weight; Wing, Weight" in text


def test_an_edit_to_a_name_reaches_cached_blocks_once(page):
    spec = "data: penguins.csv\nreport: [panel: [boxplot]]\ncolumns: "
    assert "First" in page(spec + "{body_mass_g: First}")
    swapped = page(spec + "{body_mass_g: bill_depth_mm, bill_depth_mm: Second}")
    assert ("First" in swapped, "bill_depth_mm" in swapped) == (False, True)


def test_a_column_named_like_one_of_our_switches(folder, page):
    (folder / "odd.csv").write_text("site,median,sum\na,1.5,2\na,2,7\nb,3,1\n")
    steps = "steps: [summarize: {by: site, statistic: median}]"
    text = page(f"columns: {{median: Middle}}\ndata: odd.csv\n{steps}\nreport: [table: summarize]")
    assert "The median of Middle and sum, by site." in text


def test_an_unknown_column_gets_its_line(cli, folder):
    spec = "data: penguins.csv\nsteps: [missing, pca]\ncolumns:\n  PC1: Size\n  body_mas: Mass\n"
    (folder / "spec.yaml").write_text(spec)
    done = cli("build", "spec.yaml", "--format", "html")
    assert done.output.strip().endswith(
        ":5: there is no column 'body_mas'. Did you mean 'body_mass_g'?"
    )


@pytest.mark.parametrize(
    ("more", "is_shown"),
    [("report: [text: Hi]", False), ("report: [notices]", True), ("- missing: {of: few}", True)],
)
def test_a_note_on_a_branch_is_shown_only_if_asked_for_or_built_on(more, is_shown, page):
    spec = f"data: penguins.csv\nsteps:\n- select: {{name: few, where: year == 2007}}\n{more}"
    assert ("The selection 'few' keeps" in page(spec)) == is_shown


def test_a_warning_on_a_branch_is_always_shown(page):
    step = "derive: {name: b, annotations: {is: species == 'Adelei'}}"
    assert "They have 'Adelie'" in page(f"data: penguins.csv\nsteps:\n- {step}\n")
