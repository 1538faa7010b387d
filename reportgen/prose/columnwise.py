"""Computes an expression for every row of a dataset at once, or for every variable."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial, reduce
from operator import contains
from typing import Any

import numpy as np
from jinja2 import nodes

from reportgen._support import wildcards
from reportgen._support.arrays import Floats, Mask, as_labels, gap_marks, positions
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Dates, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, unknown
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.prose import column_values as values
from reportgen.prose.column_values import Cells, Truths
from reportgen.prose.expressions import COMPARISONS, Evaluation, Expression
from reportgen.prose.filters import FILTERS
from reportgen.prose.values import as_text, typed

_OPERATORS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "//": np.floor_divide},
    **{"%": np.mod, "**": np.power, "eq": np.equal, "ne": np.not_equal, "lt": np.less},
    **{"lteq": np.less_equal, "gt": np.greater, "gteq": np.greater_equal},
}
_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    **{"log": np.log, "log2": np.log2, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt},
    **{"abs": np.abs, "int": np.trunc, "float": np.positive},
}
_MOST_COMPARED = 50_000
_OF_DATES = ("year", "quarter", "month", "week", "day")
_ONLY_IN_PROSE = (
    "first",
    "last",
    "top",
    "bottom",
    "join",
    "words",
    "percent",
    "thousands",
    "p_value",
)


@dataclass
class ColumnScope:
    """What names mean in an expression. With `by_variable`, it is computed for each variable.

    `made` has new columns, which hide those of the data. `used` gathers what is asked for. `each`
    is the column for which that word stands.
    """

    data: Dataset
    by_variable: bool = False
    each: str | None = None
    made: dict[str, Annotation] = field(default_factory=dict)
    used: dict[str, Annotation | Cells] = field(default_factory=dict)
    _read: dict[str, Annotation] = field(default_factory=dict)

    @property
    def whole(self) -> str:
        """The name that stands for all the values of one row, or of one variable."""
        return "column" if self.by_variable else "row"

    @property
    def side(self) -> Dataset:
        return self.data.variable_side if self.by_variable else self.data

    def has(self, name: str) -> bool:
        return name in self.made or self.side.has_column(name)

    def get(self, name: str) -> Annotation | Cells:
        if name == "each" and self.each:
            name = self.each
        if not self.has(name):
            return self._reserved(name)
        if name not in self.made and name not in self._read:
            self._read[name] = self.side.column(name)
        self.used[name] = column = self.made.get(name) or self._read[name]
        return column

    def _reserved(self, name: str) -> Annotation | Cells:
        if name == "name":
            labels = self.side.individuals
            return Categories(np.arange(len(labels)), tuple(labels.tolist()))
        if name == self.whole:
            self.data.require_variables()
            return self._cells(self.data.variables.tolist())
        if self._is_a_level(name):
            raise ReportError(
                f"there is no column '{name}'. For that value, write '{name}' in quotes."
            )
        if name == "params":
            raise ReportError("a parameter needs braces here. Write `{{ params.NAME }}`.")
        names = [*self.made, *self.side.column_names]
        if signed := [each for each in names if each.startswith(name) and not each.isidentifier()]:
            raise ReportError(f"there is no column '{name}'. Write {self.whole}[{signed[0]!r}].")
        raise ReportError(unknown("annotation" if self.by_variable else "column", name, names))

    def _is_a_level(self, text: str) -> bool:
        columns = self.side.annotations.values()
        return any(text in each.levels for each in columns if isinstance(each, Categories))

    def _cells(self, names: list[str]) -> Cells:
        """Variables, in their own order. One that has been replaced has its new values."""
        data = self.data
        if any(name in self.made or name in data.annotations for name in names):
            self.prefetch(names)
            columns = [values.numbers(self.get(name)) for name in names]
            return Cells(BlockMatrix.of(np.column_stack(columns)))
        places = np.sort(positions(data.variables, as_labels(names)))
        cells = Cells(data.matrix.columns(places), self.by_variable)
        self.used |= dict.fromkeys(names, cells)
        return cells

    def part(self, key: Any) -> Annotation | Cells:
        """`row[key]`: one column by its name, or else the variables that fit a pattern."""
        if self.by_variable or self.has(as_text(key)):
            return self.get(as_text(key))
        patterns = list(map(as_text, key if isinstance(key, list) else [key]))
        texts = {**self.data.annotations, **self.made}
        recoded = [
            name for name in self.data.annotations if isinstance(self.made.get(name), Quantities)
        ]
        numbers = [*self.data.variables, *recoded]
        if not any(wildcards.fits(name, each) for each in patterns for name in numbers) and (
            others := [
                name for name in texts if any(wildcards.fits(name, each) for each in patterns)
            ]
        ):
            raise ReportError(
                f"a pattern takes the variables that this step was given, and '{others[0]}' is "
                "none. List such columns, as in `[a, b] | mean`, or make variables of them first."
            )
        return self._cells(wildcards.chosen(numbers, patterns, "variable"))

    def prefetch(self, names: Iterable[str]) -> None:
        """Read these variables in one pass over the data."""
        wanted = as_labels([name for name in dict.fromkeys(names) if name not in self._read])
        found = positions(self.side.variables, wanted)
        if (found >= 0).any():
            columns = np.asfortranarray(self.side.matrix.columns(found[found >= 0]).dense()).T
            self._read |= zip(wanted[found >= 0], map(Quantities, columns), strict=True)


def names_in(expression: Expression) -> list[str]:
    """Whatever in it may be the name of a column."""
    keys = (node.arg for node in expression.within(nodes.Getitem))
    quoted = [as_text(key.value) for key in keys if isinstance(key, nodes.Const)]
    return [*(node.name for node in expression.within(nodes.Name)), *quoted]


@dataclass(frozen=True)
class Computed:
    """`statistics` are those of whole columns, such as `mass | mean`, in the order of their use.

    `absent` has a remark on each value that was looked for in vain, and whether it seems misspelt.
    """

    column: Annotation
    uses: Mapping[str, Annotation | Cells]
    statistics: tuple[float, ...]
    absent: Mapping[str, bool]

    def lost(self) -> Mask:
        """Where numbers that were all present gave none, as in a division by zero."""
        lost = self.column.gaps
        for each in self.uses.values() if lost.any() else ():
            lost = lost & ~each.gaps if isinstance(each, Annotation) else lost
        return lost


def compute(
    expression: Expression, columns: ColumnScope, statistics: tuple[float, ...] = ()
) -> Computed:
    """With the `statistics` of an earlier computation, new rows get those in place of their own."""
    columns.prefetch(names_in(expression))
    columns.used = {}
    evaluation = _Columnwise(columns.get, [], columns, list(statistics))
    found, count = expression.computed(evaluation), len(columns.side.individuals)
    if isinstance(found, Cells | list):
        raise ReportError(f"`{expression.source}` gives several values. Combine them with `| sum`.")
    if isinstance(found, int | float):
        found = (Truths if isinstance(found, bool) else Quantities)(np.full(count, float(found)))
    column = found if isinstance(found, Annotation) else values.groups(found, count)
    return Computed(column, columns.used, tuple(evaluation.measured), evaluation.absent)


def _are_columns(*operands: object) -> bool:
    return any(
        _are_columns(*each) if isinstance(each, list) else isinstance(each, Annotation | Cells)
        for each in operands
    )


@dataclass
class _Columnwise(Evaluation):
    columns: ColumnScope
    given: list[float]
    measured: list[float] = field(default_factory=list)
    absent: dict[str, bool] = field(default_factory=dict)
    _known: dict[nodes.Node | None, Any] = field(default_factory=dict)

    def of(self, node: nodes.Node | None) -> Any:
        if node not in self._known:
            self._known[node] = self._first_time(node)
        return self._known[node]

    def _first_time(self, node: Any) -> Any:
        if isinstance(node, nodes.Getitem | nodes.Getattr):
            key = node.attr if isinstance(node, nodes.Getattr) else self.of(node.arg)
            if isinstance(node.node, nodes.Name) and node.node.name in ("row", self.columns.whole):
                return self.columns.part(key)
            if isinstance(whole := self.of(node.node), Annotation) and isinstance(key, slice):
                return values.by_level(lambda text: text[key], whole)
            if isinstance(whole, Annotation | Cells):
                name = f"{getattr(node.node, 'name', 'a')}.{key}"
                raise ReportError(f"a column has no part '{key}'. For a name, write row['{name}'].")
        parts = [self.of(each) for each in _operands(node)]
        if isinstance(node, nodes.List | nodes.Tuple) or not _are_columns(*parts):
            return super().of(node)
        match node:
            case nodes.Filter():
                return self._filtered(node, parts[0], parts[1 : 1 + len(node.args)])
            case nodes.And() | nodes.Or():
                return _connected(float(isinstance(node, nodes.Or)), *map(values.truths, parts))
            case nodes.Not():
                return Truths(1 - values.truths(parts[0]))
            case nodes.Sub() if any(isinstance(each, Dates) for each in parts):
                return Quantities(values.days(parts[0]) - values.days(parts[1]))
            case nodes.BinExpr():
                return values.elementwise(_OPERATORS[node.operator], *parts)
            case nodes.UnaryExpr():
                return values.elementwise(np.multiply, parts[0], -1 if node.operator == "-" else 1)
            case nodes.CondExpr():
                test = np.broadcast_to(values.truths(parts[0]), self._count)
                return values.chosen(test, parts[1], parts[2] if node.expr2 else None)
            case nodes.Concat():
                return values.by_level(lambda *texts: "".join(texts), *map(self._groups, parts))
            case nodes.Compare():
                tests = map(self._compared, (each.op for each in node.ops), parts, parts[1:])
                return reduce(lambda a, b: _connected(0, *map(values.truths, (a, b))), tests)
        raise ReportError("a column cannot stand here. Use one value.")

    @property
    def _count(self) -> int:
        return len(self.columns.side.individuals)

    def _groups(self, value: Any) -> Categories:
        return values.groups(value, self._count)

    def _compared(self, sign: str, left: Any, right: Any) -> Any:
        if sign in ("in", "notin"):
            found = self._among(left, right)
            return Truths(found if sign == "in" else 1 - found)
        sides, test = (left, right), COMPARISONS[sign][1]
        if not _are_columns(*sides):
            return test(*sides)
        if left is None or right is None:
            raise ReportError("nothing equals a gap. Test for one with `| missing`.")
        column, other = sides if isinstance(left, Categories) else sides[::-1]
        by_name = sign in ("eq", "ne") and isinstance(column, Categories)
        if isinstance(column, Dates) and isinstance(other, int | float):
            raise ReportError(
                f"these are dates such as '{column.levels[0]}'. Compare with one, in quotes."
            )
        if isinstance(column, Dates) and not (by_name and other in column.levels):
            days = (np.broadcast_to(values.days(each), self._count) for each in sides)
            return values.elementwise(_OPERATORS[sign], *map(Quantities, days))
        if not by_name or isinstance(other, Quantities | Cells):
            return values.elementwise(_OPERATORS[sign], *sides)
        if isinstance(other, bool):
            return values.elementwise(_OPERATORS[sign], Truths(values.truths(column)), other)
        if isinstance(other, Categories):
            return values.by_level(test, column, other)
        self._look_for(as_text(other), column)
        return values.by_level(partial(test, other), column)

    def _among(self, item: Any, items: Any) -> Any:
        """Whether it is in a list, or else part of a text."""
        if isinstance(items, list):
            each = (values.truths(self._compared("eq", item, other)) for other in items)
            return reduce(np.maximum, each, np.zeros(self._count))
        return values.truths(values.by_level(contains, self._groups(items), self._groups(item)))

    def _look_for(self, value: str, column: Categories) -> None:
        """A value that today's file lacks is no error, since tomorrow's may have it.

        Names such as `batch3` are always close to each other, and so are no sign of a slip.
        """
        if value not in column.levels:
            folded = {level.casefold(): level for level in column.levels[:_MOST_COMPARED]}
            closeness = 1 if any(map(str.isdigit, value)) else 0.8
            close = get_close_matches(value.casefold(), folded, 1, closeness)
            near = folded[close[0]] if close else None
            self.absent[say("value-absent", value=value, near=near)] = bool(near)

    def _filtered(self, node: nodes.Filter, value: Any, arguments: list[Any]) -> Any:
        name, keywords = node.name, {str(pair.key): self.of(pair.value) for pair in node.kwargs}
        if name == "default" and len(arguments) == 1 and isinstance(value, Annotation):
            return values.chosen((~value.gaps).astype(float), value, arguments[0])
        if name in _ONLY_IN_PROSE or _are_columns(*arguments, *keywords.values()):
            raise ReportError(f"`{name}` cannot take a column here. Remove it.")
        if name in (*values.STATISTICS, *_OF_NUMBERS, "missing") and (arguments or keywords):
            raise ReportError(f"`{name}` takes nothing in brackets. Remove them.")
        if name in values.STATISTICS:
            return self._statistic(name, value)
        if name in _OF_NUMBERS:
            return values.elementwise(_OF_NUMBERS[name], value)
        if name == "round":
            (digits,) = (*arguments, *keywords.values()) or (0,)
            return values.elementwise(partial(np.round, decimals=digits), value)
        if name == "missing":
            return value.mapped(gap_marks) if isinstance(value, Cells) else Truths(1.0 * value.gaps)
        if not isinstance(value, Annotation):
            raise ReportError(
                f"`{name}` takes one column. For several, write `'Q*': each | {name}…`."
            )
        return self._by_level(name, value, arguments, keywords)

    def _by_level(
        self, name: str, column: Annotation, arguments: list[Any], keywords: Mapping[str, Any]
    ) -> Annotation:
        is_number = isinstance(column, Quantities) and not isinstance(column, Truths)
        groups = values.whole_days(column) if name in _OF_DATES else values.groups(column)
        pairs = dict(*arguments, **keywords) if name == "recode" else {}
        for old in pairs:
            self._look_for(old, groups)

        def filtered(text: str) -> Any:
            return FILTERS[name](typed(text) if is_number else text, *arguments, **keywords)

        # To mend one level is not to ask for another order.
        is_whole = len(pairs) > 1 and 2 * len(pairs) > len(groups.levels)
        return values.by_level(
            filtered, groups, first=map(as_text, pairs.values() if is_whole else ())
        )

    def _statistic(self, name: str, value: Any) -> Any:
        if isinstance(value, list):
            count = self._count
            each = [np.broadcast_to(values.numbers(part), count) for part in value]
            value = Cells(BlockMatrix.of(np.column_stack(each)))
        if isinstance(value, Cells):
            return Quantities(value.reduced(name))
        self.measured.append(self.given.pop(0) if self.given else values.statistic_of(value, name))
        return self.measured[-1]


def _operands(node: nodes.Node | None) -> Iterator[nodes.Node]:
    for child in node.iter_child_nodes() if node else ():
        if isinstance(child, nodes.Operand | nodes.Keyword | nodes.Pair):
            yield from child.iter_child_nodes()
        else:
            yield child


def _connected(decisive: float, first: Floats, second: Floats) -> Truths:
    """`or` if the `decisive` value is 1, `and` if it is 0. That value outweighs a gap."""
    found = np.asarray((np.maximum if decisive else np.minimum)(first, second))
    if (gaps := np.isnan(found)).any():
        found[gaps & ((first == decisive) | (second == decisive))] = decisive
    return Truths(found)
