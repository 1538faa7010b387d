from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from reportgen.errors import ReportError
from reportgen.formatting import counted, general
from reportgen.kinds import DATASET_RESULTS, Context, Step
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.arrays import Floats
    from reportgen.dataset import Dataset


class VariableFeatures(Step):
    """Keeps the variables that vary most, best first. Constant ones are never chosen."""

    kind = "variable_features"
    main = "top"
    example = "variable_features: {top: 3}"
    results = {
        "ranking": "The chosen variables, best first: `score`, `mean` and `variance`.",
        **DATASET_RESULTS,
    }

    top: Count = 2000
    """How many to keep. Ties go to the earlier column."""
    method: Literal["dispersion"] = "dispersion"
    """`dispersion` is variance over mean, on the values as they reach this step."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.table import Table

        source.require_complete()
        moments = source.moments
        varying = np.flatnonzero(~moments.constant)
        if not len(varying):
            raise ReportError("no variable varies, so none can be chosen. Check the data.")
        if len(varying) < self.top:
            context.note(
                f"{self.top:,} variables were asked for, but there are only "
                f"{counted(len(varying), 'that varies', 'that vary')}."
            )
        scores = self._scores(source)
        kept = varying[ranked(scores[varying], self.top)]
        ranking = {
            "score": scores[kept],
            "mean": moments.mean[kept],
            "variance": moments.variance[kept],
        }
        chosen = source.columns(kept).held()
        return chosen.derive(extras={"ranking": Table.of_columns(chosen.variables, ranking)})

    def _scores(self, data: Dataset) -> Floats:
        from reportgen.numerics.moments import ratio

        moments = data.moments
        if (negative := (moments.minimum < 0) & ~moments.constant).any():
            column = int(negative.argmax())
            row, value = data.first_cell(column, lambda values: values < 0)
            raise ReportError(
                f"dispersion needs values of zero or more, but row '{row}', column "
                f"'{data.variables[column]}' is {general(value)}. Put this step before centring."
            )
        return ratio(moments.variance, moments.mean)
