"""Catches a solution that its indentation has put where students would read it."""

import re
from collections.abc import Iterator, Mapping

from reportgen.errors import Location, ReportError
from reportgen.options import Scalar
from reportgen.spec.tree import key_of

MISPLACED = "this `solution` is not an option of its exercise. Line it up with `question`."
EMPTY = (
    "this `solution` is empty, so students would get the blocks after it. Indent them further "
    "than `solution`, or remove this line."
)
_AS_TEXT = r" If students are to read this line, write its colon as `\:`."
# A line with a blank to fill in, such as `Answer: ______`, is meant for students.
_KEY = r"^[ \t]*(- +)?{}s? *:(?!.*(\\?_){{3}}|[ .…]{{4,}}$)"
_SOLUTION = re.compile(_KEY.format("solution"), re.MULTILINE | re.IGNORECASE)
_ANSWER = re.compile(_KEY.format("answer") + r"(?![\s\"']*\Z)", re.MULTILINE | re.IGNORECASE)


def check(exercise: Mapping[str, object]) -> None:
    """Under `question: |`, YAML reads a `solution:` that is indented too far as more text."""
    keys = [_SOLUTION] if exercise.get("solution") else [_SOLUTION, _ANSWER]
    for text in _texts([value for name, value in exercise.items() if name != "solution"]):
        typed = text.folded or text
        if found := next(filter(None, (key.search(typed) for key in keys)), None):
            line = typed.count("\n", 0, found.start())
            raise ReportError(MISPLACED + _AS_TEXT, text.where and text.where.down(line))


def empty_at(exercise: Mapping[str, object]) -> Location | None:
    """The line of a `solution:` with nothing under it."""
    key, solution = key_of(exercise, "solution"), exercise.get("solution")
    is_empty = not (solution.strip() if isinstance(solution, str) else solution)
    return key.where if key and is_empty else None


def _texts(value: object) -> Iterator[Scalar]:
    if isinstance(value, Scalar):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(part)
