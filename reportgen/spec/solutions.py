"""Catches a solution that its indentation has put where students would read it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from reportgen.errors import Location, ReportError
from reportgen.options import Text
from reportgen.spec.tree import key_of

MISPLACED = "this `solution` is not an option of its exercise. Line it up with `question`."
EMPTY = (
    "this `solution` is empty, so students would get the blocks after it. Indent them further "
    "than `solution`, or remove this line."
)
_AS_TEXT = r" If students are to read this line, write its colon as `\:`."
_KEY = re.compile(r"^[ \t]*(- +)?solution *:", re.MULTILINE)
# Not a line that students are to fill in, such as `Answer: ______`.
_MEANT_AS_KEY = re.compile(
    r"^[ \t]*(- +)?(solution|answer)s? *:(?![ \t]*(\\?[_.…]){3}|[\s\"']*\Z)",
    re.MULTILINE | re.IGNORECASE,
)


def check(exercise: Mapping[str, Any]) -> None:
    """Under `question: |`, YAML reads a `solution:` that is indented too far as more text."""
    # Beside a solution, `Solution:` can only be part of the question, such as a worked example.
    keys = [_KEY] if exercise.get("solution") else [_KEY, _MEANT_AS_KEY]
    for text in _texts([value for name, value in exercise.items() if name != "solution"]):
        typed = text.folded or text
        if found := next(filter(None, (key.search(typed) for key in keys)), None):
            line = typed.count("\n", 0, found.start())
            raise ReportError(MISPLACED + _AS_TEXT, text.where and text.where.down(line))


def empty_at(exercise: Mapping[str, Any]) -> Location | None:
    """The line of a `solution:` with nothing under it."""
    key, solution = key_of(exercise, "solution"), exercise.get("solution")
    is_empty = solution is None or (isinstance(solution, str) and not solution.strip())
    return key.where if key and is_empty else None


def _texts(value: Any) -> Iterator[Text]:
    if isinstance(value, Text):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(part)
