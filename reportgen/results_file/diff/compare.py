"""Compares two builds, step by step."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from reportgen.errors import listing
from reportgen.results_file.diff import clusters
from reportgen.results_file.diff.axes import AxesComparison, Drifts
from reportgen.results_file.diff.findings import Finding, change, membership
from reportgen.results_file.diff.stored import StoredResults, StoredStep, StoredTable
from reportgen.results_file.diff.tables import REORDERED, TableComparison

_MOST_TABLES = 2


@dataclass(frozen=True)
class _Inherited:
    """What was found in a step that bears on those that take it as input."""

    drifts: Drifts = field(default_factory=dict)
    reordered: bool = False
    told: frozenset[Finding] = frozenset()
    changed: bool = False


def compare(old: StoredResults, new: StoredResults, tolerance: float) -> dict[str, list[Finding]]:
    """The findings under each step's name. `tolerance` is relative."""
    found = {"The spec": list(membership("step", list(old.steps), list(new.steps)))}
    passed_on: dict[str | None, _Inherited] = {}
    names: clusters.Renaming = {}
    for name, after in new.steps.items():
        if (before := old.steps.get(name)) is None:
            continue
        inherited = passed_on.get(after.input, _Inherited())
        own = clusters.renaming(before, after)
        # A step reaches the latest clusters even if they are not its input.
        names = own or names
        findings, drifts = _step(before, clusters.renamed(after, names), inherited, tolerance)
        if moved := [
            f"{now} was {was}" for now, was in own.items() if now != was and "=" not in now
        ]:
            findings.insert(0, Finding(f"{listing(moved)}; the old names are used here", False))
        found[name] = [finding for finding in findings if finding not in inherited.told]
        if inherited.changed:
            found[name] = _abridged(found[name], after)
        passed_on[name] = _Inherited(
            drifts,
            inherited.reordered or any(each.text.endswith(REORDERED) for each in findings),
            inherited.told | frozenset(findings if after.dataset else ()),
            inherited.changed or any(finding.real for finding in findings),
        )
    found["The checks"] = list(_checks(old, new))
    return {name: findings for name, findings in found.items() if findings}


def _abridged(findings: list[Finding], step: StoredStep) -> list[Finding]:
    """After a change, every later table changes. Most only say the same thing again."""
    tables = list(dict.fromkeys(each.table for each in findings if each.real and each.table))
    telling = [name for name in tables if not (step.dataset and name == "summary")][:_MOST_TABLES]
    # The sizes of groups follow from no other table.
    others = [name for name in tables if name not in (*telling, "levels")]
    kept = [each for each in findings if each.table not in others]
    return kept + [Finding(f"with its input: {listing(others, 20)}")] * bool(others)


def _step(
    old: StoredStep, new: StoredStep, inherited: _Inherited, tolerance: float
) -> tuple[list[Finding], Drifts]:
    if old.kind != new.kind:
        return [Finding(f"kind: {change(old.kind, new.kind)}")], {}
    findings, drifts = [], inherited.drifts
    if old.fit and new.fit:
        axes = AxesComparison(old, new, tolerance)
        findings, drifts = list(axes.findings()), axes.drifts
    findings += _tables(old, new, drifts, inherited.reordered, tolerance)
    if old.dataset and new.dataset:
        sizes = [
            Finding(f"{what}: {change(before, after)}")
            for what in ("individuals", "variables")
            if (before := getattr(old.dataset, what)) != (after := getattr(new.dataset, what))
        ]
        findings = sizes + findings
        if old.dataset.order != new.dataset.order and not any(each.real for each in findings):
            findings.append(Finding(f"labels differ, or {REORDERED}", real=False))
    shuffled = inherited.reordered or any(d.flipped or d.arbitrary for d in drifts.values())
    drawn_anew = shuffled and "seed" in new.options and old.options == new.options
    explained = drawn_anew and not new.fit and not inherited.changed
    if explained and any(finding.real for finding in findings):
        findings = [
            Finding("its random draws fall differently, with rows or axes rearranged", real=False)
        ]
    return [*_options(old, new), *findings], drifts


def _options(old: StoredStep, new: StoredStep) -> Iterator[Finding]:
    """An option explains a change, and is one only if it may bear on tables that are not stored.

    Those of a PCA follow from the stored ones, and a dataset's show in the steps that use it.
    """
    real = bool(new.left_out) and not (new.fit or new.dataset)
    for name in {**old.options, **new.options}:
        if old.options.get(name) != new.options.get(name):
            before, after = (
                json.dumps(step.options[name], ensure_ascii=False)
                if name in step.options
                else "unset"
                for step in (old, new)
            )
            yield Finding(f"option {name}: {before} → {after}", real)


def _tables(
    old: StoredStep, new: StoredStep, drifts: Drifts, reordered: bool, tolerance: float
) -> Iterator[Finding]:
    names = ["scores"] if old.fit and new.fit else list({**old.tables, **new.tables})
    for name in names:
        if name not in old.tables or name not in new.tables:
            # A dataset's summary is stored only while the data are small.
            if not (new.dataset and name == "summary"):
                yield Finding(f"{name}: only in the {'new' if name in new.tables else 'old'} build")
            continue
        by_variable = new.dataset is not None and name == "summary"
        tables = TableComparison(
            _table(old, name),
            _table(new, name),
            tolerance,
            drifts,
            noise=0 if new.dataset else _largest(old) * tolerance * (0.1 if new.fit else 1e-6),
            reordered=reordered,
            signed=new.fit is not None,
            unit="sd" if by_variable else None,
        )
        for finding in tables.findings():
            yield replace(finding, text=f"{name}: {finding.text}", table=name)


def _table(step: StoredStep, name: str) -> StoredTable:
    table = step.tables[name]
    if (step.kind, name) != ("associations", "confounding"):
        return table
    # A row is a pair of annotations, named in the order of the file's columns.
    rows = ["/".join(sorted(label.split("/"))) for label in table.rows]
    return table.model_copy(update={"rows": rows})


def _largest(step: StoredStep) -> float:
    """The size against which a step's residuals and other near-zeros are rounding."""
    tables = [step.tables["scores"]] if step.fit else step.tables.values()
    cells = (cell for table in tables for cells in table.columns.values() for cell in cells)
    return max((abs(cell) for cell in cells if isinstance(cell, float)), default=0)


def _checks(old: StoredResults, new: StoredResults) -> Iterator[Finding]:
    before = {(check.name, check.passed) for check in old.checks}
    for check in new.checks:
        if (check.name, not check.passed) in before and (check.name, check.passed) not in before:
            yield Finding(f"now {'passes' if check.passed else 'fails'}: {check.name}")
