"""Where the values of a column lie along the side of a chart."""

import calendar
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import compress
from typing import Literal

import numpy as np

from reportgen._support import dates
from reportgen._support.arrays import Column, Floats, Integers
from reportgen.columns import Categories

_DAY = 86_400
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr[1:])}

_WEEKDAYS = {
    name.lower(): number % 7 for number, name in enumerate([*calendar.day_abbr, *calendar.day_name])
}


@dataclass(frozen=True, eq=False)
class Positions:
    """`values` has a number for each row, or NaN for a gap.

    With `time`, they are seconds since 1970, or since midnight for `clock`. With `names`, they
    count from 0 through those. `ambiguous` names are dates whose day and month could swap.
    """

    values: Floats
    time: Literal["", "date", "quarter", "clock"] = ""
    names: tuple[str, ...] = ()
    ambiguous: bool = False

    @property
    def in_time(self) -> bool:
        return bool(self.time) or bool(self.unit)

    @property
    def unit(self) -> str:
        """`month` or `day`, if the names are those of months or of the days of the week."""
        if self.names and set(self.names) <= {*calendar.month_abbr[1:]}:
            return "month"
        return "day" if self.names and set(self.names) <= {*calendar.day_abbr} else ""

    @classmethod
    def of(cls, column: Column) -> "Positions":
        """Numbers and times lie at their values, and other texts in the order that they appear."""
        if column.dtype.kind in "fiu":
            return _of_numbers(column.astype(float))
        texts = (None if text is None else str(text) for text in column.tolist())
        return cls.of_groups(Categories.of(texts))

    @classmethod
    def of_groups(cls, groups: Categories) -> "Positions":
        """As `of`, but other texts lie in the order of the levels that have rows."""
        present = groups.sizes > 0
        texts = tuple(compress(groups.levels, present))
        codes = np.append(np.cumsum(present) - 1, -1)[groups.codes]
        # Months that were stored from October to September keep that order.
        stored = _of_texts(texts, np.arange(len(texts))) if 6 <= len(texts) <= 12 else None
        if stored and stored.unit and (np.diff(stored.values) > 0).all():
            levels = stored
        else:
            levels = _of_texts(texts, codes[codes >= 0])
        return replace(levels, values=np.append(levels.values, np.nan)[codes])


def _of_numbers(values: Floats, years: range = range(1950, 2050)) -> Positions:
    """Numbers such as 20240131 and 202401 are dates, if all of them could be in these years."""
    present = values[~np.isnan(values)]
    for unit in (100, 10_000):
        if (
            (present >= years.start * unit) & (present < years.stop * unit) & (present % 1 == 0)
        ).all():
            distinct, codes = np.unique(values, return_inverse=True)
            for seconds in dates.of_digits([f"{n:.0f}" for n in distinct if n == n]):
                return Positions(np.append(seconds, np.nan)[codes], "date")
    return Positions(values)


def _seconds(times: Column) -> Floats:
    return np.asarray((times - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def _of_texts(texts: tuple[str, ...], rows: Integers) -> Positions:
    """The position of each text. `rows` has the texts' numbers in the order of the rows."""
    with suppress(ValueError):
        if np.isfinite(numbers := np.array(texts, float)).all():
            # Digits that are held as text are no amounts, so any year will do.
            return _of_numbers(numbers, range(1700, 2200))
    if len(readings := dates.readings(texts)) > 1:
        readings = [each for each in readings if _monthly_over_years(each)] or readings
    if len(readings) == 1:
        seconds = np.array(readings[0]) + _offset_from_utc(texts[0])
        return Positions(seconds, "quarter" if dates.are_quarters(texts) else "date")
    with suppress(ValueError):
        return Positions(_unwound(np.array([*map(dates.time_of_day, texts)]), rows, _DAY), "clock")
    if all(_month_name(text) in _MONTHS for text in texts):
        months = _unwound(np.array([_MONTHS[_month_name(text)] for text in texts]), rows, 12)
        spanned = range(months.min(), months.max() + 1)
        names = tuple(calendar.month_abbr[month % 12 + 1] for month in spanned)
        return Positions(months - months.min(), names=names)
    if all(text.lower() in _WEEKDAYS for text in texts):
        return _of_weekdays(np.array([_WEEKDAYS[text.lower()] for text in texts]), rows)
    return Positions(np.arange(len(texts), dtype=float), names=texts, ambiguous=bool(readings))


def _of_weekdays(days: Integers, rows: Integers) -> Positions:
    """A week starts on Monday, unless the rows go through it from Sunday, or once from any day."""
    met = days[rows[np.sort(np.unique(rows, return_index=True)[1])]]
    in_order = (np.diff((met - met[0]) % 7) > 0).all()
    start = met[0] if in_order and (met[0] == calendar.SUNDAY or len(rows) <= 7) else days.min()
    places = (days - start) % 7
    names = tuple(calendar.day_abbr[(start + at) % 7] for at in range(places.max() + 1))
    return Positions(places.astype(float), names=names)


def _month_name(text: str) -> str:
    return dates.with_short_months(text).lower()


def _monthly_over_years(seconds: list[float]) -> bool:
    """01/11/2023, 01/12/2023 and 01/01/2024 are months, not a few days in each January."""
    days = np.array(seconds).astype("datetime64[s]")
    firsts = (days == days.astype("datetime64[M]")).all()
    return bool(firsts and len(np.unique(days.astype("datetime64[Y]"))) > 1)


def _offset_from_utc(text: str) -> float:
    """Ticks should show the clock that the file was written by."""
    with suppress(ValueError):
        if offset := datetime.fromisoformat(text).utcoffset():
            return offset.total_seconds()
    return 0


def _unwound(values: Column, rows: Integers, cycle: int) -> Column:
    """Times that run on through midnight, or months through December, carry on upwards.

    They do so if the rows mostly go forwards, and end earlier in the cycle than they begin.
    """
    if not len(rows) or (last := values[rows[-1]]) >= (first := values[rows[0]]):
        return values
    between = np.unique(values[(values >= last) & (values <= first)])
    gaps = np.diff(between)
    onward = np.where(values < between[gaps.argmax() + 1], values + cycle, values)
    steps = np.diff(onward[rows])
    goes_forwards = 2 * np.count_nonzero(steps < 0) <= np.count_nonzero(steps > 0)
    # March and April of one group, and then January of the next, do not span a winter.
    is_compact = 2 * gaps.max() >= cycle - np.ptp(values)
    return onward if goes_forwards and is_compact else values
