"""Turns whatever the caller gave, a spec or bare data, into a plan or a run."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.errors import ReportError
from reportgen.spec.load import load
from reportgen.spec.plan import Plan

if TYPE_CHECKING:
    from reportgen.engine.run import Run
    from reportgen.engine.session import Session
    from reportgen.steps.levels import KeepLevel

Params = Mapping[str, object] | None

SPEC_SUFFIXES = (".yaml", ".yml", ".json")


def is_spec(given: object, data: object = None) -> bool:
    """A mapping, a file named as YAML or JSON, or any file that comes with data of its own."""
    if isinstance(given, str | PathLike):
        return data is not None or Path(given).suffix.lower() in SPEC_SUFFIXES
    # One kind of sparse matrix is a dict.
    return isinstance(given, Mapping) and not hasattr(given, "shape")


def plan_for(
    spec: Any, data: object, params: Params, read: Params = None, level: KeepLevel | None = None
) -> Plan:
    if not is_spec(spec, data):
        return run_for(spec, data, params, read).plan
    source = spec if isinstance(spec, Mapping) else Path(spec)
    return load(source, Path(data) if isinstance(data, PathLike) else data, params, level, read)


def run_for(
    spec: object,
    data: object,
    params: Params,
    read: Params = None,
    report: bool = True,
    session: Session | None = None,
) -> Run:
    """Bare data get the automatic spec. Its blocks need the PCA, so ask for them only to show."""
    from reportgen.engine.run import Run

    if is_spec(spec, data):
        return Run(plan_for(spec, data, params, read), session)
    if data is not None:
        raise ReportError("both arguments are data. Give the data alone, or a spec and `data`.")
    if params:
        raise ReportError(
            "the automatic report has no parameters. Write its spec with `reportgen init DATA`, "
            "and edit that."
        )
    from reportgen.building.automatic.draft import Draft

    draft = Draft(Path(spec) if isinstance(spec, str | PathLike) else spec, read, session)
    return draft.for_report() if report else draft.for_results()
