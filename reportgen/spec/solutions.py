"""Catches a solution that its indentation has put where students would read it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from reportgen.errors import ReportError
from reportgen.options import Text

MISPLACED = "this `solution` is not an option of its exercise. Line it up with `question`."
_KEY = re.compile(r"^[ \t]*(- +)?solution *:", re.MULTILINE)


def check(exercise: Mapping[str, Any]) -> None:
    """Under `question: |`, YAML reads a `solution:` that is indented too far as more text."""
    if "solution" in exercise:
        return
    for text in _texts(exercise):
        if found := _KEY.search(text):
            line = text.count("\n", 0, found.start())
            raise ReportError(MISPLACED, text.where and text.where.down(line))


def _texts(value: Any) -> Iterator[Text]:
    if isinstance(value, Text):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(part)
