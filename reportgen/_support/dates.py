"""Dates that were read as text, as positions in time."""

import re
from calendar import month_abbr, month_name
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

# A quick look, which spares other texts all parsing.
_LIKE_A_DATE = re.compile(
    r"(1[7-9]|2[01])\d\d([-/.]\d|[- ]?[QWM]\d|[- ][A-Z]{3})"
    r"|\d\d?[-/. ]\w{1,9}[-/. ]\d\d|\d\d?/\d{4}|([A-Z]{3,9}|Q\d)[- ]\d\d?\b|\w+ \d{4}$",
    re.IGNORECASE,
)
_DAYS = (
    *("%Y-%m", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d.%m.%y", "%b %d, %Y", "%YM%m"),
    *("%Y/%m", "%m/%Y", "%b %Y", "%b-%Y", "%b-%y", "%Y-%b", "%Y %b"),
)
_QUARTER = re.compile(r"(?=.*(\d{4}))(?=.*Q([1-4]))(?:\d{4}[- ]?Q\d|Q\d[- ]\d{4})")
_MONTH_NAMES = "|".join([*month_name[1:], "Sept", *month_abbr[1:]])
_MONTH = re.compile(rf"\b({_MONTH_NAMES})\b\.?", re.IGNORECASE)
_DIGITS = re.compile(r"(?:1[89]|20)[0-9]{2}(?:[0-9]{2}){0,5}")
_CLOCK = re.compile(r" (?=\d\d?:)")
_EPOCH = datetime(1970, 1, 1)


def readings(texts: Sequence[str]) -> list[list[float]]:
    """The texts as seconds, in each way that fits them all: two, if day and month could swap."""
    if not len(texts) or not _LIKE_A_DATE.match(with_short_months(texts[0])):
        return []
    if len(texts) > 1 and all(map(_is_season, texts)):
        return []
    if are_quarters(texts):
        texts = [_first_month(text) for text in texts]
    with suppress(ValueError):
        return [[_seconds(datetime.fromisoformat(text)) for text in texts]]
    # A long log repeats its days and its times of day, so each is parsed once.
    parts = [(*_CLOCK.split(text, 1), "0:00")[:2] for text in texts]
    days, found = {day: with_short_months(day) for day in {day for day, _ in parts}}, []
    with suppress(ValueError):
        clocks = {clock: time_of_day(clock) for clock in {clock for _, clock in parts}}
        for form in _DAYS:
            with suppress(ValueError):
                read = {day: _seconds(datetime.strptime(days[day], form)) for day in days}
                if read not in found:
                    found.append(read)
    return [[read[day] + clocks[clock] for day, clock in parts] for read in found]


def of_digits(texts: Sequence[str]) -> list[list[float]]:
    """Like `readings`, for texts of one length such as 2019, 201901, 20190131 or 201901311200."""
    if len(set(map(len, texts))) != 1 or not all(map(_DIGITS.fullmatch, texts)):
        return []
    with suppress(ValueError):
        whole = (text + "00000101000000"[len(text) :] for text in texts)
        return [[_seconds(datetime.fromisoformat(f"{text[:8]}T{text[8:]}")) for text in whole]]
    return []


def with_short_months(text: str) -> str:
    """People mix `Jan.`, `June` and `Sept` in one column."""
    return _MONTH.sub(lambda found: found[1][:3], text)


def are_quarters(texts: Sequence[str]) -> bool:
    """Such as `2024-Q1` or `Q1 2024`."""
    return all(map(_QUARTER.fullmatch, texts))


def _first_month(quarter: str) -> str:
    year, number = _QUARTER.findall(quarter)[0]
    return f"{year}-{3 * int(number) - 2}"


def _is_season(text: str) -> bool:
    """`2010-11` among `2009-10` and `2011-12` is a school year, not a November."""
    found = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return found is not None and int(found[2]) == int(found[1]) + 1


def time_of_day(clock: str) -> float:
    """The seconds since midnight. Raises ValueError if the text is no time."""
    form = "%H:%M:%S" if clock.count(":") > 1 else "%H:%M"
    if clock.upper().endswith("M"):
        form = form.replace("%H", "%I") + " %p"
    time = datetime.strptime(clock, form)
    return 3600 * time.hour + 60 * time.minute + time.second


def _seconds(time: datetime) -> float:
    """A time with no zone is taken as UTC, so that the machine's own changes nothing."""
    return time.timestamp() if time.tzinfo else (time - _EPOCH).total_seconds()
