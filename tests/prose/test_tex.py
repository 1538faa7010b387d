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
