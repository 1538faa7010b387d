r"""\newcommand and \tag, as whole reports show them."""

import html
import re
from textwrap import indent

import pytest

import reportgen
from reportgen.prose import tex


def spec(*texts):
    return "report:\n" + "".join(f"- text: |\n{indent(text, '    ')}\n" for text in texts)


def drawings(built):
    return re.findall(r'<svg class="math"[^>]*>(.*?)</svg>', built.html)


def drawing(source, display=False):
    return tex.typeset(tex.Formula(source, display)).shapes


def margins(built):
    return re.findall(r'class="tag">(.*?)</span>', html.unescape(built.html))


@pytest.mark.parametrize(
    "definition",
    [
        r"\newcommand{\E}{\mathbb{E}}",
        r"$\newcommand{\E}{\mathbb{E}}$",
        r"$$\newcommand{\E}{\mathbb{E}}$$",
        r"\(\def\E{\mathbb{E}}\)",
        r"\newcommand*\E{\mathbb{E}} % the mean, in 100% of cases",
        r"\providecommand{\E}{\mathbb{E}} \providecommand{\E}{F}",
        "\\newcommand{\\E}{F}\n\\renewcommand{\\E}{\\mathbb{E}}",
        "% Sets\n\\newcommand{\\set}[1]{%\n  \\mathbb{#1}%\n}\n\n\\newcommand{\\E}{\\set E}",
        "%% Macros\n%% ---\n\n% Use \\E for a mean.\n\n\\def\\E{\\mathbb{E}}\n\n% The end",
        "\\newcommand{\\E}{\\mathbb{E}}\n\n% \\renewcommand{\\E}{F}",
        "\\newcommand{\\E}{\\mathbb{E}}\n\\newcommand{\\sum}{a\n+ b\n\n- c}",
        "$\n\\def\\E{\\set{E}}\n\\let\\set\\mathbb\n$",
        "$$\n% Means\n\\newcommand{\\E}{\\mathbb{E}}\n\n\\DeclareMathOperator{\\V}{Var}\n$$",
    ],
)
def test_a_definition_prints_nothing_and_holds_in_later_blocks(build, definition):
    built = build(spec("Before.", definition, r"After $\E X$."))
    assert drawings(built) == [drawing(r"\mathbb{E} X")]
    assert re.search(r"Before.</p>\s*<p>\s*After", built.html)


def test_definitions_in_an_included_file_reach_captions_titles_and_notes(build, folder):
    (folder / "macros.md").write_text("\\DeclareMathOperator{\\tr}{tr}\nSome text.\n")
    built = build(
        "data: penguins.csv\nreport:\n- include: macros.md\n"
        "- table: {result: data, caption: '$\\tr A$'}\n"
        "- callout: {title: '$\\tr B$', content: 'a^[$\\tr C$]'}"
    )
    assert drawings(built) == [drawing(rf"\operatorname{{tr}} {name}") for name in "ABC"]
    assert "Some text." in built.words


@pytest.mark.parametrize("text", ["% \\def\\a{y}\n\nSo $\\a$", "So\n% \\def\\a{y}\n$\\a$"])
def test_a_definition_that_is_commented_out_does_nothing(build, text):
    built = build(spec(r"\def\a{x}", text))
    assert drawings(built) == [drawing("x")]
    assert "%" not in built.words


def test_a_percent_sign_away_from_definitions_is_text(build):
    built = build(spec("% of rows\n\nSo:\n\n\\def\\a{x}\n\nThen:\n\n% of variance"))
    assert "% of rows So: Then: % of variance" in built.words


def test_a_redefinition_changes_only_what_follows(build):
    built = build(spec(r"$\def\a{x} \def\b{\a} \b$ $\b$ $\let\c\a \def\a{y}$ $\b\c$"))
    assert drawings(built) == [drawing("x"), drawing("x"), drawing("yx")]


def test_a_definition_can_hold_a_value(build):
    built = build("params: {n: 12}\n" + spec(r"\newcommand{\n}{ {{ params.n }} }", r"$\n$"))
    assert drawings(built) == [drawing("12")]


def test_the_cache_serves_no_formula_drawn_under_other_definitions(build):
    for letter in "xyx":
        tex.typeset.cache_clear()
        built = build(spec(rf"\def\inner{{{letter}}} \def\outer{{\inner}}", r"$\outer$"))
        assert drawings(built) == [drawing(letter)]


def test_a_use_before_its_definition_is_reported_on_its_line(folder):
    (folder / "s.yaml").write_text(spec("Text,\nand $\\E$.", r"\newcommand{\E}{E}"))
    with pytest.raises(reportgen.ReportError, match=r"s.yaml:4: there is no TeX command '\\E'"):
        reportgen.validate(folder / "s.yaml")


def test_a_title_and_a_question_come_first_wherever_they_are_typed(build):
    built = build(
        r"report: [exercise: {solution: '$\a\b$', question: '$\def\b{y}\a$', title: '\def\a{x}A'}]"
    )
    assert drawings(built.solutions) == [drawing("x"), drawing("xy")]


EXERCISES = r"""
report:
- text: \def\a{x}
- exercise: {question: $\a$, solution: '\def\a{42} \def\b{7} $\a$'}
- exercise: {question: $%s$, solution: $\a\b$}
"""


def test_a_definition_in_a_solution_holds_only_in_solutions(build):
    built = build(EXERCISES % r"\a")
    assert drawings(built) == [drawing("x")] * 2
    assert drawings(built.solutions) == list(map(drawing, ["x", "42", "x", "427"]))


def test_a_question_cannot_use_a_definition_from_a_solution(folder):
    (folder / "s.yaml").write_text(EXERCISES % r"\b")
    with pytest.raises(reportgen.ReportError, match=r"s.yaml:5: there is no TeX command '\\b'"):
        reportgen.validate(folder / "s.yaml")


def test_a_definition_shown_as_code_defines_nothing(refusal):
    assert "no TeX command" in refusal(spec(r"`\newcommand{\E}{E}` and $\E$"))


def test_an_unclosed_definition_is_refused(refusal):
    assert "with each { closed" in refusal(spec(r"\newcommand{\E}{\mathbb{E}"))


@pytest.mark.parametrize("source", [r"1 \text{ if $x>0$}", r"\text{for $x_{i} \in \{0\}$ only}"])
def test_a_formula_in_a_line_can_hold_one_in_its_text(build, source):
    assert drawings(build(spec(f"So ${source}$ and $y$."))) == [drawing(source), drawing("y")]


def test_a_tag_stands_in_for_a_number_and_takes_none(build):
    built = build(
        spec(
            r"$$a$$ {#eq-a}",
            r"$$b \tag{A.1}$$ {#eq-b}",
            r"\begin{equation} c \tag*{<CLT>} \end{equation}",
            r"$$\begin{aligned} d \\ e \end{aligned} \tag 7$$",
            r"$$f \label{eq-f}$$",
            "By @eq-b and @eq-f.",
        )
    )
    assert margins(built) == ["(1)", "(A.1)", "<CLT>", "(7)", "(2)"]
    assert "By Equation A.1 and Equation 2." in built.words
    assert drawings(built)[1] == drawing("b", display=True)


def test_a_tag_can_be_a_formula(build):
    built = build(spec(r"$$a \tag{$\star$}$$ {#eq-a}", "By @eq-a."))
    assert drawings(built)[1:] == [drawing(r"\text{$\star$}")] * 2


def test_a_reference_to_a_row_reads_that_row_s_tag(build):
    rows = r"\begin{align} a \tag{i} \\ b \tag{ii} \label{eq-b} \end{align}"
    built = build(spec(rows, "By @eq-b."))
    assert margins(built) == []
    assert "By Equation ii." in built.words
    assert 'id="eq-b"' in built.html
    assert drawings(built)[0].count("<path") == len("a(i)b(ii)")
