"""Headers of two rows: units under the names, or names under merged cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from reportgen._support.column_names import is_identifier
from reportgen.readers.cells.numbers import BELOW_UNKNOWN_LIMIT, MISSING, is_number

_UNITS = re.compile(r"\W*(units?|unités?|einheit(en)?|unidad(es)?)\W*", re.IGNORECASE)


def continues_header(cells: Sequence[str], numeric: Sequence[int]) -> bool:
    """Whether a row has words where the numbers go, and is no individual with bad cells."""
    words = [cells[at] for at in numeric if at < len(cells) and cells[at] not in MISSING]
    if not words or any(map(is_number, cells)) or any(word[0] in "<>≤≥#" for word in words):
        return False
    if any(map(BELOW_UNKNOWN_LIMIT.fullmatch, words)):
        return False
    if not (labels := [cell for at, cell in enumerate(cells[: numeric[0]]) if cell not in MISSING]):
        return len(words) > 1 or bool(re.search(r"[/%°µ(\[]", words[0]))
    return bool(_UNITS.fullmatch(labels[0])) or (labels[0].isalpha() and is_identifier(labels[0]))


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
