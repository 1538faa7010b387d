"""Values as JSON followed by raw bytes. Reading one back builds plain data and calls no code.

A scalar is written as itself, and anything else as a list that starts with a tag.
"""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, is_dataclass
from functools import reduce
from importlib import import_module
from typing import Any

from markupsafe import Markup

from reportgen._support.messages import Message
from reportgen.prose.values import ColumnView, Written, written

Pieces = list[bytes | memoryview]

_SCALARS = {type(None), bool, int, float, str}


class Unstorable(Exception):
    """A value that is not plain data. What depends on it is computed every time."""


def from_numpy(value: object, kind: str) -> bool:
    """`isinstance`, for a process that may have no need to load numpy."""
    return "numpy" in sys.modules and isinstance(value, getattr(sys.modules["numpy"], kind))


def name_of(definition: Any) -> list[str]:
    """Where a class or a function can be found again."""
    if "<" in definition.__qualname__ or definition.__module__ == "__main__":
        raise Unstorable(definition)
    return [definition.__module__, definition.__qualname__]


class Encoder:
    """Objects in `given` are written as references: whoever decodes must have them too."""

    def __init__(self, given: Sequence[object] = ()) -> None:
        self._given = {id(value): at for at, value in enumerate(given)}
        self._blobs: Pieces = []

    def pieces(self, value: object) -> Pieces:
        tree = self.encode(value)
        head = json.dumps([tree, [len(blob) for blob in self._blobs]]).encode()
        return [len(head).to_bytes(8), head, *self._blobs]

    def each(self, values: Iterable[Any]) -> list[Any]:
        return [value if type(value) in _SCALARS else self.encode(value) for value in values]

    def blob(self, content: bytes | memoryview) -> int:
        self._blobs.append(content)
        return len(self._blobs) - 1

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if id(value) in self._given:
            return ["given", self._given[id(value)]]
        if kind in (list, tuple):
            return [kind.__name__, self.each(value)]
        if kind is dict:
            return ["dict", self.each(value), self.each(value.values())]
        if kind is bytes:
            return ["bytes", self.blob(value)]
        if kind is Message:
            return ["message", f"{value:s}", value.key, self.encode(value.arguments)]
        if kind is Markup:
            return ["markup", str(value)]
        if isinstance(value, Written) and isinstance(value, int | float):
            return ["written", value + 0, value.text]
        if kind is ColumnView:
            return ["column", self.each(value.labels), self.each(value.values)]
        if is_dataclass(kind) and all(field.init for field in fields(kind)):
            parts = {field.name: self.encode(getattr(value, field.name)) for field in fields(kind)}
            return ["record", *name_of(kind), parts]
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            parts = dict(zip(value._fields, self.each(value), strict=True))
            return ["record", *name_of(kind), parts]
        if from_numpy(value, "generic"):
            return self.scalar(value)
        if from_numpy(value, "ndarray") and kind.__name__ == "ndarray":
            if value.dtype.kind in "biufc":
                return self.array(value)
            if value.dtype.kind in "OU":
                return ["objects", value.dtype.str, value.shape, self.each(value.ravel().tolist())]
        raise Unstorable(kind)

    def scalar(self, value: Any) -> Any:
        return ["scalar", value.dtype.str, self.encode(value.item())]

    def array(self, values: Any) -> Any:
        """Keep its strides too: they decide the order of a sum, and so its last digit."""
        import numpy as np

        if values.size and min(values.strides, default=0) < 0:
            raise Unstorable("a reversed view")
        low, high = np.lib.array_utils.byte_bounds(values)
        length = (high - low) // values.itemsize if values.size else 0
        span = np.lib.stride_tricks.as_strided(values, (length,), (values.itemsize,))
        content = self.blob(span.view(np.uint8).data)
        return ["array", values.dtype.str, values.shape, values.strides, content]


def _record(module: str, name: str) -> Callable[..., Any]:
    if module.startswith("reportgen."):
        import_module(module)
    kind: Any = reduce(getattr, name.split("."), sys.modules[module])
    if not isinstance(kind, type) or not (is_dataclass(kind) or issubclass(kind, tuple)):
        raise TypeError(name)
    return kind


def decode(content: memoryview, given: Sequence[object] = (), **tags: Callable[..., Any]) -> Any:
    """`tags` say how to read those that a subclass of `Encoder` has added."""
    start = 8 + int.from_bytes(content[:8])
    tree, sizes = json.loads(bytes(content[8:start]))
    blobs = [content[start : (start := start + size)] for size in sizes]

    def each(trees: list[Any]) -> list[Any]:
        return [value(tree) if type(tree) is list else tree for tree in trees]

    def value(tree: Any) -> Any:
        match tree:
            case ["given", at]:
                return given[at]
            case ["list", items]:
                return each(items)
            case ["tuple", items]:
                return tuple(each(items))
            case ["dict", keys, values]:
                return dict(zip(each(keys), each(values), strict=True))
            case ["bytes", at]:
                return bytes(blobs[at])
            case ["message", english, key, arguments]:
                return Message.of(english, key, value(arguments))
            case ["markup", text]:
                return Markup(text)
            case ["written", number, text]:
                return written(number, text)
            case ["column", labels, values]:
                return ColumnView(each(labels), each(values))
            case ["record", module, name, parts]:
                return _record(module, name)(**{key: value(part) for key, part in parts.items()})
            case ["scalar", dtype, item]:
                return import_module("numpy").dtype(dtype).type(item)
            case ["objects", dtype, shape, items]:
                array = import_module("numpy").empty(len(items), dtype)
                array[:] = each(items)
                return array.reshape(shape)
            case ["array", dtype, shape, strides, at]:
                memory = bytearray(blobs[at])
                return import_module("numpy").ndarray(shape, dtype, memory, strides=strides)
            case [tag, *arguments]:
                return tags[tag](*arguments)
        return tree

    return value(tree)
