"""JSON Schema for a whole spec, in draft 7, which is the one that editors know best."""

from collections.abc import Mapping

from reportgen.kinds import Kind
from reportgen.reference.fields import SECTIONS, about, options_of
from reportgen.reference.shapes import DEFINITIONS, TEXT, Schema, ref, schema_of, shape_for
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec.settings import Settings

_NULL: Schema = {"type": "null"}
_CHECK: Schema = {
    "type": "object",
    "properties": {
        "that": {"description": "An expression that must be true.", **TEXT},
        "name": {"description": "What the report calls the check.", **TEXT},
    },
    "required": ["that"],
    "additionalProperties": False,
}


def schema() -> Schema:
    steps, blocks = step_kinds(), block_kinds()
    sections: Schema = {
        "extends": {"type": ["string", "null"]},
        "params": {"type": ["object", "null"]},
        "data": {"anyOf": [ref("step.read"), _NULL]},
        "steps": _list(ref("step")),
        "report": _list(ref("block")),
        "checks": _list({"anyOf": [TEXT, _CHECK]}),
    }
    top = schema_of(options_of(Settings))
    top["properties"] |= {
        name: {"description": text, **sections[name]} for name, text in SECTIONS.items()
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A reportgen spec",
        **top,
        "definitions": DEFINITIONS | _entries("step", steps) | _entries("block", blocks),
    }


def _list(item: Schema) -> Schema:
    return {"type": ["array", "null"], "items": item}


def _entries(what: str, kinds: Mapping[str, type[Kind]]) -> Schema:
    """An entry is `- kind`, `- kind: {options}`, or `- kind: value` for the main option."""
    definitions, bare, named = {}, [], {}
    for name, model in kinds.items():
        options = options_of(model)
        forms = [schema_of(options)]
        required = {option.name for option in options if option.field.is_required()}
        for option in options:
            if option.name == model.main and required <= {option.name}:
                # A mapping always holds options, even if the main option could take one.
                forms.append(shape_for(option).schema | {"not": {"type": "object"}})
        if not required:
            forms.append(_NULL)
            bare.append({"const": name, "description": about(model)})
        definitions[f"{what}.{name}"] = {"anyOf": forms}
        named[name] = {"description": about(model), "allOf": [ref(f"{what}.{name}")]}
    mapping = {
        "type": "object",
        "properties": named,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }
    return {what: {"anyOf": [{"type": "string", "anyOf": bare}, mapping]}, **definitions}
