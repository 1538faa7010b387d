"""Row labels, column names and the levels of categories."""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from reportgen._support import scales
from reportgen._support.arrays import Floats, Integers, Labels, as_labels, counting
from reportgen._support.messages import say
from reportgen.columns import Categories
from reportgen.readers.log import ReadLog

_GAPS = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
_LONGEST_SCALE = 13
_MOST_LISTED_LEVELS = 10_000
_DIGITS = re.compile(r"([0-9]{1,30})")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def numbered(count: int, prefix: str = "", start: int = 1) -> Labels:
    numbers = counting(start, start + count)
    return prefix + numbers if prefix else numbers


def first_repeat(names: Iterable[Hashable]) -> tuple[int, int] | None:
    """The two positions of the first name that comes twice."""
    seen: dict[Hashable, int] = {}
    for position, name in enumerate(names):
        if seen.setdefault(name, position) != position:
            return seen[name], position
    return None


def made_unique(names: Sequence[str]) -> tuple[Labels, int]:
    """`A`, `A.1`, `A.2`, and how many names were changed."""
    taken = set(names)
    if not (repeats := len(names) - len(taken)):
        return as_labels(names), 0
    last: dict[str, int] = {}
    unique = []
    for name in names:
        label = name
        while name in last and label in taken:
            last[name] += 1
            label = f"{name}.{last[name]}"
        last.setdefault(name, 0)
        taken.add(label)
        unique.append(label)
    return as_labels(unique), repeats


def written(value: float) -> str:
    """A number as a label: `3`, not `3.0`."""
    return repr(value).removesuffix(".0")


def texts_of(values: Floats) -> Categories:
    distinct, codes = np.unique(values, return_inverse=True)
    levels = tuple(map(written, distinct[~np.isnan(distinct)].tolist()))
    return Categories(np.where(codes < len(levels), codes, -1).astype(np.int32), levels)


def natural_order(text: str) -> tuple[float, list[str | int], str]:
    parts = _DIGITS.split(text.casefold())
    words = [int(part) if position % 2 else part for position, part in enumerate(parts)]
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else np.inf, words, text


def as_categories(texts: Categories) -> Categories:
    """Text as groups: gaps recognised, and levels in natural order, with `s2` before `s10`.

    Answers on a scale, such as never to always, come in its order.
    """
    levels = set(texts.levels) - _GAPS
    # Among two-letter codes, NA is Namibia or North America.
    if len(levels) > 1 and all(len(level) == 2 and level.isalpha() for level in levels):
        levels |= {"NA"} & set(texts.levels) if "".join(levels).isupper() else set()
    key = natural_order if len(levels) <= _MOST_LISTED_LEVELS else None
    ordered = sorted(levels, key=key)
    if len(ordered) <= _LONGEST_SCALE:
        ordered = [*(ordered[at] for at in scales.order_of(ordered)), *ordered]
    order = {level: code for code, level in enumerate(dict.fromkeys(ordered))}
    recoded = np.array([*(order.get(level, -1) for level in texts.levels), -1], np.int32)
    return Categories(recoded[texts.codes], tuple(order))


def unique_labels(labels: list[str], noun: str, log: ReadLog) -> Labels:
    unique, changed = made_unique(labels)
    if changed and (repeat := first_repeat(labels)):
        fact = say("read-repeats", count=changed, name=labels[repeat[1]], new=unique[repeat[1]])
        log.state(f"repeated-{noun}s", fact)
    return unique


def stored_categories(codes: Integers, levels: Sequence[str]) -> Categories:
    """Categories in their stored order, with any levels that read alike merged."""
    merged = Categories.of(levels)
    return Categories(np.append(merged.codes, np.int32(-1))[np.maximum(codes, -1)], merged.levels)


def without_midnight(times: Categories) -> Categories:
    days = [re.sub(r" 00:00:00(\.0+)?$", "", level) for level in times.levels]
    return stored_categories(times.codes, days)
