"""Expressions: Jinja's syntax, evaluated here so that none can call code or run for long."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.parser import Parser

from reportgen.errors import ReportError, unknown
from reportgen.prose.filters import FILTERS
from reportgen.prose.values import View, as_text, joined

Scope = Callable[[str], Any]

MOST_LENGTH = 1000
# Braces that open no expression, as in TeX's `{{a}b}`, are plain text.
EMBEDDED = re.compile(r"""\{\{\s((?:"[^"\n]*"|'[^'\n]*'|(?!\}\}).)*+)(\}\})?""", re.DOTALL)

_ENVIRONMENT = Environment()
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, power: operator.pow(float(base), power),
}
COMPARISONS: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
    "eq": ("==", lambda left, right: _same(left, right)),
    "ne": ("!=", lambda left, right: not _same(left, right)),
    "lt": ("<", operator.lt),
    "lteq": ("<=", operator.le),
    "gt": (">", operator.gt),
    "gteq": (">=", operator.ge),
    "in": ("in", lambda item, items: _among(item, items)),
    "notin": ("not in", lambda item, items: not _among(item, items)),
}
_SLIPS = {
    r"\b\d{4}-\d\d-\d\d\b": "Put a date in quotes.",
    r"^[^(]*[^=!<>(]=[^=]": "Compare with ==.",
    r"&|\|\|": "Join conditions with `and` or `or`.",
    r"\^": "Write a power with **.",
    r"\d ?%\s*($|\))": "Leave out the % sign.",
    r"<>": "Write != for unequal.",
}
_ALLOWED = (
    *(nodes.Const, nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Slice, nodes.Filter),
    *(nodes.Keyword, nodes.BinExpr, nodes.UnaryExpr, nodes.Compare, nodes.Operand),
    *(nodes.CondExpr, nodes.Concat, nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair),
)


@dataclass(frozen=True)
class Expression:
    source: str
    tree: nodes.Expr

    def references(self) -> Iterator[tuple[str, str | None]]:
        """Each name that it uses, and the part that it takes of it where that is spelled out."""
        parts = {id(node.node): node.attr for node in self.within(nodes.Getattr)}
        for name in self.within(nodes.Name):
            yield name.name, parts.get(id(name))

    def within(self, kind: type[nodes.Node]) -> list[Any]:
        every = (self.tree, *self.tree.find_all(nodes.Node))
        return [node for node in every if isinstance(node, kind)]

    def value(self, scope: Scope, compared: list[str] | None = None) -> Any:
        """`compared` receives each comparison that was made, with its values."""
        return self.computed(Evaluation(scope, [] if compared is None else compared))

    def computed(self, evaluation: "Evaluation") -> Any:
        try:
            return evaluation.of(self.tree)
        except IndexError:
            cause = "that position is past the end. Positions count from 0"
        except (ArithmeticError, TypeError, ValueError) as error:
            cause = f"{str(error).rstrip('.')}. Check the values that it combines"
        raise ReportError(f"cannot compute `{self.source}`: {cause}.")


@lru_cache(maxsize=4096)
def parse(source: str, whole: str = "") -> Expression:
    """`whole` is what a message puts before a name in brackets."""
    source = source.strip()
    if len(source) > MOST_LENGTH:
        raise ReportError(f"this expression is over {MOST_LENGTH:,} characters. Shorten it.")
    try:
        parser = Parser(_ENVIRONMENT, source, state="variable")
        expression = Expression(source, parser.parse_expression())
        if not parser.stream.eos:
            parser.fail(f"unexpected '{parser.stream.current.value}'")
        everything = expression.within(nodes.Node)
    except (TemplateSyntaxError, RecursionError) as error:
        cause = error.message if isinstance(error, TemplateSyntaxError) else "it nests too deeply"
        raise ReportError(
            f"cannot read the expression `{source}`: {str(cause).rstrip('.')}. "
            + _remedy(source, whole)
        ) from None
    for node in everything:
        if not isinstance(node, _ALLOWED):
            raise ReportError(
                f"`{source}` does more than an expression can. Use names, arithmetic, "
                f"comparisons and filters, as in `x | round(2)`. {_remedy(source, whole)}"
            )
        if isinstance(node, nodes.Filter) and node.name not in FILTERS:
            raise ReportError(unknown("filter", node.name, FILTERS))
    return expression


def _remedy(source: str, whole: str) -> str:
    bare = re.sub(r"'[^']*'|\"[^\"]*\"", "''", source)
    if sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}")):
        return "Close its bracket. Inside YAML's { }, an expression with a comma needs quotes."
    found = (remedy for pattern, remedy in _SLIPS.items() if re.search(pattern, bare))
    return next(found, f"Write names with spaces or signs as {whole}['Debt Interest'].")


def embedded(found: re.Match[str]) -> Expression:
    """The expression in a match of `EMBEDDED`."""
    if not found[2]:
        raise ReportError("this `{{ ` is never closed. End the expression with `}}`.")
    return parse(found[1])


def _same(left: Any, right: Any) -> bool:
    """Labels are text, yet `label == 1872` should mean what it says."""
    if isinstance(left, View) or isinstance(right, View):
        raise ReportError((left if isinstance(left, View) else right).hint())
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(_same, left, right))
    if isinstance(left, str) or isinstance(right, str):
        return as_text(left) == as_text(right)
    return bool(left == right)


def _among(item: Any, items: Any) -> bool:
    return item in items if isinstance(items, str) else any(_same(item, each) for each in items)


def _part(whole: object, key: object) -> Any:
    if isinstance(whole, View):
        return whole.get(key)
    if isinstance(whole, list | tuple | str) and isinstance(key, int | slice):
        return whole[key]
    raise ReportError(f"the value {as_text(whole)[:40]} has no part '{key}'. Remove it.")


def _number(value: object) -> Any:
    if not isinstance(value, int | float):
        raise ReportError(f"'{as_text(value)[:40]}' is not a number. Join text with ~.")
    return float(value) if abs(value) > 2**63 else value


@dataclass
class Evaluation:
    """Computes single values. `prose.columnwise` extends it to whole columns."""

    scope: Scope
    compared: list[str]

    def of(self, node: nodes.Node | None) -> Any:
        match node:
            case nodes.Const():
                return node.value
            case nodes.Name():
                return self.scope(node.name)
            case nodes.Getattr():
                return _part(self.of(node.node), node.attr)
            case nodes.Getitem():
                return _part(self.of(node.node), self.of(node.arg))
            case nodes.Slice():
                return slice(self.of(node.start), self.of(node.stop), self.of(node.step))
            case nodes.List() | nodes.Tuple():
                return [self.of(item) for item in node.items]
            case nodes.Dict():
                return {as_text(self.of(pair.key)): self.of(pair.value) for pair in node.items}
            case nodes.Filter():
                keywords = {str(pair.key): self.of(pair.value) for pair in node.kwargs}
                arguments = [self.of(node.node), *map(self.of, node.args)]
                return FILTERS[node.name](*arguments, **keywords)
            case nodes.And():
                return self.of(node.left) and self.of(node.right)
            case nodes.Or():
                return self.of(node.left) or self.of(node.right)
            case nodes.Not():
                return not self.of(node.node)
            case nodes.BinExpr():
                left, right = _number(self.of(node.left)), _number(self.of(node.right))
                return _number(_ARITHMETIC[node.operator](left, right))
            case nodes.UnaryExpr():
                return _number(self.of(node.node)) * (-1 if node.operator == "-" else 1)
            case nodes.CondExpr():
                return self.of(node.expr1 if self.of(node.test) else node.expr2 or nodes.Const(""))
            case nodes.Concat():
                return joined(as_text(self.of(part)) for part in node.nodes)
            case nodes.Compare():
                return self._compare(node)
        return None

    def _compare(self, node: nodes.Compare) -> bool:
        left = self.of(node.expr)
        holds, shown = True, [as_text(left)]
        for operand in node.ops:
            sign, test = COMPARISONS[operand.op]
            right = self.of(operand.expr)
            shown += [sign, "…" if isinstance(right, View) and "in" in sign else as_text(right)]
            holds, left = test(left, right) and holds, right
        self.compared.append(
            " ".join(text if len(text) < 80 else text[:79] + "…" for text in shown)
        )
        return holds
