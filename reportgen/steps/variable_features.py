from operator import methodcaller
from typing import Literal, Self

from pydantic import model_validator

from reportgen._support.formatting import general
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError
from reportgen.hints import Dataset, Floats, Mask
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
    method: Literal["dispersion", "variance", "vst", "binned"] = "dispersion"
    """`dispersion` is variance over mean, and `variance` the variance, of the values as they reach
    this step. `vst` is Seurat's default: the variance over the one that is usual at that mean, of
    the counts as they were read. `binned` is scanpy's: dispersion against that of variables with
    a like mean, after undoing a `log1p` just before this step."""
    min_score: float | None = None
    """Keep only variables with a higher score. Unless `top` is given, all of those are kept."""
    min_mean: float | None = None
    """For `binned`: keep only variables for which log(1 + mean) is higher, as in scanpy."""
    max_mean: float | None = None
    """For `binned`: keep only variables for which that is lower."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.method != "binned" and (self.min_mean, self.max_mean) != (None, None):
            raise ValueError("limits on the mean are for `method: binned`. Add that.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.numerics import features
        from reportgen.table import Table

        on_counts = self.method == "vst" and not source.filled("mean", "pca", "half_min")
        unlogged = self.method == "binned" and source.rescalings[-1:] == ["log1p"]
        data = source.as_read() if on_counts else source
        if unlogged:
            data = data.derive(matrix=data.matrix.apply(methodcaller("elementwise", np.expm1)))
        data.matrix.known_moments = context.remember(data.matrix.moments)
        data.require_complete()
        data.require_variances(moments := data.moments)
        varying = np.flatnonzero(~moments.constant)
        if not len(varying):
            raise ReportError("no variable varies, so none can be chosen. Check the data.")
        scores = self._scores(data, context)
        passing, limits = self._within_limits(scores[varying], moments.mean[varying])
        varying = varying[passing]
        top = len(varying) if limits and "top" not in self.model_fields_set else self.top
        if len(varying) < top and not limits:
            context.note(say("features-too-few", top=top, count=len(varying)))
        kept = varying[features.best(scores[varying], top)]
        ranking = {
            "score": scores[kept],
            "mean": moments.mean[kept],
            "variance": moments.variance[kept],
        }
        context.describe(
            say("features-method", total=len(source.variables), count=len(kept), method=self.method)
        )
        if data is not source:
            context.describe(say("features-unlogged" if unlogged else "features-as-read"))
        if limits:
            context.describe(say("features-limits", conditions=listed(limits)))
        chosen = source.choose(kept)
        return chosen.derive(extras={"ranking": Table.of_columns(chosen.variables, ranking)})

    def _within_limits(self, scores: Floats, means: Floats) -> tuple[Mask, list[str]]:
        import numpy as np

        kept, said = np.ones(len(scores), bool), []
        if self.min_mean is not None:
            kept &= np.log1p(means) > self.min_mean
            said.append(say("features-mean-above", value=self.min_mean))
        if self.max_mean is not None:
            kept &= np.log1p(means) < self.max_mean
            said.append(say("features-mean-below", value=self.max_mean))
        if self.min_score is not None:
            kept &= scores > self.min_score
            said.append(say("features-score-above", value=self.min_score))
        if not kept.any():
            raise ReportError("no variable is within these limits. Loosen them.")
        return kept, list(said)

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
        if self.method == "binned":
            return features.binned_dispersion(moments)
        if (moments.total % 1).any() or (moments.maximum % 1).any():
            context.warn(say("vst-not-counts"))
        scores, usual = features.standardized_variance(data.matrix, moments)
        if not usual:
            context.note(remark := say("vst-shared-means"))
            context.describe(remark)
        return scores
