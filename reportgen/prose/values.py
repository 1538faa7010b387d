"""The plain, read-only values that expressions see."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from reportgen._support import formatting
from reportgen._support.messages import series
from reportgen.errors import ReportError, unknown

if TYPE_CHECKING:
    from reportgen.table import Table

MOST_CHARACTERS = 100_000

_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")


class Written:
    """A number that prints as it was typed or rounded: `007`, `1e4`, `0.50`."""

    text: str

    def __str__(self) -> str:
        return self.text


class _WrittenInteger(Written, int): ...


class _WrittenDecimal(Written, float): ...


def written(number: float, text: str) -> Any:
    value = _WrittenInteger(number) if isinstance(number, int) else _WrittenDecimal(number)
    value.text = text
    return value


def typed(text: str) -> Any:
    """What an unquoted parameter means in an expression."""
    if _WHOLE.fullmatch(text):
        return written(int(text), str(text))
    if _DECIMAL.fullmatch(text):
        return written(float(text), str(text))
    return {"true": True, "false": False}.get(text.lower(), str(text))


class View(ABC):
    """Something with named parts. A key always wins over a property of the same name."""

    @abstractmethod
    def get(self, key: Any) -> Any: ...

    @abstractmethod
    def hint(self) -> str:
        """What to write when the whole is used as one value."""


class Names(View):
    """Parameters, or the tables of a step."""

    def __init__(self, name: str, what: str, parts: Mapping[str, Callable[[], object]]) -> None:
        self._name, self._what, self._parts = name, what, parts

    def get(self, key: Any) -> Any:
        if str(key) not in self._parts:
            raise ReportError(unknown(self._what, str(key), self._parts))
        return self._parts[str(key)]()

    def plain(self) -> dict[str, Any]:
        """Every part, with dicts in place of `Names`."""
        return {name: _plain(part()) for name, part in self._parts.items()}

    def hint(self) -> str:
        return f"`{self._name}` has several parts. Name one: {', '.join(self._parts)}."


def _plain(value: object) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.plain() if isinstance(value, Names) else value


class TableView(View):
    def __init__(self, table: "Table") -> None:
        self._table = table
        self._columns: dict[str, ColumnView] = {}

    def get(self, key: Any) -> Any:
        name = str(key)
        if name not in self._table.names:
            if name == "labels":
                return self._table.labels.tolist()
            if name == "columns":
                return self._table.names.tolist()
            if name == "shape":
                return self._table.shape
        if name not in self._columns:
            values = self._table.column(name).tolist()
            self._columns[name] = ColumnView(self._table.labels.tolist(), values)
        return self._columns[name]

    def hint(self) -> str:
        return "this is a whole table. Name a column and a row, or show it with a `table` block."


class ColumnView(View):
    def __init__(self, labels: list[str], values: list[Any]) -> None:
        self.labels, self.values = labels, values

    @cached_property
    def _by_label(self) -> dict[str, Any]:
        return dict(zip(self.labels, self.values, strict=True))

    def get(self, key: Any) -> Any:
        if isinstance(key, slice):
            return ColumnView(self.labels[key], self.values[key])
        if str(key) in self._by_label:
            return self._by_label[str(key)]
        if key in ("labels", "values"):
            return getattr(self, key)
        if not isinstance(key, int):
            raise ReportError(unknown("row", str(key), self.labels))
        # Among rows labelled 1, 2, 3, a number that meant a position would be off by one.
        if key >= 0 and any(map(_WHOLE.fullmatch, self.labels)):
            raise ReportError(f"no row is labelled {key}. For a position, write `.values[{key}]`.")
        return self.values[key]

    def hint(self) -> str:
        return "this is a whole column. Name a row, or use a filter such as `max` or `join`."

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self.values[::-1])

    def __len__(self) -> int:
        return len(self.values)


def bounded(texts: Iterable[str], separator: str = "") -> list[str]:
    """Every text that an expression makes comes through here, so none can grow without bound."""
    kept, size = [], 0
    for text in texts:
        kept.append(text)
        if (size := size + len(text) + len(separator)) > MOST_CHARACTERS:
            raise ReportError(f"this text is over {MOST_CHARACTERS:,} characters. Show less.")
    return kept


def joined(texts: Iterable[str], separator: str = "") -> str:
    return separator.join(bounded(texts, separator))


def as_text(value: object) -> str:
    """A value as it is printed in prose."""
    if isinstance(value, View):
        raise ReportError(value.hint())
    if isinstance(value, dict):
        raise ReportError("pairs in braces are only for `recode`. Remove them.")
    if isinstance(value, list | tuple):
        return series(bounded(map(as_text, value), ", "))
    return str(value) if isinstance(value, Written) else formatting.cell(value)
