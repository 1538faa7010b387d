"""Compares two stored tables, cell by cell where the cells were kept and else by sketch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Column, Floats, Mask
from reportgen._support.formatting import counted, significant
from reportgen.errors import listing
from reportgen.results_file.diff.axes import Drift, Drifts
from reportgen.results_file.diff.findings import Finding, change, membership
from reportgen.results_file.diff.stored import StoredTable

REORDERED = "the same values come in another order"

_STILL = Drift(flipped=False, turn=0)


@dataclass(frozen=True)
class TableComparison:
    """`drifts` excuse the rows and columns that are named after an axis.

    Differences below `noise` are rounding. `signed` says that every value follows its axis's
    sign, as scores do; otherwise a value may or may not. `unit` is a column that holds each
    row's scale, for a table whose rows are in different units. If the data were `reordered`,
    cells that name a row by its number cannot be compared.
    """

    old: StoredTable
    new: StoredTable
    tolerance: float
    drifts: Drifts
    noise: float
    reordered: bool = False
    signed: bool = False
    unit: str | None = None

    def findings(self) -> Iterator[Finding]:
        old, new = self.old, self.new
        layout = list(self._layout())
        names = [n for n in new.columns if n in old.columns and self._is_comparable(n)]
        moved = self._cells(names) or self._sketches(names)
        if (layout or moved) and self._reordered(names):
            doubt = "" if old.whole and new.whole else "the deciles agree, so it seems that "
            yield Finding(doubt + REORDERED, real=False)
        else:
            yield from layout + moved

    def _is_comparable(self, name: str) -> bool:
        numbers = all(isinstance(cell, str) and cell.isdigit() for cell in self.new.columns[name])
        return not (self._drift(name).arbitrary or (self.reordered and numbers))

    def _layout(self) -> Iterator[Finding]:
        old, new = self.old, self.new
        if old.whole and new.whole and not new.numbered:
            yield from membership("row", self._compared(old.rows), self._compared(new.rows))
        elif old.shape[0] != new.shape[0]:
            yield Finding(f"rows: {change(old.shape[0], new.shape[0])}")
        elif old.whole and new.whole:
            yield from membership("row", old.rows, new.rows)
        if not self.signed and all(len(each.columns) == each.shape[1] for each in (old, new)):
            names = (self._compared(list(each.columns)) for each in (old, new))
            yield from membership("column", *names)

    def _compared(self, names: list[str]) -> list[str]:
        """Whether a component was rightly gained or lost is for the PCA's own step to say."""
        return [name for name in names if all(axis in self.drifts for axis in self._axes_in(name))]

    def _axes_in(self, name: str) -> list[str]:
        """The axes that a heading such as `PC2_low` names, whether or not both builds have them."""
        prefix = next(iter(self.drifts), "").rstrip("0123456789")
        return re.findall(rf"(?<![A-Za-z0-9]){prefix}[0-9]+", name) if prefix else []

    def _drift(self, name: str) -> Drift:
        drifts = [self.drifts.get(axis, _STILL) for axis in self._axes_in(name)] or [_STILL]
        return Drift(any(each.flipped for each in drifts), max(each.turn for each in drifts))

    def _slack(self, turn: Floats | float) -> Floats | float:
        """A small turn mixes a little of the neighbouring axes into what is measured along one."""
        return self.tolerance + 10 * turn

    @cached_property
    def _shared(self) -> tuple[list[str], list[int], list[int]]:
        if self.old.rows == self.new.rows:
            rows = list(range(len(self.new.rows)))
            return self.new.rows, rows, rows
        places = {label: at for at, label in enumerate(self.old.rows)}
        rows = [at for at, label in enumerate(self.new.rows) if label in places]
        labels = [self.new.rows[at] for at in rows]
        return labels, [places[label] for label in labels], rows

    def _cells(self, names: list[str]) -> list[Finding]:
        labels, old_rows, new_rows = self._shared
        old = {name: self.old.column(name)[old_rows] for name in names}
        by_row = [_STILL if self.signed else self._drift(label) for label in labels]
        row_turns = np.array([drift.turn for drift in by_row])
        row_flips = np.array([drift.flipped for drift in by_row], bool)
        compared = ~np.array([drift.arbitrary for drift in by_row], bool)
        changes: list[tuple[float, str, int, object, object]] = []
        for name in names:
            before, after, drift = old[name], self.new.column(name)[new_rows], self._drift(name)
            if self.signed and drift.flipped:
                before = -before
            scale = self._scale(name, old_rows)
            allowed = self._allowed(name, scale, np.maximum(row_turns, drift.turn))
            differs = compared & ~_close(before, after, allowed)
            if not self.signed and after.dtype == float:
                # Under a flip, the ends of an interval also trade places.
                for other in (other for other in old.values() if other.dtype == float):
                    differs &= ~((row_flips | drift.flipped) & _close(-other, after, allowed))
            sizes = np.ones(len(after))
            if before.dtype == after.dtype == float:
                sizes = np.nan_to_num(abs(after - before) / np.maximum(scale, 1e-300), nan=np.inf)
            stored = self.old.columns[name], self.new.columns[name]
            for at in np.flatnonzero(differs).tolist():
                was = before[at] if self.signed else stored[0][old_rows[at]]
                changes.append((sizes[at], name, at, was, stored[1][new_rows[at]]))
        if not changes:
            return []
        changes.sort(key=lambda found: -found[0])
        most = listing(f"{name} of {labels[at]} ({change(*v)})" for _, name, at, *v in changes[:3])
        least = "" if self.old.whole and self.new.whole else "at least "
        count = f"{least}{counted(len(changes), 'value')} changed"
        return [Finding(f"{count}{', most of all' if len(changes) > 3 else ':'} {most}")]

    def _scale(self, name: str, rows: list[int]) -> Floats:
        values = self.old.column(name)
        if values.dtype != float:
            return np.zeros(len(rows))
        if self.unit in self.old.columns:
            units = self.old.column(str(self.unit))[rows]
            return np.asarray(np.nan_to_num(units) + np.nan_to_num(abs(values[rows])) / 10)
        scale = np.nan_to_num(abs(values)).max(initial=0)
        return np.full(len(rows), max(scale, self._along_axes / 10 if name in self.drifts else 0))

    @cached_property
    def _along_axes(self) -> float:
        """The largest value along any axis, whose rounding errors reach the faintest ones too."""
        columns = (cells for name, cells in self.old.columns.items() if name in self.drifts)
        return max((abs(c) for cells in columns for c in cells if isinstance(c, float)), default=0)

    def _allowed(self, name: str, scale: Floats | float, turn: Floats | float) -> Floats | float:
        if self.old.is_exact(name) and self.new.is_exact(name):
            return 0
        return self._slack(turn) * scale + self.noise

    def _sketches(self, names: list[str]) -> list[Finding]:
        if self.old.whole and self.new.whole:
            return []
        shares = {}
        for name in names:
            before, after = self.old.sketch_of(name), self.new.sketch_of(name)
            drift = self._drift(name)
            signs = ((-1,) if self.signed else (1, -1)) if drift.flipped else (1,)
            distance = min(np.linalg.norm(after - sign * before) for sign in signs)
            size = max(np.linalg.norm(before), np.linalg.norm(after))
            noise = self.noise * self.new.shape[0] ** 0.5
            if self.unit in self.old.columns:
                noise += self.tolerance * np.linalg.norm(self.old.sketch_of(str(self.unit)))
            if distance > self._slack(drift.turn) * size + noise:
                shares[name] = float(distance / size)
        moved = listing((f"{n} by about {significant(100 * s, 2)}%" for n, s in shares.items()), 3)
        return [Finding(f"over all rows, columns moved: {moved}")] if shares else []

    def _reordered(self, names: list[str]) -> bool:
        """Rows that are only numbered get other numbers when the file is sorted."""
        old, new = self.old, self.new
        if not (old.numbered and new.numbered and old.shape[0] == new.shape[0]):
            return False
        for name in names:
            before, after, drift = _spread(old, name), _spread(new, name), self._drift(name)
            if not (old.whole and new.whole) and before.dtype == after.dtype == float:
                before, after = old.deciles_of(name), new.deciles_of(name)
            if before.shape != after.shape:
                return False
            scale = self._scale(name, [0])[0]
            allowed = self._allowed(name, scale, drift.turn)
            flips = drift.flipped and before.dtype == float
            candidates = [before, np.sort(-before)] if flips else [before]
            if not any(_close(each, after, allowed).all() for each in candidates):
                return False
        return True


def _spread(table: StoredTable, name: str) -> Column:
    """A column's values in rising order. Of text, only a whole table has them."""
    values = table.column(name)
    if values.dtype == float and (table.whole or name in table.deciles):
        return np.sort(values)
    return np.array(sorted(map(str, values)) if table.whole else [], object)


def _close(before: Column, after: Column, allowed: Floats | float) -> Mask:
    if before.dtype == after.dtype == float:
        return np.asarray((abs(after - before) <= allowed) | (np.isnan(before) & np.isnan(after)))
    return np.asarray(before == after)
