"""Plain words for the built-in steps' tables and their columns, whose names are for specs."""

from dataclasses import replace

from reportgen._support.messages import say
from reportgen.table import Table

# The user's data name the columns of these tables.
_OF_DATA = (
    *("table", "values", "annotations", "variables", "standardized", "row_percent"),
    *("column_percent", "t2_contributions", "q_contributions", "expected", "residuals", "rv"),
)


def heading(name: str) -> str:
    """The words for one of our own names, or nothing for any other name."""
    return say("result-heading", name=name)


def captioned(table: Table, kind: str, name: str) -> Table:
    """The table `name` of a step of this `kind`, with the words that it does not have already."""
    title = say("result-title", result=f"{kind}-{name}") or say("result-title", result=name)
    if name in _OF_DATA or not title:
        return replace(table, title=table.title or title)
    own = [*table.names, *(table.labels if kind == "component_tests" else ())]
    headings = {each: words for each in own if (words := heading(each))}
    return replace(table, title=table.title or title, headings=headings | dict(table.headings))
