"""Turns a BibTeX field into text. Reference managers write TeX there, HTML, or both.

Nothing that would print in TeX is dropped. An unknown command gives the text in its braces, and
prints as typed if it has none.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from html import unescape

from markupsafe import Markup, escape

_TOKEN = re.compile(
    r"\\(?P<verbatim>url|href|path|nolinkurl|doi)\s*\{(?P<address>[^{}]*)\}"
    r"|\\\((?P<bracketed>(?:\\[^()]|[^\\])++)\\\)"
    r"|\\(?P<command>[A-Za-z]+\s*|.)"
    # Two prices are no formula. Crossref has Springer's formulas between $$.
    r"|(?P<dollars>\$\$?)(?!\d[^$\\^_]*\$\d)(?P<formula>(?:\\.|[^\\$])++)(?P=dollars)"
    r"|---?|``|''|.",
    re.DOTALL,
)
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”"}
_DEEPEST = 50

_STYLES = {
    **dict.fromkeys(
        ["emph", "textit", "textsl", "mathit", "mkbibemph", "mkbibitalic"], "<i>{}</i>"
    ),
    **dict.fromkeys(["textbf", "mathbf", "mkbibbold"], "<b>{}</b>"),
    **dict.fromkeys(["textsuperscript", "mkbibsuperscript", "^"], "<sup>{}</sup>"),
    **dict.fromkeys(["textsubscript", "mkbibsubscript", "_"], "<sub>{}</sub>"),
    **dict.fromkeys(["enquote", "mkbibquote"], "“{}”"),
    **dict.fromkeys(["vphantom", "hphantom", "phantom", "noopsort", "hspace"], ""),
    **dict.fromkeys(["color", "textcolor"], ""),
    **dict.fromkeys(["mathrm", "text", "mbox", "ensuremath"], "{}"),
    "texttt": "<tt>{}</tt>",
    "mkbibparens": "({})",
    "sqrt": "√({})",
}
# These hold to the end of their group, as in {\it Homo}.
_SWITCHES = {"it": "emph", "em": "emph", "itshape": "emph", "bf": "textbf", "tt": "texttt"}
_ACCENTS = {
    **{"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306"},
    **{".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323"},
    **{"c": "\u0327", "k": "\u0328", "b": "\u0331", "t": "\u0361", "textcommabelow": "\u0326"},
    **{"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0305", "dot": "\u0307"},
    **{"vec": "\u20d7", "not": "\u0338", "ocirc": "\u030a"},
}
# What pylatexenc lacks, or reads otherwise.
_SYMBOLS = {
    **dict.fromkeys(["relax", "protect", "null", "left", "right", "cyrchar", "/", "-", "@"], ""),
    **dict.fromkeys(["rm", "sc", "sf", "upshape", "scshape", "normalfont", "xspace", "!"], ""),
    **dict.fromkeys(["space", "addspace", "\\", " "], " "),
    **{sign: sign for sign in "{}$%&#_"},
    **{name: name for name in ["TeX", "LaTeX", "BibTeX", "log", "ln", "exp", "min", "max"]},
    **{"textless": "<", "textgreater": ">", "less": "<", "greater": ">", "lt": "<", "gt": ">"},
    **{"textbar": "|", "slash": "/", "textbraceleft": "{", "textbraceright": "}"},
    **{"lbrace": "{", "rbrace": "}", "textunderscore": "_", "textdollar": "$"},
    **{"mathsemicolon": ";", "addsemicolon": ";", "addcomma": ",", "adddot": "."},
    **{"textasciitilde": "~", "textasciicircum": "^", "textquotedbl": '"', "|": "‖"},
}

# The tags of Crossref and Zotero, and what each becomes. The others leave only their text.
_TAGS = {"i": "em", "em": "em", "italic": "em", "b": "strong", "strong": "strong", "tt": "code"}
_TAGS |= {"sub": "sub", "sup": "sup"}
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?:\s+[\w:-]+=[^<>]*)?>")
# Crossref has some that were escaped twice.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")


def html(field: str) -> Markup:
    """A field with its italics, bold, code, subscripts and superscripts. All else is escaped."""
    text = _Reader(field).group()
    text = _ENTITY.sub(lambda found: unescape(f"&{found[1]}"), text)
    return _with_tags(unicodedata.normalize("NFC", " ".join(text.split())))


def plain(field: str) -> str:
    return html(field).striptags()


def _with_tags(text: str) -> Markup:
    """Only a tag that is closed again is a tag, so `<b>` alone and `a<b and c>d` are text."""
    parts: list[Markup] = []
    unclosed: list[tuple[str, int]] = []
    position = 0
    for tag in _TAG.finditer(text):
        parts += [escape(text[position : tag.start()]), escape(tag[0])]
        position, name = tag.end(), tag[2].lower()
        if not tag[1]:
            unclosed.append((name, len(parts) - 1))
        elif name in (names := [each for each, _ in reversed(unclosed)]):
            del unclosed[len(unclosed) - names.index(name) :]
            opening = unclosed.pop()[1]
            for at, form in ((opening, "<{}>"), (-1, "</{}>")):
                parts[at] = Markup(form).format(_TAGS[name]) if name in _TAGS else Markup()
    return Markup().join([*parts, text[position:]])


@cache
def _symbol(command: str) -> str | None:
    from pylatexenc.latex2text import get_default_latex_context_db

    if command in _SYMBOLS:
        return _SYMBOLS[command]
    # \textalpha is \alpha.
    spec = get_default_latex_context_db().get_macro_spec
    known = spec(command) or spec(command.removeprefix("text"))
    text = known and known.simplify_repl
    return text if isinstance(text, str) and text and "%" not in text else None


class _Reader:
    """Reads TeX from left to right, and gives text in which styles are tags."""

    def __init__(self, tex: str, in_formula: bool = False) -> None:
        self._tokens = list(_TOKEN.finditer(tex))[::-1]
        self._in_formula, self._in_code, self._depth = in_formula, False, 0

    def group(self) -> str:
        """The text up to the closing brace, which is left to be read."""
        parts = []
        while self._tokens and not (self._depth and self._next() == "}"):
            parts.append(self._one())
        return "".join(parts)

    def _next(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def _argument(self) -> str:
        while self._next() == " ":
            self._tokens.pop()
        return "" if self._next() in ("", "}") else self._one()

    def _one(self) -> str:
        """The text of one letter, group, formula or command."""
        token = self._tokens.pop()
        if self._depth > _DEEPEST:
            return token[0]
        self._depth += 1
        text = self._text(token)
        self._depth -= 1
        return text

    def _text(self, token: re.Match[str]) -> str:
        typed = token[0]
        if typed == "{":
            text = self.group()
            del self._tokens[-1:]
            return text
        if token["verbatim"]:
            return "" if token["verbatim"] == "href" else address(token["address"])
        if formula := token["formula"] or token["bracketed"]:
            return _Reader(formula, in_formula=True).group()
        if token["command"]:
            return self._command(token["command"].strip() or " ", typed) + self._gap(token)
        if self._in_formula and typed in ("^", "_"):
            return _STYLES[typed].format(self._argument()).replace("<sup>∘</sup>", "°")
        # After a space it means "about". Elsewhere it is TeX's space.
        if typed == "~" and token.start() and token.string[token.start() - 1] not in " (":
            return " "
        return typed if self._in_code or self._in_formula else _LIGATURES.get(typed, typed)

    def _gap(self, command: re.Match[str]) -> str:
        r"""TeX drops the space after a command, but sets its own in $p \gg n$ and $n \log n$."""
        spaced = command[0].endswith(" ") and command.string[: command.start()].endswith(" ")
        return " " if self._in_formula and spaced else ""

    def _command(self, name: str, typed: str) -> str:
        if name in _ACCENTS:
            letters = self._argument().replace("ı", "i").replace("ȷ", "j")
            # With nothing under it, as in \~{}, an accent is the sign itself.
            return letters[:1] + _ACCENTS[name] + letters[1:] if letters else typed[1:]
        if name == "frac":
            parts = self._argument(), self._argument()
            return "/".join(part if part.isalnum() else f"({part})" for part in parts)
        if name == "binom":
            return f"C({self._argument()}, {self._argument()})"
        if name == "ding":
            with suppress(ValueError):
                return chr(0x26E0 + int(self._argument()) % 256)
        if name in _SWITCHES or (name in _STYLES and name.isalpha()):
            style = _SWITCHES.get(name, name)
            outer, self._in_code = self._in_code, self._in_code or style == "texttt"
            text = self.group() if name in _SWITCHES else self._argument()
            self._in_code = outer
            return _STYLES[style].format(text)
        if (symbol := _symbol(name)) is not None:
            return symbol
        return "" if self._next() == "{" and not self._is_empty_group() else typed

    def _is_empty_group(self) -> bool:
        return [token[0] for token in self._tokens[-2:]] == ["}", "{"]


def address(field: str) -> str:
    """An address or a DOI, without the backslashes and braces that protect its signs."""
    named = re.sub(r"\\(text[a-z]+)", lambda found: _symbol(found[1]) or "", field)
    return re.sub(r"\\url|[\\{}\s]", "", named)
