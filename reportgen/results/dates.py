"""Dates that were read as text, as positions in time."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

# A quick look, which spares other texts all parsing.
_LIKE_A_DATE = re.compile(r"(19|20)\d\d[-/.]\d|\d\d?[-/. ]\w{1,3}[-/. ]\d\d")
_DAYS = (
    *("%Y-%m", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
)


def readings(texts: Sequence[str]) -> list[list[float]]:
    """The texts as seconds, in each way that fits them all: two, if day and month could swap."""
    if not len(texts) or not _LIKE_A_DATE.match(texts[0]):
        return []
    with suppress(ValueError):
        return [_seconds(datetime.fromisoformat, texts)]
    found = []
    for day in _DAYS:
        with suppress(ValueError):
            if (seconds := _seconds(partial(_parsed, day), texts)) not in found:
                found.append(seconds)
    return found


def _parsed(day: str, text: str) -> datetime:
    clock = ("", " %H:%M", " %H:%M:%S")[min(text.count(":"), 2)]
    if text.upper().endswith("M"):
        clock = clock.replace("%H", "%I") + " %p"
    return datetime.strptime(text, day + clock)


def _seconds(parse: Callable[[str], datetime], texts: Sequence[str]) -> list[float]:
    """A time with no zone is taken as UTC, so that the machine's own changes nothing."""
    return [time.replace(tzinfo=time.tzinfo or UTC).timestamp() for time in map(parse, texts)]
