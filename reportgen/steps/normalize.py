from functools import partial
from typing import Literal, Self

from pydantic import model_validator

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Dataset
from reportgen.kinds import DATASET_RESULTS, Context, Step
from reportgen.options import Positive


class Normalize(Step[Dataset]):
    """Puts the rows on one scale. Rows that sum to zero are left out and named.

    A row's scale depends on the variables that `variable_features` did not choose, too.
    """

    kind = "normalize"
    main = "total"
    example = "normalize: {total: 100}"
    results = {**DATASET_RESULTS, "factors": "The `factor` by which each row was divided."}

    total: Positive = 1e4
    """What each row sums to afterwards."""
    method: Literal["total", "median_ratio"] | None = None
    """`median_ratio` divides by DESeq2's size factors, which a few dominant variables cannot move.
    It passes over gaps. By default, `total`."""

    @model_validator(mode="before")
    @classmethod
    def _method_alone(cls, given: object) -> object:
        """`normalize: median_ratio` sets the main option, and means the method."""
        return {"method": "median_ratio"} if given == {"total": "median_ratio"} else given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.method == "median_ratio" and "total" in self.model_fields_set:
            raise ValueError("`median_ratio` keeps the counts' own scale. Remove `total`.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        change = self._by_ratios if self.method == "median_ratio" else self._by_totals
        result = source.over_whole_rows(partial(change, context=context))
        if source.pool:
            context.describe(say("normalize-whole-rows", ratios=self.method == "median_ratio"))
        return result

    def _by_totals(self, data: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.transforms import Normalization

        result = data.treat(Normalization(data.variables, self.total), context.note)
        empty = len(data.individuals) - len(result.individuals)
        context.describe(say("normalize-method", total=self.total, empty=empty))
        return result

    def _by_ratios(self, data: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen.preprocessing.transforms import MedianRatio

        if data.is_logged:
            raise ReportError("ratios need the values before their logarithm. Move this step up.")
        treatment, complete = context.remember(MedianRatio.fit, data)
        used = np.count_nonzero(~np.isnan(treatment.reference))
        context.describe(say("median-ratio-method", count=used, complete=complete))
        return data.treat(treatment, context.note)
