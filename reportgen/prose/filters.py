"""The filters that expressions may use. Each docstring is a line of the manual."""

import math
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import Any

from reportgen._support import dates, formatting, wildcards
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError
from reportgen.prose.values import ColumnView, as_text, bounded, written

FILTERS: dict[str, Callable[..., Any]] = {}


def _filter(function: Callable[..., Any]) -> Callable[..., Any]:
    FILTERS[function.__name__.strip("_")] = function
    return function


def _digits(digits: int, least: int = 0) -> int:
    if not least <= digits <= 20:
        raise ReportError(f"{digits} digits is out of range. Ask for {least} to 20.")
    return digits


def _present(values: Iterable[Any]) -> list[Any]:
    return [value for value in values if not missing(value)]


def _date(value: Any) -> date:
    if len(found := dates.readings([as_text(value)])) != 1:
        raise ReportError(f"'{as_text(value)[:40]}' is not clearly a date. Write it as 2024-03-31.")
    return date(1970, 1, 1) + timedelta(seconds=found[0][0])


@_filter
def round_(value: float, digits: int = 0) -> Any:
    """A number to so many decimals."""
    rounded = round(value, _digits(digits, -20))
    whole = digits <= 0 and math.isfinite(rounded)
    return written(int(rounded) if whole else rounded, formatting.fixed(rounded, max(digits, 0)))


@_filter
def significant(value: float, digits: int = 3) -> Any:
    """A number to so many significant digits; a tiny one gets an exponent."""
    text = formatting.significant(value, _digits(digits, 1))
    return written(float(f"{value:.{digits - 1}e}"), text)


@_filter
def thousands(value: float, digits: int = 0) -> Any:
    """A number with commas between its thousands."""
    return written(round(value, _digits(digits)), f"{value:z,.{digits}f}")


@_filter
def percent(value: float, digits: int = 1, of: float = 1) -> Any:
    """A share as a percentage: 0.452 gives 45.2%. For one in percent already, add `of=100`."""
    share, step = 100 * value / of, 10.0 ** -_digits(digits)
    if not math.isfinite(share):
        return written(share, formatting.MISSING)
    rounded = round(share, digits)
    text = formatting.fixed(rounded, digits)
    if share and not rounded:
        text = formatting.significant(share, 1)
    elif rounded == 100 and share < 100 - 1e-9:
        text = f">{formatting.fixed(100 - step, digits)}"
    return written(rounded, f"{text}%")


@_filter
def p_value(value: float, digits: int = 3) -> Any:
    """A p-value with its relation, to follow `p`: `= 0.032` or `< 0.001`."""
    least = 10.0 ** -_digits(digits, 1)
    if not 0 <= value <= 1:
        raise ReportError(f"{as_text(value)} is not a p-value. Give a number from 0 to 1.")
    if value < least:
        return written(value, f"< {formatting.fixed(least, digits)}")
    return written(value, f"= {formatting.fixed(value, digits)}")


@_filter
def int_(value: Any) -> int:
    """A number without its decimals."""
    return int(value)


@_filter
def float_(value: Any) -> float:
    """A label as a number."""
    return float(value)


@_filter
def abs_(value: Any) -> Any:
    """The size of a number, or of each number in a column."""
    if isinstance(value, ColumnView):
        return ColumnView(value.labels, [abs(number) for number in value])
    return abs(value)


@_filter
def sqrt(value: float) -> float:
    """The square root."""
    return math.sqrt(value)


@_filter
def log(value: float) -> float:
    """The natural logarithm."""
    return math.log(value)


@_filter
def log2(value: float) -> float:
    """The logarithm to base 2."""
    return math.log2(value)


@_filter
def log10(value: float) -> float:
    """The logarithm to base 10."""
    return math.log10(value)


@_filter
def exp(value: float) -> float:
    """The number e to this power."""
    return math.exp(value)


@_filter
def min_(values: Iterable[Any]) -> Any:
    """The least value of a column or list."""
    return min(_present(values))


@_filter
def max_(values: Iterable[Any]) -> Any:
    """The greatest value of a column or list."""
    return max(_present(values))


@_filter
def sum_(values: Iterable[float]) -> float:
    """The total of a column or list."""
    return math.fsum(_present(values))


@_filter
def mean(values: Iterable[float]) -> float:
    """The mean of a column or list."""
    present = _present(values)
    return math.fsum(present) / len(present)


@_filter
def median(values: Iterable[float]) -> float:
    """The median of a column or list."""
    import statistics

    return float(statistics.median(_present(values)))


@_filter
def sd(values: Iterable[float]) -> float:
    """The standard deviation of a column or list, with divisor n − 1."""
    import statistics

    return float(statistics.stdev(_present(values)))


@_filter
def length(values: Any) -> int:
    """The number of values."""
    return len(values)


@_filter
def first(values: Any) -> Any:
    """The first value."""
    return list(values)[:1][0]


@_filter
def last(values: Any) -> Any:
    """The last value."""
    return list(values)[-1]


@_filter
def top(column: ColumnView, count: int = 1) -> list[str]:
    """The labels of a column's greatest values, greatest first."""
    return _ranked(column, descending=True)[:count]


@_filter
def bottom(column: ColumnView, count: int = 1) -> list[str]:
    """The labels of a column's least values, least first."""
    return _ranked(column, descending=False)[:count]


def _ranked(column: ColumnView, descending: bool) -> list[str]:
    if not isinstance(column, ColumnView):
        raise ReportError("only a column can be ranked. Name one, as in `pca.scores.PC1 | top`.")
    rows = [row for row, value in enumerate(column.values) if value == value]
    rows.sort(key=column.values.__getitem__, reverse=descending)
    return [column.labels[row] for row in rows]


@_filter
def join(values: Iterable[Any], separator: str = ", ") -> str:
    """The values with a separator between them."""
    parts = bounded(map(as_text, values), separator)
    return say("joined", parts=tuple(parts), separator=separator)


@_filter
def words(values: Iterable[Any], most: int = 8) -> str:
    """The values as `a, b and c`."""
    return bounded([listed(map(as_text, values), most)])[0]


@_filter
def lower(value: Any) -> str:
    """Text in lower case."""
    return as_text(value).lower()


@_filter
def upper(value: Any) -> str:
    """Text in upper case."""
    return as_text(value).upper()


@_filter
def split(value: Any, separator: str, part: int) -> str | None:
    """One part of a text, counted from 0: `split('_', 0)` of `ctrl_3` is `ctrl`."""
    parts = as_text(value).split(separator)
    return parts[part] if -len(parts) <= part < len(parts) else None


@_filter
def matches(value: Any, pattern: str) -> bool:
    """Whether a text fits a pattern, in which `*` is any text and `?` any letter."""
    return wildcards.fits(as_text(value), as_text(pattern))


@_filter
def recode(value: Any, pairs: dict[str, Any] | None = None, /, **named: Any) -> Any:
    """Another value for each one listed: `recode(m='male', f='female')` or `recode({'1': 'low'})`.

    Any other stays as it is, and `none` makes a gap.
    """
    return {**(pairs or {}), **named}.get(as_text(value), value)


@_filter
def missing(value: Any) -> bool:
    """Whether a value is a gap."""
    return bool(value is None or value != value)


@_filter
def default(value: Any, other: Any) -> Any:
    """The value, or `other` in place of a gap."""
    return other if missing(value) else value


@_filter
def year(value: Any) -> str:
    """A date's year, such as `2024`."""
    return str(_date(value).year)


@_filter
def quarter(value: Any) -> str:
    """A date's quarter, such as `2024-Q1`."""
    return f"{_date(value).year}-Q{(_date(value).month + 2) // 3}"


@_filter
def month(value: Any) -> str:
    """A date's month, such as `2024-03`."""
    return _date(value).isoformat()[:7]


@_filter
def week(value: Any) -> str:
    """The Monday of a date's week, such as `2024-03-25`."""
    return (_date(value) - timedelta(_date(value).weekday())).isoformat()


@_filter
def day(value: Any) -> str:
    """A date without its time of day, such as `2024-03-31`."""
    return _date(value).isoformat()
