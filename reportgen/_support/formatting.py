"""Writes numbers for people."""

import math
import re
from collections.abc import Sequence
from typing import Any

MISSING = "–"
# These decide whether letters join, and are part of the spelling in Persian and Indic scripts.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_LONGEST_NAME = 60
_PLAIN_NUMBER = re.compile(r"-?[0-9,]+(\.[0-9]+|)")
# A value that needs still more decimals gets them alone, and does not widen its whole column.
_MOST_ADDED_DECIMALS = 2


def fixed(value: float, digits: int) -> str:
    """`digits` decimals, and never `-0.00`."""
    return MISSING if math.isnan(value) else f"{value:z.{digits}f}".replace("inf", "∞")


def significant(value: float, digits: int = 3) -> str:
    """`digits` significant digits, with an exponent only for very large or small values."""
    if value == 0 or not math.isfinite(value):
        return fixed(value, 0)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) < 9:
        return f"{mantissa}e{int(exponent)}"
    return fixed(float(f"{mantissa}e{exponent}"), max(digits - 1 - int(exponent), 0))


def general(value: float) -> str:
    """At most six significant digits, except that those before the point are all given."""
    if (float(value).is_integer() or abs(value) >= 1e6) and abs(value) < 1e15:
        return fixed(value, 0)
    mantissa, e, exponent = significant(value, 6).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def grouped(value: float) -> str:
    """An amount in a sentence: as `general`, with commas between the thousands of a whole one."""
    return f"{int(value):,}" if float(value).is_integer() and abs(value) < 1e15 else general(value)


def share(percent: float) -> str:
    """One decimal, or two significant digits for less than 1%."""
    return fixed(percent, 1) if percent >= 1 else significant(percent, 2)


def signed(value: float) -> str:
    """Two decimals and a true minus sign, as for a correlation."""
    return fixed(value, 2).replace("-", "−")


def unbroken(text: str) -> str:
    """Put no-break spaces in `n − 1` or `p < 0.001`, so that no line ends inside them."""
    return re.sub(r"(?<=\b\w) ([−+=<]) ", "\u00a0\\1\u00a0", text)


def uncapitalized(text: str) -> str:
    """Lower the first letter of a sentence that goes inside another, unless it starts a name."""
    first = text.partition(" ")[0]
    is_common = first[1:] == first[1:].lower() and "'" not in first
    return text[:1].lower() + text[1:] if is_common else text


def counted(number: int, noun: str, plural: str = "") -> str:
    """`3 rows`, for the terminal, which stays English. A report's plurals are in the catalogue."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """One line with no control character, which would move a cursor or make an SVG invalid."""
    return "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in text)


def brief(name: str) -> str:
    """Long names often differ only at their ends, so the middle goes."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:36].rstrip()}…{name[-20:].lstrip()}"


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return general(value)
    return MISSING if value is None else str(value)


def column(
    values: Sequence[Any], digits: int | None = None, sizes: Sequence[float] | None = None
) -> list[str]:
    """A table's column, with the same number of decimals all the way down where that is tidy.

    Unless `digits` fixes them, there are enough to give each value three significant digits. A
    value that matters only beside a greater one has that greater one among `sizes`.
    """
    if not all(isinstance(value, float) for value in values):
        return [cell(value) for value in values]
    finite = [value for value in values if math.isfinite(value)]
    largest = max(map(abs, finite), default=0.0)
    if digits is not None and (largest == 0 or round(largest, digits) != 0):
        return [fixed(value, digits) for value in values]
    if 0 < largest < 1e-3 or largest >= 1e15:
        return [_tiny(value) if largest < 1 else significant(value, 4) for value in values]
    for typed in range(4):
        if all(round(value, typed) == value for value in finite):
            return [fixed(value, typed) for value in values]
    needs = [_decimals_for(size) for size in sizes or values]
    least = _decimals_to_tell_apart(finite)
    decimals = max([least, *(need for need in needs if need <= least + _MOST_ADDED_DECIMALS)])
    return [
        _tiny(value)
        if need > decimals or (value and not round(value, decimals))
        else fixed(value, decimals)
        for value, need in zip(values, needs, strict=True)
    ]


def _decimals_for(size: float) -> int:
    """The number of decimals that gives `size` three significant digits."""
    return 2 - math.floor(math.log10(abs(size))) if size and math.isfinite(size) else 0


def _decimals_to_tell_apart(values: Sequence[float]) -> int:
    largest, spread = max(map(abs, values)), max(values) - min(values)
    size = spread if 0 < spread < largest / 100 else largest
    return min(max(0, _decimals_for(size) + (size >= 1)), 12)


def _tiny(value: float) -> str:
    """Three significant digits, or two if the third is a zero."""
    short, full = significant(value, 2), significant(value, 3)
    return full if not math.isfinite(value) or float(short) != float(full) else short


def with_thousands(texts: Sequence[str]) -> tuple[str, ...]:
    """A column that stays under 10,000 is left as it is, since it may hold years."""
    if not any(re.match(r"-?[0-9]{5}", text) for text in texts):
        return tuple(texts)
    return tuple(
        re.sub(r"^-?[0-9]{4,}", lambda found: f"{int(found[0]):,}", text) for text in texts
    )


def shortfalls(texts: Sequence[str]) -> list[str]:
    """For each number, what it lacks of the column's longest fraction, such as `.00` or `0`.

    That much room after each puts their decimal points in line. Other texts lack nothing.
    """
    found = [_PLAIN_NUMBER.fullmatch(text) for text in texts]
    longest = max((len(each[1]) for each in found if each), default=0)
    return [".".ljust(longest, "0")[len(each[1]) : longest] if each else "" for each in found]
