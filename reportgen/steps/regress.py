from typing import Annotated, Self

from pydantic import Field, model_validator

from reportgen._support.messages import listed, say
from reportgen.errors import listing, located
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.options import Several

_NOTICEABLE = 1.2


class Regress(Step[Dataset]):
    """Takes the effect of annotations, such as a batch, out of every variable. Means stay.

    This is limma's `removeBatchEffect` and scanpy's `regress_out`. Later tests allow for it.
    """

    kind = "regress"
    main = "remove"
    example = "regress: {remove: island, keep: species}"

    remove: Annotated[Several[str], Field(min_length=1)]
    """The annotations whose effect to take out. Each group gets an effect of its own. Numbers, and
    dates that mostly have one row each, get a straight line."""
    keep: Several[str] = ()
    """Annotations whose effect must stay, such as a treatment that is uneven across batches."""

    @model_validator(mode="after")
    def _apart(self) -> Self:
        names = [*self.remove, *self.keep]
        if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
            raise ValueError(f"names {listing(twice)} twice. Either `remove` or `keep` it.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.numerics.distortion import Distortion
        from reportgen.preprocessing import regression

        data = source.held()
        with located(option="remove"):
            remove = [regression.Term.of(data, name) for name in self.remove]
        with located(option="keep"):
            keep = [regression.Term.of(data, name) for name in self.keep]
        data.matrix.known_moments = context.remember(data.matrix.moments)
        data.require_complete()
        data.require_variances(data.moments)
        treatment, design = regression.fit(data, remove, keep)
        removed, kept = (
            listed(say("regress-term", name=each.name, levels=len(each.levels)) for each in terms)
            for terms in (remove, keep)
        )
        context.describe(say("regress-method", removed=removed, kept=kept))
        if keep and (times := Distortion.of([design]).inflation) >= _NOTICEABLE:
            names = {"removed": listed(self.remove), "kept": listed(self.keep)}
            context.note(say("regress-uneven", times=times, **names))
        return data.treat(treatment, context.note).derive(regressors=(*data.regressors, design))
