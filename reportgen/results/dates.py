"""Dates that were read as text, as positions in time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

# A quick look, which spares other texts all parsing.
_LIKE_A_DATE = re.compile(r"(19|20)\d\d[-/.]\d|\d\d?[-/. ]\w{1,3}[-/. ]\d\d")
_DAYS = (
    *("%Y-%m", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
)
_CLOCK = re.compile(r" (?=\d\d?:)")
_EPOCH = datetime(1970, 1, 1)


def readings(texts: Sequence[str]) -> list[list[float]]:
    """The texts as seconds, in each way that fits them all: two, if day and month could swap."""
    if not len(texts) or not _LIKE_A_DATE.match(texts[0]):
        return []
    with suppress(ValueError):
        return [[_seconds(datetime.fromisoformat(text)) for text in texts]]
    # A long log repeats its days and its times of day, so each is parsed once.
    parts = [(*_CLOCK.split(text, 1), "0:00")[:2] for text in texts]
    days, found = {day for day, _ in parts}, []
    with suppress(ValueError):
        clocks = {clock: _time_of_day(clock) for clock in {clock for _, clock in parts}}
        for form in _DAYS:
            with suppress(ValueError):
                if (read := {d: _seconds(datetime.strptime(d, form)) for d in days}) not in found:
                    found.append(read)
    return [[read[day] + clocks[clock] for day, clock in parts] for read in found]


def _time_of_day(clock: str) -> float:
    form = "%H:%M:%S" if clock.count(":") > 1 else "%H:%M"
    if clock.upper().endswith("M"):
        form = form.replace("%H", "%I") + " %p"
    time = datetime.strptime(clock, form)
    return 3600 * time.hour + 60 * time.minute + time.second


def _seconds(time: datetime) -> float:
    """A time with no zone is taken as UTC, so that the machine's own changes nothing."""
    return time.timestamp() if time.tzinfo else (time - _EPOCH).total_seconds()
