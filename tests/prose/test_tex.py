import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from string import ascii_lowercase
from xml.etree import ElementTree

import pytest

from reportgen.document import slot
from reportgen.errors import ReportError
from reportgen.prose import tex


def drawn(source, *values, display=False):
    return tex.typeset(tex.Formula(source, display, values))


def outlines(image):
    return len(ElementTree.fromstring(f"<g>{image.shapes}</g>"))


@pytest.mark.parametrize(
    "source",
    [
        r"\frac{1}{n-1} \mathbf{Z}^\top \mathbf{Z}",
        r"\begin{aligned} a &= b \\ c &= d \end{aligned}",
        r"\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}",
        r"f(x) = \begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{else} \end{cases}",
        r"\left\| \bm{x} \right\|_2 \le \sqrt[3]{50\%}",
        r"\operatorname{tr} \Sigma = \sum_{j=1}^p \lambda_j",
        r"\text{Été} \quad α",
    ],
)
def test_usual_tex_is_typeset(source):
    assert drawn(source, display=True).width > 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\lamda", r"Did you mean '\lambda'?"),
        (r"\frac{1}{2", "lacks a closing }"),
        (r"x}", "closes nothing"),
        (r"\frac{1}", "argument"),
        (r"x^", "argument"),
        (r"\left( x", r"\right"),
        (r"50% of", r"Write \%"),
        (r"a & b", "& belongs in"),
        (r"\begin{alinged} a \end{alinged}", "Did you mean 'aligned'?"),
        (r"\begin{pmatrix} a \end{bmatrix}", "closes nothing"),
        (r"\input{secret.txt}", r"no TeX command '\input'"),
        (r"\text{主}", "has no 主 (U+4E3B)"),
        (r"\text{שלום}", "has no ש"),
        (r"\E[X]", r"Define it with \newcommand"),
        (r"\Var(X)", r"define it with \newcommand"),
        (r"a = $5", r"write \$"),
        (r"\eqref{eq-a}", "Write @ and the id"),
        (r"\color{bleu} x", "no colour 'bleu'"),
        (r"\hspace{99999em} x", "would fill many pages"),
        (r"\rule{1em}{" + "9" * 400 + "em}", "cannot typeset"),
    ],
)
def test_tex_that_would_print_wrongly_is_refused(source, message):
    with pytest.raises(ReportError) as error:
        drawn(source)
    assert message in str(error.value)


@pytest.mark.parametrize("value", [r"\frac{1}{2}", "a_b^c", "}{", "50% & <b>", r"\input{x}"])
def test_a_value_stays_text(value):
    for source in (slot(0), rf"\text{{{slot(0)}}}"):
        assert outlines(drawn(source, value)) == len(value.replace(" ", ""))
        assert drawn(source, value).height < 1.2


@pytest.mark.parametrize(
    ("value", "typed"),
    [("4.5e-6", r"= 4.5\times 10^{-6}"), ("1,200", "= 1{,}200"), ("45.2%", r"= 45.2\%")],
)
def test_a_number_is_set_as_mathematics(value, typed):
    assert drawn(f"x = {slot(0)}", value).width == pytest.approx(drawn(f"x {typed}").width, abs=0.1)


def test_a_p_value_brings_its_relation():
    assert drawn(f"p {slot(0)}", "< 0.001") == drawn("p < 0.001")


@pytest.mark.parametrize("accent", [r"\hat", r"\tilde", r"\bar"])
@pytest.mark.parametrize("letter", ["x", r"\boldsymbol\Sigma", "M"])
def test_an_accent_takes_no_more_room_than_its_letter(accent, letter):
    bare, marked = drawn(f"a{letter}"), drawn(f"a{accent}{{{letter}}}")
    assert marked.width == pytest.approx(bare.width, abs=0.1)
    assert marked.height > bare.height + 0.1


@pytest.mark.parametrize("letters", ["x", "M", "se", "ABC"])
def test_a_wide_hat_is_about_as_wide_as_what_it_covers(letters):
    bare, marked = drawn(letters), drawn(rf"\widehat{{{letters}}}")
    assert marked.width == pytest.approx(bare.width, rel=0.2)
    assert marked.height > bare.height + 0.1


@pytest.mark.parametrize("display", [True, False])
@pytest.mark.parametrize(
    "inner",
    [
        r"\sum_j x",
        r"\sum x",
        r"\int_0^1 f",
        r"\|x\|_2^2",
        r"\frac{k}{\sum_l k_l}",
        r"\underbrace{a+b}_{c}",
        r"x \xrightarrow{a} y",
        r"\begin{pmatrix} a \\ b \end{pmatrix}^2",
    ],
)
def test_brackets_are_as_tall_as_what_they_hold(inner, display):
    bare, held = (drawn(each, display=display) for each in (inner, rf"\left({inner}\right)"))
    assert bare.height - 0.2 < held.height < 1.7 * bare.height < 7


def test_no_letter_is_lost_after_a_sign_that_is_built_from_parts():
    brace = r"\underbrace{a+b+c+d}"
    assert outlines(drawn(f"{brace} xyz")) == outlines(drawn(brace)) + 3


@pytest.mark.parametrize(
    "source",
    [
        r"\href{#a}{x}",
        r"\text{\href{#a}{x}}",
        r"\require{html} x",
        r"\style{color:red}{x}",
        r"\class{a}{x}",
        r"\cssId{a}{x}",
        r"\unicode[a;color:red]{41}",
        r"\bbox[color:red]{x}",
        r'\mmlToken{mi}[href="#a"]{x}',
        r'\text{\mmlToken{mi}[style="color:red"]{x}}',
        r"\color{url(#a)} x",
        r'\color{red" id="a} x',
        r"\fcolorbox{url(#a)}{red}{x}",
    ],
)
def test_a_formula_cannot_hold_markup_or_an_address(source):
    with pytest.raises(ReportError):
        drawn(source)


DOUBLING = "".join(rf"\def\{b}{{\frac\{a}\{a}}}" for a, b in pairwise(ascii_lowercase))


@pytest.mark.parametrize(
    "source",
    [
        r"\def\a{\a}\a",
        r"\def\a{x\a}\a",
        r"\def\a{\sqrt{\a}}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{x}" + DOUBLING + r"\z",
    ],
    ids=lambda source: source[:24],
)
def test_a_runaway_macro_is_refused_and_leaves_the_engine_sound(source):
    before = tex.typeset.__wrapped__(tex.Formula(r"\frac{a}{b}", False))
    with pytest.raises(ReportError, match="a macro that never ends"):
        drawn(source)
    assert tex.typeset.__wrapped__(tex.Formula(r"\frac{a}{b}", False)) == before


@pytest.mark.parametrize(
    ("source", "same"),
    [
        (r"\text{a \text{b}}", r"\text{a b}"),
        (r"\text{US$}", r"\text{US\$}"),
        (r"\text{a_b 5% R&D}", r"\text{a\_b 5\% R\&D}"),
        (r"\text{a--b}", r"\text{a–b}"),
        ("\\text{e\u0301}", r"\text{é}"),
        (r"1, \hdots, n", r"1, \ldots, n"),
        (r"\overbar{X} \widebar{Y} \mathbold{x}", r"\overline{X} \overline{Y} \boldsymbol{x}"),
        (r"A^\dag \relax", r"A^\dagger"),
        (r"\nicefrac{a+1}{2}", r"{}^{a+1}\!/_{2}"),
        (r"\mbox{\boldmath$\beta$}", r"\text{$\boldsymbol{\beta}$}"),
        (r"\mbox{\boldmath $X^{2}$} y", r"\text{$\boldsymbol{X^{2}}$} y"),
        (r"\newcommand*{\a}{b} \a", "b"),
        (r"\providecommand{\alpha}{b} \alpha", r"\alpha"),
        (r"\providecommand{\ch}{b} \ch", "b"),
    ],
)
def test_two_spellings_are_drawn_alike(source, same):
    assert drawn(source) == drawn(same)


@pytest.mark.parametrize("value", ["Été", "Đà Nẵng", "μέσος", "среднее", "-1.5e-3", "<text>"])
def test_a_value_in_text_is_drawn_as_if_typed(value):
    assert drawn(rf"\textbf{{a {slot(0)}}}", value) == drawn(rf"\textbf{{a {value}}}")


@pytest.mark.parametrize("value", ["主", "\x00", "😀"])
def test_a_value_that_the_font_lacks_is_refused(value):
    with pytest.raises(ReportError, match=f"U\\+{ord(value):04X}"):
        drawn(slot(0), value)


@pytest.mark.parametrize("display", [True, False])
def test_a_formula_much_wider_than_the_page_is_broken_into_lines(display):
    image = drawn("x+" * 80 + "x", display=display)
    assert image.width < 45
    assert outlines(image) == 161


def test_a_wide_matrix_keeps_its_columns_apart():
    def row(count):
        return drawn(r"\begin{matrix}" + "&".join(["0.123456"] * count) + r"\end{matrix}").width

    uncached("x+" * 80 + "x")
    assert row(20) == pytest.approx(row(1) + 19 * (row(2) - row(1)), abs=0.1)


def test_ink_beyond_a_formula_s_own_room_is_not_cut_off():
    assert drawn(r"\llap{abc}").width == pytest.approx(drawn("abc").width, abs=0.05)


def test_a_rule_takes_the_colour_of_the_text():
    assert "fill=" not in drawn(r"\rule{1em}{1em} \color{black} x").shapes


def uncached(source):
    return tex.typeset.__wrapped__(tex.Formula(source, True))


def test_no_formula_changes_another():
    usual = uncached(r"\color{red} \alpha")
    uncached(r"\def\alpha{b} \definecolor{red}{rgb}{0,0,1} \DeclareMathOperator{\f}{f}")
    assert uncached(r"\color{red} \alpha") == usual
    with pytest.raises(ReportError, match="no TeX command"):
        uncached(r"\f")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_other_processes_draw_the_same():
    sources = [rf"\sqrt[{n}]{{\mathcal{{X}}_{n} \text{{é}}}}" for n in range(8)]
    expected = list(map(uncached, sources))
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(uncached, sources)) == expected

    def child():
        assert list(map(uncached, reversed(sources))) == expected[::-1]

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 0
