"""The scree plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.formatting import fixed
from reportgen._support.messages import say
from reportgen.plots import legend, page, scales, style
from reportgen.plots.bars import rectangles
from reportgen.plots.hints import Figure

_MOST_STRETCH = 1.5
_DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1.2)), "-", (0, (4, 1.2, 1, 1.2)))


@dataclass(frozen=True, eq=False)
class Rule:
    """A level for each bar or, with none, a cut after `count` bars."""

    name: str
    count: int
    levels: Floats | None


def _look(position: int, rule: Rule) -> dict[str, Any]:
    if rule.levels is None:
        return {"color": style.MUTED, "linewidth": 0.6}
    colour = style.INK if position == 2 else style.colour(min(position + 1, 3))
    return {"color": colour, "linewidth": 1.1 if position else 1.6, "linestyle": _DASHES[position]}


def ceiling(percent: Floats, rules: Sequence[Rule]) -> float:
    """How high the lines are drawn. One far above the bars would flatten them."""
    heights = [percent, *(rule.levels for rule in rules if rule.levels is not None)]
    return float(min(np.concatenate(heights).max(), _MOST_STRETCH * percent.max(), 100))


def scree(
    figure: Figure, percent: Floats, labelled: bool, title: str, rules: Sequence[Rule] = ()
) -> None:
    """The bars that the first rule does not keep are paler."""
    from matplotlib.transforms import Bbox, TransformedBbox

    at = np.arange(len(percent))
    looks = [(rule.name, _look(position, rule)) for position, rule in enumerate(rules)]
    free = legend.draw(figure, [legend.Samples(say("scree-key"), looks)] if rules else [])
    x = scales.categories([str(number + 1) for number in at], say("component"))
    top = ceiling(percent, rules)
    y = scales.from_zero([top], title, pad=0.12)
    axes = page.panel(figure, x, y, free, framed=False)
    strength = np.where(at < rules[0].count, 0.6, 0.25) if rules else 1
    rectangles(axes, at - 0.38, at + 0.38, 0, percent, facecolors=style.colour(0), alpha=strength)
    for rule, (_, look) in zip(rules, looks, strict=True):
        if rule.levels is not None:
            ends = np.pad(rule.levels, 1, "edge")
            (line,) = axes.plot([-0.45, *at, at[-1] + 0.45], ends, **look)
            # Cut off below the labels.
            room_for_lines = Bbox.from_extents(x.low, 0, x.high, 1.01 * top)
            line.set_clip_box(TransformedBbox(room_for_lines, axes.transData))
        elif rule.count <= len(at):
            axes.plot([rule.count - 0.5] * 2, [0, y.high / 1.12], clip_on=False, **look)
    room = float(page.box_of(axes).width) / len(percent)
    texts = [
        (fixed(value, 1) if value >= 0.05 or not value else "<0.1") + "%" * (room > 26)
        for value in percent
    ]
    size = style.SMALL if room > 17 else 6.5
    every = int(np.ceil((max(style.width(text, size) for text in texts) + 1) / room))
    # The rules' lines would run through labels that sat on the bars.
    tops = np.full(len(at), top) if rules else percent
    for position in at[::every] if labelled else []:
        above = tops[position] + 0.015 * y.high
        text = texts[position]
        axes.text(position, above, text, ha="center", va="bottom", size=size)
