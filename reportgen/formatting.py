"""Writes numbers for people."""

import math
from collections.abc import Sequence
from typing import Any

MISSING = "–"
_LONGEST_NAME = 60


def fixed(value: float, digits: int) -> str:
    """`digits` decimals, and never `-0.00`."""
    return MISSING if math.isnan(value) else f"{value:z.{digits}f}"


def significant(value: float, digits: int = 3) -> str:
    """`digits` significant digits, with an exponent only for very large or small values."""
    if value == 0 or not math.isfinite(value):
        return fixed(value, 0)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) < 9:
        return f"{mantissa}e{int(exponent)}"
    return fixed(float(f"{mantissa}e{exponent}"), max(digits - 1 - int(exponent), 0))


def general(value: float) -> str:
    """A whole number in full, and any other to at most six significant digits."""
    if float(value).is_integer() and abs(value) < 1e15:
        return fixed(value, 0)
    mantissa, e, exponent = significant(value, 6).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def grouped(value: float) -> str:
    """An amount in a sentence: as `general`, with commas between the thousands of a whole one."""
    return f"{int(value):,}" if float(value).is_integer() and abs(value) < 1e15 else general(value)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """One line with no control character, which would move a cursor or make an SVG invalid."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def brief(name: str) -> str:
    """Long names often differ only at their ends, so the middle goes."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:36].rstrip()}…{name[-20:].lstrip()}"


def cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return general(value)
    return MISSING if value is None else str(value)


def column(values: Sequence[Any], digits: int | None = None) -> list[str]:
    """A table's column, with the same number of decimals all the way down."""
    if not all(isinstance(value, float) for value in values):
        return [cell(value) for value in values]
    finite = [value for value in values if math.isfinite(value)]
    largest = max(map(abs, finite), default=0.0)
    if digits is not None and (largest == 0 or round(largest, digits) != 0):
        return [fixed(value, digits) for value in values]
    if 0 < largest < 1e-3 or largest >= 1e15:
        return [significant(value, 2 if largest < 1 else 4) for value in values]
    decimals = _decimals(finite, largest)
    return [
        significant(value, 2) if value and round(value, decimals) == 0 else fixed(value, decimals)
        for value in values
    ]


def _decimals(values: Sequence[float], largest: float) -> int:
    """As many as the values were typed with, or enough to tell computed ones apart."""
    for typed in range(4):
        if all(round(value, typed) == value for value in values):
            return typed
    spread = max(values) - min(values)
    size = spread if 0 < spread < largest / 100 else largest
    magnitude = math.floor(math.log10(size))
    return max(0, 3 - magnitude) if magnitude >= 0 else min(2 - magnitude, 12)
