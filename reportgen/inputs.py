"""Turns whatever the caller gave as a spec into a plan."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from reportgen.spec.load import load
from reportgen.spec.plan import Plan


def plan_for(spec: Any, data: object, params: Mapping[str, Any] | None) -> Plan:
    source = spec if isinstance(spec, Mapping) else Path(spec)
    return load(source, Path(data) if isinstance(data, PathLike) else data, params)
