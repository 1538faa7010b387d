"""Typesets a formula, and refuses one that would be printed wrongly."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from reportgen._support.memoize import memoize
from reportgen.document import SLOT, slot
from reportgen.errors import ReportError
from reportgen.prose import macros

# In ems. A line of text has 45. A formula that is a little wider is shrunk to fit.
_WIDEST_UNBROKEN = 54
_BROKEN_WIDTH = 42
_LARGEST = 1000
_LONGEST_QUOTE = 120

_NUMBER = re.compile(r"((?:[<=>] ?)?-?[0-9][0-9,]*(?:\.[0-9]+)?)(?:e([-+]?[0-9]{1,9}))?(%?)")
_RESPELLINGS = {
    # LaTeX's star only forbids paragraphs in the arguments, and MathJax does not know it.
    r"(\\(?:new|renew|provide)command)\s*\*": r"\1",
    # It would space its columns by the page's width, which a drawing cannot know.
    r"(\\(?:begin|end)\s*\{)flalign": r"\1align",
    # An old way to write \boldsymbol, inside \mbox.
    r"\\boldmath\s*\$([^$]+)\$": r"$\\boldsymbol{\1}$",
    # An old way to write \mathbb{R}. In this font the second letter would hide the first.
    r"(?<![A-Za-z\\])I\\!\\!\s*([ENPR])": r"\\mathbb{\1}",
}


@dataclass(frozen=True)
class Formula:
    """`values` fill the slots in `tex`. `definitions` are the earlier ones that it depends on."""

    tex: str
    display: bool
    values: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, tex: str, display: bool, values: tuple[str, ...], definitions: tuple[str, ...]
    ) -> "Formula":
        """A formula with only the `values` that it uses, so that equal ones are typeset once."""
        used: list[str] = []

        def renumber(found: re.Match[str]) -> str:
            used.append(values[int(found[1])])
            return slot(len(used) - 1)

        return cls(SLOT.sub(renumber, tex), display, tuple(used), definitions)

    @property
    def spoken(self) -> str:
        shown = macros.without_definitions(self.tex)
        return " ".join(SLOT.sub(lambda found: self.values[int(found[1])], shown).split())

    @property
    def filled(self) -> str:
        """Its TeX, with each value in a form that can only be drawn."""
        return SLOT.sub(lambda found: _value(self.values[int(found[1])]), self.tex)


@dataclass(frozen=True)
class Typeset:
    """Lengths are in ems. `depth` is how far it reaches below the baseline."""

    view_box: str
    shapes: str
    width: float
    height: float
    depth: float


def _value(given: str) -> str:
    """A number is set as mathematics, unless it stands in text. Anything else is set as text."""
    codes = " ".join(str(ord(letter)) for letter in unicodedata.normalize("NFC", given))
    text = rf"\reportgenLiteral{{{codes}}}"
    if not (number := _NUMBER.fullmatch(given)):
        return f"{{{text}}}"
    power = rf"\times 10^{{{int(number[2])}}}" if number[2] else ""
    typed = number[1].replace(",", "{,}") + power + (r"\%" if number[3] else "")
    either = rf"\TextOrMath{{{text}}}{{{typed}}}"
    # Braces would take the space from around a relation, as in `p < 0.001`.
    return either if given[0] in "<=>" else f"{{{either}}}"


@lru_cache(maxsize=1024)
@memoize
def typeset(formula: Formula) -> Typeset:
    quoted = formula.spoken or " ".join(formula.tex.split())
    quoted = quoted if len(quoted) <= _LONGEST_QUOTE else quoted[:_LONGEST_QUOTE] + "…"
    source = unicodedata.normalize("NFC", " ".join([*formula.definitions, formula.filled]))
    for pattern, replacement in _RESPELLINGS.items():
        source = re.sub(pattern, replacement, source)
    image = _drawn(source, formula.display, quoted)
    if image.width > _WIDEST_UNBROKEN:
        # MathJax breaks only displays within one drawing.
        source = source if formula.display else rf"\textstyle {source}"
        image = _drawn(source, True, quoted, _BROKEN_WIDTH)
    if max(image.width, image.height) > _LARGEST:
        raise ReportError(f"the formula `{quoted}` would fill many pages. Make it smaller.")
    return image


def _drawn(source: str, display: bool, quoted: str, line_width: float = 0) -> Typeset:
    from reportgen.prose import mathjax, outlines

    svg = mathjax.svg(source, display, quoted, line_width)
    try:
        shapes, box = outlines.flattened(svg)
    except (ArithmeticError, LookupError, RecursionError, SyntaxError, ValueError):
        # Such as an infinite length, or an element that is no outline.
        raise ReportError(mathjax.UNDRAWABLE.format(tex=quoted)) from None
    left, top, right, bottom = map(round, box)
    width, height = right - left, bottom - top
    view_box = f"{left} {top} {width} {height}"
    return Typeset(view_box, shapes, width / 1000, height / 1000, bottom / 1000)
