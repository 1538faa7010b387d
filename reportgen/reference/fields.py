"""Reads the documentation out of a declaration.

pydantic could gather the docstrings under fields, but it would parse their source on every run.
"""

import ast
import inspect
import json
import sys
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from reportgen.blocks.base import Captioned, Numbered
from reportgen.kinds import Block, Kind, Step
from reportgen.prose.filters import FILTERS

SECTIONS = {
    "extends": "Another spec to inherit from. `params` merge, and any other key replaces its own.",
    "params": "Named values for expressions, as `params.name`. `-P name=value` overrides one.",
    "data": "The data: a path, or the options of a `read` step. Its result is named `data`.",
    "steps": "What to compute, in order: a list of steps.",
    "report": "What to show, in order: a list of blocks.",
    "checks": "Expressions that must be true, each alone or as `{that: …, name: …}`. One that "
    "fails marks the report, and the build exits 1.",
}


@dataclass(frozen=True)
class Option:
    """A `common` option is one that all steps, all blocks, or all figures and tables have."""

    name: str
    about: str
    field: FieldInfo
    common: bool

    @property
    def default(self) -> Any:
        """The default as JSON, or None where there is none worth stating."""
        value = (
            None if self.field.is_required() else self.field.get_default(call_default_factory=True)
        )
        if isinstance(value, BaseModel) or value in (None, (), {}, ""):
            return None
        return json.loads(json.dumps(value, default=str))


def options_of(model: type[BaseModel]) -> list[Option]:
    """Its own options first, led by the main one."""
    options = []
    for name, field in model.model_fields.items():
        owners = [base for base in model.__mro__ if name in _docstrings(base)]
        about = _docstrings(owners[0])[name] if owners else field.description or ""
        common = bool(owners) and owners[0] in (Kind, Step, Block, Numbered, Captioned)
        if name != "of" or getattr(model, "needs", None) or model in (Step, Block, Captioned):
            options.append(Option(field.alias or name, about, field, common))
    main = getattr(model, "main", None)
    return sorted(options, key=lambda option: (option.common, option.name != main))


def about(declared: object) -> str:
    """A docstring with each paragraph on one line."""
    paragraphs = inspect.cleandoc(declared.__doc__ or "").split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def filters() -> dict[str, tuple[str, str]]:
    """Under each filter's name, how it is written and what it does."""
    found = {}
    for name, function in sorted(FILTERS.items()):
        arguments = [
            each.name if each.default is each.empty else f"{each.name}={each.default!r}"
            for each in list(inspect.signature(function).parameters.values())[1:]
        ]
        found[name] = (f"{name}({', '.join(arguments)})" if arguments else name, about(function))
    return found


@cache
def _docstrings(model: type) -> dict[str, str]:
    if BaseModel not in model.__mro__[1:]:
        return {}
    body = _classes(getattr(sys.modules[model.__module__], "__file__", "")).get(model.__name__, [])
    found = {}
    for first, second in pairwise(body):
        match first, second:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


def _classes(file: str) -> dict[str, list[ast.stmt]]:
    return _parsed(Path(file).read_bytes()) if file else {}


@cache
def _parsed(source: bytes) -> dict[str, list[ast.stmt]]:
    nodes = ast.walk(ast.parse(source))
    return {node.name: node.body for node in nodes if isinstance(node, ast.ClassDef)}
