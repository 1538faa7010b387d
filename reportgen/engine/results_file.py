"""Writes `<stem>.results.json`, whose format docs/results.md defines."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.dataset import Categories, Dataset
from reportgen.engine.run import Run
from reportgen.excerpt import FORMAT, MOST_COLUMNS, VERSION, checksum, clipped, excerpt, plain
from reportgen.kinds import Step
from reportgen.results.pca import Pca
from reportgen.table import Table
from reportgen.version import __version__

# These are as large as the data and hold the data, which a results file must not give away.
_COPIES_OF_DATA = ("table", "values", "annotations", "types", "standardized")
# The other tables of these kinds follow from these, and some cost passes over the data.
_ESSENTIAL = {
    "pca": ("variance", "loadings", "scores"),
    "outliers": ("individuals", "projected", "limits"),
}
_MOST_LOADINGS = 50_000
# A summary costs a pass over the data.
_MOST_CELLS_SUMMARISED = 2_000_000
_MOST_LEVELS = 50


def results_json(run: Run) -> bytes:
    """The file's size depends on the number of steps and checks, not on the data."""
    plan = run.plan
    seen: Counter[str] = Counter()
    names = []
    for step in plan.steps:
        seen[step.name] += 1
        names.append(step.name if seen[step.name] == 1 else f"{step.name}#{seen[step.name]}")
    results = [run.result(position) for position in range(len(names))]
    numbered = [each for each in results if isinstance(each, Dataset) and _is_numbered(each)]
    steps = {}
    for name, step, result in zip(names, plan.steps, results, strict=True):
        item = step.item
        steps[name] = {
            "kind": item.model.kind,
            "input": None if item.source is None else names[item.source],
            "options": _options(item.declare(run.evaluator(item.visible))),
            **_findings(result, _ESSENTIAL.get(item.model.kind), numbered),
        }
    evaluate = run.evaluator(len(names))
    checks = [
        {"name": check.name or check.test.source, "passed": bool(evaluate(check.test))}
        for check in plan.checks
    ]
    head = {"format": FORMAT, "version": VERSION, "reportgen": __version__}
    return (_laid_out({**head, "steps": steps, "checks": checks}) + "\n").encode()


def _options(step: Step) -> dict[str, Any]:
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


def _has_path(value: Any) -> bool:
    return isinstance(value, Path) or (isinstance(value, tuple) and any(map(_has_path, value)))


def _is_numbered(data: Dataset) -> bool:
    """Whether the rows' labels only count them, and so change when the file is sorted."""
    return not data.index_name and all(map(str.isdigit, data.individuals.tolist()))


def _findings(
    result: Any, essential: tuple[str, ...] | None, numbered: list[Dataset]
) -> dict[str, Any]:
    offered = result.tables()
    makers = {name: offered[name] for name in essential or offered if name not in _COPIES_OF_DATA}
    found: dict[str, Any] = {}
    if isinstance(result, Dataset):
        rows, columns = len(result.individuals), len(result.variables)
        labels = "\n".join([*result.individuals.tolist(), *result.variables.tolist()])
        found["dataset"] = {"individuals": rows, "variables": columns, "order": checksum(labels)}
        makers.setdefault("levels", lambda: _levels(result))
        if rows * columns > _MOST_CELLS_SUMMARISED:
            del makers["summary"]
    elif isinstance(result, Pca):
        fit = result.fit
        total, following = plain(np.array([fit.total_variance, fit.spectrum[fit.count]]))
        found["pca"] = {"total_variance": total, "next_eigenvalue": following}
    tables = {}
    for name, make in makers.items():
        table = make()
        if table.shape[0]:
            loadings = "pca" in found and name == "loadings"
            tables[name] = excerpt(table, _MOST_LOADINGS) if loadings else excerpt(table)
            if not loadings and any(_has_rows_of(table, data) for data in numbered):
                tables[name]["numbered"] = True
    return found | {"tables": tables, "left_out": [name for name in offered if name not in makers]}


def _has_rows_of(table: Table, data: Dataset) -> bool:
    return table.labels is data.individuals or (
        not table.label_name and np.array_equal(table.labels, data.individuals)
    )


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


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with each list on one line, which suits both people and version control."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    inner = indent + " "
    lines = [f"{inner}{_laid_out(key)}: {_laid_out(part, inner)}" for key, part in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
