"""The range, ticks and title of one side of a panel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.formatting import fixed

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_FEW_DECADES = 2.5
# The steps between ticks that read well, finest first, in numpy's units.
_COUNTS = {
    "s": (1, 2, 5, 15, 30),
    "m": (1, 2, 5, 15, 30),
    "h": (1, 2, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 1000),
}
_STEPS = [(count, unit) for unit, counts in _COUNTS.items() for count in counts]
# What ticks count from, in each unit since 1970: a Monday, and the year 2000.
_ORIGINS = {"D": 4, "Y": 30}


@dataclass(frozen=True)
class Calendar:
    """How to write times. No tick is finer than the step at the position `finest`."""

    finest: int
    quarters: bool = False
    clock: bool = False

    @classmethod
    def of(cls, seconds: Floats, kind: str) -> "Calendar | None":
        """`kind` is `date`, `quarter`, `clock`, or empty if the values are no times."""
        if not kind:
            return None
        step = (3, "M") if kind == "quarter" else (1, _finest_unit(seconds))
        return cls(_STEPS.index(step), kind == "quarter", kind == "clock")


@dataclass(frozen=True)
class Scale:
    """With `names`, positions 0, 1, … are categories. With `log`, they are powers of ten.

    With `time`, they are seconds.
    """

    low: float
    high: float
    title: str = ""
    names: tuple[str, ...] = ()
    log: bool = False
    whole: bool = False
    grid: bool = True
    labelled: bool = True
    time: Calendar | None = None

    @property
    def span(self) -> float:
        return abs(self.high - self.low)

    def widened(self, span: float) -> "Scale":
        middle = (self.low + self.high) / 2
        return replace(self, low=middle - span / 2, high=middle + span / 2)

    def ticks(self, length: float, spacing: float) -> list[tuple[float, str]]:
        """Positions and labels, at least about `spacing` points apart over `length`."""
        from matplotlib.ticker import MaxNLocator

        if self.names:
            every = max(1, math.ceil(len(self.names) * spacing / length - 1e-9))
            # Names that cannot all be shown are only signposts, and read better with air between.
            every *= 2 if every > 2 else 1
            return [(at, self.names[at]) for at in range(0, len(self.names), every)]
        count = max(2, min(int(length / spacing), 9))
        if self.time:
            return _time_ticks(min(self.low, self.high), self.span, count + 1, self.time)
        if self.log and self.span < _FEW_DECADES:
            return self._within_decades(length, spacing)
        whole = self.whole or self.log
        locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=2 - whole)
        values = np.asarray(locator.tick_values(self.low, self.high))
        step = float(values[1] - values[0])
        slack = 1e-9 * self.span
        shown = [float(value) for value in values if self.low - slack <= value <= self.high + slack]
        return [(value, self._label(value, step).replace("-", "−")) for value in shown]

    def _within_decades(self, length: float, spacing: float) -> list[tuple[float, str]]:
        """The ticks of a logarithmic scale that holds too few powers of ten."""
        if self.span < 0.9:
            plain = Scale(10**self.low, 10**self.high, whole=self.whole and self.span > 0.3)
            even = plain.ticks(length, spacing * 10 ** (self.span / 3))
            return [(math.log10(value), label) for value, label in even if value > 0]
        room = length / self.span / spacing
        factors = (1, 2, 5) if room > 3.2 else (1, 3) if room > 2 or self.span < 2 else (1,)
        powers = range(math.floor(self.low), math.ceil(self.high) + 1)
        ticks = [(n + math.log10(factor), factor, n) for n in powers for factor in factors]
        return [
            (at, self._power(factor, power))
            for at, factor, power in ticks
            if self.low <= at <= self.high and not (self.whole and power < 0)
        ]

    def _power(self, factor: int, power: int) -> str:
        if self.low > -4 and self.high < 7:
            return f"{factor * 10.0**power:,.{max(-power, 0)}f}"
        return f"{factor}×" * (factor > 1) + "10" + str(power).translate(_SUPERSCRIPTS)

    def _label(self, value: float, step: float) -> str:
        if self.log:
            return self._power(1, round(value))
        decimals = -math.floor(math.log10(step) + 1e-9)
        largest = max(abs(self.low), abs(self.high))
        if abs(value) < step / 2:
            return "0"
        if not 1e-3 <= largest < 1e9 and step > largest / 1000:
            mantissa, exponent = f"{value:.3e}".split("e")
            return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
        is_long = largest >= 1e4 and decimals <= 0
        return f"{value:,.0f}" if is_long else fixed(value, max(decimals, 0))


def linear(values: Any, title: str = "", *, pad: float = 0.05, **options: Any) -> Scale:
    """A scale that holds the values, with a margin as a share of their range."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    varies = high - low > 1e-12 * max(abs(low), abs(high))
    margin = pad * (high - low) if varies else abs(high) / 10 or 1.0
    if options.get("time") and not varies:
        margin = 3600
    return Scale(low - margin, high + margin, title, **options)


def from_zero(values: Any, title: str = "", *, pad: float = 0.05) -> Scale:
    """A scale for bars, which start at zero with no margin behind them."""
    ends = np.append(values, 0)
    scale = linear(ends, title, pad=pad)
    return replace(scale, low=0.0) if np.nanmin(ends) == 0 else scale


def categories(names: Sequence[str], title: str = "", *, downward: bool = False) -> Scale:
    ends = (-0.5, len(names) - 0.5)
    low, high = ends[::-1] if downward else ends
    return Scale(low, high, title, tuple(names), grid=False)


def _finest_unit(seconds: Floats) -> str:
    """The coarsest of numpy's units in which all the times are whole."""
    times = seconds[np.isfinite(seconds)].astype("datetime64[s]")
    return next(unit for unit in "YMDhms" if (times == times.astype(f"datetime64[{unit}]")).all())


def _time_ticks(low: float, span: float, most: int, kind: Calendar) -> list[tuple[float, str]]:
    """At most `most` round times, with their labels."""
    ends = np.array([low, low + span]).astype("datetime64[s]")
    for count, unit in _STEPS[kind.finest :]:
        first, last = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
        steps = range(first + (_ORIGINS.get(unit, 0) - first) % count, last + 1, count)
        if len(steps) <= most:
            break
    times = np.array(steps).astype(f"datetime64[{unit}]").astype("datetime64[s]")
    times = times[times.astype(float) >= low]
    shown: list[datetime] = times.tolist()
    labels = [
        _time_label(time, before, unit, kind)
        for time, before in zip(shown, [None, *shown], strict=False)
    ]
    return list(zip(times.astype(float).tolist(), labels, strict=True))


def _time_label(time: datetime, before: datetime | None, unit: str, kind: Calendar) -> str:
    """The year of a day, and the day of a time, go on a second line where they change."""
    day, clock = f"{time.day} {time:%b}", f"{time:%H:%M:%S}" if unit == "s" else f"{time:%H:%M}"
    if kind.clock:
        return clock
    if unit == "Y":
        return str(time.year)
    if unit == "M":
        return f"{time.year} Q{(time.month + 2) // 3}" if kind.quarters else f"{time:%b %Y}"
    if unit == "D":
        return day if before and before.year == time.year else f"{day}\n{time.year}"
    return clock if before and before.date() == time.date() else f"{clock}\n{day} {time.year}"
