"""All that new rows need of a fit, with no fitted row. Only `Dataset.apply` puts code in it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reportgen._support.arrays import Labels
from reportgen.dataset import Treatment
from reportgen.numerics.fit import Decomposition

if TYPE_CHECKING:  # These load SciPy, which a fit alone does not need.
    from reportgen.numerics.outliers import Subspace
    from reportgen.results.constants import Constants


@dataclass(frozen=True, eq=False)
class Limits:
    """What a new row must keep within: `t2` and `q` on some axes, and the fit's `constants`."""

    subspace: "Subspace"
    t2: float
    q: float
    constants: "Constants"


@dataclass(frozen=True, eq=False)
class Model:
    """New rows get the `treatments`, and their `variables` are then placed on the axes."""

    treatments: tuple[Treatment, ...]
    variables: Labels
    decomposition: Decomposition
    axis_names: Labels
    limits: Limits | None = None
