"""Turns TeX into MathML, refusing what would otherwise be printed wrongly."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

from reportgen.document import SLOT, slot
from reportgen.errors import ReportError, unknown
from reportgen.keeping import kept

_NUMBER = re.compile(r"((?:[<=>] ?)?-?[0-9][0-9,]*(?:\.[0-9]+)?)(?:e([-+]?[0-9]+))?(%?)")
_TEXT = re.compile(r"(\\(?:text(?:rm|bf|it|sf|tt)?|mbox))\s*\{((?:\\.|[^{}\\])*)\}")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}")
# What the typesetter calls each environment; None for those that only mean "a display".
_ENVIRONMENTS: dict[str, str | None] = {
    "equation": None,
    "displaymath": None,
    **dict.fromkeys(["align", "aligned", "flalign", "split", "eqnarray"], "align*"),
    **dict.fromkeys(["gather", "gathered", "multline"], "matrix"),
    **{f"{mark}matrix": f"{mark}matrix" for mark in ["", "p", "b", "B", "v", "V", "small"]},
    "cases": "cases",
    "array": "array",
}


@dataclass(frozen=True)
class Formula:
    """`values` fill the slots in `tex`."""

    tex: str
    display: bool
    values: tuple[str, ...] = ()

    @property
    def spoken(self) -> str:
        return " ".join(SLOT.sub(lambda found: self.values[int(found[1])], self.tex).split())


def prepare(formula: Formula) -> tuple[str, list[str]]:
    """TeX that the converter understands, and the literal texts that go in its slots."""
    literals: list[str] = []

    def literal(command: str, text: str) -> str:
        literals.append(text)
        return f"{command}{{\ue002{len(literals) - 1}\ue001}}"

    def text(found: re.Match[str]) -> str:
        typed = re.sub(r"\\([%$&#_{} ])", r"\1", found[2])
        return literal(found[1], SLOT.sub(lambda inner: formula.values[int(inner[1])], typed))

    def value(found: re.Match[str]) -> str:
        given = formula.values[int(found[1])]
        if not (number := _NUMBER.fullmatch(given)):
            return literal(r"\text", given)
        power = rf"\times 10^{{{int(number[2])}}}" if number[2] else ""
        typed = number[1].replace(",", "{,}") + power + (r"\%" if number[3] else "")
        # Braces would take the space from around a relation, as in `p < 0.001`.
        return f" {typed} " if given[0] in "<=>" else f"{{{typed}}}"

    tex = SLOT.sub(value, _TEXT.sub(text, formula.tex)).replace("\ue002", "\ue000")
    _require_balance(tex)
    tex = re.sub(r"\\(nonumber|notag)\b", "", _ENVIRONMENT.sub(_environment, tex))
    return re.sub(r"\\bm\b", r"\\boldsymbol", tex).strip(), literals


def _environment(found: re.Match[str]) -> str:
    name = found[2].removesuffix("*")
    if name not in _ENVIRONMENTS:
        raise ReportError(unknown("TeX environment", found[2], _ENVIRONMENTS))
    if (known := _ENVIRONMENTS[name]) is None:
        return ""
    command = f"\\{found[1]}{{{known}}}"
    if not known.endswith("matrix"):
        return command
    # In braces, a matrix and its brackets are one thing that can take a power.
    return "{" + command if found[1] == "begin" else command + "}"


def _require_balance(tex: str) -> None:
    opened: list[str] = []
    for found in re.finditer(rf"{_ENVIRONMENT.pattern}|\\.|[{{}}%]", tex):
        if found[0] == "%":
            raise ReportError(
                r"% would hide the rest of this formula. Write \% for a percent sign."
            )
        if found[0] == "{" or found[1] == "begin":
            opened.append("}" if found[0] == "{" else f"\\end{{{found[2]}}}")
        elif found[0] == "}" or found[1] == "end":
            closing = "}" if found[0] == "}" else f"\\end{{{found[2]}}}"
            if not opened or opened.pop() != closing:
                raise ReportError(f"this formula has a {closing} that closes nothing. Remove it.")
    if opened:
        raise ReportError(f"this formula lacks a closing {opened[-1]}. Add it.")


@kept
def check(formula: Formula) -> None:
    """The converter prints an unknown command as letters, so look for those in its output."""
    from latex2mathml import commands, symbols_parser
    from latex2mathml.converter import convert_to_element

    tex, _ = prepare(formula)
    try:
        tree = convert_to_element(tex)
    except Exception:  # The converter's errors share no base class.
        raise ReportError(
            f"the formula `{formula.spoken}` is incomplete. Check that each command, ^ and _ has "
            r"its argument, and each \left its \right."
        ) from None
    for element in tree.iter():
        if element.text == "&":
            raise ReportError(r"& belongs in an aligned or matrix environment. Write \& for one.")
        if (arity := _ARITY.get(element.tag)) and len(element) != arity:
            raise ReportError(f"a command in `{formula.spoken}` lacks an argument. Add it in {{}}.")
        if command := re.match(r"\\[A-Za-z]+", element.text or ""):
            symbols_parser.convert_symbol("x")
            known = [*(symbols_parser.SYMBOLS or ()), *commands.CONVERSION_MAP, *commands.FUNCTIONS]
            raise ReportError(unknown("TeX command", command[0], known))


_ARITY = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mroot": 2}


def fill(mathml: ElementTree.Element, literals: list[str]) -> None:
    for element in mathml.iter():
        for number, text in enumerate(literals):
            if element.text == slot(number):
                element.text = text.replace(" ", "\u00a0")
                break
