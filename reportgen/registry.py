"""Finds every declared kind, so that adding one touches nothing else."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TypeVar

from reportgen import blocks, steps
from reportgen.kinds import Block, Kind, Step

K = TypeVar("K", bound=Kind)


def _declared(package: ModuleType, base: type[K]) -> dict[str, type[K]]:
    found = {}
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        for member in vars(import_module(module.name)).values():
            if isinstance(member, type) and base in member.__mro__ and "kind" in vars(member):
                found[vars(member)["kind"]] = member
    return dict(sorted(found.items()))


@cache
def step_kinds() -> dict[str, type[Step]]:
    return _declared(steps, Step)  # type: ignore[type-abstract]


@cache
def block_kinds() -> dict[str, type[Block]]:
    return _declared(blocks, Block)  # type: ignore[type-abstract]
