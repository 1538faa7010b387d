"""What may be typed for an option, as JSON Schema and in words.

pydantic's own schema describes the values after conversion. An editor sees them before it:
one value for a list, `PC2` for 2, a number for a name, and an expression for anything.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from reportgen.blocks.base import Axis
from reportgen.document import Prose
from reportgen.kinds import Blocks
from reportgen.options import FilePath, Integer, Several
from reportgen.reference.fields import Option, options_of

Schema = dict[str, Any]

TEXT: Schema = {"type": ["string", "number", "boolean"]}
DEFINITIONS: Schema = {
    "expression": {"type": "string", "pattern": r"\{\{\s"},
    "numeral": {
        "type": "string",
        "pattern": r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$",
    },
    "switch": {"type": "string", "pattern": "^([Yy]es|[Nn]o|[Oo]n|[Oo]ff|[Tt]rue|[Ff]alse)$"},
}

_ONE_OR_MORE, _AXIS = get_args(Several)[-1], get_args(Axis)[-1]
_UNDERSTOOD = (_ONE_OR_MORE, _AXIS, get_args(Integer)[-1], get_args(FilePath)[-1])
_SAMPLES = {"a value": "some", "a list": ["some"], "`true`": "true", "`false`": "false"}
_BOUNDS = {
    "ge": ("minimum", "≥"),
    "gt": ("exclusiveMinimum", ">"),
    "le": ("maximum", "≤"),
    "lt": ("exclusiveMaximum", "<"),
}


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


@dataclass(frozen=True)
class Shape:
    forms: tuple[Schema, ...]
    words: str

    @property
    def schema(self) -> Schema:
        return {"anyOf": [*self.forms, ref("expression")]}


def shape_of(annotation: Any, marks: Sequence[Any] = ()) -> Shape:
    """`marks` are the constraints and validators that go with the type."""
    if get_origin(annotation) is Annotated:
        inner, *own = get_args(annotation)
        return shape_of(inner, [*own, *marks])
    marks = list(_flattened(marks))
    shape = _plain(annotation, marks)
    if any(isinstance(mark, BeforeValidator) and mark not in _UNDERSTOOD for mark in marks):
        # Only that function knows what else it converts, and an editor must not reject it.
        converted = Annotated[annotation, *marks]
        extra = [
            words
            for words, sample in _SAMPLES.items()
            if _accepts(converted, sample) and not _accepts(annotation, sample)
        ]
        extra = [words for words in extra if "a value" not in extra or "`" not in words]
        return Shape((*shape.forms, TEXT, {"type": "array"}), _choice([*extra, shape.words]))
    return shape


def _accepts(annotation: Any, sample: object) -> bool:
    try:
        TypeAdapter(annotation).validate_python(sample)
    except ValidationError:
        return False
    return True


def shape_for(option: Option) -> Shape:
    return shape_of(option.field.annotation, option.field.metadata)


def schema_of(options: Sequence[Option]) -> Schema:
    """A mapping of these options, and no others."""
    properties = {
        option.name: {"description": option.about, **shape_for(option).schema}
        | ({} if option.default is None else {"default": option.default})
        for option in options
    }
    required = [option.name for option in options if option.field.is_required()]
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": required} if required else {})


def _flattened(marks: Sequence[object]) -> Iterator[Any]:
    for mark in marks:
        yield from mark.metadata if isinstance(mark, FieldInfo) else [mark]


def _limit(marks: Sequence[object], name: str) -> Any:
    limits = [getattr(mark, name, None) for mark in marks]
    return next((limit for limit in reversed(limits) if limit is not None), None)


def _plain(annotation: object, marks: Sequence[object]) -> Shape:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        shapes = [shape_of(part, marks) for part in parts]
        words = " or ".join(shape.words for shape in shapes if shape.words)
        return Shape(tuple(form for shape in shapes for form in shape.forms), words)
    if origin is Literal:
        return Shape(({"enum": list(parts)},), _choice([f"`{part}`" for part in parts]))
    if origin in (tuple, list):
        return _list(shape_of(parts[0]), marks)
    if origin is dict:
        value = shape_of(parts[1])
        form = {"type": "object", "additionalProperties": value.schema}
        return Shape((form,), f"mapping to {value.words}")
    if annotation in (int, float):
        return _number(annotation is int, marks)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        options = options_of(annotation)
        return Shape((schema_of(options),), f"{{{', '.join(each.name for each in options)}}}")
    if annotation is str and (pattern := _limit(marks, "pattern")):
        return Shape(({"type": "string", "pattern": pattern},), "text")
    return _SIMPLE.get(annotation, Shape(({},), "any value"))


_SIMPLE: dict[Any, Shape] = {
    NoneType: Shape(({"type": "null"},), ""),
    bool: Shape(({"type": "boolean"}, ref("switch")), "true or false"),
    str: Shape((TEXT,), "text"),
    Path: Shape((TEXT,), "path"),
    Prose: Shape((TEXT,), "Markdown"),
    Blocks: Shape(
        (TEXT, {"type": "array", "items": ref("block")}, ref("block")), "Markdown or blocks"
    ),
}


def _choice(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _number(whole: bool, marks: Sequence[object]) -> Shape:
    form: Schema = {"type": "integer" if whole else "number"}
    bounds = []
    for name, (keyword, sign) in _BOUNDS.items():
        if (limit := _limit(marks, name)) is not None:
            form[keyword] = limit
            bounds.append(f"{sign} {limit:,}")
    if _AXIS in marks:
        return Shape((form, ref("numeral"), {"type": "string", "pattern": "^PC[0-9]+$"}), "axis")
    words = f"{'whole number' if whole else 'number'} {' and '.join(bounds)}"
    return Shape((form, ref("numeral")), words.strip())


def _list(item: Shape, marks: Sequence[object]) -> Shape:
    least, most = _limit(marks, "min_length") or 0, _limit(marks, "max_length")
    form: Schema = {"type": "array", "items": item.schema}
    form |= {"minItems": least} if least else {}
    form |= {"maxItems": most} if most else {}
    if least == most:
        return Shape((form,), f"list of {most}, each {item.words}")
    if _ONE_OR_MORE in marks and least <= 1:
        return Shape((form, *item.forms), f"{item.words}, or a list")
    return Shape((form,), f"list, each {item.words}")
