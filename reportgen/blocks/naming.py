"""The option `labels`, which chooses the points or arrows that a map names."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from reportgen._support.messages import say
from reportgen.hints import Floats
from reportgen.options import Count, Integer, Options

MOST_LABELS = 200


class LabelRule(Options):
    """Which to name, by their place in the plane. With both, the least cos² applies first."""

    cos2: Annotated[float, Field(ge=0, le=1)] | None = None
    """Those whose cos² on the plane is at least this."""
    contribution: Annotated[Count, Field(le=MOST_LABELS)] | None = None
    """This many, which contribute most to the plane."""

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.cos2 is None and self.contribution is None:
            raise ValueError("needs `cos2` or `contribution`, as in {cos2: 0.8}")
        return self

    def choose(
        self, measure: Callable[[str], Floats], most: int = MOST_LABELS
    ) -> tuple[list[int], str]:
        """The positions to name, best first, and a caption's note on which those are."""
        import numpy as np

        from reportgen.numerics.describe import ranked

        scores = measure("contribution" if self.contribution else "cos2")
        fitting = np.arange(len(scores))
        if self.cos2 is not None:
            fitting = np.flatnonzero(measure("cos2") >= self.cos2)
        chosen = fitting[ranked(scores[fitting], min(self.contribution or most, most))].tolist()
        if not self.contribution:
            beyond = len(fitting) if len(chosen) < len(fitting) else 0
            return chosen, say(
                "named-by-cos2", count=beyond and len(chosen), total=beyond, least=self.cos2
            )
        return chosen, say("named-by-contribution", count=len(chosen), least=self.cos2)


def _count_or_names(value: object) -> object:
    """A word alone is a name, unless it is a switch."""
    if not isinstance(value, str):
        return value
    switch = {"true": MOST_LABELS, "yes": MOST_LABELS, "false": 0, "no": 0}
    try:
        float(value)
    except ValueError:
        return switch.get(value.lower(), [value])
    return value


Naming = Annotated[
    Annotated[Integer, Field(ge=0, le=MOST_LABELS)]
    | Annotated[tuple[str, ...], Field(max_length=MOST_LABELS)]
    | LabelRule,
    BeforeValidator(_count_or_names),
]
