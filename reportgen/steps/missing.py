from collections.abc import Sequence
from functools import partial
from operator import methodcaller
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError, listing, located
from reportgen.hints import Dataset, Floats, RowBlock, Treatment
from reportgen.kinds import Context, Step
from reportgen.options import Count, Several


class Missing(Step[Dataset]):
    """Deals with gaps in the variables. Those in annotations stay, unless `columns` has them."""

    kind = "missing"
    main = "method"
    example = "missing: drop"
    needs_variables = False

    method: Literal["drop", "mean", "pca", "half_min", "keep"] = "drop"
    """`drop` leaves out every row that has a gap. `mean` fills a gap with its variable's mean, and
    `pca` predicts it from the rest of its row by regularised iterative PCA, as missMDA does.
    `half_min` fills it with half its variable's least value above zero, for amounts too small to
    be detected. `keep` leaves it for a later step."""
    columns: Several[str] = ()
    """For `drop`: the columns in which to look for gaps, by name or by a pattern. By default the
    variables or, in a table that has none, every column."""
    components: Annotated[Count, Field(le=50)] | None = None
    """For `pca`: how many components predict the gaps. By default 2, or 1 if only that fits."""
    zeros: bool | None = None
    """Whether a zero is a gap, as in the intensities of proteins."""
    min_present: Annotated[float, Field(gt=0, le=1)] | None = None
    """The least share of rows, such as 0.7, in which a variable must have a value. The other
    variables are left out first."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.components and self.method != "pca":
            raise ValueError("`components` is for `method: pca`. Add that, or remove `components`.")
        if self.columns and self.method != "drop":
            raise ValueError("`columns` is for `method: drop`. Remove one of the two.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        if self.method != "drop" or self.zeros or self.min_present:
            source.require_variables()
        if self.zeros:
            source = source.over_whole_rows(partial(_zeros_as_gaps, context=context))
        if self.min_present:
            source = _often_present(source, self.min_present, context)
        if self.method == "drop":
            return _drop(source, self.columns, context)
        return source.derive() if self.method == "keep" else self._fill(source, context)

    def _fill(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing import filling

        _require_values(data := source.held())
        data = filling.without_blank_rows(data, context.note)
        if blank := len(source.individuals) - len(data.individuals):
            context.describe(say("blank-rows-method", count=blank))
        gaps = int(data.moments.missing.sum())
        share, count = gaps / len(data.individuals) / len(data.variables), 0
        treatment: Treatment = filling.MeanFilling(data.variables, data.moments.mean, share=share)
        if self.method == "half_min":
            treatment = filling.HalfMinimumFilling(data.variables, _least(data) / 2, share=share)
            if (bare := data.matrix.stack(_gap_counts) > len(data.variables) / 2).any():
                context.warn(say("missing-mostly-filled", names=listed(data.individuals[bare])))
        if self.method == "pca":
            count = self._components(data)
            treatment = filling.DeferredFilling(data.variables, lambda: filling.fit(data, count)[0])
        if self.method == "pca" and gaps:
            predictor, converged = context.remember(filling.fit, data, count)
            treatment = filling.PcaFilling(data.variables, predictor, share=share)
            if not converged:
                context.warn(say("missing-unsettled"))
        if gaps:
            how = say("missing-filled-how", method=self.method, components=count)
            filled = {"count": gaps, "percent": 100 * share, "how": how}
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


def _zeros_as_gaps(data: Dataset, context: Context) -> Dataset:
    from reportgen.preprocessing.filling import ZerosAsGaps

    context.describe(say("missing-zeros-method"))
    return data.treat(ZerosAsGaps(data.variables), context.note).held()


def _often_present(data: Dataset, least: float, context: Context) -> Dataset:
    shares = 1 - data.moments.missing / len(data.individuals)
    if (rare := shares < least - 1e-12).all():
        raise ReportError(
            f"no variable has a value in more than {shares.max():.0%} of the rows. Lower "
            "`min_present`.",
            option="min_present",
        )
    counts = {"count": rare.sum(), "total": len(rare), "percent": 100 * least}
    if rare.any():
        context.note(say("missing-rare-note", names=listed(data.variables[rare], 5), **counts))
    context.describe(say("missing-rare-method", **counts))
    return data.without(set(data.variables[rare]))


def _gap_counts(block: RowBlock) -> Floats:
    import numpy as np

    return np.concatenate(
        [np.isnan(values).sum(axis=1, dtype=float) for _, values in block.pieces()]
    )


def _least(data: Dataset) -> Floats:
    """Each variable's least value above zero, or 0 if it has none."""
    import numpy as np

    from reportgen.preprocessing.blockwise import zeros_as_gaps

    moments = data.moments
    if data.is_logged:
        raise ReportError("half a logarithm is no small amount. Move this step before the log.")
    if (negative := (moments.minimum < 0) & (moments.missing > 0)).any():
        raise ReportError(
            f"'{data.variables[negative.argmax()]}' has values under zero, so half its least value "
            "is no small amount. Use `missing: pca`, or move this step before any centring."
        )
    if (moments.minimum == 0).any():
        moments = zeros_as_gaps(data.matrix).moments()
    return np.nan_to_num(moments.minimum)


def _require_values(data: Dataset) -> None:
    missing = data.moments.missing
    if (empty := missing == len(data.individuals)).any():
        raise ReportError(
            f"there is no value to fill the gaps from in {listing(data.variables[empty])}. Leave "
            "such columns out with `min_present`, or with `select: {drop: …}`."
        )


def _drop(data: Dataset, patterns: Sequence[str], context: Context) -> Dataset:
    import numpy as np

    numbers, others = data, [] if len(data.variables) else list(data.annotations)
    if patterns:
        with located(option="columns"):
            wanted = data.names_fitting(patterns)
        others = [name for name in wanted if name in data.annotations]
        numbers = data.as_variables([name for name in wanted if name not in data.annotations])
    marks = {name: data.annotations[name].gaps for name in others}
    gaps = np.any([np.isnan(numbers.matrix.stack(methodcaller("row_sums"))), *marks.values()], 0)
    if gaps.all():
        counts = [*numbers.moments.missing, *map(np.sum, marks.values())]
        worst = [*numbers.variables, *marks][np.argmax(counts)]
        raise ReportError(
            f"every row has a gap, most often in '{worst}'. Leave that column out with "
            "`select: {drop: …}`, or fill the gaps with `missing: pca`."
        )
    if gaps.any():
        count, total, names = gaps.sum(), len(gaps), listed(data.individuals[gaps])
        context.note(say("missing-dropped-note", count=count, total=total, names=names))
        context.describe(say("missing-dropped-method", count=count, total=total))
    return data.rows(~gaps)
