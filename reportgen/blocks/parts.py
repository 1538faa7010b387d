"""Drawings, lookups and notes that several blocks use."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from reportgen import hints
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, located
from reportgen.kinds import Context


def heat_map(
    table: hints.Table, title: str, limits: tuple[float, float], **looks: object
) -> partial[None]:
    """The drawing of a table of numbers. `looks` are the switches of `plots.matrices.heat_map`."""
    from reportgen.plots import matrices

    draw = partial(matrices.heat_map, rows=table.labels.tolist(), columns=table.names.tolist())
    return partial(draw, values=table.matrix(), title=title, limits=limits, **looks)


def along_variables(
    panels: list[hints.CurvePanel], x: hints.Positions, **options: Any
) -> partial[None]:
    """The drawing of curves over the variables, which lie at `x`."""
    from reportgen.plots.curves import curves
    from reportgen.plots.scales import Calendar

    side: dict[str, Any] = {"names": x.names, "time": Calendar.of(x.values, x.time)}
    return partial(curves, panels=panels, x_title=say("variable"), **side, **options)


def annotation(data: hints.Dataset, name: str, context: Context) -> hints.Annotation:
    """A column of `data`, or one that a later step added for the same rows."""
    holder = context.holder(name, data)
    if holder is not data and not holder.has_rows_of(data):
        raise ReportError(f"'{name}' was made for other rows. Move its step earlier.")
    return holder.column(name)


def colouring(
    data: hints.Dataset, name: str | None, palette: tuple[str, ...], context: Context
) -> hints.Colouring:
    from reportgen.plots.points import Colouring

    with located(option="color"):
        return Colouring(name or "", annotation(data, name, context) if name else None, palette)


def keys_height(groups: hints.Colouring | None) -> float:
    """The height that a key to these groups adds under the key to a heat map's colours."""
    from reportgen.columns import Categories

    if groups is None or groups.by is None:
        return 0
    return 30 + 12 * min(len(groups.groups()), 20) if isinstance(groups.by, Categories) else 110


def warn_of_ties(
    analysis: hints.Analysis, axes: hints.Integers, context: Context, *, together: bool = False
) -> None:
    """Warn if one of `axes` ties with its neighbour. The PCA itself warns only of its first axes.

    A tie does no harm between two axes that are shown `together`, as on a map.
    """
    import numpy as np

    from reportgen.results import ties

    tied = ties.tied_with_next(analysis.fit)
    tied = tied[tied >= ties.ALWAYS_READ]
    first, second = np.isin(tied, axes), np.isin(tied + 1, axes)
    if len(shown := tied[first ^ second if together else first | second]):
        context.warn(sentences(ties.in_words(analysis, shown), say("tied-axes-remedy")))


def part_shown(shown: int, total: int, part: str) -> str:
    """A caption's note, such as `The first 30 of 1,000 rows are shown.` for `first-rows`."""
    return say("part-shown", part=part, shown=shown, total=total) if shown < total else ""


def extremes(names: Sequence[str] | hints.Labels, values: hints.Floats, most: int = 3) -> str:
    """`a (1.2), b (0.9) and c (−0.8)`: the values of greatest size, for alt text."""
    from reportgen.numerics.describe import ranked

    top = ranked(abs(values), most)
    return listed(say("name-and-value", name=names[at], value=values[at]) for at in top)
