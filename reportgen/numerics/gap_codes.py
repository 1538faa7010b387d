"""Recognises numbers that stand for a gap, such as -999, or 99 among answers from 1 to 5.

A code must be a number that people use as one, and must lie apart from the other values of its
column. Only columns whose least or greatest value is such a number are looked into.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask

_NINES = [10**length - 1 for length in range(2, 11)]
_FRACTIONS = [99.9, 99.99, 99.999, 999.9, 999.99, 999.999, 999.25, 9999.9, 9999.99]
_GREATEST_INTEGERS = [2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31]
# What netCDF, instruments and mapping programs put where there is no value.
_FILL_VALUES = [1e20, 1e30, 1e35, 1e36, 1e37, 1e38, 9.9e37, 9.91e37, 9.96921e36, 3.4028235e38]
_INEXACT = np.array([*_FRACTIONS, *_FILL_VALUES])
# Far from other values, these are unlikely to be anything but codes, whichever their sign.
_TELLING = np.concatenate([_NINES, _GREATEST_INTEGERS, _INEXACT, _INEXACT.astype(np.float32)])
# These are codes less often, so they must be repeated: 66, 77, 88, 97, 98, 666 and so on.
_PATTERNED = [nines // 9 * digit for nines in _NINES[:5] for digit in (6, 7, 8)]
_PATTERNED += [nines - less for nines in _NINES[:5] for less in (1, 2)]
_ROUND = [*range(-900, 0, 100), -1000, -10_000]
_DIGITS = [7, 8, 9, *range(-9, 0)]

_LEAST_OTHERS = 3
_MOST_CODES_AT_ONE_END = 6
_LONGEST_SCALE = 10


class Verdict(IntEnum):
    REAL = 0
    DOUBTFUL = 1
    CODE = 2


@dataclass(frozen=True)
class Tally:
    """The distinct values of a column, in rising order, and how often each occurs."""

    values: Floats
    counts: Integers

    @classmethod
    def of(cls, column: Floats) -> "Tally":
        return cls(*np.unique(column[np.isfinite(column)], return_counts=True))

    def only(self, kept: Mask | slice) -> "Tally":
        return Tally(self.values[kept], self.counts[kept])

    def mirrored(self) -> "Tally":
        return Tally(-self.values[::-1], self.counts[::-1])

    def count(self, value: float) -> int:
        return int(self.counts[self.values == value].sum())

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def spread(self) -> float:
        return float(self.values[-1] - self.values[0])

    @property
    def is_whole(self) -> bool:
        return bool((self.values == np.rint(self.values)).all())

    @property
    def median(self) -> float:
        return float(self.values[np.searchsorted(np.cumsum(self.counts), self.total / 2)])

    @property
    def is_scale(self) -> bool:
        """Whether these may be answers on a short scale, and are not counts of mostly 0."""
        mostly_zero = self.median == self.values[0] == 0 and self.spread > 1
        return self.spread <= _LONGEST_SCALE and self.is_whole and not mostly_zero

    @property
    def has_long_upper_tail(self) -> bool:
        above, below = self.values[-1] - self.median, self.median - self.values[0]
        return not self.is_scale and above > 3 * below


@dataclass(frozen=True)
class GapCode:
    """`cells` has how often it seems a code in each column, by position.

    In the columns `real_in` it is an ordinary value. It is `certain` if nothing is left in doubt.
    """

    value: float
    cells: dict[int, int]
    real_in: list[int]
    certain: bool


Fetch = Callable[[Integers], Iterable[tuple[int, Floats]]]


def find_gap_codes(minimum: Floats, maximum: Floats, fetch: Fetch) -> list[GapCode]:
    """`fetch` gives the position and the values of each of the columns that it is asked for."""
    verdicts: dict[float, dict[int, Verdict]] = {}
    cells: dict[float, int] = {}
    ends = Counter([*minimum.tolist(), *maximum.tolist()])
    for at, column in fetch(np.flatnonzero(_could_be_code(minimum) | _could_be_code(maximum))):
        tally = Tally.of(column)
        for code, verdict in _codes_of_column(tally, ends):
            verdicts.setdefault(code, {})[at] = verdict
            cells[code] = cells.get(code, 0) + tally.count(code)
    suspects = {
        code: found
        for code, found in sorted(verdicts.items())
        if _is_beyond_chance(code, list(found), cells[code], minimum, maximum)
    }
    return _across_columns(suspects, minimum, maximum, fetch) if suspects else []


def _is_telling(values: Floats) -> Mask:
    return np.isin(np.abs(values), _TELLING)


def _could_be_code(values: Floats) -> Mask:
    is_usual = np.isin(np.abs(values), _PATTERNED) | np.isin(values, [*_ROUND, *_DIGITS])
    return _is_telling(values) | is_usual


def _codes_of_column(tally: Tally, ends: Counter[float]) -> Iterator[tuple[float, Verdict]]:
    """Several codes may lie at one end, as 98 and 99 do, and others at the other end.

    `ends` has the number of columns of which each value is the least or the greatest.
    """
    possible = _could_be_code(tally.values)
    for sign, seen in ((1, tally), (-1, tally.mirrored())):
        flags = possible[::sign]
        # A code at the far end must not pass for the spread of the values.
        start = int(np.argmin(flags & (seen.values < -_LONGEST_SCALE)))
        first = end = len(flags)
        while first > max(start + 2, end - _MOST_CODES_AT_ONE_END) and flags[first - 1]:
            first -= 1
        for at in range(first, end):
            others, beyond = seen.only(slice(start, at)), seen.only(slice(at, end))
            codes = (sign * beyond.values).tolist()
            # A value that ends other columns too is as telling as one repeated in this column.
            repeats = int(beyond.counts.max()) + ends[codes[-1]] - 1
            if verdict := _verdict(codes, repeats, beyond.values[0], others):
                yield from ((code, verdict) for code in codes)
                break


def _verdict(codes: list[float], repeats: int, nearest: float, others: Tally) -> Verdict:
    """Judge the `codes` at one end of a column, which are listed from the inside out.

    `nearest` and `others` are the first code and the rest of the column, which have been negated if
    need be, so that the codes lie above.
    """
    code, distance = codes[0], nearest - others.values[-1]
    if others.total < _LEAST_OTHERS or nearest < 0:
        return Verdict.REAL
    only_negative = code < 0 and others.values[-1] <= 0
    if abs(code) < _LONGEST_SCALE:
        is_usual = (code > 0 or only_negative) and not {9, -1, -8, -9}.isdisjoint(codes)
        stands_out = repeats > 1 or (others.is_scale and distance >= others.spread)
        suspect = is_usual and stands_out and _is_stray(code, distance, others)
        return Verdict.DOUBTFUL if suspect else Verdict.REAL
    # Chance goes further beyond a few values, or beyond a long tail.
    has_tail = others.has_long_upper_tail
    reaches = distance / others.spread / max(1, 12 / others.total) / (5 if has_tail else 1)
    if not _is_telling(np.array(codes)).any():
        if repeats > 1 and (reaches > 2 or (only_negative and repeats > 2)):
            # A loss of 100% is a real value, however far it lies from the others.
            return Verdict.CODE if repeats >= 5 and code != -100 else Verdict.DOUBTFUL
        if only_negative and others.total >= 20 and reaches > 0.5:
            return Verdict.DOUBTFUL
        is_bounded = only_negative or (others.is_scale and others.total >= 20)
        return Verdict.DOUBTFUL if is_bounded and reaches > 5 else Verdict.REAL
    if only_negative and others.total >= 8 and (repeats > 1 or code <= -999):
        return Verdict.CODE
    if repeats > 1 and reaches > 2:
        return Verdict.CODE
    if reaches > 5:
        return Verdict.CODE if code < 0 or others.total >= 20 else Verdict.DOUBTFUL
    if code < 0:
        suspect = reaches > (0.5 if only_negative or repeats > 2 else 1.5)
        suspect |= repeats > 2 and code <= -999
    else:
        # One score of 99 out of 100 may be well above the rest.
        suspect = repeats > 2 and reaches > 0.5 and len(others.values) > 4
        suspect |= code > 100 and not has_tail and reaches > 3
    return Verdict.DOUBTFUL if suspect else Verdict.REAL


def _is_stray(digit: float, distance: float, others: Tally) -> bool:
    """Such as 9 beyond a scale whose last answer is common, or -1 well below positive values."""
    if others.total < 15:
        return False
    is_common = others.counts[-1] >= max(3, others.total / 10)
    if digit > 0:
        has_every_answer = others.values[0] in (0, 1) and (np.diff(others.values) == 1).all()
        is_apart = distance >= (2 if others.total >= 100 else 3)
        return bool(has_every_answer and is_common and is_apart)
    usual_step = np.diff(others.values[-5:]).mean()
    least_steps = 2 if is_common and others.is_scale else 8
    return distance > others.spread or distance >= max(2, least_steps * usual_step)


def _is_beyond_chance(
    code: float, columns: list[int], cells: int, minimum: Floats, maximum: Floats
) -> bool:
    """Among thousands of genes, some have a greatest count of 99, and many one near it."""
    ends = np.delete(maximum if code > 0 else -minimum, columns)
    rivals = np.count_nonzero((ends > abs(code) / 1.5) & (ends / 1.5 < abs(code)))
    return bool(len(columns) > rivals if abs(code) < _LONGEST_SCALE else 10 * cells > rivals)


def _across_columns(
    suspects: dict[float, dict[int, Verdict]], minimum: Floats, maximum: Floats, fetch: Fetch
) -> list[GapCode]:
    """A number that is a code in one column needs less evidence in the others."""
    codes = np.array(list(suspects))
    cells: dict[float, dict[int, int]] = {code: {} for code in suspects}
    real_in: dict[float, list[int]] = {code: [] for code in suspects}
    certain = {code: Verdict.CODE in found.values() for code, found in suspects.items()}
    in_range = np.searchsorted(codes, minimum) < np.searchsorted(codes, maximum, "right")
    for at, column in fetch(np.flatnonzero(in_range)):
        tally = Tally.of(column)
        is_suspect = np.isin(tally.values, codes)
        others = tally.only(~is_suspect)
        for code in tally.values[is_suspect].tolist():
            repeats = tally.count(code)
            verdict = Verdict.CODE if at in suspects[code] else _elsewhere(code, repeats, others)
            if verdict:
                cells[code][at] = repeats
                certain[code] &= verdict == Verdict.CODE
            else:
                real_in[code].append(at)
    return [GapCode(code, cells[code], real_in[code], certain[code]) for code in suspects]


def _elsewhere(code: float, repeats: int, others: Tally) -> Verdict:
    """What a number is in this column, given that it seems a code in another."""
    if not others.total:
        return Verdict.CODE
    distance = max(others.values[0] - code, code - others.values[-1])
    if abs(code) < _LONGEST_SCALE:
        return Verdict.CODE if distance >= 2 else Verdict.REAL
    if distance > others.spread or code < 0 <= others.values[0]:
        return Verdict.CODE
    nearest = np.argsort(np.abs(others.values - code))[:10]
    if repeats > 3 * others.counts[nearest].max():
        # Real values may pile up under a ceiling of 100.
        return Verdict.DOUBTFUL if 0 < code < 100 else Verdict.CODE
    return Verdict.DOUBTFUL if distance > others.spread / 4 else Verdict.REAL
