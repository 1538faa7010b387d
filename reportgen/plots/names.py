"""Shortens a set of names so that those which differ still do."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from os.path import commonprefix

from reportgen._support.formatting import printable
from reportgen.plots import style

_MOST_CONTEXT = 12


def shortened(names: Sequence[str], room: float) -> list[str]:
    shown = {name: style.shorten(name, room) for name in names}
    alike = defaultdict(list)
    for name, short in shown.items():
        alike[short].append(name)
    for group in alike.values():
        if len(group) > 1:
            shown |= _told_apart(group, room)
    return [shown[name] for name in names]


def _told_apart(names: list[str], room: float) -> dict[str, str]:
    """Keep the start, and the places where the names part, with as much around them as fits."""
    forks = {
        name: {0, *(len(commonprefix([name, other])) for other in names if other != name)}  # noqa: RUF071
        for name in names
    }
    for context in range(_MOST_CONTEXT, -1, -1):
        short = {name: _only(printable(name), forks[name], context) for name in names}
        if all(style.width(text) <= room for text in short.values()):
            return short
    return {}


def _only(name: str, places: set[int], context: int) -> str:
    kept = {at + step for at in places for step in range(-context, context + 1)}
    runs = groupby(enumerate(name), lambda pair: pair[0] in kept)
    return "".join("".join(letter for _, letter in run) if keep else "…" for keep, run in runs)
