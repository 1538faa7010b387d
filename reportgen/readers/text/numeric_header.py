"""Whether a first row of numbers is a header, as years and wavelengths are, or data."""

import math
from collections.abc import Sequence
from itertools import pairwise

Values = Sequence[float | None]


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


def _are_years(values: Values) -> bool:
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
        for has_pattern in (_is_ordered, _is_regular, _are_years)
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
