"""What steps with an expression over columns have in common."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from reportgen.errors import ReportError
from reportgen.kinds import Context
from reportgen.prose.expressions import parse


def _readable(source: str) -> str:
    try:
        parse(source, "row")
    except ReportError as error:
        raise ValueError(f"has a fault: {str(error).rstrip('.')}") from None
    return source.strip()


ColumnExpression = Annotated[str, AfterValidator(_readable)]


def tell_of_absent(absent: Mapping[str, bool], context: Context) -> None:
    for remark, is_misspelt in absent.items():
        (context.warn if is_misspelt else context.note)(remark)
