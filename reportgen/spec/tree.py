"""YAML as mappings, lists and scalars that keep their text and their line."""

import re
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from reportgen._support.text import read_text
from reportgen.errors import Location, Problems, ReportError
from reportgen.options import Scalar
from reportgen.prose.values import View, Written

MOST_BYTES = 1_000_000
MOST_DEPTH = 40
MOST_VALUES = 200_000
MOST_CHARACTERS = 2_000_000

# An escape that gives a control character, or a new line or a tab inside a formula.
_TEX_ESCAPE = re.compile(r"(?<!\\)\\[abefrv][A-Za-z]*|\$[^$\s][^$]*?(?<!\\)(\\[nt][a-z]+)[^$]*\$")
# What YAML takes for a comment, though it is a colour that stands alone or the `#3` of `Sheet #3`.
_LOST_COLOUR = re.compile(r":?[ \t]*(#(?:[0-9a-fA-F]{3}){1,2})(?=[ \t]*(?:#|\r?$))", re.MULTILINE)
_LOST_NUMBER = re.compile(r"[ \t]+(#[0-9]\w*)")
_REMEDIES = {
    "escape": "Put text with backslashes in single quotes, or under `|`.",
    "mapping values": "Put text that contains ': ' in quotes, or under `|`.",
    "'\\t'": "Indent with spaces, not tabs.",
    "cannot start any token": "Put text that starts with that character in quotes.",
    "flow": "Close the bracket, and put expressions, and text with commas, colons or #, in quotes.",
}


def where_of(value: object) -> Location | None:
    """Where a value starts: for a mapping or a list, that is where its first entry does."""
    while isinstance(value, Mapping | list) and value:
        value = next(iter(value))
    return value.where if isinstance(value, Scalar) else None


def key_of(mapping: Mapping[str, object], name: object) -> Scalar | None:
    return next((key for key in mapping if key == name and isinstance(key, Scalar)), None)


def from_python(value: object, where: Location | None = None, depth: int = 0) -> Any:
    """A dict from Python, or an expression's value, as if it had been typed."""
    if depth > MOST_DEPTH:
        raise ReportError(f"the spec nests over {MOST_DEPTH} levels deep. Flatten it.")
    if value is None or isinstance(value, Scalar):
        return value
    if isinstance(value, Mapping):
        return {Scalar(str(k), where): from_python(v, where, depth + 1) for k, v in value.items()}
    if isinstance(value, View) and not hasattr(value, "__iter__"):
        raise ReportError(value.hint())
    if isinstance(value, str | PathLike):
        return Scalar(fspath(value), where, plain=False)
    if isinstance(value, bool):
        return Scalar(str(value).lower(), where)
    if hasattr(value, "__iter__") and not isinstance(value, Written):
        return [from_python(item, where, depth + 1) for item in value]
    return Scalar(str(value), where)


def read(path: Path, problems: Problems) -> Any:
    return parse(read_text(path, MOST_BYTES), str(path), problems)


def parse(source: str, file: str, problems: Problems) -> Any:
    """Problems that leave the rest readable go to `problems`; others are raised."""
    # Parsing that many values only to refuse them would take many seconds.
    if source.count(",") > MOST_VALUES:
        raise _too_much(Location(file))
    try:
        root = YAML(typ="base", pure=True).compose(source)
    except MarkedYAMLError as error:
        cause = f"{error.context}, {error.problem}" if error.context else str(error.problem)
        remedy = next((text for sign, text in _REMEDIES.items() if sign in cause), None)
        unclosed = "flow" in cause or "quoted" in cause or "simple key" in cause
        mark = (unclosed and error.context_mark) or error.problem_mark
        raise ReportError(
            f"this is not valid YAML: {cause}. {remedy or 'Check the indentation and quotes.'}",
            Location(file, mark.line + 1 if mark else 0),
        ) from None
    except YAMLError:
        raise ReportError("this is not a YAML text. Save it as UTF-8.", Location(file)) from None
    except RecursionError:
        raise _too_deep(Location(file)) from None
    return None if root is None else _Converter(source, file, problems).convert(root, 0)


def _too_much(where: Location) -> ReportError:
    return ReportError(
        f"with any aliases expanded, this file holds over {MOST_VALUES:,} values or "
        f"{MOST_CHARACTERS:,} characters. Shorten it.",
        where,
    )


def _too_deep(where: Location) -> ReportError:
    return ReportError(f"the spec nests over {MOST_DEPTH} levels deep. Flatten it.", where)


def _paired(text: str, where: Location) -> str:
    """JSON writes a character beyond U+FFFF as two escapes, which the parser leaves apart."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    try:
        # Some halves stand for the bytes of a file's name that is not UTF-8.
        text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise ReportError(
            "a \\u escape here is only half of a character. Type the character itself.", where
        ) from None
    return text


class _Converter:
    def __init__(self, source: str, file: str, problems: Problems) -> None:
        self._source, self._file, self._problems = source, file, problems
        self._values = self._characters = 0

    def convert(self, node: nodes.Node, depth: int) -> Any:
        where = Location(self._file, node.start_mark.line + 1)
        self._values += 1
        self._characters += len(node.value) * isinstance(node, nodes.ScalarNode)
        if depth > MOST_DEPTH:
            raise _too_deep(where)
        if self._values > MOST_VALUES or self._characters > MOST_CHARACTERS:
            raise _too_much(where)
        if isinstance(node, nodes.ScalarNode):
            return self._scalar(node, where)
        if isinstance(node, nodes.SequenceNode):
            return [self.convert(item, depth + 1) for item in node.value]
        # YAML reads an unquoted expression as a mapping inside a mapping.
        if self._source.startswith("{{ ", node.start_mark.index):
            return Scalar(self._typed(node), where)
        return self._mapping(node, depth)

    def _mapping(self, node: nodes.Node, depth: int) -> dict[Scalar, Any]:
        merged: dict[Scalar, Any] = {}
        own: dict[Scalar, Any] = {}
        for key_node, value_node in node.value:
            key, value = self.convert(key_node, depth + 1), self.convert(value_node, depth + 1)
            if isinstance(value, Scalar) and value.plain and value in ("", "~", "null"):
                value = None
                # An empty value's own mark lies beyond the comment.
                self._check_comment("", key_node.end_mark)
            if not isinstance(key, Scalar):
                where = Location(self._file, key_node.start_mark.line + 1)
                self._problems.add(
                    "a name is needed here. For an expression, write {{ x }}.", where
                )
            elif key == "<<" and isinstance(value, dict):
                merged |= value
            elif key in own:
                self._problems.add(f"'{key}' is given twice. Remove one.", key.where)
            else:
                own[key] = value
        return own | {key: value for key, value in merged.items() if key not in own}

    def _scalar(self, node: nodes.ScalarNode, where: Location) -> Scalar:
        if node.style == '"' and (found := _TEX_ESCAPE.search(self._typed(node))):
            self._problems.add(
                f"in double quotes, YAML turns the start of {found[1] or found[0]} into a control "
                "character. Use single quotes.",
                where,
            )
        if not node.style:
            self._check_comment(node.value, node.end_mark)
        starts_below = node.style in ("|", ">")
        # The automatic spec has no file, and may name one whose bytes are not UTF-8.
        text = _paired(node.value, where) if node.style == '"' and self._file else node.value
        scalar = Scalar(text, where.down(1) if starts_below else where, plain=not node.style)
        if node.style != "|" and node.end_mark.line > node.start_mark.line:
            typed = self._typed(node)
            scalar.folded = typed.partition("\n")[2] if starts_below else typed
        return scalar

    def _check_comment(self, value: str, end: Any) -> None:
        is_words = value[-1:].isalpha() and value.lower() not in ("true", "false")
        lost = _LOST_NUMBER if is_words else _LOST_COLOUR
        if (is_words or not value) and (found := lost.match(self._source, end.index)):
            self._problems.add(
                f"YAML takes {found[1]} for the start of a comment. Put the value in quotes or, "
                "for a comment, put a space after the #.",
                Location(self._file, end.line + 1),
            )

    def _typed(self, node: nodes.Node) -> str:
        return self._source[node.start_mark.index : node.end_mark.index]
