"""The catalogue has every sentence of a report, and the code asks for exactly those."""

import ast
import html
import random
import re
from functools import cache
from pathlib import Path

import pytest
from fluent.runtime import FluentBundle, FluentResource
from fluent.syntax import FluentParser, FluentSerializer
from fluent.syntax import ast as fluent
from fluent.syntax.visitor import Visitor
from kind_examples import example_files

import reportgen
from reportgen._support import catalogue
from reportgen._support.messages import listed, say, sentences, translated
from reportgen._support.resources import shipped
from reportgen.registry import block_kinds, step_kinds

SOURCE = (shipped("templates") / "languages" / "en.ftl").read_text("utf-8")
ENTRIES = {
    entry.id.name: entry
    for entry in FluentParser().parse(SOURCE).body
    if isinstance(entry, fluent.Message)
}
# These are asked for by a computed key.
JOINERS = {"series", "clauses", "sentences"}
SECTIONS = ("theme-", "script-")
# Programs, a command, standards, TeX, and the name of an axis.
PROPER_NAMES = """
Python NumPy SciPy PyArrow matplotlib WeasyPrint reportgen build spec.yaml SHA UTF sqrt lambda top
Dim
"""


def nodes(tree, kind):
    found = []

    class Finder(Visitor):
        def generic_visit(self, node):
            found.extend([node] * isinstance(node, kind))
            super().generic_visit(node)

    Finder().visit(tree)
    return found


def variables(key):
    return {node.id.name for node in nodes(ENTRIES[key], fluent.VariableReference)}


@cache
def calls():
    """(key, the arguments that are named, whether there may be more) for each use in the code."""
    found = []
    for path in Path(reportgen.__file__).parent.rglob("*.py"):
        if "cli" in path.parts[-3:]:
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in ("say", "leave_out", "words") and node.args:
                named = {each.arg for each in node.keywords}
                named |= {"source"} if name == "leave_out" else set()
                choices = [node.args[0]]
                if isinstance(choices[0], ast.IfExp):
                    choices = [choices[0].body, choices[0].orelse]
                keys = [each.value for each in choices if isinstance(each, ast.Constant)]
                found += [(key, named - {None}, None in named) for key in keys]
    for path in shipped("templates").glob("*.j2"):
        for key, rest in re.findall(r'say\("([\w-]+)"([^)]*)', path.read_text("utf-8")):
            found.append((key, set(re.findall(r"(\w+)=", rest)), False))
    return found


def test_the_file_is_valid_fluent_and_each_entry_is_found():
    assert nodes(FluentParser().parse(SOURCE), fluent.Junk) == []
    assert list(catalogue.of("en").entries) == list(ENTRIES)
    assert len(re.findall(r"^[a-z][\w-]* =", SOURCE, re.MULTILINE)) == len(ENTRIES)


def test_the_code_uses_every_message_and_no_other():
    used = {key for key, _, _ in calls()} | JOINERS
    assert used == {key for key in ENTRIES if not key.startswith(SECTIONS)}


def test_each_message_gets_the_arguments_that_it_takes():
    wrong = [
        (key, sorted(named ^ variables(key)))
        for key, named, more in calls()
        if not (named <= variables(key) if more else named == variables(key))
    ]
    assert wrong == []


def test_it_words_every_variant_as_fluents_own_runtime_does():
    def tagged(name):
        return lambda *values: f"<{name} {' '.join(str(value) for value in values)}>"

    functions = {name: tagged(name) for name in (*catalogue.NUMBER_FORMATS, *catalogue.FUNCTIONS)}
    functions["GIVEN"] = catalogue.FUNCTIONS["GIVEN"]
    bundle = FluentBundle(["en"], functions, use_isolating=False)
    bundle.add_resource(FluentResource(SOURCE))
    rng = random.Random(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "FUNCTIONS", functions)
        patch.setattr(catalogue, "NUMBER_FORMATS", {})
        for key, entry in ENTRIES.items():
            choices = {name: [0, 1, 2, 7] for name in variables(key)}
            for select in nodes(entry, fluent.SelectExpression):
                if isinstance(select.selector, fluent.VariableReference):
                    keys = [variant.key for variant in select.variants]
                    names = [each.name for each in keys if isinstance(each, fluent.Identifier)]
                    choices[select.selector.id.name] += sorted(set(names) - {"other"})
            for _ in range(40):
                given = {name: rng.choice(values) for name, values in choices.items()}
                expected, errors = bundle.format_pattern(bundle.get_message(key).value, given)
                assert (catalogue.of("en").words(key, given), errors) == (expected, []), key


def test_a_message_is_english_text_that_remembers_its_parts():
    message = listed(["a", "b", "c", "d"], 2)
    assert message == "a, b and 2 more"
    assert (message.key, message.arguments["last"].arguments) == ("list", {"count": 2})
    assert say("more", count=12_000) == "12,000 more"
    assert sentences("One.", False, "", "Two.") == "One. Two."


@pytest.fixture
def letterless(monkeypatch):
    """The language `xx`, which has ø for every letter, and decimal commas."""
    tree = FluentParser().parse(SOURCE.replace('decimal-mark = {"."}', "decimal-mark = ,"))
    for text in nodes(tree, fluent.TextElement):
        text.value = re.sub("[A-Za-z]", "ø", text.value)
    other, usual = catalogue.Catalogue(FluentSerializer().serialize(tree)), catalogue.of
    monkeypatch.setattr(catalogue, "of", lambda code: other if code == "xx" else usual(code))


def test_translation_reaches_the_parts_and_the_numbers_but_not_the_users_text(letterless):
    pair = say("name-and-value", name="mass 1.5", value=0.25)
    assert translated([listed([pair, "b", "c"], 2)], "xx") == ["mass 1.5 (0,250), b øøø 1 øøøø"]


@pytest.mark.parametrize(
    "model", [*step_kinds().values(), *block_kinds().values()], ids=lambda model: model.__name__
)
def test_a_report_has_no_english_from_outside_the_catalogue(model, letterless, folder, build):
    files = example_files(model)
    files["spec.yaml"] = f"lang: xx\n{files['spec.yaml']}- methods\n"
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    (page, *_) = (text for name, text in build(cache=False).items() if name.endswith(".html"))
    page = re.sub(r"<(script|style)\b.*?</\1>", "", page.decode(), flags=re.DOTALL)
    spoken = re.findall(r'(?:alt|aria-label|title)="([^"]*)"', page)
    shown = html.unescape(" ".join([re.sub("<[^>]*>", " ", page), *spoken]))
    # What the author typed, and the names of results and their columns, are in no language.
    results = " ".join(
        f"{n} {about}" for k in step_kinds().values() for n, about in k.results.items()
    )
    names = " ".join([*re.findall("`(.*?)`", results), *files.values(), *step_kinds()])
    known = set(words(f"{names} {(folder / 'penguins.csv').read_text()} {PROPER_NAMES}"))
    assert "øøø" in shown
    assert sorted(set(words(shown)) - known) == []


def words(text):
    return re.findall("[a-z]{3,}", re.sub("[0-9a-f]{8,}", "", text).lower())
