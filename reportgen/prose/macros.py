r"""Definitions such as \newcommand: where they are in TeX, and which a formula depends on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_NAME = r"\\(?:[A-Za-z]+|.)"
_COMMAND = re.compile(_NAME, re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
# What comes before a definition's body.
_HEAD = re.compile(
    r"\\(?P<kind>(?:new|renew|provide)command|DeclareMathOperator|DeclarePairedDelimiter)"
    rf"(?![A-Za-z])\s*\*?\s*(?:\{{\s*(?P<braced>{_NAME})\s*\}}|(?P<bare>{_NAME}))"
    r"(?:\s*\[[^\]\n]*\]){0,2}"
    rf"|\\def\s*(?P<plain>{_NAME})[^{{}}\n]*(?=\{{)"
    rf"|\\let\s*(?P<copy>{_NAME})\s*=?"
)
_ARGUMENT = re.compile(rf"\s*({_NAME}|[^\s}}])")
_SPACE_AND_COMMENTS = re.compile(r"(?:\s*%.*)*+\s*")
_COMMENT = re.compile(r"(\\.)|%.*\n?[ \t]*")


@dataclass(frozen=True)
class Definition:
    """`start` and `end` say where it is in the text that it was found in."""

    name: str
    start: int
    end: int


def argument_end(tex: str, start: int) -> int | None:
    """Where the argument at `start` ends: a group in braces, a command or one sign."""
    if not (first := _ARGUMENT.match(tex, start)):
        return None
    if first[1] != "{":
        return first.end()
    depth = 1
    for found in _BRACE.finditer(tex, first.end()):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    return None


def _definition_at(tex: str, start: int) -> Definition | None:
    if not (head := _HEAD.match(tex, start)):
        return None
    end = argument_end(tex, head.end())
    if end and head["kind"] == "DeclarePairedDelimiter":
        end = argument_end(tex, end)
    name = head["braced"] or head["bare"] or head["plain"] or head["copy"]
    return Definition(name, start, end) if end else None


def definitions(tex: str) -> Iterator[Definition]:
    at = 0
    while command := _COMMAND.search(tex, at):
        found = _definition_at(tex, command.start())
        at = found.end if found else command.end()
        if found:
            yield found


def without_definitions(tex: str) -> str:
    found = list(definitions(tex))
    starts, ends = [0, *(each.end for each in found)], [*(each.start for each in found), len(tex)]
    return "".join(tex[start:end] for start, end in zip(starts, ends, strict=True))


def preamble_end(text: str, start: int = 0) -> int:
    """Where a run of definitions and % comments ends, or `start` if it holds no definition."""
    end = start
    while True:
        gap = _SPACE_AND_COMMENTS.match(text, end)
        assert gap is not None
        if not (found := _definition_at(text, gap.end())):
            commented_out = _HEAD.search(gap[0])
            return end + len(gap[0].rstrip()) if end > start or commented_out else start
        end = found.end


def without_comments(tex: str) -> str:
    """Remove % comments among the opening definitions. A later % is more likely a slip for \\%."""
    end = preamble_end(tex)
    return _COMMENT.sub(lambda found: found[1] or "", tex[:end]) + tex[end:]


class Macros:
    """The definitions of a document so far. One made in a solution holds only in solutions."""

    def __init__(self) -> None:
        self._count = 0
        # For each name: the definition's place in the order, its TeX, and whether it is hidden.
        self._by_name: dict[str, list[tuple[int, str, bool]]] = {}

    def add(self, tex: str, hidden: bool) -> None:
        for found in definitions(tex):
            self._count += 1
            entry = self._count, tex[found.start : found.end], hidden
            self._by_name.setdefault(found.name, []).append(entry)

    def needed_by(self, tex: str, hidden: bool) -> tuple[str, ...]:
        """The definitions that `tex` needs, directly or not, in the order they were made."""
        needed: dict[int, str] = {}
        waiting, seen = set(_COMMAND.findall(tex)), set()
        while waiting:
            seen.add(name := waiting.pop())
            for order, definition, is_hidden in self._by_name.get(name, ()):
                if hidden or not is_hidden:
                    needed[order] = definition
                    waiting |= set(_COMMAND.findall(definition)) - seen
        return tuple(needed[order] for order in sorted(needed))
