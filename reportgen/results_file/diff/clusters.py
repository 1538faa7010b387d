"""Matches the clusters of two builds, whose names are as arbitrary as the sign of an axis."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from reportgen.results_file.diff.stored import StoredStep, StoredTable

Renaming = Mapping[str, str]
"""The old name of each new cluster, both alone (`C1`) and as a level (`cluster=C1`)."""


def renaming(old: StoredStep, new: StoredStep) -> Renaming:
    """The closest profiles pair up first. Empty if no name has moved."""
    before, after = old.tables.get("profiles"), new.tables.get("profiles")
    if not (new.kind == "cluster" and before and after and before.shape == after.shape):
        return {}
    olds, news = ({name: t.sketch_of(name) for name in t.columns} for t in (before, after))
    pairs = sorted(product(news, olds), key=lambda p: np.linalg.norm(news[p[0]] - olds[p[1]]))
    names: dict[str, str] = {}
    for name, was in pairs:
        if name not in names and was not in names.values():
            names[name] = was
    if all(name == was for name, was in names.items()):
        return {}
    into = new.options.get("into")
    return dict(sorted(names.items())) | {f"{into}={a}": f"{into}={b}" for a, b in names.items()}


def renamed(step: StoredStep, names: Renaming) -> StoredStep:
    tables = {name: _renamed(table, names) for name, table in step.tables.items()}
    return step.model_copy(update={"tables": tables}) if names else step


def _renamed(table: StoredTable, names: Renaming) -> StoredTable:
    def relabelled(labels: list[str]) -> list[str]:
        """A variable may be called C1 too, so a bare name counts only among other clusters."""
        parts = [label.partition(":") for label in labels]
        if all(head in names for head, _, _ in parts):
            return [names[head] + colon + rest for head, colon, rest in parts]
        return [names.get(label, label) if "=" in label else label for label in labels]

    columns = dict(zip(table.columns, relabelled(list(table.columns)), strict=True))
    fields: dict[str, Any] = dict(table) | {"rows": relabelled(table.rows)}
    for part in ("columns", "sketch", "deciles"):
        if fields[part]:
            fields[part] = {columns.get(name, name): cells for name, cells in fields[part].items()}
    return StoredTable(**fields)
