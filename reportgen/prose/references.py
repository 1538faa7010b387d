"""`@fig-map`, `@jolliffe2002` and `[see @jolliffe2002, p. 3]`: their syntax, and their faults."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reportgen.errors import ReportError, unknown

_OWN = r"(?:fig|tbl|sec|ex|eq)[-:]\w+(?:-\w+)*"
_KEY = r"\w+(?:[-:./+]\w+)*"
_BARE = re.compile(rf"@({_OWN}|{_KEY})")
_BRACKETS = re.compile(r"\[([^\[\]]*)\](?![(\[])")
_CITED = re.compile(rf"([^@]*?)(?<!\S)@(?!{_OWN})({_KEY})([^@]*)")


@dataclass(frozen=True)
class Cited:
    """One work in a bracketed citation, with the words around it."""

    before: str
    key: str
    after: str


def plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.push("reference", _reference)
    markdown.inline.ruler.push("citation", _citation)


def _reference(state: StateInline, silent: bool) -> bool:
    found = _BARE.match(state.src, state.pos, state.posMax)
    if not found or state.linkLevel or state.src[state.pos - 1 : state.pos].isalnum():
        return False
    if not silent:
        state.push("reference", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _citation(state: StateInline, silent: bool) -> bool:
    if not (found := _BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    parts = [_CITED.fullmatch(part.strip()) for part in found[1].split(";")]
    if not all(parts):
        return False
    if not silent:
        token = state.push("citation", "", 0)
        token.content = found[0]
        token.meta["cited"] = [Cited(*part.groups()) for part in parts if part]
    state.pos = found.end()
    return True


def names(token: Token) -> list[str]:
    """The ids and keys that a token asks for."""
    if token.type == "reference":
        return [token.content]
    return [cited.key for cited in token.meta.get("cited", [])]


def check(
    token: Token, ids: Collection[str], works: Collection[str] | None, hidden: Collection[str] = ()
) -> None:
    """`works` are the bibliography's keys, and `hidden` the ids that are inside solutions.

    Without a bibliography, an `@word` that does not look like an id is only text.
    """
    bare = token.type == "reference"
    for name in names(token):
        if (bare and name in ids) or name in (works or ()):
            continue
        if bare and name in hidden:
            raise ReportError(
                f"'{name}' is inside a solution, which students do not get. Refer to it only "
                "from a solution."
            )
        if re.fullmatch(_OWN, name):
            raise ReportError(unknown("id", name, ids))
        if works is not None:
            advice = r" Write \@ for the sign itself." if bare else ""
            raise ReportError(unknown("work in the bibliography named", name, works) + advice)
        if not bare:
            raise ReportError(f"@{name} cites a work. Add `bibliography: FILE.bib` to the spec.")
