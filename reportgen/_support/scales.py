"""The order of answers, where their words tell it."""

import re
from collections.abc import Sequence

_SCALES = (
    "never|almost never|rarely|seldom|occasionally|sometimes|often|frequently|usually|very often|"
    "almost always|always",
    "strongly disagree|disagree|somewhat disagree|neutral|neither|undecided|"
    "neither agree nor disagree|somewhat agree|agree|strongly agree",
    "none|very low|low|moderate|medium|high|very high",
    "very poor|very bad|poor|bad|fair|average|good|very good|excellent",
    "very dissatisfied|dissatisfied|neutral|satisfied|very satisfied",
    "very small|small|medium|large|very large",
)
_NUMBER = re.compile(r"(?:[<>≤≥\[(+$€£ ]|under|over|less than|more than)*(-?\d+(?:\.\d+)?)")
_BELOW = ("<", "≤", "under", "less")


def order_of(levels: Sequence[str | None]) -> list[int]:
    """The positions of the levels that lie on a scale, from its low end, or none if too few do.

    A scale is numbers, intervals such as `15-24`, or one of a few usual sets of English words.
    One level, such as `don't know`, may lie off it, as may a gap, which is None and last.
    """
    known = [level for level in levels if level is not None]
    texts = dict(enumerate(" ".join(re.split(r"[\s_]+", level.casefold())) for level in known))
    tried: list[dict[int, float]] = [
        {at: words.index(text) for at, text in texts.items() if text in words}
        for words in (scale.split("|") for scale in _SCALES)
    ]
    tried.append({at: _place(text) for at, text in texts.items() if _NUMBER.match(text)})
    for places in tried:
        if len(set(places.values())) == len(places) >= max(3, len(known) - 1):
            return sorted(places, key=places.__getitem__)
    return []


def _place(text: str) -> float:
    first = float(_NUMBER.findall(text)[0])
    return first - 1e-9 * (1 + abs(first)) * text.startswith(_BELOW)
