import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML
from typer.testing import CliRunner

import reportgen
from reportgen._support.resources import shipped
from reportgen.cli.main import app
from reportgen.reference import fields
from reportgen.reference.pages import pages
from reportgen.reference.schema import schema
from reportgen.reference.terminal import explanation, names
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec.load import SECTIONS

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def editor():
    return Draft7Validator(json.loads(json.dumps(schema())))


def parsed(text):
    """As an editor reads it: YAML 1.2, in which a date is text."""
    return json.loads(json.dumps(YAML(typ="safe", pure=True).load(text), default=str))


def is_valid(spec):
    try:
        reportgen.validate(spec)
    except reportgen.ReportError:
        return False
    return True


def test_the_pages_are_current():
    written = {file.name: file.read_text("utf-8") for file in (DOCS / "reference").iterdir()}
    stale = [name for name, text in pages().items() if written.pop(name, None) != text]
    assert not [*stale, *written], "run `python -m reportgen.reference docs/reference`"


def test_every_section_is_described():
    assert tuple(fields.SECTIONS) == SECTIONS


def test_the_schema_is_one(cli):
    printed = json.loads(cli("schema").stdout)
    Draft7Validator.check_schema(printed)
    options = printed["definitions"]["step.pca"]["anyOf"][0]["properties"]
    assert options["scale"]["description"].startswith("Whether to divide each variable")
    assert options["divisor"]["default"] == "n-1"


@pytest.mark.parametrize("file", sorted(shipped("analyses").glob("*.yaml")), ids=lambda f: f.name)
def test_it_accepts_each_shipped_analysis(editor, file):
    editor.validate(parsed(file.read_text("utf-8")))


def test_it_accepts_each_example(editor):
    for section, kinds in (("steps", step_kinds()), ("report", block_kinds())):
        for model in kinds.values():
            editor.validate({section: [parsed(model.example)]})


def test_it_accepts_each_valid_reference_case(editor, shared):
    checked = 0
    for file in sorted((shared / "cases").rglob("*.yaml")):
        try:
            spec = parsed(file.read_text("utf-8"))
        except Exception:
            continue  # Not YAML to an editor, as with an unquoted expression.
        if is_valid(file):
            assert editor.is_valid(spec), file
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("step", "block", "valid"),
    [
        ("pca: 3", "scree", True),
        ("pca:", "scree: {components: '2'}", True),
        ("pca: '{{ params.k }}'", "scree: {labels: '{{ params.k > 1 }}'}", True),
        ("pca: {scale: no, sign: '{{ params.sign }}'}", "individuals: {axes: [PC1, 3]}", True),
        ("pca: {orient: {PC2: 1872}}", "loadings: {axes: [1, '{{ params.k }}']}", True),
        ("pca: {components: 1e1}", "loadings: 2", True),
        ("pca", "exercise: {question: Why?, solution: [exercise: 12, scree]}", True),
        ("pcaa", "scree", False),
        ("pca: 0", "scree", False),
        ("pca: 2.5", "scree", False),
        ("pca: {component: 2}", "scree", False),
        ("pca: {sign: up}", "scree", False),
        ("pca: {scale: maybe}", "scree", False),
        ("pca", "pca", False),
        ("pca", "text", False),
        ("pca", "{scree: 2, loadings: 1}", False),
        ("pca", "individuals: {axes: [1, 2, 3]}", False),
        ("pca", "individuals: {axes: 1}", False),
        ("pca", "exercise: {solution: Because.}", False),
        ("pca", "exercise: {question: [scre]}", False),
    ],
)
def test_the_schema_agrees_with_validate(editor, folder, step, block, valid):
    text = f"params: {{k: 2, sign: sum}}\ndata: d.csv\nsteps:\n- {step}\nreport:\n- {block}\n"
    (folder / "spec.yaml").write_text(text)
    assert (editor.is_valid(parsed(text)), is_valid("spec.yaml")) == (valid, valid)


def test_explain_a_step(cli):
    text = " ".join(cli("explain", "reconstruct").stdout.split())
    assert text.startswith("reconstruct, a step Rebuilds the data from the first components")
    assert "Input: the result of `ca`, `famd`, `mca`, `mfa` or `pca`." in text
    assert "components How many to use. By default, all that were kept. (whole number ≥ 1)" in text
    assert "standardized The approximation of the analysis's table `standardized`." in text


def test_explain_lists_and_explains_everything(cli):
    listed = cli("explain").stdout
    assert {"pca", "scree", "title", "round"} <= set(names())
    assert all(f"\n  {name} " in listed for name in names())
    assert "{{ value | round(digits=0) }}" in explanation("round", 80)
    assert "default `en`" in explanation("lang", 200)


def test_explain_suggests_a_name(cli):
    result = cli("explain", "scre")
    assert result.exit_code == 2
    assert "Did you mean 'scree'?" in result.stderr


@pytest.mark.parametrize(
    ("line", "offered"), [("ex", "explain"), ("explain power_m", "power_method")]
)
def test_the_shell_completes(line, offered):
    words = {"COMP_WORDS": f"reportgen {line}", "COMP_CWORD": str(len(line.split()))}
    asked = words | {"_REPORTGEN_COMPLETE": "complete_bash"}
    assert CliRunner().invoke(app, prog_name="reportgen", env=asked).stdout.split() == [offered]
