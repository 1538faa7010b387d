from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from reportgen.errors import ReportError
from reportgen.formatting import general
from reportgen.kinds import Context, Step

if TYPE_CHECKING:
    from reportgen.dataset import Dataset


class Transform(Step):
    """Changes the values of every variable. Sparse data stay sparse."""

    kind = "transform"
    main = "method"
    example = "transform: log1p"

    method: Literal["log1p", "center", "standardize"]
    """`log1p` is log(1 + x). `center` subtracts each variable's mean, and `standardize` also
    divides by its standard deviation, with divisor n − 1."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.numerics import transforms

        data = source.held()
        moments = data.moments
        if self.method == "log1p":
            _require_above(data, -1)
            return data.apply(transforms.log1p)
        scale = np.sqrt(moments.variance) if self.method == "standardize" else 1
        # A constant column becomes exactly zero, not its rounding errors blown up.
        scale = np.where(moments.constant, np.inf, scale)
        return data.derive(matrix=data.matrix.standardize(moments.mean, scale))


def _require_above(data: Dataset, bound: float) -> None:
    if (low := data.moments.minimum <= bound).any():
        column = int(low.argmax())
        row, value = data.first_cell(column, lambda values: values <= bound)
        raise ReportError(
            f"row '{row}', column '{data.variables[column]}' is {general(value)}, which has no "
            "logarithm here. Remove this step if the data are already logged or centred."
        )
