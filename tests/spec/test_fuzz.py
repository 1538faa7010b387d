"""Whatever is typed, a spec is accepted or refused with a message: never a traceback."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from kind_examples import example_files

import reportgen
from reportgen._support.resources import shipped
from reportgen.errors import ReportError
from reportgen.kinds import Step
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec.load import SECTIONS
from reportgen.spec.settings import Settings

KINDS = [*step_kinds().values(), *block_kinds().values()]
VALUES = [
    *["", "''", "' '", "true", "0", "-1", "1.5", "1e400", "nan", ".inf", "9" * 30, "9" * 5000],
    *["x", "species", "pca", ".", "²", '"\\0"', '"\\ud800"', "x" * 5000, "2020-01-01", "'('", "~x"],
    *["[]", "[~]", "[[]]", "[0, 0]", "[1, 1]", "[1, 99]", "[x, x]", "[{a: b}]", "[[1, 2], [3]]"],
    *["{}", "{a: ~}", "{a: [b]}", "{1: 2}", "{~: 1}", "{[a]: b}", "*none", "&a [*a]", "!!set {a}"],
    *["'{{'", "'{{ 1 / 0 }}'", "'{{ [] }}'", "'{{ none }}'", "'{{ params }}'", "'{{ pca }}'"],
    *["'{{ pca.scores }}'", "'{{ [1, [2]] }}'", "'$\\frac{$'", "'@fig-none'", "'![](.)'"],
]
MARKS = [*":-[]{},'\"#&*!|>%@`$\\\t\n ?", "{{", "}}", ": ", "- ", "<<: ", "---\n", "\ufeff", "\0"]


def with_option(model, option, value):
    files = example_files(model)
    spec, entry = files["spec.yaml"], f"- {model.example}\n"
    given = model.example.partition(":")[2].strip()
    others = given[1:-1] if given.startswith("{") and f"{option}:" not in given else ""
    if given and not given.startswith("{") and "\n" not in given and option != model.main:
        others = f"{model.main}: {given}"
    changed = f"- {model.kind}: {{{others}{', ' * bool(others)}{option}: {value} }}\n"
    if issubclass(model, Step):
        return spec.replace(entry, changed, 1)
    return spec.removesuffix(entry) + changed


def wrong_option(rng):
    model = rng.choice(KINDS)
    # Without `url`, so that nothing is ever fetched.
    option = rng.choice([name for name in model.model_fields if name != "url"])
    return with_option(model, option, rng.choice(VALUES))


def wrong_key(rng):
    keys = {"data": "penguins.csv", "steps": "[{missing: drop}, pca]", "report": "[scree]"}
    keys[rng.choice([*SECTIONS, *Settings.model_fields])] = rng.choice(VALUES)
    return "".join(f"{key}: {value}\n" for key, value in keys.items())


def mistyped(rng):
    shipped_spec = rng.choice(sorted(shipped("analyses").glob("*.yaml"))).read_text("utf-8")
    text = shipped_spec if rng.random() < 0.1 else example_files(rng.choice(KINDS))["spec.yaml"]
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        new = rng.choice([[""], MARKS, VALUES, pieces])
        pieces[at] = rng.choice(new) + pieces[at] * rng.randint(0, 1)
    return "".join(pieces)


def write(text):
    for name, content in (example_files(KINDS[-1]) | {"spec.yaml": text}).items():
        Path(name).write_text(content, encoding="utf-8")
    return "spec.yaml"


@pytest.mark.parametrize("make", [wrong_option, wrong_key, mistyped])
def test_a_spec_is_accepted_or_refused(make, folder):
    messages = []
    for seed in range(150):
        try:
            reportgen.validate(write(make(random.Random(seed))))
        except ReportError as error:
            messages.append(str(error))
    assert 75 < len(messages) < 150
    assert all(messages)


def test_what_is_accepted_is_built_or_refused(folder):
    built = 0
    for seed in range(200):
        with suppress(ReportError):
            spec = write(wrong_option(random.Random(seed)))
            built += bool(reportgen.build(spec, formats="html", jobs=1).files)
    assert built > 10


@pytest.mark.parametrize("key", ["data", "extends", "bibliography", "font"])
@pytest.mark.parametrize("path", ['"\\0"', '"\\ud800"', "x" * 5000, "~draft"], ids=len)
def test_a_path_that_no_file_can_have_is_refused(key, path, folder):
    keys = {"data": "penguins.csv", "report": "[{text: Words.}]", key: path}
    with pytest.raises(ReportError, match=r"spec\.yaml|cannot read ~draft"):
        reportgen.build(write("".join(f"{k}: {v}\n" for k, v in keys.items())), formats="html")


def test_a_huge_count_is_refused_at_once(folder):
    with pytest.raises(ReportError, match="there is no PC999"):
        reportgen.build(write(with_option(step_kinds()["diagnose"], "components", "9" * 30)))


def test_a_byte_that_is_no_character_shows_as_unknown(folder):
    report = reportgen.build(write('report: [{text: "caf\\udce9"}]'), formats="html")
    assert "caf\ufffd" in report.files[0].read_text("utf-8")


def test_json_may_write_a_character_as_two_escapes(folder):
    spec = json.dumps({"title": "𝛌 and 🐧", "report": [{"text": "Words."}]})
    assert reportgen.build(write(spec), formats="html").title == "𝛌 and 🐧"


@pytest.mark.parametrize("suffix", [".yaml", ".csv"])
@pytest.mark.parametrize("command", ["build", "validate", "show", "init", "diff"])
def test_a_command_refuses_a_name_that_is_too_long(command, suffix, cli):
    refused = cli(command, *["x" * 300 + suffix] * (1 + (command == "diff")))
    assert refused.exit_code == 2
    assert "x" * 300 in refused.stderr
    assert "Traceback" not in refused.stderr
