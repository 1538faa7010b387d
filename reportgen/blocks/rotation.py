from dataclasses import replace
from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say, sentences
from reportgen.blocks.base import Captioned
from reportgen.blocks.parts import extremes, heat_map, part_shown
from reportgen.document import Shown
from reportgen.hints import Floats, Integers, Rotation
from reportgen.kinds import Context
from reportgen.options import Count


class RotatedComponents(Captioned[Rotation]):
    """The variables' correlations with the rotated components, grouped by the one they lean on."""

    kind = "rotation"
    main = "top"
    example = "rotation"
    needs = "rotation"

    top: Annotated[Count, Field(le=60)] = 30
    """The most variables to show: the strongest of each component, in turn."""

    def show(self, source: Rotation, context: Context) -> Shown:
        from reportgen._support.arrays import as_labels

        names, values = source.analysis.variables, source.correlations
        shown = _grouped(abs(values), self.top)
        columns = [
            say("axis-title", axis=name, percent=percent, tiny=False)
            for name, percent in zip(source.components, source.percent, strict=True)
        ]
        table = source.table("correlations").take(shown)
        draw = heat_map(replace(table, names=as_labels(columns)), "r", (-1, 1), printed=True)
        caption = say("rotation-caption", count=source.count)
        first = extremes(names, values[:, 0])
        alt = say("rotation-alt", first=first, second=extremes(names, values[:, 1]))
        height = max(130, 30 + 13 * len(shown) + 35 * (source.count > 5))
        width = 190 + 58 * source.count
        note = sentences(
            part_shown(len(shown), len(names), "strongest-variables"), say("rotation-note")
        )
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=table)


def _grouped(sizes: Floats, most: int) -> Integers:
    """Variables by their strongest component, with every component given its turn to choose."""
    import numpy as np

    homes = sizes.argmax(axis=1)
    order = np.lexsort((-sizes.max(axis=1), homes))
    places = np.arange(len(order)) - np.searchsorted(homes[order], homes[order])
    return order[np.sort(np.argsort(places, kind="stable")[:most])]
