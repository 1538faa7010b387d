import html
import re

import pytest

from reportgen.document import Prose
from reportgen.errors import Location, Problems, ReportError
from reportgen.prose import markdown
from reportgen.prose.filters import FILTERS
from reportgen.render.editions import Document
from reportgen.render.outline import Outline
from reportgen.render.prose import Writer
from reportgen.spec.settings import Settings


def written(source, *values):
    prose = Prose.of(source, *values)
    markdown.check(prose)
    document, problems = Document(Settings(), (prose,)), Problems()
    text = Writer(document, Outline(document), True, problems).blocks(prose)
    problems.raise_any()
    return str(text)


def tags(text):
    return [tag for tag in re.findall(r"<(\w+)", text) if tag != "span"]


@pytest.mark.parametrize(
    "value",
    [
        "<script>x</script>",
        "*a* _b_",
        "$x^2$",
        "[a](b)",
        "@fig-a [@b]",
        "a | b",
        "```",
        "^[n]",
        '"',
    ],
)
@pytest.mark.parametrize(
    "source",
    ["%s", "# %s", "`%s`", "| h |\n|---|\n| %s |", "```yaml\n%s\n```", "a^[%s]", "[a](b '%s')"],
)
def test_a_value_stays_text(source, value):
    text = written(source, value)
    assert tags(text) == tags(written(source, "plain"))
    assert value in html.unescape(re.sub("</?span[^>]*>", "", text))


@pytest.mark.parametrize(
    "source",
    ["<b>a</b>", "[a](javascript:alert(1))", "[a](file:///a)", "$5 and $10", "a@b.org or @someone"],
)
def test_what_is_not_markup_stays_as_typed(source):
    assert html.unescape(written(source)).replace("\n", "") == f"<p>{source}</p>"
    assert tags(written(source)) == ["p"]


def test_code_is_highlighted_if_its_language_is_known():
    assert '<span class="code-k">def</span>' in written("```python\ndef f(): ...\n```")
    assert written("```nonesuch\n<a>\n```") == '<pre class="brief"><code>&lt;a&gt;</code></pre>\n'


@pytest.mark.parametrize(
    "equation",
    [
        "$$a = b$$ {#eq-a}",
        "$$\na = b\n$$ {#eq-a}",
        r"$$a = b \label{eq-a}$$",
        "\\begin{equation}\n\\label{eq-a} a = b\n\\end{equation}",
    ],
)
def test_an_equation_with_an_id_is_numbered(equation):
    text = written(f"$$c$$\n\n{equation}\n\nBy @eq-a.")
    assert re.findall(r'class="tag">(.*?)<', text) == ["(1)"]
    assert '<a class="reference" href="#eq-a">Equation\u00a01</a>.' in text


def test_code_that_shows_an_equation_is_left_alone():
    assert "$$a$$ {#eq-a}" in written("`$$a$$ {#eq-a}`")


def test_a_footnote_has_one_number_however_often_it_is_used():
    text = written("a[^x] b^[Two.] c[^x]\n\n[^x]: One.")
    assert re.findall(r'noteref">(\d)', text) == ["1", "2", "1"]
    assert re.findall(r"</sup> (\w+)\.</span>", text) == ["One", "Two"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a\nb $\\lamda$", "s.yaml:11: there is no TeX command"),
        ("a^[$\\lamda$]", "s.yaml:10: there is no TeX command"),
        ("a\n\nb[^1]", "s.yaml:12: the footnote [^1] has no text"),
        ("a[^1]\n\n[^1]: b[^1]", "cannot hold another"),
        ("![a](a.png)", "Write `- image: FILE`"),
        ("![](a.png)", "Write `- image: FILE`"),
        ("\\usepackage{amsmath}", "formulas need no package"),
        ("a\n\n\\newpage", "Write `- page_break`"),
        ("so \\begin{align} a", "is not set as a formula"),
    ],
)
def test_a_fault_is_reported_on_its_line(source, message):
    with pytest.raises(ReportError) as error:
        markdown.check(Prose(source, (), Location("s.yaml", 10)))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "arguments", "text"),
    [
        ("percent", [0.4524], "45.2%"),
        ("percent", [45.24, 0, 100], "45%"),
        ("percent", [0], "0.0%"),
        ("percent", [-2e-6], "-0.0002%"),
        ("percent", [0.99999], ">99.9%"),
        ("percent", [1], "100.0%"),
        ("p_value", [0.0321], "= 0.032"),
        ("p_value", [0.00096], "< 0.001"),
        ("p_value", [0], "< 0.001"),
        ("significant", [2.2e-16, 2], "2.2e-16"),
        ("round", [-0.001, 2], "0.00"),
    ],
)
def test_a_number_is_written(name, arguments, text):
    assert str(FILTERS[name](*arguments)) == text
