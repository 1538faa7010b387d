"""Tells whoever is drawing a figure where its named points went, for a page to identify them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reportgen.plots.points import Points

_noted: ContextVar[list[tuple[Axes, Points]] | None] = ContextVar("noted", default=None)


def note(axes: Axes, points: Points) -> None:
    if points.names is not None and (noted := _noted.get()) is not None:
        noted.append((axes, points))


@contextmanager
def collected() -> Iterator[list[tuple[Axes, Points]]]:
    noted: list[tuple[Axes, Points]] = []
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
