r"""Finds the \label and the \tag of a display, which the page numbers and links to."""

import re
from dataclasses import dataclass

from reportgen.prose import macros
from reportgen.prose.tex import Formula

LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(r"\\tag(?![A-Za-z])\s*(\*?)\s*")
_NOT_PLAIN = re.compile(r"[\\${~]")
_TAGGED_BY_ROW = re.compile(r"\\begin\s*\{(?:(?:fl|x|xx)?align(?:at)?|gather|eqnarray)\*?\}")


@dataclass(frozen=True)
class Tag:
    r"""`text` is a formula if it is more than plain words. \tag* gives a `bare` one.

    A tag that is `in_row` is drawn with its formula. Any other stands in the margin.
    """

    text: str | Formula
    bare: bool
    in_row: bool


def removed(tex: str) -> str:
    """What is left to draw, without the label and without a tag for the margin."""
    if not _has_rows(tex) and (found := _only_tag(tex)):
        opening, end = found
        tex = tex[: opening.start()] + tex[end:]
    return LABEL.sub("", tex, count=1)


def of(tex: str, values: tuple[str, ...], definitions: tuple[str, ...]) -> Tag | None:
    """The tag that names a display. Where each row can have one, that of the labelled row."""
    if in_row := _has_rows(tex):
        tex = next((row for row in tex.split(r"\\") if LABEL.search(row)), "")
    if not (found := _only_tag(tex)):
        return None
    opening, end = found
    argument = tex[opening.end() : end]
    typed = (argument[1:-1] if argument.startswith("{") else argument).strip()
    if _NOT_PLAIN.search(typed):
        text: str | Formula = Formula.of(rf"\text{{{typed}}}", False, values, definitions)
    else:
        text = Formula(typed, False, values).spoken
    return Tag(text, bool(opening[1]), in_row)


def _has_rows(tex: str) -> bool:
    return bool(_TAGGED_BY_ROW.search(tex)) and r"\\" in tex


def _only_tag(tex: str) -> tuple[re.Match[str], int] | None:
    """The command, and the end of its argument. Two tags are left for MathJax to refuse."""
    defined = [range(each.start, each.end) for each in macros.definitions(tex)]
    tags = [tag for tag in _TAG.finditer(tex) if not any(tag.start() in span for span in defined)]
    if len(tags) == 1 and (end := macros.argument_end(tex, tags[0].end())):
        return tags[0], end
    return None
