from operator import methodcaller
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError, listing
from reportgen.hints import Dataset, Treatment
from reportgen.kinds import Context, Step
from reportgen.options import Count


class Missing(Step[Dataset]):
    """Deals with gaps in the variables. Gaps in annotations are left as they are."""

    kind = "missing"
    main = "method"
    example = "missing: drop"

    method: Literal["drop", "mean", "pca"] = "drop"
    """`drop` leaves out every row that has a gap. `mean` fills a gap with its variable's mean, and
    `pca` predicts it from the rest of its row by regularised iterative PCA, as missMDA does."""
    components: Annotated[Count, Field(le=50)] | None = None
    """For `pca`: how many components predict the gaps. By default 2, or 1 if only that fits."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.components and self.method != "pca":
            raise ValueError("`components` is for `method: pca`. Add that, or remove `components`.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        if self.method == "drop":
            return _drop(source, context)
        from reportgen.preprocessing import filling

        _require_values(data := source.held())
        data = filling.without_blank_rows(data, context.note)
        if blank := len(source.individuals) - len(data.individuals):
            context.describe(say("blank-rows-method", count=blank))
        gaps = int(data.moments.missing.sum())
        share, count = gaps / len(data.individuals) / len(data.variables), 0
        treatment: Treatment = filling.MeanFilling(data.variables, data.moments.mean, share=share)
        if self.method == "pca":
            count = self._components(data)
            treatment = filling.DeferredFilling(data.variables, lambda: filling.fit(data, count)[0])
        if self.method == "pca" and gaps:
            predictor, converged = context.remember(filling.fit, data, count)
            treatment = filling.PcaFilling(data.variables, predictor, share=share)
            if not converged:
                context.warn(say("missing-unsettled"))
        if gaps:
            filled = {"count": gaps, "percent": 100 * share, "components": count}
            columns = listed(data.variables[data.moments.missing > 0])
            context.note(say("missing-filled-note", columns=columns, **filled))
            context.describe(say("missing-filled-method", **filled))
        return data.treat(treatment, context.note)

    def _components(self, data: Dataset) -> int:
        rows, columns = len(data.individuals), int((~data.moments.constant).sum())
        most = min(rows - 2, columns - 1)
        if (self.components or 1) > most:
            remedy = f"Lower `components` to {most}." if most > 0 else "Use `missing: mean`."
            raise ReportError(
                f"{counted(rows, 'row')} and {counted(columns, 'varying column')} are too few to "
                f"predict gaps from {counted(self.components or 1, 'component')}. {remedy}",
                option="components",
            )
        return self.components or min(2, most)


def _require_values(data: Dataset) -> None:
    missing = data.moments.missing
    if (empty := missing == len(data.individuals)).any():
        raise ReportError(
            f"there is no value to fill the gaps from in {listing(data.variables[empty])}. Leave "
            "such columns out with `select: {drop: …}`."
        )


def _drop(data: Dataset, context: Context) -> Dataset:
    import numpy as np

    gaps = np.isnan(data.matrix.stack(methodcaller("row_sums")))
    if gaps.all():
        worst = data.variables[data.moments.missing.argmax()]
        raise ReportError(
            f"every row has a gap, most often in '{worst}'. Leave that column out with "
            "`select: {drop: …}`, or fill the gaps with `missing: pca`."
        )
    if gaps.any():
        count, total, names = gaps.sum(), len(gaps), listed(data.individuals[gaps])
        context.note(say("missing-dropped-note", count=count, total=total, names=names))
        context.describe(say("missing-dropped-method", count=count, total=total))
    return data.rows(~gaps)
