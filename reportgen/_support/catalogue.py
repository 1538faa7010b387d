"""Reads a language's file of messages, and words one of them with its arguments.

Fluent's own parser reads the entries, each when it is first needed. Its runtime is not used,
because loading that would add a tenth to a small build. The tests compare the two.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from reportgen._support import formatting
from reportgen._support.resources import shipped

if TYPE_CHECKING:
    from fluent.syntax import ast

Argument = str | int | float | tuple[str, ...] | None

_ENTRY = re.compile(r"^([a-z][\w-]*) =.*(?:\n .*)*", re.MULTILINE)
_SELECTOR = re.compile(r"\$(\w+) ->")

NUMBER_FORMATS: dict[str, Callable[..., str]] = {
    "FIXED": formatting.fixed,
    "SIGNIFICANT": formatting.significant,
    "GENERAL": formatting.general,
    "GROUPED": formatting.grouped,
    "SHARE": formatting.share,
    "SIGNED": formatting.signed,
}
FUNCTIONS: dict[str, Callable[..., str]] = {
    "GIVEN": lambda value: "yes" if value else "no",
    "JOIN": lambda parts, separator: separator.join(parts),
    "BRIEF": formatting.brief,
    "UNBROKEN": formatting.unbroken,
    "UNCAPITALIZED": formatting.uncapitalized,
}


class Catalogue:
    def __init__(self, source: str) -> None:
        self.entries = {found[1]: found[0] for found in _ENTRY.finditer(source)}
        self._marks = str.maketrans(
            {".": self.words("decimal-mark"), ",": self.words("group-mark")}
        )

    def words(self, key: str, arguments: Mapping[str, Argument] | None = None) -> str:
        return self._text(_parsed(self.entries[key]), arguments or {})

    def selectors(self, key: str) -> list[str]:
        """The arguments by which a message chooses among its variants."""
        return _SELECTOR.findall(self.entries[key])

    def _text(self, pattern: ast.Pattern, arguments: Mapping[str, Argument]) -> str:
        values = (self._value(element, arguments) for element in pattern.elements)
        return "".join(
            each if isinstance(each, str) else formatting.grouped(each).translate(self._marks)
            for each in values
        )

    def _value(self, node: Any, arguments: Mapping[str, Argument]) -> Any:
        match type(node).__name__:
            case "TextElement":
                return node.value
            case "Placeable":
                return self._value(node.expression, arguments)
            case "VariableReference":
                return arguments[node.id.name]
            case "StringLiteral":
                return node.parse()["value"]
            case "NumberLiteral":
                return int(node.value)
            case "FunctionReference":
                values = [self._value(each, arguments) for each in node.arguments.positional]
                if write := NUMBER_FORMATS.get(node.id.name):
                    return write(*values).translate(self._marks)
                return FUNCTIONS[node.id.name](*values)
            case "SelectExpression":
                chosen = self._value(node.selector, arguments)
                fitting = (v for v in node.variants if self._value(v.key, arguments) == chosen)
                variant = next(fitting, None) or next(v for v in node.variants if v.default)
                return self._text(variant.value, arguments)
        return node.name  # The key of a variant.


@cache
def _parsed(entry: str) -> Any:
    from fluent.syntax import FluentParser

    message: Any = FluentParser(with_spans=False).parse_entry(entry)
    return message.value


@cache
def of(language: str) -> Catalogue:
    """The catalogue for a code such as `fr-CA`. A language that has no file gets English."""
    path = shipped("templates") / "languages" / f"{language.partition('-')[0].lower()}.ftl"
    if language != "en" and (path.stem == "en" or not path.exists()):
        return of("en")
    return Catalogue(path.read_text("utf-8"))
