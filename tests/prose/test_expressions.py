import pytest

from reportgen.errors import ReportError
from reportgen.prose import expressions
from reportgen.prose.values import TableView, as_text
from reportgen.table import Table

SCOPE = {
    "t": TableView(
        Table.of_columns(
            ["a", "values", "c d"], {"x": [0.5, -3.0, 2.0], "shape": [1, 2, 3], "keys": [7, 8, 9]}
        )
    ),
    "years": TableView(Table.of_columns(["1872", "1", "2"], {"x": [10, 20, 30]})),
}


def computed(source):
    return as_text(expressions.parse(source).value(SCOPE.__getitem__))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("t.x.a | round(2)", "0.50"),
        ("t.x['c d'] * 3", "6"),
        ("t.x.values", "-3"),
        ("t.keys.a", "7"),
        ("t.shape.a", "1"),
        ("years.shape[0]", "3"),
        ("t.labels[-1]", "c d"),
        ("t.x[0]", "0.5"),
        ("years.x[1872]", "10"),
        ("years.x[1]", "20"),
        ("years.labels[0] == 1872", "yes"),
        ("t.x | abs | top(2) | words", "values and c d"),
        ("t.x[1:] | sum", "-1"),
        ("-0.001 | round(2)", "0.00"),
        ("94449.7 | round", "94450"),
        ("0.1 + 0.2", "0.3"),
        ("3e-17", "3e-17"),
        ("'big' if 1 < t.x | max <= 2 else 'small'", "big"),
    ],
)
def test_values(source, text):
    assert computed(source) == text


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("t.to_csv('x')", "does more than an expression can"),
        ("t.__class__", "there is no column '__class__'"),
        ("t.x.a.__class__", "has no part"),
        ("t.x | attr('labels')", "there is no filter 'attr'"),
        ("9 ** (9 ** 9)", "cannot compute"),
        ("'a' * 1000", "is not a number"),
        ("1 / 0", "division by zero"),
        ("t.labels[3]", "past the end"),
        ("years.x[0]", "no row is labelled 0"),
        ("t.x", "a whole column"),
        ("1 +", "cannot read the expression"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(ReportError, match=message):
        computed(source)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"x^{{a}b} {% if %} {#id}", []),
        (r"\frac{{{ 1 }}}{2}", ["1"]),
        ("{{ '}}' }} and {{ 2 }}", ["'}}'", "2"]),
    ],
)
def test_an_expression_opens_with_two_braces_and_a_space(text, found):
    assert [match[1].strip() for match in expressions.EMBEDDED.finditer(text)] == found
