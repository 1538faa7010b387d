"""Puts the words that a reader should see in the place of columns' names, in any node.

Only a whole text that equals a name is replaced, so a block must never glue a name to other text.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from reportgen._support import catalogue
from reportgen._support.messages import Message, say
from reportgen.document import Group, Node, Prose
from reportgen.engine.cache.codec import from_numpy
from reportgen.hints import HasTables
from reportgen.options import Scalar
from reportgen.spec.settings import DisplayName

N = TypeVar("N", bound=Node)

# The fields of nodes that hold sentences, and those that hold labels, which get units too.
_SENTENCES = ("values", "caption", "alt", "note", "claim", "title")
_LABELS = ("draw", "header", "columns")


@dataclass(frozen=True)
class DisplayNames:
    """`columns` come from the spec, and `headings` from the tables that a block shows."""

    columns: Mapping[str, DisplayName]
    headings: Mapping[str, str]

    def over(self, results: Sequence[HasTables]) -> "DisplayNames":
        """With the units that these results' data give, and with none after a change of scale."""
        if not results:
            return self
        from reportgen.dataset import Dataset
        from reportgen.table import described

        columns = dict(self.columns)
        for data in (described(each).rows_behind("") for each in results):
            if isinstance(data, Dataset) and data.rescalings:
                named = (name for name in self.columns if name in data.variables)
                columns |= {name: DisplayName(name=columns[name].name) for name in named}
            elif isinstance(data, Dataset):
                for name, unit in data.units.items():
                    given = columns.get(name, DisplayName())
                    columns[name] = DisplayName(name=given.name, unit=given.unit or unit)
        return replace(self, columns=columns)

    @cached_property
    def _in_sentences(self) -> dict[str, str]:
        return self._with_headings({n: each.name or n for n, each in self.columns.items()})

    @cached_property
    def _beside_numbers(self) -> dict[str, str]:
        return self._with_headings(
            {
                name: say("name-and-unit", name=each.name or name, unit=each.unit)
                if each.unit
                else each.name or name
                for name, each in self.columns.items()
            }
        )

    def _with_headings(self, words: dict[str, str]) -> dict[str, str]:
        return {name: _replaced(each, words) for name, each in self.headings.items()} | words

    def applied(self, node: N, finished: Container[int] = ()) -> N:
        """`finished` has the `id` of each node that another block made, which stays as it is."""
        if not (self.columns or self.headings) or id(node) in finished:
            return node
        changes: dict[str, Any] = {}
        for names, words in ((_SENTENCES, self._in_sentences), (_LABELS, self._beside_numbers)):
            present = (name for name in names if hasattr(node, name))
            changes |= {name: _replaced(getattr(node, name), words) for name in present}
        if isinstance(node, Group):
            changes["children"] = tuple(self.applied(each, finished) for each in node.children)
        return replace(node, **changes)


def _replaced(value: Any, words: Mapping[str, str]) -> Any:
    if isinstance(value, Message):
        english = catalogue.of("en")
        kept = english.selectors(value.key)
        arguments = {n: v if n in kept else _replaced(v, words) for n, v in value.arguments.items()}
        return Message.of(english.words(value.key, arguments), value.key, arguments)
    if type(value) is str or isinstance(value, Scalar):
        return words.get(value, value)
    if isinstance(value, Prose):
        return replace(value, values=_replaced(value.values, words))
    if type(value) in (list, tuple):
        return type(value)(_replaced(each, words) for each in value)
    if type(value) is dict:
        return {_replaced(key, words): _replaced(each, words) for key, each in value.items()}
    if isinstance(value, partial):
        keywords = {name: _replaced(each, words) for name, each in value.keywords.items()}
        return partial(value.func, *_replaced(value.args, words), **keywords)
    if from_numpy(value, "ndarray") and value.dtype == object and value.ndim == 1:
        changed = value.copy()
        changed[:] = _replaced(value.tolist(), words)
        return changed
    if is_dataclass(value) and not isinstance(value, type):
        parts = (each.name for each in fields(value) if each.init)
        return replace(value, **{name: _replaced(getattr(value, name), words) for name in parts})
    return value
