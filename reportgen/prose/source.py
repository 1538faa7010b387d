"""Takes out of Markdown what is not for the reader: comments, and a file's front matter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reportgen.document import Prose
from reportgen.prose import markdown
from reportgen.prose.delimiters import CODE
from reportgen.prose.expressions import EMBEDDED

Edit = tuple[int, int, str]
"""The start and the end of a stretch of text, and what replaces it."""

# It must start with a key, since `---` also draws a rule.
_FRONT_MATTER = re.compile(
    r"\s*(?:---|\+\+\+)[ \t]*\n"
    r"""(?:(?:#.*\n)*+["']?[\w-][\w .-]*["']?(?::\s|\s*=)(?s:.*?)^)??"""
    r"(?:---|\.\.\.|\+\+\+)[ \t]*$",
    re.MULTILINE,
)
_FENCED = (
    r"^(?:[ \t>]|[-+*] |\d+[.)] )*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)"
    r".*?(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
)
_OPENING_OR_LITERAL = re.compile(
    rf"{EMBEDDED.pattern}|{_FENCED}|{CODE}|\\.|(?P<comment><!--)", re.DOTALL | re.MULTILINE
)
_REST_OF_LINE = re.compile(r"[ \t]*(?:\n|\Z)")
# The definition of a link prints nothing, but it ends a list.
_BETWEEN_LISTS = "[//]: #"


def without_front_matter(text: str) -> str:
    """Blank lines take its place, so that the lines after it keep their numbers."""
    found = _FRONT_MATTER.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def without_comments(prose: Prose) -> Prose:
    return edited(prose, _comments(prose.source)) if "<!--" in prose.source else prose


def edited(prose: Prose, edits: Iterable[Edit]) -> Prose:
    """Make the edits, which are in order and add no line. Other lines keep their numbers."""
    text = prose.source
    lines = prose.lines or range(text.count("\n") + 1)
    parts, gone, line, position = [], set[int](), 0, 0
    for start, end, replacement in edits:
        parts += [text[position:start], replacement]
        line += text.count("\n", position, start)
        breaks = text.count("\n", start, end)
        whole_lines = text[end - 1] == "\n"
        first = line if whole_lines else line + 1
        gone.update(range(first, first + breaks))
        line, position = line + breaks, end
    kept = tuple(number for at, number in enumerate(lines) if at not in gone)
    source = "".join([*parts, text[position:]])
    return replace(prose, source=source, lines=kept if gone else prose.lines)


def _comments(text: str) -> Iterator[Edit]:
    """Edits that remove comments. One that is never closed stays, and the parser reports it."""
    code_lines = markdown.indented_code_lines(text)
    position = line = 0
    while found := _OPENING_OR_LITERAL.search(text, position):
        line += text.count("\n", position, found.start())
        start, end = found.span()
        if line in code_lines:
            end = start + 1
        elif found["comment"]:
            if (closing := text.find("-->", start + len("<!"))) < 0:
                return
            end = closing + len("-->")
            yield _removal(text, start, end)
        line += text.count("\n", start, end)
        position = end


def _removal(text: str, start: int, end: int) -> Edit:
    """A comment takes its lines along if it has them to itself, so it splits no table or list."""
    line_start = text.rfind("\n", 0, start) + 1
    before, after = text[line_start:start], _REST_OF_LINE.match(text, end)
    if not after:
        return start, end, ""
    if before.strip(" \t>"):
        # Two spaces left at the end of the line would break it there.
        return line_start + len(before.rstrip()), end, ""
    if text.endswith("\n\n<!-- -->", 0, end):
        return start, end, _BETWEEN_LISTS
    return line_start, after.end(), ""
