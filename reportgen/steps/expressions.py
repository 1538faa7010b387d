"""What steps with an expression over columns have in common."""

import re
from collections.abc import Mapping
from typing import Annotated

from jinja2 import nodes
from pydantic import AfterValidator

from reportgen.errors import ReportError
from reportgen.kinds import Context
from reportgen.prose.expressions import parse

BRACKETED_BASE = re.compile(r"\(\s*-[^()]*\)\s*\*\*")


def _readable(source: str) -> str:
    try:
        expression = parse(source, "row")
    except ReportError as error:
        raise ValueError(f"has a fault: {str(error).rstrip('.')}") from None
    # Jinja takes the minus first and mathematics the power, and the tree does not keep brackets.
    negated = sum(isinstance(power.left, nodes.Neg) for power in expression.within(nodes.Pow))
    if negated > len(BRACKETED_BASE.findall(source)):
        raise ValueError("has a minus before a power. Write `-(x ** 2)` or `(-x) ** 2`")
    return source.strip()


ColumnExpression = Annotated[str, AfterValidator(_readable)]


def tell_of_absent(absent: Mapping[str, bool], context: Context) -> None:
    for remark, is_misspelt in absent.items():
        (context.warn if is_misspelt else context.note)(remark)
