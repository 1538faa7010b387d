"""How near a reconstruction comes to the data."""

from functools import partial
from typing import Literal, Self

from pydantic import model_validator

from reportgen._support.messages import say, sentences
from reportgen.blocks.base import Captioned
from reportgen.document import Shown
from reportgen.errors import located
from reportgen.hints import Reconstruction
from reportgen.kinds import Context


class ObservedAgainstReconstructed(Captioned[Reconstruction]):
    """Observed against reconstructed values, for one individual or one variable."""

    kind = "reconstruction"
    example = "reconstruction: {variable: body_mass_g}"
    needs = "reconstruction"

    individual: str | None = None
    """A row's label. By position: `"{{ data.values.labels[122] }}"`."""
    variable: str | None = None
    """A variable's name. By rank: `"{{ variable_features.ranking.labels[0] }}"`."""
    units: Literal["original", "standardized"] = "original"
    """The units of both sides: as the values reached the PCA, or as it centred and scaled them."""
    jitter: bool = False
    """Whether to spread the observed zeros to their left, so that they do not hide each other."""

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.individual is None) == (self.variable is None):
            raise ValueError("give either `individual` or `variable`.")
        return self

    def show(self, source: Reconstruction, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import correlation
        from reportgen.plots import agreement
        from reportgen.plots.points import Points
        from reportgen.table import Table, position

        analysis = source.analysis
        raw = analysis.dataset.table("values").take(columns=analysis.active)
        if self.units == "original":
            tables = [raw, source.table("values").take(columns=analysis.active)]
        else:
            tables = [analysis.table("standardized"), source.table("standardized")]
        with located(option="variable" if self.individual is None else "individual"):
            if self.individual is None:
                at, names = position(raw.names, str(self.variable), "variable"), raw.labels
                parts = [table.take(columns=[at]) for table in (raw, *tables)]
            else:
                at, names = position(raw.labels, self.individual, "individual"), raw.names
                parts = [table.take(rows=[at]) for table in (raw, *tables)]
        values, observed, rebuilt = (part.matrix().ravel() for part in parts)
        spread = np.random.default_rng(0).uniform(0, 0.06 * np.ptp(observed), len(observed))
        jittered = self.jitter & (values == 0)
        cloud = Points(observed - spread * jittered, rebuilt, names)
        subject, standardized = self.individual or self.variable, self.units != "original"
        alike = say("reconstruction-correlation", r=correlation(observed, rebuilt))
        panels = [agreement.Comparison("", cloud)]
        titles = (
            say("observed", standardized=standardized),
            say("reconstructed", standardized=standardized),
        )
        draw = partial(agreement.comparisons, panels=panels, titles=titles, columns=1)
        caption = say("reconstruction-caption", name=subject, count=source.count)
        alt = sentences(say("reconstruction-alt", name=subject), alike)
        note = sentences(
            alike, say("reconstruction-diagonal"), jittered.any() and say("reconstruction-jitter")
        )
        data = Table.of_columns(names, {"observed": observed, "reconstructed": rebuilt})
        return self.figure(draw, caption, alt, height=225, width=330, note=note, data=data)


class ReconstructionError(Captioned[Reconstruction]):
    """The error of the reconstruction against the number of components used."""

    kind = "reconstruction_error"
    main = "measure"
    example = "reconstruction_error"
    needs = "reconstruction"

    measure: Literal["percent", "rmse", "squared_error"] = "percent"
    """The column of `reconstruct.errors` to draw."""

    def show(self, source: Reconstruction, context: Context) -> Shown:
        from reportgen.plots import curves

        errors = source.table("errors")
        title = say("error-measure", measure=self.measure)
        line = curves.Curve(
            "", errors.labels.astype(float), errors.column(self.measure), marked=True
        )
        panels = [curves.CurvePanel([line], title)]
        left = errors.column("percent")[source.count]
        draw = partial(
            curves.curves, panels=panels, x_title=say("error-components"), whole=True, zero=True
        )
        alt = say("error-alt", percent=left, count=source.count)
        return self.figure(draw, say("error-caption"), alt, height=190, width=380, data=errors)
