from typing import Literal

from reportgen._support.formatting import general
from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Dataset, Floats
from reportgen.kinds import DATASET_RESULTS, Context, Step
from reportgen.options import Count


class VariableFeatures(Step[Dataset]):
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
    method: Literal["dispersion", "variance", "vst"] = "dispersion"
    """`dispersion` is variance over mean, and `variance` the variance, of the values as they reach
    this step. `vst` is Seurat's default: the variance over the one that is usual at that mean, of
    the counts as they were read."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.numerics import features
        from reportgen.table import Table

        on_counts = self.method == "vst" and not source.filled("mean", "pca")
        data = source.as_read() if on_counts else source
        data.matrix.known_moments = context.remember(data.matrix.moments)
        data.require_complete()
        data.require_variances(moments := data.moments)
        varying = np.flatnonzero(~moments.constant)
        if not len(varying):
            raise ReportError("no variable varies, so none can be chosen. Check the data.")
        if len(varying) < self.top:
            context.note(say("features-too-few", top=self.top, count=len(varying)))
        scores = self._scores(data, context)
        kept = varying[features.best(scores[varying], self.top)]
        ranking = {
            "score": scores[kept],
            "mean": moments.mean[kept],
            "variance": moments.variance[kept],
        }
        context.describe(
            say("features-method", total=len(source.variables), count=len(kept), method=self.method)
        )
        if data is not source:
            context.describe(say("features-as-read"))
        chosen = source.choose(kept)
        return chosen.derive(extras={"ranking": Table.of_columns(chosen.variables, ranking)})

    def _scores(self, data: Dataset, context: Context) -> Floats:
        from reportgen.matrix.moments import ratio
        from reportgen.numerics import features

        moments = data.moments
        if self.method == "variance":
            return moments.variance
        if (negative := (moments.minimum < 0) & ~moments.constant).any():
            column = int(negative.argmax())
            row, value = data.first_cell(column, lambda values: values < 0)
            raise ReportError(
                f"{self.method} needs values of zero or more, but row '{row}', column "
                f"'{data.variables[column]}' is {general(value)}. Put this step before centring."
            )
        if self.method == "dispersion":
            return ratio(moments.variance, moments.mean)
        if (moments.total % 1).any() or (moments.maximum % 1).any():
            context.warn(say("vst-not-counts"))
        scores, usual = features.standardized_variance(data.matrix, moments)
        if not usual:
            context.note(remark := say("vst-shared-means"))
            context.describe(remark)
        return scores
