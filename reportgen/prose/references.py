"""`@fig-map`, `@jolliffe2002` and `[see @jolliffe2002, p. 3]`: their syntax, and their faults."""

import re
from collections.abc import Collection

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reportgen.errors import ReportError, unknown
from reportgen.prose.delimiters import SPAN

_OWN = r"(?:fig|tbl|sec|ex|eq)[-:]\w+(?:-\w+)*"
_KEY = r"\w+(?:[-:./+]\w+)*"
_NAME = re.compile(
    rf"(?P<minus>-)?@(?:(?P<id>{_OWN})|(?P<key>{_KEY})|\{{(?P<braced>[^{{}}\s]+)\}})"
)
_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_CITES = re.compile(rf"[\[\s;]-?@(?!{_OWN})[\w{{]")
# Not a link, a footnote or a citation of its own.
_LOCATOR = re.compile(r"(\s?\[)(?![\^\s]|-?@)[^\[\]]+\](?![(\[])")
# The word so far is an address or a path, as in medium.com/@name, but not as in @one/@other.
_ADDRESS = re.compile(r"(?:(?:://|\bwww\.)\S*|(?<!\S)[^\s@]*/)\Z")
_LONGEST_ADDRESS = 500


def plugin(markdown: MarkdownIt) -> None:
    """Gives three tokens. In the first two, `meta["year_only"]` tells of a minus before the @.

    - `reference`: an id or a key in running text. With `meta["open"]`, a locator follows.
    - `citation`: a key in brackets. Those become parentheses, and the rest is ordinary prose.
    - `locator`: a bracket of `@key [p. 4]`. It prints as `meta["cited"]` if `meta["of"]` names
      a work, and otherwise as it was typed.
    """
    markdown.inline.ruler.push("reference", _reference)
    markdown.inline.ruler.push("citation", _citation)


def _reference(state: StateInline, silent: bool) -> bool:
    found = _NAME.match(state.src, state.pos, state.posMax)
    if not found or state.linkLevel:
        return False
    before = state.src[max(0, state.pos - _LONGEST_ADDRESS) : state.pos]
    if before[-1:].isalnum() or _ADDRESS.search(before) or (found["minus"] and found["id"]):
        return False
    state.pos = found.end()
    if silent:
        return True
    cited = state.env.get("in_citation") and not found["id"]
    if cited and before.endswith(";"):
        state.pending += " "
    token = state.push("citation" if cited else "reference", "", 0)
    token.content, token.markup = found["id"] or found["key"] or found["braced"], found[0]
    token.meta["year_only"] = bool(found["minus"])
    if not cited and (locator := _LOCATOR.match(state.src, state.pos, state.posMax)):
        token.meta["open"] = True
        _push_bracket(state, locator[1], ", ", token.content)
        _parse_inside(state, locator.end(1), locator.end() - 1)
        _push_bracket(state, "]", ")", token.content)
    return True


def _push_bracket(state: StateInline, typed: str, cited: str, name: str) -> None:
    token = state.push("locator", "", 0)
    token.content, token.meta = typed, {"cited": cited, "of": name}


def _citation(state: StateInline, silent: bool) -> bool:
    found = _BRACKETS.match(state.src, state.pos, state.posMax)
    # `silent` comes from the search for the end of a link's text, which passes over brackets.
    if silent or state.linkLevel or not found or not _CITES.search(SPAN.sub("_", found[0])):
        return False
    state.pending += "("
    _parse_inside(state, found.start() + 1, found.end() - 1)
    state.pending = state.pending.rstrip() + ")"
    return True


def _parse_inside(state: StateInline, start: int, closing: int) -> None:
    """Parse what stands between a citation's brackets, and move past the closing one."""
    outer_end = state.posMax
    state.pos, state.posMax, state.env["in_citation"] = start, closing, True
    state.md.inline.tokenize(state)
    state.pos, state.posMax, state.env["in_citation"] = closing + 1, outer_end, False


def name(token: Token) -> str | None:
    """The id or the key that a token asks for."""
    return token.content if token.type in ("reference", "citation") else None


def check(
    token: Token, ids: Collection[str], works: Collection[str] | None, hidden: Collection[str] = ()
) -> None:
    """`works` are the bibliography's keys, and `hidden` the ids that are inside solutions.

    Without a bibliography, an `@word` that does not look like an id is only text.
    """
    asked, bare = token.content, token.type == "reference"
    if (bare and asked in ids) or asked in (works or ()):
        return
    if bare and asked in hidden:
        raise ReportError(
            f"'{asked}' is inside a solution, which students do not get. Refer to it only "
            "from a solution."
        )
    if re.fullmatch(_OWN, asked):
        raise ReportError(unknown("id", asked, ids))
    if works is not None:
        advice = r" Write \@ for the sign itself." if bare else ""
        raise ReportError(unknown("work in the bibliography named", asked, works) + advice)
    if not bare:
        raise ReportError(f"@{asked} cites a work. Add `bibliography: FILE.bib` to the spec.")
