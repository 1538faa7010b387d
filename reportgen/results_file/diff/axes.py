"""Compares the eigenvalues and the axes of two PCAs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen._support.formatting import counted, fixed, significant
from reportgen.errors import listing
from reportgen.numerics.fit import TIED_WITHIN
from reportgen.results_file.diff.findings import Finding, change, membership
from reportgen.results_file.diff.stored import StoredStep, StoredTable
from reportgen.results_file.excerpt import BUCKETS

_MOST_AXES_TOLD = 6
_MOST_RADIANS_OF_DRIFT = 0.02


@dataclass(frozen=True)
class Drift:
    """What happened to an axis that is no real change: a flip, and a turn in radians."""

    flipped: bool
    turn: float

    @property
    def arbitrary(self) -> bool:
        """Whether it turned so far that nothing measured along it can be compared."""
        return self.turn > _MOST_RADIANS_OF_DRIFT


Drifts = Mapping[str, Drift]


@dataclass(frozen=True)
class _Spectrum:
    """`sizes` are the square roots of the kept eigenvalues and of the one that follows them."""

    sizes: Floats
    total: float

    @classmethod
    def of(cls, step: StoredStep) -> "_Spectrum":
        assert step.fit is not None
        values = np.append(step.tables["variance"].column("eigenvalue"), step.fit.next_eigenvalue)
        return cls(np.sqrt(np.abs(values)), step.fit.total_variance)

    def percent(self, axis: int) -> str:
        return f"{fixed(100 * self.sizes[axis] ** 2 / self.total, 1)}%"


class AxesComparison:
    def __init__(self, old: StoredStep, new: StoredStep, tolerance: float) -> None:
        self._tolerance = tolerance
        self._tables = old.tables["loadings"], new.tables["loadings"]
        self._all_names = new.tables["variance"].rows
        self._exact = all(table.whole for table in self._tables)
        self._before, self._after = _Spectrum.of(old), _Spectrum.of(new)
        self._old, self._new = _vectors(*self._tables)
        self._count = count = min(self._old.shape[1], self._new.shape[1])
        self._names = list(self._tables[1].columns)[:count]
        agreement = np.sum(self._old[:, :count] * self._new[:, :count], axis=0)
        self._signs = np.where(agreement < 0, -1.0, 1.0)
        self._angles = [_angle(self._old[:, j], self._new[:, j]) for j in range(count)]

    def _allowance(self, sizes: Floats) -> Floats:
        """Rounding moves each size in proportion to itself, and all by a trace of the largest."""
        return np.asarray(self._tolerance * (sizes / 2 + self._before.sizes[0] / 10))

    @cached_property
    def _turned(self) -> Mask:
        """A turn from one axis towards another counts in proportion to the gap between them.

        That is how much the data must change to cause it. Within a tie, it takes no change.
        """
        kept, new = self._old.shape[1], self._new[:, : self._count]
        within = np.linalg.lstsq(self._old, new)[0]
        beyond = np.linalg.norm(new - self._old @ within, axis=0)
        if not self._exact:
            # In a sketch, what lies beyond the kept axes leaks a little into each of them.
            within = np.maximum(abs(within) - 5 * beyond / math.sqrt(BUCKETS - kept), 0)
        others, own = self._before.sizes[: kept + 1, None], self._before.sizes[: self._count]
        larger = np.maximum(others, own)
        tied = abs(others**2 - own**2) <= TIED_WITHIN * larger**2
        weights = np.where(tied, 0, abs(others - own) / self._allowance(larger))
        return np.asarray(np.linalg.norm(np.vstack([within, beyond]) * weights, axis=0) > 1)

    @cached_property
    def drifts(self) -> dict[str, Drift]:
        """An axis that carries no variance points anywhere."""
        sizes = self._before.sizes[: self._count]
        turns = np.where(self._turned, 0, self._angles)
        turns[sizes <= self._allowance(sizes)] = math.pi / 2
        return {
            name: Drift(bool(sign < 0), float(turn))
            for name, sign, turn in zip(self._names, self._signs, turns, strict=True)
        }

    def findings(self) -> Iterator[Finding]:
        old, new = self._tables
        if self._exact:
            yield from membership("variable", old.rows, new.rows)
        elif old.shape[0] != new.shape[0]:
            yield Finding(f"variables: {change(old.shape[0], new.shape[0])}")
        before, after = self._before.sizes[:-1], self._after.sizes[:-1]
        count = min(len(before), len(after))
        extra = np.append(before[count:], after[count:])
        if (extra > self._allowance(extra)).any():
            yield Finding(f"components kept: {change(len(before), len(after))}")
        totals = self._before.total, self._after.total
        if not math.isclose(*totals, rel_tol=self._tolerance):
            yield Finding(f"total variance: {change(*totals)}")
        resized = abs(before[:count] - after[:count]) > self._allowance(before[:count])
        turned = np.append(self._turned, np.zeros(count - self._count, bool))
        changed = np.flatnonzero(resized | turned)
        for axis in changed[:_MOST_AXES_TOLD]:
            parts = [self._resize(axis)] if resized[axis] else []
            parts += [self._turn(axis)] if turned[axis] else []
            yield Finding(f"{self._all_names[axis]}: {'; '.join(parts)}")
        if len(rest := changed[_MOST_AXES_TOLD:]):
            names = listing((self._all_names[axis] for axis in rest), 3)
            yield Finding(f"{counted(len(rest), 'later component')} changed too: {names}")
        if self._count > 1 and turned[:2].any() and self._tilt() > self._tolerance:
            yield Finding(
                f"the plane of {listing(self._names[:2])} turned by {self._degrees(self._tilt())}"
            )
        yield from self._ignored()

    def _ignored(self) -> Iterator[Finding]:
        turns = list(zip(self.drifts.items(), self._angles, strict=True))
        if flipped := [
            name
            for (name, drift), angle in turns
            if drift.flipped and not drift.arbitrary and angle < math.pi / 4
        ]:
            yield Finding(f"the sign of {listing(flipped)} flipped", real=False)
        if free := [name for (name, drift), angle in turns if drift.arbitrary and angle > 1e-6]:
            yield Finding(f"{listing(free)} turned among tied components", real=False)

    def _resize(self, axis: int) -> str:
        before, after = self._before, self._after
        values = change(float(before.sizes[axis] ** 2), float(after.sizes[axis] ** 2))
        return f"eigenvalue {values} ({before.percent(axis)} → {after.percent(axis)})"

    def _turn(self, axis: int) -> str:
        text = f"turned by {self._degrees(self._angles[axis])}"
        angles = [_angle(old, self._new[:, axis]) for old in self._old.T]
        if (nearest := int(np.argmin(angles))) != axis and angles[nearest] < math.pi / 4:
            name = list(self._tables[0].columns)[nearest]
            return f"{text}, to {self._degrees(angles[nearest])} from the old {name}"
        moved = self._moved(axis)
        return f"{text}; moved most: {moved}" if moved else text

    def _moved(self, axis: int) -> str:
        """The old loadings are given with the new axis's sign."""
        old, new = (
            dict(zip(table.rows, list(table.columns.values())[axis], strict=True))
            for table in self._tables
        )
        pairs = {
            name: (self._signs[axis] * float(old[name] or 0), float(value or 0))
            for name, value in new.items()
            if name in old
        }
        distance = {name: abs(before - after) for name, (before, after) in pairs.items()}
        most = sorted(distance, key=distance.__getitem__, reverse=True)[:3]
        return listing(
            f"{name} ({change(*pairs[name])})"
            for name in most
            if distance[name] > distance[most[0]] / 10
        )

    def _tilt(self) -> float:
        """The larger principal angle between the first planes."""
        old, new = (np.linalg.qr(vectors[:, :2])[0] for vectors in (self._old, self._new))
        return math.asin(min(float(np.linalg.norm(new - old @ (old.T @ new), 2)), 1))

    def _degrees(self, radians: float) -> str:
        degrees = math.degrees(radians)
        if degrees < 1e-6:
            return "0°"
        return f"{significant(degrees, 3)}°" if self._exact else f"about {significant(degrees, 2)}°"


def _vectors(old: StoredTable, new: StoredTable) -> tuple[Floats, Floats]:
    """Both sets of unit axes in one space. A variable that one PCA lacks loads 0 there."""
    places = {name: at for at, name in enumerate(dict.fromkeys([*old.rows, *new.rows]))}

    def axes(table: StoredTable) -> Floats:
        if old.whole and new.whole:
            found = np.zeros((len(places), len(table.columns)))
            found[[places[name] for name in table.rows]] = np.transpose([*table.columns.values()])
        else:
            found = np.column_stack([table.sketch_of(name) for name in table.columns])
        return np.asarray(found / np.maximum(np.linalg.norm(found, axis=0), 1e-300))

    return axes(old), axes(new)


def _angle(old: Floats, new: Floats) -> float:
    """The angle between two axes, by their chord: a cosine would round a small one away."""
    return 2 * math.asin(float(min(np.linalg.norm(old - new), np.linalg.norm(old + new))) / 2)
