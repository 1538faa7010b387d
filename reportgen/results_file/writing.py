"""Writes `<stem>.results.json`, whose format docs/results.md defines."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from reportgen._support import checksums
from reportgen._support.version import __version__
from reportgen.columns import Categories
from reportgen.dataset import Dataset
from reportgen.engine.run import Run
from reportgen.kinds import AnyStep
from reportgen.results_file.excerpt import (
    FORMAT,
    MOST_CELLS,
    MOST_COLUMNS,
    VERSION,
    clipped,
    excerpt,
    plain,
)
from reportgen.table import Result, Table, described

# These are as large as the data and hold the data, which a results file must not give away.
_COPIES_OF_DATA = ("table", "values", "annotations", "types", "standardized")
# These only describe the data in another way, and some name individuals.
_DESCRIPTIONS = (
    *("quartiles", "levels", "variables", "factors", "row_percent", "column_percent"),
    *("categories", "supplementary", "typical"),
)
_MOST_LOADINGS = 50_000
# A summary costs a pass over the data.
_MOST_CELLS_SUMMARISED = 2_000_000
_MOST_LEVELS = 50


def results_json(run: Run) -> bytes:
    """The file's size depends on the number of steps and checks, not on the data."""
    plan = run.plan
    seen: Counter[str] = Counter()
    names: dict[int | None, str | None] = {None: None}
    for at, step in plan.shown_steps.items():
        seen[step.name] += 1
        names[at] = step.name if seen[step.name] == 1 else f"{step.name}#{seen[step.name]}"
    results = {at: described(run.result(at)) for at in plan.shown_steps}
    datasets = (each for each in results.values() if isinstance(each, Dataset))
    numbered = [each for each in datasets if each.is_numbered]
    steps = {
        names[at]: {
            "kind": step.written.model.kind,
            "input": names[step.written.source],
            "options": _options(step.written.declare(run.evaluator(step.written.visible))),
            **_findings(results[at], numbered),
        }
        for at, step in plan.shown_steps.items()
    }
    evaluate = run.evaluator(len(plan.steps))
    checks = [
        {"name": check.name or check.test.source, "passed": bool(evaluate(check.test))}
        for check in plan.checks
    ]
    head = {"format": FORMAT, "version": VERSION, "reportgen": __version__}
    return (_laid_out({**head, "steps": steps, "checks": checks}) + "\n").encode()


def _options(step: AnyStep) -> dict[str, Any]:
    """Where data came from is left out: a path names a machine, and an address may hold a key."""
    options = {}
    for name, value in step:
        if value is not None and name not in ("of", "name", "url") and not _has_path(value):
            text = json.dumps(value, ensure_ascii=False, default=_dumped)
            short = clipped([text])[0]
            options[name] = json.loads(text) if short == text else short
    return options


def _dumped(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name
    return dict(value) if hasattr(value, "model_dump") else str(value)


def _has_path(value: object) -> bool:
    return isinstance(value, Path) or (isinstance(value, tuple) and any(map(_has_path, value)))


def _findings(result: Result, numbered: list[Dataset]) -> dict[str, object]:
    offered, record = result.tables(), result.record()
    makers = {name: offered[name] for name in record.tables if name not in _COPIES_OF_DATA}
    found: dict[str, object] = {
        group: {name: plain(np.array([fact]))[0] for name, fact in facts.items()}
        for group, facts in record.facts.items()
    }
    if isinstance(result, Dataset):
        rows, columns = len(result.individuals), len(result.variables)
        order = checksums.short("\n".join([*result.individuals, *result.variables]))
        found["dataset"] = {"individuals": rows, "variables": columns, "order": order}
        makers = {name: make for name, make in makers.items() if name not in _DESCRIPTIONS}
        makers["levels"] = lambda: _levels(result)
        if rows * columns > _MOST_CELLS_SUMMARISED:
            del makers["summary"]
    tables = {}
    for name, make in makers.items():
        if not (table := make()).shape[0]:
            continue
        tables[name] = excerpt(table, _MOST_LOADINGS if name == record.axes else MOST_CELLS)
        unnamed = name != record.axes and not table.label_name
        if unnamed and any(each.has_rows_of(table) for each in numbered):
            tables[name]["numbered"] = True
    return found | {"tables": tables, "left_out": [name for name in offered if name not in makers]}


def _levels(data: Dataset) -> Table:
    """The size of each group. An annotation with many levels names individuals, and is left out."""
    sizes = {
        f"{name}={level}": size
        for name, annotation in list(data.annotations.items())[:MOST_COLUMNS]
        if isinstance(annotation, Categories)
        and len(annotation.levels) <= min(_MOST_LEVELS, len(data.individuals) // 2)
        for level, size in zip(annotation.levels, annotation.sizes, strict=True)
        if size
    }
    return Table.of_columns(list(sizes), {"count": list(sizes.values())})


def _laid_out(value: object, indent: str = "") -> str:
    """JSON with each list on one line, which suits both people and version control."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    inner = indent + " "
    lines = [f"{inner}{_laid_out(key)}: {_laid_out(part, inner)}" for key, part in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
