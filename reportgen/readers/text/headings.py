"""Unusual headers: those of two rows, and those of numbers such as years or wavelengths."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from reportgen._support.column_names import is_identifier
from reportgen.readers.cells.numbers import BELOW_UNKNOWN_LIMIT, MISSING, is_number

UNITS = re.compile(r"\W*(units?|unités?|einheit(en)?|unidad(es)?)\W*", re.IGNORECASE)
Values = Sequence[float | None]


def continues_header(cells: Sequence[str], numeric: Sequence[int]) -> bool:
    """Whether a row has words where the numbers go, and is no individual with bad cells."""
    words = [cells[at] for at in numeric if at < len(cells) and cells[at] not in MISSING]
    if not words or any(map(is_number, cells)) or any(word[0] in "<>≤≥#" for word in words):
        return False
    if any(map(BELOW_UNKNOWN_LIMIT.fullmatch, words)):
        return False
    if not (labels := [cell for at, cell in enumerate(cells[: numeric[0]]) if cell not in MISSING]):
        return len(words) > 1 or bool(re.search(r"[/%°µ(\[]", words[0]))
    return bool(UNITS.fullmatch(labels[0])) or (labels[0].isalpha() and is_identifier(labels[0]))


def has_repeats(names: Sequence[str]) -> bool:
    return len(set(names) - {""}) < sum(map(bool, names))


def needs_both(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the upper row alone fails to name each column that the lower one does."""
    return has_repeats(upper) or any(
        below and not above for above, below in list(zip(upper, lower, strict=False))[1:]
    )


def joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A merged cell is saved as its text and then empty cells."""
    width = max(len(upper), len(lower))
    upper, lower = ([*row, *[""] * (width - len(row))] for row in (upper, lower))
    # What stands above the labels alone spans nothing.
    spans = [above if below else "" for above, below in zip(upper, lower, strict=True)]
    spread: Iterator[str] = accumulate(spans, lambda left, own: own or left)
    return [
        f"{over} {below}".strip() if below else above
        for above, over, below in zip(upper, spread, lower, strict=True)
    ]


def _present(values: Values) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]


def _steps(values: Values) -> list[float]:
    return [b - a for a, b in pairwise(_present(values))]


def _is_ordered(values: Values) -> bool:
    steps = _steps(values)
    return bool(steps) and (min(steps) > 0 or max(steps) < 0)


def _is_regular(values: Values) -> bool:
    steps = _steps(values)
    return len(steps) > 1 and max(steps) - min(steps) < 0.02 * abs(steps[0])


def are_years(values: Values) -> bool:
    whole = all(value.is_integer() and 1800 <= value <= 2100 for value in _present(values))
    return whole and _is_ordered(values) and min(map(abs, _steps(values))) <= 10


def numbers_are_header(first: Values, body: Sequence[Values]) -> bool | None:
    """None where the row could be either. A header must have a pattern that the body lacks."""
    numbers = _present(first)
    count = len(set(numbers))
    if count < max(2, len(first)):
        return False
    ordered, regular, years = (
        has_pattern(numbers) and 4 * sum(map(has_pattern, body)) <= len(body)
        for has_pattern in (_is_ordered, _is_regular, are_years)
    )
    outside = whole = len(body) > 2
    for number, column in zip(numbers, zip(*body, strict=True), strict=True):
        below = _present(column) or [0.0]
        low, high = min(below), max(below)
        outside &= not low - (high - low) <= number <= high + (high - low)
        whole &= number.is_integer() and 2 * sum(map(float.is_integer, below)) < len(below)
    stands_out = outside or whole
    if years or (regular and (stands_out or count > 7)) or (ordered and stands_out and count > 3):
        return True
    doubtful = (regular and count > 3) or (ordered and count > 9)
    return None if doubtful or (stands_out and count > 2 and len(body) > 9) else False
