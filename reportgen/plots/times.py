"""Ticks for a side of a panel that shows time. Positions are seconds since 1970."""

from datetime import datetime

import numpy as np

from reportgen._support.arrays import Floats

# The steps between ticks that read well, finest first, in numpy's units.
_STEPS = [
    (count, unit)
    for unit, counts in {
        "s": (1, 2, 5, 15, 30),
        "m": (1, 2, 5, 15, 30),
        "h": (1, 2, 3, 6, 12),
        "D": (1, 2, 7, 14),
        "M": (1, 2, 3, 6),
        "Y": (1, 2, 5, 10, 20, 50, 100, 1000),
    }.items()
    for count in counts
]
# What ticks count from, in each unit since 1970: a Monday, and the year 2000.
_ORIGINS = {"D": 4, "Y": 30}


def precision(seconds: Floats) -> str:
    """The coarsest of numpy's units in which all the times are whole."""
    times = seconds[np.isfinite(seconds)].astype("datetime64[s]")
    return next(unit for unit in "YMDhms" if (times == times.astype(f"datetime64[{unit}]")).all())


def ticks(low: float, high: float, most: int, kind: str, finest: str) -> list[tuple[float, str]]:
    """At most `most` round times, no closer than one of the unit `finest`, with their labels."""
    ends = np.array([low, high]).astype("datetime64[s]")
    for count, unit in _STEPS[_STEPS.index((3, "M") if kind == "quarter" else (1, finest)) :]:
        first, last = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
        steps = range(first + (_ORIGINS.get(unit, 0) - first) % count, last + 1, count)
        if len(steps) <= most:
            break
    times = np.array(steps).astype(f"datetime64[{unit}]").astype("datetime64[s]")
    times = times[times >= ends[0]]
    shown: list[datetime] = times.tolist()
    labels = [
        _label(time, before, unit, kind)
        for time, before in zip(shown, [None, *shown], strict=False)
    ]
    return list(zip(times.astype(float).tolist(), labels, strict=True))


def _label(time: datetime, before: datetime | None, unit: str, kind: str) -> str:
    """The year of a day, and the day of a time, go on a second line where they change."""
    day, clock = f"{time.day} {time:%b}", f"{time:%H:%M:%S}" if unit == "s" else f"{time:%H:%M}"
    if kind == "clock":
        return clock
    if unit == "Y":
        return str(time.year)
    if unit == "M":
        return f"{time.year} Q{(time.month + 2) // 3}" if kind == "quarter" else f"{time:%b %Y}"
    if unit == "D":
        return day if before and before.year == time.year else f"{day}\n{time.year}"
    return clock if before and before.date() == time.date() else f"{clock}\n{day} {time.year}"
