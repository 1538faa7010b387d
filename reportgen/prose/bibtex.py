"""Reads the entries of a BibTeX or BibLaTeX file.

A library holds thousands of works, of which a report cites a few. So a fault in an entry is kept
with that entry, and reported only if it is cited.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from reportgen.errors import Location, ReportError

_OPENING = re.compile(r"@\s*(?P<type>\w+)\s*(?P<bracket>[{(])")
_KEY = re.compile(r"\s*([^,{}=\n]*?)\s*(?:,|(?=\}))")
# A line of an entry that is commented out. Elsewhere, % is likelier to be a percentage.
_COMMENTED = re.compile(r"^[ \t]*%[% \t]*(?:@|[\w-]+\s*=|\}[ \t]*$).*", re.MULTILINE)
_UNDEFINED = "\ue002"
_NAME_LISTS = ("author", "editor")


@dataclass(frozen=True)
class BibEntry:
    """`fields` are TeX as it was typed, by their names in lower case."""

    key: str
    type: str
    fields: Mapping[str, str]
    where: Location
    fault: ReportError | None = None

    def field(self, name: str) -> str:
        if self.fault:
            raise self.fault
        value = self.fields.get(name, "")
        if _UNDEFINED in value:
            raise ReportError(
                f"the {name} of '{self.key}' is {value.split(_UNDEFINED)[1]}, which no @string "
                "defines. Put it in braces, or define it.",
                self.where,
            )
        return value


class _Strings(dict[str, str]):
    """What @string defined. Other names, as in `month = June`, matter only if they are printed."""

    def __getitem__(self, name: str) -> str:
        return self.get(name.lower(), f"{_UNDEFINED}{name}{_UNDEFINED}")

    def __setitem__(self, name: str, value: str) -> None:
        super().__setitem__(name.lower(), value)


@lru_cache(maxsize=2)
def entries(text: str, file: str) -> Mapping[str, BibEntry]:
    """By their keys, in which case does not matter."""
    from pybtex.database.input.bibtex import LowLevelParser
    from pybtex.utils import CaseInsensitiveDict

    text = _COMMENTED.sub("", text)
    parser = LowLevelParser(text, macros=_Strings())
    found: dict[str, BibEntry] = CaseInsensitiveDict()
    line, position, end = 1, 0, 0
    for opening in _OPENING.finditer(text):
        if opening.start() < end:
            continue
        line += text.count("\n", position, opening.start())
        position = opening.start()
        parser.pos, parser.lineno = opening.end(), line
        if entry := _entry(parser, opening, Location(file, line)):
            found[entry.key] = _merged(found.get(entry.key, entry), entry)
            # A faulty entry may have run on into the next ones.
            end = position if entry.fault else parser.pos
    return found


def _entry(parser: Any, opening: re.Match[str], where: Location) -> BibEntry | None:
    from pybtex.scanner import PrematureEOF, PybtexSyntaxError

    kind, key = opening["type"].lower(), _KEY.match(parser.text, parser.pos)
    closing = parser.RBRACE if opening["bracket"] == "{" else parser.RPAREN
    parser.current_fields, fault = [], None
    try:
        if kind == "string":
            parser.parse_string_body(closing)
        if kind in ("string", "comment", "preamble") or not key:
            return None
        parser.pos, parser.lineno = key.end(), where.line + key[0].count("\n")
        parser.parse_entry_fields()
        parser.required([closing])
    except PybtexSyntaxError as error:
        if kind == "string" or not key:
            return None
        fault = ReportError(
            f"this is not valid BibTeX: {error.args[0]}. Check the commas and braces of the "
            f"entry '{key[1]}'.",
            where if isinstance(error, PrematureEOF) else replace(where, line=error.lineno),
        )
    return BibEntry(key[1], kind, _fields(parser.current_fields), where, fault)


def _fields(typed: list[tuple[str, list[str]]]) -> dict[str, str]:
    """An entry's fields. Of a repeated one the first counts, but nobody's name is left out."""
    fields: dict[str, str] = {}
    for typed_name, parts in typed:
        name, value = typed_name.lower(), " ".join("".join(parts).split())
        if not fields.get(name):
            fields[name] = value
        elif name in _NAME_LISTS and value not in fields[name]:
            fields[name] += f" and {value}"
    return fields


def _merged(first: BibEntry, second: BibEntry) -> BibEntry:
    """A work that was exported twice is one work. Two works cannot share a key."""
    titles = {re.sub(r"\W", "", each.fields.get("title", "").lower()) for each in (first, second)}
    if first.fault or len(titles) == 1:
        return first
    message = f"the key '{second.key}' is also used on line {first.where.line}. Change one."
    return replace(first, fault=ReportError(message, second.where))
